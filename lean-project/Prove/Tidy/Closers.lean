import Prove.Tidy.Steps

/-! Replacing the end of a block by one closing tactic, and a slow search by what it found. -/

namespace Prove.Tidy
open Lean Elab Parser

/-- The simplest first. One that the file lacks does not parse. -/
private def plainClosers : Array String :=
  #["rfl", "assumption", "omega", "decide", "simp", "ring", "positivity", "linarith", "norm_num", "simp_all", "grind"]

private def mostHints := 5

/-- For no more tokens than this, a step that says why it holds is not given up. -/
private def leastSaving := 2

/-- Steps that take more heartbeats, about a tenth of a second, are worth making faster. -/
private def slow := 1500 * 1000

/-- The constants that the text cites as lemmas or unfolds. -/
private def hintsIn (part : Elaborated) (span : Span) : Array String :=
  let env := part.before.env
  let written := part.effect.collect fun
    | _, .ofTermInfo { stx, expr := .const name _, .. } => do
      guard (stx.isIdent && isOriginal stx && span.contains (spanOf stx))
      if wasOriginallyTheorem env name then
        return toString (if stx.getId.isSuffixOf (userName name) then stx.getId else userName name)
      guard (env.find? name matches some (.defnInfo _) && !isImported env name)
      return toString stx.getId
    | _, _ => none
  written.toList.eraseDups.toArray

namespace Block

/-- What might stand for the steps from `index` on. -/
private def replacements (block : Block) (index : Nat) : Array String :=
  let step := block.steps[index]!
  let hints := hintsIn block.part (block.rest index)
  let list := ", ".intercalate hints.toList
  let closers := plainClosers ++ if hints.isEmpty || hints.size > mostHints then #[] else
    #[s!"simp [{list}]", s!"simp_all [{list}]", s!"grind [{list}]"]
  let alternatives := step.getArgs.findSome? fun part => if part[0].isOfKind ``Tactic.inductionAlts then part else none
  let splits := alternatives.isSome || (block.states[index + 1]?.any (·.all (·.2.length > 1))) && (tokens step).size < 16
  let split := trimEnd (block.text.get ⟨(spanOf step).start, (alternatives.map (spanOf · |>.start)).getD (spanOf step).stop⟩)
  let claim := (have? step).filter fun _ => index + 2 == block.steps.size
  let own := claim.toArray.map fun (_, value) =>
    if value.isOfKind ``Term.byTactic then block.text.block (spanOf value[1]) else s!"exact {block.text.block (spanOf value)}"
  if block.states[index]!.any (·.2.length > 1) then closers.map (s!"all_goals {·}")
  else closers ++ own ++ if splits then closers.map (s!"{split} <;> {·}") else #[]

/-- Replaces as many of the last steps as it can. The new text is shorter and no slower, or else much faster. -/
def closed (block : Block) : TidyM (Array Edit) := do
  for index in [0:block.steps.size] do
    let length := (tokens (mkNullNode (block.steps.extract index))).size
    if length ≤ 1 + leastSaving && block.part.heartbeats < slow then continue
    let some cost ← block.baseline? index | return #[]
    let span := block.rest index
    for tactics in block.replacements index do
      let newLength := (tokens (parseOne s!"example := by\n  {hang 2 tactics}" block.part.before).stx).size - 3
      let limit := if newLength + leastSaving < length then withTolerance cost
        else if newLength ≤ length && cost > slow then cost / 2 else 0
      let edits := #[⟨span, hang (block.text.position span.start).column tactics⟩]
      if (← block.cost? index edits limit).isSome then return edits
  return #[]

/-- Turns a slow `aesop` or the like into `aesop?`, which a check replaces by its result. -/
private def searchEdit? (block : Block) : TidyM (Option Edit) := do
  let some keyword := (nodes (·.isAtom) block.steps.back!)[0]? | return none
  unless ["aesop", "simp", "simp_all", "simpa", "grind"].contains keyword.getAtomVal do return none
  let some cost ← block.baseline? (block.steps.size - 1) | return none
  return if cost > 4 * slow then some ⟨spanOf keyword, keyword.getAtomVal ++ "?"⟩ else none

end Block

def writeOutSearches : TidyM Unit := do
  let before ← get
  let changes ← (before.parts.filter (·.heartbeats > 4 * slow)).flatMapM fun part =>
    (blocksOf part).mapM fun block => return Change.of part (← block.searchEdit?).toArray
  applyAll changes fun draft => return draft.heartbeats + 2 * slow < (← get).heartbeats

end Prove.Tidy
