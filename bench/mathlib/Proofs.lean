import Lean

/-!
Finds the proved `test` and `API` theorems of formal-conjectures. Each line of input is the path of a file, as a JSON
string, and all files have the same imports. Each line of output lists a file's theorems: none if the file has an error.
-/

open Lean Elab

/-- Offsets are in UTF-8 bytes. -/
structure Proved where
  name : String
  start : Nat
  /-- Where `:=` or its like stands. -/
  value : Nat
  stop : Nat
  deriving ToJson

def isWanted (command : Syntax) : Bool :=
  let has (words : List String) (stx : Syntax) := (stx.find? (words.contains ·.getAtomVal.trimAscii.toString)).isSome
  (command.find? fun stx => stx.isOfKind ``Parser.Term.attrInstance && has ["category"] stx && has ["test", "API"] stx).isSome

def provedBy (command : Syntax) (before after : Command.State) : Option Proved := do
  let id := (← command.find? (·.isOfKind ``Parser.Command.declId))[0].getId
  let name := before.scopes.head!.currNamespace ++ id
  let .thmInfo _ ← after.env.find? name | none
  let kinds := [``Parser.Command.declValSimple, ``Parser.Command.declValEqns, ``Parser.Command.whereStructInst]
  let value ← command.find? (kinds.contains ·.getKind)
  return { name := toString name, start := (← command.getPos?).byteIdx, value := (← value.getPos?).byteIdx,
           stop := (← value.getTailPos?).byteIdx }

def restsOnSorry (state : Command.State) (name : Name) : IO Bool := do
  let (axioms, _) ← (collectAxioms name : CoreM _).toIO { fileName := "", fileMap := default } { env := state.env }
  return axioms.contains ``sorryAx

partial def collect (found : Array Proved) : Frontend.FrontendM (Array Proved) := do
  let before ← Frontend.getCommandState
  let isLast ← Frontend.processCommand
  let after ← Frontend.getCommandState
  let command := (← get).commands.back!
  if after.messages.hasErrors || command.hasMissing then return #[]
  if isLast then return found
  let some proved := (provedBy command before after).filter fun _ => isWanted command | collect found
  collect (if ← restsOnSorry after proved.name.toName then found else found.push proved)

unsafe def main : IO Unit := do
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let options := Elab.async.set {} false
  let mut imported : Option Environment := none
  repeat
    let .ok path := Json.parse (← (← IO.getStdin).getLine) >>= Json.getStr? | break
    let inputCtx := Parser.mkInputContext (← IO.FS.readFile path) path
    let (header, parserState, messages) ← Parser.parseHeader inputCtx
    let env ← imported.getDM ((·.1) <$> processHeader header options messages inputCtx (leakEnv := true))
    imported := env
    let state : Frontend.State :=
      { commandState := Command.mkState (env.setMainModule `Bench) {} options, parserState, cmdPos := parserState.pos }
    let (_, found) ← IO.FS.withIsolatedStreams ((collect #[]).run { inputCtx } |>.run' state)
    IO.println (toJson found).compress
    (← IO.getStdout).flush
