import Prove.Auto.Mathlib.Equations
import Prove.Auto.Mathlib.Facts
import Prove.Auto.Mathlib.Inequalities
import Prove.Auto.Mathlib.Logic
import Prove.Auto.Mathlib.Normalization
import Prove.Auto.Mathlib.Ranges
import Prove.Auto.Mathlib.Sequences
import Prove.Auto.Mathlib.Values
import Prove.Auto.Moves.Cases
import Prove.Auto.Moves.Citation
import Prove.Auto.Moves.Colouring
import Prove.Auto.Moves.Combination
import Prove.Auto.Moves.Congruence
import Prove.Auto.Moves.Divisibility
import Prove.Auto.Moves.Facts
import Prove.Auto.Moves.Induction
import Prove.Auto.Moves.Logic
import Prove.Auto.Moves.Nonlinear
import Prove.Auto.Moves.Residues
import Prove.Auto.Moves.Witness
import Prove.Auto.Moves.Words

/-! The closers and moves of the search, apart from those that conjecture lemmas. -/

namespace Prove.Auto

private def withLemmas : Array Rule := #[applications, lemmaInstances false, lemmaInstances true]

private def general : Array Rule := #[specialization, congruence, colouring, instantiation, products, divisibility,
  commonDivisors, conjectureInstances, signs, divisions, innerRemainders, differences, quotients, shift, witnesses,
  combinations, enumeration, wordsAsBits, wordsAsNumbers, arrangements, simpEverywhere, searches,
  foldInvariant, foldInduction, periodicInduction, induction,
  arithmeticFacts, connectives, caseAnalysis, branching, unsealing, extensionality,
  residues, higherProducts, simplification,
  threshold (likely := true), threshold (likely := false)]

private def mathlibFirst : Array Rule := #[closedValues, finiteSets, rationalValues, farTerms, eventually,
  linearCombination, inequalities 0, denominators, absoluteValues, logarithms, matchedInstances, testedInstances,
  knownFacts, smallInstances, casts, contraposition, impliedBounds, structures, intervals]

private def mathlibLast : Array Rule :=
  #[testedBounds, normalForms, chainedInstances, inequalities 1, inequalities 2]

def strategy : AutoM Strategy := do
  let core : Strategy := { closers := closersFor, normalizations, simplification := simplifying, rules := withLemmas ++ general }
  unless ← hasMathlib do return core
  return { core with
    closers := mathlibClosers
    normalizations := mathlibNormalizations ++ normalizations.push conjunctions
    rules := withLemmas ++ mathlibFirst ++ general ++ mathlibLast }

end Prove.Auto
