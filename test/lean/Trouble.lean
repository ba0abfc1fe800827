import Prove.Channel
import Prove.Extension

/-! An optional module for the tests, whose methods misbehave on demand. -/

namespace Prove.Trouble
open Lean

partial def deep (n : Nat) : Nat := deep (n + 1) + 1

def method (name : String) (action : Json → CoreM Json) : Method := { name, run := (action ·.params) }

def methods : List Method := [
  method "spin" fun _ => do
    repeat Core.checkInterrupted; IO.sleep 10
    return .null,
  method "hang" fun _ => do
    repeat IO.sleep 10
    return .null,
  method "nap" fun _ => do
    IO.sleep 1000
    return .null,
  method "hog" fun _ => do
    let mut kept := #[]
    repeat kept := kept.push (Array.replicate 1000000 kept.size); IO.sleep 10
    return toJson kept.size,
  method "index" fun params => do
    let build : IO Unit := do
      IO.sleep 200
      discard <| unsafe Runtime.markPersistent (Array.replicate 20000000 params)
      IO.sleep ((params.getObjValAs? Nat "ms").toOption.getD 0).toUInt32
    whileLoading build
    return .null,
  method "overflow" fun params => return toJson (deep params.compress.length),
  method "shout" fun _ => do
    let task ← IO.asTask (prio := .dedicated) do
      IO.print "Content-Length: 2\r\n\r\n{}"
      (← IO.getStdout).flush
    return toJson task.get.isOk,
  method "write" fun params => do
    let path := (params.getObjValAs? String "path").toOption.getD ""
    return toJson (← (IO.FS.writeFile path "").toBaseIO).isOk,
  method "key" fun _ => return toJson (← IO.getEnv "OPENAI_API_KEY")]

end Prove.Trouble
