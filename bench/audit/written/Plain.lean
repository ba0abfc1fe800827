/-! Each `wrong` statement must have a finding of the kind that its namespace names, and each `right` one none. -/

open Classical in
noncomputable def largest (p : Nat → Prop) : Nat := if h : ∃ n, p n ∧ ∀ m, p m → m ≤ n then Classical.choose h else 0
def IsPrime (n : Nat) : Prop := 1 < n ∧ ∀ d, d ∣ n → d = 1 ∨ d = n
def Injective {α β : Type} (f : α → β) : Prop := ∀ a b, f a = f b → a = b
def Sorted (xs : List Nat) : Prop := xs.Pairwise (· < ·)
def total : Nat → Nat | 0 => 0 | n + 1 => total n + n + 1
def digitSum (n : Nat) : Nat := if n = 0 then 0 else n % 10 + digitSum (n / 10)
def mean (xs : List Nat) : Rat := xs.sum / xs.length
def gap (a b : Nat) : Nat := b - a
def spread (xs : List Nat) (limit : Nat) : Nat := (xs.map (gap limit)).sum
def steps : Nat → Nat → Nat | 0, _ => 0 | n + 1, k => steps n k + (n - k)
def share (amount : Nat) : Option Nat → Nat | none => amount | some people => amount / people
structure Interval where (low high : Nat)
structure Family (n : Nat) where
  size : Nat
  isSmall : size ≤ n - 2
inductive Tree | leaf | node (left right : Tree)
def Tree.size : Tree → Nat | leaf => 0 | node left right => left.size + right.size + 1
opaque Good : Nat → Prop
opaque cost : Nat → Nat

