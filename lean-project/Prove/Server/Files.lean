import Prove.File.Place
import Prove.Server.Imports

/-! The files that a server holds. One process serves those that load the same imports. -/

namespace Prove
open Lean

/-- A file is elaborated when it is first needed. -/
private structure Entry where
  text : Text
  setup : ModuleSetup
  isSkimmed : Bool
  file : Option File := none
  /-- The latest places that have answers in them. -/
  answered : List ((String × Answers) × Place) := []

private def keptAnswers := 16

structure Files extends Imports where
  private entries : IO.Ref (Std.HashMap String Entry)

/-- As in the editor, a `module` gets the docstrings and the source positions of its imports. -/
def Files.boot (importer : Importer) (params : Json) : IO Files :=
  return { toImports := ← Imports.boot importer .server params, entries := ← IO.mkRef {} }

private def Files.entry (files : Files) (id : String) : SessionM (Entry × File) := do
  let some entry := (← files.entries.get)[id]? | throw (.userError s!"no file has the id {id}")
  if let some file := entry.file then return (entry, file)
  let env ← if entry.isSkimmed then forSkimming files.env else pure files.env
  let file ← File.of (← Document.load env entry.text entry.setup)
  files.entries.modify (·.insert id { entry with file })
  return ({ entry with file }, file)

/-- The file that a request names. -/
def Files.file (files : Files) (params : Json) : SessionM File :=
  return (← files.entry (← field params "source")).2

/-- Answers are untrusted text like any other. -/
private def gateAnswers (file : File) (target : Target) (answers : Answers) : GateM Unit := do
  for slot in target.slots do
    let (some answer, some step) := (answers.lookup slot.id, file.document.steps[slot.step]?) | continue
    let state ← withOpens step.before step.opens
    match Parser.runParserCategory state.env `term answer with
    | .error error => refuse s!"the answer does not parse: {error}"
    | .ok term =>
      if (holesIn term).isEmpty then Gate.walk {} state term else refuse "an answer may not hold a `sorry`"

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
    files.toImports.requireFor text
    let isSkimmed := params.getObjValD "isSkimmed" == true
    files.entries.modify (·.insert (← field params "id") { text, setup := ← setupOf params, isSkimmed })
  | "drop" => files.entries.modify (·.erase (← field params "id"))
  | "reach" =>
    discard (files.file params)
    unless params.getObjValD "target" == .null do tryCatchThe String (discard (files.place params)) fun _ => pure ()
  | _ => return none
  return some .null

end Prove
