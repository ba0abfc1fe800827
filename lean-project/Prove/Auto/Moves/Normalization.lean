import Prove.Auto.Moves.Folds
import Prove.Auto.Moves.Laws
import Prove.Auto.Moves.Operations
import Prove.Auto.Moves.Ranges
import Prove.Auto.Moves.Residues
import Prove.Auto.Moves.Rewriting
import Prove.Auto.Moves.Searches

/-! Steps that lose nothing, so that the search need not choose among them. -/

namespace Prove.Auto
open Lean Meta

/-- Unfolds the definitions that only give a name to something: the properties, or else the functions. -/
private def unfoldNames (properties : Bool) (goal : MVarId) : AutoM (Option String) := do
  let formulas ← formulas goal
  let terms := subterms formulas
  -- What a fold does at each step comes to the surface when a step is taken.
  let steps := (terms.filter isListFold).map (·.getArg! 2)
  let outside := subterms (formulas.map (·.replace fun t => if steps.contains t then some (mkConst ``id) else none))
  let { unfolded, .. } ← foldingOf formulas
  let plain ← (← read).definitions.filterM fun name => do
    unless unfolded.contains name && outside.any (·.isAppOf name) do return false
    let uses := terms.filter (·.isAppOf name)
    -- A function that is handed to another is easier to reason about by its name.
    let info ← getConstInfo name
    unless info.type.getForallBody.isProp == properties do return false
    let arity := max info.type.getForallArity info.value!.getNumHeadLambdas
    if uses.any (·.getAppNumArgs < arity) then return false
    return !(← isRecursiveDefinition name) && !(← hasPatterns name)
  let some name := plain[0]? | return none
  return s!"unfold {← nameText name}{(← locationOf goal (·.getUsedConstants.contains name)).getD ""}"

