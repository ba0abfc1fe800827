import Mathlib

def properOddDivisors (n : ℕ) : Finset ℕ := {d ∈ Finset.Ico 1 n | d ∣ n ∧ d % 2 = 1}
def IsLean (n : ℕ) : Prop := ∑ d ∈ properOddDivisors n, d < n ∧ 0 < n
noncomputable def nextPrime (n : ℕ) : ℕ := sInf {p | n < p ∧ p.Prime}
def sumsOfSquares : Set ℕ := {n | ∃ a b, n = a ^ 2 + b ^ 2}
def residues (n : ℕ) : Finset ℕ := (Finset.range n).image (· ^ 2 % n)
def IsSidonSet (A : Set ℕ) : Prop := ∀ a ∈ A, ∀ b ∈ A, ∀ c ∈ A, ∀ d ∈ A, a + b = c + d → a = c ∨ a = d
noncomputable def sidonSize (n : ℕ) : ℕ := sSup {k | ∃ A : Finset ℕ, A ⊆ Finset.Icc 1 n ∧ IsSidonSet A ∧ A.card = k}
noncomputable def reps (n : ℕ) : ℕ := {p : ℕ × ℕ | p.1 ^ 2 + p.2 ^ 2 = n}.ncard
def HasDensity (A : Set ℕ) (d : ℝ) : Prop := Filter.Tendsto (fun n : ℕ => ((A ∩ Set.Iio n).ncard : ℝ) / n) Filter.atTop (nhds d)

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
theorem long_period (u : ℕ → ℤ) (h : u 0 = 3) (k : u 1 = 1) (l : u 2 = 4) (m : u 3 = 2) (r : ∀ n, u (n + 4) = -u n) :
    u 902 = -4 := sorry
theorem remainders (u : ℕ → ℕ) (h : u 0 = 1) (k : u 1 = 1) (l : ∀ n, u (n + 2) = u (n + 1) + u n) : u 1000 % 4 = 1 := sorry
theorem predecessor (n : ℕ) (h : 0 < n) : n.factorial = n * (n - 1).factorial := sorry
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

theorem schur (a b c : ℝ) (ha : 0 < a) (hb : 0 < b) (hc : 0 < c) :
    a ^ 2 * (b + c) + b ^ 2 * (c + a) + c ^ 2 * (a + b) ≤ a ^ 3 + b ^ 3 + c ^ 3 + 3 * a * b * c := sorry
theorem constrained (x y z : ℝ) (h : x + 2 * y + 2 * z = 9) : 9 ≤ x ^ 2 + y ^ 2 + z ^ 2 := sorry
theorem radical_bound (x y : ℝ) (hx : 0 ≤ x) (hy : 0 ≤ y) (h : x + y = 8) : √x + √y ≤ 4 := sorry
theorem two_roots (x y : ℝ) (h : x + y = 5) (k : x * y = 6) (l : y < x) : x ^ 3 - y = 25 := sorry
theorem root_casts (p q : ℕ) (c : ℝ) (h : p < q) (hp : (p : ℝ) ^ 2 - 3 * p = c) (hq : (q : ℝ) ^ 2 - 3 * q = c) (k : 0 < p) : c = -2 := sorry
theorem surds : √(11 + 6 * √2) + √18 = 3 + 4 * √2 := sorry
theorem floor_root : ⌊3 * √7⌋ = 7 := sorry
theorem root_product (x : ℝ) (h : 0 < x) : √(2 * x) * √(18 * x ^ 3) = 6 * x ^ 2 := sorry
theorem cube_root (x : ℝ) (h : 0 < x) (k : x ^ ((1 : ℝ) / 3) = 5) : x = 125 := sorry
theorem exponents (x : ℝ) (h : (9 : ℝ) ^ (x + 1) = 27 ^ x) : x = 2 := sorry
theorem exponential_sum (x : ℝ) (h : (4 : ℝ) ^ x - 2 ^ (x + 1) = 48) : x = 3 := sorry
theorem log_equation (x : ℝ) (h : 2 < x) (k : Real.logb 2 x + Real.logb 2 (x - 2) = 3) : x = 4 := sorry
theorem log_value : Real.logb 4 32 + Real.logb 9 (1 / 27) = 1 := sorry
theorem log_bases (a b : ℝ) (ha : 1 < a) (hb : 1 < b) (h : Real.logb a b = 3) : Real.logb b (a ^ 2 * b) = 5 / 3 := sorry
theorem angles (x : ℝ) (h : Real.sin x + Real.cos x = 1 / 2) : Real.sin (2 * x) = -3 / 4 := sorry
theorem tangent (x : ℝ) (h : Real.tan x = 2) : Real.cos x ^ 2 = 1 / 5 := sorry
theorem modulus (z : ℂ) (h : Complex.normSq (z - 1) = Complex.normSq (z + 3)) : z.re = -1 := sorry
theorem nonnegative (x y : NNReal) (h : x + 2 * y = 12) (k : 3 * x = 2 * y) : x ^ 2 + y = 27 / 2 := sorry
theorem progression (u : ℕ → ℝ) (h : ∀ n, u (n + 1) = u n + (u 1 - u 0)) (k : u 3 = 5) (l : u 7 = 17) : u 400 = 1196 := sorry
theorem summed_terms (u : ℕ → ℚ) (d : ℚ) (h : ∀ n, u (n + 1) = u n + d) (k : ∑ i ∈ Finset.range 40, u i = 100)
    (l : u 0 = 22) : d = -1 := sorry
