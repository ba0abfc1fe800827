import Prove.Auto.Engine.Script

/-! Conjectures as the headers of lemmas. -/

namespace Prove.Auto
open Lean Meta

/-- The names that a person would give to variables of a type. -/
private def customaryNames (type : Expr) : MetaM (List String) := do
  if ← isProp type then return ["h"]
  if type.isSort then return ["α", "β", "γ"]
  if type.isForall then return ["f", "g"]
  if type.isAppOf ``List then return ["xs", "ys", "zs", "ws"]
  return if isNumberType type || type.isFVar then ["x", "y", "z", "w"] else ["a", "b", "c", "d"]

/-- The binders and the conclusion. -/
private partial def signature (statement : Expr) (groups : Array (Array Name × Expr) := #[]) :
    MetaM (String × String) := do
  let .forallE _ type body _ := statement | do
    let binders ← groups.mapM fun (names, type) => do
      let text := s!"{joined " " (names.map toString)} : {← termText type}"
      if (← isClass? type).isSome then return s!" [{← termText type}]"
      return if type.isSort then s!" \{{text}}" else s!" ({text})"
    return (String.join binders.toList, ← termText statement)
  let bases ← customaryNames type
  let free ← bases.findM? fun base => return (← freshName base) == .mkSimple base
  let name ← freshName (free.getD bases.head!)
  withLocalDeclD name type fun x =>
    signature (body.instantiate1 x) <|
      if groups.back?.any (·.2 == type) then groups.modify (groups.size - 1) fun (names, _) => (names.push name, type)
      else groups.push (#[name], type)

/-- A conjecture that is ready to be proved. -/
structure Stated where
  /-- What follows the name in its header. -/
  signature : String
  type : Expr
  root : Case
  deriving Inhabited

/-- Writes a statement out and reads it back, so that what is proved is what the text says. -/
def state (statement : Expr) : AutoM (Option Stated) := withLCtx {} #[] do
  let parameters := (collectLevelParams {} statement).params.toList
  let unbound := statement.instantiateLevelParams parameters (← parameters.mapM fun _ => mkFreshLevelMVar)
  let styles := [[], [`pp.numericTypes, `pp.funBinderTypes, `pp.coercions.types], [`pp.analyze]]
  styles.findSomeM? fun flags => bounded 2000 do
    let (binders, conclusion) ←
      withOptions (flags.foldl (·.setBool · true) <| ·.setBool `pp.mvars false) (signature unbound)
    let type ← elaborate (if binders.isEmpty then conclusion else s!"∀{binders}, {conclusion}")
    guard !type.hasExprMVar
    guard (← withReducibleAndInstances (isDefEq (substitute type #[] #[]) (substitute statement #[] #[])))
    let (_, goal) ← (← mkFreshExprSyntheticOpaqueMVar type).mvarId!.introNP statement.getForallArity
    return { signature := s!"{binders} :\n    {conclusion}", type, root := ← Case.of goal }

/-- A free name made of the functions on the left of the conclusion, such as `length_insert`. -/
def lemmaName (type : Expr) : AutoM Name := do
  let conclusion := type.getForallBody
  let left := conclusion.eq?.elim (conclusion.iff?.elim conclusion (·.1)) (·.2.1)
  let definitions := (← read).definitions
  let isBare := !left.getUsedConstants.any definitions.contains
  let words ← (subterms (if isBare then #[left, type] else #[left])).filterMapM fun t => do
    unless t.isApp && t.getAppFn.isConst && t.int?.isNone && (← isInstance (headName t)) == false do return none
    if (comparison? t).isSome || (operation? t).isSome || t.isAppOf ``And || t.isEq then return none
    if (← getConstInfo (headName t)).type.getForallBody matches .sort (.succ _) then return none
    let .str parent word := (headName t).eraseMacroScopes | return none
    let operator := word.startsWith "h" && parent.toString.startsWith "H"
    return some (if operator then (word.drop 1).toString.decapitalize else word.decapitalize)
  let base := joined "_" ((distinct words).extract 0 3)
  let suffix := if words.size > 1 then "" else if words.isEmpty then "step" else
    if conclusion.isEq then "_eq" else if (comparison? conclusion).isSome then "_bound" else "_holds"
  freshName (base ++ suffix) #[(← read).reserved.componentsRev.head!]

end Prove.Auto
