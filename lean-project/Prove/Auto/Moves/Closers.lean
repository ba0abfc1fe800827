import Prove.Auto.Moves.Laws
import Prove.Auto.Moves.Numbers
import Prove.Auto.Moves.Operations
import Prove.Auto.Moves.Predicates
import Prove.Auto.Moves.Rewriting

/-! The tactics that may finish a goal in one call. -/

namespace Prove.Auto
open Lean Meta

/-- Reverts each variable with its bound directly after it, if all have finite ranges. Gives the size of the range. -/
private def revertBounded (goal : MVarId) : AutoM (Option (String × Nat)) := do
  let target ← targetOf goal
  let hypotheses ← (← hypotheses).mapM fun h => return (h, ← typeOf h)
  if !target.hasFVar && !target.isConstOf ``False then return some ("", 1)
  let mut groups := #[]
  let mut size := 1
  let mut ignored := #[]
  for x in ← dataVariables do
    unless mentions target x || hypotheses.any (mentions ·.2 x) do continue
    let type ← typeOf x
    if type.isAppOf ``Fin || (← isSmallType type) then groups := groups.push #[x]; continue
    let bounds (p : Expr) := p.isAppOf ``Membership.mem && p.appArg! == x ||
      isNatType type && (comparison? p).any fun (relation, a, _) => a == x && (relation == .lt || relation == .le)
    let later := (← dataVariables).filter fun y => y != x && !groups.any (·.contains y)
    let candidates := hypotheses.filter fun (_, p) => bounds p && !later.any (mentions p)
    let some (h, p) := candidates.find? (onlyVariable x ·.2) <|> candidates[0]?
      | if isNumberType type || mentions target x then return none else ignored := ignored.push x; continue
    groups := groups.push #[x, h]
    let members ← if p.isAppOf ``Membership.mem then evaluate (elementsOf (p.getArg! 3)) else pure none
    size := size * (upperBound? x p <|> members.map (·.size)).getD 4
  if groups.isEmpty && !ignored.isEmpty then return none
  let others := (·.1) <$> hypotheses.filter fun (h, p) =>
    !groups.any (·.contains h) && (p.hasFVar || !p.isForall) && !ignored.any (mentions p)
  let order := groups.flatten ++ others
  let inOrder := (← locals).filter order.contains == order
  let steps := (if inOrder then #[order] else (groups.push others).reverse).filter (!·.isEmpty)
  return some (String.join (← steps.mapM fun xs => return s!"revert {← termsText xs}\n").toList, size)

/-- What has to come before `decide`, if the goal that `opening` leaves has a decision procedure. -/
private def decidableAfter (goal : MVarId) (opening : String) : AutoM (Option String) := sandboxed <| bounded 1500 do
  let (_, [left]) ← runTactics goal (opening ++ "skip") | failure
  let decidable := mkApp (mkConst ``Decidable) (← targetOf left)
  let isDecidable : AutoM Bool := left.withContext do return (← synthInstance? decidable).isSome
  if ← isDecidable then return opening
  -- A result is remembered whatever the limit on size was.
  guard (← withFreshCache (withOptions (·.set `synthInstance.maxSize (2000 : Nat)) isDecidable))
  return opening ++ "set_option synthInstance.maxSize 2000 in\n"

/-- Evaluation. The kernel gets no range that is plainly too long. -/
def deciders (goal : MVarId) (effort : Effort) : AutoM (Array Closer) := do
  let some (reverts, size) ← revertBounded goal | return #[]
  -- Outside a quantifier, as in a filter, a bound is only a test.
  let quantified := (← formulas goal).filter fun p => (p.find? fun t => t.isForall || t.isAppOf ``Exists).isSome
  let ranges := (subterms quantified).filterMap fun t => match comparison? t with
    | some (.lt, .bvar _, bound) | some (.le, .bvar _, bound) => bound.nat?
    | _ => none
  if ranges.foldl max size > 20000 then return #[]
  let predicates ← (← definitionsIn #[← targetOf goal]).filterM fun name =>
    return (← getConstInfo name).type.getForallBody.isProp && !(← isRecursiveDefinition name)
  let unfold := s!"unfold {joined " " (← predicates.mapM (nameText ·))}\n"
  let openings := if predicates.isEmpty then #[reverts] else #[reverts, reverts ++ unfold]
  let some opening ← openings.findSomeM? (decidableAfter goal) | return #[]
  let inKernel (options : String) (beats : Nat) : Closer :=
    { name := `kernelDecide, tactic := s!"{opening}{options}decide +kernel", beats }
  if effort == .high then return #[inKernel "set_option maxRecDepth 100000 in\n" 8000]
  return #[{ name := `decide, tactic := opening ++ "decide", beats := 300 }, inKernel "" 1500]

/-- A lemma that speaks of the user's functions in its premises alone is used forwards. -/
private def grindHint (name : Name) : AutoM String := do
  let type := (← getConstInfo name).type
  let definitions := (← read).definitions
  let speaks (p : Expr) := p.getUsedConstants.any definitions.contains
  return (if speaks type && !speaks type.getForallBody then "→ " else "") ++ (← nameText name)

/-- Cheap ones first. Nearly every `grind` that succeeds does so early, so only a greater effort lets it go on. -/
def closersFor (goal : MVarId) (effort : Effort) : AutoM (Array Closer) := do
  let formulas ← formulas goal
  if effort == .evaluation then return ← deciders goal effort
  let (definitions, lemmas) ← vocabulary formulas
  let rewrites := (← unfoldings definitions formulas) ++ (← (lemmas.filter (·.rewrites)).mapM (nameText ·.name))
  let terms := subterms formulas
  let folding ← foldingOf formulas
  let unfolded ← definitions.filterM fun name => not <$> isReducible name <&&> pure
    (if effort == .low then folding.unfolded.contains name else effort == .high || !folding.kept.contains name)
  let bodies ← (definitions.filter fun name => effort != .low || folding.unfolded.contains name).mapM (writtenBody ·)
  let statements ← lemmas.mapM fun { name, .. } => return (← getConstInfo name).type
  let used := distinct ((formulas ++ bodies ++ statements).flatMap (·.getUsedConstants))
  let predicates ← predicatesAmong used
  let given ← lemmas.mapM (grindHint ·.name)
  let hints := (← (unfolded ++ predicates).mapM (nameText ·)) ++ given ++ (← lawsFor used) ++ (← classLaws used)
  let simp := if formulas.size == 1 then `simp else `simp_all
  -- A closed equation may be of a type that `decide` cannot compare.
  let isClosed := formulas[0]!.isEq && !formulas[0]!.hasFVar && !(← read).definitions.isEmpty
  let hasHidden ← pure formulas[0]!.isEq <&&> formulas[0]!.getUsedConstants.anyM (isHidden ·)
  let evaluators := if isClosed then #[.plain `rfl 1000, .plain `cbv 3000] else if hasHidden then #[.plain `cbv 300] else #[]
  let arithmetic ← arithmeticHints terms
  if effort == .low then
    let linear := if ← overwhelmsOmega terms then #[] else #[Closer.plain `omega 1500]
    -- On programs `simp_all` is slow, and adds little to `grind` but the conditions of overlapping patterns.
    let isIdle ← pure (simp == `simp_all && !unfolded.isEmpty) <&&> not <$> (hasMathlib <||> unfolded.anyM (overlaps ·))
    let simplifier := if isIdle then #[] else #[Closer.plain simp 400 rewrites]
    let informed := if arithmetic.isEmpty || (← read).definitions.isEmpty then #[] else #[Closer.plain `grind 800 (hints ++ arithmetic)]
    return #[.plain `rfl 50] ++ linear ++ (← deciders goal effort) ++ evaluators
      ++ #[.plain `grind 650 hints] ++ (← derivers formulas[0]!) ++ informed ++ (← beyondTruncation goal given) ++ simplifier
  let scale := if effort == .high then 5 else 1
  let deeper ← unfolded.filterM fun name => if effort == .high then hasPatterns name else overlaps name
  let equations ← deeper.mapM fun name => return s!"{← nameText name}.eq_def"
  let extended := (#[arithmetic ++ (← lawsFor used (dear := true)), equations].filter (!·.isEmpty)).map fun more =>
    Closer.plain `grind (800 * scale) (hints ++ more)
  let closers := extended ++ #[.plain `grind (2000 * scale) hints, .plain simp (1000 * scale) rewrites]
  if effort == .medium then return closers
  return (← deciders goal effort)
    ++ closers.push { name := `grind, tactic := "grind (splits := 40) (gen := 12)", hints, beats := 8000 }

end Prove.Auto
