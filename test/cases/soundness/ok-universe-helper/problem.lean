universe u v

theorem swap_round_trip {α : Type u} {β : Type v} (xs : List (α × β)) :
    (xs.map Prod.swap).map Prod.swap = xs := by
  sorry
