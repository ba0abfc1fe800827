import Prove.Auto.Mathlib.Progress
import Prove.Auto.Moves.Normalization

/-! A finite set that holds every value with a given property, and the proof of that. -/

namespace Prove.Auto
open Lean Meta

/-- The text of a `Finset`, and a proof that some value is in it. -/
structure Range where
  set : String
  proof : String
  /-- The terms that the set is made of. -/
  parts : Array Expr := #[]
  deriving Inhabited

/-- The kernel lists a range before it looks at the first value. -/
private def longestRange := 20000

/-- What `omega` has to be told of a term or a hypothesis: that it is at least as large as its parts. -/
private def growthFacts (t : Expr) : AutoM (Array String) := do
  if ← isProof t then
    if (← typeOf t).isAppOf `Nat.Prime then return #[s!"{← termText t}.two_le"]
    let some (.dvd, _, _) := comparisonOn? isNatType (← typeOf t) | return #[]
    return #[s!"(Nat.le_of_dvd · {← termText t})"]
  if let some n := t.app1? `Nat.factorial then return #["self_le_factorial", "factorial_pos"].map (s!"Nat.{·} {← argumentText n}")
  let some (operator, a, b) := operation? t | return #[]
  let (left, right) := (← argumentText a, ← argumentText b)
  if !isNatType (t.getArg! 0) then
    return if operator == .pow && b.nat? == some 2 then #[s!"Int.natAbs_le_self_sq {left}"] else #[]
  match operator with
  | .pow => return (if a.hasFVar then #[s!"(@Nat.le_self_pow {right} · {left})"] else #[]) ++
      if b.hasFVar then #[s!"@Nat.lt_pow_self {right} {left}"] else #[]
  | .mul => return if a.nat?.isSome || b.nat?.isSome then #[] else
      #[s!"@Nat.mul_eq_zero {left} {right}", s!"@Nat.le_mul_of_pos_right {right} {left}", s!"@Nat.le_mul_of_pos_left {left} {right}"]
  | _ => return #[]

/-- The greatest parts of a number that do not depend on the unknowns. An exponent says nothing of its size. -/
private partial def knownParts (isKnown : Expr → Bool) (e : Expr) : Array Expr :=
  if isKnown e then #[e] else match operation? e with
    | some (.add, a, b) | some (.sub, a, b) => knownParts isKnown a ++ knownParts isKnown b
    | _ => #[]

/-- A range of whole numbers, up to one of the known terms that the hypotheses compare with, or else up to their sum. -/
private def interval (x : Expr) (given unknowns : Array Expr) : OptionT AutoM Range := do
  let isKnown (e : Expr) := !e.hasLooseBVars && !unknowns.any (mentions e)
  let terms := (subterms (← given.mapM (typeOf ·))).filter (!·.hasLooseBVars)
  let parts := distinct ((terms.filterMap comparison?).flatMap fun (_, a, b) => #[a, b].flatMap (knownParts isKnown))
  let sizes ← (parts.insertionSort (·.nat?.getD 3 < ·.nat?.getD 3)).mapM fun e => do
    if isNatType (← typeOf e) then pure e else pure (e.int?.elim (mkApp (mkConst ``Int.natAbs) e) (mkNatLit ·.natAbs))
  guard !sizes.isEmpty
  let facts ← OptionT.lift ((given ++ terms.filter (·.hasFVar)).flatMapM growthFacts)
  let isNatural := isNatType (← typeOf x)
  let size (e : Expr) := if isNatural then e else mkApp (mkConst ``Int.natAbs) e
  let total := (sizes.extract 1).foldl mkNatAdd sizes[0]!
  let tactic ← OptionT.mk (tacticFor (mkNatLE (size x) total) (distinct #["omega", joined "; " ((facts.map ("have := " ++ ·)).push "omega")]))
  let isBound (e bound : Expr) : AutoM Bool := proves tactic (mkNatLE (size e) bound)
  let stated := (← OptionT.lift (sizes.findM? (isBound x))).getD total
  let mut bound := stated
  while bound.nat?.any (· > 24) do
    let smaller := mkNatLit (bound.nat?.getD 0 * 2 / 3)
    if ← isBound x smaller then bound := smaller else break
  unless bound.hasFVar do guard ((← OptionT.lift (evaluate (number bound))).all (·.toNat ≤ longestRange))
  let (top, name) := (← argumentText bound, ← termText x)
  let (kind, ends) ← if !isNatural then pure ("Icc", s!"(-({top} : ℕ) : ℤ) ({top} : ℕ)")
    else if ← isBound (mkNatAdd x (mkNatLit 1)) bound then pure ("range", top)
    else pure ("Icc", s!"{(← isBound (mkNatLit 1) x).toNat} {top}")
  let whole : Range := ⟨s!"Finset.{kind} {ends}", s!"Finset.mem_{kind}.2 (by {tactic})", #[bound]⟩
  -- Few of these values have a power within the bound, and ranges that are nested multiply.
  let grows (t : Expr) := x.isFVar && onlyVariable x t && ((operation? t).any (·.1 == .pow) || isNonlinear t || t.isAppOf `Nat.factorial)
  let some power ← OptionT.lift ((terms.filter grows).findM? (isBound · stated)) | return whole
  return { whole with
    set := s!"({whole.set}).filter fun {name} => {← termText (size power)} ≤ {← termText stated}"
    proof := s!"Finset.mem_filter.2 ⟨{whole.proof}, by {tactic}⟩" }

/-- The ranges that a hypothesis states outright. -/
private def statedRanges (x h : Expr) : MetaM (Array Range) := do
  let (p, name) := (← typeOf h, ← termText h)
  if let some (set, element) := membership? p then
    unless element == x do return #[]
    if (p.getArg! 1).isAppOf `Finset then return #[⟨← exactText set, name, #[set]⟩]
    if (p.getArg! 1).isAppOf ``List then return #[⟨s!"List.toFinset {← exactText set}", s!"List.mem_toFinset.2 {name}", #[set]⟩]
  if let some (part, whole) := subset? `Finset p then
    if part == x then return #[⟨s!"Finset.powerset {← exactText whole}", s!"Finset.mem_powerset.2 {name}", #[whole]⟩]
  if let some (type, a, b) := p.eq? then
    return ← (#[(a, b, name), (b, a, s!"{name}.symm")].filter (·.1 == x)).mapM fun (_, value, proof) =>
      return ⟨s!"(\{{← termText value}} : Finset {← argumentText type})", s!"Finset.mem_singleton.2 {proof}", #[value]⟩
  return #[]

def isFintype (type : Expr) : MetaM Bool := return (← observing? do synthInstance (← mkAppM `Fintype #[type])).isSome

def negations : List Name := [`Classical.not_forall, `Classical.not_imp, `Classical.not_not, `not_or, `not_le, `not_lt, `exists_prop]

mutual

/-- For a set, the range of its elements, and for a function that of its values. Its proof takes two arguments or one. -/
private partial def innerRange (laws : Array String) (x : Expr) (given unknowns : Array Expr) : OptionT AutoM Range := do
  let isFunction := (← typeOf x).isForall
  OptionT.mk <| given.findSomeM? fun h => do
    let .forallE _ domain body _ ← typeOf h | return none
    withLocalDeclD (← freshName "a") domain fun a => OptionT.run do
      let (body, name) := (body.instantiate1 a, ← termText a)
      let (element, claim, arguments) ← if isFunction then pure (x.app a, body, name) else do
        let some (premise, claim) := body.arrow? | failure
        guard (membership? premise == some (x, a))
        pure (a, claim, s!"{name} member")
      let range ← confinement laws element claim (unknowns.push a)
      return { range with proof := s!"fun {arguments} => by have := @{← termText h} {arguments}; revert this; {range.proof}" }

/-- The range of `x`, which does not depend on `unknowns`. It may be a union over the values of some `inner` variables. -/
private partial def rangeOf (laws : Array String) (x : Expr) (given unknowns inner : Array Expr) : OptionT AutoM Range := do
  let (type, all) := (← whnfR (← typeOf x), unknowns ++ inner)
  let stated := (← given.flatMapM (statedRanges x ·)).filter fun range => !unknowns.any fun y => range.parts.any (mentions · y)
  let united (range : Range) : OptionT AutoM Range :=
    (inner.filter fun y => range.parts.any (mentions · y)).foldrM (init := range) fun y range => do
      guard !(← typeOf y).isAppOf `Set
      let (outer, name) := (← rangeOf laws y given (unknowns.push y) (inner.erase y), ← termText y)
      let set := s!"({outer.set}).biUnion fun {name} => {range.set}"
      return ⟨set, s!"Finset.mem_biUnion.2 ⟨{name}, {outer.proof}, {range.proof}⟩", outer.parts⟩
  let whole (type proof : String) : Range := ⟨s!"(Finset.univ : Finset {type})", proof, #[]⟩
  if let some element := type.app1? `Set then
    return ← if ← isFintype element then pure (whole (← argumentText element) "fun _ _ => Finset.mem_univ _") else innerRange laws x given all
  if let some range := stated.find? fun range => !inner.any fun y => range.parts.any (mentions · y) then return range
  if ← isFintype type then return whole (← argumentText type) "Finset.mem_univ _"
  let byType : OptionT AutoM Range := do
    if isNumberType type then return ← interval x given all
    if type.isAppOf ``Prod then
      let #[a, b] ← #[``Prod.fst, ``Prod.snd].mapM fun part => do rangeOf laws (← mkAppM part #[x]) given unknowns inner | failure
      return ⟨s!"({a.set}) ×ˢ ({b.set})", s!"Finset.mem_product.2 ⟨{a.proof}, {b.proof}⟩", a.parts ++ b.parts⟩
    guard (type.isAppOf `Finset || type.isArrow)
    let { set, proof, parts } ← innerRange laws x given all
    if type.isAppOf `Finset then return ⟨s!"({set}).powerset", s!"Finset.mem_powerset.2 (Finset.subset_iff.2 {proof})", parts⟩
    return ⟨s!"Fintype.piFinset fun _ : {← termText type.bindingDomain!} => {set}", s!"Fintype.mem_piFinset.2 {proof}", parts⟩
  byType <|> .mk (stated.findSomeM? (united · |>.run))

/--
The range that `p` confines `x` to, with tactics on one line that prove `p → x ∈ range`. For a `Set`, the range holds its
elements. `laws` put `p` in terms of logic and arithmetic.
-/
partial def confinement (laws : Array String) (x p : Expr) (unknowns := #[x]) : OptionT AutoM Range := .mk <| sandboxed <| OptionT.run do
  let (h, outer) := (← freshName "h", ← locals)
  let start ← Progress.step { goal := (← mkFreshExprSyntheticOpaqueMVar (← mkArrow p (mkConst ``False))).mvarId! } s!"intro {h}"
  let simple ← start.rewriting (laws ++ (← existing negations)) "" s!" at {h}" <|> pure start
  guard !(← targetOf simple.goal).isTrue
  let parts ← simple.goal.withContext do (casesPattern (← typeOf (← locals).back!)).run' #[]
  let { lines, goal } ← if parts.size > 1 then simple.step s!"obtain ⟨{joined ", " parts}⟩ := {h}" else pure simple
  goal.withContext do
    let new := (← locals).filter (!outer.contains ·)
    let range ← rangeOf laws x (← new.filterM (isProof ·)) unknowns (← new.filterM (isData ·))
    -- Otherwise Lean would list a closed range, to see whether membership in it is an implication.
    return { range with proof := s!"with_reducible ({joined "; " lines}; exact {range.proof})" }

end

end Prove.Auto
