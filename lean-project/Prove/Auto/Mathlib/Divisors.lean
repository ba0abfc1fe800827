import Prove.Auto.Mathlib.Logarithms
import Prove.Auto.Algebra.Factors

/-! Equations in whole numbers, by the divisors of a numeral and by remainders. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- The kernel lists the divisors of a numeral by trying all smaller numbers. -/
private def largestListed := 3000

/-- `divisor * cofactor = multiple` -/
private structure Division where
  (divisor cofactor : Polynomial)
  multiple : Int

/-- A polynomial in one unknown divides `p`, so it divides the remainder. That takes no fractions if `p` is scaled. -/
private partial def Division.ofRemainder (divisor cofactor p : Polynomial) : Option Division := do
  if p.degree == 0 then return ⟨divisor, cofactor, p.coefficient []⟩
  let (lead, c) ← divisor.terms.find? (·.1.length == divisor.degree)
  let (m, d) ← p.terms.find? (·.1.length == p.degree)
  guard (lead.isSublist m && !lead.isEmpty && (divisor.terms.filter (·.1.length == divisor.degree)).length == 1)
  let common : Int := Int.gcd c d
  let step := monomial (lead.foldl List.erase m) (d / common)
  ofRemainder divisor (constant (c / common) * cofactor - step) (constant (c / common) * p - step * divisor)

/-- A quadratic in two unknowns is a difference of two squares and a numeral, if its discriminant is a square. -/
private def Division.ofQuadratic (gap : Polynomial) : Option Division := do
  let #[i, j] := distinct (gap.terms.flatMap (·.1)).toArray | none
  let (x, y) := if gap.coefficient [i, i] == 0 then (j, i) else (i, j)
  let (a, b, d) := (gap.coefficient [x, x], gap.coefficient (Monomial.times [x] [y]), gap.coefficient [x])
  let (square, slope) := (b * b - 4 * a * gap.coefficient [y, y], b * d - 2 * a * gap.coefficient [y])
  let root : Int := square.toNat.toFloat.sqrt.toUInt64.toNat
  guard (gap.degree == 2 && a != 0 && root > 0 && root * root == square)
  let first := constant root * (monomial [x] (2 * a) + monomial [y] b + constant d)
  let second := monomial [y] square + constant slope
  let (p, q) := (first + second, first - second)
  let multiple := square * (d * d - 4 * a * gap.coefficient []) - slope * slope
  guard (multiple % (p.content * q.content : Nat) == 0)
  return ⟨p.divided p.content, q.divided q.content, multiple / (p.content * q.content : Nat)⟩

/-- The ways to write `gap = 0` as a product that equals a numeral: by one power of an unknown, two squares or a factor. -/
private def divisionsOf (gap : Polynomial) (unknowns : Nat) : Array Division :=
  let byUnknown : Array Division := (Array.range unknowns).filterMap fun y => do
    let (inside, outside) := gap.terms.partition (·.1.contains y)
    let #[power] := distinct (inside.toArray.map (·.1.filter (· == y))) | none
    Division.ofRemainder ⟨inside.map fun (m, c) => (m.filter (· != y), c)⟩ (monomial power) (-⟨outside⟩)
  let root? (m : Monomial) (c : Int) : Option Polynomial :=
    let (half, r) := (m.eraseDups.flatMap fun x => List.replicate (m.count x / 2) x, c.natAbs.toFloat.sqrt.toUInt64.toNat)
    if 2 * half.length == m.length && r * r == c.natAbs then monomial half r else none
  let bySquares : Option Division := match (gap.terms.filter (!·.1.isEmpty)).partition (·.2 > 0) with
    | ([(m, c)], [(n, d)]) => (root? m c).bind fun a => (root? n d).map fun b => ⟨a + b, a - b, -gap.coefficient []⟩
    | _ => none
  let byFactor (_ : Unit) : Option Division :=
    (smallFactor (gap - constant (gap.coefficient []))).map fun (a, b) => ⟨a, b, -gap.coefficient []⟩
  (byUnknown ++ ((bySquares <|> Division.ofQuadratic gap).orElse byFactor).toArray).filter fun ⟨divisor, _, multiple⟩ =>
    divisor.degree > 0 && multiple != 0 && multiple.natAbs ≤ largestListed

