import Prove.Auto.Mathlib.Adaptation
import Prove.Auto.Mathlib.Angles
import Prove.Auto.Mathlib.Congruences
import Prove.Auto.Mathlib.Convergence
import Prove.Auto.Mathlib.Denominators
import Prove.Auto.Mathlib.Divisors
import Prove.Auto.Mathlib.Facts
import Prove.Auto.Mathlib.Hypotheses
import Prove.Auto.Mathlib.Inequalities
import Prove.Auto.Mathlib.Limits
import Prove.Auto.Mathlib.Logic
import Prove.Auto.Mathlib.Monotony
import Prove.Auto.Mathlib.Normalization
import Prove.Auto.Mathlib.Obstructions
import Prove.Auto.Mathlib.Piecewise
import Prove.Auto.Mathlib.Primes
import Prove.Auto.Mathlib.Quadratics
import Prove.Auto.Mathlib.Radicals
import Prove.Auto.Mathlib.Ranges
import Prove.Auto.Mathlib.Sequences
import Prove.Auto.Mathlib.Sets
import Prove.Auto.Mathlib.Sums
import Prove.Auto.Mathlib.Telescopes
import Prove.Auto.Mathlib.Witnesses
import Prove.Auto.Moves.Cases
import Prove.Auto.Moves.Citation
import Prove.Auto.Moves.Colouring
import Prove.Auto.Moves.Combination
import Prove.Auto.Moves.Congruence
import Prove.Auto.Moves.Divisibility
import Prove.Auto.Moves.Existence
import Prove.Auto.Moves.Facts
import Prove.Auto.Moves.Induction
import Prove.Auto.Moves.Logic
import Prove.Auto.Moves.Nonlinear
import Prove.Auto.Moves.Notation
import Prove.Auto.Moves.Parts
import Prove.Auto.Moves.Pipelines
import Prove.Auto.Moves.Residues
import Prove.Auto.Moves.Sorted
import Prove.Auto.Moves.Witness
import Prove.Auto.Moves.Words

/-! The closers and moves of the search, apart from those that conjecture lemmas. -/

namespace Prove.Auto

private def withLemmas : Array Rule := #[applications, lemmaInstances false, lemmaInstances true]

private def general : Array Rule := #[specialization, congruence, colouring, instantiation, products, divisibility,
  commonDivisors, conjectureInstances, signs, divisions, exactQuotients, differences, quotients, shift, forwardSteps,
  witnesses, obviousWitnesses, combinations, enumeration, wordsAsBits, wordsAsNumbers, arrangements, simpEverywhere,
  searches, commonContext, sortedLists, foldInduction, periodicInduction, induction, arithmeticFacts, connectives,
  branching, caseAnalysis, pipelines, pointwise, foldInvariant, unsealing, extensionality, residues,
  higherProducts, threshold (likely := true), threshold (likely := false)]

/-- They follow the normalizations that take a statement apart. -/
private def mathlibSteps : Array Rule :=
  let tentative (rule : Rule) : Rule := { rule with fallback := .rules }
  #[instanceFacts.once, forwardSteps.eager .rules, backwardSteps.once.eager .rules, limits.eager .rules,
    positiveNaturals, angles, radicals, sharedRoots, closedFloors, naturalFloors, rootBounds, knownSigns,
    absoluteBounds, shortSums, geometricSeries, manyDivisors, predecessors, lowestTerms, primeProducts.eager .rules,
    tentative needlessBounds, tentative strongerClaims, nonnegativeReals.eager .rules, tentative longSums,
    tentative recurrences, tentative namedSums, knownValues.eager, telescopes.eager .rules, realPowers.eager,
    takingLogarithms.eager, logarithms.eager, onlySolution.eager .rules, primePowers.eager, trigonometry.eager .rules,
    wholeNumbers.eager .rules, knownFacts.once.eager, tentative namedFloors,
    (denominators (thorough := false)).eager .rules, conjunctions]

/-- These settle a goal, or nearly. Here and below, the rules with the most wins for their time come first. -/
private def mathlibSolving : Array Rule := #[quadraticInstances, obstructions, sizes, rationalWitnesses,
  factorInstances, describedSets, monotoneValues.once, largeWitnesses, primeProducts, congruences.once, inequalities 0,
  elimination, definingInstances, collections, extremes, families, divisorCases, quadraticRoots, finiteSets,
  recurrenceSteps, integerInduction, eventually, rationalValues, primeFactorCases, inverseAngles, telescopes,
  inductionFrom, finiteForms, growth, closedValues, confinedSets]

/-- These only bring a goal nearer. -/
private def mathlibPreparing : Array Rule := #[structures, backwardSteps, libraryNotions, counterexampleSteps,
  absoluteValues, takingLogarithms, radicandSigns, logarithms, logarithmicTargets, contraposition,
  denominators (thorough := true), unitSteps, matchedInstances, castBounds, complexParts, knownFacts, casts,
  realPowers, fewSolutions, squaring, inequalities 1, impliedBounds, unboundedSets, intervals, risingBounds,
  smallInstances, sumBounds.once]

def strategy : AutoM Strategy := do
  let closers goal effort := return (← if effort == .low then quotientClosers goal else pure #[]) ++ (← closersFor goal effort)
  let normalizations := normalizations.push { notations with fallback := .rules }
  let core : Strategy := { closers, normalizations, simplification := simplifying, rules := withLemmas ++ general }
  unless ← hasMathlib do return core
  return { core with
    closers := mathlibClosers
    patience := 14000
    simplification := fun goal => do (← lastTerms goal).getDM (simplifying goal)
    normalizations := #[closedFiniteForms, { leastElements with fallback := .rules }] ++ mathlibNormalizations ++ normalizations ++ mathlibSteps
    rules := withLemmas ++ mathlibSolving ++ mathlibPreparing ++ general.map adapted ++ #[normalForms, inequalities 2] }

end Prove.Auto
