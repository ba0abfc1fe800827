import Prove.Audit.Tactics

/-! The corners of a type: zero, one, the empty set, the empty type, a constant function. -/

namespace Prove.Audit
open Lean Meta Elab

structure Corner where
  text : String
  term : Expr

private def isSigned (type : Expr) : Bool := [``Int, `Rat, `Real].any type.isConstOf

def isNumber (type : Expr) : Bool := isSigned type || [``Nat, `PNat, `NNReal, `Complex].any type.isConstOf

/-- Whether a witness says nothing, as one that was given does. One is a usual choice for a real constant, and for a whole number it is not. -/
def Corner.isTrivial (corner : Corner) : MetaM Bool := do
  let type ← inferType corner.term
  return corner.term.isFVar || ["0", "∅", "[]", "⊥", "Empty", "Unit"].contains corner.text || corner.text.startsWith "fun _ =>" ||
    corner.text == "1" && [``Nat, ``Int].any type.isConstOf

/-- Those of the texts that are terms of this type. -/
def cornersAmong (type : Expr) (texts : List String) : AuditM (List Corner) :=
  texts.filterMapM fun text => OptionT.run <| bounded 300 <| Term.TermElabM.run' <| Term.withoutErrToSorry do
    let term ← instantiateMVars (← Term.withSynthesize (Term.elabTermEnsuringType (← parse `term text) type))
    if term.hasMVar then throwError "its type is not known"
    return { text, term }

