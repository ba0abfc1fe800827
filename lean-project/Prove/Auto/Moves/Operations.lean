import Prove.Auto.Algebra.Polynomial
import Prove.Auto.Moves.Arithmetic
import Prove.Auto.Moves.Numbers

/-! What linear arithmetic does not know of a product, of a division by a term, and of a difference inside a product. -/

namespace Prove.Auto
open Lean Meta

private def isProduct (t : Expr) : Bool :=
  (operation? t).any fun (operator, a, b) => a.hasFVar && (operator == .mul && b.hasFVar || operator == .pow)

/-- Whether the target has a recursion of which no hypothesis speaks. -/
private def awaitsInduction (goal : MVarId) : AutoM Bool := do
  let formulas ← formulas goal
  recurses #[formulas[0]!] <&&> not <$> recurses (formulas.extract 1)

/-- The sign of a product that is compared with zero, from those of its factors. -/
def signs : Rule where
  name := `signs
  moves goal := do
    let stated ← (← formulas goal).extract 1 |>.mapM (pure ·.getForallBody)
    let products := (← closedSubterms goal).filterMap fun t => do
      let (_, left, right) ← comparison? t
      let product ← if left.int? == some 0 then right else if right.int? == some 0 then left else none
      let (.mul, a, b) ← operation? product | none
      guard (isProduct product && !stated.any fun p => p.iff?.any (·.1.eq?.any (·.2.1 == product)))
      return (isNatType (product.getArg! 0), a, b)
    let facts ← ((distinct products).extract 0 3).flatMapM fun (natural, a, b) => do
      let laws := if natural then #["Nat.mul_eq_zero"] else
        #["Int.mul_eq_zero", "Int.mul_pos", "Int.mul_pos_of_neg_of_neg", "Int.mul_neg_of_pos_of_neg", "Int.mul_neg_of_neg_of_pos"]
      laws.mapM fun law => return s!":= @{law} {← termsText #[a, b]}"
    if facts.isEmpty then return #[] else return #[.plain (← statements facts) 0]

/-- What a quotient and a remainder are, if the divisor is plainly positive. -/
private def euclidean (a b : Expr) : AutoM (Option (Array String)) := do
  let natural := isNatType (← typeOf a)
  let (dividend, divisor) := (← argumentText a, ← argumentText b)
  let positive ← mkLT (numeral (← typeOf a) 0) b
  let some proof ← ["omega", "exact Nat.two_pow_pos _", "grind"].findM? (proves · positive 300) | return none
  let bound := s!": {dividend} % {divisor} < {divisor} := {if natural then "Nat.mod_lt" else "Int.emod_lt_of_pos"} _ (by {proof})"
  if natural then return some #[bound, s!":= Nat.div_add_mod {dividend} {divisor}"]
  return some #[bound, s!":= Int.mul_ediv_add_emod {dividend} {divisor}",
    s!":= Int.emod_nonneg {dividend} (b := {divisor}) (by grind)"]

/-- Names the quotients and remainders, the outermost first, and then each divisor that is a power. -/
private def named (divisions : Array (Expr × Expr)) : AutoM String := do
  let terms ← divisions.flatMapM fun (a, b) => #[("q", ``HDiv.hDiv), ("r", ``HMod.hMod)].mapM fun (base, operator) =>
    return (base, ← mkAppM operator #[a, b])
  let powers := (distinct (divisions.map (·.2))).filter (operation? · matches some (.pow, _, _))
  let mut (lines, names) := (#[], #[])
  for (base, term) in terms ++ powers.map ("d", ·) do
    let name ← freshName base names
    (lines, names) := (lines.push s!"generalize {← termText term} = {name} at *", names.push name)
  return joined "\n" lines

/-- An exact division by a numeral is multiplied away. -/
private def exact (target : Expr) : AutoM (Array Move) := do
  let some (.eq, left, right) := comparison? target | return #[]
  #[(left, right, ""), (right, left, "symm\n")].filterMapM fun (value, quotient, turn) => do
    let some (.div, a, c) := operation? quotient | return none
    unless c.nat?.isSome && (subterms #[a]).any isProduct && (← seemsTrue (← mkEq (← mkMul c value) a)) do return none
    let law := if isNatType (← typeOf a) then "Nat.eq_div_of_mul_eq_right" else "Int.eq_ediv_of_mul_eq_right"
    return some (.plain s!"{turn}apply {law} (by decide)" 0)

/-- An exact quotient inside a product gets a name. That it is exact is left to the rule for remainders. -/
def exactQuotients : Rule where
  name := `exactQuotients
  moves goal := do
    let factors := ((← closedSubterms goal).filter isProduct).flatMap (·.getAppArgs)
    let some (a, c) ← (factors.filterMap (operationOn? isNatType)).findSomeM? fun (operator, a, c) => do
      unless operator == .div && c.nat?.isSome do return none
      unless ← seemsTrue (← mkAppM ``Dvd.dvd #[c, a]) do return none
      return some (← argumentText a, ← termText c)
      | return #[]
    let (h, q) := (← freshName "h", ← freshName "q")
    let cost := if ← awaitsInduction goal then 2 else 0
    return #[.plain s!"have {h} : {c} * ({a} / {c}) = {a} := Nat.mul_div_cancel' ?_\ngeneralize {a} / {c} = {q} at *" cost]

/-- Division by a term becomes multiplication. -/
def divisions : Rule where
  name := `divisions
  moves goal := do
    let formulas ← formulas goal
    let all := divisionsIn (subterms formulas)
    if all.isEmpty || all.size > 5 then return ← exact formulas[0]!
    let all := all.insertionSort fun (a, _) (b, _) => a.sizeWithoutSharing > b.sizeWithoutSharing
    let mut facts := #[]
    for (a, b) in all do
      let some own ← euclidean a b | do
        let positive ← mkLT (numeral (← typeOf b) 0) b
        if formulas.contains (mkNot positive) then return #[]
        return #[.plain s!"by_cases {← freshName "h"} : {← termText positive}" 1]
      facts := facts ++ own
    let kind := if (subterms formulas).any (·.isAppOf ``BEq.beq) then .rewriting else .other
    return #[{ text := s!"{← statements facts}\n{← named all}", cost := (← awaitsInduction goal).toNat, kind }]

/-- A term without its inner remainders modulo `m`, and a proof that both leave one remainder. None if it has none. -/
private partial def stripped (m e : Expr) : Option (Expr × String) := do
  let (operator, a, b) ← operation? e
  guard (e.getAppNumArgs == 6)
  let orSame (e : Expr) := (stripped m e).getD (e, "rfl")
  let by_ (law congruence : String) := s!"(({law} ..).trans (({congruence}).trans ({law} ..).symm))"
  match operator with
  | .mod => guard (b == m); return ((orSame a).1, s!"((Nat.mod_mod ..).trans {(orSame a).2})")
  | .pow =>
    let (base, proof) ← stripped m a
    return (mkApp2 e.appFn!.appFn! base b, by_ "Nat.pow_mod" s!"congrArg (· ^ _ % _) {proof}")
  | .add | .mul =>
    guard ((stripped m a).isSome || (stripped m b).isSome)
    let (law, sign) := if operator == .add then ("Nat.add_mod", "+") else ("Nat.mul_mod", "*")
    return (mkApp2 e.appFn!.appFn! (orSame a).1 (orSame b).1,
      by_ law s!"congr (congrArg (fun x y => (x {sign} y) % _) {(orSame a).2}) {(orSame b).2}")
  | _ => none

/-- Remainders inside a remainder by the same term change nothing. Without them, the two sides may be equal. -/
def innerRemainders : Rule := .normalization `innerRemainders fun goal => do
  let target ← targetOf goal
  -- The body of a function may have the same remainders.
  let called := (← read).definitions.filter target.getUsedConstants.contains
  unless ← called.allM (isRecursiveDefinition ·) do return #[]
  let remainder? (t : Expr) := (operationOn? isNatType t).bind fun (operator, a, m) =>
    if operator == .mod && m.hasFVar && !t.hasLooseBVars then some (a, m) else none
  for t in subterms #[target] do
    let some (a, m) := remainder? t | continue
    let some (plain, proof) := stripped m a | continue
    return #[s!"rw [show {← termText t} = {← argumentText plain} % {← argumentText m} from\n  {proof}]"]
  let some (_, left, right) := target.eq? | return #[]
  let (some (a, m), some (b, n)) := (remainder? left, remainder? right) | return #[]
  unless m == n && (← seemsTrue (← mkEq a b)) do return #[]
  return #[s!"refine congrArg (· % {← argumentText m}) ?_"]

/-- The truncated differences inside products, the inner first, each with the polynomial that it would be in `Int` and its unknowns. -/
private def differencesIn (goal : MVarId) : MetaM (Array (Expr × Polynomial × Array Expr)) := do
  let rec factors (e : Expr) : Nat → Array Expr
    | 0 => #[]
    | depth + 1 => match operation? e with
      | some (.pow, a, _) => factors a depth
      | some (.mul, a, b) | some (.add, a, b) => factors a depth ++ factors b depth
      | some (.sub, a, b) => (factors a depth ++ factors b depth).push e
      | _ => #[e]
  let inside := distinct (((← closedSubterms goal).filter isProduct).flatMap (factors · 8))
  return (inside.filter fun t => isNatSubtraction t && t.hasFVar).map fun t =>
    (t, ((· - ·) <$> Polynomial.read t.appFn!.appArg! <*> Polynomial.read t.appArg! : StateM _ _).run #[])

/-- Works out a difference that cannot be negative, such as `2 * (n + 1) - 1`. -/
def plainDifferences : Rule := .normalization `plainDifferences fun goal => do
  ((← differencesIn goal).filter fun (_, p, _) => p == p.positivePart).mapM fun (t, p, unknowns) => do
    let equation := s!"{← termText t} = {p.text (← unknowns.mapM (argumentText ·))}"
    let isLinear := p.degree ≤ 1 && !(subterms #[t]).any isProduct
    let proof := if isLinear then "by omega" else "from Nat.sub_eq_of_eq_add (by grind only)"
    return s!"rw [show {equation} {proof}]{(← locationOf goal t.occurs).getD ""}"

/-- `grind` on each of the first values of a variable, at which a difference inside a product is truncated, and on the rest. -/
def beyondTruncation (goal : MVarId) (hints : Array String) : AutoM (Array Closer) := do
  let differences := (← differencesIn goal).map (·.1)
  let #[x] := (← natVariables goal).filter fun x => differences.any (mentions · x) | return #[]
  let isWhole (n : Nat) := differences.allM fun t => do
    let (some a, some b) := (← valueAt t.appFn!.appArg! x n, ← valueAt t.appArg! x n) | return false
    return b ≤ a
  let some count ← [1, 2, 3, 4].findM? isWhole | return #[]
  let name ← termText x
  let tactic := s!"obtain {joined " | " ((Array.replicate count "_").push name)} := {name} <;> grind"
  return #[{ name := `truncations, tactic, hints, beats := 2500 }]

/-- Makes a difference plain: by cases on its variable, or else by a name and a case for each side of the truncation. -/
def differences : Rule where
  name := `differences
  moves goal := do
    let some (t, p, unknowns) := (← differencesIn goal)[0]? | return #[]
    let cost := if ← awaitsInduction goal then 2 else 0
    if let #[x@(.fvar _)] := unknowns then
      if p.coefficient (.replicate p.degree 0) > 0 && p.valueAt #[3] ≥ 0 then
        return #[.rewriting s!"obtain _ | {← termText x} := {← termText x}" cost]
    let (a, b) := (← argumentText t.appFn!.appArg!, ← argumentText t.appArg!)
    let (d, h) := (← freshName "d", ← freshName "h")
    let lines := #[s!"have {h} : {a} = {a} - {b} + {b} ∨ {a} < {b} ∧ {a} - {b} = 0 := by omega",
      s!"generalize {a} - {b} = {d} at *", s!"obtain {h} | ⟨{h}, rfl⟩ := {h}"]
    return #[.plain (joined "\n" lines) cost]

end Prove.Auto
