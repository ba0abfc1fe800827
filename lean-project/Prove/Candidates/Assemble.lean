import Prove.Candidates.Check

/-! Putting the proofs of a sketch's holes into it. -/

namespace Prove
open Lean

/-- A proof of a hole's goal, under that goal's own header. -/
private structure Part where
  hole : Hole
  helpers : Array Item
  main : Item

private def partFor (subject : Subject) (hole : Hole) (proof : String) : GateM Part := do
  let subject ← Subject.of subject.place hole.goal #[] subject.policy.allowNative
  let part (helpers : Array Item) (code : String) : Part := { hole, helpers, main := parseOne code subject.place.state }
  let drafts ← draftsOf subject proof
  if let #[{ helpers, values := #[value], .. }] := drafts then return part helpers (hole.goal.header ++ value)
  let .accepted trial _ _ ← checkDrafts subject drafts | refuse s!"the proof of {hole.goal.name} does not hold here"
  return part (trial.helpers.map (·.item)) trial.main.code

/-- The tactics that close a hole: the part's own if they can stand there, or else the use of it as a lemma. -/
private def closing (main : Item) (closed : Closed) (inline : Bool) : String × Bool :=
  let names := (identifiers main.decl.value).map (·.getId.getRoot)
  let exposing (needed : Bool) (tactics : String) := if needed then s!"expose_names\n{tactics}" else tactics
  match main.asTactics?.filter fun _ => inline && !cites main.decl.value main with
  | some tactics => (exposing (closed.exposed.any names.contains) tactics, true)
  | none =>
    let hasInstances := (main.decl.signature[0].getArgs.any (·.isOfKind ``Parser.Term.instBinder))
    let application := closed.arguments.foldl (s!"{·} {·}") s!"{if hasInstances then "@" else ""}{main.decl.id}"
    (exposing (!closed.exposed.isEmpty) s!"exact {application}", false)

/-- The edit that closes a hole inside a proof, given the tactics for each of its goals. -/
private def closingEdit (run : Run) (hole : Syntax) (closings : Array String) : Edit :=
  let fill (stx : Syntax) := fillWithTactics run.item.text run.item.stx (spanOf stx)
  let isAround (stx : Syntax) := keywordOf stx == "all_goals" && spanOf stx[1] == spanOf hole
  match closings.toList.eraseDups with
  | [one] =>
    let around := if closings.size == 1 then (pathTo (spanOf hole) run.item.stx).find? isAround else none
    fill (around.getD hole) (spread one)
  | many => fill hole (spread ("solve" ++ String.join (many.map (s!"\n| {hang 2 ·}"))))
where
  /-- Only `stop` takes several goals at once. -/
  spread (tactics : String) : String :=
    if hole.isOfKind ``Parser.Tactic.tacticStop_ && closings.size > 1 then s!"all_goals\n  {hang 2 tactics}"
    else tactics

/-- `inline` says whether a hole inside a proof gets its tactics, or becomes a lemma. -/
private def combine (subject : Subject) (trial : Trial) (parts : Array Part) (inline : Bool) : Draft := Id.run do
  let place := subject.place
  let runs := ((trial.runs.zipIdx.zip trial.needed).filter (·.2)).map (·.1)
  let mut helpers : Array Item := #[]
  let mut value := ""
  for (run, index) in runs do
    let reserved (id : Name) :=
      runs.any (fun (later, position) => index ≤ position && later.item.ids.contains id) ||
        parts.any (·.main.decl.id == id)
    let mut edits : Array Edit := #[]
    let mut closings : Array (Span × String) := #[]
    for part in parts.filter (·.hole.run == index) do
      let (added, main) := settleNames place helpers part.helpers part.main reserved
      helpers := helpers ++ added
      match part.hole.site with
      | none => edits := edits.push ⟨⟨run.decl.headerStop, run.span.stop⟩, main.value⟩
      | some (site, closed) =>
        let (tactics, isInline) := closing main closed inline
        closings := closings.push (spanOf site.stx, tactics)
        unless isInline do helpers := helpers.push main
    for hole in run.holes do
      let here := (closings.filter (·.1 == spanOf hole)).map (·.2)
      unless here.isEmpty do edits := edits.push (closingEdit run hole here)
    if index < trial.helpers.size then
      helpers := helpers.push (parseOne (run.item.text.edited run.span edits) place.state)
    else value := run.item.text.edited ⟨run.decl.headerStop, run.span.stop⟩ edits
  return { helpers, values := #[value] }

def assemble (subject : Subject) (sketch : String) (proofOf : String → Option String) : GateM Checked := do
  let checked ← check subject sketch
  let .accepted trial holes _ := checked | return checked
  let parts ← (holes.filter (·.needed)).filterMapM fun hole => (proofOf hole.goal.key).mapM (partFor subject hole)
  if parts.isEmpty then return checked
  let inlined ← checkDrafts subject #[combine subject trial parts true]
  if inlined matches .accepted .. || parts.all (·.hole.site.isNone) then return inlined
  checkDrafts subject #[combine subject trial parts false]

end Prove
