import Prove.Base.Syntax

/-! Writing a proof where a hole stood, in the layout of the text around it. -/

namespace Prove
open Lean Parser

/-- The nodes whose last term needs no brackets, and those that bracket it themselves. -/
private def roomyParents : List Name :=
  [``Command.declValSimple, ``Term.matchAlt, ``Term.structInstFieldDef, ``Term.letIdDecl, ``Term.anonymousCtor,
   ``Term.paren, ``Term.typeAscription, ``Term.basicFun, ``Term.fromTerm, ``calcStep, ``calcFirstStep]

/-- Mathlib's limit, in characters. -/
def lineWidth := 100

/-- Puts `tactics`, a block at the left margin, at `span`: a hole or a whole tactic sequence of `command`. -/
def fillWithTactics (text : Text) (command : Syntax) (span : Span) (tactics : String) : Edit :=
  let path := (pathTo span command).reverse
  let (here, above) := (path.takeWhile (spanOf · == span), path.dropWhile (spanOf · == span))
  let before := text.lineBefore span.start
  let isOneLine := lineCount tactics == 1
  -- A declaration's own proof is indented from its keyword, however deep the last line of its statement is.
  let isWholeValue := (above.take 2).any (·.isOfKind ``Command.declValSimple)
  let keyword := (above.dropWhile (!·.isOfKind ``Command.declValSimple))[1]?.filter fun _ => isWholeValue
  let indent := indentOf (keyword.elim before fun keyword => text.lineBefore (spanOf keyword).start) + 2
  let below := "\n" ++ spaces indent ++ hang indent tactics
  let parent := (above.find? (!·.isOfKind nullKind)).getD .missing
  let rest := trim (text.get ⟨span.stop, max span.stop (text.offset ⟨(text.position span.stop).line + 1, 0⟩)⟩)
  let endsLine := rest.isEmpty || rest.startsWith "--" || rest.startsWith "/-"
  -- Lines that were aligned with the hole would break when its own line moves, as a declaration's first line does.
  let fits := isOneLine && before.length + "by ".length + tactics.length ≤ lineWidth
  let term := if fits || isOneLine && !endsLine then s!"by {tactics}" else s!"by{below}"
  if !fits && here.any isSequence && endsLine && ["by", "=>"].any fun word => (trimEnd before).endsWith word then
    ⟨⟨span.start - (before.utf8ByteSize - (trimEnd before).utf8ByteSize), span.stop⟩, below⟩
  else ⟨span,
    if here.any (·.isOfKind ``Term.sorry) && !here.any isSequence then
      if roomyParents.contains parent.getKind && !rest.startsWith ";" then term else s!"({term})"
    else if !here.any isSequence && !isSequence parent then
      if tactics.all (fun c => c.isAlphanum || c == '_') then tactics else s!"({hang (before.length + 1) tactics})"
    else hang before.length tactics⟩

end Prove
