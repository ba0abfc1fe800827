import Prove.Auto.Lemmas.Pattern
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

/-- The ways in which a result may depend on its accumulator `x`, given the result for the first accumulator. -/
private def combinations (x first : Expr) : Array (MetaM Expr) :=
  let append (a b : Expr) := mkAppM ``HAppend.hAppend #[a, b]
  #[mkAdd first x, mkMul first x, append x first, append first x, do append (← mkAppM ``List.reverse #[x]) first,
    withLocalDeclD `i (mkConst ``Nat) fun i => do mkAppM ``Option.map #[← mkLambdaFVars #[i] (← mkAdd i x), first]]

/-- That an accumulator or a counter can be taken out of a call, as in `go xs 0 + n = go xs n`. -/
private def extracted (call : Expr) : AutoM (Option Conjecture) := do
  let some symbol ← Symbol.of call | return none
  let given := call.getAppNumArgs - symbol.domains.size
  let positions := (← varyingPositions call).filter fun i =>
    let start := call.getArg! i
    i ≥ given && (start.int?.any (· ≤ 1) || start.isAppOf ``List.nil)
  withLocalDeclsDND (symbol.domains.map (`x, ·)) fun xs => positions.findSomeM? fun i => do
    let first := mkAppN symbol.function (xs.set! (i - given) (call.getArg! i))
    (combinations xs[i - given]! first).findSomeM? fun (combination : MetaM Expr) => do
      let some claim ← bounded 200 do mkEq (← combination) (mkAppN symbol.function xs) | return none
      let statement ← closeOver #[] claim
      return if ← passesTests statement 40 then some { statement } else none

def accumulators : Rule where
  name := `accumulators
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    let calls ← (← closedSubterms goal).filterM fun call =>
      pure call.hasFVar <&&> isRecursiveCall call <&&> return !(← typeOf call).isForall
    let alone := calls.filter fun call => (calls.filter (headName · == headName call)).size == 1
    let general ← (alone.extract 0 2).filterMapM (generalized formulas)
    unless general.isEmpty do return general
    return (distinct (← (calls.extract 0 3).filterMapM extracted)).map (.assuming #[·] 0)

end Prove.Auto
