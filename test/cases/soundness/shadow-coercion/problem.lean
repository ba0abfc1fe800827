structure Parcel where
  grams : Nat

instance : Coe Parcel Nat := ⟨Parcel.grams⟩

theorem parcel_is_light (p : Parcel) : (p : Nat) ≤ 500 := by
  sorry
