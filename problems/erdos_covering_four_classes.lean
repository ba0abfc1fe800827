/-- The classes 0 mod 2, 0 mod 3, 1 mod 4 and 1 mod 6 cover the natural numbers. Covering systems
with distinct moduli are a notion due to Erdős. This choice of four classes belongs to this
statement and is not his. -/
theorem erdos_covering_four_classes (n : Nat) :
    n % 2 = 0 ∨ n % 3 = 0 ∨ n % 4 = 1 ∨ n % 6 = 1 := by sorry
