import Prove.File.Document

/-! Slips that often make a formal statement say something else than was meant. -/

namespace Prove
open Lean

private def usesOnNat (statement : Expr) (operator : Name) : Bool :=
  Option.isSome <| statement.find? fun part =>
    part.isAppOfArity operator 6 && (part.getArg! 0).isConstOf ``Nat &&
      ((part.getArg! 4).nat?.isNone || (part.getArg! 5).nat?.isNone)

/-- Leading implicit arguments that neither the command nor a `variable` binds. -/
private def autoBound (step : Step) (statement : Expr) : List Name :=
  let implicit := [``Parser.Term.implicitBinder, ``Parser.Term.strictImplicitBinder]
  let written := (nodes (implicit.contains ·.getKind) step.stx).map (·[1]) ++ (scopeOf step.before).varDecls.map (·.raw)
  let bound := (written.flatMap identifiers).map (·.getId)
  let mentioned := (identifiers step.stx).map (·.getId.getRoot)
  let rec leading : Expr → List Name
    | .forallE name _ body info =>
      if info.isImplicit && !bound.contains name && mentioned.contains name then name :: leading body else leading body
    | _ => []
  leading statement

def warningsOf (step : Step) (statement : Expr) : Array String :=
  (if usesOnNat statement ``HSub.hSub then #["subtraction on Nat stops at zero: 2 - 3 = 0"] else #[]) ++
  (if usesOnNat statement ``HDiv.hDiv then #["division on Nat rounds down: 1 / 2 = 0"] else #[]) ++
  (autoBound step statement).toArray.map fun name =>
    s!"`{name}` is not declared: it is auto-bound, so the statement is about every such value"

end Prove
