theorem fallback_positive (o : Option Nat) :
    0 < (match o with | none => 1 | some k => k + 2) := by
  sorry
