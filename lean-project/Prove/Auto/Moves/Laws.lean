import Prove.Auto.Moves.Move

/-! What Lean's library knows of its functions, where `simp` and `grind` do not use it by themselves. -/

namespace Prove.Auto
open Lean Meta

/-- By the constant that calls for them. -/
private def laws : List (Name × List String) := [
  (``ForInStep.value, ["ForInStep.value", "= Id.run_pure"]),
  (``List.Pairwise, ["= List.pairwise_cons"]),
  (``List.head?, ["→ List.mem_of_head?"]),
  (``List.getLast?, ["→ List.mem_of_getLast?"]),
  (``List.set, ["List.set_eq_of_length_le"]),
  (``List.dropLast, ["= List.head?_dropLast", "List.dropLast_sublist", "→ List.Sublist.nodup"]),
  (``Ordering.swap, ["Ordering.swap", "Std.OrientedOrd.eq_swap"]),
  (``List.eraseDups, ["= List.mem_eraseDups"]),
  (``List.mergeSort, ["= List.mem_mergeSort", "= List.length_mergeSort"]),
  (``List.isEmpty, ["= List.isEmpty_iff"]),
  (``List.isPerm, ["= List.isPerm_iff"]),
  (``List.zip, ["→ List.of_mem_zip"]),
  (``List.IsPrefix, ["→ List.IsPrefix.length_le", "= List.cons_prefix_cons"]),
  (``String.ofList, ["= String.toList_ofList", "= String.length_ofList"]),
  (``String.length, ["String.length_toList"]),
  (``String.push, ["= String.toList_push"]),
  (``String.toList, ["= String.toList_append"]),
  (``List.take, ["= List.take_append", "List.take_of_length_le"]),
  (``Ord.compare, ["= Nat.compare_eq_ite_lt", "= Int.compare_eq_ite_lt"]),
  (``Nat.min, ["= Nat.min_eq_min"]), (``Nat.max, ["= Nat.max_eq_max"]),
  (``Array.empty, ["Array.empty"]),
  (`Array.eraseIdx!, ["Array.eraseIdx!"])]

/-- These make `grind` slower, so they are for a second try. -/
private def dearLaws : List (Name × List String) := [
  (``List.Pairwise, ["List.pairwise_iff_getElem"]),
  (``List.mergeSort, ["List.mergeSort_perm"]),
  (``List.zipIdx, ["List.mem_zipIdx_iff_getElem?"]),
  (``List.take, ["List.take_add_one", "List.take_cons"]),
  (``List.drop, ["List.take_append_drop"]),
  (``List.dropLast, ["List.dropLast_concat_getLast"]),
  (``List.takeWhile, ["List.takeWhile_prefix", "List.all_takeWhile", "List.takeWhile_append_dropWhile"]),
  (``List.dropWhile, ["List.dropWhile_suffix", "List.takeWhile_append_dropWhile"]),
  (``List.filter, ["List.length_filter_le", "List.filter_eq_self", "List.filter_eq_nil_iff"]),
  (``List.countP, ["List.countP_eq_length_filter", "List.countP_eq_zero"]),
  (``List.count, ["List.count_eq_length_filter", "List.count_pos_iff"]),
  (``List.range, ["List.range_succ"]),
  (``List.sum, ["→ List.Perm.sum_nat", "List.sum_eq_foldl_nat"]),
  (`List.idxOf?, ["List.idxOf?_eq_some_iff"]),
  (``List.idxOf, ["List.idxOf_lt_length_iff"])]

/-- The lemmas of a table for the constants that are used, as far as this release of Lean has them. -/
def lemmasFor (table : List (Name × List String)) (used : Array Name) : MetaM (Array String) := do
  let env ← getEnv
  let isKnown (text : String) := match text.splitOn " " with
    | [name] | [_, name] => env.contains name.toName
    | _ => true
  return distinct ((table.flatMap fun (name, lemmas) => if used.contains name then lemmas else []).filter isKnown).toArray

/-- Hints for `grind` about the constants. -/
def lawsFor (used : Array Name) (dear := false) : MetaM (Array String) := lemmasFor (if dear then dearLaws else laws) used

private def words : List Name := [``UInt8, ``UInt16, ``UInt32, ``UInt64]

