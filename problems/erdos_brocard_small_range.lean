def fact : Nat → Nat
  | 0 => 1
  | n + 1 => (n + 1) * fact n

/-- For n < 8 and m < 72, n! + 1 = m² only when n is 4, 5 or 7. This is a finite check of Brocard's
problem (erdosproblems.com/398), not the conjecture for all n and m. -/
theorem erdos_brocard_small_range :
    ∀ n < 8, ∀ m < 72, fact n + 1 = m ^ 2 → n = 4 ∨ n = 5 ∨ n = 7 := by sorry
