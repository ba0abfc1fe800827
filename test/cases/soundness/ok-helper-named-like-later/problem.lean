theorem padded_positive (n : Nat) : 0 < n * n + 3 := by
  sorry

def padding : Nat := 3

def paddedWidth (n : Nat) : Nat := n + padding
