import Prove.Base.Elaborate
import Prove.Reply.Fill

/-! The whitespace of a declaration as Mathlib has it. These edits are proposals: some change how the text parses. -/

namespace Prove.Tidy
open Lean Parser

structure Token where
  stx : Syntax
  /-- The nodes around it, innermost first. -/
  above : List Syntax
  deriving Inhabited

def Token.span (token : Token) : Span := spanOf token.stx

private partial def tokensOf (stx : Syntax) (above : List Syntax := []) (found : Array Token := #[]) : Array Token :=
  if stx.isAtom || stx.isIdent || stx.isOfKind ``Command.docComment || stx.isOfKind interpolatedStrKind then
    if (spanOf stx).start < (spanOf stx).stop then found.push ⟨stx, above⟩ else found
  else (if stx.isOfKind choiceKind then #[stx[0]] else stx.getArgs).foldl (fun found part => tokensOf part (stx :: above) found) found

/-- The space between two tokens. -/
private structure Gap where
  left : Token
  right : Token

private def Gap.span (gap : Gap) : Span := ⟨gap.left.span.stop, gap.right.span.start⟩

private def gapsOf (command : Parsed) (ours : Span) : Array Gap :=
  let tokens := tokensOf command.stx
  ((tokens.zip (tokens.extract 1)).map fun (left, right) => ⟨left, right⟩).filter (ours.contains ·.span)

/-- What starts a line of its own in a proof: a tactic, a case or a step of `calc`. -/
private structure Clause where
  node : Syntax
  /-- The first of those that it is aligned with. -/
  first : Syntax

private def Clause.start (clause : Clause) : Nat := (spanOf clause.node).start

private def Clause.isCase (clause : Clause) : Bool := [``Tactic.inductionAlt, ``Term.matchAlt].contains clause.node.getKind

/-- Innermost first. -/
private def clausesAround : List Syntax → List Clause
  | node :: list :: owner :: rest =>
    let isListed := list.isOfKind nullKind && !node.isAtom && (isSequence owner || owner.isOfKind ``Tactic.Conv.convSeq1Indented ||
      [``Tactic.inductionAlt, ``Term.matchAlt, ``calcStep].contains node.getKind)
    (if isListed then [⟨node, list[0]⟩] else if node.isOfKind ``calcFirstStep then [⟨node, node⟩] else []) ++
      clausesAround (list :: owner :: rest)
  | _ => []

private def Token.clauses (token : Token) : List Clause := clausesAround (token.stx :: token.above)

private def Token.isSeparator (token : Token) : Bool :=
  let isInfix := token.above.head?.any fun parent =>
    parent.getNumArgs == 3 && spanOf parent[1] == token.span && !parent[0].isAtom && !parent[2].isAtom &&
      parent.getKind.componentsRev.head?.any fun kind => (kind.toString (escape := false)).startsWith "term_"
  token.stx.isAtom && (isInfix || [":", ":=", "=>", "↦", "→", "<;>"].contains token.stx.getAtomVal)

/-- One space between tokens and around operators, none at the end of a line, and no empty lines. -/
def spacing (command : Parsed) (ours : Span) : Array Edit := (gapsOf command ours).filterMap fun gap =>
  let old := command.text.get gap.span
  let new := match old.splitOn "\n" with
    | first :: next :: rest =>
      let comments := ((next :: rest).dropLast.filter (!isBlank ·)).map trimEnd
      "\n".intercalate (trimEnd first :: comments ++ [(next :: rest).getLast!])
    | _ =>
      let isDue := gap.left.isSeparator || gap.right.isSeparator || [",", ";"].contains gap.left.stx.getAtomVal
      if isBlank old && (isDue || !old.isEmpty) then " " else old
  if new == old then none else some ⟨gap.span, new⟩

/-- The column of a line that starts with `token`. `column` says where the tokens above it have gone. -/
private def indentation (text : Text) (decl : Decl) (column : Nat → Nat) (token : Token) : Option Nat :=
  let start := token.span.start
  let margin := indentOf (text.lineBefore decl.span.start)
  let anchor : List Clause → Nat
    | inner :: outer :: _ =>
      let followsCalc := inner.node.isOfKind ``calcFirstStep && !isBlank (text.lineBefore inner.start)
      if followsCalc then column outer.start + 2 else column inner.start
    | [clause] => if clause.node.isOfKind ``calcFirstStep && !isBlank (text.lineBefore clause.start) then margin + 2 else column clause.start
    | [] => margin
  if start ≤ decl.span.start then some margin
  else if start ≤ (spanOf decl.value).start && token.clauses.all (·.start < start) && token.stx.getAtomVal != "|" then some (margin + 4)
  else match (token.clauses.takeWhile (·.start == start)).getLast?, token.clauses.dropWhile (·.start == start) with
    | some clause, outer =>
      if (spanOf clause.first).start < start then some (column (spanOf clause.first).start)
      else
        let isLevel := outer.head?.any fun outer => clause.isCase || keywordOf outer.node == "classical"
        some (anchor outer + if isLevel then 0 else 2)
    | none, _ => none

/-- Two spaces for each level. A line that continues another keeps its place relative to it. -/
def reindenting (command : Parsed) (decl : Decl) (ours : Span) : Array Edit := Id.run do
  let text := command.text
  let mut shifts : Std.HashMap Nat Int := {}
  let mut edits := #[]
  let mut termShift : Option Int := none
  for gap in gapsOf command ours do
    let first :: lines@(_ :: _) := (text.get gap.span).splitOn "\n" | continue
    let shiftAt (offset : Nat) := shifts.getD (text.position offset).line 0
    let column (offset : Nat) := ((text.position offset).column + shiftAt offset).toNat
    let { line, column := old } := text.position gap.span.stop
    let mut shift : Int := 0
    match indentation text decl column gap.right, gap.right.clauses with
    | some new, _ => shift := new - old
    | none, clause :: _ => shift := shiftAt clause.start
    | none, [] =>
      shift := termShift.getD ((indentOf (text.lineBefore decl.span.start) + 2 : Int) - old)
      termShift := shift
    shifts := shifts.insert line shift
    if shift != 0 then
      let moved := lines.map fun line => spaces (indentOf line + shift).toNat ++ dropBytes line (indentOf line)
      edits := edits.push ⟨gap.span, "\n".intercalate (first :: moved)⟩
  return edits

/-- How deep in the syntax tree a gap lies. A line is best broken at a shallow one, or after a statement's colon. -/
private def Gap.depth (gap : Gap) : Nat :=
  let shared := gap.right.above.filter fun node => !node.isOfKind nullKind && (spanOf node).start < gap.span.start
  shared.length - if gap.left.above.head?.any (·.isOfKind ``Term.typeSpec) then 2 else 0

/-- The ways to break a long line, the best first. -/
def breaks (command : Parsed) (decl : Decl) (ours : Span) (line : Span) : Array Edit :=
  let text := command.text
  let column (offset : Nat) := (text.position offset).column
  let found : Array (Nat × Edit) := (gapsOf command ours).filterMap fun (gap : Gap) => do
    guard (line.contains gap.span && text.get gap.span == " " && column gap.span.start ≤ lineWidth)
    guard (!gap.right.isSeparator && !["by", "with", "from", ")", "]", "⟩", "}"].contains gap.right.stx.getAtomVal)
    guard (![";", "·", "←"].contains gap.left.stx.getAtomVal)
    let clause := gap.right.clauses.head?
    let isStatement : Bool := gap.right.above.any fun node =>
      node.isOfKind ``Term.typeSpec && clause.any (·.start < (spanOf node).start) || node.isOfKind ``calcStep &&
        clause.any (·.start == (spanOf node).start) && gap.span.stop < (spanOf node[1]).start
    let continued := (clause.elim (indentOf (text.lineBefore decl.span.start)) (column ·.start)) + cond isStatement 4 2
    let indent := (indentation text decl column gap.right).getD
      (if isBlank (text.lineBefore (clause.elim decl.span.start (·.start))) && clause.isSome then continued
        else max continued (indentOf (text.get line) + if clause.isSome then 0 else 2))
    let fits := indent + column line.stop - column gap.span.stop ≤ lineWidth
    guard (indent + 4 < column gap.span.stop)
    guard (gap.left.stx.getAtomVal != ":" || gap.left.above.head?.any (·.isOfKind ``Term.typeSpec) || isStatement)
    let isNatural := gap.left.isSeparator || gap.left.stx.getAtomVal == "by"
    let penalty := if column gap.span.stop ≥ lineWidth / 2 || fits && isNatural then 0 else 100
    return (gap.depth + penalty, (⟨gap.span, "\n" ++ spaces indent⟩ : Edit))
  (found.qsort fun (a, x) (b, y) => a < b || a == b && x.span.start > y.span.start).map (·.2)

/-- Breaks a long line inside its comment or docstring. -/
def commentBreak? (text : Text) (line : Span) : Option Edit := do
  let whole := text.get line
  let words := whole.splitOn " "
  let count ← (List.range words.length).reverse.find? fun count => (" ".intercalate (words.take count)).length ≤ lineWidth
  let head := " ".intercalate (words.take count)
  guard ((trim head).length > 3)
  let marker := if (words.take count).contains "--" then "-- " else ""
  return ⟨⟨line.start + head.utf8ByteSize, line.start + head.utf8ByteSize + 1⟩, s!"\n{spaces (indentOf whole)}{marker}"⟩

end Prove.Tidy