private partial def textsFor (type : Expr) : AuditM (List String) := do
  let type ← whnfR type
  let firstTwo (type : Expr) : AuditM (List String) := return ((← cornersAmong type (← textsFor type)).take 2).map (·.text)
  let singletons (member : Expr) : AuditM (List String) := return (← firstTwo member).map ("{" ++ · ++ "}")
  if type.isProp then return ["False", "True"]
  if type.isSort then return ["Empty", "Unit", "Fin 2", "Nat"]
  if (← isClass? type).isSome then return ["inferInstance"]
  if let .forallE _ domain range _ := type then
    let constants ← withLocalDeclD `x domain fun x => firstTwo (range.instantiate1 x)
    let growing := if (isNumber domain || domain.isAppOf ``Fin) && isNumber range then ["fun n => n", "fun n => n + 1"] else []
    return if domain.isConstOf ``Empty then ["nofun"] else constants.map (s!"fun _ => {·}") ++ growing
  match type.getAppFn.constName?.getD .anonymous with
  | ``Nat => return ["0", "1", "2"]
  | ``Int => return ["0", "1", "-1", "2"]
  | `Rat | `Real => return ["0", "1", "-1", "2", "1 / 2"]
  | `ENat | `ENNReal | `EReal => return ["0", "1", "⊤"]
  | ``Bool => return ["false", "true"]
  | ``Option => return "none" :: (← firstTwo type.appArg!).map (s!"some ({·})")
  | ``Array => return "#[]" :: (← firstTwo type.appArg!).map (s!"#[{·}]")
  | ``String => return ["\"\""]
  | `Polynomial => return ["0", "1", "Polynomial.X", "-Polynomial.X"]
  | ``List => return "[]" :: (← firstTwo type.appArg!).map (s!"[{·}]")
  | `Set => return ["∅", "Set.univ"] ++ (← singletons type.appArg!)
  | `Finset => return "∅" :: (← singletons type.appArg!) ++ ["Finset.univ"]
  | `SimpleGraph => return ["⊥", "⊤"]
  | ``Prod =>
    let seconds ← firstTwo type.appArg!
    return (← firstTwo (type.getArg! 0)).flatMap fun first => seconds.map (s!"({first}, {·})")
  | name =>
    let numerals := (← cornersAmong type ["0", "1", "2"]).map (·.text)
    unless numerals.isEmpty do return numerals
    let some (.inductInfo info) := (← getEnv).find? (← whnfD type).getAppFn.constName | return ["default"]
    unless isStructure (← getEnv) info.name && !info.isRec && (name == ``Subtype || name == `Set.Elem || (← (← read).isTheUsers name)) do
      let bare ← info.ctors.filterM fun constructor => return (← getConstInfoCtor constructor).numFields == 0
      return if bare.isEmpty then ["default"] else (bare.take 3).map (s!".{·.getString!}")
    -- All fields are at their first corner, then at their second, and so on.
    let constructor := mkAppN (mkConst info.ctors.head! (← whnfD type).getAppFn.constLevels!) (← whnfD type).getAppArgs
    let fields ← forallTelescope (← inferType constructor) fun fields _ => fields.toList.mapM fun field => do
      if ← isProof field then return ["by first | decide | simp"] else textsFor (← inferType field)
    return (List.range 3).map fun index => s!"⟨{", ".intercalate (fields.map fun texts => texts.getD index (texts.headD "_"))}⟩"

def cornersOf (type : Expr) : AuditM (List Corner) := do cornersAmong type (← textsFor type).eraseDups

/-- The last variables of this type that are in scope, and the numbers just above them. -/
def cornersInScope (type : Expr) : AuditM (List Corner) := do
  let declared := (← getLCtx).decls.toList.reverse.filterMap fun declared =>
    declared.filter fun declared => declared.type == type && !declared.userName.hasMacroScopes && !declared.isImplementationDetail
  let names := (declared.take 2).map (toString ·.userName)
  cornersAmong type (names ++ if isNumber type then names.map (s!"{·} + 1") else [])

/-- Infinitely many tuples of natural numbers, as terms in `n`: each part is at a corner or grows. -/
def familiesOf (type : Expr) : List String :=
  let growing := "n + 3"
  let rec tuples : Expr → List (List String)
    | .const ``Nat _ => [["0"], [growing], ["1"]]
    | mkApp2 (.const ``Prod _) a b => (tuples a).flatMap fun first => (tuples b).map (first ++ ·)
    | _ => []
  ((tuples type).filter fun parts => parts.length > 1 && parts.contains growing).map (s!"({", ".intercalate ·})")

/-- The two sides of a comparison. -/
def compared? (claim : Expr) : Option (Expr × Expr) := do
  let claim := claim.consumeMData
  guard ([``LE.le, ``LT.lt, ``GE.ge, ``GT.gt].any (claim.isAppOfArity · 4) || [``Eq, ``Ne].any (claim.isAppOfArity · 3))
  return (claim.appFn!.appArg!, claim.appArg!)

/-- The value that a condition such as `x = 5` or `∀ n, f n = n + 1` gives a variable. -/
def definedBy (x condition : Expr) : MetaM (Option String) :=
  forallTelescope condition fun arguments equation => do
    let some (_, a, b) := equation.consumeMData.eq? | return none
    let gives (one other : Expr) := one.consumeMData == mkAppN x arguments && !x.occurs other
    let some (_, value) := [(a, b), (b, a)].find? gives.uncurry | return none
    oneLine (← mkLambdaFVars arguments value)

/-- The last values that a condition such as `3 ≤ x`, `x ∈ Icc 2 5` or `x ⊆ s` may allow. -/
def nearBound (x condition : Expr) : MetaM (List String) := do
  let condition := condition.consumeMData
  let isPart := condition.isAppOfArity ``HasSubset.Subset 4
  let isMember := condition.isAppOfArity ``Membership.mem 5
  unless isPart || isMember || (compared? condition).isSome do return []
  let (a, b) := (condition.appFn!.appArg!.consumeMData, condition.appArg!.consumeMData)
  let some other := if a == x then some b else if b == x then some a else none | return []
  let numerals := (if isMember then other.getAppArgs.toList else [other]).filterMap (·.consumeMData.nat?)
  unless numerals.isEmpty do return numerals.flatMap fun bound => [toString bound, toString (bound + 1)]
  if isMember || x.occurs other || isNumber (← inferType x) then return []
  return [← oneLine other]

end Prove.Audit
