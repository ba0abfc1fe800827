def spread (a b : Nat) : Nat := (a - b) + (b - a)

local infixl:65 " ⊖ " => spread

macro "spread_arith" : tactic => `(tactic| (simp only [spread]; omega))

theorem spread_triangle (a b c : Nat) : a ⊖ c ≤ (b ⊖ a) + (b ⊖ c) := by
  sorry
