import Prove.Auto.Mathlib.Notions

/-! Steps that lose nothing, and put Mathlib's notions in terms of logic and arithmetic. -/

namespace Prove.Auto
open Lean Meta

private def definingLemmasIn (formula : Expr) : List Name :=
  (subterms #[formula]).toList.flatMap fun t =>
    if t.isAppOfArity ``Membership.mem 5 && (t.getArg! 1).isAppOf `Set then
      (membershipLemmas.lookup (headName (t.getArg! 3))).getD []
    else (definingLemmas.lookup (headName t)).getD []

private def unfoldNotions (goal : MVarId) : AutoM (Option String) := do
  let some location ← locationOf goal (fun p => !(definingLemmasIn p).isEmpty) | return none
  return s!"simp only{bracketed (← existing ((← formulas goal).toList.flatMap definingLemmasIn).eraseDups)}{location}"

/-- From `h : ∀ x, f (a * x + b) = right` in a field, replaces `f` by `right` at `(x - b) / a`. -/
private def bySolving (h : String) (x left right : Expr) : OptionT MetaM String := do
  let .app f argument := left | failure
  let type ← typeOf x
  guard (f.isFVar && !mentions right f && isField type && argument != x && (← typeOf argument) == type)
  let (⟨linear, denominator⟩, unknowns) := (Fraction.read argument).run #[x]
  guard (unknowns.size == 1 && linear.degree == 1)
  let root := Fraction.of (.monomial [0] denominator - .constant (linear.coefficient [])) (linear.coefficient [0])
  let (value, name, function) := (← root.toTerm type #[x], ← termText x, ← termText f)
  let proof := s!"funext fun {name} => (congrArg {function} (by ring1)).trans ({h} {← argumentText value})"
  return s!"obtain rfl : {function} = fun {name} => {← exactText (right.replaceFVar x value)} := {proof}"

/-- Replaces a function or a set by what a hypothesis says it is at every point. -/
private def substitutions : AutoM (Array String) := do
  (← hypotheses).filterMapM fun h => do forallTelescope (← typeOf h) fun xs body => do
    let name ← termText h
    if let some (left, right) := body.iff? then
      let isSet := left.isAppOfArity ``Membership.mem 5 && (left.getArg! 1).isAppOf `Set && xs == #[left.appArg!]
      if isSet && (left.getArg! 3).isFVar && !mentions right (left.getArg! 3) then
        let set ← termText (left.getArg! 3)
        return s!"obtain rfl : {set} = \{{← termText xs[0]!} | {← termText right}} := Set.ext {name}\nclear {name}"
    let some (_, left, right) := body.eq? | return none
    let tidying := s!"clear {name}\ntry beta_reduce at *"
    if let #[x] := xs then
      if let some text ← (bySolving name x left right).run then return s!"{text}\n{tidying}"
    let f := left.getAppFn
    unless f.isFVar && left.getAppArgs == xs && !mentions right f && (xs.size == 1 || xs.size == 2) do return none
    let extensionality := if xs.size == 1 then "funext" else "funext₂"
    return s!"obtain rfl : {← termText f} = _ := {extensionality} {name}\n{tidying}"

/-- Moves casts down to the variables. -/
private def pushCasts (goal : MVarId) : AutoM (Option String) := do
  let pushable (t : Expr) := (anyCast? t).any fun inner =>
    inner.int?.isSome || (anyCast? inner).isSome || (anyOperation? inner).any fun (operator, _, _) =>
      operator == .add || operator == .mul || operator == .pow
  return (← locationOf goal fun p => (subterms #[p]).any pushable).map ("push_cast" ++ ·)

private def listedMembers (goal : MVarId) : AutoM (Array String) := do
  let target ← targetOf goal
  let isListed := target.isAppOfArity ``Membership.mem 5 && target.appArg!.hasFVar && (target.getArg! 1).isAppOf `Finset
  return if isListed then #["simp only [Finset.mem_insert, Finset.mem_singleton, Prod.mk.injEq]"] else #[]

private def subtypes (goal : MVarId) : AutoM (Array String) := do
  let location ← locationOf goal fun p => (p.find? fun t => (t.app1? `Nat.card).any (·.isAppOf ``Subtype)).isSome
  return location.toArray.map (s!"simp only [{subtypeSize}]{·}")

/-- A set of pairs that is described by their two parts is described by the pairs themselves. -/
private def pairs : AutoM (Array String) := do
  (← hypotheses).filterMapM fun h => do forallTelescope (← typeOf h) fun xs body => OptionT.run do
    let (#[x, y], some (_, pair)) := (xs, body.iff?.bind (membership? ·.1)) | failure
    guard (pair.isAppOfArity ``Prod.mk 4 && pair.getArg! 2 == x && pair.appArg! == y)
    let name ← termText h
    return s!"replace {name} (p : {← termText (← typeOf pair)}) := {name} p.1 p.2\nsimp only [Prod.mk.eta] at {name}"

/-- What holds of each value of a function is said of each argument. -/
private def images : AutoM (Array String) := do
  (← hypotheses).filterMapM fun h => do
    let .forallE _ _ (.forallE _ premise _ _) _ ← typeOf h | return none
    unless premise.isAppOf ``Exists do return none
    let laws := "forall_exists_index, and_imp, forall_apply_eq_imp_iff, forall_eq_apply_imp_iff, forall_apply_eq_imp_iff₂"
    return s!"simp only [{laws}] at {← termText h}"

/-- Writes a factorial with a smaller one of the goal. -/
private def factorials (goal : MVarId) : AutoM (Array String) := do
  let arguments := ((← closedSubterms goal).filterMap (·.app1? `Nat.factorial)).filter (·.hasFVar)
  let exceeds (a b : Expr) :=
    let ((m, i), (n, j)) := (splitOffset a, splitOffset b)
    m == n && j < i && i ≤ 6
  let some a := arguments.find? fun a => arguments.any (exceeds a) | return #[]
  return (← locationOf goal (mkApp (mkConst `Nat.factorial) a).occurs).toArray.map (s!"simp only [Nat.factorial_succ]{·}")

/-- The `Finset` of a set is a variable that a hypothesis describes, which is the form that other rules know. -/
private def finsets (goal : MVarId) : AutoM (Array String) := do
  let some t := (← closedSubterms goal).find? (·.isAppOfArity `Set.toFinset 3) | return #[]
  let (set, text) := (← exactText (t.getArg! 1), s!"Set.toFinset {← exactText (t.getArg! 1)}")
  return #[s!"have {← freshName "h"} : ∀ x, x ∈ {text} ↔ x ∈ {set} := fun _ => Set.mem_toFinset
generalize {text} = {← freshName "S"} at *"]

/-- A case of a split often leaves a closed claim that fails, so the hypotheses have to contradict one another. -/
private def falseTargets (goal : MVarId) : AutoM (Array String) := do
  let closed := (conjuncts (← targetOf goal)).filter fun p => !p.hasFVar && (anyComparison? p).any fun (_, a, b) => a.int?.isSome && b.int?.isSome
  return if ← closed.anyM fun p => (· == -2) <$> truthOf p then #["exfalso"] else #[]

private def projections (goal : MVarId) : AutoM (Array String) := do
  let isProjection (t : Expr) := [``Prod.fst, ``Prod.snd].any (t.isAppOfArity · 3) && t.appArg!.isAppOf ``Prod.mk
  return (← locationOf goal fun p => (subterms #[p]).any isProjection).toArray.map (s!"dsimp only{·}")

/-- A case for each element of a list that an unknown is among, where the goal cannot be evaluated. -/
private def listedCases (goal : MVarId) : AutoM (Array String) := do
  unless ((← targetOf goal).find? isField).isSome do return #[]
  (← hypotheses).filterMapM fun h => OptionT.run do
    let some (set, element) := membership? (← typeOf h) | failure
    let size := ((subterms #[set]).filter (·.isAppOfArity ``Insert.insert 5)).size + 1
    guard (element.hasFVar && !set.hasFVar && 1 < size && size ≤ 24 && (← typeOf set).isAppOf `Finset)
    let (name, pattern) := (← termText h, if element.isFVar then "rfl" else "⟨rfl, rfl⟩")
    return s!"simp only [Finset.mem_insert, Finset.mem_singleton, Prod.mk.injEq] at {name}
rcases {name} with {joined " | " (.replicate size pattern)}
all_goals try (norm_num; done)"

def mathlibNormalizations : Array Rule := #[
  .normalization `subtypes subtypes, .normalization `pairs fun _ => pairs,
  .normalization `listedMembers listedMembers, .normalization `substitutions fun _ => substitutions,
  .normalization `images fun _ => images, .normalization `factorials factorials, .normalization `finsets finsets,
  .normalization `notions (Option.toArray <$> unfoldNotions ·), .normalization `falseTargets falseTargets,
  .normalization `projections projections, .normalization `listedCases listedCases,
  .normalization `pushCasts (Option.toArray <$> pushCasts ·)]

