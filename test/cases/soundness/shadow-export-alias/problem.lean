def IsTidy (n : Nat) : Prop := n % 4 = 0

namespace Shelf

theorem doubled_is_tidy (n : Nat) : IsTidy (2 * n) := by
  sorry

end Shelf
