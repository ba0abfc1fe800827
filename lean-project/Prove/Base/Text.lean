import Lean

/-! Text by byte offsets. It avoids `String.Pos` and `Substring`, whose API differs between releases. -/

namespace Prove
open Lean

structure Span where
  start : Nat
  stop : Nat
  deriving BEq, Inhabited

def Span.contains (outer inner : Span) : Bool := outer.start ≤ inner.start && inner.stop ≤ outer.stop

structure Edit where
  span : Span
  text : String
  deriving Inhabited

structure Text where
  input : Parser.InputContext
  bytes : ByteArray

def Text.of (text : String) (path := "candidate") : Text :=
  let input := Parser.mkInputContext text path
  { input, bytes := input.fileMap.source.toUTF8 }

instance : Inhabited Text := ⟨.of ""⟩

def slice (bytes : ByteArray) (start stop : Nat) : String := String.fromUTF8! (bytes.extract start stop)

def spaces (count : Nat) : String := "".pushn ' ' count

def indentOf (line : String) : Nat := (line.toList.takeWhile (· == ' ')).length

def isBlank (line : String) : Bool := line.all Char.isWhitespace

private def isIn (ranges : List (Nat × Nat)) (char : Char) : Bool :=
  ranges.any fun (first, last) => first ≤ char.toNat && char.toNat ≤ last

def isOddSpace (char : Char) : Bool :=
  (char < ' ' || char > '~') && isIn (char := char)
    [(0x09, 0x09), (0x0B, 0x0C), (0xA0, 0xA0), (0x1680, 0x1680), (0x2000, 0x200A), (0x202F, 0x202F), (0x205F, 0x205F),
     (0x2800, 0x2800), (0x3000, 0x3000), (0x3164, 0x3164)]

/-- Joiners, soft hyphens, marks of direction, variation selectors and the byte order mark. -/
def isZeroWidth (char : Char) : Bool :=
  char > '~' && isIn (char := char)
    [(0xAD, 0xAD), (0x34F, 0x34F), (0x61C, 0x61C), (0x180E, 0x180E), (0x200B, 0x200F), (0x202A, 0x202E),
     (0x2060, 0x206F), (0xFE00, 0xFE0F), (0xFEFF, 0xFEFF)]

def dropBytes (text : String) (count : Nat) : String := slice text.toUTF8 count text.utf8ByteSize

def trimEnd (text : String) : String :=
  slice text.toUTF8 0 (text.utf8ByteSize - (text.toList.reverse.takeWhile Char.isWhitespace).length)

def trim (text : String) : String := trimEnd (dropBytes text (text.toList.takeWhile Char.isWhitespace).length)

def lineCount (text : String) : Nat := (text.splitOn "\n").length

/-- Indents every line but the first. -/
def hang (columns : Nat) (text : String) : String :=
  match text.splitOn "\n" with
  | [] => text
  | first :: rest =>
    "\n".intercalate (first :: rest.map fun line => if line.isEmpty then line else spaces columns ++ line)

/-- Moves text that began at `column` to the left margin, keeping its lines in their places to one another. -/
def dedent (column : Nat) (text : String) : String :=
  match text.splitOn "\n" with
  | [] => text
  | first :: rest =>
    let shift := (rest.filter (!isBlank ·)).foldl (min · <| indentOf ·) column
    "\n".intercalate (first :: rest.map (dropBytes · shift))

def paragraphs (texts : Array String) : String := "\n\n".intercalate (texts.filter (!·.isEmpty)).toList

namespace Text

def source (text : Text) : String := text.input.fileMap.source

def size (text : Text) : Nat := text.bytes.size

def get (text : Text) (span : Span) : String := slice text.bytes span.start span.stop

def position (text : Text) (offset : Nat) : Position := text.input.fileMap.toPosition ⟨offset⟩

def offset (text : Text) (position : Position) : Nat := (text.input.fileMap.ofPosition position).byteIdx

def lineStart (text : Text) (offset : Nat) : Nat := text.offset ⟨(text.position offset).line, 0⟩

/-- What stands before `offset` on its line. -/
def lineBefore (text : Text) (offset : Nat) : String := text.get ⟨text.lineStart offset, offset⟩

/-- A span's text, moved to the left margin. -/
def block (text : Text) (span : Span) : String := dedent (text.position span.start).column (text.get span)

/-- A span's text after those of the edits that lie in it. They must not overlap. -/
def edited (text : Text) (span : Span) (edits : Array Edit) : String := Id.run do
  let mut result := ""
  let mut done := span.start
  for edit in (edits.filter (span.contains ·.span)).qsort (·.span.start < ·.span.start) do
    result := result ++ text.get ⟨done, edit.span.start⟩ ++ edit.text
    done := edit.span.stop
  return result ++ text.get ⟨done, span.stop⟩

def all (text : Text) : Span := ⟨0, text.size⟩

end Text
end Prove
