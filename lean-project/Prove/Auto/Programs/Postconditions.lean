import Prove.Auto.Programs.Loop

/-! Invariants that say of the visited part what is wanted at the end of the loop. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- A function that the term hands to another stays as it is, since it means the same for any part of a list. -/
private partial def replacing (pairs : List (Expr × Expr)) (e : Expr) : Expr := e.replace fun t =>
  if let some (_, .lam name type body info) := t.app2? ``Exists then
    some (mkApp2 t.getAppFn (replacing pairs type) (.lam name (replacing pairs type) (replacing pairs body) info))
  else if t.isLambda then some t else pairs.lookup t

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
      if (body.find? fun t => t.isAppOf ``Option.some && t.getAppArgs.contains k).isSome && !(indicesIn #[body]).contains k then return .continue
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
      | _ => do
        let (list, _) ← membership? premise
        guard (list.isAppOf ``HAppend.hAppend)
        (← list.appArg!.listLit?).2.head?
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

/-- What a loop over indices can say place by place: that two sequences are equal, or that an input lacks a value. -/
private def byPlaces (loop : Loop) (p : Expr) : MetaM (Array Expr) := do withLocalDeclD (← freshName "k") (mkConst ``Nat) fun k => do
  let read (sequence : Expr) := mkAppM ``GetElem?.getElem! #[if sequence.isAppOf ``Array.toList then sequence.appArg! else sequence, k]
  let below (sequence : Expr) (claim : MetaM Expr) : MetaM (Option Expr) := observing? do
    mkForallFVars #[k] (← mkArrow (← mkLT k (← (← sizeOf? sequence).getM)) (← claim))
  if let some (_, a, b) := p.eq? then return ← #[a, b].filterMapM (below · do mkEq (← read a) (← read b))
  ((subterms #[p]).filterMap membership?).filterMapM fun (input, value) => do
    if value.hasLooseBVars || loop.changes value || loop.changes input then return none
    below input do return mkNot (← mkEq (← read input) value)

/-- The parts of the postconditions, and that a variable holds a value which they name. -/
private def claimsOf (loop : Loop) : AutoM (Array Expr) := do
  let parts := loop.postconditions.flatMap fun p => conjuncts p ++ (universals p).flatMap fun q => #[q] ++ universals q
  -- A search for what is sure to exist has not found it so far.
  let promised := ((← (← hypotheses).mapM (typeOf ·)).flatMap conjuncts).filter (·.isAppOf ``Exists)
  let places ← if (indicesIn #[loop.body]).isEmpty then pure #[] else parts.flatMapM (byPlaces loop ·)
  let parts := parts ++ places ++ promised.flatMap universals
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
    let isRange (whole t : Expr) := (membership? t).any (·.1 == whole)
    let ofLists ← (lists.filter (speaksOfWhole ·.1 p)).flatMapM fun (whole, part) => do
      let lengths := (← sizeOf? whole).toList.zip (← sizeOf? part).toList
      return #[replacing ((whole, part) :: lengths) p, p.replace fun t => if isRange whole t then replacing [(whole, part)] t else none]
    -- Two lists may each have an index of their own.
    let ofBoth := lists.flatMap fun one => lists.filterMap fun other =>
      if one.1.lt other.1 && speaksOfWhole one.1 p && speaksOfWhole other.1 p then some (replacing [one, other] p) else none
    let ofIndices ← indices.flatMapM fun i => do
      let counts ← if startsAtOne.contains i then pure #[i, ← mkSub i (mkNatLit 1)] else pure #[i]
      let next ← mkAdd i (mkNatLit 1)
      -- The last place is then the one at hand.
      let ahead ← sizes.filterMapM fun size => do
        let last ← mkSub size (mkNatLit 1)
        return if last.occurs p then some (replacing [(last, i), (size, next)] p) else none
      return (counts.flatMap fun count => sizes.map fun size => replacing [(size, count)] p) ++ ahead
    -- A bound on the whole may only be kept as one on the part.
    let isBound := (comparison? p).isSome || p.isAppOf ``List.Sublist
    if ← holds p then return (← (if isBound then ofLists ++ ofIndices else #[]).filterM (isTypeCorrect ·)).push p
    let bounded ← indices.flatMapM fun i => do
      let mirrored : Array (Expr → MetaM Expr) :=
        (sizes.extract 0 (i.isFVar && relatesPlaces p).toNat).map fun size k => do mkLE size (← mkAdd k i)
      let guards : Array (Expr → MetaM Expr) := (if falling.contains i then #[(mkLE i ·), (mkLT i ·)] else #[(mkLT · i)]) ++ mirrored
        ++ if startsAtOne.contains i then #[fun k => do mkLT (← mkAdd k (mkNatLit 1)) i] else #[]
      return (← guards.mapM (confined · .outermost p)) ++ (← #[Reach.all, .index].mapM (confined (mkLT · i) · p))
    ((distinct (ofLists ++ ofBoth ++ bounded ++ ofIndices)).erase p).filterM (isTypeCorrect ·)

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

/-- Where all pairs of a list are to be related: that each visited element is related to all that are left. -/
private def acrossParts (loop : Loop) (claims : Array Expr) : MetaM (Array Expr) := do
  let some { whole, seen, rest, element } := loop.traversal | return #[]
  let pairs := (subterms claims).filter fun t => !t.hasLooseBVars && (t.isAppOf ``List.Pairwise || t.isAppOf ``List.Nodup) && t.appArg! == whole
  withLocalDeclsDND #[(← freshName "u", ← typeOf element), (← freshName "v", ← typeOf element)] fun xs => pairs.mapM fun p => do
    let related ← if p.isAppOf ``List.Nodup then mkAppM ``Ne xs else pure ((p.getArg! 1).beta xs)
    let among (list x body : Expr) : MetaM Expr := do mkForallFVars #[x] (← mkArrow (← mkAppM ``Membership.mem #[list, x]) body)
    among seen xs[0]! (← among rest xs[1]! related)

def fromPostconditions (loop : Loop) (holds : Expr → AutoM Bool) (indices : Array Expr) : AutoM (Array Expr) := do
  let claims ← claimsOf loop
  return (← partialResults loop holds claims indices) ++ (← acrossParts loop claims) ++ (← conserved loop claims)

end Prove.Auto.Programs