/-- An equation, a divisibility or a remainder as `gap = 0`, after tactics that name a quotient, which is unknown 0. -/
private def equationOf (h k : String) (p : Expr) : StateM (Array Expr) (Option (String × Polynomial)) := do
  let some (relation, a, b) := comparison? p | return none
  let dividing (proof : String) (d : Expr) (multiple : Polynomial) : StateM (Array Expr) (Option (String × Polynomial)) :=
    return some (s!"obtain ⟨{k}, _⟩ := {proof}\n", (← read d) * monomial [0] - multiple)
  if relation == .dvd then return ← dividing s!"id {h}" a (← read b)
  unless relation == .eq do return none
  let some (.mod, e, d) := operationOn? isNatType a | return some ("", (← read a) - (← read b))
  if let some (.mod, other, _) := (operation? b).filter (·.2.2 == d) then
    return ← dividing s!"Nat.ModEq.dvd {h}" d ((← read other) - (← read e))
  dividing s!"Nat.ModEq.dvd ((congrArg (· % _) {h}.symm).trans (Nat.mod_mod _ _))" d ((← read e) - (← read b))

/-- A case for each divisor of a numeral, where a hypothesis makes a term one of them. -/
def divisorCases : Rule where
  name := `divisorCases
  moves goal := do
    let (k, h) := (toString (← freshName "k"), toString (← freshName "h"))
    let given : Array (String × Expr) ← (← hypotheses).mapM fun h => return (← termText h, ← typeOf h)
    let reading : StateM (Array Expr) (Array (String × Polynomial)) := given.filterMapM fun (name, p) => equationOf name k p
    let (equations, unknowns) := reading.run #[mkConst `quotient]
    let isKnown (d : Polynomial) := equations.any fun (_, gap) => (gap - d).degree == 0
    let found : Array (String × Division) := equations.flatMap fun (opening, gap) => (divisionsOf gap unknowns.size).map (opening, ·)
    let useful : Array (String × Division) := found.filter (!·.2.divisor.terms.any (·.1.contains 0))
    if useful.any (isKnown ·.2.divisor) then return #[]
    let some simplest := useful.getMax? (·.2.divisor.degree > ·.2.divisor.degree) | return #[]
    let (opening, ⟨divisor, cofactor, multiple⟩) : String × Division := simplest
    let names := #[s!"({k} : ℤ)"] ++ (← (unknowns.extract 1).mapM fun u => return s!"({← typedText u} : ℤ)")
    let (d, n) := (divisor.factorText names, multiple.natAbs)
    let product ← freshName "product"
    let values : Array Int := (divisors n).flatMap fun (d : Nat) => #[(d : Int), -d]
    -- Where a case fixes a variable, the other hypotheses may become linear too.
    let solved : Array String ← values.zipIdx.filterMapM fun (value, case) => OptionT.run do
      let [([i], slope)] := divisor.terms.filter (!·.1.isEmpty) | failure
      let (x, rest) := (unknowns[i]!, value - divisor.coefficient [])
      guard (x.isFVar && rest % slope == 0 && (← boundsOf x).1.all (· ≤ rest / slope))
      return s!"on_goal {case + 1} => obtain rfl : {← termText x} = {rest / slope} := by omega\n"
    -- `omega` would go through all the alternatives of the target in each case.
    let finish := if (← targetOf goal).isAppOf ``Or then "(exfalso; omega)" else "omega"
    return #[.plain s!"{opening}have {product} : {d} * {(cofactor * constant multiple.sign).factorText names} = {n} := by first | linarith | grind
have {h} := Nat.mem_divisors (m := {n}).2 ⟨Int.natAbs_dvd_natAbs.2 (Dvd.intro _ {product}), by decide⟩
simp only [Nat.divisors_ofNat, Finset.mem_insert, Finset.mem_singleton, Int.natAbs_eq_iff, or_assoc, Nat.cast_ofNat, Nat.cast_one] at {h}
rcases {h} with {joined " | " (values.map fun _ => h)} <;> rw [{h}] at {product}
{joined "" solved}all_goals try {finish}" 0]