private def introduce (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  let comesApart (p : Expr) := pure (p.isForall || p.isAppOf ``Exists || p.isAppOf ``And) <||> isOwnPredicate (headName p)
  if ← target.not?.toArray.anyM (comesApart ·) then
    return s!"intro {← freshName "h"}"
  unless target.isForall do return none
  let binders ← forallTelescope target fun xs _ => xs.mapM fun x => do
    let name ← x.fvarId!.getUserName
    return if ← isProof x then "h" else if name.hasMacroScopes then "x" else name.getString!
  return s!"intro {joined " " ((← freshNames binders).map toString)}"

/-- The `rcases` pattern that takes `∃` and `∧` apart. The state holds the names given. -/
partial def casesPattern (p : Expr) : StateT (Array Name) MetaM (Array String) := do
  let named (base : String) : StateT (Array Name) MetaM String := do
    let name ← freshName base (← get)
    modify (·.push name)
    return toString name
  if let some (a, b) := p.and? then
    let first ← casesPattern a
    return #[if first.size == 1 then first[0]! else s!"⟨{joined ", " first}⟩"] ++ (← casesPattern b)
  if let some (_, .lam name _ body _) := p.app2? ``Exists then
    return #[← named name.eraseMacroScopes.getString!] ++ (← casesPattern body)
  return #[← named "h"]

private def takeApart (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  -- Functional induction needs variables as arguments.
  let arguments := (← (subterms #[target]).filterM isRecursiveCall).flatMap (·.getAppArgs)
  (← hypotheses).findSomeM? fun h => do
    let type ← typeOf h
    let parts ← (casesPattern type).run' #[]
    if parts.size > 1 then return s!"obtain ⟨{joined ", " parts}⟩ := {← termText h}"
    if let some (.dvd, a, b) := comparison? type then
      let (k, name) := (← freshName "k", ← termText h)
      -- A common divisor goes through a recursion as it is.
      let isCommon := target.isAppOf ``Dvd.dvd && target.appFn!.appArg! == a && !(← read).definitions.isEmpty
        && target.appArg!.getAppArgs.contains b && (operation? target.appArg!).isNone
      if b.isFVar && !mentions a b && !isCommon then return s!"obtain ⟨{k}, rfl⟩ := {name}"
      if a.hasFVar && target.isAppOf ``Dvd.dvd && target.appFn!.appArg! == a && (← isRecursiveCall b) then
        return s!"obtain ⟨{k}, {name}⟩ := {name}"
    let some (_, a, b) := type.eq? | return none
    let defines (x value : Expr) :=
      x.isFVar && !mentions value x && !(arguments.contains x && (operation? value).isSome)
    if defines a b || defines b a then return s!"subst {← termText h}"
    return none

/-- The hypotheses that are implications from a comparison of numbers, with that premise. -/
def guarded : AutoM (Array (Expr × Expr)) := do
  (← hypotheses).filterMapM fun h => return (← typeOf h).arrow?.bind fun (premise, _) =>
    if (comparison? premise).isSome then some (h, premise) else none

/-- Meets such a premise by linear arithmetic, or by what `simp` knows of remainders. -/
private def guards : AutoM (Array String) := do
  (← guarded).flatMapM fun (h, premise) => do
    let tactics := if (divisionsIn (subterms #[premise])).isEmpty then #["omega"] else #["omega", "simp"]
    tactics.mapM fun tactic => return s!"specialize {← termText h} (by {tactic})"

/-- Replaces a recursive call or a sum by what a hypothesis says it is. The hypothesis goes if no such call is left. -/
private def useEquation (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  (← hypotheses).findSomeM? fun h => do
    let some (_, call, value) := (← typeOf h).eq? | return none
    unless (isBigOperator call || (← isRecursiveCall call)) && call.hasFVar && call.occurs target do return none
    if value.getUsedConstants.contains (headName call) then return none
    let left := target.replace fun t => if t == call then some value else none
    let name ← termText h
    return if (← definitionsIn #[left]).isEmpty && !(subterms #[left]).any isBigOperator then
      s!"rw [{name}] <;> clear {name}" else s!"rw [{name}]"

/-- Applies an implication to a hypothesis that is its premise. -/
private def discharge : AutoM (Option String) := do
  let known ← (← hypotheses).mapM fun h => return (← typeOf h, h)
  known.findSomeM? fun (type, h) => do
    let some proof := type.arrow?.bind (known.toList.lookup ·.1) | return none
    return s!"specialize {← termsText #[h, proof]}"

/-- Conjuncts with variables of their own are separate claims, unless an induction might need them together. -/
private def separateClaims (goal : MVarId) : AutoM (Option String) := do
  let parts := conjuncts (← targetOf goal)
  unless parts.size > 1 && parts.any (·.isForall) do return none
  return if parts.all (!·.hasFVar) || !(← recurses parts) then "and_intros" else none

/-- Two comparisons that together say that two numbers are equal, such as `a - b = 0 ∧ a ≥ b`. -/
private def antisymmetry (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  let #[some (_, left, right), some _] := (conjuncts target).map comparison? | return none
  let (a, b) := if let some (.sub, a, b) := operation? left then (a, b) else (left, right)
  let equation ← mkEq a b
  unless ← proves "omega" (mkIff equation target) 200 do return none
  return s!"suffices {← withOptions (·.setBool `pp.funBinderTypes true) (termText equation)} by omega"

/-- Applies an induction hypothesis whose conclusion is the target, so that the other rules can work on its premises. -/
private def backwards (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  unless ← (subterms #[target]).anyM isRecursiveCall do return none
  (← hypotheses).findSomeM? fun h => do
    let some premises ← premisesFor target h | return none
    let fails (p : Expr) := return !(← counterexamples (← mkForallFVars (← testableLocals) p) 30).found.isEmpty
    if ← (premises.filter (!·.hasExprMVar)).anyM fails then return none
    return s!"apply {← termText h} <;> clear {← termText h}"

/-- The variable that keeps a value from being compared with a pattern. -/
private partial def undecided (value pattern : Expr) : MetaM (Option Expr) := do
  unless pattern.isApp && (← isConstructorApp pattern) && !pattern.isAppOf ``OfNat.ofNat do return none
  if value.isFVar then return value
  if value.getAppFn != pattern.getAppFn then return none
  (value.getAppArgs.zip pattern.getAppArgs).findSomeM? fun (part, inner) => undecided part inner

/-- The last arm of a `match` says only which patterns did not fit. `grind` does not conclude what is left. -/
def unmatched : Rule := .normalization `unmatched fun _ => do
  let rec premises : Expr → Array Expr
    | .forallE _ premise rest _ => (premises rest).push premise
    | _ => #[]
  let denials := (← (← hypotheses).mapM (typeOf ·)).filter fun p => p.isForall && p.getForallBody.isFalse
  let found ← (denials.flatMap premises).findSomeM? fun p => p.eq?.bindM fun (type, value, pattern) =>
    if pattern.hasLooseBVars && type.isAppOf ``List then undecided value pattern else pure none
  found.toArray.mapM fun x => return s!"cases {← termText x}"

def normalizations : Array Rule :=
  let rule (name : Name) (step : MVarId → AutoM (Option String)) := Rule.normalization name (Option.toArray <$> step ·)
  let rephrasing (rule : Rule) := { rule with fallback := .nothing }
  #[rephrasing bundles, rephrasing reduction, twins, rule `unfolding (unfoldNames true),
    { rule `unfolding (unfoldNames false) with fallback := .lemmas },
    rephrasing aliases, rephrasing spelling, monads, earlyExits, loops, rephrasing (rule `separateClaims separateClaims),
    rule `introduction introduce, rule `takingApart takeApart, unmatched, rule `useEquation useEquation,
    rule `givenResidue fun goal => do if (← targetOf goal).isAppOf ``Exists then givenResidue else return none,
    rule `antisymmetry antisymmetry, rule `discharge fun _ => discharge, rule `ranges boundAll,
    .normalization `guards fun _ => guards,
    rephrasing plainDifferences, { innerRemainders with fallback := .rules }, rephrasing fields, rephrasing characters, nextLayer,
    appendedFolds, { rule `backwards backwards with fallback := .rules }, { testedInvariant with fallback := .rules }]

end Prove.Auto
