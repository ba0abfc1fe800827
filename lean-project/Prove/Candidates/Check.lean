import Prove.Candidates.Bridges
import Prove.Candidates.Salvage
import Prove.Candidates.Sketch

/-! The verdict on a reply. It guides the search and proves nothing. -/

namespace Prove
open Lean

inductive Outcome where
  /-- `parts` are the declarations that make up the text, the goal's own last. -/
  | accepted (parts : Array Elaborated) (holes : Array Hole) (assumes : Array String)
  | lemmas (holes : Array Hole)
  | rejected (failure : String) (errors : Array Diagnostic) (salvage : Option String)

structure Checked where
  context : CheckContext
  /-- All that was run. -/
  all : Array Elaborated
  outcome : Outcome

def Checked.isRejected (checked : Checked) : Bool := checked.outcome matches .rejected ..

private abbrev VerdictM := ExceptT Outcome GateM

private def rejectForErrors (context : CheckContext) (parts : Array Elaborated) : VerdictM α := do
  let errors ← diagnosticsOf context parts
  throwThe Outcome (.rejected (failureOf parts errors) errors (salvage parts))

/-- Rejects what Lean itself had no error for. -/
private def reject (context : CheckContext) (failure message : String) (part : Elaborated)
    (span := spanOf part.decl.node[0]) : VerdictM α :=
  let position := part.item.text.position
  throwThe Outcome <|
    .rejected failure #[.at (part.alignment context) (position span.start) (position span.stop) message] none

private def holesAmong (context : CheckContext) (all parts : Array Elaborated) : VerdictM (Array Hole) :=
  parts.flatMapM fun part => do
    match ← (holesOf context all part).run with
    | .ok holes => pure holes
    | .error (hole, reason) => reject context "format" s!"this `sorry` cannot be left: {reason}" part (spanOf hole)

/-- What declarations rest on of the user's. Only those with one of `holes` may have a `sorry`. -/
private def assumedBy (context : CheckContext) (all parts : Array Elaborated) (holes : Array Hole) :
    VerdictM (Array String) := do
  let place := context.place
  let dependencies ← dependenciesOf place.state (stateAfter context all) (parts.flatMap (·.constants))
  -- The target's command may hold other targets, as a `mutual` block does.
  let siblings :=
    ((place.step.constants.eraseIdxIfInBounds place.target.index).filter fun _ => context.isRoot).map ownerOf
  -- Their termination proofs share auxiliary constants, which are named after the first of them.
  let openSibling := parts.back?.bind fun main =>
    if context.isRoot && main.isMain then openSibling? place.file.targets place.target main.item else none
  let isShared (added : Added) := openSibling.isSome && added.hasSorry && added.owner == ownerOf place.target.constant
  let (theirs, own) := (dependencies.added.filter (!isShared ·)).partition (siblings.contains ·.owner)
  if let some (owner, flaw) := flawIn context.policy all holes own then
    if let some part := parts.find? (·.constants.any (ownerOf · == owner)) <|> parts.back? then
      reject context "failed_step" s!"this is no proof: {flaw}" part
  let shared := (openSibling.filter fun _ => dependencies.added.any isShared).toArray
  return dependencies.assumes ++ (theirs.filter (·.hasSorry)).map (toString ·.owner) ++ shared

/-- Names the helper, most often an instance, that has entered the goal's statement. -/
private def rejectNewMeaning (context : CheckContext) (helpers : Array Elaborated) (main : Elaborated) : VerdictM α :=
  let used := (main.constant?.map (·.type.getUsedConstants)).getD #[]
  match (helpers.filter fun part => part.origin.isReply && part.constants.any used.contains).back? with
  | some part =>
    let what := if part.item.isAmbient then "instance" else "declaration"
    reject context "wrong_plan" (part := part) s!"this {what} changes what {context.goal.name} means: Lean would use \
      `{userName part.constants[0]!}` in the statement. Leave it out, or introduce it inside the proof with `letI`"
  | none => reject context "wrong_plan" s!"the code changes what {context.goal.name} means" main

