import Prove.Candidates.Check

/-! Putting the proofs of a sketch's holes into it. -/

namespace Prove
open Lean

/-- A proof of a hole's goal, under that goal's own header. -/
private structure HoleProof where
  hole : Hole
  helpers : Array Item
  main : Item

private def readProof (context : CheckContext) (hole : Hole) (proof : String) : GateM HoleProof := do
  let context := { ← CheckContext.of context.place hole.goal context.policy.allowNative with known := context.known }
  let result (helpers : Array Item) (value : String) : HoleProof :=
    { hole, helpers, main := .parse context.place (hole.goal.header ++ value) }
  let candidates ← candidatesOf context proof
  if let #[{ helpers, proof := .value value _ }] := candidates then return result helpers value
  let .accepted parts .. := (← checkCandidates context candidates).outcome
    | refuse s!"the proof of {hole.goal.name} does not hold here"
  return result (parts.pop.map (·.asItem)) ((parts.back?.map (·.value)).getD "")

/-- The tactics that close a hole: the proof's own if they can stand there, or else the use of it as a lemma. -/
private def closing (main : Item) (closed : Closed) (inline : Bool) : String × Bool :=
  let names := (identifiers main.decl.value).map (·.getId.getRoot)
  let exposing (needed : Bool) (tactics : String) := if needed then s!"expose_names\n{tactics}" else tactics
  match main.asTactics?.filter fun _ => inline && !cites main.decl.value main.toParsed with
  | some tactics => (exposing (closed.exposed.any names.contains) tactics, true)
  | none =>
    let hasInstances := (main.decl.signature[0].getArgs.any (·.isOfKind ``Parser.Term.instBinder))
    let application := closed.arguments.foldl (s!"{·} {·}") s!"{if hasInstances then "@" else ""}{main.decl.id}"
    (exposing (!closed.exposed.isEmpty) s!"exact {application}", false)

/-- The edit that closes a hole inside a proof, given the tactics for each of its goals. -/
private def closingEdit (part : Elaborated) (hole : Syntax) (closings : Array String) : Edit :=
  let fill (stx : Syntax) := fillWithTactics part.item.text part.item.stx (spanOf stx)
  let isAround (stx : Syntax) := keywordOf stx == "all_goals" && spanOf stx[1] == spanOf hole
  match closings.toList.eraseDups with
  | [one] =>
    let around := if closings.size == 1 then (pathTo (spanOf hole) part.item.stx).find? isAround else none
    fill (around.getD hole) (spread one)
  | many => fill hole (spread ("solve" ++ String.join (many.map (s!"\n| {hang 2 ·}"))))
where
  /-- Only `stop` takes several goals at once. -/
  spread (tactics : String) : String :=
    if hole.isOfKind ``Parser.Tactic.tacticStop_ && closings.size > 1 then s!"all_goals\n  {hang 2 tactics}"
    else tactics

/-- Whether a helper proves a lemma that stands as `sorry` in the sketch. -/
private def proves (helper : Item) (part : Elaborated) : Bool :=
  part.item.isOpen && !part.isMain && helper.isLemma && helper.ids == part.item.ids &&
    helper.decl.sameSignature part.item.decl && (holesIn helper.stx).isEmpty

/-- `inline` says whether a hole inside a proof gets its tactics, or becomes a lemma. -/
private def combine (context : CheckContext) (parts : Array Elaborated) (proofs : Array HoleProof) (inline : Bool) :
    Array Item × String := Id.run do
  let place := context.place
  let parts := withSupport parts parts.back?.toArray
  let mut helpers : Array Item := #[]
  let mut value := ""
  for part in parts do
    if helpers.any (proves · part) then continue
    let later := parts.filter (part.index < ·.index)
    -- A lemma that a proof brings along takes the place of its `sorry` further down, unless a definition is in between.
    let reserved (proof : HoleProof) (id : Name) :=
      let isBrought := (later.takeWhile (·.item.isLemma)).any fun other =>
        other.item.ids == #[id] && proof.helpers.any (proves · other)
      !isBrought && ((later.push part).any (·.item.ids.contains id) || proofs.any (·.main.decl.id == id))
    let mut edits : Array Edit := #[]
    let mut closings : Array (Span × String) := #[]
    for proof in proofs.filter (·.hole.part == part.index) do
      let (added, main) := settleNames place helpers proof.helpers proof.main (reserved proof)
      helpers := helpers ++ added
      match proof.hole.site with
      | none => edits := edits.push ⟨⟨part.decl.headerStop, part.span.stop⟩, main.value⟩
      | some (site, closed) =>
        let (tactics, isInline) := closing main closed inline
        closings := closings.push (spanOf site.stx, tactics)
        unless isInline do helpers := helpers.push main
    for hole in part.holes do
      let here := (closings.filter (·.1 == spanOf hole)).map (·.2)
      unless here.isEmpty do edits := edits.push (closingEdit part hole here)
    if part.isMain then value := part.value edits else helpers := helpers.push (part.asItem.edited place edits)
  return (helpers, value)

/-- Checks declarations that were put together here, as if they had been sent one below another. -/
private def checkCombined (context : CheckContext) (items : Array Item) (value : String) : GateM Checked := do
  let main := context.goal.header ++ value
  let mut helpers : Array Item := #[]
  let mut line := 1
  for item in items do
    helpers := helpers.push { item with origin := .reply #[(line, line + lineCount item.code - 1)] }
    line := line + lineCount item.code + 1
  checkCandidates { context with reply := .of (paragraphs ((items.map (·.code)).push main)) }
    #[{ helpers, proof := .value value (.reply #[(line, line + lineCount main - 1)]) }]

def assemble (context : CheckContext) (sketch : String) (proofOf : String → Option String) : GateM Checked := do
  let checked ← check context sketch
  let .accepted parts holes _ := checked.outcome | return checked
  let proofs ← (holes.filter (·.needed)).filterMapM fun hole => (proofOf hole.goal.key).mapM (readProof context hole)
  if proofs.isEmpty then return checked
  let attempt (inline : Bool) :=
    let (helpers, value) := combine context parts proofs inline
    checkCombined context helpers value
  let inlined ← attempt true
  if !inlined.isRejected || proofs.all (·.hole.site.isNone) then return inlined
  attempt false

end Prove
