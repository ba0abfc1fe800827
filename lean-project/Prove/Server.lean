import Prove.Candidates.Assemble
import Prove.Candidates.Cache
import Prove.Channel
import Prove.File.Layout
import Prove.File.Outline
import Prove.File.Splice
import Prove.Goals.TryTactics
import Prove.Reply.Choose
import Prove.Server.Files

/-! The methods of `src/lean/protocol.ts`. -/

namespace Prove
open Lean

/-- A method of an optional module. -/
inductive Optional
  | onGoal (method : ContextMethod)
  | onFile (method : FileMethod)

instance : Coe ContextMethod Optional := ⟨.onGoal⟩
instance : Coe FileMethod Optional := ⟨.onFile⟩

private def Optional.name : Optional → String
  | .onGoal method => method.name
  | .onFile method => method.name

def fileMethods (methods : List Optional) : List FileMethod :=
  methods.filterMap fun | .onFile method => some method | .onGoal _ => none

private structure Server where
  files : Files
  methods : List Optional
  /-- Of the goals that were checked last, by source, target, answers and name. -/
  caches : IO.Ref (List ((String × String × Answers × String) × CheckCache))
  declaredNames : DeclaredNames
  known : KnownLemmas

private def keptCaches := 8

private def Server.context (server : Server) (params : Json) : GateM CheckContext := do
  let lemmas : Option (Array Statement) ← field params "lemmas"
  let allowNative : Option Bool ← field params "allowNative"
  let place ← server.files.place params
  let offers ← (lemmas.getD #[]).mapM (Offer.of server.declaredNames place ·)
  let share ← field params "share"
  return { ← CheckContext.of place (← field params "goal") (allowNative.getD false) with offers, share, known := server.known }

/-- A goal shares its cache with its negation, which the same code is often checked against next. -/
private def Server.check (server : Server) (params : Json) (decide : CheckContext → GateM Checked) : GateM Checked := do
  let context ← server.context params
  let answers := answersOf (params.getObjValD "answers")
  let name := (context.goal.name.splitOn ".disproof").head!
  let key := (← field params "source", context.place.target.name, answers, name)
  let context := (← ((← server.caches.get).lookup key).mapM (liftM <| context.resuming ·)).getD context
  let checked ← decide context
  server.caches.modify fun caches => ((key, .of context checked.all) :: caches.filter (·.1 != key)).take keptCaches
  return checked

private def Server.dispatch (server : Server) (method : String) (params : Json) : GateM Json := do
  if let some result ← server.files.dispatch method params then return result
  let file := server.files.file params
  let place := server.files.place params
  let context := server.context params
  let orElse (action : GateM Json) (refused : String → GateM Json) := tryCatchThe String action refused
  let verdict (action : GateM Json) := orElse action fun reason =>
    return Json.mkObj [("verdict", "refused"), ("reason", reason)]
  match method with
  | "load" =>
    let file ← file
    return (← file.outline (fileMethods server.methods) (auditSeconds := 0)).setObjVal! "layout" (← file.document.layout)
  | "open" => orElse (do (← place).open) fun reason => do
    let file ← file
    return (← (← Place.of file (← file.target (← field params "target")) []).open).setObjVal! "refusal" reason
  | "answers" => orElse (do (← place).answersIn (← field params "code")) fun _ => return Json.mkObj []
  | "choose" =>
    let (name, others) : String × Option (Array String) := (← field params "name", ← field params "others")
    choose (← place) name.toName ((others.getD #[]).map (·.toName)) (← field params "blocks") (← field params "prose")
  | "state" =>
    let lemmas : Array Statement ← field params "lemmas"
    let some place ← unlessRefused place | return toJson (lemmas.map fun _ => Json.null)
    return toJson (← lemmas.mapM (stateHere place ·))
  | "check" => verdict do
    let code ← field params "code"
    let checked ← server.check params (Prove.check · code)
    let report := checked.report code (← verifiedIn checked.context checked.all)
    let spareErrors ← if checked.isRejected then pure #[] else diagnosticsOf checked.context checked.all
    return report.mergeObj (json% { definitions: $(definitionsIn checked.all), spareErrors: $spareErrors })
  | "assemble" => verdict do
    let proofOf (key : String) := ((params.getObjValD "proofs").getObjValAs? String key).toOption
    let checked ← server.check params (assemble · (← field params "sketch") proofOf)
    return checked.report checked.context.reply.source #[]
  | "tryTactics" =>
    orElse (do tryTactics (← context) (← field params "code") (← field params "tactics")) fun reason =>
      return Json.mkObj [("error", reason)]
  | "negate" => orElse (return toJson (← (← context).negation)) fun _ => return .null
  | "restates" => orElse (return toJson (← (← context).restates (← field params "ancestors"))) fun _ => return .null
  | "splice" => return toJson (← splice (← file) (← field params "findings")).edits
  | "spliceApart" => return toJson (← splice (← file) (← field params "findings") (← field params "theory"))
  | _ =>
    match server.methods.find? (·.name == method) with
    | some (.onGoal optional) => optional.run (← context) params
    | some (.onFile optional) => optional.run (← file) params
    | none => refuse s!"no method is named {method}"

def serve (importer : Importer) (methods : List Optional) : IO Unit := do
  let booted : IO.Ref (Option Server) ← IO.mkRef none
  let handler : Handler := fun method params cancel => do
    if method == "boot" then
      let files ← Files.boot importer params
      booted.set (some { files, methods, caches := ← IO.mkRef [], declaredNames := ← IO.mkRef {}, known := ← IO.mkRef {} })
      return Json.mkObj [("methods", toJson (methods.map (·.name)))]
    let some server ← booted.get | throw (.userError "the first request must be boot")
    IO.ofExcept (← (server.dispatch method params).run.run { server.files.session with cancel })
  listen handler

end Prove
