import Prove.File.Place

/-! The imports and the files that a server holds. One process serves the files that share an import header. -/

namespace Prove
open Lean

def field [FromJson α] (params : Json) (name : String) : IO α :=
  IO.ofExcept ((params.getObjValAs? α name).mapError (s!"{name}: {·}"))

/-- A file is elaborated when it is first needed. -/
private structure Entry where
  text : Text
  setup : ModuleSetup
  file : Option File := none
  /-- The latest places that have answers in them. -/
  answered : List ((String × Answers) × Place) := []

private def keptAnswers := 16

structure Files where
  session : Session
  imported : Environment
  header : Array String
  private entries : IO.Ref (Std.HashMap String Entry)

private def setupOf (params : Json) : IO ModuleSetup :=
  return (← field (α := Option ModuleSetup) params "setup").getD defaultSetup

def Files.boot (importer : Importer) (params : Json) : IO Files := do
  let text := Text.of (← field (params.getObjValD "source") "text")
  let root : Option String ← field params "root"
  let imported ← importFor importer text (← setupOf params)
  return { session := ← Session.new (root.map (⟨·⟩)), imported, header := tokens (← parseHeader text).1,
           entries := ← IO.mkRef {} }

private def Files.entry (files : Files) (id : String) : SessionM (Entry × File) := do
  let some entry := (← files.entries.get)[id]? | throw (.userError s!"no file has the id {id}")
  if let some file := entry.file then return (entry, file)
  let file ← File.of (← Document.load files.imported entry.text entry.setup)
  files.entries.modify (·.insert id { entry with file })
  return ({ entry with file }, file)

/-- The file that a request names. -/
def Files.file (files : Files) (params : Json) : SessionM File :=
  return (← files.entry (← field params "source")).2

/-- Answers are untrusted text like any other. -/
private def gateAnswers (file : File) (target : Target) (answers : Answers) : GateM Unit := do
  for slot in target.slots do
    let (some answer, some step) := (answers.lookup slot.id, file.document.steps[slot.step]?) | continue
    match Parser.runParserCategory step.before.env `term answer with
    | .error error => refuse s!"the answer does not parse: {error}"
    | .ok term =>
      if (holesIn term).isEmpty then Gate.walk {} step.before term else refuse "an answer may not hold a `sorry`"

/-- The place that a request names. -/
def Files.place (files : Files) (params : Json) : GateM Place := do
  let id ← field params "source"
  let (entry, file) ← files.entry id
  let target ← file.target (← field params "target")
  let answers := answersOf (params.getObjValD "answers")
  if let some place := entry.answered.lookup (target.name, answers) then return place
  gateAnswers file target answers
  let place ← Place.of file target answers
  unless answers.isEmpty do
    let answered := ((target.name, answers), place) :: entry.answered.take keptAnswers
    files.entries.modify (·.insert id { entry with answered })
  return place

/-- The methods that manage files. Any other gives `none`. -/
def Files.dispatch (files : Files) (method : String) (params : Json) : GateM (Option Json) := do
  match method with
  | "put" =>
    let text := Text.of (← field params "text") (← field params "path")
    unless tokens (← parseHeader text).1 == files.header do refuse "this worker has loaded other imports"
    files.entries.modify (·.insert (← field params "id") { text, setup := ← setupOf params })
  | "drop" => files.entries.modify (·.erase (← field params "id"))
  | "reach" =>
    discard (files.file params)
    unless params.getObjValD "target" == .null do tryCatchThe String (discard (files.place params)) fun _ => pure ()
  | _ => return none
  return some .null

end Prove
