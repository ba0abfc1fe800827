import Prove.Base.Elaborate

/-! Replacing the white space that Lean refuses and that models write. Every line keeps its number. -/

namespace Prove
open Lean Parser

/-- Runs one parser at an offset, with no recovery from errors. -/
def parseAt (state : State) (text : Text) (parser : ParserFn) (offset : Nat) : ParserState :=
  let scope := scopeOf state
  let context : ParserModuleContext :=
    { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
  parser.run text.input context (getTokenTable state.env) ((mkParserState text.source).setPos ⟨offset⟩)

private def isOddBreak (char : Char) : Bool := char == '\r' || char == '\u0085' || char == '\u2028' || char == '\u2029'

def withPlainBreaks (code : String) : String :=
  if code.any isOddBreak then code.crlfToLf.map fun char => if isOddBreak char then '\n' else char else code

/-- Where the token or the comment at an offset ends. What strings and comments hold is not ours to change. -/
private def lexemeStop (state : State) (text : Text) (offset : Nat) : Nat :=
  let stop (parser : ParserFn) (start := offset) := (parseAt state text parser start).pos.byteIdx
  let holds (index : Nat) (char : Char) := text.bytes[offset + index]?.any (·.toNat == char.toNat)
  if holds 0 '/' && holds 1 '-' && (holds 2 '-' || holds 2 '!') then stop (finishCommentBlock false 1) (offset + 3)
  else if stop whitespace > offset then stop whitespace
  else stop (tokenFn [])

def withPlainSpaces (state : State) (code : String) (tabWidth := 2) : String := Id.run do
  let code := withPlainBreaks code
  unless code.any fun char => isOddSpace char || isZeroWidth char do return code
  let text := Text.of code
  let mut result := ""
  let mut offset := 0
  let mut lexed := 0
  let mut column := 0
  for char in code.toList do
    if offset ≥ lexed then lexed := lexemeStop state text offset
    let piece :=
      if offset < lexed then char.toString
      else if char == '\t' then spaces (tabWidth - column % tabWidth)
      else if isOddSpace char then " "
      else if isZeroWidth char then ""
      else char.toString
    result := result ++ piece
    offset := offset + char.utf8Size
    column := if char == '\n' then 0 else column + piece.length
  return result

/-- The widths that a tab may be meant to have. The choice matters only beside lines that are indented with spaces. -/
def tabWidths (code : String) : List Nat :=
  let indents (lead : String) := (("\n" ++ code).splitOn ("\n" ++ lead)).length > 1
  if code.contains '\t' && (indents "\t" && indents " " || (code.splitOn " \t").length > 1) then [2, 4, 8] else [2]

end Prove