/-- Functions that have no lemmas of their own, with the equations that take them away. -/
private def spellings : List (Name × String) :=
  [(`String.mk, "show String.mk = String.ofList from rfl"), (`String.data, "show String.data = String.toList from rfl"),
    (``List.isPerm, "List.isPerm_iff")]
  ++ words.flatMap fun word => [(`xor, "^^^"), (`land, "&&&"), (`lor, "|||")].map fun (name, sign) =>
    (word ++ name, s!"show {word ++ name} = (· {sign} ·) from rfl")

def spelling : Rule := .normalization `spelling fun goal => do
  let used := (← formulas goal).flatMap (·.getUsedConstants)
  let found := (spellings.filter (used.contains ·.1)).toArray
  let some location ← locationOf goal (·.getUsedConstants.any (found.map (·.1)).contains) | return #[]
  return #[s!"simp only{bracketed (found.map (·.2))}{location}"]

private def monadLaws : List Name := [``bind, ``pure, ``throw, ``throwThe, ``MonadExceptOf.throw, ``Functor.map, ``guard,
  ``failure, ``Except.bind, ``Except.pure, ``Except.map, ``Option.bind_eq_some_iff]

private def stateLaws : List Name := [``StateT.run, ``StateT.bind, ``StateT.pure, ``StateT.map, ``StateT.lift, ``get, ``getThe,
  ``MonadStateOf.get, ``StateT.get, ``MonadStateOf.set, ``StateT.set, ``modify, ``modifyGet, ``MonadStateOf.modifyGet,
  ``StateT.modifyGet, ``liftM, ``monadLift, ``MonadLift.monadLift, ``Function.comp]

/-- Writes a `do` block that may fail, or has a state, as the cases that it goes through. -/
def monads : Rule := .normalization `monads fun goal => do
  let mayFail (t : Expr) := t.isAppOf ``MonadExcept.throw ||
    t.isApp && [``Except, ``Option].any (t.getArg! 0).isAppOf && [``Bind.bind, ``Pure.pure, ``Functor.map].any t.isAppOf
  let hasState (t : Expr) := [``StateT.run, ``StateT.bind, ``StateT.pure, ``StateT.modifyGet, ``StateT.set, ``StateT.lift].any t.isConstOf
  let some location ← locationOf goal (·.find? (fun t => mayFail t || hasState t) |>.isSome) | return #[]
  let laws := monadLaws ++ if (← formulas goal).any (·.find? hasState |>.isSome) then stateLaws else []
  return #[s!"simp only{bracketed (← existing laws)}{location}"]

/-- The library has no such lemma. -/
private def withoutDuplicates (list : String) : String := s!"({list}).eraseDups.Nodup := by
  generalize {list} = l
  induction h : l.length using Nat.strongRecOn generalizing l with | _ n ih
  obtain _ | ⟨a, l⟩ := l <;> simp [List.eraseDups_cons]
  exact ih _ (h ▸ Nat.lt_succ_of_le (List.length_filter_le ..)) _ rfl"

/-- Puts a variable in the place of a sorted list or of one without duplicates, with what is known of it. -/
def arrangements : Rule where
  name := `arrangements
  moves goal := withOptions (·.setBool `pp.funBinderTypes true) do
    let calls := (← closedSubterms goal).filter fun t =>
      t.hasFVar && (t.isAppOfArity ``List.mergeSort 3 || t.isAppOfArity ``List.eraseDups 3)
    (calls.extract 0 2).mapM fun call => do
      let text ← argumentText call
      let facts ← if call.isAppOf ``List.mergeSort then
        pure #[s!": {text}.Perm {← argumentText (call.getArg! 1)} := List.mergeSort_perm _ _",
          s!": {text}.Pairwise _ := List.pairwise_mergeSort ?_ ?_ _"]
      else
        let list ← argumentText call.appArg!
        pure #[s!": ∀ x, x ∈ {text} ↔ x ∈ {list} := fun _ => List.mem_eraseDups", s!": {withoutDuplicates list}"]
      return .plain s!"{← statements facts}\ngeneralize {text} = {← freshName "arranged"} at *" 0

/-- Two lists are equal by their elements, and two strings by their characters. -/
def extensionality : Rule where
  name := `extensionality
  moves goal := do
    let some (type, _, _) := (← targetOf goal).eq? | return #[]
    if type.isConstOf ``String then return #[.rewriting "apply String.toList_inj.1" 0]
    let byPosition := [``List.take, ``List.drop, ``List.set, ``List.range, ``List.replicate, ``List.zipWith,
      ``List.eraseIdx, ``List.dropLast, ``Array.extract, ``Array.set!, ``Array.setIfInBounds]
    unless (← targetOf goal).getUsedConstants.any byPosition.contains do return #[]
    return #[``List, ``Array].filterMap fun name =>
      if type.isAppOf name then some (.plain s!"apply {name}.{if name == ``List then "ext_getElem" else "ext"}" 1) else none

end Prove.Auto
