import Prove.Auto.Programs.Finish

/-! Formulas that may be invariants of a loop. Most are what is wanted at its end, said of the part that has been visited. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- How a loop goes through a list. These variables are part of its state, but for the element at hand. -/
structure Traversal where
  whole : Expr
  seen : Expr
  element : Expr

structure Loop where
  /-- Variables for its state. -/
  state : Array Expr
  starts : Array Expr
  traversal : Option Traversal
  /-- The terms that it reads and does not change. -/
  inputs : Array Expr
  /-- The conditions that its body branches on. -/
  conditions : Array Expr
  /-- The variables that say when it ends, apart from those in the conditions. -/
  counted : Array Expr
  /-- What the goal asks of the state at the end, with the user's names unfolded. -/
  postconditions : Array Expr

def Loop.changes (loop : Loop) (e : Expr) : Bool := loop.state.any (mentions e)

private def sizeOf? (e : Expr) : MetaM (Option Expr) := do
  if e.isAppOfArity ``Array.toList 2 then return ← mkAppM ``Array.size #[e.appArg!]
  let type ← whnfR (← typeOf e)
  if type.isAppOf ``Array then mkAppM ``Array.size #[e] else if type.isAppOf ``List then mkAppM ``List.length #[e] else return none

/-- The natural numbers among the terms, and the sizes of the others. -/
def measures (terms : Array Expr) : MetaM (Array Expr) :=
  terms.filterMapM fun e => do if isNatType (← typeOf e) then return e else sizeOf? e

/-- A function that the term hands to another stays as it is, since it means the same for any part of a list. -/
private partial def replacing (pairs : List (Expr × Expr)) (e : Expr) : Expr := e.replace fun t =>
  if let some (_, .lam name type body info) := t.app2? ``Exists then
    some (mkApp2 t.getAppFn (replacing pairs type) (.lam name (replacing pairs type) (replacing pairs body) info))
  else if t.isLambda then some t else pairs.lookup t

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

/-- Which quantifiers are confined, and by what: the outermost or all by their variables, or the outermost by an index. -/
private inductive Reach | outermost | all | index
  deriving BEq

