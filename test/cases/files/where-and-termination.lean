def steps (n : Nat) : Nat := if h : n = 0 then 0 else steps (n / 2) + 1
termination_by n
decreasing_by all_goals sorry

def walk (a b : Nat) : Nat :=
  if a = 0 then b else if b = 0 then walk (a - 1) 1 else walk a (b - 1) + 1
termination_by (a, b)
decreasing_by
  · sorry
  · sorry

theorem steps_zero : steps 0 = 0 := by
  sorry

def last (xs : Array Nat) (h : 0 < xs.size) : Nat := xs[xs.size - 1]'sorry

def count (n : Nat) : Nat := (go n).val
where
  go (k : Nat) : { m : Nat // k ≤ m } := ⟨k + 1, sorry⟩

theorem chained (a b : Nat) (h : a < b) : a + 1 < b + 2 := by
  let rec aux (k : Nat) : k < k + 1 := sorry
  calc a + 1 ≤ b := by sorry
    _ < b + 1 := aux b
    _ < b + 2 := sorry

theorem rewritten (a b : Nat) : (a + b) * 1 = b + a := by
  conv => lhs; rw [show (a + b) * 1 = b + a by sorry]

theorem two_holes : ∃ n : Nat, n * n = 49 := ⟨sorry, sorry⟩

theorem after_a_slip (n : Nat) : n ≤ n + 1 ∧ 0 ≤ n := by
  constructor
  · exact no_such_lemma
  · sorry

theorem backtracked : 1 = 1 := by first | (sorry; fail) | rfl
