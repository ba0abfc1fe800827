variable (k : Nat) (i : k > 0)

example : 0 < k := sorry

example : 1 < k := sorry

def claim : k ≠ 0 := sorry

theorem stated : k ≠ 0 := sorry

variable (h : k = 2) in
example (n : Nat) : n < n + k := sorry