/-- Puts the number that a hypothesis gives a term in its place, where arithmetic would not see that. -/
def knownValues : Rule where
  name := `knownValues
  moves goal := do
    (← hypotheses).filterMapM fun h => OptionT.run do
      let some (type, t, value) := (← typeOf h).eq? | failure
      guard ((isNumberType type || isField type) && t.isApp && t.hasFVar && ((Fraction.read t).run #[]).2 == #[t])
      guard (((Fraction.read value).run #[]).2.isEmpty && !(anyOperation? t).any (·.1 == .mod))
      let location ← OptionT.mk (locationOf goal t.occurs (return (← hypotheses).erase h))
      return .plain s!"simp only [{← termText h}]{location}" 0

/-- States an equation or a divisibility in `ℕ` without the subtraction or the division that an induction step would lose. -/
def strongerClaims : Rule := .normalization `strongerClaims fun goal => do
  let some (relation, left, right) := comparisonOn? isNatType (← targetOf goal) | return #[]
  let some (operator, a, b) := operation? right | return #[]
  unless ← invitesInduction goal <&&> Array.isEmpty <$> definitionsIn #[← targetOf goal] do return #[]
  let remainder (e : Expr) := mkAppM ``HMod.hMod #[e, left]
  let claim ← match relation, operator with
    | .eq, .sub => mkEq (← mkAdd left b) a
    | .eq, .div => if b.nat?.isSome then mkEq (← mkMul b left) a else return #[]
    | .dvd, .sub => if left.nat?.isSome then mkEq (← remainder a) (← remainder b) else return #[]
    | _, _ => return #[]
  unless (← counterexamples (← mkForallFVars (← testableLocals) claim) 12).found.isEmpty
    || (← dataVariables).size > (← numberVariables goal).size do return #[]
  return #[s!"suffices {← termText claim} by omega"]

