macro mods:declModifiers "lemma " id:declId sig:declSig value:declVal : command =>
  `($mods:declModifiers theorem $id $sig $value)

macro "later" : tactic => `(tactic| sorry)

structure Bounded (n : Nat) : Prop where
  low : 0 < n
  high : n < 10

namespace Forms

local notation:65 a " ⊞ " b => a + 2 * b

lemma by_macro (a : Nat) : (a ⊞ 0) = a := by sorry

theorem hidden_by_macro (a : Nat) : a ≤ a ⊞ a := by later

private theorem kept_private (a : Nat) : (a ⊞ a) = 3 * a := sorry

protected theorem shielded (a : Nat) : a < a ⊞ 1 := sorry

theorem _root_.at_root (a : Nat) : (0 ⊞ a) < a := sorry

theorem as_fields : Bounded 3 where
  low := sorry
  high := by sorry

instance : Nonempty (Fin 3) := sorry

instance : Inhabited (Fin 5) := sorry

def claim : 2 ∣ 4 := sorry

example : Nat := sorry

theorem twice_named : 1 < 2 := sorry

theorem twice_named : 2 < 3 := sorry

theorem any_sort.{u} (α : Sort u) (a b : α) : a = b := sorry

theorem with_instance {α : Type _} [BEq α] [LawfulBEq α] (a : α) : (a == a) = true := sorry

  theorem indented (n : Nat) : n < 1 := by
    sorry

mutual
theorem first_of_two (n : Nat) : n ≤ 2 * n := sorry
theorem second_of_two (n : Nat) : n ≤ 3 * n := sorry
end

theorem on_one_line : 1 ≤ 2 := sorry theorem same_line : 3 ≤ 2 := sorry

end Forms

#exit

theorem never_read : False := sorry
