import Prove.Audit.Walk

/-! Terms that Lean gives a value outside the domain that they have on paper, and the values that take them there. -/

namespace Prove.Audit
open Lean Meta

/-- A term is as on paper if `guard` holds. -/
private structure Hazard where
  guard : Expr
  /-- What it does otherwise. -/
  effect : String
  /-- It is reported even if no values are found that reach it. -/
  isLikely := false
  /-- It matters in a limit too. -/
  isLasting := false
  /-- It is reached by the smallest sizes, as `log n` and `1 / n` are. On paper those go without saying. -/
  isSlight := false
  /-- A floor on paper means just that. -/
  isRounding := false

private def isWhole (type : Expr) : Bool := type.isConstOf ``Nat || type.isConstOf ``Int

private def operands? (term : Expr) (operator : Name) : Option (Expr × Expr × Expr) :=
  if term.isAppOfArity operator 6 then some (term.getArg! 0, (term.getArg! 4).consumeMData, (term.getArg! 5).consumeMData)
  else none

private def zeroLike (term : Expr) : MetaM Expr := do mkNumeral (← inferType term) 0

private def zeroDivisor (divisor : Expr) : MetaM (List Hazard) := do
  let type ← instantiateMVars (← inferType divisor)
  if divisor.nat?.any (· > 0) || !isNumber type then return []
  return [{ guard := ← mkAppM ``Ne #[divisor, ← zeroLike divisor], effect := "divides by zero", isSlight := !isWhole type }]

/-- Division of whole numbers, where a fraction seems to be meant. -/
private def rounding (a b : Expr) (effect : String) : MetaM Hazard :=
  return { guard := ← mkAppM ``Dvd.dvd #[b, a], effect, isLikely := b.nat?.isNone, isLasting := true, isRounding := a.hasFVar }

/-- The quotients of whole numbers that a sum or a product is made of. -/
private partial def quotientsIn (term : Expr) : List (Expr × Expr) :=
  if let some (_, a, b) := operands? term ``HDiv.hDiv then [(a, b)]
  else match [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul].findSome? (operands? term) with
    | some (_, a, b) => quotientsIn a ++ quotientsIn b
    | none => []

private partial def summands (term : Expr) : List Expr :=
  match [``HAdd.hAdd, ``HSub.hSub].findSome? (operands? term) with
  | some (_, a, b) => [a, b] ++ summands a
  | none => []

/-- In a complete lattice every set has its bounds. -/
private def bounds (type set : Expr) (isAbove : Bool) : MetaM (List Hazard) := do
  unless isNumber type do return []
  let empty : Hazard := { guard := ← mkAppM `Set.Nonempty #[set], effect := "is taken over an empty set, which gives 0" }
  let unbounded : Hazard :=
    { guard := ← mkAppM (if isAbove then `BddAbove else `BddBelow) #[set], effect := "is taken over an unbounded set, which gives 0" }
  -- Zero is the least upper bound of no natural numbers.
  return if type.isConstOf ``Nat then [if isAbove then unbounded else empty] else [empty, unbounded]

private def appliesVariable (term : Expr) : Bool := (term.find? fun part => part.isApp && part.getAppFn.isFVar).isSome

private def counts (term : Expr) : Bool := term.getUsedConstants.any [`Set.ncard, `Finset.card, `Nat.card, `Nat.count].contains

/-- Whether it is made from a sequence that may be any, or is a ratio of two counts. One that wraps around is bounded. -/
private def mayBeUnbounded (function : Expr) : Bool :=
  let ratio := (function.find? (·.isAppOfArity ``HDiv.hDiv 6)).bind (operands? · ``HDiv.hDiv)
  if function.getUsedConstants.any [`Int.fract, `Real.sin, `Real.cos].contains then false
  else if counts function then ratio.any fun (_, a, b) => counts a && counts b
  else function.isFVar || appliesVariable function

/-- Whether a term is on the side of a comparison where it has to be large. -/
private def mustBeLarge (site : Site) (term : Expr) : Bool := site.comparison.any fun comparison =>
  let isLess := [``LE.le, ``LT.lt].any comparison.isAppOf
  let isGreater := [``GE.ge, ``GT.gt].any comparison.isAppOf
  (compared? comparison).any fun (a, b) => isLess && term.occurs b || isGreater && term.occurs a

private def hazardsOf (site : Site) (term : Expr) : MetaM (List Hazard) := do
  let last := term.getAppArgs.back?.getD term |>.consumeMData
  let type := (term.getAppArgs[0]?.getD term).consumeMData
  if let some (_, a, b) := operands? term ``HSub.hSub then
    unless type.isConstOf ``Nat do return []
    let isFirstTerm := !site.inside.isEmpty && site.comparison.isNone && b.nat?.isSome
    return [{ guard := ← mkLE b a, effect := "is a subtraction of natural numbers that stops at 0", isSlight := isFirstTerm }]
  if let some (_, a, b) := operands? term ``HDiv.hDiv then
    if b.isAppOf ``Nat.gcd then return []
    let isFraction := isWhole type && (a.nat?.any (fun n => n == 1 || b.nat?.isSome) || b.nat?.isNone && site.isInLimit b)
    let rounded ← if isFraction then pure [← rounding a b "is a division of whole numbers that rounds down"] else pure []
    return rounded ++ (← zeroDivisor b)
  match term.getAppFn.constName?.getD .anonymous, term.getAppNumArgs with
  | ``HMod.hMod, 6 | ``Inv.inv, 3 => zeroDivisor last
  | ``Nat.cast, 3 | ``Int.cast, 3 =>
    if isWhole type then return []
    (quotientsIn last).mapM fun (a, b) => rounding a b "rounds the quotient down before the cast"
  | ``HPow.hPow, 6 =>
    -- As in `n ^ (1 + o n)`, which is meant for large `n`.
    let base := term.getArg! 4
    unless (term.getArg! 1).isConstOf `Real && base.hasFVar && appliesVariable last do return []
    return [{ guard := ← mkLT (← mkNumeral type 1) base, effect := "has a base of 1 or less, so a small term in the exponent cannot help", isSlight := true }]
  | ``Int.toNat, 1 => return [{ guard := ← mkLE (← zeroLike last) last, effect := "turns a negative number into 0" }]
  | `Real.log, 1 | `Real.logb, 2 =>
    return [{ guard := ← mkLT (← zeroLike last) last, effect := "is the logarithm of a number that is not positive", isSlight := true }]
  | `Real.sqrt, 1 => return [{ guard := ← mkLE (← zeroLike last) last, effect := "is the root of a negative number, which gives 0", isSlight := true }]
  | `ZMod, 1 => return (← zeroDivisor last).map ({ · with effect := "is `ℤ`, which is infinite" })
  | `SupSet.sSup, 3 => bounds type last true
  | `InfSet.sInf, 3 => bounds type last false
  | `iSup, 4 => bounds type (← mkAppM `Set.range #[last]) true
  | `iInf, 4 =>
    if isNumber type && (← isProp (term.getArg! 1)) then
      let effect := s!"is 0 wherever `{← oneLine (term.getArg! 1)}` fails, and the infimum around it takes in those zeros"
      return [{ guard := term.getArg! 1, effect, isLikely := true }]
    bounds type (← mkAppM `Set.range #[last]) false
  | `Set.ncard, 2 => return [{ guard := ← mkAppM `Set.Finite #[last], effect := "counts an infinite set, which gives 0" }]
  | `Filter.limsup, 5 | `Filter.liminf, 5 =>
    unless type.isConstOf `Real && mustBeLarge site term && mayBeUnbounded (term.getArg! 3) do return []
    let guard ← mkAppM `BddAbove #[← mkAppM `Set.range #[term.getArg! 3]]
    return [{ guard, effect := s!"is taken in `{← oneLine type}`, so it is 0 if it should be infinite", isLikely := true }]
  | `tsum, _ =>
    unless isNumber type && term.getAppNumArgs > 4 do return []
    return [{ guard := ← mkAppM `Summable (term.getAppArgs.extract 4 term.getAppNumArgs), effect := "is the sum of a series that diverges, which gives 0" }]
  | _, _ => return []

private def variablesOf (term : Expr) : Array Expr := (collectFVars {} term).fvarIds.map .fvar

/-- Whether a variable says which structure is meant, and not which of its members. -/
private def isStructural (x : Expr) : MetaM Bool := do
  let type ← inferType x
  return type.isSort || (← isClass? type).isSome

/-- The variables of a guard, and those that hypotheses link them to, with these hypotheses. -/
private def bearingOn (guard : Expr) : MetaM (Array Expr) := do
  let all := (← getLCtx).getFVars
  let mut kept := variablesOf guard
  for _ in all do
    let before := kept.size
    for x in all do
      let type ← instantiateMVars (← inferType x)
      let mentioned := variablesOf type
      if kept.contains x then kept := kept ++ mentioned.filter (!kept.contains ·)
      else if ← isProof x then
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
  withLCtx {} #[] (byCorners (mkNot (claim.instantiateLevelParams levels (levels.map fun _ => .zero)))).run

/-- Whether the guard and all that bears on it are about whole numbers. -/
private def isComputable (guard : Expr) (bearing : Array Expr) : MetaM Bool := do
  let isAboutWhole (claim : Expr) := claim.isApp && isWhole (claim.getArg! 0)
  pure (isAboutWhole guard) <&&> bearing.allM fun x => do
    let type ← instantiateMVars (← inferType x)
    return isWhole type || isAboutWhole type

/-- Whether the comparison holds wherever the guard fails. It may not rest on the claim that it is a part of. -/
private def holdsAnyway (site : Site) (guard comparison : Expr) : AuditM Bool := do
  let known ← (← getLCtx).getFVars.filterM fun x => do
    let type ← instantiateMVars (← inferType x)
    return !((← isProof x) && site.isPicked type && (type.find? (·.isForall)).isSome)
  let claim ← mkForallFVars known (← mkArrow (mkNot guard) comparison)
  if claim.hasFVar then return false
  let simp := s!"intros; simp_all{← simpArguments #[guard]} <;> "
  withLCtx {} #[] do return (← (firstProof claim [simp ++ "first | positivity | linarith", simp ++ "grind"] 600).run).isSome

/-- A slight hazard over whole numbers matters only if it lets a value be picked, or may make a comparison fail. -/
private def isHarmless (site : Site) (hazard : Hazard) : AuditM Bool := do
  unless hazard.isSlight do return false
  if ← (variablesOf hazard.guard).anyM fun x => (·.isConstOf `Real) <$> inferType x <&&> pure (!site.picked.contains x) then return false
  if site.isAssumed then return true
  if site.isPicked hazard.guard then return false
  let some comparison := site.comparison | return true
  -- An added constant that may be any makes up for the first values.
  let hasSlack := (compared? comparison).any fun (a, b) => (summands a ++ summands b).any site.picked.contains
  pure hasSlack <||> holdsAnyway site hazard.guard comparison

/-- That a definition has no extremum at size 0 is no news. -/
private def atProperSizes (site : Site) (term : Expr) (guard : Expr) : MetaM Expr := do
  unless !site.inside.isEmpty && [`InfSet.sInf, `SupSet.sSup, `iInf, `iSup].any term.isAppOf && guard.isAppOf `Set.Nonempty do return guard
  let sizes ← (variablesOf guard).filterM fun x => (·.isConstOf ``Nat) <$> inferType x
  sizes.foldrM (fun size guard => do mkArrow (← mkLT (mkNatLit 1) size) guard) guard

private def examine (site : Site) (term : Expr) (isNew : String → AuditM Bool) (hazard : Hazard) : OptionT AuditM Finding := do
  let (bearing, isGlance) := (← bearingOn hazard.guard, (← readThe Context).isGlance)
  guard (hazard.isLasting || !bearing.any site.limits.contains)
  guard (!isGlance || (← isComputable hazard.guard bearing))
  guard (← OptionT.lift (firstProof hazard.guard ["omega", "positivity"] 150).run).isNone
  if ← OptionT.lift (isHarmless site hazard) then failure
  let evidence ← OptionT.lift (reaching (← atProperSizes site term hazard.guard)).run
  guard (evidence.isSome || hazard.isLikely && !isGlance)
  if !isGlance && (← OptionT.lift (within 1500 (followsFromHypotheses hazard.guard))) then failure
  let ending := (evidence.bind (·.values)).elim "" (s!", at `{·}`")
  -- Terms that fail in one way at the same values have one cause.
  guard (ending.isEmpty || (← OptionT.lift (isNew (hazard.effect ++ ending))))
  return { kind := "junk-value", message := s!"`{← oneLine term}`{site.describe} {hazard.effect}{ending}" }

private def hasWholeHazard (term : Expr) : Bool :=
  term.getUsedConstants.any [``instSubNat, ``Nat.instDiv, ``Int.instDiv, ``Int.toNat].contains

/-- A theorem that `isProved` is no test of the definitions under it. If its docstring `hasFloor`, rounding is meant. -/
def junkValues (statement : Expr) (isProved hasFloor : Bool) : AuditM (List Finding) := do
  let search := findAll statement hasWholeHazard fun site term isNew => do
    if isProved && !site.inside.isEmpty then return []
    let hazards := (← hazardsOf site term).filter (!hasFloor || !·.isRounding)
    if hazards.isEmpty then return []
    unless ← isNew s!"{← oneLine term} {site.isInLimit term}" do return []
    return (← (hazards.firstM (examine site term isNew)).run).toList
  -- What a glance finds is not lost if the tactics use up the budget on other terms.
  let glanced ← withReader ({ · with isGlance := true }) search
  if (← read).isGlance then return glanced else return (glanced ++ (← search)).eraseDups

end Prove.Audit
