import Prove.Base.Syntax

/-! The regions between `-- EVOLVE-…-START` and `-- EVOLVE-…-END` comments. -/

namespace Prove
open Lean

/-- The lines strictly between each pair of markers. `kind` is `BLOCK` or `VALUE`. -/
def regions (kind : String) (text : Text) : Array Span := Id.run do
  let source := text.input.fileMap.source
  if (source.splitOn s!"EVOLVE-{kind}-START").length == 1 then return #[]
  let marks (line suffix : String) := match line.splitOn "--" with
    | [_, comment] => trim comment == s!"EVOLVE-{kind}-{suffix}"
    | _ => false
  let mut found := #[]
  let mut opened := none
  let mut offset := 0
  for line in source.splitOn "\n" do
    let next := offset + line.utf8ByteSize + 1
    if marks line "START" then opened := some next
    else if let (some start, true) := (opened, marks line "END") then
      found := found.push ⟨start, offset + ((line.splitOn "--").head!.utf8ByteSize - indentOf line)⟩
      opened := none
    offset := next
  return found

/-- The outermost nodes that lie in a region. -/
def nodesIn (region : Span) (stx : Syntax) : Array Syntax :=
  nodes (fun stx => stx.getPos?.isSome && region.contains (spanOf stx)) stx

end Prove