/-- A finished proof keeps only the helpers that it needs. A plan keeps all of the reply's that have no error. -/
private def assess (context : CheckContext) (helpers : Array Elaborated) (main : Elaborated) : VerdictM Outcome := do
  let all := helpers.push main
  let needed := withSupport all #[main]
  if needed.any (·.failed) then rejectForErrors context all
  unless ← keepsMeaning context main do rejectNewMeaning context helpers main
  if context.isRoot then
    if let some objection := newArgumentsObjection context.place.file.document context.place.target main.effect.after.env then
      reject context "wrong_plan" objection main
  let holes ← holesAmong context all needed
  if holes.isEmpty then return .accepted needed #[] (← assumedBy context all #[main] #[])
  let isSound (part : Elaborated) := !(withSupport all #[part]).any (·.failed)
  let written := helpers.filter (·.origin.isReply)
  if written.any fun part => part.item.isOpen && !isSound part then rejectForErrors context all
  let parts := withSupport all ((written.filter isSound).push main)
  let spare ← holesAmong context all (parts.filter fun part => !needed.any (·.index == part.index))
  let holes := holes ++ spare.map fun (hole : Hole) => { hole with needed := false }
  let holes := parts.flatMap fun part => holes.filter (·.part == part.index)
  return .accepted parts holes (← assumedBy context all needed holes)

/-- The verdict on code that does not state the goal. -/
private def assessLemmas (context : CheckContext) (all : Array Elaborated) : VerdictM Outcome := do
  if all.any (·.failed) then rejectForErrors context all
  let parts := withSupport all (all.filter (·.origin.isReply))
  let holes ← holesAmong context all parts
  discard (assumedBy context all parts holes)
  return .lemmas <| holes.map fun hole =>
    { hole with needed := hole.site.isSome || parts.any (·.support.contains hole.part) }

/-- How many lemmas that nothing cites are tried as the goal in other words, from the last. -/
private def mostGuesses := 2

/-- The lemmas of a reply that may be meant as the goal, though none has its name or its wording. -/
private def guesses (context : CheckContext) (all : Array Elaborated) : SessionM (Array Elaborated) := do
  unless context.stub.decl.isTheorem do return #[]
  let proved := all.reverse.filter fun part =>
    part.origin.isReply && part.item.isLemma && !part.item.isOpen && !(withSupport all #[part]).any (·.failed)
  let same ← proved.filterM fun part => do
    return (← part.constant?.mapM (keyOf part.effect.after.env ·.type)) == some context.goal.key
  let isUncited (part : Elaborated) := part.item.isAmbient || !all.any (·.support.contains part.index)
  return same ++ (proved.filter isUncited).extract 0 mostGuesses

private def checkCandidate (context : CheckContext) (candidate : Candidate) : GateM (Option Checked) := do
  let helpers ← elaborateHelpers context candidate.helpers (candidate.required context)
  let conclude (main : Option Elaborated) (verdict : VerdictM Outcome) : GateM (Option Checked) := do
    let (.ok outcome) ← (tryCatchThe Outcome verdict pure).run | return none
    return some { context, all := helpers ++ main.toArray, outcome }
  match candidate.proof with
  | .value value origin =>
    let main ← elaborateMain context helpers value origin
    conclude main (assess context helpers main)
  | .lastHelper =>
    let some lemma := helpers.back? | return none
    if (withSupport helpers #[lemma]).any (·.failed) then return ← conclude none (rejectForErrors context helpers)
    let some main ← bridge context helpers lemma false | return none
    conclude main do
      unless main.failed do return ← assess context helpers main
      reject context "wrong_plan" s!"the code states something else. What has to be proved is\n{context.goal.header}"
        lemma
  | .none =>
    for lemma in ← guesses context helpers do
      if let some main := (← bridge context helpers lemma true).filter (!·.failed) then
        return ← conclude main (assess context helpers main)
    conclude none (assessLemmas context helpers)

/-- A finished proof without the instances, `simp` lemmas and the like that it did not use after all, if there are any. -/
private def withoutUnused (context : CheckContext) (parts : Array Elaborated) : Option Candidate := do
  let main ← parts.back?
  guard (parts.pop.any (·.item.isAmbient))
  let used := main.constants.flatMap (withAuxiliaries context.place.state.env main.effect.after.env)
  let acting := parts.pop.filter fun part => part.item.isAmbient && used.any (part.constants.contains ·.name)
  let kept := keepNeeded main.item.stx (parts.pop.map (·.asItem)) fun item => acting.any (·.item.code == item.code)
  guard (kept.size < parts.size - 1)
  return { helpers := kept, proof := .value main.value main.origin }

def checkCandidates (context : CheckContext) (candidates : Array Candidate) : GateM Checked := do
  let mut failure : Option Checked := none
  for (candidate, index) in candidates.zipIdx do
    let some checked ← checkCandidate context candidate | continue
    if let .accepted parts #[] _ := checked.outcome then
      let pruned ← (withoutUnused context parts).bindM (checkCandidate context)
      if let some { outcome := outcome@(.accepted ..), .. } := pruned then return { checked with outcome }
    unless checked.isRejected do return checked
    -- The reply's own wording gives the truer errors, and the first reading of its definitions the likelier ones.
    if failure.isNone || index == 1 && candidate.proof matches .lastHelper then failure := checked
  failure.elim (refuse "only the text between the EVOLVE-BLOCK markers may change") pure

def check (context : CheckContext) (code : String) : GateM Checked := do
  let context := { context with reply := .of (withPlainBreaks code) }
  let state := context.place.parsing
  let attempt (code : String) : GateM Checked := do checkCandidates context (← candidatesOf context code)
  let layouts := (tabWidths code).map (withPlainSpaces state code ·)
  let first ← attempt layouts.head!
  unless first.isRejected do return first
  for layout in layouts.drop 1 ++ (withTacticsAligned? state layouts.head!).toList do
    if let some checked := (← unlessRefused (attempt layout)).filter (!·.isRejected) then return checked
  -- Its errors are the truer ones, since Lean has passed over the tactics of the first.
  return (← (← withTacticsIndented? state layouts.head!).bindM (unlessRefused <| attempt ·)).getD first

/-- `code` is the text that errors count. -/
def Checked.report (checked : Checked) (code : String) (verified : Array VerifiedLemma) : Json :=
  Json.mkObj <| ("verified", toJson verified) :: match checked.outcome with
    | .accepted parts holes assumes => [
      ("verdict", if holes.isEmpty then "proof" else "sketch"),
      ("sketch", Json.mkObj [("text", textOf parts), ("holes", holesToJson holes), ("assumes", toJson assumes)])]
    | .lemmas holes => [("verdict", "lemmas"), ("holes", holesToJson holes)]
    | .rejected failure errors salvage => [
      ("verdict", "rejected"), ("failure", failure), ("text", code), ("errors", toJson errors),
      ("salvage", toJson salvage)]

end Prove
