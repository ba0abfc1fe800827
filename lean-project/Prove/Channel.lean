import Prove.Releases

/-! JSON-RPC over standard input and output, one request at a time. -/

namespace Prove
open Lean JsonRpc

abbrev Handler := (method : String) → (params : Json) → IO.CancelToken → IO Json

def field [FromJson α] (params : Json) (name : String) : IO α :=
  IO.ofExcept ((params.getObjValAs? α name).mapError (s!"{name}: {·}"))

/-- Sends a message to the client, also from a thread whose standard output is captured. -/
private initialize sender : IO.Ref (JsonRpc.Message → IO Unit) ← IO.mkRef fun _ => pure ()

private def send (message : JsonRpc.Message) : IO Unit := do (← sender.get) message

/--
Runs `loop` on standard input. Code in the user's imports may print to standard output from any thread, so each frame
starts with a mark that only the client knows, and the client passes over all else.
-/
private def withChannel (loop : IO JsonRpc.Message → IO Unit) : IO Unit := do
  let run : IO Unit := do
    let mark := (← IO.getEnv "PROVE_MARK").getD ""
    let (input, output) := (← IO.getStdin, ← IO.getStdout)
    sender.set fun message => do
      let body := (toJson message).compress
      output.putStr s!"{mark}Content-Length: {body.utf8ByteSize}\r\n\r\n{body}"
      output.flush
    loop input.readLspMessage
  -- Under `lean`, the driver's own thread has its standard streams captured.
  discard <| IO.wait (← IO.asTask run .dedicated)
  exitNow

private def respond (handler : Handler) (id : RequestID) (method : String) (params : Json) (cancel : IO.CancelToken) :
    IO Unit := do
  let result ← (handler method params cancel).toBaseIO
  if ← cancel.isSet then send (.responseError id .requestCancelled "cancelled" none)
  else match result with
    | .ok result => send (.response id result)
    | .error error => send (.responseError id .internalError (toString error) none)

/--
Reads on while a request runs, so that it can be cancelled and so that the end of input ends the process. Each request
is a task of its own, which starts the kernel's count of heartbeats afresh.
-/
def listen (handler : Handler) : IO Unit := withChannel fun receive => do
  let mut running : List (RequestID × IO.CancelToken) := []
  let mut last : Task (Except IO.Error Unit) := .pure (.ok ())
  repeat
    match ← receive with
    | .request id method params =>
      let cancel ← IO.CancelToken.new
      running := (id, cancel) :: running.take 16
      last ← IO.mapTask (t := last) (prio := .dedicated) fun _ => respond handler id method (toJson params) cancel
    | .notification "$/cancelRequest" params =>
      if let .ok (id : RequestID) := (toJson params).getObjValAs? RequestID "id" then (running.lookup id).forM (·.set)
    | _ => pure ()

/-- Reads and answers on one thread, so that no other holds a lock when the process forks. Nothing is cancelled. -/
def listenOnOneThread (handler : Handler) : IO Unit := withChannel fun receive => do
  repeat
    if let .request id method params ← receive then respond handler id method (toJson params) (← IO.CancelToken.new)

/--
Runs work whose result the process keeps for later requests, such as building an index. The client counts neither its
time nor its memory against the request, and waits for it after a cancellation.
-/
def whileLoading [Monad m] [MonadFinally m] [MonadLiftT IO m] (action : m α) : m α := do
  let report (method : String) : m Unit := liftM (m := IO) (send (.notification method none))
  report "loading"
  try action finally report "loaded"

end Prove
