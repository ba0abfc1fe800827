import Lean

/-!
A term's skeleton: its operators and values, without what two wordings of it may differ in. Those are `let`, `fun` and
`id`, types and casts, the names of bound variables, and the order of what commutes. It is an `Expr` that has no type.
-/

namespace Prove
open Lean Meta

/-- By the last part of their names, so that `Nat.add` is `Add.add`. -/
private def synonyms : List (String × String) :=
  [("hAdd", "add"), ("hSub", "sub"), ("hMul", "mul"), ("hDiv", "div"), ("ediv", "div"), ("hMod", "mod"),
   ("emod", "mod"), ("hPow", "pow"), ("npow", "pow"), ("hAppend", "append"), ("Iff", "Eq"), ("beq", "Eq"),
   ("and", "And"), ("or", "Or"), ("not", "Not"), ("bne", "Ne")]

private def associative : List String := ["add", "mul", "And", "Or", "max", "min", "gcd", "lcm", "union", "inter"]

private def operator (name : String) : Expr := mkConst (.mkSimple name)

private def operatorOf (skeleton : Expr) : String := skeleton.getAppFn.constName.toString

private def node (name : String) (parts : Array Expr) : Expr :=
  let plain (name : String) (parts : Array Expr) := mkAppN (operator name) parts
  let sorted (name : String) (parts : Array Expr) := plain name (parts.qsort Expr.lt)
  let joined (name : String) (parts : Array Expr) :=
    sorted name (parts.flatMap fun part => if operatorOf part == name then part.getAppArgs else #[part])
  match name, parts with
  | "ofNat", #[part] | "cast", #[part] | "decide", #[part] => part
  | "succ", #[part] => joined "add" #[part, mkRawNatLit 1]
  | "ge", _ => plain "le" parts.reverse
  | "gt", _ => plain "lt" parts.reverse
  | "Eq", _ => sorted "Eq" parts
  | "Ne", _ => plain "Not" #[sorted "Eq" parts]
  | _, _ => if associative.contains name then joined name parts else plain name parts

/-- Whether a definition only passes its arguments on, as `id`, `∘` and `setOf` do. -/
private def isPlumbing (name : Name) : MetaM Bool := do
  let some (.defnInfo { value, .. }) := (← getEnv).find? name | return false
  if (← getProjectionFnInfo? name).any (·.fromClass) then return false
  lambdaTelescope value fun _ body => return body.getUsedConstants.isEmpty

partial def withoutPlumbing (term : Expr) : MetaM Expr := do
  let term ← whnfCore term.consumeMData
  if term.isAppOfArity ``Membership.mem 5 then
    let set ← withoutPlumbing (term.getArg! 3)
    if set.isLambda then return ← withoutPlumbing (set.app term.appArg!)
  let .const name levels := term.getAppFn | return term
  unless ← isPlumbing name do return term
  withoutPlumbing ((← instantiateValueLevelParams (← getConstInfo name) levels).beta term.getAppArgs)

/-- The variables of `scope` stay themselves, and all others are made alike. -/
partial def skeletonOf (scope : LocalContext) (term : Expr) : MetaM Expr := withIncRecDepth do
  checkSystem "skeleton"
  let term ← withoutPlumbing term
  let arguments : MetaM (Array Expr) := do
    let parameters := (← getFunInfoNArgs term.getAppFn term.getAppNumArgs).paramInfo
    let shown := (term.getAppArgs.zip parameters).filter fun (_, parameter) => parameter.isExplicit && !parameter.isProp
    shown.mapM (skeletonOf scope ·.1)
  match term.getAppFn with
  | .lam .. => lambdaTelescope term fun _ body => skeletonOf scope body
  | .forallE name domain body kind => withLocalDecl name kind domain fun bound => do
    let body ← skeletonOf scope (body.instantiate1 bound)
    if ← isProp domain then return node "Or" #[node "Not" #[← skeletonOf scope domain], body]
    return node "Forall" #[body]
  | .const (.str _ name) _ => return node ((synonyms.lookup name).getD name) (← arguments)
  | .fvar id => return mkAppN (if scope.contains id then .fvar id else operator "variable") (← arguments)
  | .proj _ index whole => return node s!"field{index}" (#[← skeletonOf scope whole] ++ (← arguments))
  | other => return other

/-- Whether it is a lone variable or a literal, which no answer is blamed for holding. -/
partial def isValue (skeleton : Expr) : Bool :=
  !skeleton.isApp ||
    ["neg", "ofScientific", "cons", "mk"].contains (operatorOf skeleton) && skeleton.getAppArgs.all isValue

def isQuantified (skeleton : Expr) : Bool :=
  ["Forall", "Exists"].contains (operatorOf skeleton) && skeleton.isApp && skeleton.appArg!.isApp

/-- `a + c` counts as a part of `a + b + c`. -/
def isPartOf (part whole : Expr) : Bool :=
  let isAmong (other : Expr) :=
    associative.contains (operatorOf part) && operatorOf other == operatorOf part &&
      part.getAppArgs.toList.isSublist other.getAppArgs.toList
  (whole.find? fun other => other == part || isAmong other).isSome

end Prove
