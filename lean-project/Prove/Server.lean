import Prove.Candidates.Assemble
import Prove.Candidates.Memory
import Prove.Channel
import Prove.File.Outline
import Prove.File.Splice
import Prove.Server.Files

/-! The methods of `src/lean/protocol.ts`. -/

namespace Prove
open Lean

private structure Server where
  files : Files
  methods : List Method
  /-- Of the goals that were checked last, by source, target, answers and header. -/
  memories : IO.Ref (List ((String × String × Answers × String) × Memory))

private def keptMemories := 8

private def Server.subject (server : Server) (params : Json) : GateM Subject := do
  let lemmas : Option (Array Goal) ← field params "lemmas"
  let allowNative : Option Bool ← field params "allowNative"
  Subject.of (← server.files.place params) (← field params "goal") (lemmas.getD #[]) (allowNative.getD false)

private def Server.verdict (server : Server) (params : Json) (decide : Subject → GateM Checked) :
    GateM Json := do
  let subject ← server.subject params
  let answers := answersOf (params.getObjValD "answers")
  let key := (← field params "source", subject.place.target.name, answers, subject.goal.header)
  let subject := (← ((← server.memories.get).lookup key).mapM (liftM <| subject.remembering ·)).getD subject
  let checked ← decide subject
  server.memories.modify fun memories =>
    ((key, .of subject checked.trial) :: memories.filter (·.1 != key)).take keptMemories
  checked.report subject

private def Server.dispatch (server : Server) (method : String) (params : Json) : GateM Json := do
  if let some result ← server.files.dispatch method params then return result
  let file := server.files.file params
  let place := server.files.place params
  let subject := server.subject params
  let orElse (action : GateM Json) (refused : String → GateM Json) := tryCatchThe String action refused
  let verdict (decide : Subject → GateM Checked) :=
    orElse (server.verdict params decide) fun reason =>
      return Json.mkObj [("verdict", "refused"), ("reason", reason)]
  match method with
  | "load" => (← file).outline
  | "open" => orElse (do (← place).open) fun reason => do
    let file ← file
    return (← (← Place.of file (← file.target (← field params "target")) []).open).setObjVal! "refusal" reason
  | "answers" => orElse (do (← place).answersIn (← field params "code")) fun _ => return Json.mkObj []
  | "check" => verdict (check · (← field params "code"))
  | "assemble" =>
    let proofOf (key : String) := ((params.getObjValD "proofs").getObjValAs? String key).toOption
    verdict (assemble · (← field params "sketch") proofOf)
  | "negate" => orElse (return toJson (← (← subject).negation)) fun _ => return .null
  | "restates" => orElse (return toJson (← (← subject).restates (← field params "ancestors"))) fun _ => return .null
  | "splice" => return toJson (← splice (← file) (← field params "findings"))
  | _ =>
    let some optional := server.methods.find? (·.name == method) | refuse s!"no method is named {method}"
    (← subject).answer optional params

def serve (importer : Importer) (methods : List Method) : IO Unit := do
  let booted : IO.Ref (Option Server) ← IO.mkRef none
  let handler : Handler := fun method params cancel => do
    if method == "boot" then
      booted.set (some { files := ← Files.boot importer params, methods, memories := ← IO.mkRef [] })
      return Json.mkObj [("methods", toJson (methods.map (·.name)))]
    let some server ← booted.get | throw (.userError "the first request must be boot")
    IO.ofExcept (← (server.dispatch method params).run.run { server.files.session with cancel })
  listen handler

end Prove
