structure OpBundle where
  carrier : Type
  op : carrier → carrier → carrier

def plusBundle : OpBundle := ⟨Nat, Nat.add⟩

def combine {s : OpBundle} (a b : s.carrier) : s.carrier := s.op a b

unif_hint (s : OpBundle) where
  s =?= plusBundle
  ⊢ s.carrier =?= Nat

theorem combine_unit (a : Nat) : @Eq Nat (combine a (1 : Nat)) a := by
  sorry
