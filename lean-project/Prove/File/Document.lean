import Prove.Base.HiddenHoles
import Prove.File.Skim
import Prove.File.Variables
import Prove.Importer

/-! A user's file, elaborated once, with the state before each command. -/

namespace Prove
open Lean Elab

/-- How the user's command is run. A solution's changed form of it is run in the same way. -/
structure Original where
  position : Position
  hasHole : Bool
  /-- For text above the command that is no command at all. Lean reports it with the next one. -/
  strayError : Option Message

/-- One command of a file. -/
structure Step extends Parsed where
  /-- Where parsing began. -/
  parser : Parser.ModuleParserState
  before : State
  after : State
  errors : Array Message
  /-- The constant of each declaration, or anonymous if Lean made none. -/
  constants : Array Name
  /-- Also what `where` and the fields of a structure declare. -/
  declared : Array Name
  /-- `constants`, with those that may use any section variable closed over all of them. The judge compares these. -/
  closed : Array Name
  /-- Whether it has a `sorry` in an example, which leaves no constant. -/
  hasUnnamedHole : Bool
  hiddenHoles : Array Span := #[]
  freeNames : Array Name := #[]
  /-- Empty unless it was linted. -/
  warnings : Array Message := #[]
  original : Original

structure Document where
  text : Text
  header : Syntax
  steps : Array Step
  /-- What parsing and elaboration start from. -/
  start : Parser.ModuleParserState × State

/-- An example with a hole has a constant by this name, after the position that it has in the user's file. -/
def exampleName (position : Position) : String := unspeakable s!"example_{position.line}_{position.column}"

def Parsed.positionOf (command : Parsed) (decl : Decl) : Position := command.text.position decl.span.start

def Parsed.strayErrors (command : Parsed) : Array Message :=
  command.syntaxErrors.filter (command.text.offset ·.pos < (spanOf command.stx).start)

/-- The warning can be switched off or swallowed, and a tactic can admit a goal without a term. So both are asked. -/
private def Effect.admitsExample (effect : Effect) : Bool :=
  effect.messages.any isSorryWarning && effect.errors.isEmpty || !Array.isEmpty (effect.collect fun
    | context, .ofTermInfo term =>
      if term.expr.isNonSyntheticSorry && context.parentDecl?.any (userName · matches .str _ "_example") then some ()
      else none
    | _, _ => none)

/-- An example that has section variables in scope is run as Lean runs it: as a definition, which may use them all. -/
private def runExample (command : Parsed) (decl : Decl) (before : State) (position : Position) : SessionM Effect := do
  let named asTheorem :=
    elaborate { command with stx := redeclare command.stx decl (exampleName position) asTheorem } before
  if command.hasVariables before then return ← named false
  let effect ← named true
  if effect.errors.isEmpty then return effect
  let other ← named false
  return if other.errors.isEmpty then other else effect

/-- Runs a command. With no `original?` it is one that a solution has added. -/
def Step.run (command : Parsed) (parser : Parser.ModuleParserState) (before : State) (original? : Option Original)
    (isLinted := false) : SessionM Step := do
  let mut original := original?.getD { position := default, hasHole := false, strayError := none }
  let stray := if original.strayError.isSome then command.strayErrors.size else 0
  let command := { command with syntaxErrors := command.syntaxErrors.extract stray command.syntaxErrors.size }
  let example? := if command.decls.size == 1 then command.decls.find? (·.isExample) else none
  let known := example?.filter fun _ => original.hasHole
  let mut effect ← known.elim (elaborate (command.skimmedIn before.env) before) (runExample command · before original.position)
  let mut hasUnnamedHole := original?.isSome && command.decls.all (·.isExample) && effect.admitsExample
  if let (some decl, true) := (example?, hasUnnamedHole) then
    unless original.hasHole do effect ← runExample command decl before original.position
    (original, hasUnnamedHole) := ({ original with hasHole := true }, false)
  let declared := effect.declared.filter (!before.env.contains ·.1)
  let constants := command.decls.map fun decl =>
    let inHeader := declared.find? fun (_, span) => decl.span.start ≤ span.start && span.start < decl.headerStop
    (constantOf? before effect.after decl.id <|> inHeader.map (·.1)).getD .anonymous
  -- A macro in the shape of a theorem may stand for an example.
  if original?.isSome && example?.isNone && constants.all (!effect.after.env.contains ·) then
    hasUnnamedHole := hasUnnamedHole || !constants.isEmpty && effect.admitsExample
  let warnings ← if isLinted && effect.errors.isEmpty then effect.lint command else pure #[]
  let mut closed := constants
  if original.hasHole && command.hasVariables before then
    for ((decl, constant), index) in (command.decls.zip constants).zipIdx do
      if decl.isTheorem && !decl.isExample then continue
      let (name, after) ← closeOverVariables effect decl constant
      (closed, effect) := (closed.set! index name, { effect with after })
  return { command with
    parser, before, constants, closed, hasUnnamedHole, warnings, original
    after := effect.after
    errors := effect.errors ++ warnings.filter (·.severity matches .error)
    declared := declared.map (·.1)
    hiddenHoles := effect.hiddenHoles command.stx
    freeNames := effect.freeNames command.stx }

