namespace Clock
scoped instance (priority := high) wrapAdd : HAdd Nat Nat Nat := ⟨fun a b => Nat.add a b % 12⟩
end Clock

theorem hours_stay_on_dial (a b : Nat) : a + b < 12 := by
  sorry
