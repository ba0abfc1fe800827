import Prove.Auto.Moves.Move

/-! Moves on the logical form of a goal. -/

namespace Prove.Auto
open Lean Meta

/-- Unfolds the definitions that only give a name to something. -/
private def unfoldNames (goal : MVarId) : AutoM (Option String) := do
  let used := (← formulas goal).flatMap (·.getUsedConstants)
  let plain ← (← read).definitions.filterM fun name =>
    return used.contains name && !(← isRecursiveDefinition name) && !(← hasPatterns name)
  let some name := plain[0]? | return none
  let has (e : Expr) := e.getUsedConstants.contains name
  let places ← (← (← hypotheses).filterM fun h => has <$> typeOf h).mapM (termText ·)
  let turnstile := if has (← targetOf goal) then " ⊢" else ""
  let location := if places.isEmpty then "" else s!" at {joined " " places}{turnstile}"
  return s!"unfold {← nameText name}{location}"

private def introduce (goal : MVarId) : AutoM (Option String) := do
  let target ← targetOf goal
  if target.not?.any (·.isForall || target.appArg!.isAppOf ``Exists || target.appArg!.isAppOf ``And) then
    return s!"intro {← freshName "h"}"
  unless target.isForall do return none
  let binders ← forallTelescope target fun xs _ => xs.mapM fun x => do
    let name ← x.fvarId!.getUserName
    return if ← isProof x then "h" else if name.hasMacroScopes then "x" else name.getString!
  let names ← binders.foldlM (fun names base => return names.push (← freshName base names)) #[]
  return s!"intro {joined " " (names.map toString)}"

/-- The `rcases` pattern that takes `∃` and `∧` apart. The state holds the names given. -/
private partial def pattern (p : Expr) : StateT (Array Name) MetaM (Array String) := do
  let named (base : String) : StateT (Array Name) MetaM String := do
    let name ← freshName base (← get)
    modify (·.push name)
    return toString name
  if let some (a, b) := p.and? then
    let first ← pattern a
    return #[if first.size == 1 then first[0]! else s!"⟨{joined ", " first}⟩"] ++ (← pattern b)
  if let some (_, .lam name _ body _) := p.app2? ``Exists then
    return #[← named name.eraseMacroScopes.getString!] ++ (← pattern body)
  return #[← named "h"]

private def takeApart : AutoM (Option String) := do
  (← hypotheses).findSomeM? fun h => do
    let type ← typeOf h
    let parts ← (pattern type).run' #[]
    if parts.size > 1 then return s!"obtain ⟨{joined ", " parts}⟩ := {← termText h}"
    if let some (.dvd, a, b) := comparison? type then
      if b.isFVar && !mentions a b then return s!"obtain ⟨{← freshName "k"}, rfl⟩ := {← termText h}"
    let some (_, a, b) := type.eq? | return none
    let defines (x value : Expr) := x.isFVar && !mentions value x
    if defines a b || defines b a then return s!"subst {← termText h}"
    return none

/-- The hypotheses that are implications from a comparison of numbers, with that premise. -/
private def guarded : AutoM (Array (Expr × Expr)) := do
  (← hypotheses).filterMapM fun h => return (← typeOf h).arrow?.bind fun (premise, _) =>
    if (comparison? premise).isSome then some (h, premise) else none

/-- Steps that lose nothing, best first. The search takes the first that works, and no other. -/
def tidyingSteps (goal : MVarId) : AutoM (Array String) :=
  return #[← unfoldNames goal, ← introduce goal, ← takeApart].reduceOption
    ++ (← (← guarded).mapM fun (h, _) => return s!"specialize {← termText h} (by omega)")

def connectives : Rule where
  least := 1
  moves goal := do
    let target ← targetOf goal
    let mut moves := #[]
    if target.isAppOf ``And || target.isAppOf ``Iff then moves := moves.push ⟨"constructor", 1⟩
    if let some (type, _, _) := target.eq? then
      if (← whnf type).isForall then moves := moves.push ⟨s!"funext {← freshName "x"}", 0⟩
      else if type.isProp then moves := moves.push ⟨"apply propext", 1⟩
    if let some (a, b) := target.app2? ``Or then
      for (side, text) in [(a, "left"), (b, "right")] do
        if ← passesTests (← mkForallFVars (← locals) side) 20 then moves := moves.push ⟨text, 1⟩
    if let some h ← (← hypotheses).findM? fun h => return (← typeOf h).isAppOf ``Or then
      let name ← termText h
      moves := moves.push ⟨s!"rcases {name} with {name} | {name}", 1⟩
    if let some (_, premise) := (← guarded)[0]? then
      moves := moves.push ⟨s!"by_cases {← freshName "h"} : {← termText premise}", 1⟩
    if ← isDerivable target then
      let constructors := (← getConstInfoInduct (headName target)).ctors.toArray
      moves := moves ++ (← constructors.mapM fun name => return ⟨s!"apply {← nameText name}", 1⟩)
    return moves

/-- Rewrites with the equations of the recursive definitions, and splits what `if`s and `match`es are in the way. -/
def simplification : Rule where
  least := 0
  moves goal := do
    let formulas ← formulas goal
    let definitions ← (← definitionsIn formulas).filterM (hasPatterns ·)
    let mut moves := #[]
    if !definitions.isEmpty then
      let inequality := (comparison? formulas[0]!).any (·.1 != .eq)
      let lengths := if (subterms formulas).any (·.isAppOf ``List.length) then #[``List.length_cons] else #[]
      let hints ← (definitions ++ lengths).mapM (nameText ·)
      moves := moves.push ⟨s!"simp only{bracketed hints} at *", if inequality then 0 else 1⟩
    if ← branches formulas[0]! then return moves.push ⟨"split", 1⟩
    if let some h ← (← hypotheses).findM? fun h => do branches (← typeOf h) then
      moves := moves.push ⟨s!"split at {← termText h}", 1⟩
    return moves

/-- Applies the hypothesis `h : statement` to values. Premises that `decide` cannot prove become goals. -/
def specialize (h : String) (statement : Expr) (values : Array Expr) : AutoM String := do
  let arguments ← values.mapM fun value => do
    if ← isProof value then
      let decided := (← evaluate do reduceHead (← mkDecide value.appArg!)).any (·.isConstOf ``true)
      return if decided then "(by decide)" else "?_"
    if (← isClass? (← inferType value)).isSome then return "inferInstance"
    argumentText value
  let explicit ← forallTelescope statement fun xs _ => xs.allM fun x => return (← x.fvarId!.getBinderInfo).isExplicit
  return s!"specialize {if explicit then "" else "@"}{h} {joined " " arguments}"

/-- On the way to `False`, applies a closed hypothesis to values that make it false. -/
def specialization : Rule where
  least := 0
  moves goal := do
    unless (← targetOf goal).isConstOf ``False do return #[]
    (← hypotheses).flatMapM fun h => do
      let type ← typeOf h
      if !type.isForall || type.hasFVar then return #[]
      let some (values, _) := (← counterexamples type 3000).found[0]? | return #[]
      return #[⟨← specialize (← termText h) type values, 0⟩]

end Prove.Auto
