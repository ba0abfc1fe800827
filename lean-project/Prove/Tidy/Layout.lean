import Prove.Tidy.Draft
import Prove.Tidy.Lines

/-! Laying our text out. An edit of whitespace is kept if the declaration parses as before. -/

namespace Prove.Tidy
open Lean

private def withoutDocs (stx : Syntax) : Syntax :=
  stx.rewriteBottomUp fun node => if node.isOfKind ``Parser.Command.docComment then mkNullNode else node

private def mostBreaks := 500

private def laidOut (part : Elaborated) : TidyM String := do
  let { start, stop } := editable part
  let position := (part.item.decls.findIdx? (·.span == part.decl.span)).getD 0
  let ours (command : Parsed) : Span := ⟨start, command.text.size - (part.item.text.size - stop)⟩
  let parse (code : String) := parseOne code part.before
  let shape := withoutDocs (parse part.item.code).stx
  let edited? (command : Parsed) (edits : Array Edit) : TidyM (Option Parsed) := do
    if edits.isEmpty then return command
    let new := parse (command.text.edited command.text.all edits)
    let isSame := new.syntaxErrors.isEmpty && (withoutDocs new.stx).structEq shape
    return if isSame && (!part.isMain || (← keepsUserText new.code)) then new else none
  let edited (command : Parsed) (edits : Array Edit) : TidyM Parsed := do
    return (← edited? command (← admit (Option.isSome <$> edited? command ·) edits)).getD command
  let mut command := parse part.item.code
  let docstrings := (nodes (·.isOfKind ``Parser.Command.docComment) command.stx).filter ((ours command).contains <| spanOf ·)
  command ← edited command <| spacing command (ours command) ++ docstrings.map fun doc =>
    ⟨spanOf doc, "\n".intercalate (((command.text.get (spanOf doc)).splitOn "\n").map trimEnd)⟩
  command := (← edited? command (reindenting command command.decls[position]! (ours command))).getD command
  let mut line := (command.text.position start).line
  for _ in [0:lineCount command.code + mostBreaks] do
    let text := command.text
    if line > (text.position (ours command).stop).line || (← expired) then break
    let first := text.offset ⟨line, 0⟩
    let span : Span := ⟨first, first + ((text.get ⟨first, text.size⟩).splitOn "\n").head!.utf8ByteSize⟩
    if (text.get span).length > lineWidth then
      let inComment := (commentBreak? text span).filter fun edit =>
        start ≤ edit.span.start && (edit.text.endsWith "-- " || edit.span.stop < command.decls[position]!.span.start)
      let edits := inComment.toArray ++ breaks command command.decls[position]! (ours command) span
      command := (← edits.findSomeM? (edited? command #[·])).getD command
    line := line + 1
  return command.text.get (ours command)

def layOut : TidyM Unit := do
  let changes ← (← get).parts.mapM fun part => do
    let text ← laidOut part
    return Change.of part (if text == part.item.text.get (editable part) then #[] else #[⟨editable part, text⟩])
  applyAll changes fun _ => pure true

end Prove.Tidy
