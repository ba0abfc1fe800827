module

public def clampTo (hi n : Nat) : Nat := if n ≤ hi then n else hi

public theorem clampTo_twice (hi n : Nat) : clampTo hi (clampTo hi n) = clampTo hi n := by
  sorry
