import Prove.Candidates.Elaborated

/-! Bridges: short proofs of the goal from a lemma that says the same in other words. -/

namespace Prove
open Lean Meta

/-- In thousands, for each bridge from a lemma that may have nothing to do with the goal. -/
private def guessHeartbeats := 10000

private def applications (stub : Decl) (lemma : Name) : Array String :=
  let names (wanted : Syntax → Bool) :=
    let bound := (stub.signature[0].getArgs.filter wanted).flatMap namesOfBinder
    bound.foldl (fun text name => s!"{text} {if name.isIdent then toString name.getId else "_"}") ""
  #[s!" :=\n  {lemma}{names fun binder => binder.isIdent || binder.isOfKind ``Parser.Term.explicitBinder}",
    s!" :=\n  @{lemma}{names fun _ => true}",
    s!" := by\n  apply {lemma} <;> assumption",
    s!" := by\n  intros\n  apply {lemma} <;> assumption",
    s!" := by\n  solve_by_elim only [{lemma}, *]"]

private def isData (type : Expr) : MetaM Bool := notM (isProp type) <&&> (·.isNone) <$> isClass? type

/-- For each part of `∃ x, p ∧ ∃ y, q ∧ …` before the last, whether it is a value. -/
private partial def partsOf (statement : Expr) : MetaM (List Bool) := do
  let statement := statement.cleanupAnnotations.headBeta
  if let some (_, rest) := statement.and? then return false :: (← partsOf rest)
  let some (type, body) := statement.app2? ``Exists | return []
  withLocalDeclD `x type fun witness => return (← isData type) :: (← partsOf (mkApp body witness))

/-- Proofs of `¬ claim` from a lemma that gives a counterexample, or that has the negation pushed inward. -/
private def refutations (claim statement : Expr) (lemma : Name) : MetaM (Array String) := do
  let parts ← partsOf statement
  let isNegative := statement.isAppOf ``Not || statement.isAppOf ``Ne || statement.getForallBody.isConstOf ``False
  unless isNegative || !parts.isEmpty || !claim.isForall do return #[]
  let names := parts.zipIdx.map fun (isValue, index) => s!"{if isValue then "x" else "h"}{index + 1}"
  let arguments ← forallTelescope claim fun binders _ => do
    let mut witnesses := ((names.zip parts).filter (·.2)).map (·.1)
    let mut arguments := ""
    for binder in binders do
      let witness :: rest := witnesses | break
      if ← isProof binder then arguments := s!"{arguments} (by first | assumption | omega | grind)"
      else if ← isData (← inferType binder) then (arguments, witnesses) := (s!"{arguments} {witness}", rest)
      else arguments := s!"{arguments} _"
    return arguments
  let pattern := if names.isEmpty then "counter" else s!"⟨{", ".intercalate names}, counter⟩"
  let opening := s!" := by\n  intro claim\n  have {pattern} := {lemma}\n  "
  return #[s!"{opening}exact counter (by apply claim <;> first | assumption | omega | decide)",
    s!" := by\n  simpa using {lemma}",
    s!"{opening}have := @claim{arguments}\n  first | contradiction | omega | grind"]

/-- The goal's declaration with the first bridge that holds, or else with one that fails. None fits some files. -/
def bridge (context : CheckContext) (helpers : Array Elaborated) (lemma : Elaborated) (isGuess : Bool) :
    GateM (Option Elaborated) := do
  let limited (last : Elaborated) : Elaborated :=
    { last with effect.after := withOptions last.effect.after (maxHeartbeats.set · guessHeartbeats) }
  let helpers := if isGuess then helpers.modify (helpers.size - 1) limited else helpers
  let firstOf (values : Array String) : GateM (Option Elaborated) := do
    let mut last := none
    for value in values.filterMap (context.fit ·) do
      last := some (← elaborateMain context helpers value .other)
      unless last.any (·.failed) do break
    return last
  let some main ← firstOf (applications context.stub.decl lemma.decl.id) | return none
  let (true, some claim, some info) := (main.failed, main.constant?.bind (·.type.not?), lemma.constant?) | return main
  let values ← liftM <| runMeta (α := Array String) main.effect.after (refutations claim info.type lemma.decl.id)
  return ((← firstOf values).filter (!·.failed)).getD main

end Prove
