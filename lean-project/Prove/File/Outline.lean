import Prove.File.Method
import Prove.Goals.Questions

/-! What the search is told about a file and a target. -/

namespace Prove
open Lean Parser

/--
The user's types and definitions under a statement, by which targets are grouped. Those of another library of the project
count as the file's own: like Mathlib's, they serve files that have nothing else in common.
-/
private def subjectsOf (step : Step) (statement : Expr) : SessionM (Array Json) := do
  let env := step.after.env
  return (← dependencies (← read) env statement.getUsedConstants).filterMap fun info => do
    let module := (moduleOf? env info.name).filter (·.getRoot == env.mainModule.getRoot)
    guard (!isAuxiliary info.name && !wasOriginallyTheorem env info.name && !(info matches .ctorInfo _ | .recInfo _))
    let home := if isInLibrary env then toString (module.getD env.mainModule) else step.text.input.fileName
    return Json.mkObj [("id", s!"{home} {userName info.name}"), ("imported", module.isSome)]

/-- What the audit, if it is among the methods, finds in each target with so long for its proofs. -/
private def findingsOf (file : File) (methods : List FileMethod) (seconds : JsonNumber) : SessionM (Std.HashMap String Json) := do
  let some audit := methods.find? (·.name == "audit") | return {}
  let audited ← unlessRefused (audit.run file (json% { theorems: $(file.targets.map (·.name)), seconds: $seconds }))
  return .ofList <| ((audited.bind (·.getArr?.toOption)).getD #[]).toList.filterMap fun one => do
    return (← (one.getObjValAs? String "name").toOption, one.getObjValD "findings")

def File.outline (file : File) (methods : List FileMethod) (auditSeconds : JsonNumber) : SessionM Json := do
  let findings ← findingsOf file methods auditSeconds
  let targets ← file.targets.mapM fun target => do
    let (step, decl) ← file.document.stepOf target
    let shown := if target.kind == .theorem then step.closed[target.index]?.getD target.constant else target.constant
    let info? := (step.after.env.find? shown).filter fun _ => target.obstacle.all (·.status != "error")
    let written := step.text.get ⟨(spanOf decl.signature).start, decl.headerStop⟩
    let statement ← match info? with
      | some info =>
        if target.slots.any (·.step == target.step) && target.kind != .answer || info.type.hasSorry then pure written
        else runMeta step.after (printStatement info.type)
      | none => pure written
    let slots ← target.slots.mapM fun slot => do
      let type ← file.document.steps[slot.step]?.mapM slot.type
      return Json.mkObj [("id", slot.id), ("owner", slot.owner), ("type", toJson type)]
    return Json.mkObj [
      ("name", target.name), ("line", toJson target.line), ("kind", toJson target.kind), ("statement", statement),
      ("start", toJson (spanOf step.stx).start), ("end", toJson (spanOf step.stx).stop),
      ("docstring", toJson decl.docstring?), ("attributes", step.text.get (spanOf decl.attributes)),
      ("subjects", toJson ((← info?.mapM (subjectsOf step ·.type)).getD #[])),
      ("slots", toJson slots), ("obstacle", toJson target.obstacle),
      ("findings", findings.getD target.name (.arr #[]))]
  return Json.mkObj [("targets", toJson targets), ("tactics", toJson (tacticsIn file.document.final.env))]

/-- How many of the commands above a target a model is shown whole. Of earlier ones it sees all but the theorems. -/
def shownCommands := 60
/-- The longest proof, in bytes, that is shown with them. -/
def shownProof := 400

private def shown (step : Step) : String := Id.run do
  let span := spanOf step.stx
  if !step.errors.isEmpty || (keywordOf step.stx).startsWith "#" || step.decls.any (·.isExample) then return ""
  let #[decl] := step.decls | return step.text.get span
  if decl.isSolution then
    let modifiers := if (tokens decl.modifiers).contains "noncomputable" then "noncomputable " else ""
    return modifiers ++ step.text.get ⟨decl.span.start, decl.headerStop⟩ ++ " := sorry"
  if decl.isTheorem && span.stop - decl.headerStop > shownProof then
    return step.text.get ⟨span.start, decl.headerStop⟩ ++ " := by\n  sorry -- proved; the proof is not shown"
  return step.text.get span

/-- The commands above the target. Comments between them are left out: PutnamBench's give the answers away. -/
def Place.context (place : Place) : String :=
  let first := place.target.step - shownCommands
  let earlier := (place.file.scaffolding.takeWhile (· < first)).filterMap (place.document.steps[·]?)
  let steps := earlier ++ place.document.steps.extract first place.target.step
  let imports := place.text.get (spanOf place.document.header)
  paragraphs (#[imports] ++ steps.map shown ++ place.step.opens)

def Place.open (place : Place) : SessionM Json := do
  let session ← read
  let refusal ←
    if place.answerEdits.isEmpty then pure none else answerRefusal place.document place.target place.edits
  let isAnswered := place.answerEdits.size == place.target.slots.size
  -- An answer may leave no statement at all, and the refusal still has to be told.
  let isBroken := refusal.isSome && place.step.constants[place.target.index]!.isAnonymous
  let place ← if isBroken then Place.of place.file place.target [] else pure place
  let info ← place.constant
  let isTheorem := place.target.kind == .theorem
  let goal ← runMeta (← withOpens place.step.after place.step.opens) <|
    describe session place.target.name place.id place.header "" place.decl.docstring? info.type
      (bindersOf place.decl info.type)
  let key ← if isTheorem && isAnswered then pure goal.key
    else keyOf place.step.after.env (mkApp (mkConst info.name) (mkStrLit place.header))
  let goal := { goal with key }
  let isRefutable := isTheorem && isAnswered && refusal.isNone
  let negation ←
    if isRefutable then negation goal place.id info place.step.after place.state place.step.opens else pure none
  let partial_ := if isTheorem && place.decl.bareHole?.isSome then none else some (place.header ++ place.value)
  return Json.mkObj [("goal", toJson goal), ("negation", toJson negation), ("partial", toJson partial_),
    ("context", place.context), ("refusal", toJson refusal)]

/-- The values that a reply gives to the target's slots. -/
def Place.answersIn (place : Place) (code : String) : GateM Json := do
  let code := withPlainSpaces place.parsing code
  unless ← startsWithCommand place.parsing code do return Json.mkObj []
  let items ← itemsOf place { trusted := place.step.stx } code fun _ => true
  return Json.mkObj <| Array.toList <| place.target.slots.filterMap fun slot => do
    let original ← (← place.file.document.steps[slot.step]?).decls.find? (·.span.contains slot.span)
    let named := items.filter fun item => item.decl.id.isSuffixOf original.id || original.id.isSuffixOf item.decl.id
    let item ←
      (named.filter (!·.ids.isEmpty)).back? <|> (items.filter fun item => item.isLemma && original.isTheorem).back?
    return (slot.id, item.text.block (spanOf (← answerIn slot.span original item.decl)))

end Prove
