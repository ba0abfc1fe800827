/-- The Erdős–Straus conjecture, in full (erdosproblems.com/242): for every n > 2 there are
integers 1 ≤ x < y < z with 4/n = 1/x + 1/y + 1/z. The denominators are cleared. It is open. -/
theorem erdos_242 (n : Nat) (hn : 2 < n) :
    ∃ x y z : Nat, 1 ≤ x ∧ x < y ∧ y < z ∧ 4 * (x * y * z) = n * (x * y + y * z + z * x) := by sorry
