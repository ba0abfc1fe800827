import Prove.Auto.Mathlib.Shape

/-! Sets of the divisors of a large number. They are products of divisors of two factors, so few need to be tried. -/

namespace Prove.Auto
open Lean Meta

/-- The number whose divisors are picked from an interval. -/
private def dividend? (t : Expr) : Option Expr := do
  if t.isAppOfArity `Nat.divisors 1 || t.isAppOfArity `Nat.properDivisors 1 then return t.appArg!
  guard (t.isAppOfArity `Finset.filter 4 && [`Finset.range, `Finset.Ico, `Finset.Icc, `Finset.Ioc].any t.appArg!.isAppOf)
  let .lam _ _ body _ := t.getArg! 1 | none
  (conjuncts body).findSome? fun p => do
    let (.dvd, .bvar 0, n) ← comparison? p | none
    n

/-- Tactics that put the products in the place of the interval. -/
def narrowDivisors (goal : MVarId) : AutoM (Option String) := do
  (subterms #[← targetOf goal]).findSomeM? fun t => OptionT.run do
    let some n := dividend? t | failure
    guard (!n.hasFVar && !n.hasLooseBVars && isNatType (← typeOf n))
    let value := (← OptionT.mk (evaluate (number n))).toNat
    let some a := ((divisors value).filter fun d => 1 < d && d * d ≤ value).back? | failure
    let (b, name) := (value / a, ← freshName "narrow")
    guard (value > 2000 && b ≤ 5000)
    let products := s!"(Nat.divisors {a} ×ˢ Nat.divisors {b}).image fun x => x.1 * x.2"
    return (if t.isAppOf `Finset.filter then "" else s!"unfold {headName t}\n") ++
s!"have {name} (s : Finset ℕ) (p : ℕ → Prop) [DecidablePred p] (h : ∀ d, p d → d ∣ {← termText n}) :
    s.filter p = (({products}).filter (· ∈ s)).filter p := by
  ext d
  simp only [Finset.mem_filter, and_congr_left_iff, iff_and_self]
  intro holds _
  obtain ⟨x, y, hx, hy, rfl⟩ := Nat.dvd_mul.1 (show d ∣ {a} * {b} from h d holds)
  exact Finset.mem_image.2 ⟨(x, y), by simp [hx, hy], rfl⟩
rw [{name} _ _ (by tauto)]
clear {name}
simp only [Finset.mem_range, Finset.mem_Ico, Finset.mem_Icc, Finset.mem_Ioc]"

end Prove.Auto
