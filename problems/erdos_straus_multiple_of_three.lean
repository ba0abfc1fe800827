/-- For n = 3k, 4/n = 1/k + 1/(4k) + 1/(12k) (denominators cleared). This identity is behind one
easy residue class of the Erdős–Straus conjecture (erdosproblems.com/242). The denominators are
given here, and nothing is claimed for other n. -/
theorem erdos_straus_multiple_of_three (k : Nat) :
    4 * (k * (4 * k) * (12 * k)) = 3 * k * (k * (4 * k) + 4 * k * (12 * k) + 12 * k * k) := by sorry
