import Prove.Auto.Engine.Node
import Prove.Auto.Moves.Laws

/-! Lemmas that Lean's library lacks. A proof declares before it those that it cites. -/

namespace Prove.Auto
open Lean Meta

structure Principle where
  name : String
  binders : String
  conclusion : String
  proof : String

/-- The name by which a proof can use it. -/
def Principle.cite (principle : Principle) (tree : Tree) : AutoM String := do
  let key := mkStrLit principle.name
  if let some (some known) := (← tree.conjectures.get)[key]? then return ← nameText known.name
  let item ← withLCtx {} #[] do
    let type ← elaborate s!"∀ {principle.binders}, {principle.conclusion}"
    let root ← Case.of (← mkFreshExprSyntheticOpaqueMVar type).mvarId!
    Tree.assumeAs type { signature := s!" {principle.binders} :\n    {principle.conclusion}", type, root } (freshName principle.name)
  tree.conjectures.modify (·.insert key item)
  tree.add item.root.goal { inherited := {}, choices := #[], proof := some (.step principle.proof #[]) }
  nameText item.name

private def comparable := "{α : Type _} [BEq α] [LawfulBEq α]"

private def characterCase (name : String) (low high : Nat) (sign : String) : Principle :=
  ⟨s!"toNat_{name}", "(c : Char)", s!"c.{name}.toNat = if {low} ≤ c.toNat ∧ c.toNat ≤ {high} then c.toNat {sign} 32 else c.toNat",
    s!"simp [Char.{name}, apply_dite Char.toNat, UInt32.le_iff_toNat_le]\ngrind"⟩

private def extreme (name type order : String) : Principle :=
  let fold := s!"l.foldl {name} x"
  ⟨s!"foldl_{name}_{type.toLower}", s!"(l : List {type}) (x : {type})",
    s!"({fold} = x ∨ {fold} ∈ l) ∧ {fold} {order} x ∧ ∀ y ∈ l, {fold} {order} y",
    s!"simpa using (List.{name}?_eq_some_iff (xs := x :: l) (a := {fold})).1 rfl"⟩

/-- The tables of laws call for these by name. -/
private def supplement : List Principle := [
  ⟨"count_filter_eq", s!"{comparable} (p : α → Bool) (x : α) (l : List α)",
    "(l.filter p).count x = if p x then l.count x else 0", "induction l <;> grind"⟩,
  ⟨"count_drop_add", "{α : Type _} [BEq α] (x : α) (l : List α) (i : Nat)",
    "(l.drop i).count x + (l.take i).count x = l.count x", "rw [Nat.add_comm, ← List.count_append, List.take_append_drop]"⟩,
  -- As an equation, so that `grind` does not wait for a comparison.
  ⟨"count_add_count_le", s!"{comparable} (x y : α) (l : List α)", "x ≠ y → l.count x + l.count y - l.length = 0",
    "induction l <;> grind only [List.count_cons, List.count_nil, List.length_cons]"⟩,
  ⟨"sum_drop_add", "(l : List Int) (i : Nat)", "(l.drop i).sum + (l.take i).sum = l.sum",
    "rw [Int.add_comm, ← List.sum_append, List.take_append_drop]"⟩,
  ⟨"sum_eq_of_perm", "{l m : List Int} (h : l.Perm m)", "l.sum = m.sum", "induction h <;> grind"⟩,
  ⟨"take_next", "{α : Type _} (l : List α) (m n : Nat) (h : n < l.length) (e : m = n + 1)",
    "l.take m = l.take n ++ [l[n]]", "simp [e]"⟩,
  ⟨"of_drop_eq_cons", "{α : Type _} {l r : List α} {n : Nat} {x : α} (h : l.drop n = x :: r)", "l[n]? = some x ∧ l.drop (n + 1) = r",
    "exact ⟨by simpa using congrArg List.head? h, by simpa using congrArg List.tail h⟩"⟩,
  ⟨"eq_head_cons_tail", "{α : Type _} [Inhabited α] (l : List α)", "l = [] ∨ l = l.head! :: l.tail", "cases l <;> simp [List.head!]"⟩,
  ⟨"pairwise_or_exists", "{α : Type _} {R : α → α → Prop} {l : List α}", "l.Pairwise R ∨ ∃ a b, a ∈ l ∧ b ∈ l ∧ ¬R a b",
    "grind only [List.pairwise_of_forall_mem_list]"⟩,
  ⟨"of_mem_takeWhile", "{α : Type _} (p : α → Bool) (x : α) (l : List α) (h : x ∈ l.takeWhile p)", "p x",
    "exact List.all_eq_true.1 List.all_takeWhile x h"⟩,
  ⟨"idxOf_le", s!"{comparable} (l : List α) (x : α) (i : Nat)", "l.idxOf x - i = 0 ∨ l[i]? ≠ some x",
    "induction l generalizing i <;> grind"⟩,
  ⟨"eraseDups_concat", s!"{comparable} (l : List α) (x : α)", "(l ++ [x]).eraseDups = l.eraseDups ++ if x ∈ l then [] else [x]",
    "by_cases h : x ∈ l <;> simp [List.eraseDups_append, List.removeAll, List.eraseDups_cons, h]"⟩,
  ⟨"eraseDups_nodup_sublist", s!"{comparable} (l : List α)", "l.eraseDups.Nodup ∧ l.eraseDups.Sublist l",
    "induction h : l.length using Nat.strongRecOn generalizing l with | _ n ih
obtain _ | ⟨a, l⟩ := l <;> simp [List.eraseDups_cons]
exact (ih _ (h ▸ Nat.lt_succ_of_le (List.length_filter_le ..)) _ rfl).imp_right (·.trans List.filter_sublist)"⟩,
  ⟨"swapIfInBounds_perm", "{α : Type _} (a : Array α) (i j : Nat)", "(a.swapIfInBounds i j).toList.Perm a.toList",
    "unfold Array.swapIfInBounds\nrepeat' split\nall_goals first | rfl | exact (Array.swap_perm ..).toList"⟩,
  ⟨"entry_mem_toList", s!"{comparable} [Hashable α] \{β : Type _} (m : Std.HashMap α β) (k : α) (h : k ∈ m)",
    "(k, m[k]) ∈ m.toList", "simp"⟩,
  ⟨"toNat_ofNat_char", "(n : Nat)", "(Char.ofNat n).toNat = if n < 55296 ∨ 57343 < n ∧ n < 1114112 then n else 0",
    "unfold Char.ofNat Nat.isValidChar\nsplit <;> simp [*, Char.ofNatAux, Char.toNat]"⟩,
  characterCase "toUpper" 97 122 "-", characterCase "toLower" 65 90 "+"]
  ++ ["Nat", "Int"].flatMap fun type => [extreme "min" type "≤", extreme "max" type "≥"]

/-- Offers those that the goal and its definitions may call for. One that the file has already is not declared again. -/
def Tree.supply (tree : Tree) (goal : MVarId) : AutoM Unit := goal.withContext do
  let formulas ← formulas goal
  let used := (formulas ++ (← (← definitionsIn formulas).mapM (writtenBody ·))).flatMap (·.getUsedConstants)
  -- An array or a string may be spoken of by its list.
  let names := lawNames (used.flatMap fun name => #[name, name.replacePrefix ``Array ``List, name.replacePrefix ``String ``Char])
  for principle in supplement.filter (names.contains ·.name) do
    if (← resolveGlobalName principle.name.toName).isEmpty then discard (bounded 500 (principle.cite tree))

end Prove.Auto
