noncomputable abbrev cube_root_solution : Nat := sorry

theorem cube_root_found : cube_root_solution ^ 3 = 2197 := by
  sorry
