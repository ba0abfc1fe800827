import Prove.Auto.Programs.Principles
import Prove.Auto.Engine.Writing
import Prove.Auto.Moves.Laws

/-! The forms in which a specification is proved: with the user's names unfolded, and by indices if the program has them. -/

namespace Prove.Auto.Programs
open Lean Meta

def ruleName : Name := `postconditions

abbrev ProofM := OptionT AutoM

/-- Runs tactics, and proves each goal that they leave as `prove` does at its position. -/
def inOrder (goal : MVarId) (text : String) (prove : Nat → MVarId → ProofM Script) : ProofM Script := do
  let cases ← OptionT.mk (goal.withContext (casesAfter goal text ruleName))
  return .step text (← cases.mapIdxM fun index case => return (case, ← case.goal.withContext (prove index case.goal))) ruleName

def thenEach (goal : MVarId) (text : String) (prove : MVarId → ProofM Script) : ProofM Script := inOrder goal text fun _ => prove

/-- Likewise, but goes on with the goal itself if the tactics fail. -/
def perhaps (goal : MVarId) (text : String) (prove : MVarId → ProofM Script) : ProofM Script := goal.withContext do
  let some cases ← liftM (m := AutoM) (if text.isEmpty then pure none else casesAfter goal text ruleName) | prove goal
  return .step text (← cases.mapM fun case => return (case, ← case.goal.withContext (prove case.goal))) ruleName

/-- `simp only` with the lemmas, if there are any. -/
def simpOnly (lemmas : Array String) (location := " at *") : String :=
  if lemmas.isEmpty then "" else s!"simp only{bracketed lemmas}{location}"

/-- What turns a test into a proposition, and a string or the whole of an array into its list. -/
private def plainForms : List (Name × List String) := [
  (``Array.all, ["Array.all_eq_true'", "Array.all_eq_false'"]), (``Array.any, ["Array.any_eq_true'", "Array.any_eq_false'"]),
  (``List.all, ["List.all_eq_true", "List.all_eq_false"]), (``List.any, ["List.any_eq_true", "List.any_eq_false"]),
  (``List.range, ["List.mem_range"]), (``List.range', ["List.mem_range'_1"]),
  (``Array.empty, ["Array.empty"]), (``Array.mkEmpty, ["Array.mkEmpty_eq"]),
  (``Array.take, ["Array.take"]), (``Array.drop, ["Array.drop"]), (``List.elem, ["List.elem_iff"]),
  (``Decidable.decide, ["decide_eq_true_eq"]), (``BEq.beq, ["beq_iff_eq"]), (``bne, ["bne_iff_ne"]),
  (``ite, ["if_true", "if_false"]), (``Nat.min, ["Nat.min_eq_min"]), (``Nat.max, ["Nat.max_eq_max"]),
  (``Bool.false, ["Bool.false_eq_true", "false_implies", "true_implies", "false_iff", "not_false_eq_true", "true_and", "and_true"]),
  (``Bool.true, ["true_iff", "iff_true", "true_implies"]), (``and, ["Bool.and_eq_true"]), (``or, ["Bool.or_eq_true"]), (``Int.ofNat, ["Int.ofNat_eq_natCast"]),
  (``Exists, ["not_exists", "not_and"]), (``List.contains, ["List.contains_iff_mem"]), (``Array.contains, ["Array.contains_iff_mem"]),
  (``String, ["String.toList_ofList", "String.toList_append", "String.toList_push", "String.toList_map", "String.toList_empty"]),
  (`String.length, ["← String.length_toList"]), (``String.isEmpty, ["String.isEmpty_iff", "← String.toList_eq_nil_iff"]),
  (``String.all, ["String.all_bool_eq", "String.all_prop_eq", "List.all_eq_true", "List.all_eq_false"]),
  (``String.any, searched), (``String.contains, searched), (``String.startsWith, ["String.startsWith_string_iff"]),
  (``Array.foldl, ["← Array.foldl_toList", "← List.sum_eq_foldl"]), (``List.foldl, ["← List.sum_eq_foldl"]),
  (``Array.sum, ["← Array.sum_toList"]), (``Array.count, ["← Array.count_toList"]), (``Array.countP, ["← Array.countP_toList"]),
  (``Array.extract, ["Array.toList_extract", "List.extract_eq_take_drop", "List.drop_zero", "Nat.sub_zero"]),
  (``Array.filter, ["Array.toList_filter", "← Array.toList_inj (ys := Array.filter _ _)", "← Array.length_toList (xs := Array.filter _ _)"]),
  (``Array.map, ["Array.toList_map"]), (``Array.reverse, ["Array.toList_reverse"])]
  ++ spellings.map fun (name, equation) => (name, [equation])
