/-- The digit of `m` at position `i` in base 3. -/
def ternaryDigit (m i : Nat) : Nat := m / 3 ^ i % 3

/-- All but finitely many powers of two have a digit 2 in base 3. This is the whole of
erdosproblems.com/406, stated with the answer yes. It is open. -/
theorem erdos_406 : ∃ bound : Nat, ∀ n : Nat, bound < n → ∃ i, ternaryDigit (2 ^ n) i = 2 := by sorry
