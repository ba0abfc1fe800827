import Prove.File.Method

/-! A command as it has to read outside its project: in one file that is no `module`, with none of the project's tags. -/

namespace Prove.Bundle
open Lean Parser

/-- The node of `answer(…)` in formal-conjectures, which only marks a term. -/
def isAnswer (stx : Syntax) : Bool := stx.getNumArgs == 3 && stx[0].getAtomVal == "answer("

/-- The attributes that the project declares, which no single file can, and those of the module system. -/
def droppedAttributes (step : Step) : SessionM (Array Syntax) := do
  let (session, env) := (← read, step.before.env)
  (nodes (·.isOfKind ``Term.attrInstance) step.stx).filterM fun tag => do
    let name := tag[1][0].getId
    let declarer := if tag[1].isOfKind ``Attr.simple then ((getAttributeImpl env name).toOption.map (·.ref)).getD .anonymous else tag[1].getKind
    pure ([`expose, `no_expose].contains name) <||> pure (isImported env declarer) <&&> session.owns env declarer

/-- With the space behind it. -/
private def removal (stx : Syntax) : Edit :=
  ⟨⟨(spanOf stx).start, (stx.getTrailingTailPos?.map (·.byteIdx)).getD (spanOf stx).stop⟩, ""⟩

private def attributeEdits (step : Step) (dropped : Array Syntax) : Array Edit :=
  (nodes (·.isOfKind ``Term.attributes) step.stx).filterMap fun list => do
    let kept := list[1].getSepArgs.filter fun tag => dropped.all (spanOf · != spanOf tag)
    guard (kept.size < list[1].getSepArgs.size)
    if kept.isEmpty then return removal list
    return ⟨spanOf list[1], ", ".intercalate (kept.map (step.text.get <| spanOf ·)).toList⟩

/-- A private name holds that of its module, and so would differ between the challenge and the solution. -/
private def visibilityEdits (step : Step) : Array Edit :=
  (nodes (·.isOfKind ``Command.declModifiers) step.stx).flatMap fun modifiers =>
    (modifiers.getArgs.filter (["private", "public"].contains <| keywordOf ·)).map removal

/-- Lean may make up an instance's name from that of the project. -/
private def namingEdits (step : Step) : Array Edit :=
  (step.decls.zip step.constants).filterMap fun (decl, constant) => do
    guard (decl.node.isOfKind ``Command.instance && decl.declId.isMissing)
    let name ← (userName constant).componentsRev.head?.filter fun name => (toString name).contains '_'
    let start := (spanOf decl.signature).start
    return ⟨⟨start, start⟩, s!"{name} "⟩

/-- `by exact` is what the marker expands to. Brackets read better, and nearly always mean the same. -/
private def answerEdits (step : Step) (isLiteral : Bool) : Array Edit :=
  (nodes isAnswer step.stx).flatMap fun answer =>
    if isLiteral then #[⟨spanOf answer[0], "(by exact "⟩]
    else if (tokens answer[1]).size == 1 then #[⟨spanOf answer[0], ""⟩, ⟨spanOf answer[2], ""⟩]
    else #[⟨spanOf answer[0], "("⟩]

def setsLinter (command : Syntax) : Bool :=
  command.isOfKind ``Command.set_option && command[1].getId.components.contains `linter

/-- The project's own linters are not there to be switched off. -/
private partial def linterEdits (command : Syntax) : Array Edit :=
  (wrapped? command).elim #[] fun inner =>
    (if setsLinter command[0] then #[⟨⟨(spanOf command).start, (spanOf inner).start⟩, ""⟩] else #[]) ++ linterEdits inner

inductive Form
  | whole
  /-- With `sorry` for its proof. -/
  | challenge
  | axiom
  deriving BEq

def rewritten (step : Step) (form : Form) (isLiteral : Bool) : SessionM String := do
  let edits := attributeEdits step (← droppedAttributes step) ++ visibilityEdits step ++ namingEdits step ++
    answerEdits step isLiteral ++ linterEdits step.stx
  let span := spanOf step.stx
  let some decl := step.decls[0]?.filter fun _ => form != .whole | return step.text.edited span edits
  let header : Span := ⟨span.start, decl.headerStop⟩
  if form == .challenge then return step.text.edited header edits ++ " := by\n  sorry"
  return step.text.edited header (edits.push ⟨⟨decl.span.start, decl.span.start + decl.keyword.utf8ByteSize⟩, "axiom"⟩)

end Prove.Bundle
