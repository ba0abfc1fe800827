def choose : Nat → Nat → Nat
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)

/-- C(2n, n) is coprime to 105 for infinitely many n. This is the whole question of Erdős, Graham,
Ruzsa and Straus (erdosproblems.com/376), stated with the answer yes. It is open. -/
theorem erdos_376 (bound : Nat) : ∃ n, bound < n ∧ Nat.gcd (choose (2 * n) n) 105 = 1 := by sorry
