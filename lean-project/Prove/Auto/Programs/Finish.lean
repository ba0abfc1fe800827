import Prove.Auto.Engine.Writing
import Prove.Auto.Moves.Closers
import Prove.Auto.Moves.Normalization

/-! Goals about arrays, lists and strings that need no invariant: stated by indices, and left to `grind`. -/

namespace Prove.Auto.Programs
open Lean Meta

def ruleName : Name := `postconditions

abbrev ProofM := OptionT AutoM

/-- Runs tactics, and proves each goal that they leave. -/
def thenEach (goal : MVarId) (text : String) (prove : MVarId → ProofM Script) : ProofM Script := do
  let cases ← OptionT.mk (goal.withContext (casesAfter goal text ruleName))
  return .step text (← cases.mapM fun case => return (case, ← prove case.goal)) ruleName

/-- Likewise, but goes on with the goal itself if the tactics fail. -/
def tryThenEach (goal : MVarId) (text : String) (prove : MVarId → ProofM Script) : ProofM Script := do
  let some cases ← liftM (m := AutoM) (goal.withContext (casesAfter goal text ruleName)) | prove goal
  return .step text (← cases.mapM fun case => return (case, ← prove case.goal)) ruleName

/-- What turns a function of the library into a statement about indices, or a string into its list. -/
private def indexForms : List (Name × List Name) := [
  (``Array.all, [`Array.all_eq_true, `Array.all_eq_false]), (``Array.any, [`Array.any_eq_true, `Array.any_eq_false]),
  (``List.all, [`List.all_eq_true, `List.all_eq_false]), (``List.any, [`List.any_eq_true, `List.any_eq_false]),
  (``List.range, [`List.mem_range]), (``List.range', [`List.mem_range'_1]), (``List.Pairwise, [`List.pairwise_iff_getElem]),
  (``List.isPerm, [`List.isPerm_iff]), (``Array.empty, [``Array.empty]), (``Array.mkEmpty, [`Array.mkEmpty_eq]),
  (``List.find?, [`List.find?_eq_some_iff_getElem]), (``List.findIdx?, [`List.findIdx?_eq_some_iff_getElem]),
  (``Array.find?, [`Array.find?_eq_some_iff_getElem]), (``Array.findIdx?, [`Array.findIdx?_eq_some_iff_getElem]),
  (``Decidable.decide, [`decide_eq_true_eq]), (``String, [`String.toList_ofList, `String.toList_append])]

private def memberships : List Name := [`List.forall_mem_iff_forall_getElem, `List.exists_mem_iff_exists_getElem,
  `Array.forall_mem_iff_forall_getElem, `Array.exists_mem_iff_exists_getElem]

/-- The user's definitions that only give a name to something. -/
def plainDefinitions (terms : Array Expr) : AutoM (Array Name) := do
  (← definitionsIn terms).filterM fun name => return !(← isRecursiveDefinition name)

