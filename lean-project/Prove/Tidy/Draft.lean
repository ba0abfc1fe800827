import Prove.Candidates.Check

/-! The proof that is being tidied. It changes only to a text that Lean has accepted. -/

namespace Prove.Tidy
open Lean

structure Draft where
  /-- The helpers, then the goal's own declaration. -/
  parts : Array Elaborated
  /-- What the next check resumes from. -/
  traces : Array Trace
  /-- The lemmas that keep their `sorry`, and the user's own that it rests on. -/
  assumptions : Array String

def Draft.of? (checked : Checked) : Option Draft := do
  let .accepted parts holes assumes := checked.outcome | none
  return { parts, traces := checked.all.map (·.toTrace), assumptions := holes.map (·.goal.name) ++ assumes }

def Draft.heartbeats (draft : Draft) : Nat := draft.parts.foldl (· + ·.heartbeats) 0

def Draft.length (draft : Draft) : Nat := draft.parts.foldl (fun sum part => sum + (tokens part.item.stx).size) 0

/-- The running step's token, and when to set it. -/
abbrev Running := IO.Ref (Option (IO.CancelToken × Nat))

structure Context where
  check : CheckContext
  /-- The proof as it was found. -/
  original : Draft
  /-- The lemmas that have been tidied with another proof of the file. -/
  repeated : Array Name
  /-- In milliseconds of the monotonic clock. -/
  deadline : Nat
  running : Running

abbrev TidyM := ReaderT Context (StateRefT Draft SessionM)

def expired : TidyM Bool := return (← IO.monoMsNow) ≥ (← read).deadline || (← (← readThe Session).cancel.isSet)

/-- The copy gets each lemma once, so the dear searches are not made for it again. -/
def isRepeated (part : Elaborated) : TidyM Bool := return !part.isMain && (← read).repeated.contains part.decl.id

/-- None if it fails or outlasts the deadline. It has a token of its own, since a check that resumes sets the last one. -/
def untilDeadline (action : SessionM α) : TidyM (Option α) := do
  if ← expired then return none
  let cancel ← IO.CancelToken.new
  (← read).running.set (some (cancel, (← read).deadline))
  return (← (action.run { ← readThe Session with cancel }).toBaseIO).toOption

/-- Runs `action` beside a thread that stops each step at its deadline, or when the request is cancelled. -/
def withTimer (action : Running → SessionM α) : SessionM α := do
  let running : Running ← IO.mkRef none
  let (isOver, request) := (← IO.mkRef false, (← read).cancel)
  discard <| IO.asTask (prio := .dedicated) do
    while !(← isOver.get) do
      if let some (cancel, deadline) := ← running.get then
        if (← IO.monoMsNow) ≥ deadline || (← request.isSet) then cancel.set
      IO.sleep 10
  try action running finally isOver.set true

/-- Where our text starts in a declaration. The statement of the goal is the user's. -/
def editable (part : Elaborated) : Span := if part.isMain then ⟨part.decl.headerStop, part.span.stop⟩ else part.span

/-- The text between the holes of the user's own proof, and each line of that. -/
private def userPassages (place : Place) : List String :=
  let cuts := (holesIn place.decl.value).map fun hole => (⟨spanOf hole, "\x00"⟩ : Edit)
  let text := place.text.edited ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩ cuts
  let passages := text.splitOn "\x00"
  let lines := passages.flatMap fun passage => (passage.splitOn "\n").dropLast ++ (trimEnd passage).splitOn "\n"
  if place.decl.bareHole?.isSome then [] else (passages.map trimEnd ++ lines).filter (!isBlank ·)

/-- Whether the text still has what the proof that was found had of the user's. -/
def keepsUserText (code : String) : TidyM Bool := do
  let { check, original, .. } ← read
  let has (text passage : String) := (text.splitOn passage).length > 1
  return !check.isRoot || (userPassages check.place).all fun passage =>
    has code passage || !original.parts.back?.any (has ·.code passage)

/-- Edits that are made together, each with the index of its declaration. -/
abbrev Change := Array (Nat × Edit)

def Change.of (part : Elaborated) (edits : Array Edit) : Change := edits.map (part.index, ·)

def overlaps (a b : Edit) : Bool := a.span.start < b.span.stop && b.span.start < a.span.stop || a.span == b.span

private def Change.clashes (a b : Change) : Bool := a.any fun (i, x) => b.any fun (j, y) => i == j && overlaps x y

/-- Two runs of one text differ a little in their heartbeats. -/
def withTolerance (heartbeats : Nat) : Nat := heartbeats + heartbeats / 50 + 30000

/-- What a change makes of `base`, if Lean accepts that and it rests on nothing new. -/
def Draft.after (base : Draft) (change : Change) : TidyM (Option Draft) := do
  let codes := base.parts.map fun part =>
    part.item.text.edited part.span (change.filterMap fun (index, edit) => if index == part.index then edit else none)
  unless ← keepsUserText codes.back! do return none
  let context := { (← read).check with earlier := (← get).traces }
  let checked ← untilDeadline (unlessRefused (check context (paragraphs codes)))
  return (checked.join.bind Draft.of?).filter (·.assumptions.all base.assumptions.contains)

def isNoSlower (draft : Draft) : TidyM Bool := return draft.heartbeats ≤ withTolerance (← read).original.heartbeats

/-- Adds to `kept` as many items as `accepts` allows. One call is enough when all are good, and else it halves. -/
partial def admit [Monad m] (accepts : Array α → m Bool) (items : Array α) (kept : Array α := #[]) : m (Array α) := do
  if items.isEmpty then return kept
  if ← accepts (kept ++ items) then return kept ++ items
  if items.size == 1 then return kept
  admit accepts (items.extract (items.size / 2)) (← admit accepts (items.extract 0 (items.size / 2)) kept)

/-- Makes those of the changes that work together. Of two that overlap, the first counts. -/
def applyAll (changes : Array Change) (isGood : Draft → TidyM Bool := isNoSlower) : TidyM Unit := do
  let base ← get
  let apart := changes.foldl (init := #[]) fun (apart : Array Change) change =>
    if change.isEmpty || apart.any change.clashes then apart else apart.push change
  discard <| admit (items := apart) fun changes => do
    let some draft ← (← base.after changes.flatten).filterM isGood | return false
    set draft
    return true

/-- Makes the first of the changes that works. -/
def applyFirst (changes : Array Change) (isGood : Draft → TidyM Bool := isNoSlower) : TidyM Unit := do
  let base ← get
  let found ← (changes.filter (!·.isEmpty)).findSomeM? fun change => do (← base.after change).filterM isGood
  found.forM set

end Prove.Tidy
