set_option warningAsError true

theorem first (n : Nat) : n < n + 1 := sorry

def digit : Fin 10 := ⟨7, sorry⟩

theorem second : digit.val = 7 := sorry
