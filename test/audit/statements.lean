def pairs (n : Nat) : Nat := n * (n - 1) / 2

open Classical in
noncomputable def least (p : Nat → Prop) : Nat := if h : ∃ n, p n then Classical.choose h else 0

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
theorem unbracketed : ∃ n : Nat, 5 < n ∧ ∀ i < n, i ≠ n ∧ n * n = 49 := sorry
theorem twice (a b : Int) (ha : 0 < a) (hb : 0 < a) : a * b = b * a := sorry
theorem empty_type (α : Type u) (p : α → Prop) (h : ∀ x, p x) : ∃ x, p x := sorry
theorem constant (f : Nat → Nat) : ∃ a b, f a ≠ f b := sorry
theorem not_computable (k : Nat) : 0 < least (· < k) + k := sorry
theorem question : question_solution ↔ ∀ k : Nat, 0 < k * k := sorry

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
