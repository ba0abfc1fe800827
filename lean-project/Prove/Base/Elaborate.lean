import Prove.Base.Decl
import Prove.Base.Session

/-! Parsing and running one command at a time, from a saved state. -/

namespace Prove
open Lean Elab

abbrev State := Command.State

def scopeOf (state : State) : Command.Scope := state.scopes.head!

def withOptions (state : State) (change : Options → Options) : State :=
  { state with scopes := state.scopes.modifyHead fun scope => { scope with opts := change scope.opts } }

/-- With asynchronous elaboration, a wrong proof would leave no error in the state. -/
def initialState (env : Environment) (options : Options) : State :=
  Command.mkState env {} (options.setBool `Elab.async false)

/-- A command with the text that it was parsed from. -/
structure Parsed where
  text : Text
  stx : Syntax
  decls : Array Decl
  syntaxErrors : Array Message
  deriving Inhabited

def errorsIn (log : MessageLog) : Array Message := log.toList.toArray.filter (·.severity matches .error)

/-- At a character that cannot be seen, Lean says only "expected token". -/
private def namingInvisible (text : Text) (error : Message) : Message :=
  let char := (text.get ⟨text.offset error.pos, text.offset { error.pos with column := error.pos.column + 1 }⟩).toList.headD ' '
  if char == '\t' || !(isOddSpace char || isZeroWidth char) then error else
    { error with data := m!"column {error.pos.column + 1} holds a special or invisible character: type a plain space, or remove it" }

def parseNext (text : Text) (state : State) (parser : Parser.ModuleParserState) : Parsed × Parser.ModuleParserState :=
  let scope := scopeOf state
  let context : Parser.ParserModuleContext :=
    { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  let (stx, parser, log) := Parser.parseCommand text.input context parser {}
  ({ text, stx, decls := declsOf stx, syntaxErrors := (errorsIn log).map (namingInvisible text) }, parser)

def Parsed.isEnd (command : Parsed) : Bool := command.stx.isOfKind ``Parser.Command.eoi

/-- Parses text that should be one command. Anything after it is a syntax error. -/
def parseOne (code : String) (state : State) : Parsed :=
  let text := Text.of code
  let (command, parser) := parseNext text state {}
  if !command.syntaxErrors.isEmpty || parser.pos.byteIdx ≥ text.size then command else
    let error : Message := { fileName := "", pos := text.position parser.pos.byteIdx, data := "unexpected text" }
    { command with syntaxErrors := #[error] }

/-- What running a command gave. -/
structure Effect where
  after : State
  errors : Array Message
  messages : Array Message
  trees : Array InfoTree

def runIn (state : State) (text : Text) (action : Command.CommandElabM α) : SessionM (α × State) := do
  let cancel := (← read).cancel
  let context : Command.Context :=
    { fileName := text.input.fileName, fileMap := text.input.fileMap, snap? := none, cancelTk? := cancel }
  let ref ← IO.mkRef state
  let (_printed, result) ← IO.FS.withIsolatedStreams (action context ref).toBaseIO
  -- An interrupted elaborator can return with no error logged.
  if ← cancel.isSet then throw (.userError "cancelled")
  match result with
  | .ok value => return (value, ← ref.get)
  | .error error => throw (.userError (← error.toMessageData.toString))

def runMeta (state : State) (action : TermElabM α) : SessionM α :=
  (·.1) <$> runIn state default (Command.liftTermElabM action)

/-- Lean's note that a declaration uses `sorry`. It is no error here, even under `warningAsError`. -/
def isSorryWarning (message : Message) : Bool := message.data.hasTag (· == `hasSorry)

/-- Runs no linters. `snap?` is for `resume`. -/
def elaborate (command : Parsed) (state : State)
    (snap? : Option (Language.SnapshotBundle Language.DynamicSnapshot) := none) : SessionM Effect := do
  let broken := !command.syntaxErrors.isEmpty
  let (_, after) ← runIn state command.text <| withRef command.stx <|
    withReader ({ · with suppressElabErrors := broken, snap? }) <| withLogging (Command.elabCommand command.stx)
  -- With `snap?`, Lean marks each step's messages as reported.
  let messages := after.messages.reportedPlusUnreported.toArray
  return {
    after := { after with messages := {}, infoState := { enabled := true }, traceState := {}, snapshotTasks := #[] }
    errors := command.syntaxErrors ++ messages.filter fun message => message.severity matches .error && !isSorryWarning message
    messages
    trees := after.infoState.trees.toArray }

/-- The warnings about a command, with all that the linters say. Under `warningAsError` that is errors. -/
def Effect.lint (effect : Effect) (command : Parsed) : SessionM (Array Message) := do
  let state := { effect.after with infoState.trees := effect.trees.toPArray' }
  let (_, after) ← runIn state command.text (withRef command.stx (Command.runLinters command.stx))
  let warnings := effect.messages.filter fun message => message.severity matches .warning && !isSorryWarning message
  return warnings ++ after.messages.toArray.filter (!·.severity matches .information)

/-- What `pick` finds in the info trees, outer nodes first. -/
@[inline] def Effect.collect (effect : Effect) (pick : ContextInfo → Info → Option α) : Array α :=
  effect.trees.foldl (init := #[]) fun found tree =>
    tree.foldInfo (init := found) fun context info found => (pick context info).elim found found.push

/-- The constants that a command declared, each with where it is named. -/
def Effect.declared (effect : Effect) : Array (Name × Span) :=
  effect.collect fun
    | _, .ofTermInfo { isBinder := true, expr := .const name _, stx, .. } => (name, spanOf stx)
    | _, _ => none

/-- The names that a command uses and does not bind itself. A declaration above it could capture them. -/
def Effect.freeNames (effect : Effect) (command : Syntax) : Array Name :=
  let bound := effect.collect fun
    | _, .ofTermInfo { isBinder := true, stx, .. } => if isOriginal stx then some stx.getId else none
    | _, _ => none
  ((identifiers command).map (·.getId)).filter fun id => !bound.contains id.getRoot

def fullName (state : State) (id : Name) : Name :=
  if id.getRoot == `_root_ then id.replacePrefix `_root_ .anonymous else (scopeOf state).currNamespace ++ id

/-- The constant of a named declaration that was elaborated in `before`'s scope. -/
def constantOf? (before after : State) (id : Name) : Option Name :=
  let name := fullName before id
  [name, mkPrivateName after.env name].find? fun name => after.env.contains name && !before.env.contains name

/-- An error without the hints that follow it. -/
def describeError (error : Message) : IO String :=
  return s!"line {error.pos.line}: {((← error.data.toString).splitOn "\n\n").head!}"

/-- A name as it has to be written: in guillemets if it is a keyword. -/
def spell (env : Environment) (name : Name) : String :=
  if ((Parser.getTokenTable env).find? (toString name)).isSome then s!"«{name}»" else toString name

end Prove
