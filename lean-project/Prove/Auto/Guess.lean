import Prove.Auto.Testing.Truth

/-! The method `guess`: values for answer slots, which the client has filled with `Function.const Nat default i`. -/

namespace Prove.Auto.Guess
open Lean Meta

private def isPlaceholder (index : Nat) (e : Expr) : Bool :=
  e.isAppOfArity ``Function.const 4 && e.appArg!.nat? == some index

/-- Unfolds the definitions that hold a placeholder, directly or through others. -/
private def exposePlaceholders (definitions : Array Name) (statement : Expr) : MetaM Expr := do
  let env ← getEnv
  let holders := definitions.size.repeat (a := #[``Function.const]) fun holders =>
    #[``Function.const] ++ definitions.filter fun name =>
      ((env.find? name).bind (·.value?)).any (·.getUsedConstants.any holders.contains)
  Core.transform statement fun e => do
    if let .mdata _ inner := e then return .visit inner
    return (← delta? e fun name => name != ``Function.const && holders.contains name).elim .continue .visit

def guess (request : GoalRequest) : AutoM (Array (Array String)) := do
  let statement ← exposePlaceholders request.definitions (← statementOf request.goal)
  let some placeholders := (Array.range (param request "placeholders" 0)).mapM (statement.find? <| isPlaceholder ·)
    | return #[]
  if placeholders.any (·.hasLooseBVars) then return #[]
  prepareReduction
  withLocalDeclsDND (← placeholders.mapM fun p => return (`answer, ← inferType p)) fun xs => do
    let claim := statement.replace fun e => (placeholders.idxOf? e).map (xs[·]!)
    let result ← withReader ({ · with innerFuel := 400 }) (solutions xs #[claim] 2000)
    result.found.mapM (·.1.mapM (termText ·))

def methods : List Method := [method "guess" guess]

end Prove.Auto.Guess
