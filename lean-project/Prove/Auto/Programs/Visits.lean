import Prove.Auto.Programs.Loop

/-! Invariants that say what the state has kept of the passes so far. They come from the body of the loop. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- A way to speak of any earlier pass. -/
private structure Visit where
  /-- The element at hand, or the index. -/
  current : Expr
  /-- It stands for that of the earlier pass, where the `guards` hold. -/
  earlier : Expr
  guards : Array Expr
  /-- Says of the earlier pass what a term says of this one. -/
  back : Expr → Expr

private def Visit.all (visit : Visit) (premises : Array Expr) (p : Expr) : MetaM Expr := do
  mkForallFVars #[visit.earlier] (← mkArrowN (visit.guards ++ premises.map visit.back) p)

/-- That some pass which met the `tests` has given `x` as its `value`. -/
private def Visit.gave (visit : Visit) (tests : Array Expr) (value x : Expr) : MetaM Expr := do
  let facts := (visit.guards ++ tests.map visit.back).toList
  if value == visit.current then return (mkAndN facts).replaceFVar visit.earlier x
  mkAppM ``Exists #[← mkLambdaFVars #[visit.earlier] (mkAndN (facts ++ [← mkEq (visit.back value) x]))]

private def withVisits (loop : Loop) (say : Visit → AutoM (Array Expr)) : AutoM (Array Expr) := do
  let ofElements ← loop.traversal.toArray.flatMapM fun { seen, element, .. } => do
    withLocalDeclD (← freshName "y") (← typeOf element) fun y => do
      say { current := element, earlier := y, guards := #[← mkAppM ``Membership.mem #[seen, y]], back := (·.replaceFVar element y) }
  let counters ← (loop.state.zip loop.starts).filterM (isNatType <$> typeOf ·.1)
  let ofIndices ← counters.flatMapM fun (i, start) => do withLocalDeclD (← freshName "k") (mkConst ``Nat) fun k => do
    unless loop.counted.contains i || (indicesIn #[loop.body] ++ loop.conditions).any (mentions · i) do return #[]
    let (below, upwards, downwards) := (#[← mkLT k i], #[← mkLE start k, ← mkLT k i], #[← mkLT i k, ← mkLE k start])
    let ranges := if start.nat? == some 0 then #[below] else if start.hasFVar then #[upwards, downwards] else #[below, upwards]
    -- Another index may come down as this one goes up.
    let others := counters.filter fun (j, first) => j != i && first.hasFVar && start.nat? == some 0
    let places ← others.mapM fun (_, first) => mkSub first k
    ranges.flatMapM ({ current := i, earlier := k, guards := ·, back := (·.replaceFVars (#[i] ++ others.map (·.1)) (#[k] ++ places)) } |> say)
  return ofElements ++ ofIndices

/-- The conditions of a pass, but for those that only bound its index. -/
private def Visit.tests (visit : Visit) (loop : Loop) : Array Expr :=
  let isBound (p : Expr) := loop.state.contains visit.current && (comparison? p).any fun (_, a, b) => a == visit.current || b == visit.current
  (loop.conditions.filter fun p => mentions p visit.current && !isBound p).flatMap fun p => #[p, mkNot p]

/-- What a pass computes from its element or its index alone. -/
private def Visit.values (visit : Visit) (loop : Loop) (type : Expr) : MetaM (Array Expr) := do
  let isOwn (t : Expr) := !t.hasLooseBVars && mentions t visit.current && !(loop.state.erase visit.current).any (mentions t)
  let isPlace (t : Expr) := loop.state.contains visit.current && (t == visit.current || (operation? t).any (·.2.2.nat?.isSome))
  let values ← ((subterms #[loop.body]).filter fun t => isOwn t && !isPlace t).filterM fun t => return (← typeOf t) == type
  -- An element that is read with a proof has the same value without it.
  let plain (t : Expr) := if t.isAppOfArity ``GetElem.getElem 8 then mkAppM ``GetElem?.getElem! (t.getAppArgs.extract 5 7) else pure t
  (values.extract 0 3).filterMapM (observing? <| plain ·)

/-- Groups of claims about a variable that holds one of the values, or several. In each group the strongest come first. -/
private def Visit.kept (visit : Visit) (loop : Loop) (tests : Array (Array Expr)) (x start : Expr) : MetaM (Array (Array Expr)) := do
  let type ← whnfR (← typeOf x)
  let ofEach (claim : Expr) := (#[#[]] ++ tests).mapM (visit.all · claim)
  let origins (value held : Expr) := (tests.push #[]).mapM (visit.gave · value held)
  let extremes (value held : Expr) : MetaM (Array (Array Expr)) := do
    unless isNumberType (← typeOf held) do return #[]
    #[← mkLE held (visit.back value), ← mkLE (visit.back value) held].mapM ofEach
  unless ([``Option, ``List, ``Array] ++ hashTables).any type.isAppOf do
    return ← (← visit.values loop type).flatMapM fun value => do
      return (← extremes value x).push ((← origins value x).map (mkOr (← mkEq x start)))
  if loop.inputs.any (·.occurs start) then return #[]
  withLocalDeclD (← freshName "v") (type.getArg! 0) fun v => do (← visit.values loop (type.getArg! 0)).flatMapM fun value => do
    let holding ← if type.isAppOf ``Option then mkEq x (← mkSome (type.getArg! 0) v) else mkAppM ``Membership.mem #[x, v]
    let ofHeld (claims : Array Expr) := claims.mapM fun claim => do mkForallFVars #[v] (← mkArrow holding claim)
    unless type.isAppOf ``Option do
      return #[← ofEach (holding.replaceFVar v (visit.back value)), ← ofHeld (← origins value v)]
    let isEmpty ← mkEq x (← mkNone (type.getArg! 0))
    return (← ((← extremes value v).push (← origins value v)).mapM ofHeld).push (← (← ofEach (mkConst ``False)).mapM (mkArrow isEmpty ·))

/-- What each pass has found in its branches, and the strongest claims that hold of what has been kept. -/
def fromVisits (loop : Loop) (holds : Expr → AutoM Bool) : AutoM (Array Expr) := withVisits loop fun visit => do
  -- Anything holds of passes that never happen.
  let happens (tests : Array Expr) : AutoM Bool := do not <$> holds (← visit.all tests (mkConst ``False))
  unless ← happens #[] do return #[]
  let own := (visit.tests loop).filter fun p => !loop.changes (visit.back p)
  let tests ← (own.map (#[·])).filterM happens
  let places := #[visit.current] ++ indicesIn #[loop.body] ++ loop.traversal.elim #[] fun { seen, rest, .. } => #[seen, rest]
  let groups ← ((loop.state.zip loop.starts).filter (!places.contains ·.1)).flatMapM fun (x, start) => visit.kept loop tests x start
  let outcomes := if loop.state.contains visit.current then own else visit.tests loop
  -- The first value of a variable is often an element that counts as visited.
  let firsts ← loop.starts.filterM fun start => return start.hasFVar && (← typeOf start) == (← typeOf visit.current)
  let ofFirsts := firsts.flatMap fun first => (outcomes.filter (!own.contains ·)).map (·.replaceFVar visit.current first)
  return (← groups.filterMapM (·.findM? holds)) ++ ofFirsts ++ (← outcomes.mapM (visit.all #[] <| visit.back ·))

end Prove.Auto.Programs