/-- Two coprime variables with a known ratio are its numerator and its denominator. -/
def lowestTerms : Rule := .normalization `lowestTerms fun _ => do
  let premises ← (← hypotheses).mapM (typeOf ·)
  (← hypotheses).filterMapM fun h => OptionT.run do
    let p ← typeOf h
    let some (m, n) := p.app2? ``Nat.Coprime <|> p.eq?.bind fun (_, t, one) => (t.app2? ``Nat.gcd).filter fun _ => one.nat? == some 1
      | failure
    let some (a, b) := (premises.filterMap (·.eq?)).findSome? fun (_, left, right) =>
      let (gap, unknowns) := ((· - ·) <$> read left <*> read right : StateM _ _).run #[m, n]
      let (a, b) := (gap.coefficient [1], gap.coefficient [0])
      if unknowns.size == 2 && gap.terms.length == 2 && a * b < 0 then some (a.natAbs / gap.content, b.natAbs / gap.content) else none
      | failure
    guard (m.isFVar && n.isFVar)
    let (m, n, h) := (← termText m, ← termText n, ← termText h)
    return s!"obtain ⟨{m}, rfl, rfl⟩ : ∃ t, {m} = {a} * t ∧ {n} = {b} * t := ⟨{m} / {a}, by omega⟩
obtain rfl : {m} = 1 := Nat.eq_one_of_dvd_coprimes {h} (Nat.dvd_mul_left _ _) (Nat.dvd_mul_left _ _)"

/-- Turns a sum or a count over the divisors of a large number into sums over the powers of its primes. -/
def manyDivisors : Rule := .normalization `manyDivisors fun goal => do
  let terms := (subterms #[← targetOf goal]).filter fun t => !t.hasFVar && !t.hasLooseBVars
  let some (t, n) ← terms.findSomeM? fun t => do
    let some n := t.app1? `Nat.divisors | return none
    return ((← evaluate (number n)).filter (· > 2000)).map (t, ·.toNat)
    | return #[]
  -- The kernel would compute the sum to compare the arithmetic around it.
  let some sum := terms.find? fun s => (s.isAppOf `Finset.sum || s.isAppOf `Finset.card) && t.occurs s | return #[]
  let product := joined " * " ((primeFactors n).toArray.map fun (p, e) => s!"{p} ^ {e}")
  let (key, h) := (← freshName "key", ← freshName "h")
  return #[s!"have {key} \{M : Type} [AddCommMonoid M] \{m n : ℕ} (h : m.Coprime n) (f : ℕ → M) :
    ∑ d ∈ (m * n).divisors, f d = ∑ a ∈ m.divisors, ∑ b ∈ n.divisors, f (a * b) := by
  have whole (d : ℕ) (hd : d ∈ (m * n).divisors) := (Nat.gcd_mul_gcd_eq_iff_dvd_mul_of_coprime h).2 (Nat.dvd_of_mem_divisors hd)
  rw [← Finset.sum_product']
  refine Finset.sum_nbij' (fun d => (d.gcd m, d.gcd n)) (fun p => p.1 * p.2) ?_ ?_ whole ?_ fun d hd => by rw [whole d hd]
  · simp +contextual [Nat.gcd_dvd_right]
  · simp +contextual [Nat.mul_dvd_mul]
  · simp only [Finset.mem_product, Nat.mem_divisors, Prod.forall, Prod.mk.injEq]
    rintro a b ⟨⟨ha, -⟩, hb, -⟩
    rw [(h.symm.coprime_dvd_left hb).gcd_mul_right_cancel, (h.coprime_dvd_left ha).gcd_mul_left_cancel]
    exact ⟨Nat.gcd_eq_left ha, Nat.gcd_eq_left hb⟩
generalize {h} : {← exactText sum} = {← freshName "total"}
rw [show {← exactText t} = Nat.divisors ({product}) from congrArg _ (by decide +kernel)] at {h}
simp (disch := norm_num) only [Finset.card_eq_sum_ones, Finset.sum_filter, {key}, Nat.sum_divisors_prime_pow] at {h}
subst {h}
clear {key}"]

end Prove.Auto
