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

/-- The inequalities among the measures of `arguments`, and the counters that keep the length or the sum of a list. -/
private def relationsAmong (arguments xs : Array Expr) : MetaM (Array (Array Expr)) := do
  let measures ← arguments.filterMapM (measureOf? ·)
  let pairs := measures.flatMap fun a => ((measures.erase a).filter fun b => xs.any (mentions (a.app b))).map (a, ·)
  let bounds ← pairs.mapM fun (a, b) => return #[← mkLT a b, ← mkLE a b]
  let totals ← xs.flatMapM fun list => #[``List.length, ``List.sum].flatMapM fun total => xs.filterMapM fun counter =>
    observing? do return #[← mkEq counter (← mkAppM total #[list])]
  return bounds ++ totals

/-- The goal with an accumulator in the place of the result. -/
private def saidOfAccumulators (formulas : Array Expr) (call : Expr) (xs : Array Expr) : AutoM (Array Expr) := do
  let type ← typeOf call
  let own ← (← dataVariables).filterM fun y => return !xs.contains y && !mentions call y && formulas.any fun p => call.occurs p && mentions p y
  let claim ← mkForallFVars own (← mkArrowN ((formulas.extract 1).filter fun p => call.occurs p || own.any (mentions p)) formulas[0]!)
  let results ← xs.filterM fun x => do isDefEq (← typeOf x) type
  (results.map fun result => claim.replace fun t => if t == call then some result else none).filterM (isTypeCorrect ·)

/-- A bound on the result, with a counter that starts at zero added to it. That is often what an induction needs. -/
private def withCounters (formulas xs starts : Array Expr) : MetaM (Array (Array Expr)) := do
  let some (relation, a, b) := comparison? formulas[0]! | return #[]
  unless relation == .le || relation == .lt do return #[]
  ((xs.zip starts).filter (·.2.nat? == some 0)).filterMapM fun (x, _) => observing? do
    let sum ← mkAdd a x
    return formulas.set! 0 (← if relation == .le then mkLE sum b else mkLT sum b)

/-- `calls` are of one helper. What they have in common at the `positions` becomes variables. -/
private partial def generalized (formulas calls : Array Expr) (positions : Array Nat) : AutoM (Array Move) := do
  if positions.isEmpty then return #[]
  let call := calls[0]!
  let starts := positions.map call.getArg!
  withLocalDeclsDND (← starts.mapM fun start => return (`x, ← typeOf start)) fun xs => do
    let argumentsOf (call : Expr) := (positions.zip xs).foldl (fun all (i, x) => all.set! i x) call.getAppArgs
    -- Where a recursion starts from a length, the rest of the goal is about that many elements.
    let wholes ← (starts.zip xs).filterMapM fun (start, x) => do
      unless start.isAppOf ``Array.size || start.isAppOf ``List.length do return none
      let list ← if start.isAppOf ``Array.size then mkAppM ``Array.toList #[start.appArg!] else pure start.appArg!
      return some (list, ← mkAppM ``List.take #[x, list])
    let withParts (parts : Array (Expr × Expr)) := formulas.map (·.replace fun t =>
      if calls.contains t then some (mkAppN t.getAppFn (argumentsOf t)) else parts.toList.lookup t)
    let atFirst (p : Expr) := proves "first | omega | (simp; done)" (p.replaceFVars xs starts) 100
    let relations ← (← relationsAmong (argumentsOf call) xs).filterMapM (·.findM? atFirst)
    let inherited ← if calls.size > 1 then pure #[] else (← saidOfAccumulators formulas call xs).filterM fun p => seemsTrue (p.replaceFVars xs starts)
    let claims := distinct ((← withCounters (withParts #[]) xs starts) ++ #[withParts #[], withParts wholes])
    let conjectured (keeps : Expr → Bool) (fuel : Nat) := claims.findSomeM? fun general => do
      let holds (premises : Array Expr) := do
        let statement ← closeOver premises general[0]!
        isTypeCorrect statement <&&> passesTests statement fuel
      let all := (general.extract 1).filter keeps ++ inherited ++ relations
      unless ← holds all do return none
      let needed ← (relations ++ inherited).foldrM (init := all) fun p kept => do
        if ← holds (kept.erase p) then return kept.erase p else return kept
      some <$> Conjecture.of needed general[0]! xs starts
    -- Other hypotheses hinder an induction, but tests seldom meet enough cases to show that one is needless.
    let isAboutCall (p : Expr) := !p.isForall && p.getUsedConstants.contains (headName call)
    let bare ← if (formulas.extract 1).all isAboutCall then pure none else conjectured isAboutCall 100
    let found := bare.toArray ++ (← conjectured (fun _ => true) 60).toArray
    if !found.isEmpty || positions.size == 1 then return found.mapIdx fun cost conjecture => .assuming #[conjecture] cost
    generalized formulas calls (positions.extract 1)

/-- The positions at which the calls all start from one term, other than a variable of its own. -/
private def startingPositions (calls : Array Expr) : AutoM (Array Nat) := do
  let arguments := calls[0]!.getAppArgs
  return (← varyingPositions calls[0]!).filter fun i =>
    let start := arguments[i]!
    let isRepeated := arguments.count start > 1 && arguments.idxOf start == i
    calls.all (·.getArg! i == start) && (!start.isFVar || isRepeated)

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
    let groups := (distinct (calls.map headName)).map fun name => calls.filter (headName · == name)
    let general ← (groups.extract 0 2).flatMapM fun group => do
      -- After an induction, the lemma would only repeat the goal with its induction hypotheses.
      let (inTarget, elsewhere) := group.partition (·.occurs formulas[0]!)
      if !inTarget.isEmpty && !elsewhere.isEmpty then return #[]
      return (← bounded 8000 do generalized formulas group (← startingPositions group)).getD #[]
    unless general.isEmpty do return general
    return (distinct (← (calls.extract 0 3).filterMapM extracted)).map (.assuming #[·] 0)

end Prove.Auto
