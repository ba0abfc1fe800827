import Prove.Audit.Tactics

/-! The corners of a type: zero, one, the empty set, the empty type, a constant function. -/

namespace Prove.Audit
open Lean Meta Elab

structure Corner where
  text : String
  term : Expr

private def isSigned (type : Expr) : Bool := [``Int, `Rat, `Real].any type.isConstOf

def isNumber (type : Expr) : Bool := isSigned type || [``Nat, `PNat, `NNReal, `Complex].any type.isConstOf

/-- Whether a witness says nothing. One is a usual choice for a real constant, and for a whole number it is not. -/
def Corner.isTrivial (corner : Corner) : MetaM Bool := do
  let type ← inferType corner.term
  return ["0", "∅", "[]", "⊥", "Empty", "Unit"].contains corner.text || corner.text.startsWith "fun _ =>" ||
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
  if type.isSort then return ["Empty", "Unit"]
  if (← isClass? type).isSome then return ["inferInstance"]
  if let .forallE _ domain range _ := type then
    let constants ← withLocalDeclD `x domain fun x => firstTwo (range.instantiate1 x)
    let identity := if isNumber domain && isNumber range then ["fun n => n"] else []
    return if domain.isConstOf ``Empty then ["nofun"] else constants.map (s!"fun _ => {·}") ++ identity
  match type.getAppFn.constName?.getD .anonymous with
  | ``Nat => return ["0", "1", "2"]
  | ``Int => return ["0", "1", "-1"]
  | `Rat | `Real => return ["0", "1", "-1", "1 / 2"]
  | ``Bool => return ["false", "true"]
  | ``Option => return ["none"]
  | ``List => return "[]" :: (← firstTwo type.appArg!).map (s!"[{·}]")
  | `Set => return ["∅", "Set.univ"] ++ (← singletons type.appArg!)
  | `Finset => return "∅" :: (← singletons type.appArg!)
  | `SimpleGraph => return ["⊥", "⊤"]
  | ``Prod =>
    let seconds ← firstTwo type.appArg!
    return (← firstTwo (type.getArg! 0)).flatMap fun first => seconds.map (s!"({first}, {·})")
  | _ =>
    let numerals := (← cornersAmong type ["0", "1"]).map (·.text)
    return if numerals.isEmpty then ["default"] else numerals

def cornersOf (type : Expr) : AuditM (List Corner) := do cornersAmong type (← textsFor type)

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

/-- The least values that conditions such as `3 ≤ x` may allow. -/
def nearBounds (x : Expr) (conditions : List Expr) : List String :=
  let bounds := conditions.filterMap fun condition => do
    let (a, b) ← compared? condition
    if a.consumeMData == x then b.consumeMData.nat? else if b.consumeMData == x then a.consumeMData.nat? else none
  ((bounds.filter (· > 0)).flatMap fun bound => [toString bound, toString (bound + 1)]).take 4

end Prove.Audit
