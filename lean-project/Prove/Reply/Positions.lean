import Prove.Reply.Whitespace

/-!
From a place in the text that Lean ran to the place in the reply. The two differ in layout, in what stands before the
proof and in a few names, so their words are aligned from the end.
-/

namespace Prove
open Lean

/-- Where a declaration comes from. -/
inductive Origin where
  /-- The first and last line of each of its prefixes, and then its own. -/
  | reply (lines : Array (Nat × Nat))
  /-- An offered lemma, the goal's preamble, or text that we wrote. -/
  | other
  deriving Inhabited

def Origin.isReply (origin : Origin) : Bool := origin matches .reply _

def Origin.firstLine : Origin → Nat
  | .reply lines => (lines.back?.map (·.1)).getD 0
  | .other => 0

/-- A part of a name, a number, or one other character. -/
structure Word where
  text : String
  start : Position
  stop : Position
  deriving Inhabited

/-- Leaves out comments that end a line: a proof may be run without its last one. -/
def wordsOf (code : String) (start : Position := ⟨1, 0⟩) : Array Word := Id.run do
  let mut words : Array Word := #[]
  for (line, index) in (code.splitOn "\n").zipIdx do
    let line := match line.splitOn "--" with
      | before :: _ :: _ => if before.endsWith "/" then line else before
      | _ => line
    let mut isInWord := false
    for (char, column) in line.toList.zipIdx (if index == 0 then start.column else 0) do
      if isZeroWidth char then continue
      let stop : Position := ⟨start.line + index, column + 1⟩
      if isInWord && isIdRest char then
        words := words.modify (words.size - 1) fun word => { word with text := word.text.push char, stop }
      else unless char.isWhitespace || isOddSpace char do
        words := words.push { text := char.toString, start := ⟨stop.line, column⟩, stop }
      isInWord := isIdRest char
  return words

/-- Each word that was run, with its counterpart in the reply or else the word that stands in its place. -/
abbrev Alignment := Array (Word × Word)

def align (reply : Text) (origin : Origin) (text : Text) (span : Span) : Alignment := Id.run do
  let .reply lines := origin | return #[]
  let sent := Array.reverse <| lines.flatMap fun (first, last) =>
    wordsOf (reply.get ⟨reply.offset ⟨first, 0⟩, reply.offset ⟨last + 1, 0⟩⟩) ⟨first, 0⟩
  let ran := (wordsOf (text.get span) (text.position span.start)).reverse
  if sent.isEmpty then return #[]
  let mut pairs : Alignment := #[]
  let mut next := 0
  for (action, _) in Diff.diff (ran.map (·.text)) (sent.map (·.text)) do
    unless action matches .insert do pairs := pairs.push (ran[pairs.size]!, sent[min next (sent.size - 1)]!)
    unless action matches .delete do next := next + 1
  return pairs.reverse

/-- A place in white space counts as the end of the word before it, as does any place that ends a range. -/
def Alignment.locate (pairs : Alignment) (position : Position) (isEnd := false) : Option Position :=
  let begun := pairs.takeWhile fun (ran, _) => ran.start.lt position || !isEnd && ran.start == position
  match begun.back? with
  | some (ran, sent) => some (if !isEnd && position.lt ran.stop then sent.start else sent.stop)
  | none => pairs[0]?.map (·.2.start)

end Prove