namespace counterexample
theorem one.wrong (n : Nat) (h : n ≠ 0) : n < n ^ 2 := sorry
theorem one.right (n : Nat) (h : 1 < n) : n < n ^ 2 := sorry
theorem least.wrong (n : Nat) (h : n ≥ 4) : n * n < 2 ^ n := sorry
theorem least.right (n : Nat) (h : n ≥ 5) : n * n < 2 ^ n := sorry
theorem small.wrong (n : Nat) (h : n % 2 = 1) (k : 1 < n) : n * n ≤ 2 ^ n := sorry
theorem small.right (n : Nat) (h : n % 2 = 1) (k : 3 < n) : n * n ≤ 2 ^ n := sorry
theorem later.wrong (n : Nat) : total n ≠ 15 := sorry
theorem later.right (n : Nat) : total n ≠ 16 := sorry
theorem well_founded.wrong (n : Nat) : 0 < digitSum (n * n) := sorry
theorem well_founded.right (n : Nat) : 0 < digitSum (n * n + 1) := sorry
theorem factor.wrong (n : Nat) (h : 0 < n) : ∃ p, IsPrime p ∧ p ∣ n := sorry
theorem factor.right (n : Nat) (h : 1 < n) : ∃ p, IsPrime p ∧ p ∣ n := sorry
theorem constant_first.wrong : ∃ C, 0 < C ∧ ∀ n : Nat, cost n + 1 ≤ C * n := sorry
theorem constant_first.right : ∃ C, 0 < C ∧ ∀ n : Nat, cost n + 1 ≤ C * (n + 1) := sorry
theorem empty_list.wrong (xs : List Nat) (h : Sorted xs) : ∃ x ∈ xs, ∀ y ∈ xs, x ≤ y := sorry
theorem empty_list.right (xs : List Nat) (h : Sorted xs) (k : xs ≠ []) : ∃ x ∈ xs, ∀ y ∈ xs, x ≤ y := sorry
theorem empty_array.wrong (xs : Array Int) : xs.pop.size < xs.size := sorry
theorem empty_array.right (xs : Array Int) : xs.pop.size ≤ xs.size := sorry
theorem empty_predicate.wrong (p : Nat → Prop) (h : ∀ n, p n → n < 9) : p (largest p) := sorry
theorem empty_predicate.right (p : Nat → Prop) (h : ∀ n, p n → n < 9) (k : p 3) : p (largest p) := sorry
theorem no_elements.wrong {α β : Type} (f : α → β) (h : Injective f) : ∃ g : β → α, ∀ a, g (f a) = a := sorry
theorem no_elements.right {α β : Type} [Nonempty α] (f : α → β) (h : Injective f) : ∃ g : β → α, ∀ a, g (f a) = a := sorry
theorem no_index.wrong (n : Nat) (x : Fin n → Int) : ∃ i, ∀ j, x j ≤ x i := sorry
theorem no_index.right (n : Nat) (x : Fin (n + 1) → Int) : ∃ i, ∀ j, x j ≤ x i := sorry
theorem constant.wrong (f : Int → Int) (h : ∀ a b, a ≤ b → f a ≤ f b) : Injective f := sorry
theorem constant.right (f : Int → Int) (h : ∀ a b, a < b → f a < f b) : Injective f := sorry
theorem fields.wrong (i : Interval) (h : i.low ≤ i.high) : i.low < i.high * i.high := sorry
theorem fields.right (i : Interval) (h : i.low < i.high) : i.low < i.high * i.high := sorry
theorem leaf.wrong (t : Tree) : 0 < t.size := sorry
theorem leaf.right (t : Tree) (h : t ≠ .leaf) : 0 < t.size := sorry
theorem subtype.wrong (n : { n : Nat // 0 < n }) : 1 < n.val * n.val := sorry
theorem subtype.right (n : { n : Nat // 1 < n }) : 1 < n.val * n.val := sorry
theorem both_ways.wrong (n : Nat) : (∃ k, n = k + 1) ↔ n ∣ n * n := sorry
theorem both_ways.right (n : Nat) : (∃ k, n = k + 1) ↔ ¬ 0 ∣ n := sorry
end counterexample

namespace junk_value
theorem assumed.wrong (a b : Nat) (h : a - b = 0) : cost a = cost b := sorry
theorem assumed.right (a b : Nat) (h : (a : Int) - b = 0) : cost a = cost b := sorry
theorem in_sum.wrong (n k : Nat) : Good ((List.range n).map (fun i => k - i)).sum := sorry
theorem in_sum.right (n : Nat) : Good ((List.range n).map (fun i => n - i)).sum := sorry
theorem deep.wrong (xs : List Nat) (limit : Nat) : Good (spread xs limit) := sorry
theorem deep.right (a b : Nat) (h : a < b) : Good (gap a b) := sorry
theorem average.wrong (xs : List Nat) : mean xs ≠ cost 3 := sorry
theorem average.right (xs : List Nat) (h : xs ≠ []) : mean xs ≠ cost 3 := sorry
theorem recursive.wrong (n k : Nat) : Good (steps n k) := sorry
theorem recursive.right (n : Nat) : Good (total n) := sorry
theorem by_match.wrong (amount : Nat) (people : Option Nat) : Good (share amount people) := sorry
theorem by_match.right (n : Nat) : Good (match n with | 0 => 0 | _ + 1 => n - 1) := sorry
theorem in_field.wrong (n : Nat) (f : Family n) : Good f.size := sorry
theorem in_field.right (n : Nat) (h : 2 ≤ n) (f : Family n) : Good f.size := sorry
theorem index.wrong (n : Nat) (i : Fin n) : Good (i.val - 1) := sorry
theorem index.right (n : Nat) (i : Fin n) : Good (n - 1 - i.val) := sorry
theorem wrapping.wrong (i j : Fin 9) : Good (i - j).val := sorry
theorem wrapping.right (i j : Fin 9) (h : j ≤ i) : Good (i - j).val := sorry
theorem integers.wrong (a b : Int) (h : a < b) : Good (7 / (a + b)).natAbs := sorry
theorem integers.right (a b : Int) (h : a < b) : Good (a % (b - a)).natAbs := sorry
theorem by_name.wrong (n : Nat) : Good n.pred := sorry
theorem by_name.right (n : Nat) : Good n.succ.pred := sorry
theorem cast.wrong (a b : Nat) : ((a - b : Nat) : Int) ≠ cost a := sorry
theorem cast.right (a b : Nat) : (a : Int) - b ≠ cost a := sorry
theorem local_value.wrong (n : Nat) : let half := n / 2; (half : Rat) ≠ cost n := sorry
theorem local_value.right (n : Nat) : let half : Rat := n / 2; half ≠ cost n := sorry
theorem large.wrong : ∀ n, Good (n - 3) := sorry
theorem large.right : ∃ N, ∀ n ≥ N, Good (n - 3) := sorry
theorem by_definition.wrong (p : Nat) (h : ¬ IsPrime p) : cost (p - 1) < p + 9 := sorry
theorem by_definition.right (p : Nat) (h : IsPrime p) : cost (p - 1) < p + 9 := sorry
end junk_value

namespace contradictory_hypotheses
theorem parity.wrong (n : Nat) (h : n % 4 = 2) (k : n % 2 = 1) : Good n := sorry
theorem parity.right (n : Nat) (h : n % 4 = 3) (k : n % 2 = 1) : Good n := sorry
theorem diagonal.wrong (f : Nat → Nat) (h : ∀ i j, f i ≠ f j) : Good (f 0) := sorry
theorem diagonal.right (f : Nat → Nat) (h : ∀ i j, i ≠ j → f i ≠ f j) : Good (f 0) := sorry
theorem folded.wrong (p : Nat) (h : IsPrime p) (k : p < 2) : Good p := sorry
theorem folded.right (p : Nat) (h : IsPrime p) (k : p < 9) : Good p := sorry
theorem inner.wrong : ∃ C, 5 < C ∧ ∀ n : Nat, C < n → n < 3 → Good n := sorry
theorem inner.right : ∃ C, 5 < C ∧ ∀ n : Nat, C < n → 3 < n → Good n := sorry
end contradictory_hypotheses

namespace exists_implication
theorem bounded.wrong (m : Nat) : ∃ n > m, Good n → cost n = m := sorry
theorem bounded.right (m : Nat) : ∃ n > m, Good n ∧ cost n = m := sorry
theorem premise.wrong (m : Nat) (h : ∃ a b, Good a → cost b = m) : Good m := sorry
theorem premise.right (m : Nat) (h : ∃ a, Good a ∧ ∀ b, Good b → cost b = a) : Good m := sorry
end exists_implication

namespace trivial_witness
theorem under_all.wrong (n : Nat) : ∃ k, k * cost n = k * k := sorry
theorem under_all.right (n : Nat) : ∃ k > 1, k * cost n = k * k := sorry
theorem same.wrong (n : Nat) (h : Good n) : ∃ m, Good m ∧ cost m = cost n := sorry
theorem same.right (n : Nat) (h : Good n) : ∃ m, m ≠ n ∧ Good m ∧ cost m = cost n := sorry
theorem nothing.wrong : ∃ xs : List Nat, Sorted xs ∧ ∀ x ∈ xs, Good x := sorry
theorem nothing.right : ∃ xs : List Nat, xs.length = 9 ∧ Sorted xs ∧ ∀ x ∈ xs, Good x := sorry
end trivial_witness

namespace unused_binder
theorem shadowed.wrong (n : Nat) (h : Good n) : ∀ n, cost n < 9 := sorry
theorem shadowed.right (n : Nat) (h : Good n) : cost n < 9 := sorry
theorem other_set.wrong (xs : List Nat) : ∃ ys : List Nat, ys.Sublist xs ∧ Sorted xs := sorry
theorem other_set.right (xs : List Nat) : ∃ ys : List Nat, ys.Sublist xs ∧ Good ys.length := sorry
end unused_binder