/-- Drops the only hypothesis, a lower bound, if tests show that an equation or a divisibility does not need it. -/
def needlessBounds : Rule := .normalization `needlessBounds fun goal => do
  let (#[h], target) := (← hypotheses, ← targetOf goal) | return #[]
  let isBound := (comparison? (← typeOf h)).any fun (relation, a, n) => (relation == .lt || relation == .le) && a.nat?.isSome && n.isFVar
  unless isBound && (anyComparison? target).any (fun (relation, _) => relation == .eq || relation == .dvd) do return #[]
  unless (← read).definitions.isEmpty && (← invitesInduction goal) do return #[]
  unless ← passesTests (← mkForallFVars (← dataVariables) target) 8 do return #[]
  return #[s!"clear {← termText h}"]

/-- Counts a variable from its lower bound, if the target recurses on a predecessor of it. -/
def predecessors : Rule := .normalization `predecessors fun goal => do
  let lowered := (subterms #[← targetOf goal]).filter fun t => isNatSubtraction t && t.appFn!.appArg!.isFVar && t.appArg!.nat?.isSome
  if lowered.isEmpty || !(← read).definitions.isEmpty || !(← invitesInduction goal) then return #[]
  let openings ← lowered.mapM fun t => return s!"obtain ⟨{← termText t.appFn!.appArg!},"
  return ((← shift.moves goal).filter fun move => move.cost ≤ 1 && openings.any (move.text.startsWith ·)).map (·.text)

/-- The values of several unknowns are found together, so those stay in one goal. -/
def conjunctions : Rule := .normalization `conjunctions fun goal => do
  let parts := conjuncts (← targetOf goal)
  let isSolution := parts.all fun p => p.eq?.any fun (_, x, value) => x.isFVar && !value.hasFVar
  return if parts.size > 1 && !isSolution then #["and_intros"] else #[]

end Prove.Auto
