import Prove.Reply.Names

/-! Moving added lemmas out of a file, into a module that it imports. -/

namespace Prove
open Lean Parser

/-- The declarations of that module's text, each with its namespace. -/
def theoryOf (place : Place) (code : String) : SessionM (Array (Name × Item)) := do
  let mut spaces : List Name := []
  let mut found := #[]
  for command in ← commandsIn place.parsing code do
    let (stx, space) := (command.stx, spaces.headD .anonymous)
    if stx.isOfKind ``Command.namespace then spaces := (space ++ stx[1].getId) :: spaces
    else if stx.isOfKind ``Command.section then spaces := space :: spaces
    else if stx.isOfKind ``Command.end then spaces := spaces.tail
    else if !command.decls.isEmpty then found := found.push (space, .parse place (command.text.block (spanOf stx)))
  return found

/-- Whether syntax may need a name or a notation that the file itself declares. -/
private def needsFile (place : Place) (stx : Syntax) : Bool :=
  let (written, env) := (namesIn stx, place.state.env)
  (stx.find? fun part => env.contains part.getKind && !isImported env part.getKind).isSome ||
    place.file.names.any fun name step => step < place.target.step && mayCite written name

/-- The helpers that can stand above the file, and the others. -/
def partitionMovable (place : Place) (helpers : Array Item) : Array Item × Array Item :=
  helpers.foldl (init := (#[], #[])) fun (moved, kept) item =>
    let stays := needsFile place item.stx || kept.any (cites item.stx ·.toParsed) || !(holesIn item.stx).isEmpty
    if stays then (moved, kept.push item) else (moved.push item, kept)

private def contextKinds : List Name :=
  [``Command.open, ``Command.variable, ``Command.universe, ``Command.set_option, ``Command.include, ``Command.omit]

/-- The `open`s, variables and options that are in force at a place, as far as they make sense above the file. -/
private def contextOf (place : Place) : Array String :=
  let inForce := (place.document.steps.extract 0 place.target.step).foldl (init := #[]) fun (found : Array Step) step =>
    let found := found.filter (·.after.scopes.length ≤ step.after.scopes.length)
    if contextKinds.contains step.stx.getKind && !needsFile place step.stx then found.push step else found
  inForce.map fun step => step.text.block (spanOf step.stx)

/-- Declarations for the module, between the commands that give them the scope that they were checked in. -/
structure Block where
  opening : Array String
  declarations : Array String
  closing : Array String

def Block.of (place : Place) (declarations : Array String) : Block :=
  let (scope, context) := (scopeOf place.state, contextOf place)
  let modifiers := (if place.state.env.header.isModule then "@[expose] public " else "") ++
    if scope.isNoncomputable then "noncomputable " else ""
  let space := if scope.currNamespace.isAnonymous then #[] else #[toString scope.currNamespace]
  let sections := if modifiers.isEmpty && (context.isEmpty || !space.isEmpty) then #[] else #[s!"{modifiers}section"]
  { declarations
    opening := (sections ++ space.map ("namespace " ++ ·)).push ("\n".intercalate context.toList)
    closing := space.map ("end " ++ ·) ++ sections.map fun _ => "end" }

/-- Neighbours with one scope share it. -/
def textOfBlocks (blocks : Array Block) : String :=
  let joined := blocks.foldl (init := #[]) fun (joined : Array Block) block =>
    match joined.back?.filter (·.opening == block.opening) with
    | some last => joined.pop.push { last with declarations := last.declarations ++ block.declarations }
    | none => joined.push block
  paragraphs (joined.flatMap fun block => block.opening ++ block.declarations ++ block.closing)

/-- A declaration without its `private`. -/
def Item.published (item : Item) (place : Place) : Item :=
  item.edited place <| item.decls.filterMap fun decl => do
    let keyword := spanOf (← decl.modifiers.find? (·.isOfKind ``Command.private))
    return ⟨⟨keyword.start, keyword.stop + 1⟩, ""⟩

end Prove
