import Lean

/-!
The floor under every checker: the time that Lean takes to parse and elaborate one declaration after a file, with no
linters, no channel and no messages printed. It answers each line, a JSON string, with `[accepted, nanoseconds]`.
-/

open Lean Elab

def elaborate (state : Command.State) (code : String) : IO Bool := do
  let input := Parser.mkInputContext code ""
  let (command, _, messages) := Parser.parseCommand input { env := state.env, options := state.scopes.head!.opts } {} {}
  let ref ← IO.mkRef { state with messages }
  let context : Command.Context := { fileName := "", fileMap := input.fileMap, snap? := none, cancelTk? := none }
  let outcome ← (withLogging (Command.elabCommand command) : Command.CommandElabM Unit) context ref |>.toBaseIO
  return outcome matches .ok _ && !(← ref.get).messages.hasErrors

unsafe def main (arguments : List String) : IO Unit := do
  initSearchPath (← findSysroot)
  enableInitializersExecution
  let input := Parser.mkInputContext (← IO.FS.readFile arguments.head!) ""
  let (header, parser, messages) ← Parser.parseHeader input
  let options := Elab.async.set {} false
  let (env, messages) ← processHeader header options messages input (leakEnv := true)
  let loaded ← IO.processCommands input parser (Command.mkState env messages options)
  let state := Command.mkState loaded.commandState.env {} options
  repeat
    let .ok code := Json.parse (← (← IO.getStdin).getLine) >>= Json.getStr? | break
    let start ← IO.monoNanosNow
    let accepted ← elaborate state code
    IO.println (toJson (accepted, (← IO.monoNanosNow) - start)).compress
    (← IO.getStdout).flush