/-- Elaborates `text` from where `steps` end, until there are `count` of them or the file ends. -/
partial def elaborateFrom (text : Text) (steps : Array Step) (parser : Parser.ModuleParserState) (state : State)
    (count : Option Nat := none) (originals : Array Step := #[]) : SessionM (Array Step) := do
  let (command, next) := parseNext text state parser
  if Parser.isTerminalCommand command.stx || count == some steps.size then return steps
  let original : Original := (originals[steps.size]?.map (·.original)).getD {
    position := (command.decls[0]?.map command.positionOf).getD default
    hasHole := !(holesIn command.stx).isEmpty
    strayError := command.strayErrors[0]? }
  let step ← Step.run command parser state original
  elaborateFrom text (steps.push step) next step.after count originals

/-- Runs the command as the user wrote it, but with `by sorry` for the value of `decl`. -/
def Step.withoutProof (step : Step) (decl : Decl) : SessionM Effect := do
  let edit : Edit := ⟨⟨decl.headerStop, (spanOf decl.value).stop⟩, " := by sorry "⟩
  let text := Text.of (step.text.edited ⟨0, (spanOf step.stx).stop⟩ #[edit])
  let (command, _) := parseNext text step.before { pos := ⟨(spanOf step.stx).start⟩ }
  elaborate command step.before

def defaultSetup : ModuleSetup := { name := `_stdin }

def parseHeader (text : Text) : IO (HeaderSyntax × Parser.ModuleParserState) := do
  let (header, parser, log) ← Parser.parseHeader text.input
  if let some error := (errorsIn log)[0]? then throw (.userError (← describeError error))
  return (header, parser)

/-- A `module` sees its imports at `moduleLevel`, and any other file sees all of them. -/
def importFor (importer : Importer) (moduleLevel : OLeanLevel) (text : Text) (setup : ModuleSetup) : IO Environment := do
  let (header, _) ← parseHeader text
  hideOwnModules
  let level := if setup.isModule || header.isModule then moduleLevel else .private
  importer (setup.imports?.getD header.imports) setup.options.toOptions level setup

def Document.load (imported : Environment) (text : Text) (setup : ModuleSetup) : SessionM Document := do
  let (header, parser) ← parseHeader text
  let state := initialState (imported.setMainModule setup.name) (← Language.Lean.reparseOptions setup.options.toOptions)
  return { text, header, start := (parser, state), steps := ← elaborateFrom text #[] parser state }

/-- The document after edits that leave its commands as many as they were. Only what follows the first is redone. -/
def Document.edit (document : Document) (edits : Array Edit) (count : Option Nat := none) : SessionM Document := do
  let some first := document.steps.findIdx? fun step => edits.any ((spanOf step.stx).contains ·.span) | return document
  let some step := document.steps[first]? | return document
  let text := Text.of (document.text.edited document.text.all edits) document.text.input.fileName
  let steps ← elaborateFrom text (document.steps.extract 0 first) step.parser step.before count document.steps
  return { document with text, steps }

def Document.final (document : Document) : State := (document.steps.back?.map (·.after)).getD document.start.2

end Prove
