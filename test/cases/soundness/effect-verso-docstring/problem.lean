import Lean

set_option doc.verso true

theorem halves_are_equal (n : Nat) : n / 2 = (n + 1) / 2 := by
  sorry
