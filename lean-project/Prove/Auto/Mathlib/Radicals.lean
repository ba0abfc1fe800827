import Prove.Auto.Mathlib.Logarithms
import Prove.Auto.Mathlib.Approximation

/-! Square roots and rational exponents. The value of a closed term is guessed in floating point, and then proved. -/

namespace Prove.Auto
open Lean Meta

private def radicand? (t : Expr) : Option Expr := t.app1? `Real.sqrt

/-- `√a` as `c + d * √m`, where `m` has no square factor. -/
private def simplerRoot (a : Expr) : OptionT AutoM String := do
  let surd (d : Rat) (m : Nat) := if m == 1 || d == 0 then s!"{d}" else if d == 1 then s!"√{m}" else s!"{d} * √{m}"
  if let some q ← OptionT.lift (evaluate (rational a)) then
    guard (q ≥ 0)
    let factors := primeFactors (q.num.toNat * q.den)
    let outside : Nat := factors.foldl (fun product (p, e) => product * p ^ (e / 2)) 1
    guard (outside > 1 || a.nat?.isNone)
    return if q == 0 then "0" else surd (mkRat outside q.den) (q.num.toNat * q.den / outside ^ 2)
  let value := (← approximate a).sqrt
  let isNear (q : Rat) (x : Float) := (toFloat q - x).abs < 1e-11
  if let some q := simpleFraction? value then return toString q
  for m in ((subterms #[a]).filterMap radicand?).filterMap (·.nat?) do
    for halves in [0:121] do
      let d := mkRat (halves - 60) 2
      let rest := value - toFloat d * m.toFloat.sqrt
      let c := mkRat (2 * rest).round.toInt64.toInt 2
      if isNear c rest then return s!"{c} + {surd d m}"
  failure

/-- An equation that gives a closed term a simpler form, with its proof. -/
private def simpler (t : Expr) : OptionT AutoM String := do
  if let some a := radicand? t then
    let value ← simplerRoot a
    let square := s!"show {← exactText a} = ({value}) ^ 2 by first | (norm_num; done) | grind"
    return s!"show {← exactText t} = {value} from (congrArg Real.sqrt ({square})).trans (Real.sqrt_sq (by {byBounds t}))"
  if let some (base, exponent) := realPower? t then
    let q ← OptionT.mk (evaluate (rational exponent))
    guard (q.den == 2 && q > 0)
    let laws := s!"Real.sqrt_eq_rpow {← exactText base}, ← Real.rpow_mul_natCast (by {byBounds base})"
    return s!"show {← exactText t} = √{← exactText base} ^ {q.num} by rw [{laws}]; congr 1; norm_num"
  failure

/-- Simplifies the innermost closed roots and powers. -/
def radicals : Rule := .normalization `radicals fun goal => do
  let closed := (← closedSubterms goal).filter fun t => !t.hasFVar && ((radicand? t).isSome || (realPower? t).isSome)
  let found ← closed.filterMapM fun t => return (← (simpler t).run).map (t, ·)
  let innermost := found.filter fun (t, _) => !found.any fun (other, _) => other != t && other.occurs t
  let some location ← locationOf goal fun p => innermost.any (·.1.occurs p) | return #[]
  return #[s!"simp only{bracketed (innermost.map (·.2))}{location}"]

/-- Writes the root of a numeral as a product, where it shares a factor with another. -/
def sharedRoots : Rule := .normalization `sharedRoots fun goal => do
  let numerals := ((← closedSubterms goal).filterMap radicand?).filterMap (·.nat?)
  let equations := numerals.filterMap fun n => ((numerals.map n.gcd).find? fun d => 1 < d && d < n).map fun d =>
    (n, s!"show √{n} = √{d} * √{n / d} by rw [← Real.sqrt_mul (by positivity)]; congr 1; norm_num1")
  let location ← locationOf goal fun p => ((subterms #[p]).filterMap radicand?).any fun a => equations.any (a.nat? == some ·.1)
  return location.toArray.map (s!"simp only{bracketed (equations.map (·.2))}{·}")

/-- Gives its value to the floor or the ceiling of a closed irrational term, which leaves two inequalities. -/
def closedFloors : Rule := .normalization `closedFloors fun goal => do
  let floors := (← closedSubterms goal).filter fun t => !t.hasFVar && [`Int.floor, `Int.ceil, `Nat.floor, `Nat.ceil].any (t.isAppOfArity · 5)
  floors.filterMapM fun t => OptionT.run do
    guard (← OptionT.lift (evaluate (rational t))).isNone
    let x ← approximate t.appArg!
    let value := (if t.isAppOf `Int.floor || t.isAppOf `Nat.floor then (x + 1e-11).floor else (x - 1e-11).ceil).toInt64.toInt
    let law := match headName t with
      | `Nat.floor => "(Nat.floor_eq_iff' (by decide))" | `Nat.ceil => "(Nat.ceil_eq_iff (by decide))" | name => s!"{name}_eq_iff"
    let (h, location) := (← freshName "h", ← OptionT.mk (locationOf goal t.occurs))
    return s!"have {h} : {← exactText t} = {value} := {law}.2 ⟨?_, ?_⟩\nsimp only [{h}]{location} <;> clear {h}"

