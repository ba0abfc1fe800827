import Prove.Candidates.Elaborated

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

/-- What the reply did not write counts as its start. -/
def Diagnostic.at (alignment : Alignment) (start stop : Position) (message : String) : Diagnostic :=
  let start := (alignment.locate start).getD ⟨1, 0⟩
  let stop := ((alignment.locate stop true).filter start.lt).getD start
  { line := start.line, column := start.column, endLine := stop.line, endColumn := stop.column, message }

def maxDiagnostics := 12
def maxSuggestions := 8
def maxMessageLength := 4000

def clip (message : String) : String :=
  if message.length ≤ maxMessageLength then message
  else (message.toList.take maxMessageLength).foldl String.push "" ++ "…"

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

/-- The errors of a declaration, and what its search tactics found. -/
private def diagnosticsIn (context : CheckContext) (part : Elaborated) : IO (Array Diagnostic) := do
  let (text, alignment) := (part.item.text, part.alignment context)
  let mut found ← (part.effect.errors.extract 0 maxDiagnostics).mapM fun error => do
    let message ← error.data.toString
    let goal ← if (message.splitOn "⊢").length > 1 then pure none else goalAt part.effect (spanOfMessage text error)
    let diagnostic : Diagnostic := match ← unknownTactic? part.before.env text error with
      | some (message, word) => .at alignment word.start word.stop message
      | none => .at alignment error.pos (error.endPos.getD error.pos) (clip (trimEnd message))
    return { diagnostic with goal, unknownName := unknownNameIn message }
  for search in part.searches do
    let suggestions := (← suggestionsAt text part.effect search).flatten.eraseDups.take maxSuggestions
    if suggestions.isEmpty then continue
    let message := clip s!"`{keywordOf search}` suggests:\n{"\n".intercalate suggestions}"
    let span := spanOf search
    let note := Diagnostic.at alignment (text.position span.start) (text.position span.stop) message
    found := match found.findIdx? fun other => other.line == note.line && other.column == note.column with
      | some index => found.modify index fun other => { other with message := s!"{other.message}\n{message}" }
      | none => found.push note
  return found

/-- By declaration, in the order of the reply. An error in a `variable` or the like is told once. -/
def diagnosticsOf (context : CheckContext) (parts : Array Elaborated) : IO (Array Diagnostic) := do
  let mut found : Array Diagnostic := #[]
  for part in (parts.filter (·.failed)).toList.mergeSort (·.origin.firstLine ≤ ·.origin.firstLine) do
    if found.size ≥ maxDiagnostics then break
    found := found ++ (← diagnosticsIn context part).filter fun new =>
      !found.any fun old => old.line == new.line && old.column == new.column && old.message == new.message
  return found.extract 0 maxDiagnostics

def failureOf (parts : Array Elaborated) (errors : Array Diagnostic) : String :=
  let any (phrases : List String) := errors.any (says ·.message phrases)
  if errors.any (·.unknownName.isSome) || any ["unknown tactic"] then "unknown_name"
  else if parts.any (!·.item.syntaxErrors.isEmpty) then "format"
  else if any ["(deterministic) timeout", "deterministic timeout", "maximum recursion depth", "deep recursion"] then
    "resource_limit"
  else "failed_step"

end Prove
