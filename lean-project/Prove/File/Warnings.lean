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

def warningsOf (step : Step) (statement : Expr) : List String :=
  let undeclared := (autoBound step statement).map (s!"`{·}`")
  let doubts := [
    (usesOnNat statement ``HSub.hSub, "subtraction on Nat stops at zero: 2 - 3 = 0"),
    (usesOnNat statement ``HDiv.hDiv, "division on Nat rounds down: 1 / 2 = 0"),
    (!undeclared.isEmpty, s!"auto-bound, so that the statement is about any value: {", ".intercalate undeclared}")]
  (doubts.filter (·.1)).map (·.2)

end Prove
