import Prove.Base.Elaborate
import Prove.Importer

/-! A user's file, elaborated once, with the state before each command. -/

namespace Prove
open Lean Elab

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

structure Document where
  text : Text
  header : Syntax
  steps : Array Step
  /-- What parsing and elaboration start from. -/
  start : Parser.ModuleParserState × State

/-- An example with a hole has a constant by this name, after the position that it has in the user's file. -/
def exampleName (position : Position) : String := unspeakable s!"example_{position.line}_{position.column}"

/-- Runs a command. An example is declared as `exampleName position`, a theorem if it can be one. -/
def Step.run (command : Parsed) (parser : Parser.ModuleParserState) (before : State)
    (position? : Option Position) : SessionM Step := do
  let effect ← match command.decls, position? with
    | #[decl], some position =>
      let named asTheorem :=
        elaborate { command with stx := redeclare command.stx decl (exampleName position) asTheorem } before
      let effect ← named true
      if effect.errors.isEmpty then pure effect else
        let other ← named false
        pure (if other.errors.isEmpty then other else effect)
    | _, _ => elaborate command before
  let declared := effect.declared.filter (!before.env.contains ·.1)
  let constants := command.decls.map fun decl =>
    let inHeader := declared.find? fun (_, span) => decl.span.start ≤ span.start && span.start < decl.headerStop
    (constantOf? before effect.after decl.id <|> inHeader.map (·.1)).getD .anonymous
  let { after, errors, .. } := effect
  return { command with parser, before, after, errors, constants, declared := declared.map (·.1) }

def Parsed.positionOf (command : Parsed) (decl : Decl) : Position := command.text.position decl.span.start

/-- The position of a command that is an example with a hole. -/
def Parsed.openExample? (command : Parsed) : Option Position := do
  let #[decl] := command.decls | none
  guard (decl.isExample && !(holesIn decl.node).isEmpty)
  return command.positionOf decl

/-- Elaborates `text` from where `steps` end, until there are `count` of them or the file ends. -/
partial def elaborateFrom (text : Text) (steps : Array Step) (parser : Parser.ModuleParserState) (state : State)
    (count : Option Nat := none) (exampleAt : Nat → Parsed → Option Position := fun _ => (·.openExample?)) :
    SessionM (Array Step) := do
  let (command, next) := parseNext text state parser
  if Parser.isTerminalCommand command.stx || count == some steps.size then return steps
  let step ← Step.run command parser state (exampleAt steps.size command)
  elaborateFrom text (steps.push step) next step.after count exampleAt

def defaultSetup : ModuleSetup := { name := `_stdin }

def parseHeader (text : Text) : IO (HeaderSyntax × Parser.ModuleParserState) := do
  let (header, parser, log) ← Parser.parseHeader text.input
  if let some error := (errorsIn log)[0]? then throw (.userError (← describeError error))
  return (header, parser)

def importFor (importer : Importer) (text : Text) (setup : ModuleSetup) : IO Environment := do
  let (header, _) ← parseHeader text
  hideOwnModules
  importer (setup.imports?.getD header.imports) setup.options.toOptions (setup.isModule || header.isModule) setup

def Document.load (imported : Environment) (text : Text) (setup : ModuleSetup) : SessionM Document := do
  let (header, parser) ← parseHeader text
  let state := initialState (imported.setMainModule setup.name) (← Language.Lean.reparseOptions setup.options.toOptions)
  return { text, header, start := (parser, state), steps := ← elaborateFrom text #[] parser state }

/-- The document after edits that leave its commands as many as they were. Only what follows the first is redone. -/
def Document.edit (document : Document) (edits : Array Edit) (count : Option Nat := none) : SessionM Document := do
  let some first := document.steps.findIdx? fun step => edits.any ((spanOf step.stx).contains ·.span) | return document
  let some step := document.steps[first]? | return document
  let text := Text.of (document.text.edited document.text.all edits) document.text.input.fileName
  let steps ← elaborateFrom text (document.steps.extract 0 first) step.parser step.before count
    fun index _ => document.steps[index]?.bind (·.openExample?)
  return { document with text, steps }

def Document.final (document : Document) : State := (document.steps.back?.map (·.after)).getD document.start.2

end Prove
