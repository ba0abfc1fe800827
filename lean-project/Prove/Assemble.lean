import Prove.Check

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

private def alternatives (closings : Array String) : String :=
  match closings.toList.eraseDups with
  | [one] => one
  | many => "solve" ++ String.join (many.map (s!"\n| {hang 2 ·}"))

/-- `inline` says whether a hole inside a proof gets its tactics, or becomes a lemma. -/
private def combine (subject : Subject) (trial : Trial) (parts : Array Part) (inline : Bool) : Draft := Id.run do
  let place := subject.place
  let needed := (neededBy trial.main.item.stx (trial.helpers.map (·.item))).push true
  let mut helpers : Array Item := #[]
  let mut value := ""
  for (run, index) in trial.runs.zipIdx do
    unless needed[index]! do continue
    let later := ((trial.runs.zip needed).extract index needed.size).filter (·.2)
    let reserved (id : Name) := later.any (·.1.item.ids.contains id) || parts.any (·.main.decl.id == id)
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
      let around := (pathTo (spanOf hole) run.item.stx).reverse.find? fun stx => keywordOf stx == "all_goals" && spanOf stx[1] == spanOf hole
      let isSole := here.size == 1 && inline
      let span := spanOf ((around.filter fun _ => isSole).getD hole)
      let tactics := if hole.isOfKind ``Parser.Tactic.tacticStop_ && here.size > 1 then s!"all_goals\n  {hang 2 (alternatives here)}" else alternatives here
      unless here.isEmpty do edits := edits.push (fillWithTactics run.item.text run.item.stx span tactics)
    if index < trial.helpers.size then helpers := helpers.push (parseOne (run.item.text.edited run.span edits) place.state)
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
