module
public import FormalConjecturesUtil
@[expose] public section

/-! Each `wrong` statement must have a finding of the kind that its namespace names, and each `right` one none. -/

open Filter Finset
open scoped NNReal Topology

opaque Good : ℕ → Prop
opaque Fine : ℝ → Prop
opaque Rich : Set ℕ → Prop
opaque cost : ℕ → ℕ
noncomputable def leastFactor (n : ℕ) : ℕ := sInf {p | p.Prime ∧ p ∣ n}
noncomputable def widest (n : ℕ) : ℕ := sSup {k | ∃ A ⊆ Icc 1 n, #A = k ∧ ∀ a ∈ A, ∀ b ∈ A, a + b ∉ A}
noncomputable def multiples (n : ℕ) : ℕ := {k | n ∣ k}.ncard
noncomputable def entropy (p : ℝ) : ℝ := -p * Real.log p
noncomputable def average (s : Finset ℝ) : ℝ := (∑ x ∈ s, x) / #s
noncomputable def weight (a : ℕ → ℝ) : ℝ := ∑' n, a n
noncomputable def radius (A : Set ℝ) : ℝ := sSup (abs '' A)
def AreFriends (m n : ℕ) : Prop := ∑ d ∈ m.divisors, d = m + n ∧ ∑ d ∈ n.divisors, d = m + n
def SumFree (A : Set ℕ) : Prop := ∀ a ∈ A, ∀ b ∈ A, a + b ∉ A

namespace counterexample
theorem infimum.wrong (n : ℕ) (h : 0 < n) : 2 ≤ leastFactor n := sorry
theorem infimum.right (n : ℕ) (h : 1 < n) : 2 ≤ leastFactor n := sorry
theorem supremum.wrong (n : ℕ) : n < 2 * widest n := sorry
theorem supremum.right (n : ℕ) : n ≤ 2 * widest n := sorry
theorem attained.wrong (A : Set ℝ) (h : A.Finite) : sSup A ∈ A := sorry
theorem attained.right (A : Set ℝ) (h : A.Finite) (k : A.Nonempty) : sSup A ∈ A := sorry
theorem counted.wrong (A : Set ℕ) (h : A.Nonempty) : 0 < A.ncard := sorry
theorem counted.right (A : Set ℕ) (h : A.Nonempty) (k : A.Finite) : 0 < A.ncard := sorry
theorem nth.wrong (p : ℕ → Prop) (n : ℕ) : Nat.nth p n < Nat.nth p (n + 1) := sorry
theorem nth.right (p : ℕ → Prop) (h : (setOf p).Infinite) (n : ℕ) : Nat.nth p n < Nat.nth p (n + 1) := sorry
theorem first_prime.wrong (n : ℕ) : Odd (Nat.nth Nat.Prime n) := sorry
theorem first_prime.right (n : ℕ) : Odd (Nat.nth Nat.Prime (n + 1)) := sorry
theorem density.wrong (A : Set ℕ) (h : SumFree A) : 0 < A.upperDensity := sorry
theorem density.right (A : Set ℕ) (h : SumFree A) : A.upperDensity ≤ 1 / 2 := sorry
theorem full.wrong (A : Set ℕ) (d : ℝ) (h : A.HasDensity d) : d < 1 := sorry
theorem full.right (A : Set ℕ) (d : ℝ) (h : A.HasDensity d) : d ≤ 1 := sorry
theorem squarefree.wrong (n : ℕ) (h : Odd n) : ∃ k l : ℕ, Squarefree k ∧ n = k + 2 ^ l := sorry
theorem squarefree.right (n : ℕ) (h : Odd n) (k : 1 < n) : ∃ k l : ℕ, Squarefree k ∧ n = k + 2 ^ l := sorry
theorem two.wrong (p : ℕ) (h : p.Prime) : 8 ∣ p ^ 2 + 7 := sorry
theorem two.right (p : ℕ) (h : p.Prime) (k : p ≠ 2) : 8 ∣ p ^ 2 + 7 := sorry
theorem totient.wrong (n : ℕ) (h : 2 < n) : n < n.totient ^ 2 := sorry
theorem totient.right (n : ℕ) (h : 6 < n) : n < n.totient ^ 2 := sorry
theorem between.wrong (n : ℕ) : ∃ p, p.Prime ∧ n ^ 2 < p ∧ p < (n + 1) ^ 2 := sorry
theorem between.right (n : ℕ) (h : n ≠ 0) : ∃ p, p.Prime ∧ n ^ 2 < p ∧ p < (n + 1) ^ 2 := sorry
theorem logarithm.wrong : ∃ C > (0 : ℝ), ∀ n : ℕ, 0 < n → (#n.divisors : ℝ) ≤ C * Real.log n ^ 9 := sorry
theorem logarithm.right : ∃ C > (0 : ℝ), ∀ᶠ n : ℕ in atTop, (#n.divisors : ℝ) ≤ C * Real.log n ^ 9 := sorry
theorem polynomial.wrong (f : Polynomial ℂ) (h : f.Monic) : ∃ z, f.IsRoot z := sorry
theorem polynomial.right (f : Polynomial ℂ) (h : 0 < f.degree) : ∃ z, f.IsRoot z := sorry
theorem no_vertices.wrong {V : Type*} [Fintype V] (G : SimpleGraph V) : 0 < G.chromaticNumber := sorry
theorem no_vertices.right {V : Type*} [Fintype V] [Nonempty V] (G : SimpleGraph V) : 0 < G.chromaticNumber := sorry
theorem one_element.wrong (G : Type*) [Group G] [Finite G] : ∃ g : G, (orderOf g).Prime := sorry
theorem one_element.right (G : Type*) [Group G] [Finite G] [Nontrivial G] : ∃ g : G, (orderOf g).Prime := sorry
theorem constant.wrong (f : ℝ → ℝ) (h : Monotone f) (k : Continuous f) : Function.Surjective f := sorry
theorem constant.right (f : ℝ → ℝ) (h : StrictMono f) : Function.Injective f := sorry
theorem divergent.wrong (a : ℕ → ℝ) (h : ∀ n, 0 < a n) : 0 < weight a := sorry
theorem divergent.right (a : ℕ → ℝ) (h : ∀ n, 0 < a n) (k : Summable a) : 0 < weight a := sorry
theorem no_terms.wrong (k n m : ℕ) (x : Fin n → ℕ) (y : Fin m → ℕ) (hx : ∀ i, 0 < x i) (h : ∀ i j, x i ≠ y j)
    (e : ∑ i, x i ^ k = ∑ j, y j ^ k) : k ≤ n + m := sorry
theorem no_terms.right (k n m : ℕ) (x : Fin (n + 1) → ℕ) (y : Fin (m + 1) → ℕ) (hx : ∀ i, 0 < x i) (h : ∀ i j, x i ≠ y j)
    (e : ∑ i, x i ^ k = ∑ j, y j ^ k) : k ≤ n + m + 2 := sorry
theorem family.wrong (F : Finset (Finset ℕ)) (h : F.Nonempty) (u : ∀ a ∈ F, ∀ b ∈ F, a ∪ b ∈ F) :
    ∃ x, #F ≤ 2 * #{a ∈ F | x ∈ a} := sorry
theorem family.right (F : Finset (Finset ℕ)) (h : F ≠ {∅}) (u : ∀ a ∈ F, ∀ b ∈ F, a ∪ b ∈ F) :
    ∃ x, #F ≤ 2 * #{a ∈ F | x ∈ a} := sorry
theorem interval.wrong (a b : ℝ) (f : ℝ → ℝ) (h : Continuous f) : ∃ x ∈ Set.Icc a b, ∀ y ∈ Set.Icc a b, f y ≤ f x := sorry
theorem interval.right (a b : ℝ) (l : a ≤ b) (f : ℝ → ℝ) (h : Continuous f) : ∃ x ∈ Set.Icc a b, ∀ y ∈ Set.Icc a b, f y ≤ f x := sorry
theorem unit_interval.wrong (x : ℝ) (h : x ∈ Set.Ioc 0 1) : Real.log x < 0 := sorry
theorem unit_interval.right (x : ℝ) (h : x ∈ Set.Ioo 0 1) : Real.log x < 0 := sorry
theorem increasing.wrong (a : ℕ → ℕ) (h : StrictMono a) : ∀ n, 0 < a n := sorry
theorem increasing.right (a : ℕ → ℕ) (h : StrictMono a) : ∀ n, n ≤ a n := sorry
end counterexample

namespace junk_value
theorem in_sum.wrong (n k : ℕ) : Good (∑ i ∈ range n, (k - i)) := sorry
theorem in_sum.right (n : ℕ) : Good (∑ i ∈ range n, (n - 1 - i)) := sorry
theorem harmonic.wrong (n : ℕ) : Fine (∑ i ∈ range n, (1 : ℝ) / i) := sorry
theorem harmonic.right (n : ℕ) : Fine (∑ i ∈ Icc 1 n, (1 : ℝ) / i) := sorry
theorem nonnegative.wrong (x y : ℝ≥0) : Fine ↑(x - y) := sorry
theorem nonnegative.right (x y : ℝ≥0) (h : y < x) : Fine ↑(x - y) := sorry
theorem extended.wrong (x : ℕ∞) : Good x.toNat := sorry
theorem extended.right (x : ℕ∞) (h : x ≠ ⊤) : Good x.toNat := sorry
theorem real_divisor.wrong (x y : ℝ) (h : 0 < x) (k : 0 < y) : Fine (x / (x - y)) := sorry
theorem real_divisor.right (x y : ℝ) (h : 0 < x) (k : 0 < y) : Fine (x / (x + y)) := sorry
theorem assumed.wrong (x y : ℝ) (h : x / y = 0) : Fine x := sorry
theorem assumed.right (x y : ℝ) (h : x / y = 2) : Fine x := sorry
theorem mean.wrong (s : Finset ℝ) : Fine (average s) := sorry
theorem mean.right (s : Finset ℝ) (h : s.Nonempty) : Fine (average s) := sorry
theorem exponent.wrong (x : ℝ) (h : 1 < x) : Fine (x ^ (1 / 3)) := sorry
theorem exponent.right (x : ℝ) (h : 1 < x) : Fine (x ^ (1 / 3 : ℝ)) := sorry
theorem negative_base.wrong (x : ℝ) : Fine (x ^ (1 / 3 : ℝ)) := sorry
theorem negative_base.right (x : ℝ) : Fine (|x| ^ (1 / 3 : ℝ)) := sorry
theorem logarithm.wrong (p : ℝ) (h : p < 1) : Fine (entropy p) := sorry
theorem logarithm.right (p : ℝ) (h : p ∈ Set.Ioo 0 1) : Fine (entropy p) := sorry
theorem root.wrong (x : ℝ) (h : 0 < x) : Fine √(1 - x ^ 2) := sorry
theorem root.right (x : ℝ) (h : |x| < 1) : Fine √(1 - x ^ 2) := sorry
theorem root_assumed.wrong (x : ℝ) (h : √x ≤ 2) : Fine x := sorry
theorem root_assumed.right (x : ℝ) (h : √x = 2) : Fine x := sorry
theorem unbounded.wrong (A : Set ℝ) (h : A.Nonempty) : Fine (radius A) := sorry
theorem unbounded.right (A : Set ℝ) (h : A.Nonempty) (k : A.Finite) : Fine (radius A) := sorry
theorem sequence.wrong (a : ℕ → ℝ) (h : ∀ n, 0 ≤ a n) : Fine (⨆ n, a n) := sorry
theorem sequence.right (a : ℕ → ℝ) (h : ∀ n, 0 ≤ a n) : Fine (⨅ n, a n) := sorry
theorem nothing_least.wrong (A : Set ℕ) (h : SumFree A) : Good (sInf A) := sorry
theorem nothing_least.right (A : Set ℕ) (h : 1 ∈ A) : Good (sInf A) := sorry
theorem infinite.wrong (n : ℕ) (h : 0 < n) : Good (multiples n) := sorry
theorem infinite.right (n : ℕ) (h : 0 < n) : Good {k | k ∣ n}.ncard := sorry
theorem cardinal.wrong (α : Type) : Good (Nat.card α) := sorry
theorem cardinal.right (α : Type) [Finite α] : Good (Nat.card α) := sorry
theorem enumerated.wrong (A : Set ℕ) (h : SumFree A) (n : ℕ) : Good (Nat.nth (· ∈ A) n) := sorry
theorem enumerated.right (A : Set ℕ) (h : A.Infinite) (n : ℕ) : Good (Nat.nth (· ∈ A) n) := sorry
theorem series.wrong (a : ℕ → ℕ) (h : ∀ n, 0 < a n) : Irrational (∑' n, 1 / (a n : ℝ)) := sorry
theorem series.right (a : ℕ → ℕ) (h : Summable fun n => 1 / (a n : ℝ)) : Fine (∑' n, 1 / (a n : ℝ)) := sorry
theorem geometric.wrong (x : ℝ) (h : 0 < x) : Fine (∑' n : ℕ, x ^ n) := sorry
theorem geometric.right (x : ℝ) (h : 0 < x) (k : x < 1) : Fine (∑' n : ℕ, x ^ n) := sorry
theorem over_set.wrong (A : Set ℕ) : Fine (∑' n : A, 1 / (n : ℝ)) := sorry
theorem over_set.right (A : Set ℕ) : Fine (∑' n : A, 1 / (n : ℝ) ^ 2) := sorry
theorem modulus.wrong (n : ℕ) (A : Set (ZMod n)) (h : A.Nonempty) : ∃ a ∈ A, Good a.val := sorry
theorem modulus.right (n : ℕ) [NeZero n] (A : Set (ZMod n)) (h : A.Nonempty) : ∃ a ∈ A, Good a.val := sorry
theorem large.wrong : ∃ C : ℝ, ∀ n : ℕ, cost n ≤ C * n / Real.log n := sorry
theorem large.right : ∃ (C : ℝ) (N : ℕ), ∀ n ≥ N, cost n ≤ C * n / Real.log n := sorry
theorem error_term.wrong : ∃ o : ℕ → ℝ, Tendsto o atTop (𝓝 0) ∧ ∀ n : ℕ, cost n ≤ (1 + o n) * Real.log n := sorry
theorem error_term.right : ∃ O : ℕ → ℝ, O =O[atTop] (1 : ℕ → ℝ) ∧ ∀ n : ℕ, cost n ≤ Real.log n + O n := sorry
end junk_value

namespace lost_constant
theorem factor.wrong : ∃ C : ℝ, ∀ n : ℕ, cost n ≤ C * n ^ 2 := sorry
theorem factor.right : ∃ C : ℝ, ∀ n : ℕ, 0 < n → cost n ≤ C * n ^ 2 := sorry
theorem exponent.wrong : ∃ c : ℝ, ∀ n : ℕ, 1 ≤ n → (n : ℝ) ^ (-c) < cost n / 2 := sorry
theorem exponent.right : ∃ c > (0 : ℝ), ∀ n : ℕ, c * n ≤ cost n := sorry
end lost_constant

namespace contradictory_hypotheses
theorem every_epsilon.wrong (x : ℝ) (h : ∀ ε ≥ 0, |x| < ε) : Fine x := sorry
theorem every_epsilon.right (x : ℝ) (h : ∀ ε > 0, |x| < ε) : Fine x := sorry
theorem descending.wrong (a : ℕ → ℕ) (h : StrictAnti a) : Good (a 0) := sorry
theorem descending.right (a : ℕ → ℕ) (h : Antitone a) : Good (a 0) := sorry
theorem sizes.wrong (A : Set ℕ) (h : A.Infinite) (k : A.ncard = 5) : Rich A := sorry
theorem sizes.right (A : Set ℕ) (k : A.ncard = 5) : Rich A := sorry
theorem reals.wrong (x y : ℝ) (h : 1 < x) (k : 1 < y) (l : x * y < 1) : Fine x := sorry
theorem reals.right (x y : ℝ) (h : 1 < x) (k : 0 < y) (l : x * y < 1) : Fine x := sorry
end contradictory_hypotheses

namespace trivial_witness
theorem empty_set.wrong : ∃ A : Set ℕ, SumFree A ∧ ∀ a ∈ A, Good a := sorry
theorem empty_set.right : ∃ A : Set ℕ, A.Infinite ∧ SumFree A ∧ ∀ a ∈ A, Good a := sorry
theorem zero_function.wrong : ∃ f : ℝ → ℝ, Continuous f ∧ ∀ x y, f (x + y) = f x * f y := sorry
theorem zero_function.right : ∃ f : ℝ → ℝ, Continuous f ∧ f 1 = 2 ∧ ∀ x y, f (x + y) = f x * f y := sorry
theorem zero_constant.wrong : ∃ c : ℝ, ∀ᶠ n : ℕ in atTop, c * n ≤ cost n := sorry
theorem zero_constant.right : ∃ c > (0 : ℝ), ∀ᶠ n : ℕ in atTop, c * n ≤ cost n := sorry
theorem amicable.wrong : answer(sorry) ↔ ∃ m n, AreFriends m n ∧ m.gcd n ≠ 2 ∧ Even (m * n) := sorry
theorem amicable.right : answer(sorry) ↔ ∃ m n, AreFriends m n ∧ Odd (m + n) := sorry
theorem zero_constant_O.wrong : ∃ c : ℝ, (fun n : ℕ => c * n) =O[atTop] fun n => (cost n : ℝ) := sorry
theorem zero_constant_O.right : (fun n : ℕ => (n : ℝ)) =O[atTop] fun n => (cost n : ℝ) := sorry
end trivial_witness

namespace falls_at_once
@[category research open, AMS 11]
theorem linear.wrong (n : ℕ) (h : 5 < n) : n ≤ n * (cost n + 1) := sorry
@[category research open, AMS 11]
theorem linear.right (n : ℕ) (h : 5 < n) : n ≤ n * cost n := sorry
end falls_at_once

namespace unused_binder
theorem summand.wrong (n : ℕ) : Good (∑ i ∈ range n, cost n) := sorry
theorem summand.right (n : ℕ) : Good (∑ i ∈ range n, cost i) := sorry
theorem in_set.wrong (m : ℕ) : {n : ℕ | Good m}.Infinite := sorry
theorem in_set.right (m : ℕ) : {n : ℕ | Good (n + m)}.Infinite := sorry
theorem in_limit.wrong (n : ℕ) : (fun k : ℕ => (cost n : ℝ)) =O[atTop] fun k : ℕ => (k : ℝ) := sorry
theorem in_limit.right : (fun k : ℕ => (cost k : ℝ)) =O[atTop] fun k : ℕ => (1 : ℝ) := sorry
end unused_binder
