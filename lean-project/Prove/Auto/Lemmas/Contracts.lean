import Prove.Auto.Lemmas.Guarantees
import Prove.Auto.Moves.Laws

/-! Moves that assume what the helpers and the folds of a goal guarantee. -/

namespace Prove.Auto
open Lean Meta

/-- A call as a function of any arguments, with those that it has. A fold keeps its step, and a constant first accumulator. -/
private def abstracted (call : Expr) : MetaM (Option (Expr × Array Expr)) := do
  unless isListFold call do
    let some symbol := (← Symbol.of call).filter (!·.range.isProp) | return none
    return some (← etaExpand symbol.function, call.getBoundedAppArgs symbol.domains.size)
  let (step, first, list) := (call.appFn!.appFn!, call.appFn!.appArg!, call.appArg!)
  let parameters := (← dataVariables).filter (mentions step)
  withLocalDeclD `acc (← typeOf call) fun acc => do withLocalDeclD `l (← typeOf list) fun l => do
    let isConstant := !(← dataVariables).any (mentions first)
    if isConstant then return some (← mkLambdaFVars (parameters.push l) (mkApp2 step first l), parameters.push list)
    return some (← mkLambdaFVars (parameters ++ #[acc, l]) (mkApp2 step acc l), parameters ++ #[first, list])

/-- Few of the facts from which `grind` proves the goal. None if all of them are not enough. -/
def sufficient (goal : MVarId) (facts : Array Expr) : AutoM (Option (Array Expr)) := do
  if facts.isEmpty then return none
  let names ← (← foldingOf (← formulas goal)).unfolded.filterM fun name =>
    return !(← isRecursiveDefinition name) && !(← isReducible name)
  let laws ← lawsFor ((← formulas goal).flatMap (·.getUsedConstants))
  let grind := s!"grind{bracketed ((← names.mapM (nameText ·)) ++ laws)}"
  let suffice (facts : Array Expr) : AutoM Bool := do
    proves s!"intros\nfirst | {grind} | (simp at * <;> {grind})" (← mkArrowN facts (← targetOf goal)) 1500
  unless ← suffice facts do return none
  -- A permutation or an order is the hardest to prove.
  let (hard, easy) := facts.partition fun fact => [``List.Perm, ``List.Pairwise].any fact.getForallBody.isAppOf
  if ← pure !hard.isEmpty <&&> suffice easy then fewest easy suffice else fewest (easy ++ hard) suffice

def contracts : IO Rule := do
  let known ← IO.mkRef ({} : Std.HashMap Expr (Array Expr))
  let contract (function : Expr) : AutoM (Array Expr) := do
    if let some claims := (← known.get)[function]? then return claims
    let tested := lambdaTelescope function fun inputs call => do (← guarantees inputs call).mapM (mkLambdaFVars inputs ·)
    let claims := (← bounded 10000 tested).getD #[]
    known.modify (·.insert function claims)
    return claims
  let moves (goal : MVarId) : AutoM (Array Move) := do
    let formulas ← formulas goal
    let calls ← (← closedSubterms goal).filterM fun t => pure (isListFold t && t.hasFVar) <||> isRecursiveCall t
    let stated ← (calls.extract 0 4).flatMapM fun call => do
      let some (function, arguments) ← abstracted call | return #[]
      (← contract function).mapM fun claim => lambdaBoundedTelescope claim arguments.size fun xs body =>
        return (claim.beta arguments, ← Conjecture.of #[] body xs arguments)
    let stated := stated.filter (!formulas.contains ·.1)
    if let some needed ← sufficient goal (stated.map (·.1)) then
      return #[{ Move.assuming ((stated.filter (needed.contains ·.1)).map (·.2)) 0 with kind := .rewriting }]
    if stated.isEmpty then return #[]
    return #[.assuming (distinct (stated.map ({ ·.2 with arguments := none }))) 1]
  return { name := `contracts, conjectures := true, moves }

end Prove.Auto