where
  searched := ["String.contains_bool_eq", "String.contains_prop_eq", "String.contains_char_eq", "List.any_eq_true",
    "List.any_eq_false", "decide_eq_true_eq"]

/-- The user's definitions that only give a name to something. -/
def plainDefinitions (terms : Array Expr) : AutoM (Array Name) := do
  (← definitionsIn terms).filterM fun name => return !(← isRecursiveDefinition name)

/-- The arguments of `simp only` that unfold the user's names and write tests as propositions. -/
def openingLemmas (formulas : Array Expr) : AutoM (Array String) := do
  let definitions ← plainDefinitions formulas
  let used := (formulas ++ (← definitions.mapM (writtenBody ·))).flatMap (·.getUsedConstants)
  return (← definitions.mapM (nameText ·)) ++ (← lemmasFor plainForms used)

/-- The target goes first, since a hypothesis that it mentions cannot be rewritten. -/
def opened (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := do
  let simplify (location : String) (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := goal.withContext do
    perhaps goal s!"simp only{bracketed (← openingLemmas (← formulas goal))}{location}" prove
  simplify "" goal <| (simplify " at *" · fun goal => do
    -- `simp` leaves the copies inside instances as they are.
    let left ← (← plainDefinitions #[← targetOf goal]).mapM (nameText ·)
    perhaps goal (if left.isEmpty then "" else s!"dsimp +instances only{bracketed left}") prove)

/-- What says of the elements of a sequence which positions they have. -/
private def indexForms : List (Name × List String) := [
  (``List.instMembership, ["List.forall_mem_iff_forall_getElem", "List.exists_mem_iff_exists_getElem"]),
  (``Array.instMembership, ["Array.forall_mem_iff_forall_getElem", "Array.exists_mem_iff_exists_getElem"]),
  (``List.Pairwise, ["List.pairwise_iff_getElem"]), (``List.Nodup, ["List.Nodup", "List.pairwise_iff_getElem"]),
  (``List.reverse, ["List.ext_getElem_iff (l₂ := List.reverse _)", "List.getElem_reverse", "List.length_reverse", "ne_eq", "true_and"]),
  (``List.take, ["List.getElem_take", "List.length_take", "Nat.lt_min"]),
  (``List.zipIdx, ["List.getElem_zipIdx", "List.length_zipIdx", "Nat.zero_add"]),
  (``Array.zipIdx, ["Array.getElem_zipIdx", "Array.size_zipIdx", "Nat.zero_add"]),
  (``Array.zip, ["Array.getElem_zip", "Array.size_zip", "Nat.lt_min"]),
  (``List.tail, ["List.getElem_tail", "List.length_tail"]),
  (``List.zip, ["List.getElem_zip", "List.length_zip", "Nat.lt_min"]),
  (``Array.toList, ["Array.getElem_toList", "Array.getElem!_toList", "Array.getElem?_toList", "Array.length_toList"])]

def indicesIn (terms : Array Expr) : Array Expr := distinct <| (subterms terms).filterMap fun t =>
  if t.isAppOfArity ``GetElem?.getElem! 8 || t.isAppOfArity ``GetElem?.getElem? 7 then t.appArg!
  else if t.isAppOfArity ``GetElem.getElem 8 then t.getArg! 6 else none

/-- Whether the terms, or the definitions behind them, read a sequence at an index that varies. -/
def hasIndices (terms : Array Expr) : AutoM Bool := do
  let bodies ← (← definitionsIn terms).mapM (writtenBody ·)
  let isPaired (p : Expr) := p.getUsedConstants.any [``List.zip, ``Array.zip, ``List.zipIdx, ``Array.zipIdx].contains
  return (indicesIn (terms ++ bodies)).any (·.nat?.isNone) || (terms ++ bodies).any isPaired

/-- States the goal in one way, as `∀ i, i < a.size → P a[i]!`, so that its parts and the program have the same terms. -/
def byIndices (tree : Tree) (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := goal.withContext do
  let used := (← formulas goal).flatMap (·.getUsedConstants)
  let slices ← [(``List.drop, inSuffix), (``Array.extract, inSlice)].filterMapM fun (name, principle) => do
    if used.contains name then some <$> principle.cite tree else pure none
  let turned := if used.contains ``List.drop && used.contains ``List.take then #["List.take_drop"] else #[]
  perhaps goal (simpOnly (turned ++ slices)) fun goal => do
    perhaps goal (simpOnly (← lemmasFor indexForms used)) fun goal => do
      let isChecked := (← formulas goal).any (·.getUsedConstants.contains ``GetElem.getElem)
      perhaps goal (if isChecked then simpOnly #["← getElem!_pos", "exists_prop"] else "") prove

end Prove.Auto.Programs
