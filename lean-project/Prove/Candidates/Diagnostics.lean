import Prove.Candidates.Trial

/-! Lean's errors as a person at the editor would see them. -/

namespace Prove
open Lean Elab

structure Diagnostic where
  line : Nat
  column : Nat
  endLine : Nat
  endColumn : Nat
  message : String
  goal : Option String := none
  unknownName : Option String := none
  deriving ToJson

def maxDiagnostics := 12
def maxMessageLength := 4000

private def clip (message : String) : String :=
  if message.length ≤ maxMessageLength then message
  else (message.toList.take maxMessageLength).foldl String.push "" ++ "…"

def Run.spanOfError (run : Run) (error : Message) : Span :=
  ⟨run.item.text.offset error.pos, run.item.text.offset (error.endPos.getD error.pos)⟩

/-- The goal before the innermost step around an error. -/
private def goalAt (effect : Effect) (span : Span) : IO (Option String) := do
  let steps := effect.collect fun
    | context, .ofTacticInfo step =>
      if isOriginal step.stx && (spanOf step.stx).contains span then some (context, step) else none
    | _, _ => none
  let some (context, tactic) := steps.back? | return none
  if tactic.goalsBefore.isEmpty then return none
  return clip (toString (← { context with mctx := tactic.mctxBefore }.ppGoals (tactic.goalsBefore.take 1)))

private def says (message : String) (phrases : List String) : Bool :=
  phrases.any fun phrase => (message.toLower.splitOn phrase).length > 1

private def unknownNameIn (message : String) : Option String := do
  let afterPhrase ← ["nknown identifier ", "nknown constant ", "environment does not contain "].findSome? fun phrase =>
    (message.splitOn phrase)[1]?
  let quote ← afterPhrase.toList.head?
  (afterPhrase.splitOn (toString quote))[1]?

def diagnosticsOf (trial : Trial) : IO (Array Diagnostic) := do
  let mut found := #[]
  let mut linesBefore := 0
  for run in trial.runs do
    let first := run.item.text.position run.span.start
    let locate (position : Position) : Nat × Nat :=
      (linesBefore + 1 + (position.line - first.line),
       if position.line == first.line then position.column - first.column else position.column)
    for error in run.effect.errors.extract 0 (maxDiagnostics - found.size) do
      let message ← error.data.toString
      let ((line, column), (endLine, endColumn)) := (locate error.pos, locate (error.endPos.getD error.pos))
      let goal ← if (message.splitOn "⊢").length > 1 then pure none else goalAt run.effect (run.spanOfError error)
      let unknownName := unknownNameIn message
      found := found.push { line, column, endLine, endColumn, message := clip (trimEnd message), goal, unknownName }
    linesBefore := linesBefore + lineCount run.code + 1
  return found

def failureOf (trial : Trial) (errors : Array Diagnostic) : String :=
  let any (phrases : List String) := errors.any (says ·.message phrases)
  if errors.any (·.unknownName.isSome) || any ["unknown tactic"] then "unknown_name"
  else if trial.runs.any (!·.item.syntaxErrors.isEmpty) then "format"
  else if any ["(deterministic) timeout", "deterministic timeout", "maximum recursion depth", "deep recursion"] then
    "resource_limit"
  else "failed_step"

end Prove
