import Prove.Auto.Moves.Matching

/-! Witnesses of any type, also where tests cannot judge them. -/

namespace Prove.Auto
open Lean Meta

/-- Takes from `∀ x, ∃ y, …` the `y` for a term of the goal, which may then be a witness. -/
def forwardSteps : Rule where
  name := `forwardSteps
  moves goal := do
    (← hypotheses).flatMapM fun h => do
      let (p, name) := (← typeOf h, ← termText h)
      unless p.isForall && p.getForallBody.isAppOf ``Exists do return #[]
      let terms ← callsIn (← formulas goal)
      let instances ← (← instancesOf h terms (Array.reverse <$> variablesOfType ·) 4).filterMapM (·.text name p)
      return instances.mapIdx fun rank text => .plain s!"replace {name} := {text}" (rank / 2)

/-- The plainest values that a type may have, as text. `alike` names the goal's variables of that type. -/
private def plainValues (goal : MVarId) (type : Expr) (alike : Array String) : MetaM (Array String) := do
  let names ← ((← dataVariables).reverse.extract 0 3).mapM (termText ·)
  if type.isAppOf `Set || type.isAppOf `Finset then
    let intervals := names.flatMap fun n => #[s!"{headName type}.Icc 1 {n}", s!"Finset.range {n}"]
    return #["∅"] ++ names.map (s!"\{{·}}") ++ #["{1}", s!"{headName type}.univ"] ++ intervals
  if type.isSort then return #["Unit", "Empty", "Nat"]
  if type.isForall then return #["fun x => x", "fun x => ↑x", "isEmptyElim"] ++ (#["0", "1"] ++ names).map (s!"fun _ => {·}")
  if isNatType type then return #[joined " + " (alike.push "1"), "0", "1"]
  unless isField type do return #["inferInstance", "0", "1", "⊥", "⊤"]
  let some latest := alike[0]? | return #["1", "0"]
  let numerals := (distinct ((← closedSubterms goal).filterMap (·.nat?))).filter (· > 1)
  let multiples := (numerals.extract 0 2).map (s!"{·} * {latest}")
  return #[joined " + " alike, joined " * " alike] ++ multiples ++ #[s!"1 / {latest}", "1", "0"]

/-- The goal's own terms of a type, the latest variables first, and then its plainest values. -/
private def obviousValues (goal : MVarId) (type : Expr) : AutoM (Array (String × Expr)) := do
  let terms := (← locals).reverse ++ (← if type.isSort || isField type then pure #[] else closedSubterms goal)
  let own := (← ofType type (distinct terms)).extract 0 4
  let (alike, typeName) := (← (own.filter (·.isFVar)).mapM (termText ·), ← termText type)
  let plain := (distinct (← plainValues goal type alike)).filter (!alike.contains ·)
  return (← own.mapM fun t => return (← termText t, t))
    ++ (← plain.filterMapM fun text => bounded 300 do return (text, ← elaborate s!"({text} : {typeName})"))

/-- For a witness of any type. One that passes tests goes first, and one that fails them is left out. -/
def obviousWitnesses : Rule where
  name := `obviousWitnesses
  moves goal := do
    let some (type, body) := (← targetOf goal).app2? ``Exists | return #[]
    if ← isProp type then return #[.plain "refine ⟨?_, ?_⟩" 0]
    let outcomes ← (← obviousValues goal type).filterMapM fun (text, value) => forMs 30 do
      let tests ← counterexamples (← mkForallFVars (← locals) (body.beta #[value])) 12
      let passes := tests.exhausted > 0 && !(← expired)
      return if tests.found.isEmpty then some (text, value.isFVar, passes) else none
    return (outcomes.extract 0 6).mapIdx fun rank (text, isVariable, passes) =>
      .plain s!"refine ⟨{text}, ?_⟩" (if passes then (isNumberType type).toNat else rank / 2 + (!isVariable).toNat)

end Prove.Auto
