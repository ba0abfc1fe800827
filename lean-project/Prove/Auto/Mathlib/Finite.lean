import Prove.Auto.Mathlib.Confinement
import Prove.Auto.Mathlib.Notions

/-!
Statements that are finite, but not written so that Lean can evaluate them. Each quantifier and each set gets a range, and
what cannot be computed becomes a search. The kernel does the rest.
-/

namespace Prove.Auto
open Lean Meta

/-- The functions of a set that can be computed once it is a `Finset`. -/
private def measures : List (Name × Nat) :=
  [(`Set.ncard, 2), (`Set.encard, 2), (`Set.Finite, 2), (`Set.Infinite, 2), (`InfSet.sInf, 3), (`SupSet.sSup, 3)]

/-- With the type of each set that is written out, since nothing else says whether it is a `Set` or a `Finset`. -/
private def claimText (e : Expr) : MetaM String := termText <| e.replace fun t =>
  let isLiteral := t.isAppOfArity ``Insert.insert 5 || t.isAppOfArity ``Singleton.singleton 4 || t.isAppOfArity ``EmptyCollection.emptyCollection 2
  if isLiteral then some (t.setOption `pp.analysis.needsType true) else none

private def isDecidable (p : Expr) : MetaM Bool := do
  let decision ← observing? (synthInstance (mkApp (mkConst ``Decidable) p))
  return decision.any (!·.getUsedConstants.contains ``Classical.propDecidable)

/-- Whether `∃ x, guard ∧ …` has a decision procedure as soon as the rest has one. -/
private def hasRange (x : Expr) (guard? : Option Expr) : MetaM Bool := do
  let type ← whnfR (← typeOf x)
  if type.isAppOf `Set then return false
  isFintype type <||> guard?.toArray.anyM fun guard => do
    isDecidable (← mkAppM ``Exists #[← mkLambdaFVars #[x] (mkAnd guard (mkConst ``True))])

/-- It marks a quantifier over `ℕ` whose witness is to be searched for. -/
private def isEverything (p : Expr) : Bool := (membership? p).any (·.1.isAppOf `Set.univ)

/-- A form of `∃ x, p` with a range, and the proof that they are equivalent. With `searching`, that may be all of `ℕ`. -/
private def boundedExists (laws : Array String) (x p : Expr) (searching : Bool) : OptionT AutoM (String × String) := do
  let (name, type, body) := (← termText x, ← whnfR (← typeOf x), ← claimText p)
  let guarded (proof : String) := s!"exists_congr fun {name} => (and_iff_right_of_imp {proof}).symm"
  let some range ← OptionT.lift (confinement laws x p).run | do
    guard (searching && isNatType type)
    return (s!"∃ {name} ∈ (Set.univ : Set ℕ), {body}", guarded "fun _ => trivial")
  let some element := type.app1? `Set | return (s!"∃ {name} ∈ {range.set}, {body}", guarded s!"(by {range.proof})")
  let finite := s!"fun h => ({range.set}).finite_toSet.subset (show ∀ a ∈ {name}, a ∈ {range.set} by revert h; {range.proof})"
  return (s!"∃ {name} : Finset {← argumentText element}, (fun {name} : {← termText type} => {body}) {name}",
    s!"({guarded finite}).trans Set.exists_finite_iff_finset")

/-- The same function of the same set, written with a range. The least of a set of naturals needs none. -/
private def boundedSet (laws : Array String) (e x : Expr) : OptionT AutoM String := do
  let (set, name) := (e.appArg!, ← termText x)
  let p ← mkAppM ``Membership.mem #[set, x]
  let some range ← OptionT.lift (confinement laws x p).run | do
    guard (e.isAppOf `InfSet.sInf && isNatType (← typeOf x))
    return s!"{← claimText e} = Nat.nth (· ∈ {← exactText set}) 0 := Nat.nth_zero.symm"
  let right := s!"{headName e} \{{name} | {name} ∈ ({range.set}) ∧ {name} ∈ {← exactText set}}"
  return s!"{headName e} {← exactText set} = {right} :=\n  congrArg _ (Set.ext fun {name} => (and_iff_right_of_imp (by {range.proof})).symm)"

private def isListed (set : Expr) : Bool :=
  set.isAppOf `SetLike.coe || set.isAppOf `Finset.toSet || set.isApp && set.appArg!.isLambda &&
    set.appArg!.bindingBody!.and?.any fun (guard, _) => (membership? guard).any (·.2 == .bvar 0) && (guard.getArg! 1).isAppOf `Finset

/--
What follows the name of a fact that gives a range to the outermost binder without one. It fails if there can be none.
`bound` holds the variables of the binders around `e`, and `sign` says whether `e` has to be true, false or either.
-/
private partial def nextFact (laws : Array String) (bound : Array Expr) (sign : Int) (e : Expr) : OptionT AutoM (Option String) := do
  let opening {α} (name : Name) (type : Expr) (k : Expr → OptionT AutoM α) : OptionT AutoM α := do
    withLocalDeclD (← freshName (if name.hasMacroScopes then "x" else name.getString!)) type k
  let stating (text : String) : OptionT AutoM (Option String) := do
    return some s!"{← bindersText (bound.filter (mentions e))} : {text}"
  let first (parts : List (Int × Expr)) := parts.findSomeM? fun (sign, part) => nextFact laws bound sign part
  match e.cleanupAnnotations with
  | mkApp2 (.const ``Exists _) type (.lam name _ body _) => opening name type fun x => do
    let p := body.instantiate1 x
    let guard? := p.and?.map (·.1)
    if guard?.any isEverything then return ← nextFact laws (bound.push x) (-1) p
    if ← isProp type <||> hasRange x guard? then return ← nextFact laws (bound.push x) sign p
    let (right, proof) ← boundedExists laws x p (sign ≥ 0)
    stating s!"({← claimText e}) ↔ {right} :=\n  {proof}"
  | .forallE name type body _ =>
    if !body.hasLooseBVars then return ← first [(-sign, type), (sign, body)]
    opening name type fun x => do
      let p := body.instantiate1 x
      if ← isProp type <||> hasRange x (p.arrow?.map (·.1)) then return ← nextFact laws (bound.push x) sign p
      let (right, proof) ← boundedExists laws x (mkNot p) (sign < 0)
      stating s!"({← claimText e}) ↔ ¬{right} :=\n  not_exists_not.symm.trans (not_congr ({proof}))"
  | .lam name type body _ =>
    if !body.hasLooseBVars then nextFact laws bound 0 body
    else opening name type fun x => nextFact laws (bound.push x) 0 (body.instantiate1 x)
  | .app (.const ``Not _) p => first [(-sign, p)]
  | mkApp2 (.const ``And _) p q | mkApp2 (.const ``Or _) p q => first [(sign, p), (sign, q)]
  | e =>
    if measures.contains (headName e, e.getAppNumArgs) && !isListed e.appArg! then
      -- The sets that its description speaks of have to be finite first.
      let hasSets := (e.appArg!.find? fun t => (t.app2? ``Exists).any (·.1.isAppOf `Set)).isSome
      return ← if hasSets then first [(0, e.appArg!)] else opening `n (e.getArg! 0) fun x => do stating (← boundedSet laws e x)
    let arguments ← e.getAppArgs.filterM fun a => return !a.isConst && ((← isProp a) || (← isData a))
    first (arguments.toList.map (0, ·))

private partial def withRanges (laws : Array String) (progress : Progress) : OptionT AutoM Progress := progress.goal.withContext do
  guard (progress.lines.size < 40)
  let stated (flags : List Name) : OptionT AutoM (Option String) := do
    withOptions (flags.foldl (·.setBool · true)) (nextFact laws #[] 1 (← targetOf progress.goal))
  let some fact ← stated [`pp.funBinderTypes, `pp.coercions.types] | return progress
  let h ← freshName "range"
  let applying (fact : String) : OptionT AutoM Progress := do
    (← progress.step s!"have {h} {fact}").rewriting (#[s!"↓{h}"] ++ laws)
  withRanges laws <| ← applying fact <|> do
    let some fact ← stated [`pp.funBinderTypes, `pp.coercions.types, `pp.numericTypes] | failure
    applying fact

/-- Unfolds the target, and gives all its binders a range. -/
def bounding (progress : Progress) : OptionT AutoM Progress := do
  let laws ← progress.goal.withContext do elementaryLaws (← targetOf progress.goal)
  withRanges laws (← progress.rewriting laws <|> pure progress)

/-- By the constant that they make computable, lemmas of the library or of our own. A search that fails leaves the kernel stuck. -/
private def programs : List (Name × String × String) := [
  (`Set.ncard, "Set.ncard_coe_finset", ""), (`Set.encard, "Set.encard_coe_eq_coe_finsetCard", ""),
  (`Set.Finite, "Finset.finite_toSet", ""), (`Nat.card, "Nat.card_eq_fintype_card", ""),
  (`setOf, "← Finset.coe_filter", ""), (`Set.ofPred, "← Finset.coe_filter", ""),
  (``Classical.propDecidable, "Finset.filter_congr_decidable", ""), (`Set.indicator, "Set.indicator_apply", ""),
  (`Nat.Prime, "primality", ": Nat.Prime = fun p => 2 ≤ p ∧ p.minFac = p := funext fun _ => propext Nat.prime_def_minFac"),
  (`SupSet.sSup, "greatest", "(s : Finset ℕ) : sSup (s : Set ℕ) = s.sup id :=
  eq_of_forall_ge_iff fun _ => by simp [csSup_le_iff' s.bddAbove]"),
  (`InfSet.sInf, "least", "(s : Finset ℕ) : sInf (s : Set ℕ) = s.min.untopD 0 := by
  obtain rfl | h := s.eq_empty_or_nonempty
  · simp
  · rw [h.csInf_eq_min', ← Finset.coe_min' h]; rfl"),
  (`Nat.nth, "counting", "(p : ℕ → Prop) [DecidablePred p] :
    Nat.nth p = fun i => ((List.range 3000).find? fun n => p n ∧ Nat.count p n = i).getD (Nat.nth p i) := by
  funext i
  cases found : List.find? _ _ with
  | none => rfl
  | some n => obtain ⟨h, rfl⟩ := of_decide_eq_true (List.find?_some found :); exact Nat.nth_count h"),
  (`Set.univ, "searching", "(p : ℕ → Prop) [DecidablePred p] :
    (∃ n ∈ Set.univ, p n) ↔ (List.range 1000).any (p ·) || @decide (∃ n, p n) (Classical.dec _) := by
  simp only [Set.mem_univ, true_and, Bool.or_eq_true, List.any_eq_true, decide_eq_true_eq]; grind only")]

private def computing (progress : Progress) : OptionT AutoM Progress := do
  let used := (← targetOf progress.goal).getUsedConstants
  let needed := (programs.filter (used.contains ·.1)).toArray
  let stating := (needed.filter (!·.2.2.isEmpty)).foldlM (fun progress (_, name, fact) => progress.step s!"have {name} {fact}") progress
  -- One pass, since a search names the term that it replaces.
  stating >>= (·.rewriting (needed.map (·.2.1)) " +singlePass") <|> pure progress

/-- The kernel can compute with none of these. -/
private def isAnalytic (name : Name) : Bool := [`Real, `Complex, `Filter, `Cardinal, `Polynomial].contains name.getRoot

/-- How many values a small type has, found without listing them. -/
private partial def valuesIn? (type : Expr) : Option Nat := do
  let count ← match type.getAppFnArgs with
    | (``Bool, #[]) => some 2
    | (``Fin, #[n]) | (`ZMod, #[n]) => n.nat?.filter (· > 0)
    | (``Prod, #[a, b]) => pure ((← valuesIn? a) * (← valuesIn? b))
    | (`Finset, #[a]) => pure (2 ^ (← valuesIn? a))
    | _ => do let (a, b) ← type.arrow?; pure ((← valuesIn? b) ^ (← valuesIn? a))
  guard (count ≤ 5000)
  return count

/-- Whether the kernel could go through all values of the goal's variables. -/
private def hasFewCases : MetaM Bool := do
  let variables ← (← locals).filterM (not <$> isProof ·)
  return ((← variables.mapM (typeOf ·)).mapM valuesIn?).any (·.foldl (· * ·) 1 ≤ 5000)

def finiteForms : Rule where
  name := `finiteForms
  least := 1
  moves goal := sandboxed <| Option.toArray <$> OptionT.run do
    guard !(← invitesInduction goal <&&> not <$> Array.isEmpty <$> locals)
    let statement ← statementOf goal
    let bodies ← (← definitionsIn #[statement]).mapM (writtenBody ·)
    guard !(bodies.push statement).any (·.getUsedConstants.any isAnalytic)
    let start : Progress := { goal }
    let start ← if (← locals).isEmpty then pure start else start.step s!"revert {← termsText (← locals)}"
    let finished ← computing (← bounding start)
    if (← targetOf finished.goal).isTrue then return Move.plain (joined "\n" finished.lines) 1
    -- The closers evaluate what needs no new range, unless it is over subsets or functions.
    let isOverCollections ← pure ((← formulas goal).any (subset? `Finset · |>.isSome)) <||> pure (!start.lines.isEmpty) <&&> hasFewCases
    guard (finished.lines.size > start.lines.size || isOverCollections)
    let decide := "set_option synthInstance.maxSize 2000 in\nset_option maxRecDepth 100000 in\ndecide +kernel"
    return Move.plain (joined "\n" (finished.lines.push decide)) 1

/-- A statement with few cases goes to the kernel whole, before it is taken apart. Its later forms would only fail the same way. -/
def closedFiniteForms : Rule :=
  { finiteForms with moves := fun goal => do
      if ← pure (← read).played.isEmpty <&&> hasFewCases then (·.getD #[]) <$> bounded 2500 (finiteForms.moves goal)
      else return #[] }

/-- A set is finite, bounded and no larger than the range that it is confined to. -/
def confinedSets : Rule where
  name := `confinedSets
  moves goal := Option.toArray <$> OptionT.run do
    let target ← targetOf goal
    let size := (comparisonOn? isNatType target).bind fun (relation, a, _) =>
      if relation == .le && a.isAppOfArity `Set.ncard 2 then some a else none
    guard (size.isSome || [`Set.Finite, `BddAbove, `BddBelow].any target.isAppOf)
    let set := (size.getD target).appArg!
    withLocalDeclD (← freshName "x") (← whnf (← typeOf set)).bindingDomain! fun x => do
      let p ← mkAppM ``Membership.mem #[set, x]
      let range ← confinement (← elementaryLaws p) x p
      let (finite, inside) := (s!"({range.set}).finite_toSet", s!"fun {← termText x} => by rw [Finset.mem_coe]; {range.proof}")
      if size.isSome then return .plain s!"refine (Set.ncard_le_ncard ({inside}) {finite}).trans ?_\nrw [Set.ncard_coe_finset]" 0
      let law := if target.isAppOf `BddAbove then "bddAbove.mono" else if target.isAppOf `BddBelow then "bddBelow.mono" else "subset"
      return .plain s!"exact {finite}.{law} {inside}" 0

/-- Replaces a finite set that a hypothesis describes by a filter of the range that its description confines it to. -/
def describedSets : Rule where
  name := `describedSets
  moves _ := do
    (← descriptions).filterMapM fun ⟨given, set, type, predicate⟩ => do withLocalDeclD (← freshName "x") type fun x => OptionT.run do
      let p := predicate.beta #[x]
      let (range, n, h) := (← confinement (← elementaryLaws p) x p, ← termText x, ← termText given)
      return .plain s!"obtain rfl : {← termText set} = ({range.set}).filter fun {n} => {← exactText p} := by
  ext {n}
  rw [{h}, Finset.mem_filter, iff_and_self]
  {range.proof}
clear {h}" 0

end Prove.Auto
