import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Programs.Postconditions
import Prove.Auto.Programs.Visits

/-! Formulas that may be invariants of a loop. Those here relate its state to its inputs. -/

namespace Prove.Auto.Programs
open Lean Meta

private def arithmetic (loop : Loop) : AutoM (Array Expr) := do
  let own ← measures loop.state
  let bounds := loop.conditions.flatMap fun p => (comparisonOn? isNatType p).elim #[] fun (_, a, b) => #[a, b]
  let counters ← loop.starts.filterM (isNatType <$> typeOf ·)
  let given := distinct (← measures (loop.inputs ++ counters ++ bounds)) |>.filter (!loop.changes ·)
  let given := given.filter fun e => e.hasFVar || e.nat?.any (· > 0)
  let plusOne (e : Expr) := mkAdd e (mkNatLit 1)
  let sum (a b : Expr) := if a.nat? == some 0 then pure b else if b.nat? == some 0 then pure a else mkAdd a b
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
      found := found ++ #[← mkEq (← sum a b) (← sum firstA firstB), ← mkEq (← sum a firstB) (← sum b firstA)]
  for bound in bounds.filter fun e => loop.changes e && !own.contains e do
    found := found ++ (← own.mapM (mkLE · bound))
  -- There is fuel for the way that is left.
  for fuel in own.filter loop.counted.contains do
    for a in own.erase fuel do
      for b in (own.erase fuel).erase a ++ given do
        found := found ++ #[← mkLT b (← mkAdd a fuel), ← mkLE b (← mkAdd a fuel)]
  -- A pass that is unlike the others may leave one number behind another.
  for (relation, i, place) in loop.conditions.filterMap (comparisonOn? isNatType) do
    for a in if relation == .eq && own.contains i && !loop.changes place then own.erase i else #[] do
      found := found ++ #[← mkArrow (← mkLE i place) (← mkEq a i), ← mkArrow (← mkLT place i) (← mkEq (← plusOne a) i)]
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

/-- That the state holds the sum of the visited elements, or a table with their counts or places. -/
private def summaries (loop : Loop) (indices : Array Expr) : AutoM (Array Expr) := do
  let (k, v) := (← freshName "k", ← freshName "v")
  let texts ← (← visitedLists loop indices).flatMapM fun (whole, part) => (loop.state.zip loop.starts).flatMapM fun (x, start) => do
    let (type, element) := (← whnfR (← typeOf x), (← typeOf whole).appArg!)
    let (own, seen) := (← termText x, ← argumentText part)
    if isNumberType type && type == element && !indices.contains x then
      return #[s!"{own} = {seen}.sum", s!"{own} = {← argumentText start} + {seen}.sum"]
    unless type.isAppOf `Std.HashMap && type.getArg! 0 == element do return #[]
    let count ← if part.isFVar then pure s!"{seen}.length" else termText (part.getArg! 1)
    let read := s!"{← argumentText (if whole.isAppOf ``Array.toList then whole.appArg! else whole)}[{k}]!"
    let any := s!"∀ ({v} : {← termText element})"
    return #[s!"{any}, {own}.getD {v} 0 = {seen}.count {v}",
      s!"{any} ({k} : Nat), {own}[{v}]? = some {k} → {k} < {count} ∧ {read} = {v}"]
  texts.filterMapM (bounded 500 <| elaborate ·)

/-- That a sequence which is being built stays below what is still to be read. -/
private def frontiers (loop : Loop) : AutoM (Array Expr) := do
  let (k, m) := (← freshName "k", ← freshName "m")
  let reads := (subterms loop.conditions).filter fun t =>
    t.isAppOfArity ``GetElem?.getElem! 8 && loop.state.contains t.appArg! && !loop.changes (t.getArg! 6)
  let texts ← if reads.size < 2 then pure #[] else reads.flatMapM fun read => loop.state.filterMapM fun x => do
    let (source, i) := (read.getArg! 6, ← termText read.appArg!)
    let (some size, some length) := (← sizeOf? x, ← sizeOf? source) | return none
    return s!"∀ {m} {k}, {m} < {← termText size} → {i} ≤ {k} → {k} < {← termText length} → {← termText x}[{m}]! ≤ {← argumentText source}[{k}]!"
  texts.filterMapM (bounded 500 <| elaborate ·)

/-- That a list in the state is what has been visited, or what is left of its first value. -/
private def copies (loop : Loop) (indices : Array Expr) : MetaM (Array Expr) := do
  let parts := (← visitedLists loop indices).map (·.2)
  (loop.state.zip loop.starts).flatMapM fun (x, start) => do
    unless (← typeOf x).isAppOf ``List && !loop.traversal.any (·.whole == start) && !parts.contains x do return #[]
    let values := if start.hasFVar then indices.map (mkAppM ``List.drop #[·, start])
      else parts.flatMap fun part => #[pure part, mkAppM ``List.reverse #[part]]
    values.filterMapM fun value => observing? do mkEq x (← value)

/-- That a sequence ends in the value of another variable. -/
private def lastElements (loop : Loop) : MetaM (Array Expr) := loop.state.flatMapM fun x => do
  let some size ← sizeOf? x | return #[]
  let some last ← observing? do mkAppM ``GetElem?.getElem! #[x, ← mkSub size (mkNatLit 1)] | return #[]
  (← loop.state.filterM fun y => return (← typeOf y) == (← typeOf last)).mapM (mkEq last ·)

/-- Equations among the numbers in the state, and those that the postconditions compute, said of the visited part. -/
private def balances (loop : Loop) (indices : Array Expr) (valuesOf : Expr → AutoM (Option (Array Int))) : AutoM (Array Expr) := do
  let computed := (subterms loop.postconditions).filter fun t => t.isApp && !t.hasLooseBVars && (operation? t).isNone && !loop.changes t
    && !(t.isAppOf ``List.length && loop.inputs.contains t.appArg!)
  let ofParts := (← visitedLists loop indices).flatMap fun (whole, part) =>
    (computed.filter whole.occurs).map (·.replace fun t => if t == whole then some part else none)
  #[mkConst ``Nat, mkConst ``Int].flatMapM fun type => do
    let ofType (terms : Array Expr) := terms.filterM fun t => return (← typeOf t) == type
    let (own, given) := (← ofType loop.state, ← ofType (ofParts ++ loop.inputs.filter (·.isFVar)))
    if own.isEmpty || given.isEmpty then return #[] else relations valuesOf type (own.reverse ++ given.extract 0 4)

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
def Loop.candidates (loop : Loop) (holds : Expr → AutoM Bool) (valuesOf : Expr → AutoM (Option (Array Int))) :
    AutoM (Array Expr) := do
  let counters ← loop.state.filterM (isNatType <$> typeOf ·)
  let tested := counters.filter fun i => loop.counted.contains i || loop.conditions.any (mentions · i)
  let indices ← loop.traversal.elim (if tested.isEmpty then measures loop.state else pure tested) (measures #[·.seen])
  let all := (← arithmetic loop) ++ (← inherited loop) ++ (← copies loop indices) ++ (← fromPostconditions loop holds indices)
    ++ (← balances loop indices valuesOf) ++ (← summaries loop indices) ++ (← fromVisits loop holds) ++ (← frontiers loop)
    ++ (← lastElements loop) ++ (← untouched loop)
  return (distinct (← all.mapM (instantiateMVars ·))).filter fun p => loop.changes p && !loop.traversal.any (mentions p ·.element)

end Prove.Auto.Programs