/-- The floor of a root or a logarithm of a natural number can be computed. -/
def naturalFloors : Rule := .normalization `naturalFloors fun goal => do
  let isFloor (t : Expr) := [`Int.floor, `Nat.floor].any (t.isAppOfArity · 5) && [`Real.sqrt, `Real.logb].any t.appArg!.isAppOf
    && t.appArg!.appArg!.isAppOf `Nat.cast
  let some location ← locationOf goal fun p => (subterms #[p]).any isFloor | return #[]
  let bases := ((subterms (← formulas goal)).filterMap (·.app2? `Real.logb)).filterMap (·.1.nat?)
  let logarithms := (distinct bases).flatMap fun b => #[
    s!"show ∀ n : ℕ, ⌊Real.logb {b} n⌋₊ = Nat.log {b} n from Real.natFloor_logb_natCast {b}",
    s!"show ∀ n : ℕ, ⌊Real.logb {b} n⌋ = Nat.log {b} n from fun n => (Real.floor_logb_natCast (b := {b}) n.cast_nonneg).trans (Int.log_natCast _ _)"]
  return #[s!"simp only{bracketed (#["Real.floor_real_sqrt_eq_nat_sqrt", "Real.nat_floor_real_sqrt_eq_nat_sqrt"] ++ logarithms)}{location}"]

/-- Squares a comparison between a root and a numeral, also under a quantifier. -/
def rootBounds : Rule := .normalization `rootBounds fun goal => do
  let isBound (t : Expr) := (comparisonOn? isOrderedField t).any fun (relation, a, b) =>
    (relation == .le || relation == .lt) && [(a, b), (b, a)].any fun (root, c) =>
      (radicand? root).isSome && !c.hasFVar && !c.hasLooseBVars && c.nat? != some 0
  let location ← locationOf goal fun p => (subterms #[p]).any isBound
  let laws := "gt_iff_lt, ge_iff_le, Real.sqrt_lt', Real.lt_sqrt, Real.sqrt_le_left, Real.le_sqrt'"
  return location.toArray.map (s!"simp (disch := positivity) only [{laws}]{·}")

/-- A root is zero or has its square, by the sign of a radicand that is not plain. -/
def radicandSigns : Rule where
  name := `radicandSigns
  moves goal := do
    let squared := (← formulas goal).filterMap fun p => p.eq?.bind fun (_, left, _) => (anyOperation? left).bind fun (operator, root, _) =>
      if operator == .pow then radicand? root else none
    let some a ← ((← closedSubterms goal).filterMap radicand?).findM? fun a =>
      pure (!squared.contains a) <&&> do return (← signProof (← mkLE (← zeroOf a) a)).isNone
      | return #[]
    let h ← freshName "h"
    let location := (← locationOf goal (mkApp (mkConst `Real.sqrt) a).occurs).getD ""
    return #[.plain s!"rcases le_or_gt 0 {← exactText a} with {h} | {h}
have := Real.sq_sqrt {h}
on_goal 2 => simp only [Real.sqrt_eq_zero_of_nonpos {h}.le]{location}" 0]

private def rootIndex? (t : Expr) : AutoM (Option Nat) := do
  if (radicand? t).isSome then return some 2
  (realPower? t).bindM fun (_, exponent) => return (← evaluate (rational exponent)).map (·.den)

/-- The equivalence that raises both sides of a comparison to the power that takes its roots away. -/
private def raising (p : Expr) : OptionT AutoM String := do
  let some (relation, a, b) := comparisonOn? isOrderedField p | failure
  let indices ← OptionT.lift (((subterms #[a, b]).filter (!·.hasLooseBVars)).filterMapM rootIndex?)
  let power := indices.foldl Nat.lcm 1
  let isFact := a.nat? == some 0 || (anyOperation? a).any fun (operator, root, _) => operator == .pow && (radicand? root).isSome
  guard (1 < power && power ≤ 6 && relation != .ne && !p.isAppOf ``Not && !isFact)
  let signs ← #[a, b].mapM fun side => do
    return s!"(show 0 ≤ {← exactText side} by {← OptionT.mk (signProof (← mkLE (← zeroOf side) side))})"
  let law := match relation with | .eq => "pow_left_inj₀" | .le => "pow_le_pow_iff_left₀" | _ => "pow_lt_pow_iff_left₀"
  return s!"({law} (n := {power}) {joined " " signs} (by decide))"

/-- Raises the target to a power, and with it each inequality that has roots. -/
def squaring : Rule where
  name := `squaring
  moves goal := Option.toArray <$> OptionT.run do
    let law ← raising (← targetOf goal)
    let given ← (← hypotheses).filterMapM fun h => do
      if (← typeOf h).isEq then return none
      (← OptionT.lift (raising (← typeOf h)).run).mapM fun law => return s!"have raised := {law}.2 {← termText h}"
    let unwrapping := "try simp (disch := first | positivity | linarith) only [mul_pow, div_pow, add_sq, Real.sq_sqrt]"
    let lines := #[s!"refine {law}.1 ?_", unwrapping] ++ given.flatMap (#[·, s!"{unwrapping} at raised"])
    return Move.plain (joined "\n" lines) 0

end Prove.Auto
