import Prove.Base.Decl

/-! The user's comments in a proof that is replaced. -/

namespace Prove
open Lean Parser

/-- What stands between the tokens of a declaration's value, and the docstrings that a macro allows among its steps. -/
private def commentsIn (text : Text) (decl : Decl) : Array String := Id.run do
  let mut comments := #[]
  let mut done := decl.headerStop
  for token in nodes (fun stx => stx.isAtom || stx.isIdent || stx.isOfKind ``Command.docComment) decl.value do
    let span := spanOf token
    if span.stop ≤ done then continue
    let blanks := ((text.get ⟨done, span.start⟩).toList.takeWhile Char.isWhitespace).length
    comments := comments.push (trimEnd (text.block ⟨done + blanks, span.start⟩))
    if token.isOfKind ``Command.docComment then comments := comments.push ("/-" ++ dropBytes (text.block span) 3)
    done := span.stop
  return comments.filter (!·.isEmpty)

/-- A new value for `decl`, with the comments that it would lose: after its first line if that ends in `by`, or else last. -/
def withComments (text : Text) (decl : Decl) (value : String) : String := Id.run do
  let isKept (comment : String) := (dropBytes comment 2).splitOn "\n" |>.all fun line =>
    isBlank line || (value.splitOn (trim line)).length > 1
  let lost := (commentsIn text decl).filter (!isKept ·)
  let first :: rest := value.splitOn "\n" | return value
  let indent := rest.head?.elim (indentOf (text.lineBefore decl.span.start) + 2) indentOf
  let lines := lost.toList.map (spaces indent ++ hang indent ·)
  return "\n".intercalate (if ["", ":=", ":= by"].contains (trim first) then first :: lines ++ rest else value :: lines)

end Prove
