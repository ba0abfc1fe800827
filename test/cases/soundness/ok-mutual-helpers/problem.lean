mutual
def tick : Nat → Bool
  | 0 => true
  | n + 1 => tock n
def tock : Nat → Bool
  | 0 => false
  | n + 1 => tick n
end

theorem tick_of_double (n : Nat) : tick (2 * n) = true := by
  sorry
