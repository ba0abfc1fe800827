import Prove.Candidates.Assemble
import Prove.Candidates.Memory
import Prove.Channel
import Prove.File.Outline
import Prove.File.Splice

/-! The methods of `src/lean/protocol.ts`. One process serves the files that share an import header. -/

namespace Prove
open Lean

private structure Booted where
  session : Session
  imported : Environment
  header : Array String

/-- A file is elaborated when it is first needed. -/
private structure Entry where
  text : Text
  setup : ModuleSetup
  file : Option File := none
  /-- The latest places that have answers in them. -/
  answered : List ((String × Answers) × Place) := []

private structure Server where
  importer : Importer
  methods : List Method
  booted : IO.Ref (Option Booted)
  entries : IO.Ref (Std.HashMap String Entry)
  /-- Of the goals that were checked last, by source, target, answers and header. -/
  memories : IO.Ref (List ((String × String × Answers × String) × Memory))

private def keptAnswers := 16
private def keptMemories := 8

private def field [FromJson α] (params : Json) (name : String) : IO α :=
  IO.ofExcept ((params.getObjValAs? α name).mapError (s!"{name}: {·}"))

private def setupOf (params : Json) : IO ModuleSetup :=
  return (← field (α := Option ModuleSetup) params "setup").getD defaultSetup

private def Server.boot (server : Server) (params : Json) : IO Json := do
  let text := Text.of (← field (params.getObjValD "source") "text")
  let root : Option String ← field params "root"
  let imported ← importFor server.importer text (← setupOf params)
  server.booted.set <|
    some { session := ← Session.new (root.map (⟨·⟩)), imported, header := tokens (← parseHeader text).1 }
  return Json.mkObj [("methods", toJson (server.methods.map (·.name)))]

private def Server.entry (server : Server) (booted : Booted) (id : String) : SessionM (Entry × File) := do
  let some entry := (← server.entries.get)[id]? | throw (.userError s!"no file has the id {id}")
  if let some file := entry.file then return (entry, file)
  let file ← File.of (← Document.load booted.imported entry.text entry.setup)
  server.entries.modify (·.insert id { entry with file })
  return ({ entry with file }, file)

private def Server.place (server : Server) (booted : Booted) (params : Json) : GateM Place := do
  let id ← field params "source"
  let (entry, file) ← server.entry booted id
  let target ← file.target (← field params "target")
  let answers := answersOf (params.getObjValD "answers")
  if let some place := entry.answered.lookup (target.name, answers) then return place
  gateAnswers file target answers
  let place ← Place.of file target answers
  unless answers.isEmpty do
    let answered := ((target.name, answers), place) :: entry.answered.take keptAnswers
    server.entries.modify (·.insert id { entry with answered })
  return place

private def Server.subject (server : Server) (booted : Booted) (params : Json) : GateM Subject := do
  let lemmas : Option (Array Goal) ← field params "lemmas"
  let allowNative : Option Bool ← field params "allowNative"
  Subject.of (← server.place booted params) (← field params "goal") (lemmas.getD #[]) (allowNative.getD false)

private def Server.verdict (server : Server) (booted : Booted) (params : Json) (decide : Subject → GateM Checked) :
    GateM Json := do
  let subject ← server.subject booted params
  let answers := answersOf (params.getObjValD "answers")
  let key := (← field params "source", subject.place.target.name, answers, subject.goal.header)
  let subject := (← ((← server.memories.get).lookup key).mapM (liftM <| subject.remembering ·)).getD subject
  let checked ← decide subject
  server.memories.modify fun memories =>
    ((key, .of subject checked.trial) :: memories.filter (·.1 != key)).take keptMemories
  checked.report subject

private def Server.dispatch (server : Server) (booted : Booted) (method : String) (params : Json) : GateM Json := do
  let file : SessionM File := return (← server.entry booted (← field params "source")).2
  let place := server.place booted params
  let subject := server.subject booted params
  let orElse (action : GateM Json) (refused : String → GateM Json) := tryCatchThe String action refused
  let verdict (decide : Subject → GateM Checked) :=
    orElse (server.verdict booted params decide) fun reason =>
      return Json.mkObj [("verdict", "refused"), ("reason", reason)]
  match method with
  | "put" =>
    let text := Text.of (← field params "text") (← field params "path")
    unless tokens (← parseHeader text).1 == booted.header do refuse "this worker has loaded other imports"
    server.entries.modify (·.insert (← field params "id") { text, setup := ← setupOf params })
    return .null
  | "drop" => server.entries.modify (·.erase (← field params "id")); return .null
  | "reach" =>
    discard file
    if params.getObjValD "target" == .null then return .null
    orElse (place *> pure .null) fun _ => return .null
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
  let server : Server :=
    { importer, methods, booted := ← IO.mkRef none, entries := ← IO.mkRef {}, memories := ← IO.mkRef [] }
  let handler : Handler := fun method params cancel => do
    if method == "boot" then return ← server.boot params
    let some booted ← server.booted.get | throw (.userError "the first request must be boot")
    IO.ofExcept (← (server.dispatch booted method params).run.run { booted.session with cancel })
  -- Under `lean`, the driver's own thread has its standard streams captured.
  discard <| IO.wait (← IO.asTask (listen handler) .dedicated)

end Prove
