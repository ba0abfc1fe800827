import Prove.Candidates.Diagnostics

/-! Keeping what works of a failed proof, and writing out what search tactics found. -/

namespace Prove
open Lean Parser

/-- Cuts the innermost tactic sequence around an error off at the failing step. -/
private def cutAt (run : Run) (error : Message) : Option Edit := do
  let text := run.item.text
  let span := run.spanOfError error
  let path := (pathTo span run.decl.value).reverse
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
private def cutBefore (run : Run) (error : Message) : Option Edit := do
  let sequence ← (nodes isSequence run.decl.value)[0]?
  let step ← ((stepsOf sequence).filter fun step =>
    step.getPos?.isSome && (spanOf step).start ≤ (run.spanOfError error).start).back?
  return ⟨⟨(spanOf step).start, run.span.stop⟩, "all_goals sorry"⟩

private def salvageRun (run : Run) : Option String := do
  if run.effect.errors.isEmpty then return run.code
  guard (run.decl.isTheorem && !run.constant?.any (·.type.hasSorry))
  let cuts := match run.item.syntaxErrors[0]? with
    | some error => #[cutBefore run error]
    | none => run.effect.errors.map (cutAt run)
  let everything : Edit := ⟨⟨run.decl.headerStop, run.span.stop⟩, " := by\n  sorry"⟩
  let cuts := cuts.map (·.getD everything)
  let isCovered (cut : Edit) (index : Nat) := cuts.zipIdx.any fun (other, position) =>
    if other.span == cut.span then position < index
    else other.span.contains cut.span && cut.span.start < other.span.stop
  let kept := (cuts.zipIdx.filter fun (cut, index) => !isCovered cut index).map (·.1)
  return run.item.text.edited run.span (if kept.any (·.span == everything.span) then #[everything] else kept)

/-- The trial's text with its broken steps turned into holes. -/
def salvage (trial : Trial) : Option String := (trial.runs.mapM salvageRun).map paragraphs

private def isSearch (stx : Syntax) : Bool :=
  let word := stx[0].getAtomVal
  word == "hint" || word.endsWith "?" && word.length > 2 && word.all (fun c => c.isAlpha || c == '_' || c == '?') &&
    (stx.getKind.components.any (["Tactic", "Aesop", "Mathlib"].contains ·.toString))

def Run.searches (run : Run) : Array Syntax :=
  if (run.decl.value.find? isSearch).isNone then #[] else nodes isSearch run.decl.value

/-- What Lean printed after "Try this:" for a search tactic. -/
private def suggestionFor (run : Run) (search : Syntax) : IO (Option String) := do
  let messages := run.effect.messages.toList.filter fun message => (spanOf search).contains (run.spanOfError message)
  let found ← messages.filterMapM fun message => do
    let text ← message.data.toString
    unless text.startsWith "Try th" do return none
    let marked := (text.splitOn "[apply] ")[1]? <|> (text.splitOn "Try this: ")[1]?
    return marked.map (trim <| dedent 1000 ·)
  return match found.eraseDups with
    | [] => none
    | [one] => if lineCount one == 1 then one else s!"({hang 1 one})"
    | many => "first" ++ String.join (many.map (s!" | ({hang 4 ·})"))

/-- The trial's text with each search tactic replaced by its result. -/
def withSuggestions (trial : Trial) : IO (Option String) := do
  let codes ← trial.runs.mapM fun run => do
    let edits ← run.searches.mapM fun search => do
      let column := (run.item.text.position (spanOf search).start).column
      return (← suggestionFor run search).map (⟨spanOf search, hang column ·⟩)
    return (edits.mapM id).map (run.item.text.edited run.span)
  return (codes.mapM id).map paragraphs

end Prove
