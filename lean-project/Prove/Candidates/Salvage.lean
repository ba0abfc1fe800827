import Prove.Candidates.Diagnostics

/-! Keeping what works of a failed proof. -/

namespace Prove
open Lean Parser

/-- Cuts the innermost tactic sequence around an error off at the failing step. -/
private def cutAt (part : Elaborated) (error : Message) : Option Edit := do
  let text := part.item.text
  let span := spanOfMessage part.item.text error
  let path := (pathTo span part.decl.value).reverse
  if error.data.hasTag (· == `Tactic.unsolvedGoals) then
    -- The error stands at the `by`, the bullet or the case whose sequence ended early.
    let owned := (path.take 4).findSome? fun owner => (nodes isSequence owner).find? fun sequence =>
      (spanOf sequence).start ≥ span.start
    if let some sequence := owned.filter fun _ => !(path.any fun stx => isSequence stx && spanOf stx == span) then
      let all := spanOf sequence
      return ⟨⟨all.stop, all.stop⟩, s!"\n{spaces (text.position all.start).column}all_goals sorry"⟩
  let sequence ← path.find? isSequence
  let step ← (stepsOf sequence).find? fun step => span.start < (spanOf step).stop
  return ⟨⟨(spanOf step).start, (spanOf sequence).stop⟩, "all_goals sorry"⟩

/-- A syntax error hides the structure after it, so the proof is cut at the line of its last whole top-level step. -/
private def cutBefore (part : Elaborated) (error : Message) : Option Edit := do
  let sequence ← (nodes isSequence part.decl.value)[0]?
  let step ← ((stepsOf sequence).filter fun step =>
    step.getPos?.isSome && (spanOf step).start ≤ (spanOfMessage part.item.text error).start).back?
  return ⟨⟨(spanOf step).start, part.span.stop⟩, "all_goals sorry"⟩

private def salvaged (part : Elaborated) : Option String := do
  if part.effect.errors.isEmpty then return part.code
  guard (part.decl.isTheorem && !part.constant?.any (·.type.hasSorry))
  let cuts := match part.item.syntaxErrors[0]? with
    | some error => #[cutBefore part error]
    | none => part.effect.errors.map (cutAt part)
  let everything : Edit := ⟨⟨part.decl.headerStop, part.span.stop⟩, " := by\n  sorry"⟩
  let cuts := cuts.map (·.getD everything)
  let isCovered (cut : Edit) (index : Nat) := cuts.zipIdx.any fun (other, position) =>
    if other.span == cut.span then position < index
    else other.span.contains cut.span && cut.span.start < other.span.stop
  let kept := (cuts.zipIdx.filter fun (cut, index) => !isCovered cut index).map (·.1)
  return part.item.text.edited part.span (if kept.any (·.span == everything.span) then #[everything] else kept)

/-- The text with its broken steps turned into holes. A spare helper that cannot be mended so is left out. -/
def salvage (parts : Array Elaborated) : Option String :=
  let isSpare (part : Elaborated) := !part.isMain && !parts.any (·.support.contains part.index)
  let kept := withSupport parts (parts.filter fun part => part.isMain || part.origin.isReply)
  let codes := kept.mapM fun part => salvaged part <|> if isSpare part then some "" else none
  (codes.map paragraphs).filter (!·.isEmpty)

end Prove
