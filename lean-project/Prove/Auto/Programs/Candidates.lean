import Prove.Auto.Programs.Postconditions

/-! Formulas that may be invariants of a loop. Those here come from its body, and the others from its postconditions. -/

namespace Prove.Auto.Programs
open Lean Meta

private def arithmetic (loop : Loop) : AutoM (Array Expr) := do
  let own ← measures loop.state
  let bounds := loop.conditions.flatMap fun p => (comparisonOn? isNatType p).elim #[] fun (_, a, b) => #[a, b]
  let counters ← loop.starts.filterM (isNatType <$> typeOf ·)
  let given := distinct (← measures (loop.inputs ++ counters ++ bounds)) |>.filter (!loop.changes ·)
  let given := given.filter fun e => e.hasFVar || e.nat?.any (· > 0)
  let plusOne (e : Expr) := mkAdd e (mkNatLit 1)
  let mut found := #[]
  for (a, index) in own.zipIdx do
    let later := own.extract (index + 1)
    for b in later do
      for c in given.filter (·.hasFVar) do
        found := found ++ #[← mkEq (← mkAdd a b) c, ← mkEq (← plusOne (← mkAdd a b)) c]
    for b in later ++ given do
      found := found ++ #[← mkEq a b, ← mkEq (← plusOne a) b, ← mkEq a (← plusOne b), ← mkLT a b, ← mkLT b a, ← mkLE a b, ← mkLE b a]
      if bounds.contains b then found := found.push (← mkLE a (← plusOne b))
  let firsts ← own.mapM fun a => do
    let first := a.replaceFVars loop.state loop.starts
    if first.hasFVar then return (a, first) else return (a, (← evaluate (normalForm first)).getD first)
  for ((a, firstA), index) in firsts.zipIdx do
    for (b, firstB) in firsts.extract (index + 1) do
      found := found ++ #[← mkEq (← mkAdd a b) (← mkAdd firstA firstB), ← mkEq (← mkAdd a firstB) (← mkAdd b firstA)]
  for bound in bounds.filter fun e => loop.changes e && !own.contains e do
    found := found ++ (← own.mapM (mkLE · bound))
  for (x, start) in loop.state.zip loop.starts do
    unless (← typeOf x).isConstOf ``Int do continue
    found := found ++ (← #[toExpr (0 : Int), toExpr (-1 : Int), start].mapM (mkLE · x)) ++ #[← mkLE x start]
    found := found ++ (← own.mapM fun i => mkLT x (mkIntNatCast i))
  return found

/-- That a variable keeps its first value, or what the hypotheses say of that. -/
private def inherited (loop : Loop) : MetaM (Array Expr) := do
  let firsts := (loop.starts.zip loop.state).filter (·.1.isFVar)
  let known := (← (← hypotheses).mapM (typeOf ·)).flatMap conjuncts
  return (← (loop.state.zip loop.starts).mapM fun (x, start) => mkEq x start)
    ++ known.map (·.replaceFVars (firsts.map (·.1)) (firsts.map (·.2)))

/-- What a list or a hash table in the state has kept of the elements that have been visited. -/
private def contents (loop : Loop) (indices : Array Expr) : AutoM (Array Expr) := do
  let (k, v) := (← freshName "k", ← freshName "v")
  let empty := (loop.state.zip loop.starts).filterMap fun (x, start) =>
    if loop.inputs.any (·.occurs start) || loop.traversal.any (·.seen == x) then none else some x
  let tables ← empty.filterM fun x => return ([``List, ``Array] ++ hashTables).any (← whnfR (← typeOf x)).isAppOf
  let texts ← (← visitedLists loop indices).flatMapM fun (whole, part) => tables.flatMapM fun table => do
    let type ← whnfR (← typeOf table)
    unless type.getArg! 0 == (← typeOf whole).appArg! do return #[]
    let (c, seen, element) := (← termText table, ← argumentText part, ← argumentText (type.getArg! 0))
    let count ← if part.isFVar then pure s!"{seen}.length" else termText (part.getArg! 1)
    let read := s!"{← argumentText (if whole.isAppOf ``Array.toList then whole.appArg! else whole)}[{k}]!"
    let members := if part.isFVar then #[s!"∀ {v} : {element}, {v} ∈ {c} ↔ {v} ∈ {seen}", s!"∀ {v} ∈ {c}, {v} ∈ {seen}"]
      else #[s!"∀ {k} < {count}, {read} ∈ {c}", s!"∀ {v} ∈ {c}, ∃ {k} < {count}, {read} = {v}"]
    unless type.isAppOf `Std.HashMap do return members
    return #[s!"∀ {v} : {element}, {c}.getD {v} 0 = {seen}.count {v}",
      s!"∀ ({v} : {element}) ({k} : Nat), {c}[{v}]? = some {k} → {k} < {count} ∧ {read} = {v}"] ++ members
  texts.filterMapM (bounded 500 <| elaborate ·)

/-- That a number in the state is the sum of the visited elements, or their least or greatest. -/
private def summaries (loop : Loop) (indices : Array Expr) : AutoM (Array Expr) := do
  let (k, v) := (← freshName "k", ← freshName "v")
  let texts ← (← visitedLists loop indices).flatMapM fun (whole, part) => (loop.state.zip loop.starts).flatMapM fun (x, start) => do
    let type ← typeOf x
    unless isNumberType type && type == (← typeOf whole).appArg! && !indices.contains x do return #[]
    let (x, start, seen) := (← termText x, ← argumentText start, ← argumentText part)
    let (range, element) ← if part.isFVar then pure (s!"{v} ∈ {seen}", toString v) else
      let sequence := if whole.isAppOf ``Array.toList then whole.appArg! else whole
      pure (s!"{k} < {← termText (part.getArg! 1)}", s!"{← argumentText sequence}[{k}]!")
    return #[s!"{x} = {seen}.sum", s!"{x} = {start} + {seen}.sum", s!"∀ {range}, {x} ≤ {element}", s!"∀ {range}, {element} ≤ {x}",
      s!"{x} = {start} ∨ " ++ if part.isFVar then s!"{x} ∈ {seen}" else s!"∃ {range}, {element} = {x}"]
  texts.filterMapM (bounded 500 <| elaborate ·)

/-- What each pass so far has found in its branches. -/
private def history (loop : Loop) : MetaM (Array Expr) := do
  let both (p : Expr) := #[p, mkNot p]
  let ofElements ← loop.traversal.toArray.flatMapM fun { seen, element, .. } => do
    let member ← mkAppM ``Membership.mem #[seen, element]
    ((loop.conditions.filter fun p => mentions p element).flatMap both).mapM fun p => do mkForallFVars #[element] (← mkArrow member p)
  let counters ← (loop.state.zip loop.starts).filterM (isNatType <$> typeOf ·.1)
  let ofIndices ← counters.flatMapM fun (i, start) => do withLocalDeclD (← freshName "k") (mkConst ``Nat) fun k => do
    let upwards := #[← mkLE start k, ← mkLT k i].extract (start.nat? == some 0).toNat
    let downwards := #[← mkLT i k, ← mkLE k start]
    let visited := if start.hasFVar then #[upwards, downwards] else #[upwards]
    let isOwn (p : Expr) := mentions p i && !(comparisonOn? isNatType p).any fun (_, a, b) => a == i || b == i
    -- Another index may come down as this one goes up.
    let others := counters.filter fun (j, first) => j != i && first.hasFVar && start.nat? == some 0
    let earlier ← others.mapM fun (_, first) => mkSub first k
    let outcomes := (loop.conditions.filter isOwn).map (·.replaceFVars (#[i] ++ others.map (·.1)) (#[k] ++ earlier))
    visited.flatMapM fun guards => ((outcomes.filter (!loop.changes ·)).flatMap both).mapM fun p => do mkForallFVars #[k] (← mkArrowN guards p)
  return ofElements ++ ofIndices

/-- That the elements which no pass has reached are as they were. -/
private def untouched (loop : Loop) : MetaM (Array Expr) := do
  let counters ← loop.state.filterM (isNatType <$> typeOf ·)
  withLocalDeclD (← freshName "k") (mkConst ``Nat) fun k => counters.flatMapM fun i =>
    (loop.state.zip loop.starts).flatMapM fun (x, first) => do
      let some size ← sizeOf? x | return #[]
      unless first.isFVar && !loop.traversal.any (·.whole == first) do return #[]
      let element (e : Expr) := mkAppM ``GetElem?.getElem! #[e, k]
      -- A pass may also write at the mirrored place, or at another index that comes down.
      let ends := #[#[← mkLT k size], #[← mkLT (← mkAdd k i) size]]
        ++ (← (counters.erase i).mapM fun j => return #[← mkLE k j, ← mkLT k size])
      ends.filterMapM fun guards => observing? do
        mkForallFVars #[k] (← mkArrowN (#[← mkLE i k] ++ guards) (← mkEq (← element x) (← element first)))

/-- The simplest first. -/
def Loop.candidates (loop : Loop) (holds : Expr → AutoM Bool) : AutoM (Array Expr) := do
  let counters ← loop.state.filterM (isNatType <$> typeOf ·)
  let tested := counters.filter fun i => loop.counted.contains i || loop.conditions.any (mentions · i)
  let indices ← loop.traversal.elim (if tested.isEmpty then measures loop.state else pure tested) (measures #[·.seen])
  let all := (← arithmetic loop) ++ (← inherited loop) ++ (← fromPostconditions loop holds indices)
    ++ (← summaries loop indices) ++ (← contents loop indices) ++ (← history loop) ++ (← untouched loop)
  return (distinct (← all.mapM (instantiateMVars ·))).filter fun p => loop.changes p && !loop.traversal.any (mentions p ·.element)

end Prove.Auto.Programs
