import Prove.Auto.Moves.Matching

/-! Witnesses of any type, also where tests cannot judge them. -/

namespace Prove.Auto
open Lean Meta

/-- Takes from `∀ x, ∃ y, …` the `y` for a term of the goal, which may then be a witness. -/
def forwardSteps : Rule where
  name := `forwardSteps
  moves goal := do
    let terms ← callsIn (← formulas goal)
    (← hypotheses).flatMapM fun h => do
      let (p, name) := (← typeOf h, ← termText h)
      unless p.isForall && p.getForallBody.isAppOf ``Exists do return #[]
      let instances ← (← instancesOf h terms (Array.reverse <$> variablesOfType ·) 4).filterMapM (·.text name p)
      return instances.mapIdx fun rank text => .plain s!"replace {name} := {text}" (rank / 2)

/-- The goal's own terms of a type, the latest variables first, and then those that any such type has. -/
private def obviousValues (goal : MVarId) (type : Expr) : AutoM (Array (String × Expr)) := do
  let terms := distinct ((← locals).reverse ++ (← closedSubterms goal))
  let own ← terms.filterM fun t => pure (t.isFVar || !type.isSort) <&&> do withReducible (isDefEq (← inferType t) type)
  let names ← ((← dataVariables).reverse.extract 0 3).mapM (termText ·)
  let sets := #["∅"] ++ names.map (s!"\{{·}}") ++ #["{1}", s!"{headName type}.univ"]
    ++ names.flatMap fun n => #[s!"{headName type}.Icc 1 {n}", s!"Finset.range {n}"]
  let parts ← ((own.filter (·.isFVar)).extract 0 4).mapM (termText ·)
  let numerals := (distinct ((← closedSubterms goal).filterMap (·.nat?))).filter (· > 1)
  let multiples := (numerals.extract 0 2).flatMap fun c => (parts.extract 0 1).map (s!"{c} * {·}")
  let general := if type.isAppOf `Set || type.isAppOf `Finset then sets
    else if type.isSort then #["Unit", "Empty", "Nat"]
    else if type.isForall then #["fun x => x", "fun _ => 0", "fun x => ↑x", "isEmptyElim", "fun _ => 1"] ++ names.map (s!"fun _ => {·}")
    else if isNatType type then #[joined " + " (parts.push "1"), "0", "1"]
    else if isField type then distinct (#[" + ", " * "].map (joined · parts) ++ multiples ++ (parts.extract 0 1).map (s!"1 / {·}") ++ #["1", "0"])
    else #["inferInstance", "0", "1", "⊥", "⊤"]
  let typeName ← termText type
  let values ← general.filterMapM fun text => bounded 300 do return (text, ← elaborate s!"({text} : {typeName})")
  let own := if isField type then own.filter (·.isFVar) else own
  return (← (own.extract 0 4).mapM fun t => return (← termText t, t)) ++ values

/-- For a witness of any type. One that passes tests goes first, and one that fails them is left out. -/
def obviousWitnesses : Rule where
  name := `obviousWitnesses
  moves goal := do
    let some (type, body) := (← targetOf goal).app2? ``Exists | return #[]
    if ← isProp type then return #[.plain "refine ⟨?_, ?_⟩" 0, .plain "refine exists_prop.2 ?_" 0]
    let outcomes ← (← obviousValues goal type).filterMapM fun (text, value) => forMs 30 do
      let tests ← counterexamples (← mkForallFVars (← locals) (body.beta #[value])) 12
      let passes := tests.exhausted > 0 && !(← expired)
      return if tests.found.isEmpty then some (text, value.isFVar, passes) else none
    return (outcomes.extract 0 6).mapIdx fun rank (text, isVariable, passes) =>
      .plain s!"refine ⟨{text}, ?_⟩" (if passes then (isNumberType type).toNat else rank / 2 + (!isVariable).toNat)

end Prove.Auto
