import Prove.Auto.Moves.Claim
import Prove.Auto.Moves.Recursion

/-! A goal about a helper at its first arguments, said of any arguments: any accumulator, and any fuel that is enough. -/

namespace Prove.Auto
open Lean Meta

/-- A natural number itself, or the length of a list. -/
def measureOf? (e : Expr) : MetaM (Option Expr) := do
  let type ← whnfR (← typeOf e)
  if isNatType type then return e
  if type.isAppOf ``List then mkAppM ``List.length #[e] else return none

/-- The inequalities among the measures of `arguments` that hold where `xs` are `starts`. -/
private def startingBounds (arguments xs starts : Array Expr) : AutoM (Array Expr) := do
  let measures ← arguments.filterMapM (measureOf? ·)
  let pairs := measures.flatMap fun a => ((measures.erase a).filter fun b => xs.any (mentions (a.app b))).map (a, ·)
  pairs.filterMapM fun (a, b) => do
    #[← mkLT a b, ← mkLE a b].findM? fun bound => proves "first | omega | (simp; done)" (bound.replaceFVars xs starts) 100

private def generalized (formulas : Array Expr) (call : Expr) : AutoM (Option Move) := do
  let arguments := call.getAppArgs
  let positions := (← varyingPositions call).filter fun i =>
    !arguments[i]!.isFVar || (arguments.eraseIdxIfInBounds i).any (mentions · arguments[i]!) && arguments.idxOf arguments[i]! == i
      && arguments.count arguments[i]! > 1
  if positions.isEmpty then return none
  let starts := positions.map call.getArg!
  withLocalDeclsDND (← starts.mapM fun start => return (`x, ← typeOf start)) fun xs => do
    let arguments := (positions.zip xs).foldl (fun all (i, x) => all.set! i x) arguments
    let general := formulas.map (·.replace fun t => if t == call then some (mkAppN call.getAppFn arguments) else none)
    let holds (premises : Array Expr) := do
      let statement ← closeOver premises general[0]!
      isTypeCorrect statement <&&> passesTests statement 60
    let all := general.extract 1 ++ (← startingBounds arguments xs starts)
    unless ← holds all do return none
    let needed ← all.foldrM (init := all) fun p kept => do
      if ← holds (kept.erase p) then return kept.erase p else return kept
    return some (.assuming #[← Conjecture.of needed general[0]! xs starts] 0)

def accumulators : Rule where
  name := `accumulators
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    let calls ← (← closedSubterms goal).filterM fun call =>
      pure call.hasFVar <&&> isRecursiveCall call <&&> return !(← typeOf call).isForall
    let alone := calls.filter fun call => (calls.filter (headName · == headName call)).size == 1
    (alone.extract 0 2).filterMapM (generalized formulas)

end Prove.Auto