theorem second_order (u : ℕ → ℤ) (h : u 0 = 2) (k : u 1 = 3) (l : ∀ n, u (n + 2) = 3 * u (n + 1) - 2 * u n) (n : ℕ) :
    u n = 2 ^ n + 1 := sorry
theorem triangular (n : ℕ) (h : ∑ k ∈ Finset.Icc 1 n, (3 * k + 1) = 175) : n = 10 := sorry
theorem weighted_powers (n : ℕ) : ∑ k ∈ Finset.range n, 3 ^ k = (3 ^ n - 1) / 2 := sorry
theorem bernoulli_like (n : ℕ) (x : ℝ) (h : 0 < x) (k : x < 1) : 1 - n * x ≤ (1 - x) ^ n := sorry
theorem hyperbola (x y : ℤ) (h : x * y = 3 * x + 5 * y + 2) : x + y = 26 ∨ x + y = -10 := sorry
theorem two_squares (x y : ℕ) (h : x ^ 2 = y ^ 2 + 101) : x = 51 := sorry
theorem dividing (n : ℕ) (h : n + 4 ∣ n ^ 2 + 7) : n = 19 := sorry
theorem no_solution (x y : ℤ) : x ^ 2 - 5 * y ^ 2 ≠ 3 := sorry
theorem common_parts (a b : ℕ) (h : Nat.gcd a b = 4) (k : Nat.lcm a b = 60) : 32 ≤ a + b := sorry
theorem many_divisors : ∑ d ∈ Nat.divisors 720720, d = 3249792 := sorry
theorem valuation (n : ℕ) (h : 12 ^ n ∣ Nat.factorial 30) : n ≤ 13 := sorry
theorem filtered (S : Finset ℕ) (h : ∀ n, n ∈ S ↔ n < 600 ∧ n % 3 ≠ 0) : S.card = 400 := sorry
theorem real_roots (S : Finset ℝ) (h : ∀ x, x ∈ S ↔ 6 * x ^ 2 + 35 = 29 * x) : ∑ x ∈ S, x = 29 / 6 := sorry
theorem unbounded : {n : ℕ | n % 7 = 3 ∧ n % 2 = 0}.Infinite := sorry
theorem many_squares : {n : ℕ | IsSquare n}.Infinite := sorry
theorem few : {n : ℕ | n * n < 5 * n + 30}.Finite := sorry
theorem upper_infimum (n : ℕ) : sInf {m | n < m ∧ m % 2 = 0} ≤ 2 * n + 2 := sorry
theorem subset_witness : ∃ A : Finset ℕ, A.card = 2 ∧ ∑ a ∈ A, a = 17 ∧ ∏ a ∈ A, a = 70 := sorry
theorem all_subsets (A : Finset ℕ) (h : A ⊆ Finset.Icc 1 5) (k : A.card = 4) : ∃ a ∈ A, a + 1 ∈ A := sorry
theorem vanishing : Filter.Tendsto (fun n : ℕ => 5 / Real.log (2 * n + 1)) Filter.atTop (nhds 0) := sorry
theorem big_o : (fun n : ℕ => (3 * n + 2 : ℝ)) =O[Filter.atTop] fun n => (n : ℝ) ^ 2 := sorry
theorem unsigned (x : ℝ) (h : x ≠ 2) (k : (x + 1) / (x - 2) < 0) : x < 2 := sorry
theorem floors (x : ℝ) (h : 3 * ⌊x⌋ + x = 33 / 2) : ⌊x⌋ = 4 := sorry
theorem unsigned_root (x : ℝ) (h : √(x ^ 2 - 9) = 4) (k : x < 0) : x = -5 := sorry
theorem product_bound (n : ℕ) (h : 0 < n) : ∑ k ∈ Finset.Icc 1 n, (1 : ℝ) / k ^ 2 ≤ 2 - 1 / n := sorry
theorem tower : (7 ^ 7 ^ 11 + 5) % 100 = 48 := sorry
theorem least_given (n : ℕ) (h : IsLeast {m | 3 < m ∧ m * m % 11 = 5} n) : n ^ 2 = 16 := sorry

