import Prove.Auto.Programs.Forms
import Prove.Auto.Moves.Closers
import Prove.Auto.Moves.Normalization
import Prove.Auto.Moves.Words

/-! Goals about arrays, lists and strings that need no invariant. Most are left to `grind`. -/

namespace Prove.Auto.Programs
open Lean Meta

private def beats := 2500

/-- Each read at an index costs `grind` a split, so a second try gets more of them, and a third gets more time too. -/
def byGrind (tree : Tree) (goal : MVarId) (tries := 2) : ProofM Script := .mk <| goal.withContext do
  let formulas ← formulas goal
  let definitions ← (← definitionsIn formulas).filterM fun name => return !(← isReducible name)
  -- What a helper guarantees stands in the place of its definition.
  let guarantees := (← relevantLemmas definitions).filter (!·.given)
  let stated ← guarantees.flatMapM fun { name, .. } => return (← getConstInfo name).type.getUsedConstants
  let used := formulas.flatMap (·.getUsedConstants) ++ stated
  let hints := (← (definitions.filter (!stated.contains ·)).mapM (nameText ·))
    ++ (← guarantees.mapM fun { name, .. } => ("! " ++ ·) <$> nameText name) ++ (← lawsFor used)
  let all := (← lawsFor used (dear := true)) ++ (← lemmasFor byIndex used)
  let isOfPlaces := !(indicesIn formulas).isEmpty || [``List.Pairwise, ``List.Nodup].any formulas[0]!.isAppOf
  let more := if isOfPlaces then all else all.filter (!·.endsWith "_iff_getElem")
  let second : Closer := { name := `grind, tactic := "grind (splits := 30)", hints := hints ++ more, beats }
  -- The laws can use up the limits where none is needed.
  let bare := Closer.plain `grind 1500 (← definitions.mapM (nameText ·))
  let linear := if ← overwhelmsOmega (subterms formulas) then #[] else #[Closer.plain `omega 300]
  let attempts := #[linear, #[.plain `grind 1500 hints], #[bare, second], #[{ second with hints, beats := 9000 }]]
  closeWith tree.outcomes goal (attempts.extract 0 (1 + tries)).flatten
where
  byIndex := [(``List.instMembership, ["List.mem_iff_getElem"]), (``Array.instMembership, ["Array.mem_iff_getElem"])]

/-- It relates two places, such as `k` and `n - 1 - k`, so that each instance would call for another. -/
def relatesPlaces (p : Expr) : Bool := (subterms #[p]).any fun t =>
  let indices := (indicesIn #[t]).filter (·.hasLooseBVars)
  t.isEq && indices.size > 1 && indices.any (!·.isBVar)

private def updates : List (Name × List String) := [
  (``Array.set!, ["Array.set!_eq_setIfInBounds", "Array.getElem?_setIfInBounds", "Array.size_setIfInBounds"]),
  (``Array.setIfInBounds, ["Array.getElem?_setIfInBounds", "Array.size_setIfInBounds"]),
  (``Array.push, ["Array.getElem?_push", "Array.size_push"]),
  (``List.set, ["List.getElem?_set", "List.length_set"]),
  (``HAppend.hAppend, ["List.getElem?_append", "List.getElem?_singleton", "List.length_append", "List.length_singleton"])]

private def reads : List Name := [`Array.getElem!_eq_getD, `Array.getD_eq_getD_getElem?, `List.getElem!_eq_getElem?_getD]

/-- Reads through the updates of a sequence first, which leaves `grind` only the cases of the indices. -/
private def afterUpdates (tree : Tree) (goal : MVarId) : ProofM Script := do
  let lemmas ← lemmasFor updates (← targetOf goal).getUsedConstants
  guard (!lemmas.isEmpty && !(indicesIn #[← targetOf goal]).isEmpty)
  thenEach goal (simpOnly (lemmas ++ (← existing reads))) fun goal => .mk <|
    closeWith tree.outcomes goal #[{ name := `grind, tactic := "grind (splits := 30) only", hints := #["Option.getD_some"], beats }]

/-- The values at which `∀ k, …` reads at one of the `indices`. -/
private def instancesAt (universal : Expr) (indices : Array Expr) : MetaM (Array Expr) :=
  forallBoundedTelescope universal (some 1) fun ks body => do
    let offsets := (indicesIn #[body]).filterMap fun index => do
      let (.add, a, b) ← operation? index | none
      (if a == ks[0]! then some b else if b == ks[0]! then some a else none).filter fun c => !c.hasLooseBVars && !mentions c ks[0]!
    return indices ++ (← (offsets.extract 0 1).flatMapM fun offset => indices.mapM (mkSub · offset))

private def introduced (goal : MVarId) (prove : MVarId → ProofM Script) : ProofM Script := perhaps goal "intros" fun goal => do
  if (← targetOf goal).not?.any (·.isForall) then thenEach goal s!"intro {← freshName "h"}" prove else prove goal

/-- The places that a goal is about: its indices, or else its variables. -/
private def placesIn (goal : MVarId) : AutoM (Array Expr) := do
  let indices := (indicesIn (← formulas goal)).filter (!·.hasLooseBVars)
  return (← if indices.isEmpty then Array.reverse <$> natVariables goal else pure indices).extract 0 5

/-- `grind`, with the hypotheses about all indices replaced by their instances at those of the goal. -/
private def byInstances (tree : Tree) (goal : MVarId) : ProofM Script := introduced goal fun goal => do
  let universal ← (← hypotheses).filterM fun h => return (← typeOf h) matches .forallE _ (.const ``Nat _) ..
  let places ← placesIn goal
  guard (!universal.isEmpty && !places.isEmpty)
  let facts ← universal.flatMapM fun h => do
    let type ← typeOf h
    let seconds := if type.bindingBody! matches .forallE _ (.const ``Nat _) .. then places.map (#[·]) else #[#[]]
    (← instancesAt type places).flatMapM fun i => (seconds.erase #[i]).mapM fun j => return s!":= {← termsText (#[h, i] ++ j)}"
  guard (0 < facts.size && facts.size ≤ 60)
  thenEach goal s!"{← statements facts}\nclear {← termsText universal}" fun goal => afterUpdates tree goal <|> byGrind tree goal

/-- What holds of all elements can lead `grind` astray where it is not needed. -/
private def byParticulars (tree : Tree) (goal : MVarId) : ProofM Script := do
  let isGeneral (p : Expr) := (p.find? fun t => t.isForall && !t.isArrow || t.isAppOf ``List.Pairwise || t.isAppOf ``List.Perm).isSome
  let general ← (← hypotheses).filterM (isGeneral <$> typeOf ·)
  guard (!general.isEmpty && !isGeneral (← targetOf goal))
  thenEach goal s!"clear {← termsText general}" (byGrind tree · 1)

/-- `grind` finds no witness that occurs in arithmetic alone, so the numbers of the goal are tried. -/
private def byWitness (tree : Tree) (goal : MVarId) : ProofM Script := do
  guard ((← targetOf goal).getForallBody.isAppOf ``Exists)
  perhaps goal "intros" fun goal => do
    let some (.const ``Nat _, property) := (← targetOf goal).app2? ``Exists | failure
    let lengths ← (← (← dataVariables).filterM fun x => return (← typeOf x).isAppOf ``List).mapM (mkAppM ``List.length #[·])
    let numbers := (← natVariables goal).reverse.extract 0 3 ++ lengths.extract 0 2
    let candidates ← numbers.flatMapM fun n => return #[n, ← mkAdd n (mkNatLit 1)]
    let mayFit (n : Expr) : AutoM Bool := do
      return (← counterexamples (← mkForallFVars (← testableLocals) (property.beta #[n])) 20).found.isEmpty
    let fitting ← candidates.filterM (mayFit ·)
    -- The witness may differ from case to case, so the goal is denied of them all.
    let denial ← freshName "denial"
    let facts ← fitting.mapM fun n => return s!":= not_exists.1 {denial} {← argumentText n}"
    thenEach goal s!"refine Classical.byContradiction fun {denial} => ?_\n{← statements facts}" (byGrind tree ·)
      <|> fitting.toList.firstM fun n => do thenEach goal s!"refine ⟨{← termText n}, ?_⟩" (byGrind tree · 1)

/-- Takes the last element out of a prefix, so that what holds of the shorter prefix applies. -/
private def byLastElement (tree : Tree) (goal : MVarId) : ProofM Script := do
  let isLonger (t : Expr) := t.isAppOfArity ``List.take 3 && operation? (t.getArg! 1) matches some (.add, _, _)
  guard ((← targetOf goal).find? isLonger).isSome
  thenEach goal "simp (disch := first | omega | (simp <;> omega)) only [List.take_succ_eq_append_getElem]" fun goal =>
    byGrind tree goal <|> thenEach goal "simp [-List.take_append_getElem] at *" (byGrind tree ·)

/-- With these `simp` takes a list apart at its end, and writes elements so that they need no bound. -/
private def simplerForms : List Name :=
  [`List.range_succ, `List.pairwise_append, `Array.getElem!_eq_getD, `Array.getElem?_push, `Array.getElem?_setIfInBounds]

/-- An order that holds of a list may imply the one that is wanted. -/
private def byWeakerOrder (tree : Tree) (goal : MVarId) : ProofM Script := do
  let target ← targetOf goal
  let isAlike (p : Expr) := p.isAppOfArity ``List.Pairwise 3 && target.isAppOfArity ``List.Pairwise 3 && p.appArg! == target.appArg!
  let some h ← (← hypotheses).findM? (isAlike <$> typeOf ·) | failure
  thenEach goal s!"refine {← termText h}.imp ?_" (byGrind tree · 1)

/-- `simp` takes the first or the last index out of a range. -/
def bySimp (tree : Tree) (goal : MVarId) (tries := 2) : ProofM Script := do
  let definitions ← (← plainDefinitions (← formulas goal)).mapM (nameText ·)
  let isAtFront := (subterms #[← targetOf goal]).any fun t => t.isAppOfArity ``GetElem?.getElem! 8 && (t.getArg! 6).isAppOf ``List.cons
  let ends := if isAtFront then [`Nat.forall_lt_succ_left, `Nat.exists_lt_succ_left] else [`Nat.forall_lt_succ_right, `Nat.exists_lt_succ_right]
  thenEach goal s!"subst_vars\nsimp{bracketed (definitions ++ (← existing (ends ++ simplerForms)))} at *" fun goal => do
    let ordered ← (← hypotheses).filterM fun h => return (← typeOf h).isAppOf ``And && (← typeOf h).appArg!.isAppOf ``List.Pairwise
    unless (← targetOf goal).getUsedConstants.contains ``List.Pairwise do return ← byGrind tree goal tries
    perhaps goal (joined "\n" (← ordered.mapM fun h => return s!"have := {← termText h}.2")) fun goal =>
      perhaps goal "and_intros" fun goal => byWeakerOrder tree goal <|> byGrind tree goal tries

private def isNonlinear (p : Expr) : Bool := (subterms #[p]).any fun t => (operation? t).any fun (operator, a, b) =>
  b.hasFVar && (a.hasFVar && operator != .add && operator != .sub || operator == .pow)

/-- The general search, for a short while, where it may have an induction or a lemma to offer. -/
private def bySearch (tree : Tree) (goal : MVarId) : ProofM Script := do
  let formulas ← formulas goal
  let isDeep ← recurses formulas
  guard (isDeep || isNonlinear formulas[0]! || formulas.any (·.getUsedConstants.any searchFunctions.contains))
  .mk (forMs ((← remainingMs) / if isDeep then 2 else 3) (tree.solve goal 6))

/-- What holds of neighbours carries over to places that are further apart. -/
private def byDistance (tree : Tree) (goal : MVarId) : ProofM Script := do
  let isOfNeighbours (p : Expr) := p.isForall && (indicesIn #[p]).any fun i => i.hasLooseBVars && (operation? i).any (·.2.2.nat? == some 1)
  let #[i, j] := (indicesIn #[← targetOf goal]).filter (·.isFVar) | failure
  guard (((← formulas goal).extract 1).any isOfNeighbours)
  let later ← if ← proves "omega" (← mkLE i j) then pure j else pure i
  thenEach goal s!"induction {← termText later}" fun goal => byGrind tree goal 0 <|> byInstances tree goal

/-- The first step of the general search that says what a function of the library means. -/
private def explanation (goal : MVarId) : ProofM String :=
  [unmatched, searches, arrangements, extensionality, wordsAsNumbers].firstM fun rule => .mk do return (← rule.moves goal)[0]?.map (·.text)

/-- `grind`, on ever smaller parts of the goal. If it is `thorough`, those that are left get more time and the general search. -/
partial def byParts (tree : Tree) (thorough : Bool) (goal : MVarId) (splits := 3) : ProofM Script := goal.withContext do
  let target ← targetOf goal
  let parts (text : String) := thenEach goal text (byParts tree thorough · splits)
  if (conjuncts target).size > 1 || target.isAppOf ``Iff then
    let whole : ProofM Script := do guard !relatesPlaces target; byGrind tree goal 1
    return ← whole <|> parts (if target.isAppOf ``And then "and_intros" else "constructor")
  let smaller (goal : MVarId) := byParts tree thorough goal (splits - 1)
  let byBranches : ProofM Script := do
    guard (splits > 0 && (← branches target))
    byGrind tree goal 1 <|> thenEach goal "split" (opened · smaller)
  let byMeaning : ProofM Script := do
    guard (splits > 0)
    introduced goal fun goal => byDistance tree goal <|> do thenEach goal (← explanation goal) smaller
  let byConclusions : ProofM Script := do
    guard (target.isForall && [``And, ``Iff].any target.getForallBody.isAppOf)
    parts "intros"
  let byCounts : ProofM Script := do
    guard (target.isAppOf ``List.Perm)
    byGrind tree goal 1 <|> byMeaning
  let direct := byCounts <|> byLastElement tree goal <|> afterUpdates tree goal <|> byBranches <|> byGrind tree goal
  let isCircular := (← formulas goal).any relatesPlaces
  (if isCircular then byInstances tree goal <|> direct else direct <|> byInstances tree goal) <|> byWitness tree goal
    <|> byConclusions <|> byParticulars tree goal <|> bySimp tree goal <|> byMeaning
    <|> do guard thorough; byGrind tree goal 3 <|> bySearch tree goal

end Prove.Auto.Programs
