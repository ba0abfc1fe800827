import Mathlib

def properOddDivisors (n : ℕ) : Finset ℕ := {d ∈ Finset.Ico 1 n | d ∣ n ∧ d % 2 = 1}
def IsLean (n : ℕ) : Prop := ∑ d ∈ properOddDivisors n, d < n ∧ 0 < n
noncomputable def nextPrime (n : ℕ) : ℕ := sInf {p | n < p ∧ p.Prime}
def sumsOfSquares : Set ℕ := {n | ∃ a b, n = a ^ 2 + b ^ 2}
def residues (n : ℕ) : Finset ℕ := (Finset.range n).image (· ^ 2 % n)

theorem linear (x y : ℚ) (h : 2 * x + y = 7) (k : x - y = 2) : x = 3 := sorry
theorem square (x y : ℝ) : 12 * x * y ≤ 4 * x ^ 2 + 9 * y ^ 2 := sorry
theorem cubic (x : ℝ) (h : 0 ≤ x) : 12 * x ≤ x ^ 3 + 16 := sorry
theorem three_variables (a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) :
    8 * a * b * c ≤ (a + b) * (b + c) * (c + a) := sorry
theorem fractions (a b : ℝ) (ha : 0 < a) (hb : 0 < b) : 4 / (a + b) ≤ 1 / a + 1 / b := sorry
theorem absolute (x : ℝ) (h : |2 * x - 3| ≤ 5) : x ^ 2 ≤ 16 := sorry
theorem cancellation (a b : ℝ) (h : a ^ 3 - 7 * a = b ^ 3 - 7 * b) (k : a ≠ b) : a ^ 2 + a * b + b ^ 2 = 7 := sorry
theorem complex (z : ℂ) (h : z = 1 + 2 * Complex.I) : z ^ 2 - 2 * z = -5 := sorry
theorem modular (x : ZMod 13) (h : 5 * x = 2) : x ^ 2 = 9 := sorry
theorem casts (m n : ℕ) (h : (m : ℚ) / 2 + n / 3 = 4) (k : (m : ℚ) = 2 * n) : n = 3 := sorry
theorem defined (f : ℝ → ℝ) (c : ℝ) (h : ∀ x, f x = c * x ^ 2 - 1) (k : f 2 = 11) : f (f 1) = 11 := sorry
theorem functional (f : ℝ → ℝ) (h : ∀ x, f x + 2 * f (1 - x) = 3 * x) : f 2 = -4 := sorry
theorem coefficients (a b : ℝ) (h : ∀ x, (x + a) * (x + 2) = x ^ 2 + 5 * x + b) : b = 6 := sorry
theorem recurrence (u : ℕ → ℚ) (h : u 0 = 1) (k : ∀ n, u (n + 1) = u n / 2 + n) : u 9 = 7173 / 512 := sorry
theorem telescoping (n : ℕ) : ∑ k ∈ Finset.range n, (2 : ℝ) / ((2 * k + 1) * (2 * k + 3)) = 2 * n / (2 * n + 1) := sorry
theorem long_product : ∏ k ∈ Finset.Icc (2 : ℕ) 300, (1 - 1 / (k : ℝ)) = 1 / 300 := sorry
theorem far_term (u : ℕ → ℤ) (h : u 0 = 2) (k : u 1 = 7) (l : ∀ n, u (n + 2) = -u (n + 1) - u n) : u 500 = -9 := sorry
theorem sum_in_hypothesis (x : ℝ) (h : x * ∑ k ∈ Finset.range 200, (1 / ((k + 1) * (k + 2)) : ℝ) = 200) : x = 201 := sorry
theorem described (S : Finset ℕ) (h : ∀ n, n ∈ S ↔ 3 < n ∧ n * n < 70) : S.card = 5 := sorry
theorem least : IsLeast {n : ℕ | 1 < n ∧ n ≡ 1 [MOD 6] ∧ 7 ∣ n + 2} 19 := sorry
theorem integers (a b : ℤ) (ha : 1 < a) (hb : a < b) (h : a * b = 35) : b = 7 := sorry
theorem digits : (Nat.digits 10 (2 ^ 20)).sum = 31 := sorry
theorem primes (p : ℕ) (hp : p.Prime) (h : p % 2 = 0) : p ^ 2 = 4 := sorry
theorem eventually : ∀ᶠ n : ℕ in Filter.atTop, 7 * n + 30 < n ^ 2 := sorry
theorem finite_fact : IsLean 880 := sorry
theorem infimum : nextPrime 24 = 29 := sorry
theorem indexed : Nat.nth Nat.Prime 7 = 19 := sorry
theorem member : 45 ∈ sumsOfSquares := sorry
theorem cardinality (n : ℕ) : (residues n).card ≤ (Finset.range n).card := sorry

theorem infinitely_many : {p : ℕ | p.Prime ∧ (p + 2).Prime}.Infinite := sorry

theorem false_real (x : ℝ) (h : 0 < x) : x ≤ x ^ 2 := sorry
theorem false_rational (x y : ℚ) (h : x + 2 * y = 7) : x * y ≤ 5 := sorry
theorem false_complex (z : ℂ) (h : z ^ 2 = 4) : z = 2 := sorry
theorem false_modular (x : ZMod 8) (h : x ^ 2 = 1) : x = 1 ∨ x = 7 := sorry
theorem false_function (f : ℝ → ℝ) (h : ∀ x, f x = 2 * x + 1) : f (f 1) = 5 := sorry
theorem false_finset (s t : Finset ℕ) : (s ∪ t).card = s.card + t.card := sorry
theorem false_sum (n : ℕ) : ∑ k ∈ Finset.range n, (1 : ℝ) / (k + 1) < 2 := sorry
theorem false_prime (n : ℕ) : (n ^ 2 + n + 11).Prime := sorry
theorem false_eventually : ∀ᶠ n : ℕ in Filter.atTop, n ^ 2 < 5 * n := sorry
