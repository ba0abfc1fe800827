import Prove.Releases

/-! JSON-RPC over standard input and output, one request at a time. -/

namespace Prove
open Lean JsonRpc

abbrev Handler := (method : String) → (params : Json) → IO.CancelToken → IO Json

/--
Code in the user's imports may print to standard output from any thread, so each frame starts with a mark that only the
client knows, and the client passes over all else.
-/
private def send (output : IO.FS.Stream) (mark : String) (message : JsonRpc.Message) : IO Unit := do
  let body := (toJson message).compress
  output.putStr s!"{mark}Content-Length: {body.utf8ByteSize}\r\n\r\n{body}"
  output.flush

private def respond (handler : Handler) (id : RequestID) (method : String) (params : Json) (cancel : IO.CancelToken) :
    BaseIO JsonRpc.Message := do
  let result ← (handler method params cancel).toBaseIO
  if ← cancel.isSet then return .responseError id .requestCancelled "cancelled" none
  return match result with
    | .ok result => .response id result
    | .error error => .responseError id .internalError (toString error) none

/--
Reads on while a request runs, so that it can be cancelled and so that the end of input ends the process. Each request
is a task of its own, which starts the kernel's count of heartbeats afresh.
-/
def listen (handler : Handler) : IO Unit := do
  let mark := (← IO.getEnv "PROVE_MARK").getD ""
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  let mut running : List (RequestID × IO.CancelToken) := []
  let mut last : Task (Except IO.Error Unit) := .pure (.ok ())
  repeat
    match ← input.readLspMessage.toBaseIO with
    | .error _ => exitNow
    | .ok (.request id method params) =>
      let cancel ← IO.CancelToken.new
      running := (id, cancel) :: running.take 16
      last ← IO.mapTask (t := last) (prio := .dedicated) fun _ => do
        send output mark (← respond handler id method (toJson params) cancel)
    | .ok (.notification "$/cancelRequest" params) =>
      if let .ok (id : RequestID) := (toJson params).getObjValAs? RequestID "id" then (running.lookup id).forM (·.set)
    | .ok _ => pure ()

end Prove
