import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Moves.Induction
import Prove.Auto.Testing.Runs

/-! A goal about a helper at its first arguments, said of any arguments: any accumulator, and any fuel that is enough. -/

namespace Prove.Auto
open Lean Meta

/-- A natural number itself, or the length of a list. -/
def measureOf? (e : Expr) : MetaM (Option Expr) := do
  let type ← whnfR (← typeOf e)
  if isNatType type then return e
  if type.isAppOf ``List then mkAppM ``List.length #[e] else return none

private def append (a b : Expr) : MetaM Expr := mkAppM ``HAppend.hAppend #[a, b]

/-- Those of the terms that are well typed. -/
private def wellTyped (terms : Array (MetaM Expr)) : MetaM (Array Expr) := terms.filterMapM observing?

/-- What the variable `x` may have kept of its first value, and how the `arguments` beside it may bound it. -/
private def boundsOn (arguments : Array Expr) (x start : Expr) : MetaM (Array Expr) := do
  if let some (.mod, _, m) := operation? start then return #[← mkEq (← mkAppM ``HMod.hMod #[x, m]) x]
  let own ← if !isNumberType (← typeOf x) || start.nat? == some 0 then pure #[]
    else wellTyped #[mkLE (if (cast? start).isSome then toExpr (0 : Int) else start) x]
  let some size ← measureOf? x | return own
  let others ← (arguments.erase x).filterMapM (measureOf? ·)
  let signed ← arguments.filterM fun y => return x == size && (← typeOf y).isConstOf ``Int
  let pairs := others.flatMap (fun y => #[(y, size), (size, y)]) ++ signed.map (·, mkIntNatCast size)
  let totals := arguments.flatMap fun list => #[``List.length, ``List.sum].map fun total => do mkEq x (← mkAppM total #[list])
  return own ++ (← pairs.flatMapM fun (a, b) => return #[← mkLE a b, ← mkLT a b]) ++ (← wellTyped totals)

/-- The goal with an accumulator in the place of the result, or of one of its elements. -/
private def saidOfAccumulators (formulas : Array Expr) (call : Expr) (xs : Array Expr) : AutoM (Array Expr) := do
  let type ← typeOf call
  let own ← (← dataVariables).filterM fun y => return !xs.contains y && !mentions call y && formulas.any fun p => call.occurs p && mentions p y
  let claim ← mkForallFVars own (← mkArrowN ((formulas.extract 1).filter fun p => call.occurs p || own.any (mentions p)) formulas[0]!)
  let ofResult := (← ofType type xs).map fun result => claim.replace fun t => if t == call then some result else none
  let elements := ((formulas.extract 1).filterMap membership?).filter fun (list, y) => list == call && own.contains y
  let ofElements ← elements.flatMapM fun (_, y) => do
    let ofOwnType ← ofType (← typeOf y) xs
    return if isNumberType (← typeOf y) then #[] else ofOwnType.map (formulas[0]!.replaceFVar y)
  (ofResult ++ ofElements).filterM (isTypeCorrect ·)

/-- A claim that the accumulator need only meet when a number that `call` counts down has run out. -/
private def atTheEnd (call claim : Expr) : MetaM (Array Expr) := do
  let counters ← (← varyingArguments call).filterM fun y => return y.isFVar && !mentions claim y && isNatType (← typeOf y)
  counters.mapM fun y => do mkArrow (← mkEq y (mkNatLit 0)) claim

/-- The ways in which `part` may add to a value. -/
private partial def joinedTo (value part : Expr) : MetaM (Array Expr) := do
  if let some (.mod, inner, m) := operation? value then return ← (← joinedTo inner part).mapM (mkAppM ``HMod.hMod #[·, m])
  let type ← typeOf value
  unless ← isDefEq type (← typeOf part) do return #[]
  wellTyped (if isNumberType type then #[mkAdd value part, mkMul part value] else #[append part value, append value part])

/-- A comparison of `call` with something else, where one side also counts what the accumulator `x` holds. -/
private def withAccumulator (target call x : Expr) : MetaM (Array Expr) := do
  unless target.isEq || (comparison? target).isSome && target.getAppNumArgs == 4 do return #[]
  let (a, b) := (target.appFn!.appArg!, target.appArg!)
  if call.occurs a == call.occurs b then return #[]
  let (side, other) := if call.occurs a then (a, b) else (b, a)
  let related (side other : Expr) := mkAppN target.appFn!.appFn! (if call.occurs a then #[side, other] else #[other, side])
  let held ← wellTyped #[pure x, mkAppM ``List.reverse #[x]]
  let sides ← held.filterMapM fun part => observing? do
    guard (← isDefEq (← typeOf part) (← typeOf call))
    return side.replace fun t => if t == call then some part else none
  let parts := distinct (sides ++ held ++ (← wellTyped #[mkAppM ``List.length #[x]]))
  -- A fold over the result goes on through the accumulator.
  let continued := if side.isAppOfArity ``List.foldl 5 && side.appArg! == call && !sides.isEmpty
    then #[mkApp2 side.appFn!.appFn! other x] else #[]
  let others := (← parts.flatMapM (joinedTo other)) ++ continued
  return (← joinedTo side x).map (related · other) ++ others.map (related side)

/-- The formulas where a number that they compute from what `call` goes through also counts the accumulator `x`. -/
private def inMeasures (formulas : Array Expr) (call x : Expr) : MetaM (Array (Array Expr)) := do
  let traversed := ((← varyingArguments call).erase x).filter (·.isFVar)
  let sides := ((subterms formulas).filterMap comparison?).flatMap fun (_, a, b) => if call.occurs (a.app b) then #[] else #[a, b]
  let measures := (distinct sides).filter fun t => t.isApp && !t.hasLooseBVars && traversed.any (mentions t)
  measures.flatMapM fun measure =>
    return (← joinedTo measure x).map fun joined => formulas.map (·.replace fun t => if t == measure then some joined else none)

/--
The relations among the arguments of `general`, with those first that hold all through trial runs of `call`. The others may
make a claim true as well, but an induction cannot keep them.
-/
private def invariantsFirst (call general : Expr) (xs relations : Array Expr) : AutoM (Array Expr) := do
  if relations.size < 2 then return relations
  let context ← (← locals).filterM fun x => return !xs.contains x && !call.occurs (← typeOf x)
  let varying := (← varyingPositions call).filter (general.getArg! · |>.isFVar)
  let runs ← (← startingPoints #[] context call).mapM fun point => return (← statesFrom (← point.put call)).map (point, ·)
  let states := (shuffled runs.flatten).extract 0 60
  let holds (p : Expr) := states.allM fun (point, state) =>
    return (← truthOf (← point.put (p.replaceFVars (varying.map general.getArg!) (varying.map (state[·]!))))) ≥ 0
  let kept ← relations.filterM holds
  return kept ++ relations.filter (!kept.contains ·)

/-- An argument of a helper, by its position and its first value. -/
private abbrev Start := Nat × Expr

/-- What the rest of the goal may have to say in the place of a first value, with `x` in its place. -/
private def replacements (call start x : Expr) : MetaM (Array (Expr × Expr)) := do
  if let some (.mod, whole@(.fvar _), _) := operation? start then return #[(whole, x)]
  unless start.isAppOf ``Array.size || start.isAppOf ``List.length do return if start.isApp && start.hasFVar then #[(start, x)] else #[]
  -- The length of a list that the helper goes through is fuel, and no index.
  if (← varyingArguments call).contains start.appArg! then return #[]
  let list ← if start.isAppOf ``Array.size then mkAppM ``Array.toList #[start.appArg!] else pure start.appArg!
  return #[(start, x), (list, ← mkAppM ``List.take #[x, list])]

/-- The goal with a variable for each of the `starts` of the `calls`, which are of one helper. The weakest premises first. -/
private def generalized (formulas calls : Array Expr) (starts : Array Start) : AutoM (Array Conjecture) := do
  let values := starts.map (·.2)
  withLocalDeclsDND (← values.mapM fun start => return (`x, ← typeOf start)) fun xs => do
    let rec general (parts : List (Expr × Expr)) (e : Expr) : Nat → Expr
      | 0 => e
      | depth + 1 => e.replace fun t => if !calls.contains t then parts.lookup t else
        mkAppN t.getAppFn <| t.getAppArgs.mapIdx fun i a => (starts.idxOf? (i, a)).elim (general [] a depth) (xs[·]!)
    let atFirst (p : Expr) : AutoM Bool := do
      let claim := p.replaceFVars xs values
      seemsTrue claim 8 <&&> proves "first | omega | (simp; done)" claim 100
    let bounds ← calls.flatMapM fun call => do
      let arguments := (general [] call 3).getAppArgs
      ((xs.zip values).filter (arguments.contains ·.1)).flatMapM fun (x, start) => boundsOn arguments x start
    -- A bound on the place where a scan starts may be one on each later place.
    let isOrder (p : Expr) := (comparison? p).any fun (relation, _, _) => relation == .le || relation == .lt
    let moved := (values.zip xs).flatMap fun (start, x) =>
      ((formulas.extract 1).filter fun p => start.isFVar && isOrder p && p.appArg! == start).map (·.appFn!.app x)
    let inherited ← if calls.size > 1 then pure #[] else saidOfAccumulators formulas calls[0]! xs
    let inherited := inherited ++ (← inherited.flatMapM (atTheEnd calls[0]! ·))
    let relations := (← inherited.filterM fun p => seemsTrue (p.replaceFVars xs values)) ++ (← (distinct (moved ++ bounds)).filterM atFirst)
    let parts := (← (values.zip xs).flatMapM fun (start, x) => replacements calls[0]! start x).toList
    -- A claim that follows the recursion with all its terms is likeliest to go through an induction.
    let readings := distinct (([parts] ++ parts.reverse.map ([·]) ++ [[]]).toArray.map fun parts => formulas.map (general parts · 3))
    let accumulators := (xs.zip values).filterMap fun (x, start) => if start.isFVar then none else some x
    let call := general [] calls[0]! 3
    let widened ← readings.flatMapM fun reading => accumulators.flatMapM fun x =>
      return (← withAccumulator reading[0]! call x).map (reading.set! 0) ++ (← inMeasures reading call x)
    -- A bound that counts the accumulator too is the stronger, and is often what an induction needs.
    let claims := if formulas[0]!.isEq then readings ++ widened else widened.extract 0 1 ++ readings ++ widened.extract 1
    for claim in claims do
      let holds (premises : Array Expr) := do
        let statement ← closeOver premises claim[0]!
        isTypeCorrect statement <&&> passesTests statement 70
      let hypotheses := claim.extract 1
      unless ← holds (hypotheses ++ relations) do continue
      let ranked := (← bounded 2000 (invariantsFirst calls[0]! call xs relations)).getD relations
      -- Other hypotheses hinder an induction, but tests may meet too few cases to show that one is needed.
      let bounds ← fewest ranked fun kept => holds (hypotheses ++ kept)
      let isPinned := bounds.any fun p => (comparison? p).any fun (_, a, b) => bounds.any (comparison? · == some (.le, b, a))
      if isPinned then continue
      let needed ← fewest hypotheses fun kept => holds (kept ++ bounds)
      return ← (distinct #[needed, hypotheses]).mapM fun kept => Conjecture.of (kept ++ bounds) claim[0]! xs values
    return #[]

/-- The arguments that change in the recursion, and are not a variable of their own. -/
private def startsOf (calls : Array Expr) : AutoM (Array Start) := distinct <$> calls.flatMapM fun call => do
  let arguments := call.getAppArgs
  let varying ← varyingPositions call
  return varying.filterMap fun i =>
    let start := arguments[i]!
    let isRepeated := arguments.count start > 1 && varying.find? (arguments[·]! == start) == some i
    if (!start.isFVar || isRepeated) && !calls.any (·.occurs start) then some (i, start) else none

/-- The goal with as many of its starts made general as can be. -/
private def mostGeneral (formulas calls : Array Expr) : AutoM (Array Conjecture) := do
  let starts ← startsOf calls
  let positions := (distinct (starts.map (·.1))).extract 0 4
  let subsets := (Array.range' 1 (2 ^ positions.size - 1)).map fun bits => starts.filter (bits.testBit <| positions.idxOf ·.1)
  for subset in subsets.insertionSort (·.size > ·.size) do
    let found ← generalized formulas calls subset
    unless found.isEmpty do return found
  return #[]

/-- The ways in which a result may depend on its accumulator `x`, given the result for the first accumulator. -/
private def combinations (x first : Expr) : MetaM (Array Expr) := do
  let parts := subterms first.getAppArgs
  let lengths ← wellTyped ((parts.filter (·.isFVar)).map (mkAppM ``List.length #[·]))
  let bases := parts.filter fun t => t.isFVar || t.int?.any (· > 1)
  let shifted := bases.flatMap fun base => lengths.map fun n => do mkAdd (← mkMul x (← mkAppM ``HPow.hPow #[base, n])) first
  let moved := withLocalDeclD `i (mkConst ``Nat) fun i => do mkAppM ``Option.map #[← mkLambdaFVars #[i] (← mkAdd i x), first]
  let joined := (← joinedTo first x) ++ (← wellTyped (#[do append (← mkAppM ``List.reverse #[x]) first, moved] ++ shifted))
  joined.filterM (isTypeCorrect ·)

/-- That the accumulator can be taken out of a call, as in `go xs n = go xs 0 + n`. Gives its instance at each of `others`. -/
private def extracted (call : Expr) (others : Array Expr) : AutoM (Array Conjecture) := do
  let varying ← if isListFold call then pure #[3, 4] else varyingPositions call
  let isNeutral (start : Expr) := start.int?.any (· ≤ 1) || start.isAppOf ``List.nil
  withLocalDeclsDND (← varying.mapM fun i => return (`x, ← typeOf (call.getArg! i))) fun xs => do
    let general := (varying.zip xs).foldl (fun all (i, x) => all.set! i x) call.getAppArgs
    for (i, x) in (varying.zip xs).filter (isNeutral <| call.getArg! ·.1) do
      for right in ← combinations x (mkAppN call.getAppFn (general.set! i (call.getArg! i))) do
        let claim ← mkEq (mkAppN call.getAppFn general) right
        unless ← passesTests (← closeOver #[] claim) 40 do continue
        let started := others.filter fun other => other.getArg! i != call.getArg! i
        if started.isEmpty then return #[{ statement := ← closeOver #[] claim }]
        return ← started.mapM fun other => Conjecture.of #[] claim xs (varying.map other.getArg!)
    return #[]

/-- The calls of one helper, or the folds with one step. -/
def groupsIn (goal : MVarId) : AutoM (Array (Array Expr)) := do
  let calls ← (← closedSubterms goal).filterM fun call =>
    pure call.hasFVar <&&> (pure (call.isAppOfArity ``List.foldl 5) <||> isRecursiveCall call) <&&> return !(← typeOf call).isForall
  let key (call : Expr) := if isListFold call then call.appFn!.appFn! else call.getAppFn
  return (distinct (calls.map key)).map fun function => calls.filter (key · == function)

def accumulators : Rule where
  name := `accumulators
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    ((← groupsIn goal).extract 0 3).flatMapM fun calls => do
      let isFold := isListFold calls[0]!
      if calls.any (isInBranch formulas) || isFold && calls.size == 1 then return #[]
      -- After an induction, a general form would only repeat the goal with its induction hypotheses.
      let (inTarget, elsewhere) := calls.partition (·.occurs formulas[0]!)
      let isFresh := !isFold && (inTarget.isEmpty || elsewhere.isEmpty)
      let general ← if isFresh then (·.getD #[]) <$> bounded 10000 (mostGeneral formulas calls) else pure #[]
      unless general.isEmpty do return general.mapIdx fun index conjecture => .assuming #[conjecture] (2 * index)
      let conjectures := (← calls.findSomeM? fun call => return Option.guard (!·.isEmpty) (← extracted call calls)).getD #[]
      if conjectures.isEmpty then return #[]
      if conjectures.all (·.arguments.isSome) || !isFresh then return #[.assuming conjectures 0]
      -- With that lemma, an induction can leave the accumulator as it is.
      let inductions := (← induction.moves goal).insertionSort (·.cost < ·.cost)
      return (inductions.extract 0 2).mapIdx fun cost move => { move with cost, conjectures }

end Prove.Auto