theorem listed_set : IsSidonSet {1, 2, 5, 7} := sorry
theorem largest_subset : sidonSize 5 = 3 := sorry
theorem counted_pairs : reps 25 = 4 := sorry
theorem counted_subtype : Nat.card {n : ℕ // n ∣ 12 ∧ 0 < n} = 6 := sorry
theorem first_found (h : ∃ n, 100 < n ∧ n.Prime) : Nat.find h = 101 := sorry
theorem density : HasDensity {n | n % 3 = 1} (1 / 3) := sorry
theorem quotient_limit :
    Filter.Tendsto (fun n : ℕ => (3 * n ^ 2 + 1 : ℝ) / (2 * n ^ 2 + n)) Filter.atTop (nhds (3 / 2)) := sorry
theorem little_o : (fun n : ℕ => (n : ℝ) * Real.log n) =o[Filter.atTop] fun n => (n : ℝ) ^ 2 := sorry
theorem family : {p : ℕ × ℕ × ℕ | 0 < p.1 ∧ p.1 ^ 2 + p.2.1 ^ 2 = p.2.2 ^ 2}.Infinite := sorry
theorem tuple_witness : ∃ s : Fin 3 → ℕ, StrictMono s ∧ 1 < s 0 ∧ ∑ i, 1 / (s i : ℚ) = 1 := sorry
theorem bounded_series (n : ℕ) : ∑ k ∈ Finset.Icc 1 n, (1 : ℝ) / k ^ 2 < 2 := sorry
theorem telescoping_logarithms : ∑ k ∈ Finset.Icc (1 : ℕ) 99, Real.logb 10 ((k + 1) / k) = 2 := sorry
theorem telescoping_product : ∏ k ∈ Finset.Icc (2 : ℕ) 63, Real.logb k (k + 1) = 6 := sorry
theorem known_angles : Real.sin (5 * Real.pi / 6) + Real.cos (4 * Real.pi / 3) = 0 := sorry
theorem ninths : Real.cos (Real.pi / 9) * Real.cos (2 * Real.pi / 9) * Real.cos (4 * Real.pi / 9) = 1 / 8 := sorry
theorem rising (n : ℕ) (h : n.factorial = 40320) : n = 8 := sorry
theorem only_solution (x : ℝ) (h : (3 : ℝ) ^ x + 4 ^ x = 25) : x = 2 := sorry
theorem factored_prime (n : ℕ) (h : Nat.Prime (n ^ 2 + 4 * n + 3)) : n = 0 := sorry
theorem prime_below_cube (n p : ℕ) (hp : p.Prime) (h : n ^ 3 = p + 1) : p = 7 := sorry
theorem additive (f : ℤ → ℤ) (h : ∀ x y, f (x + y) = f x + f y) (h1 : f 1 = 3) : ∀ n, f n = 3 * n := sorry
theorem unit_step (f : ℕ → ℕ) (h : ∀ x y, f (x + y) = f x + f y + x * y) (h1 : f 1 = 1) : f 100 = 5050 := sorry
theorem positive_naturals (a b : ℕ+) (h : a * b = 12) (k : a + b = 7) (l : a < b) : b = 4 := sorry
theorem triangle (a b c : ℝ) (h : 0 < a ∧ 0 < b ∧ 0 < c) (h1 : c < a + b) (h2 : a < b + c) (h3 : b < a + c) :
    3 ≤ a / (b + c - a) + b / (a + c - b) + c / (a + b - c) := sorry
theorem many_absolutes (x : ℝ) : 25 ≤ ∑ k ∈ Finset.Icc (1 : ℕ) 10, |x - k| := sorry
theorem logarithm_order : Real.logb 3 5 < Real.logb 2 3 := sorry
theorem floor_sum : ∑ k ∈ Finset.Icc (1 : ℕ) 50, Int.floor (Real.sqrt k) = 217 := sorry
theorem irrational_roots (S : Finset ℝ) (h : ∀ x, x ∈ S ↔ x ^ 2 - 6 * x + 2 = 0) : ∑ x ∈ S, x = 6 := sorry
theorem described_pairs (S : Finset (ℕ × ℕ)) (h : ∀ p, p ∈ S ↔ 0 < p.1 ∧ 0 < p.2 ∧ 3 * p.1 + 5 * p.2 = 101) :
    S.card = 7 := sorry
theorem minimum : IsLeast {y : ℝ | ∃ x : ℝ, 0 < x ∧ y = 4 * x + 25 / x} 20 := sorry
theorem completed_squares (n m : ℕ) (h : m ^ 2 = n ^ 2 + 19 * n + 48) : n = 33 := sorry
theorem exponents_modulo (x y : ℕ) (h : 2 ^ x = 3 ^ y + 1) : x ≤ 2 := sorry
theorem recurrence_bound (a : ℕ → ℝ) (h0 : a 0 = 1) (h : ∀ n, a (n + 1) = Real.sqrt (2 + a n)) : ∀ n, a n < 2 := sorry
theorem sum_of_squares (n : ℕ) (a : ℕ → ℝ) (h : ∑ i ∈ Finset.range n, a i = 1) :
    1 ≤ n * ∑ i ∈ Finset.range n, a i ^ 2 := sorry
theorem lowest_terms (m n : ℕ) (h : Nat.gcd m n = 1) (k : (m : ℝ) / n = 18 / 48) : m + n = 11 := sorry
theorem root_of_unity (z : ℂ) (h : z ^ 2 - z + 1 = 0) : z ^ 100003 = z := sorry
theorem few_premises (x : ℝ) (h : 0 < x) (k : x < Real.pi) : 20 * x * Real.sin x ≤ 4 * x ^ 2 * Real.sin x ^ 2 + 25 := sorry

theorem prime_square (p : ℕ) (h : p.Prime) (k : 3 < p) : 24 ∣ p ^ 2 - 1 := sorry
theorem triple_modulo (x y z : ℤ) (h : x ^ 2 + y ^ 2 = z ^ 2) : 5 ∣ x * y * z := sorry
theorem powers_modulo (n : ℕ) : (2 ^ n + 3 ^ n) % 5 = 0 ↔ n % 2 = 1 := sorry
theorem whole_system (a b c : ℤ) (h : a * b + c = 100) (k : b * c + a = 87) (l : c * a + b = 60) : a = -9 := sorry
theorem difference_of_cubes (x y : ℤ) (h : x ^ 3 - y ^ 3 = 7) (k : 0 < y) : x = 2 := sorry
theorem prime_powers (a b : ℕ) (h : 2 ^ a * 3 ^ b = 2592) : a + b = 9 := sorry
theorem prime_among (p q : ℕ) (hp : p.Prime) (hq : q.Prime) (n : ℕ) (h : p * q = 11 * n) (k : 11 < p) : q = 11 := sorry
theorem factorial_quotient (n : ℕ) (h : (n + 2).factorial = 72 * n.factorial) : n = 7 := sorry
theorem unknown_base (b : ℕ) (h : Nat.ofDigits b [2, 1] * Nat.ofDigits b [3, 1] = Nat.ofDigits b [0, 6, 1]) : b = 6 := sorry
theorem vertex (a b : ℝ) (h : ∀ x, 0 ≤ x ^ 2 + a * x + b) : a ^ 2 ≤ 4 * b := sorry
theorem least_value (k : ℝ) (h : IsLeast {y | ∃ x, 2 * x ^ 2 + 10 * x + k = y} 1) : k = 27 / 2 := sorry
theorem only_root (k : ℝ) (h : ∃! x, x ^ 2 + k * x + 16 = 0) (l : 0 < k) : k = 8 := sorry
theorem root_sum (a b p : ℝ) (h : a ^ 2 + p * a = 3) (k : b ^ 2 + p * b = 3) (l : a ≠ b) (m : 1 < p) : |a + b| ≠ 1 := sorry
theorem quartic (z : ℝ) (h : 0 < z) (k : z ^ 4 + 1 = 7 * z ^ 2) : z ^ 6 + 1 = 18 * z ^ 3 := sorry
theorem quintic (x : ℝ) (h : x ^ 5 + x ^ 2 + 4 * x + 3 = 0) : x < 0 := sorry
theorem shared_roots : √(7 + 2 * √10) = √2 + √5 := sorry
theorem absolute_quotient (a b : ℝ) (h : |a| < 1) (k : |b| < 1) : |(a + b) / (1 + a * b)| < 1 := sorry
theorem floor_product (x : ℝ) (h : x * ⌊x⌋ = 70) (k : 0 < x) : x = 35 / 4 := sorry
theorem floor_of_root (n : ℕ) (h : 0 < n) : ⌊√(n ^ 2 + n)⌋ = n := sorry
theorem binary_digits (f : ℕ → ℕ) (h : f 1 = 1) (k : ∀ n, 0 < n → f (2 * n) = f n)
    (l : ∀ n, 0 < n → f (2 * n + 1) = f n + 1) : f 2023 = 9 := sorry
theorem multiplicative (f : ℕ → ℕ) (h : ∀ m n, f (m * n) = f m + f n) (k : f 12 = 7) (l : f 18 = 8) : f 72 = 12 := sorry
theorem rational_period (a : ℕ → ℝ) (h : a 1 = 2) (k : ∀ n ≥ 1, a (n + 1) = (1 + a n) / (1 - a n)) : a 2023 = -1 / 2 := sorry
theorem odd_terms (a : ℕ → ℕ) (h : a 0 = 1) (k : a 1 = 3) (l : ∀ n, a (n + 2) = a (n + 1) + 2 * a n) (n : ℕ) : Odd (a n) := sorry
theorem halving_sum (n : ℕ) : ∑ k ∈ Finset.range n, (k + 1 : ℝ) / 2 ^ (k + 1) < 2 := sorry
theorem geometric (r : ℝ) (h : |r| < 1) (k : ∑' n : ℕ, 5 * r ^ n = 15) : r = 2 / 3 := sorry
theorem product_with_root (n : ℕ) : ∏ k ∈ Finset.range n, (2 * k + 1 : ℝ) / (2 * k + 2) ≤ 1 / √(2 * n + 1) := sorry
theorem ordered_powers (a b : ℝ) (n : ℕ) (h : 0 ≤ a) (k : 0 ≤ b) : a ^ n * b + a * b ^ n ≤ a ^ (n + 1) + b ^ (n + 1) := sorry
theorem second_order_bound (x : ℝ) (n : ℕ) (h : 0 ≤ x) : 1 + n * x + n * (n - 1) / 2 * x ^ 2 ≤ (1 + x) ^ n := sorry
theorem exponent_logarithm (x : ℝ) (h : 0 < x) (k : x ^ Real.logb 10 x = 100 * x) : x = 100 ∨ x = 1 / 10 := sorry
theorem power_towers (x : ℝ) (h : (3 : ℝ) ^ (9 : ℝ) ^ x = 27 ^ (3 : ℝ) ^ x) : x = 1 := sorry
theorem quadruple_angle (x : ℝ) (h : Real.sin x ^ 4 + Real.cos x ^ 4 = 5 / 8) : Real.cos (4 * x) = -1 / 2 := sorry
theorem inverse_angle (x : ℝ) (h : 0 ≤ x) (k : x ≤ Real.pi) (l : 2 * Real.cos x = 1) : x = Real.pi / 3 := sorry
theorem complex_power : ((1 + Complex.I) / (1 - Complex.I)) ^ 2025 = Complex.I := sorry
theorem complex_quotient (a b : ℝ) (h : (2 + Complex.I) / (1 - Complex.I) = a + b * Complex.I) : a + b = 2 := sorry
theorem given_fintype (h : Fintype {n : ℕ | n % 9 = 2 ∧ n < 300}) : {n : ℕ | n % 9 = 2 ∧ n < 300}.toFinset.card = 34 := sorry
theorem near_pi (S : Finset ℤ) (h : ∀ n, n ∈ S ↔ |(n : ℝ) - 1| < Real.pi / 2) : S.card = 3 := sorry
theorem unit_fractions (S : Finset (ℕ × ℕ)) (h : ∀ a b : ℕ, (a, b) ∈ S ↔ 0 < a ∧ 0 < b ∧ (1 : ℝ) / a + 1 / b = 1 / 3) :
    S.card = 3 := sorry
theorem weaker_form (P : Set ℝ → ℝ → Prop) (size : Set ℝ → Cardinal.{0})
    (h : ∀ e > 0, ∃ k, ∀ A, k ≤ size A → ∃ B ⊆ A, P B e) : ∀ e > 1, ∃ k, ∀ A, size A = k → ∃ B ⊆ A, P B e := sorry
theorem rising (f : ℕ → ℕ) (h : StrictMono f) (n : ℕ) : f n + 2 ≤ f (n + 2) := sorry
theorem singleton_witness {ι : Type} (w : ι → ℝ) (h : ¬∃ s : Finset ι, s.Nonempty ∧ ∏ i ∈ s, w i = 1) (j : ι) : w j ≠ 1 := sorry
theorem empty_witness {V : Type} (G : SimpleGraph V) : ∃ H ≤ G, ∀ a b, ¬H.Adj a b := sorry
theorem no_triangle : (SimpleGraph.cycleGraph 5).CliqueFree 3 ∧ ¬(SimpleGraph.cycleGraph 5).IsBipartite := sorry
theorem independence : (SimpleGraph.cycleGraph 5).indepNum = 2 := sorry
theorem all_families (F : Finset (Finset (Fin 3))) (h : ∀ a ∈ F, ∀ b ∈ F, (a ∩ b).Nonempty) : F.card ≤ 4 := sorry
theorem filtered_pairs (A : Finset ℤ) : {p ∈ A ×ˢ A | p.1 + p.2 ∈ A}.card ≤ A.card ^ 2 := sorry
theorem size_of_logarithm : Real.log (15 / 2) < 2.02 ∧ 2.01 < Real.log (15 / 2) := sorry
theorem instance_facts (p n : ℕ) [Fact p.Prime] [NeZero n] : 2 ≤ p * n := sorry
theorem odd_successor (k : ℕ) (h : Odd k) (large : 1 < k) : ¬(k + 1).Prime := sorry
theorem tuple_against : ¬∀ s : Fin 3 → ℤ, (∀ i, s i ≠ 0) → s 0 + s 1 + 2 * s 2 ≠ 0 := sorry
theorem many_inverses (a b c d e : ℝ) (h : a⁻¹ + b⁻¹ + c⁻¹ + d⁻¹ + e⁻¹ = 1) : (a⁻¹ + b⁻¹ + c⁻¹ + d⁻¹ + e⁻¹) ^ 2 = 1 := sorry
theorem digits_of_pi : ⌊Real.pi * 10000⌋₊ = 31415 ∧ round (Real.sqrt 90) = 9 := sorry
theorem order_modulo : orderOf (3 : ZMod 11) = 5 := sorry
theorem indicator_sum : ∑ n ∈ Finset.range 30, Set.indicator {n : ℕ | ∃ k, k * k = n} (fun n => n) n = 55 := sorry
theorem scaled_bound (f : ℕ → ℝ) (h : ∃ C, ∀ n, |f n| ≤ C) : ∃ C, ∀ n, |3 * f (2 * n)| ≤ C := sorry
theorem nth_prime (n : ℕ) : n < Nat.nth Nat.Prime n := sorry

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
