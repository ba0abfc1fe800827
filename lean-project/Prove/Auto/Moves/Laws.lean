import Prove.Auto.Moves.Move

/-!
What is known of the library's functions, where `simp` and `grind` do not use it by themselves. A name without a namespace
is one of `Engine/Supplement.lean`.
-/

namespace Prove.Auto
open Lean Meta

/-- By the constant that calls for them. -/
private def laws : List (Name × List String) := [
  (``ForInStep.value, ["ForInStep.value", "= Id.run_pure"]),
  (``List.Pairwise, ["= List.pairwise_cons"]),
  (``List.head?, ["→ List.mem_of_head?"]),
  (``List.head!, ["= List.head!_eq_getElem!", "= List.length_pos_iff"]),
  (``List.headD, ["= List.head?_eq_getElem?", "= List.length_pos_iff"]),
  (``List.getLast?, ["→ List.mem_of_getLast?"]),
  (``List.getLast!, ["= List.length_pos_iff"]),
  (``List.getLastD, ["= List.length_pos_iff"]),
  (``List.tail!, ["List.tail!.eq_def"]),
  (``Option.get!, ["= Option.get!_eq_getD", "Option.getD.eq_def"]),
  (`List.max?, ["List.max?_eq_some_iff", "List.max?_eq_none_iff"]),
  (`List.min?, ["List.min?_eq_some_iff", "List.min?_eq_none_iff"]),
  (``List.count, ["= count_filter_eq", "count_drop_add"]),
  (``List.foldl, ["! foldl_min_nat", "! foldl_max_nat", "! foldl_min_int", "! foldl_max_int"]),
  (``List.Perm, ["→ List.Perm.length_eq"]),
  (``List.sum, ["sum_drop_add", "→ sum_eq_of_perm"]),
  (``List.drop, ["→ of_drop_eq_cons", "= List.take_append_drop"]),
  (``List.takeWhile, ["→ of_mem_takeWhile"]),
  (``List.isPrefixOf, ["= List.isPrefixOf_iff_prefix"]),
  (``List.isSuffixOf, ["= List.isSuffixOf_iff_suffix"]),
  (``List.set, ["List.set_eq_of_length_le"]),
  (``List.dropLast, ["= List.head?_dropLast", "List.dropLast_sublist", "List.dropLast_subset", "→ List.Sublist.nodup"]),
  (``Ordering.swap, ["Ordering.swap", "Std.OrientedOrd.eq_swap"]),
  (``List.eraseDups, ["= List.mem_eraseDups", "= eraseDups_concat", "=_ List.cons_append", "! eraseDups_nodup_sublist"]),
  (``List.mergeSort, ["= List.mem_mergeSort", "= List.length_mergeSort"]),
  (``List.isEmpty, ["= List.isEmpty_iff"]),
  (``List.isPerm, ["= List.isPerm_iff"]),
  (``List.zip, ["→ List.of_mem_zip"]),
  (``List.mapM, ["= List.mapM_cons", "= Option.bind_eq_some_iff"]),
  (``List.IsPrefix, ["→ List.IsPrefix.length_le", "= List.cons_prefix_cons"]),
  (``String.ofList, ["= String.toList_ofList", "= String.length_ofList"]),
  (``String.length, ["String.length_toList"]),
  (``String.push, ["= String.toList_push"]),
  (``String.toList, ["= String.toList_append"]),
  (``List.take, ["= List.take_append", "List.take_of_length_le"]),
  (``Char.ofNat, ["= toNat_ofNat_char"]), (``Char.toUpper, ["= toNat_toUpper"]), (``Char.toLower, ["= toNat_toLower"]),
  (``Ord.compare, ["= Nat.compare_eq_ite_lt", "= Int.compare_eq_ite_lt"]),
  (``Nat.min, ["= Nat.min_eq_min"]), (``Nat.max, ["= Nat.max_eq_max"]),
  (`Std.HashMap.toList, ["= Std.HashMap.getD_eq_getD_getElem?", "! entry_mem_toList"]),
  (`Std.HashSet.toList, ["! Std.HashSet.distinct_toList"]),
  (``Array.empty, ["Array.empty"]),
  (``Array.back!, ["Array.back!"]),
  (``Array.getD, ["= Array.getD_eq_getD_getElem?"]),
  (``Array.ofFn, ["= Array.size_ofFn", "= Array.getElem_ofFn"]),
  (``Array.zipWith, ["= Array.size_zipWith"]),
  (``Array.swapIfInBounds, ["! swapIfInBounds_perm"]),
  (`Array.insertIdx!, ["Array.insertIdx!"]),
  (`Array.eraseIdx!, ["Array.eraseIdx!"])]