/-- The arguments of `simp only` that unfold the user's names and state the goal by indices. -/
def openingLemmas (goal : MVarId) : AutoM (Array String) := goal.withContext do
  let formulas ← formulas goal
  let definitions ← plainDefinitions formulas
  let used := (formulas ++ (← definitions.mapM (writtenBody ·))).flatMap (·.getUsedConstants)
  let library ← existing (indexForms.flatMap fun (name, lemmas) => if used.contains name then lemmas else [])
  let strings := [(`String.length, "← String.length_toList"), (`String.mk, "show String.mk = String.ofList from rfl"),
    (`String.data, "show String.data = String.toList from rfl")].filter (used.contains ·.1)
  return (← definitions.mapM (nameText ·)) ++ library ++ (strings.map (·.2)).toArray

def membershipLemmas : AutoM (Array String) := existing memberships

/-- The target goes first, since a hypothesis that it mentions cannot be rewritten. -/
def opened (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := do
  let simplify (location : String) (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := do
    tryThenEach goal s!"simp only{bracketed (← openingLemmas goal)}{location}" prove
  simplify "" goal (simplify " at *" · prove)

def byGrind (tree : Tree) (goal : MVarId) (beats : Nat) : ProofM Script := .mk <| goal.withContext do
  let formulas ← formulas goal
  let definitions ← (← definitionsIn formulas).filterM fun name => return !(← isReducible name)
  let used := formulas.flatMap (·.getUsedConstants)
  let hints := (← definitions.mapM (nameText ·)) ++ (← lawsFor used)
  let byIndex ← existing (if used.contains ``Membership.mem then [`List.mem_iff_getElem, `Array.mem_iff_getElem] else [])
  let more := (← lawsFor used (dear := true)) ++ byIndex
  closeWith tree.outcomes goal <|
    #[.plain `omega 300, .plain `grind beats hints] ++ if more.isEmpty then #[] else #[.plain `grind beats (hints ++ more)]

private def indicesIn (terms : Array Expr) : Array Expr := distinct <| (subterms terms).filterMap fun t =>
  if t.isAppOfArity ``GetElem?.getElem! 8 then t.appArg! else if t.isAppOfArity ``GetElem.getElem 8 then t.getArg! 6 else none

/-- It relates two places, such as `k` and `n - 1 - k`, so that each instance would call for another. -/
def relatesPlaces (p : Expr) : Bool :=
  (subterms #[p]).any fun t => t.isEq && ((indicesIn #[t]).filter (·.hasLooseBVars)).size > 1

private def updateLemmas : List Name := [`Array.set!_eq_setIfInBounds, `Array.getElem!_eq_getD, `Array.getD_eq_getD_getElem?,
  `Array.getElem?_setIfInBounds, `Array.size_setIfInBounds]

/-- Reads through the updates of an array first, which leaves `grind` only the cases of the indices. -/
private def afterUpdates (tree : Tree) (goal : MVarId) (beats : Nat) : ProofM Script := do
  guard ((← targetOf goal).getUsedConstants.any [``Array.set!, ``Array.setIfInBounds].contains)
  thenEach goal s!"simp only{bracketed (← existing updateLemmas)} at *" fun goal => .mk <| goal.withContext do
    closeWith tree.outcomes goal #[{ name := `grind, tactic := "grind only", hints := #["Option.getD_some"], beats }]

/-- `grind`, with the hypotheses about all indices replaced by their instances at those of the goal. -/
def byInstances (tree : Tree) (goal : MVarId) (beats : Nat) : ProofM Script := do
  guard ((← goal.withContext (formulas goal)).any relatesPlaces)
  tryThenEach goal "intros" fun goal => goal.withContext do
    let universal ← (← hypotheses).filterM fun h => return (← typeOf h) matches .forallE _ (.const ``Nat _) ..
    if universal.isEmpty then return ← byGrind tree goal beats
    let indices := ((indicesIn (← formulas goal)).filter (!·.hasLooseBVars)).extract 0 6
    let facts ← universal.flatMapM fun h => indices.mapM fun index => return s!":= {← termsText #[h, index]}"
    thenEach goal s!"{← statements facts}\nclear {← termsText universal}" fun goal =>
      afterUpdates tree goal beats <|> byGrind tree goal beats

/-- With these `simp` takes the last index out of a range, and writes elements so that they need no bound. -/
private def elementLemmas : List Name := [`Nat.forall_lt_succ_right, `Nat.exists_lt_succ_right, `Array.getElem!_eq_getD,
  `Array.getElem?_push, `Array.getElem?_setIfInBounds]

def bySimpAndGrind (tree : Tree) (goal : MVarId) (beats : Nat) : ProofM Script := do
  thenEach goal s!"subst_vars\nsimp{bracketed (← existing elementLemmas)} at *" (byGrind tree · beats)

/-- `grind`, on ever smaller parts of the goal. -/
partial def byParts (tree : Tree) (goal : MVarId) (depth := 3) : ProofM Script := goal.withContext do
  let target ← targetOf goal
  if (target.isAppOf ``And || target.isAppOf ``Iff) && relatesPlaces target then
    return ← thenEach goal "constructor" (byParts tree · depth)
  byInstances tree goal 2500 <|> byGrind tree goal 2500 <|> do
    guard (depth > 0)
    let smaller (text : String) := thenEach goal text (byParts tree · (depth - 1))
    let simplified (lemmas : Array String) := thenEach goal s!"simp{bracketed lemmas} at *" (byGrind tree · 2500)
    if target.isAppOf ``And then return ← thenEach goal "and_intros" (byParts tree · depth)
    (do guard (← branches target); thenEach goal "split" (opened · (byParts tree · (depth - 1))))
      <|> bySimpAndGrind tree goal 2500 <|> simplified #[] <|> (if target.isAppOf ``Iff then smaller "constructor" else failure)
      <|> (do guard (target.getUsedConstants.contains ``Membership.mem)
              simplified (#["-Array.mem_toList_iff"] ++ (← membershipLemmas)))

def finish (tree : Tree) (goal : MVarId) : ProofM Script := opened goal (byParts tree ·)

end Prove.Auto.Programs
