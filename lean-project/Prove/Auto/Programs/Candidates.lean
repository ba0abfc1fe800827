import Prove.Auto.Programs.Finish

/-! Formulas that may be invariants of a loop. Most are the postcondition, said of the part that has been visited. -/

namespace Prove.Auto.Programs
open Lean Meta

structure Loop where
  /-- Variables for its state. -/
  state : Array Expr
  starts : Array Expr
  /-- Its arguments that do not change. -/
  inputs : Array Expr
  /-- The conditions that its body branches on. -/
  conditions : Array Expr
  /-- A variable for what it returns, and the goal about that, with the user's names unfolded. -/
  result : Expr
  postcondition : Expr

private def sizeOf? (e : Expr) : MetaM (Option Expr) := do
  let type ← whnfR (← typeOf e)
  if type.isAppOf ``Array then mkAppM ``Array.size #[e] else if type.isAppOf ``List then mkAppM ``List.length #[e] else return none

/-- The natural numbers among the terms, and the sizes of the others. -/
private def measures (terms : Array Expr) : MetaM (Array Expr) :=
  terms.filterMapM fun e => do if isNatType (← typeOf e) then return e else sizeOf? e

private def arithmetic (loop : Loop) : MetaM (Array Expr) := do
  let own ← measures loop.state
  let bounds := loop.conditions.flatMap fun p => (comparisonOn? isNatType p).elim #[] fun (_, a, b) => #[a, b]
  let counters ← loop.starts.filterM (isNatType <$> typeOf ·)
  let given := distinct (← measures (loop.inputs ++ counters ++ bounds)) |>.filter fun e => !loop.state.any (mentions e)
  let given := given.filter fun e => e.hasFVar || e.nat?.any (· > 0)
  let mut found := #[]
  for (a, index) in own.zipIdx do
    let later := own.extract (index + 1)
    for b in later ++ given do
      let plusOne (e : Expr) := mkAdd e (mkNatLit 1)
      found := found ++ #[← mkEq a b, ← mkEq (← plusOne a) b, ← mkEq a (← plusOne b), ← mkLT a b, ← mkLT b a, ← mkLE a b, ← mkLE b a]
    for b in later do
      for c in given.filter (·.hasFVar) do
        found := found ++ #[← mkEq (← mkAdd a b) c, ← mkEq (← mkAdd (← mkAdd a b) (mkNatLit 1)) c]
  for bound in bounds.filter fun e => loop.state.any (mentions e) && !own.contains e do
    found := found ++ (← own.mapM (mkLE · bound))
  for x in loop.state do
    if (← typeOf x).isConstOf ``Int then found := found ++ (← #[0, -1].mapM fun n => mkLE (toExpr (n : Int)) x)
  return found

/-- Confines each outermost quantifier over `Nat` to the numbers that `guard` holds of. -/
private def confined (guard : Expr → MetaM Expr) (p : Expr) : MetaM Expr := Meta.transform p (pre := fun part => do
  if let .forallE name type body _ := part then
    if isNatType type then
      return .done (← withLocalDeclD name type fun k => do mkForallFVars #[k] (← mkArrow (← guard k) (body.instantiate1 k)))
  if let some (type, .lam name _ body _) := part.app2? ``Exists then
    if isNatType type then
      return .done (← withLocalDeclD name type fun k => do
        mkAppM ``Exists #[← mkLambdaFVars #[k] (mkAnd (← guard k) (body.instantiate1 k))])
  return .continue)

/-- Its statements about all numbers, and the negations of those about some. -/
private partial def universals (p : Expr) : MetaM (Array Expr) := do
  if let some (type, .lam name _ body _) := p.app2? ``Exists then
    return if isNatType type then #[.forallE name type (mkNot body) .default] else #[]
  if let .forallE _ type body _ := p then
    if isNatType type then return #[p]
    return ← (if body.hasLooseBVars then #[] else #[type, body]).flatMapM universals
  if [``And, ``Or, ``Iff, ``Not].any p.isAppOf then p.getAppArgs.flatMapM universals else return #[]

/-- The postcondition of each variable that could be returned, up to each index. -/
private def partialResults (loop : Loop) (indices : Array Expr) : MetaM (Array Expr) := do
  let results ← loop.state.filterM fun x => do isDefEq (← typeOf x) (← typeOf loop.result)
  let parts := distinct (conjuncts loop.postcondition ++ (← universals loop.postcondition))
  let claims := distinct <| parts.flatMap fun p =>
    if mentions p loop.result then results.map (p.replaceFVar loop.result) else #[p]
  let lists ← loop.inputs.filterM fun e => return (← typeOf e).isAppOf ``List
  let sizes ← measures loop.inputs
  claims.flatMapM fun p => indices.flatMapM fun i => do
    let mirrored : Array (Expr → MetaM Expr) := (sizes.extract 0 i.isFVar.toNat).map fun size k => do mkLE size (← mkAdd k i)
    let guards : Array (Expr → MetaM Expr) := #[(mkLT · i), (mkLE i ·), (mkLT i ·)] ++ mirrored
    let prefixes ← (if i.isFVar then lists else #[]).mapM fun list => return (list, ← mkAppM ``List.take #[i, list])
    let parts := if p.isForall || p.isAppOf ``Exists then #[] else sizes.map (·, i) ++ prefixes
    let shortened := parts.map fun (whole, part) => p.replace fun e => if e == whole then part else none
    return #[p] ++ (← guards.mapM (confined · p)) ++ (← shortened.filterM (isTypeCorrect ·))

/-- What each pass so far has found in its branches, and the elements that no pass has reached. -/
private def history (loop : Loop) : MetaM (Array Expr) := (loop.state.zip loop.starts).flatMapM fun (i, start) => do
  unless isNatType (← typeOf i) do return #[]
  withLocalDeclD `k (mkConst ``Nat) fun k => do
    let forAll (guards : Array Expr) (p : Expr) := do mkForallFVars #[k] (← mkArrowN guards p)
    let upwards := #[← mkLE start k, ← mkLT k i].extract (start.nat? == some 0).toNat
    let downwards := #[← mkLT i k, ← mkLE k start]
    let visited := if start.hasFVar then #[upwards, downwards] else #[upwards]
    let isOwn (p : Expr) := mentions p i && !(loop.state.erase i).any (mentions p) &&
      !(comparisonOn? isNatType p).any fun (_, a, b) => a == i || b == i
    let outcomes := (loop.conditions.filter isOwn).flatMap fun p => #[p.replaceFVar i k, mkNot (p.replaceFVar i k)]
    let untouched ← (loop.state.zip loop.starts).flatMapM fun (x, first) => do
      let some size ← sizeOf? x | return #[]
      unless first.isFVar do return #[]
      let element (e : Expr) := mkAppM ``GetElem?.getElem! #[e, k]
      -- A pass may also write at the mirrored place, or at another index that comes down.
      let others ← (loop.state.erase i).filterM (isNatType <$> typeOf ·)
      let ends := #[#[← mkLT k size], #[← mkLT (← mkAdd k i) size]]
        ++ (← others.mapM fun j => return #[← mkLE k j, ← mkLT k size])
      ends.filterMapM fun guards => observing? do forAll (#[← mkLE i k] ++ guards) (← mkEq (← element x) (← element first))
    return (← visited.flatMapM fun guards => outcomes.mapM (forAll guards)) ++ untouched

/-- The simplest first. -/
def Loop.candidates (loop : Loop) : MetaM (Array Expr) := do
  let all := (← arithmetic loop) ++ (← partialResults loop (← measures loop.state)) ++ (← history loop)
  return (distinct (← all.mapM (instantiateMVars ·))).filter fun p => loop.state.any (mentions p)

end Prove.Auto.Programs