/-- Confines quantifiers over `Nat` to the numbers that `guard` holds of. -/
private partial def confined (guard : Expr → MetaM Expr) (reach : Reach) (p : Expr) : MetaM Expr :=
  Meta.transform p (pre := fun part => do
    let binder := (part.app2? ``Exists).elim part (·.2)
    unless (part.isForall || part.isAppOf ``Exists) && binder.isBinding && isNatType binder.bindingDomain! do return .continue
    withLocalDeclD binder.bindingName! (mkConst ``Nat) fun k => do
      let body := binder.bindingBody!.instantiate1 k
      let indices := if reach == .index then (indicesIn #[body]).filter fun t => mentions t k && !t.hasLooseBVars else #[]
      let bound ← guard (indices[0]?.getD k)
      let body ← if reach == .all then confined guard reach body else pure body
      if part.isForall then return .done (← mkForallFVars #[k] (← mkArrow bound body))
      return .done (← mkAppM ``Exists #[← mkLambdaFVars #[k] (mkAnd bound body)]))

/-- What `∀ k < i + 1, …` says of `i`, or `∀ y ∈ l ++ [x], …` of `x`. An inner loop has to bring that about. -/
private def lastCase? : Expr → Option Expr
  | .forallE _ _ (.forallE _ premise body _) _ => do
    guard (!body.hasLooseBVar 0)
    let last ← match comparison? premise with
      | some (.lt, .bvar 0, bound) => (operation? bound).bind fun (operator, i, one) => if operator == .add && one.nat? == some 1 then i else none
      | _ => if premise.isAppOfArity ``Membership.mem 5 && (premise.getArg! 3).isAppOf ``HAppend.hAppend
        then (premise.getArg! 3).appArg!.listLit?.bind (·.2.head?) else none
    guard !last.hasLooseBVars
    return (body.lowerLooseBVars 1 1).instantiate1 last
  | _ => none

private partial def negation (p : Expr) : Expr :=
  if let some (type, .lam name _ body _) := p.app2? ``Exists then .forallE name type (negation body) .default else mkNot p

/-- Its statements about all values, and the negations of those about some. -/
private partial def universals (p : Expr) : Array Expr :=
  if p.isAppOf ``Exists then #[negation p]
  else if let some (premise, conclusion) := p.arrow? then #[premise, conclusion].flatMap universals
  else if p.isForall then #[p] ++ (lastCase? p).toArray.flatMap conjuncts
  else if [``And, ``Or, ``Iff, ``Not].any p.isAppOf then p.getAppArgs.flatMap universals
  else if p.isAppOfArity ``List.Pairwise 3 || p.isAppOfArity ``List.Nodup 2 then #[p]
  else (p.getAppArgs.filter (·.getLambdaBody.isForall)).filterMap fun arm =>
    if arm.getLambdaBody.hasLooseBVars then none else some arm.getLambdaBody

/-- The parts of the postconditions, and that a variable holds a value which they name. -/
private def claimsOf (loop : Loop) : AutoM (Array Expr) := do
  let parts := loop.postconditions.flatMap fun p => conjuncts p ++ (universals p).flatMap fun q => #[q] ++ universals q
  -- A search for what is sure to exist has not found it so far.
  let promised := ((← (← hypotheses).mapM (typeOf ·)).flatMap conjuncts).filter (·.isAppOf ``Exists)
  let parts := parts ++ promised.flatMap universals
  let values ← (subterms loop.postconditions).filterM fun t =>
    pure (t.isApp && t.hasFVar && !t.hasLooseBVars && !loop.changes t && (operation? t).isNone) <&&> isData t
      <&&> pure !([``List.length, ``Array.size].any t.isAppOf && loop.inputs.contains t.appArg!)
  let equations ← loop.state.flatMapM fun x => do
    ((← values.filterM fun t => return (← typeOf t) == (← typeOf x)).extract 0 4).mapM (mkEq x ·)
  -- Two indices that meet at the end may each keep a part of the claim.
  let indices ← loop.state.filterM (isNatType <$> typeOf ·)
  let swapped := (parts.filter (·.isForall)).flatMap fun p =>
    (indices.filter (mentions p)).flatMap fun i => (indices.erase i).map (p.replaceFVar i)
  return distinct (parts ++ swapped ++ equations)

/-- Each list that the loop reads, with the part that it has been through. -/
private def visitedLists (loop : Loop) (indices : Array Expr) : MetaM (Array (Expr × Expr)) := do
  if let some { whole, seen, .. } := loop.traversal then return #[(whole, seen)]
  loop.inputs.flatMapM fun input => do
    let type ← whnfR (← typeOf input)
    unless type.isAppOf ``List || type.isAppOf ``Array do return #[]
    let whole ← if type.isAppOf ``List then pure input else mkAppM ``Array.toList #[input]
    ((indices.filter (·.isFVar)).extract 0 2).mapM fun i => return (whole, ← mkAppM ``List.take #[i, whole])

/-- Whether the claim speaks of a list otherwise than by its length and its elements at indices. -/
private def speaksOfWhole (whole p : Expr) : Bool :=
  let isRead (t : Expr) := [``List.length, ``GetElem.getElem, ``GetElem?.getElem!, ``GetElem?.getElem?].any t.isAppOf
  (subterms #[p]).any fun t => !isRead t && t.getAppArgs.contains whole

/-- Each claim if it `holds`, and else the claim up to each index and of each visited part. -/
private def partialResults (loop : Loop) (holds : Expr → AutoM Bool) (claims indices : Array Expr) : AutoM (Array Expr) := do
  let sizes ← measures loop.inputs
  let lists ← visitedLists loop indices
  let startsAtOne := (loop.state.zip loop.starts).filterMap fun (x, start) => if start.nat? == some 1 then some x else none
  let falling ← (loop.state.zip loop.starts).filterMapM fun (x, start) => do
    unless indices.contains x do return none
    return if ← holds (← mkLE start x) then none else some x
  claims.flatMapM fun p => do
    let isRange (whole t : Expr) := t.isAppOfArity ``Membership.mem 5 && t.getArg! 3 == whole
    let ofLists := (lists.filter (speaksOfWhole ·.1 p)).flatMap fun (whole, part) =>
      #[replacing [(whole, part)] p, p.replace fun t => if isRange whole t then replacing [(whole, part)] t else none]
    let ofIndices ← indices.flatMapM fun i => do
      let counts ← if startsAtOne.contains i then pure #[i, ← mkSub i (mkNatLit 1)] else pure #[i]
      return counts.flatMap fun count => sizes.map fun size => replacing [(size, count)] p
    -- A bound on the whole may only be kept as one on the part.
    let isBound := (comparison? p).isSome || p.isAppOf ``List.Sublist
    if ← holds p then return (← (if isBound then ofLists ++ ofIndices else #[]).filterM (isTypeCorrect ·)).push p
    let bounded ← indices.flatMapM fun i => do
      let mirrored : Array (Expr → MetaM Expr) :=
        (sizes.extract 0 (i.isFVar && relatesPlaces p).toNat).map fun size k => do mkLE size (← mkAdd k i)
      let guards : Array (Expr → MetaM Expr) := (if falling.contains i then #[(mkLE i ·), (mkLT i ·)] else #[(mkLT · i)]) ++ mirrored
      return (← guards.mapM (confined · .outermost p)) ++ (← #[Reach.all, .index].mapM (confined (mkLT · i) · p))
    ((distinct (ofLists ++ bounded ++ ofIndices)).erase p).filterM (isTypeCorrect ·)

/-- Where the result is to be `f input`: that the result so far, with `f` of what is left, makes that. -/
private def conserved (loop : Loop) (claims : Array Expr) : MetaM (Array Expr) := do
  let firsts := (loop.starts.zip loop.state).toList.filter (·.1.hasFVar)
  claims.flatMapM fun claim => do
    let some (_, a, b) := claim.eq? | return #[]
    let (result, wanted) := if loop.changes a then (a, b) else (b, a)
    let left := replacing firsts wanted
    if loop.changes wanted || left == wanted then return #[]
    let sums := #[pure left, mkAdd result left, mkMul result left, mkAppM ``HAppend.hAppend #[result, left],
      mkAppM ``HAppend.hAppend #[left, result]]
    sums.filterMapM fun sum => observing? do mkEq (← sum) wanted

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
  let claims ← claimsOf loop
  let all := (← arithmetic loop) ++ (← inherited loop) ++ (← partialResults loop holds claims indices) ++ (← conserved loop claims)
    ++ (← summaries loop indices) ++ (← contents loop indices) ++ (← history loop) ++ (← untouched loop)
  return (distinct (← all.mapM (instantiateMVars ·))).filter fun p => loop.changes p && !loop.traversal.any (mentions p ·.element)

/-- Numbers that may fall with each pass of a `while`. -/
def Loop.variants (loop : Loop) : MetaM (Array Expr) := do
  let gaps ← loop.conditions.flatMapM fun p => do
    let some (_, a, b) := comparison? p | return #[]
    let type ← typeOf a
    let gaps := #[← mkSub b a, ← mkSub a b, ← mkSub (← mkAdd b (numeral type 1)) a, ← mkSub (← mkAdd a (numeral type 1)) b]
    if isNatType type then return gaps else gaps.mapM (mkAppM ``Int.toNat #[·])
  return (← measures loop.state) ++ gaps.filter loop.changes

end Prove.Auto.Programs
