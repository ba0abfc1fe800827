import Prove.Channel
import Prove.Goals.Questions
import Prove.Tidy.Closers
import Prove.Tidy.Layout
import Prove.Tidy.Names
import Prove.Tidy.Warnings

/-! The method `tidy`: a finished proof as a maintainer would have it. docs/tidying.md lists the passes. -/

namespace Prove.Tidy
open Lean

/-- Starting Lean, which every compilation pays for, takes longer than this. -/
private def startMs := 200

/--
`after n` is the time when `n` compilations of the proof would have ended. The search for edits stops first, so that
those found are still checked, and the layout has time that nothing else can take. Gives the lemmas' new names by the old.
-/
private def passes (after : Nat → Nat) (keepsLemmas : Bool) : TidyM (List (String × Json)) := do
  let search := after 11
  let onLemmas (pass : TidyM Unit) := unless keepsLemmas do pass
  let whileShorter (pass : TidyM Unit) : TidyM Unit := do
    repeat
      let before := (← get).length
      pass
      if (← get).length ≥ before then break
  withReader ({ · with deadline := after 14 }) do
    onLemmas (dropAttributes *> dropIdentities *> mergeLemmas *> useLibrary (after 4))
    editBlocks search (pure ·.withoutIdleEnd) (isDear := false)
    whileShorter (editBlocks search (pure ·.withoutUnused) (isDear := false) *> dropTermHaves)
    editBlocks search (·.pruned)
    unwrapExact
    editBlocks search (·.closed)
    if (← get).length < (← read).original.length then whileShorter (editBlocks search (·.pruned) *> unwrapExact)
    let length := (← get).length
    onLemmas (dropHypotheses *> inlineLemmas)
    -- What was proved only for a lemma's idle hypothesis is now idle too.
    if (← get).length < length then editBlocks (after 13) (·.pruned)
    writeOutSearches
  let names : TidyM (List String) := return (← get).parts.toList.map (toString ·.decl.id)
  let old ← names
  withReader ({ · with deadline := after 17 }) do
    onLemmas renameLemmas
    followConventions
    silenceWarnings
  layOut
  let new ← names
  return if old.length != new.length then [] else
    (old.zip new).filterMap fun (old, new) => if old == new then none else some (old, Json.str new)

private def tidy (context : CheckContext) (params : Json) : GateM Json := do
  let (code, keepsLemmas, seconds) := (← field params "code", ← field params "keepsLemmas", ← field params "seconds")
  let start ← IO.monoMsNow
  -- A later check that resumes from this one sets its token.
  let checked ← withTheReader Session ({ · with cancel := ← IO.CancelToken.new }) (check context code)
  let checking := (← IO.monoMsNow) - start
  let some original := Draft.of? checked | return .null
  let seen : Array String ← field params "seen"
  let repeated := (original.parts.filter (seen.contains <| trimEnd ·.code)).map (·.decl.id)
  let own := original.parts.filter fun part => part.isMain || !repeated.contains part.decl.id
  let unit := min (max checking (own.foldl (· + ·.milliseconds) 0) + startMs) (seconds * 1000 / 20)
  -- The first library search builds an index, which counts as loading.
  if !keepsLemmas && original.parts.any (fun part => !part.isMain && part.item.isLemma) then
    discard (runMeta (α := Option _) context.place.state (searchLibrary (mkConst ``True) 0))
  let start ← IO.monoMsNow
  let after (units : Nat) := start + units * unit
  let (renamed, draft) ← withTimer (α := List (String × Json) × Draft) fun running =>
    (passes after keepsLemmas |>.run { check := context, original, repeated, deadline := after 19, running }).run original
  return Json.mkObj [("text", textOf draft.parts), ("renamed", Json.mkObj renamed)]

def methods : List ContextMethod := [⟨"tidy", tidy⟩]

end Prove.Tidy
