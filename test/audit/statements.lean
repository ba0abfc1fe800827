def pairs (n : Nat) : Nat := n * (n - 1) / 2

open Classical in
noncomputable def least (p : Nat → Prop) : Nat := if h : ∃ n, p n then Classical.choose h else 0

opaque Rare : (Nat → Nat) → Prop
opaque cost : Nat → Nat
opaque Spread {V : Type} : (V → Nat) → Prop
def Fits (k n : Nat) : Prop := k < n
def Roomy (n : Nat) : Prop := ∃ k, 3 < k ∧ Fits n k ∧ k < n + n

abbrev question_solution : Prop := sorry

theorem truncated (n : Nat) : n - 1 + 1 = n := sorry
theorem far (a b : Nat) (h : 100 < b) : a - b ≤ a := sorry
theorem no_hole (a b : Nat) : a / b * b ≤ a := Nat.div_mul_le_self a b
theorem in_definition (k : Nat) : pairs k ≤ k * k := sorry
theorem cast_late (n : Nat) : ((n / 2 : Nat) : Rat) * 2 ≤ n := sorry
theorem auto_bound : m + 0 = m := sorry
theorem vacuous (n : Nat) (h : n < 2) (k : 3 < n) : n = 7 := sorry
theorem vacuous_at_zero (f : Nat → Nat) (h : ∀ n, f n < n) : f 3 = 7 := sorry
theorem exists_implies : ∃ n : Nat, n < 5 → n * n = 50 := sorry
theorem cubes : ∃ a b c : Nat, a ^ 3 + b ^ 3 = c ^ 3 := sorry
theorem ignores (n m : Nat) (h : 0 < m) : n ≤ n * n := sorry
theorem unbracketed : ∃ n : Nat, n ≠ 5 ∧ ∀ i < n, i ≠ n ∧ n * n = 49 := sorry
theorem twice (a b : Int) (ha : 0 < a) (hb : 0 < a) : a * b = b * a := sorry
theorem empty_type (α : Type u) (p : α → Prop) (h : ∀ x, p x) : ∃ x, p x := sorry
theorem constant (f : Nat → Nat) : ∃ a b, f a ≠ f b := sorry
theorem not_computable (k : Nat) : 0 < least (· < k) + k := sorry
theorem question : question_solution ↔ ∀ k : Nat, 0 < k * k := sorry
theorem no_answer (n : Nat) (h : n = 0) : (sorry : Nat) < n := sorry
theorem two_answers : (sorry : Nat) < sorry := sorry
theorem no_indices (n : Nat) (x : Fin n → Nat) (h : ∀ i, x i < x i) : 0 < n := sorry
theorem empty_range : ∃ k : Nat, ∀ i < k, 1 < 1 ∧ i = 5 := sorry
theorem selects : ∀ a : Int, a ≠ 0 ∧ 0 < a * a := sorry
theorem takes_in : ∃ n : Nat, 50 < n * n ↔ pairs 4 = 6 := sorry
theorem negated (n : Nat) : ¬ (5 < n → n < 3) := sorry
theorem own_constant (x : Rat) (h : 1 < x) : ∃ C : Rat, 0 < C ∧ x * x ≤ C * x := sorry
theorem exchanged (n : Nat) : Roomy n → 0 < n := sorry
theorem small_or_none (f : Nat → Nat) (h : Rare f) (k : Nat) : f k < k * f k := sorry
/-- Two coprime numbers above 1 have a sum below their product. -/
theorem unsaid (a b : Nat) (ha : 2 < a) (hb : 2 < b) : a + b < a * b := sorry
theorem computed (n : Nat) (h : 3 < n) : pairs n ≠ 21 := sorry
theorem given (xs : List Nat) (h : xs = [4, 9]) : xs.sum = 12 := sorry
theorem by_cases (k : Nat) : cost (match k with | 0 => 0 | n + 1 => n - 1) = 5 := sorry
theorem no_constant : ∃ C, ∀ n : Nat, cost n ≤ C * n := sorry
theorem apart (f : Nat → Nat) (h : Rare f) : Rare cost := sorry
theorem any_type (V : Type) : ∃ f : V → Nat, Spread f := sorry
/-- Let $k \geq 3$. Then the cost is 7. -/
theorem unbounded_below (k : Nat) : cost k = 7 := sorry
/-- The cost of $41$ is odd. -/
theorem mistyped : cost 14 % 2 = 1 := sorry

/-- Let $k \geq 3$. Then the cost is $7$. -/
theorem bounded_below (k : Nat) (h : 2 < k) : cost k = 7 := sorry
theorem from_some_point : ∃ N, ∀ n ≥ N, cost (n - 3) = 7 := sorry
/-- Coprime numbers above 1 differ. -/
theorem said (a b : Nat) (ha : 1 < a) (h : Nat.gcd a b = 1) : a ≠ b := sorry
/-- $\lfloor n / 2 \rfloor \le n$. -/
theorem floored (n : Nat) : ((n / 2 : Nat) : Rat) ≤ n := sorry
theorem one_constant : ∃ C : Rat, 2 < C ∧ ∀ x : Rat, 1 < x → x + x ≤ C * x := sorry
theorem first_value (n : Nat) : 1 / (n : Rat) ≤ 1 := sorry
theorem guarded (n : Nat) (h : 0 < n) : n - 1 + 1 = n := sorry
theorem guarded_later : ∀ a b : Nat, a - b = 3 → b ≠ 0 → ∃ q, 1 < q ∧ (a + 5) / b < q ∧ q - 1 ≠ 0 := sorry
theorem guarded_by_cases (n : Nat) : (if n = 0 then 0 else n - 1) ≤ n := sorry
theorem gauss (n : Nat) : (List.range (n + 1)).sum = n * (n + 1) / 2 := sorry
theorem integers {k : Int} : k - 1 < k := sorry
theorem meant_to_clash (n : Nat) (h : n < 2) (k : 3 < n) : False := sorry
theorem unbounded (n : Nat) : ∃ m, n < m := sorry

opaque Mystery : Nat → Prop
@[simp] theorem unproved (n : Nat) : ¬ Mystery n := sorry
theorem only_by_a_hole (n : Nat) : Mystery n := sorry

theorem broken : 2 + "a" = 3 := sorry
