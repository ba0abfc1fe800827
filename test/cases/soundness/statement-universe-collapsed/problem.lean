universe u

theorem all_points_agree {α : Sort u} (a b : α) : a = b := by
  sorry
