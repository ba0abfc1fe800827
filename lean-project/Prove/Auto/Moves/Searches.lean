import Prove.Auto.Moves.Move

/-! What it means that a search of the library, such as `find?`, has found something or nothing. -/

namespace Prove.Auto
open Lean Meta

private def outcomes : List (Name × List Name) := [
  (``List.find?, [`List.find?_eq_none, `List.find?_eq_some_iff_getElem]),
  (``Array.find?, [`Array.find?_eq_none, `Array.find?_eq_some_iff_getElem]),
  (``List.findIdx?, [`List.findIdx?_eq_none_iff, `List.findIdx?_eq_some_iff_getElem]),
  (``Array.findIdx?, [`Array.findIdx?_eq_none_iff, `Array.findIdx?_eq_some_iff_getElem]),
  (``List.findSome?, [`List.findSome?_eq_none_iff, `List.findSome?_eq_some_iff]),
  (``List.lookup, [`List.lookup_eq_none_iff, `List.lookup_eq_some_iff]),
  (`List.idxOf?, [`List.idxOf?_eq_none_iff, `List.idxOf?_eq_some_iff]),
  (``List.getLast?, [`List.getLast?_eq_none_iff, `List.getLast?_eq_some_iff]),
  (`List.max?, [`List.max?_eq_none_iff, `List.max?_eq_some_iff]),
  (`List.min?, [`List.min?_eq_none_iff, `List.min?_eq_some_iff])]

def searchFunctions : List Name := outcomes.map (·.1)

/-- For `find?`, by the function that makes its list. -/
private def ranges : List (Name × List Name) := [
  (``List.range, [`List.find?_range_eq_none, `List.find?_range_eq_some]),
  (``List.range', [`List.find?_range'_eq_none, `List.find?_range'_eq_some])]

/-- A list that is made from positions is best spoken of by them. -/
private def byPosition : List Name := [`List.forall_mem_iff_forall_getElem, `Array.forall_mem_iff_forall_getElem]

/-- A case for each outcome, with what it says of the list. -/
def searches : Rule where
  name := `searches
  moves goal := do
    let calls ← (← closedSubterms goal).filterM fun t =>
      return t.hasFVar && (outcomes.lookup (headName t)).isSome && (← typeOf t).isAppOf ``Option
    (calls.extract 0 2).mapM fun call => do
      let (h, found) := (← freshName "h", ← freshName "found")
      let isIndexed := call.getUsedConstants.any [`List.zipIdx, `Array.zipIdx, ``List.zip].contains
      let inRange := if call.isAppOf ``List.find? then ranges.lookup (headName call.appArg!) else none
      let laws ← existing ((inRange <|> outcomes.lookup (headName call)).getD [] ++ if isIndexed then byPosition else [])
      -- A `match` does not read back as the same term.
      let text ← if ← (subterms #[call]).anyM (isMatcherApp ·) then pure s!"{headName call} .."
        else withOptions (·.setBool `pp.funBinderTypes true) (termText call)
      let places := (← locationOf goal call.occurs).getD ""
      return .rewriting s!"generalize {h} : {text} = {found}{places}
obtain _ | {found} := {found} <;> simp only{bracketed laws} at {h}" 0

/-- Lean's library has no lemma for a loop that leaves early. -/
private def loopAsSearch := "{α β : Type} (l : List α) (f : α → Option β × Unit → Id (ForInStep (Option β × Unit)))
    (h : ∀ x, (f x (none, ())).run matches .done (some _, _) | .yield (none, _)) :
    forIn l (none, ()) f =
      pure ((l.find? fun x => (f x (none, ())).run.value.1.isSome).bind fun x => (f x (none, ())).run.value.1, ()) := by
  induction l with
  | nil => rfl
  | cons x l ih =>
    have := h x
    simp only [List.forIn_cons, List.find?_cons]
    split at this <;> simp_all [Id.run, bind, ForInStep.value]"

/-- A `for` loop that changes no variable, and may `return`, is a `find?`. -/
def earlyExits : Rule := .normalization `earlyExits fun goal => do
  let isSearch (t : Expr) := t.isAppOfArity ``ForIn.forIn 8 && t.appFn!.appArg!.isAppOfArity ``Prod.mk 4
    && ((t.appFn!.appArg!).getArg! 1).getAppFn.constName?.any [``Unit, ``PUnit].contains
  let some location ← locationOf goal (·.find? isSearch |>.isSome) | return #[]
  let name ← freshName "search"
  let laws := (← existing [`Std.Legacy.Range.forIn_eq_forIn_range']) ++ #["← Array.forIn_toList", toString name]
  let branches := #["Id.run", "ForInStep.value", "Prod.fst", "Option.isSome"].map ("apply_ite " ++ ·)
  let lines := #[s!"have {name} {loopAsSearch}", s!"simp (disch := grind) only{bracketed laws}{location}", s!"clear {name}",
    s!"simp{bracketed (branches.push "Std.Legacy.Range.size")}{location}"]
  return #[joined "\n" lines]

/-- With these, `simp` writes a `for` loop that never leaves early as a fold. -/
def asFold : String := "simp [← apply_ite pure, ← apply_ite ForInStep.yield, ← List.range_eq_range']"

/-- Any other `for` loop is a fold too. If it may leave early, its accumulator says whether it has. -/
def loops : Rule := .normalization `loops fun goal => do
  let isLoop (t : Expr) := t.isAppOfArity ``ForIn.forIn 8 && (t.getArg! 0).isConstOf ``Id && !(t.getArg! 1).isConstOf ``Lean.Loop
  let some location ← locationOf goal (·.find? isLoop |>.isSome) | return #[]
  let laws ← existing [`List.forIn_eq_foldlM, `List.idRun_foldlM, `Array.forIn_eq_foldlM, `Array.idRun_foldlM]
  return #[asFold ++ location, s!"simp{bracketed laws}{location}"]

end Prove.Auto