/-- These make `grind` slower, so they are for a second try. -/
private def dearLaws : List (Name × List String) := [
  (``List.Pairwise, ["List.pairwise_iff_getElem", "! pairwise_or_exists"]),
  (``Option.getD, ["Option.getD.eq_def"]),
  (``List.mergeSort, ["List.mergeSort_perm"]),
  (``List.zipIdx, ["List.mem_zipIdx_iff_getElem?"]),
  (``List.take, ["! take_next", "List.take_add_one", "List.take_cons"]),
  (``List.head!, ["! eq_head_cons_tail"]),
  (``List.dropLast, ["List.dropLast_concat_getLast"]),
  (``List.takeWhile, ["List.takeWhile_prefix", "List.all_takeWhile", "List.takeWhile_append_dropWhile"]),
  (``List.dropWhile, ["List.dropWhile_suffix", "List.takeWhile_append_dropWhile"]),
  (``List.filter, ["List.length_filter_le", "List.filter_eq_self", "List.filter_eq_nil_iff"]),
  (``List.countP, ["List.countP_eq_length_filter", "List.countP_eq_zero"]),
  (``List.count, ["List.count_eq_length_filter", "List.count_pos_iff", "! count_add_count_le"]),
  (``List.range, ["List.range_succ"]),
  (``List.replicate, ["List.replicate_succ'"]),
  (``List.sum, ["List.sum_eq_foldl"]),
  (`List.idxOf?, ["List.idxOf?_eq_some_iff"]),
  (``List.idxOf, ["! idxOf_le"])]

/-- The names in the laws about these constants, and about those that a goal with them may come to. -/
def lawNames (used : Array Name) : List String :=
  let implied := [(``List.isPerm, ``List.count), (``List.Perm, ``List.count), (``List.foldl, ``List.sum),
    (``List.sum, ``List.take), (``List.extract, ``List.take), (``GetElem?.getElem!, ``List.take), (``List.cons, ``List.drop)]
  let isUsed (name : Name) := used.contains name || implied.any fun (cause, effect) => effect == name && used.contains cause
  ((laws ++ dearLaws).filter (isUsed ·.1)).flatMap (·.2.flatMap wordsOf)

/-- The lemmas of a table for the constants that are used, as far as this release of Lean has them. -/
def lemmasFor (table : List (Name × List String)) (used : Array Name) : MetaM (Array String) := do
  let isKnown (text : String) : MetaM Bool := match text.splitOn " " with
    | [name] | [_, name] => return (← resolveGlobalName name.toName).any (·.2.isEmpty)
    | _ => pure true
  (distinct (table.flatMap fun (name, lemmas) => if used.contains name then lemmas else []).toArray).filterM isKnown

/-- Hints for `grind` about the constants. -/
def lawsFor (used : Array Name) (dear := false) : MetaM (Array String) := lemmasFor (if dear then dearLaws else laws) used

private def words : List Name := [``UInt8, ``UInt16, ``UInt32, ``UInt64]

/-- Functions that have no lemmas of their own, with the equations that take them away. -/
def spellings : List (Name × String) :=
  [(`String.mk, "show String.mk = String.ofList from rfl"), (`String.data, "show String.data = String.toList from rfl"),
    (`List.asString, "show List.asString = String.ofList from rfl"), (``List.isPerm, "List.isPerm_iff"),
    (``String.any, "String.any"), (``String.toUpper, "String.toUpper"), (``String.toLower, "String.toLower")]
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
        pure #[s!": ∀ x, x ∈ {text} ↔ x ∈ {list} := fun _ => List.mem_eraseDups", s!":= (eraseDups_nodup_sublist {list}).1"]
      return .plain s!"{← statements facts}\ngeneralize {text} = {← freshName "arranged"} at *" 0

/-- Two lists are equal by their elements, and two strings by their characters. A permutation goes by its counts. -/
def extensionality : Rule where
  name := `extensionality
  moves goal := do
    if (← targetOf goal).isAppOf ``List.Perm then return #[.plain "simp only [List.perm_iff_count] at *" 0]
    let some (type, _, _) := (← targetOf goal).eq? | return #[]
    if type.isConstOf ``String then return #[.rewriting "apply String.toList_inj.1" 0]
    let byPosition := [``List.take, ``List.drop, ``List.set, ``List.range, ``List.replicate, ``List.zipWith,
      ``List.eraseIdx, ``List.dropLast, ``List.ofFn, ``Array.ofFn, ``Array.range, ``Array.extract, ``Array.set!, ``Array.setIfInBounds]
    let isRead := ((← formulas goal).extract 1).any fun p => p.isForall && p.getUsedConstants.contains ``GetElem?.getElem!
    unless isRead || (← targetOf goal).getUsedConstants.any byPosition.contains do return #[]
    return #[``List, ``Array].filterMap fun name =>
      if type.isAppOf name then some (.plain s!"apply {name}.{if name == ``List then "ext_getElem" else "ext"}" 1) else none

end Prove.Auto
