import Prove.Audit.Hazards

/-! Which hazards of a statement can be reached, by which values, and whether that matters. -/

namespace Prove.Audit
open Lean Meta

/-- Whether a variable says which structure is meant, and not which of its members. -/
private def isStructural (x : Expr) : MetaM Bool := do
  let type ← inferType x
  return type.isSort || (← isClass? type).isSome

/-- The variables of a guard, and those that hypotheses link them to, with these hypotheses. That `i : Fin n` exists is one. -/
private def bearingOn (guard : Expr) : MetaM (Array Expr) := do
  let all := (← getLCtx).getFVars
  let mut kept := variablesOf guard
  for _ in all do
    let before := kept.size
    for x in all do
      let type ← instantiateMVars (← inferType x)
      let mentioned := variablesOf type
      if kept.contains x then kept := kept ++ mentioned.filter (!kept.contains ·)
      else if ← isProof x <||> pure ([``Fin, ``Subtype, `Set.Elem].any type.isAppOf) then
        if ← mentioned.anyM fun y => pure (kept.contains y) <&&> not <$> isStructural y then kept := kept.push x
    if kept.size == before then break
  return all.filter kept.contains

private def followsFromHypotheses (guard : Expr) : AuditM Bool := do
  let arguments ← simpArguments ((← (← hypotheses).mapM (inferType ·)).push guard)
  let byContradiction := s!"refine Classical.byContradiction fun _ => ?_; simp_all{arguments} <;> first | omega | linarith"
  return (← (firstProof guard [byContradiction, "grind"] 2500).run).isSome

/-- Values that provably meet the hypotheses and fail the guard. -/
private def reaching (guard : Expr) : OptionT AuditM Evidence := OptionT.mk do within (if (← read).isGlance then 40 else 900) do
  let claim ← mkForallFVars (← bearingOn guard) guard
  let levels := (collectLevelParams {} claim).params.toList
  let isThorough := (compared? guard.getForallBody).isNone
  withLCtx {} #[] (byCorners (mkNot (claim.instantiateLevelParams levels (levels.map fun _ => .zero))) isThorough).run

/-- Whether the guard and all that bears on it are about whole numbers. -/
private def isComputable (guard : Expr) (bearing : Array Expr) : MetaM Bool := do
  let isAboutWhole (claim : Expr) := claim.isApp && isWhole (claim.getArg! 0)
  pure (isAboutWhole guard) <&&> bearing.allM fun x => do
    let type ← instantiateMVars (← inferType x)
    return isWhole type || isAboutWhole type

/-- Whether the comparison holds at these values. It may not rest on the claim that it is a part of. -/
private def holdsAt (site : Site) (comparison : Expr) (xs values : Array Expr) : AuditM Bool := do
  let known ← (← getLCtx).getFVars.filterM fun x => do
    let type ← instantiateMVars (← inferType x)
    let isCircular := (← isProof x) && site.isPicked type && (comparison.occurs type || (type.find? (·.isForall)).isSome)
    return !xs.contains x && !isCircular
  -- It mostly holds without the hypotheses, which only slow `simp` down.
  [← known.filterM (not <$> isProof ·), known].eraseDups.anyM fun known => do
    let claim := (← mkForallFVars known comparison).replaceFVars xs values
    if claim.hasFVar then return false
    withLCtx {} #[] <| within 1000 (Option.isSome <$> (byCorners claim).run)

private def harmlessSamples := 3

/-- Values that reach a hazard, and at which the comparison around it is not known to hold. -/
private def mattering (site : Site) (comparison guard : Expr) : Nat → OptionT AuditM Evidence
  | 0 => failure
  | samples + 1 => do
    let evidence ← reaching guard
    let chosen ← (variablesOf guard).filterMapM fun x => do
      let name := (← x.fvarId!.getUserName).eraseMacroScopes
      let value := (evidence.choices.find? (·.name == name)).bind (·.term)
      return (value.filter fun value => !value.hasFVar).map (x, ·)
    let chosen ← chosen.filterM fun (x, value) => do isDefEq (← inferType x) (← inferType value)
    unless ← OptionT.lift (holdsAt site comparison (chosen.map (·.1)) (chosen.map (·.2))) do return evidence
    let equations ← chosen.toList.mapM fun (x, value) => mkEq x value
    mattering site comparison (mkOr guard (mkAndN equations)) samples

/-- A slight hazard over whole numbers matters only if it lets a value be picked, or may make a comparison fail. -/
private def harmfulValues (site : Site) (hazard : Hazard) (condition : Expr) : OptionT AuditM Evidence := do
  let isOverReals ← (variablesOf condition).anyM fun x => (·.isConstOf `Real) <$> inferType x <&&> pure (!site.picked.contains x)
  if !hazard.isSlight || isOverReals && hazard.kind == "junk-value" then return ← reaching condition
  guard !site.isAssumed
  if site.isPicked condition then return ← reaching condition
  let comparison ← OptionT.mk (pure site.comparison)
  -- An added constant or error term that may be any makes up for the first values.
  guard !((compared? comparison).any fun (a, b) => (summands a ++ summands b).any (site.picked.contains ·.getAppFn))
  mattering site comparison condition harmlessSamples

/-- That a definition has no extremum at size 0 is no news. -/
private def atProperSizes (site : Site) (term : Expr) (guard : Expr) : MetaM Expr := do
  unless !site.inside.isEmpty && [`InfSet.sInf, `SupSet.sSup, `iInf, `iSup].any term.isAppOf && guard.isAppOf `Set.Nonempty do return guard
  let sizes ← (variablesOf guard).filterM fun x => (·.isConstOf ``Nat) <$> inferType x
  sizes.foldrM (fun size guard => do mkArrow (← mkLT (mkNatLit 1) size) guard) guard

private def examine (site : Site) (term : Expr) (isNew : String → AuditM Bool) (hazard : Hazard) : OptionT AuditM Finding := do
  let (bearing, isGlance) := (← bearingOn hazard.guard, (← readThe Context).isGlance)
  guard (hazard.isLasting || !bearing.any site.limits.contains)
  guard (!isGlance || (← isComputable hazard.guard bearing))
  guard (← OptionT.lift (firstProof hazard.guard ["omega", "positivity", "infer_instance"] 150).run).isNone
  let evidence ← OptionT.lift (harmfulValues site hazard (← atProperSizes site term hazard.guard)).run
  guard (evidence.isSome || hazard.isLikely && !isGlance)
  if !isGlance && (← OptionT.lift (within 1500 (followsFromHypotheses hazard.guard))) then failure
  let ending := (evidence.bind (·.values)).elim "" (s!", at `{·}`")
  -- Terms that fail in one way at the same values have one cause.
  guard (ending.isEmpty || (← OptionT.lift (isNew (hazard.effect ++ ending))))
  return { kind := hazard.kind, message := s!"`{← oneLine term}`{site.describe} {hazard.effect}{ending}" }

private def hasWholeHazard (term : Expr) : Bool :=
  term.getUsedConstants.any [``instSubNat, ``Nat.instDiv, ``Int.instDiv, ``Int.toNat].contains

private def likelyBeats := 2000

/-- The budget may not last for all hazards. The likely ones have their own, and those in definitions come last. -/
private inductive Rank | likely | inStatement | inDefinition
  deriving BEq

private def rankOf (site : Site) (hazards : List Hazard) : Rank :=
  if hazards.any (·.isLikely) then .likely else if site.inside.isEmpty then .inStatement else .inDefinition

/-- A theorem that `isProved` is no test of the definitions under it. If its docstring has a floor, rounding is meant. -/
def junkValues (statement : Expr) (isProved : Bool) (docstring : String) : AuditM (List Finding) := do
  let (hasFloor, bounds) := (hasFloor docstring, if isProved then [] else boundsIn (problemIn docstring))
  let search (ranks : List Rank) := findAll statement hasWholeHazard fun site term isNew => do
    if isProved && !site.inside.isEmpty then return []
    let hazards := (← hazardsOf site term) ++ (← lostConstant site term) ++ (← unbounded bounds site term)
    let hazards := hazards.filter (!hasFloor || !·.isRounding)
    unless !hazards.isEmpty && ranks.contains (rankOf site hazards) do return []
    unless ← isNew s!"{← oneLine term} {site.isInLimit term}" do return []
    return (← (hazards.firstM (examine site term isNew)).run).toList
  -- What a glance finds is not lost if the tactics use up the budget on other terms.
  let glanced ← withReader ({ · with isGlance := true }) (search [.likely, .inStatement, .inDefinition])
  if (← read).isGlance then return glanced
  let others := (← search [.inStatement]) ++ (← search [.inDefinition])
  return (glanced ++ (← within likelyBeats (search [.likely])) ++ others).eraseDups

end Prove.Audit
