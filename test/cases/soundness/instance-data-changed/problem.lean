class Blend (α : Type) where
  blend : α → α → α
  blend_comm : ∀ a b, blend a b = blend b a

instance natBlend : Blend Nat where
  blend a b := a - b
  blend_comm := sorry
