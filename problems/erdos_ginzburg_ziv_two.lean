/-- Among any three integers, two have an even sum. This is the case n = 2 of the
Erdős–Ginzburg–Ziv theorem, that among 2n - 1 integers some n have a sum divisible by n.
Nothing is claimed for larger n. -/
theorem erdos_ginzburg_ziv_two (a b c : Int) : 2 ∣ a + b ∨ 2 ∣ a + c ∨ 2 ∣ b + c := by sorry
