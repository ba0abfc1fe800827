def Prime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

/-- A positive number that the square of each of its prime factors divides. -/
def Powerful (n : Nat) : Prop := 0 < n ∧ ∀ p, Prime p → p ∣ n → p ^ 2 ∣ n

/-- No three consecutive numbers are all powerful. This is the whole of erdosproblems.com/364,
stated with the answer that is conjectured. It is open. -/
theorem erdos_364 (n : Nat) : ¬ (Powerful n ∧ Powerful (n + 1) ∧ Powerful (n + 2)) := by sorry
