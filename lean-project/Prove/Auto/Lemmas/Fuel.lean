import Prove.Auto.Lemmas.Accumulators

/-! Two calls of a helper can be compared step by step only if it does not matter how much fuel is left over. -/

namespace Prove.Auto
open Lean Meta

/-- That the argument at `position` makes no difference once it is as large as the measure of another. -/
private def enoughFuel (call : Expr) (position : Nat) : AutoM (Option Expr) := do
  let some symbol ← Symbol.of call | return none
  withLocalDeclsDND (symbol.domains.map (`x, ·)) fun xs => withLocalDeclD `fuel (mkConst ``Nat) fun other => do
    let general := mkAppN symbol.function xs
    let fuel := general.getArg! position
    let claim ← mkEq general (general.replaceFVar fuel other)
    let measures ← ((← varyingArguments general).erase fuel).filterMapM (measureOf? ·)
    -- A base or a step must be large enough for the recursion to get anywhere.
    let parameters := (call.getBoundedAppArgs xs.size).zip xs
    let guards := (← (← hypotheses).mapM (typeOf ·)).filterMap fun p =>
      (parameters.find? fun (y, _) => y.isFVar && onlyVariable y p && (comparison? p).isSome).map fun (y, x) => p.replaceFVar y x
    let holds (premises : Array Expr) : AutoM Bool := do
      let statement ← closeOver premises claim
      verdictOn statement 1500 (passesTests statement 80)
    let bounds ← measures.flatMapM fun measure => return #[← #[fuel, other].mapM (mkLE measure ·), ← #[fuel, other].mapM (mkLT measure ·)]
    let some bound ← bounds.findM? fun bound => holds (guards ++ bound) | return none
    closeOver ((← fewest guards fun kept => holds (kept ++ bound)) ++ bound) claim

def spareFuel : Rule where
  name := `spareFuel
  conjectures := true
  moves goal := do
    if (← read).played.contains `spareFuel then return #[]
    (← groupsIn goal).filterMapM fun calls => do
      let call := calls[0]!
      unless calls.size > 1 && (← isRecursiveCall call) do return none
      let counted ← inspectedArguments call
      let positions ← (← varyingPositions call).filterM fun i =>
        pure (counted.contains (call.getArg! i) && calls.any (·.getArg! i != call.getArg! i)) <&&> isNatType <$> typeOf (call.getArg! i)
      return (← positions.findSomeM? (enoughFuel call ·)).map fun statement => .assuming #[{ statement }] 0

end Prove.Auto
