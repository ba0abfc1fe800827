import Prove.Audit.Walk
import Prove.Base.Syntax

/-! Terms that Lean has read in another type than the one that was meant. -/

namespace Prove.Audit
open Lean Meta

private def isField (type : Expr) : Bool := [`Rat, `Real, `Complex].any type.isConstOf

private def hasTop (type : Expr) : Bool := [`ENat, `ENNReal, `EReal, `WithTop].contains type.getAppFn.constName

/-- The letter of `c₁` or `c'`. -/
def letterOf (name : Name) : String :=
  String.ofList ((toString name.eraseMacroScopes).toList.filter fun char => !char.isDigit && !isNumericSubscript char && char != '\'')

/-- The variables that a text binds with no type, as in `∀ n, …` and `{n | …}`. -/
def untypedIn (text : Syntax) : List String :=
  let rec scan : List String → List String
    | binder :: rest =>
      let (names, after) := rest.span (·.all isIdRest)
      let isBare := match binder, after.headD "" with
        | "{", next => next == "|"
        | "(", next => [">", "≥"].contains next
        | _, next => ["∀", "∃", "∀ᶠ", "∃ᶠ", "∑'", "fun"].contains binder && next != ":"
      (if isBare then names.takeWhile (· != "in") else []) ++ scan rest
    | [] => []
  scan (tokens text).toList

/-- Whether a natural number stands only among real ones: under a cast, or as an exponent. -/
private def standsForReal (x body : Expr) : Bool :=
  let isReal (part : Expr) := (part.isAppOfArity ``Nat.cast 3 || part.isAppOfArity ``HPow.hPow 6) &&
    (part.getArg! 0).isConstOf `Real && part.appArg!.consumeMData == x
  let isBound (part : Expr) := (compared? part).any fun (a, b) => a == x && b.nat?.isSome || b == x && a.nat?.isSome
  (body.find? isReal).isSome && (body.find? isBound).isSome &&
    !(body.replace fun part => if isReal part || isBound part then mkConst ``True else none).containsFVar x.fvarId!

/-- With no type given, the `ε` of `∀ ε > 0` can become a natural number, and the `n` of `∀ n` a complex one. -/
private def variableSlip (untyped : List String) (site : Site) (name : Name) (type body : Expr) : MetaM (Option String) := do
  let (letter, isUntyped) := (letterOf name, site.inside.isEmpty && untyped.contains (toString name))
  if type.isConstOf ``Nat then
    let x := mkFVar (← mkFreshFVarId)
    let isConstant := isUntyped && ["c", "α", "β", "γ", "η", "θ", "κ", "ρ"].contains letter && standsForReal x (body.instantiate1 x)
    let isSmall := isConstant || ["ε", "δ", "eps", "epsilon"].contains letter
    return if isSmall then "is a natural number, so it cannot be small" else none
  unless isUntyped && !type.hasLooseBVars && ["n", "m", "k", "N", "i", "j"].contains letter && (isField type || hasTop type) do return none
  -- Under a floor it is meant to be real.
  if body.getUsedConstants.any [`Nat.floor, `Nat.ceil, `Int.floor, `Int.ceil].contains then return none
  return s!"has no type written, and Lean takes it from `{← oneLine type}` and not from the whole numbers"

private def operationSlip (term : Expr) : Option String := do
  let type := (← term.getAppArgs[0]?).consumeMData
  match term.getAppFn.constName, term.getAppNumArgs with
  | ``Dvd.dvd, 4 | `Even, 3 | `Odd, 3 | `Prime, 3 | `Squarefree, 3 | `IsCoprime, 4 =>
    guard (isField type)
    "is asked in a field, where any number but 0 divides any other"
  | `Summable, _ =>
    guard (type.isConstOf ``Nat)
    "is about natural numbers, so it says that all but finitely many terms are 0"
  | `Filter.limsup, 5 | `Filter.liminf, 5 =>
    if type.isProp then return "is the limit of a proposition: a bracket may be misplaced"
    guard (type.isConstOf ``Nat)
    "is taken in `ℕ`, so it is never a fraction, and it is 0 if it should be infinite"
  | `Filter.Tendsto, 5 =>
    if (term.getArg! 1).isConstOf ``Nat && term.appArg!.isAppOf `nhds then
      return "is a limit in `ℕ`, so it says that the values are constant from some point on"
    guard (hasTop (term.getArg! 1) && term.appArg!.isAppOf `Filter.atTop)
    "says that the values are `⊤` from some point on: `𝓝 ⊤` may be meant"
  | _, _ => none

/-- The variables that a term binds at its top, each with its type and its scope. -/
private def bindersAt : Expr → List (Name × Expr × Expr)
  | .forallE name type body _ => (name, type, body) :: if body.isForall then bindersAt body else []
  | term => term.getAppArgs.toList.filterMap fun | .lam name type body _ => some (name, type, body) | _ => none

/-- `untyped` are the variables of the statement that have no type written. -/
def typeSlipsAt (untyped : List String) (site : Site) (term : Expr) : MetaM (List Finding) := do
  let finding (subject slip : String) : Finding := { kind := "number-type", message := s!"`{subject}`{site.describe} {slip}" }
  let ofVariables ← (bindersAt term).filterMapM fun (name, type, body) =>
    return (← variableSlip untyped site name type.consumeMData body).map (finding (toString name.eraseMacroScopes))
  return ofVariables ++ (← (operationSlip term).toList.mapM fun slip => return finding (← oneLine term) slip)

end Prove.Audit
