import Lean

/-!
Prints the forms of syntax in the Lean files below the folder `SOURCES`, one a line: each kind of node, its keywords, and
the kinds of its parts that are not whole terms, tactics or the like. Commands that need a file's own notation give less.
-/

open Lean Parser

partial def partsOf (stx : Syntax) : Array Syntax :=
  stx.getArgs.flatMap fun part => if part.isOfKind nullKind || part.isOfKind groupKind then partsOf part else #[part]

partial def formsIn (inCategory : NameSet) (found : Std.HashSet (Name × Name)) (stx : Syntax) :
    Std.HashSet (Name × Name) :=
  let kind := stx.getKind
  let found := found.insert (kind, .anonymous)
  if isLitKind kind || [``Command.docComment, ``Command.moduleDoc, fieldIdxKind, interpolatedStrLitKind].contains kind then
    found
  else (partsOf stx).foldl (init := found) fun found part => match part with
    | .atom _ word => found.insert (kind, .str `keyword word)
    | .node _ inner _ =>
      formsIn inCategory (if inCategory.contains inner || kind == choiceKind then found else found.insert (kind, inner)) part
    | _ => found

#eval show CoreM Unit from do
  let env ← getEnv
  let inCategory : NameSet := (parserExtension.getState env).categories.foldl (init := {}) fun kinds _ category =>
    category.kinds.foldl (fun kinds kind _ => kinds.insert kind) kinds
  let mut found := {}
  for path in ← System.FilePath.walkDir (← IO.getEnv "SOURCES").get! do
    unless path.extension == some "lean" do continue
    let input := mkInputContext (← IO.FS.readFile path) path.toString
    let mut parser := (← parseHeader input).2.1
    repeat
      let (command, next, _) := parseCommand input { env, options := {} } parser {}
      if command.isOfKind ``Command.eoi then break
      (found, parser) := (formsIn inCategory found command, next)
  for (kind, part) in found do
    IO.println <| match part with
      | .anonymous => s!"form {kind}"
      | .str `keyword word => s!"form {kind} with `{word}`"
      | _ => s!"form {kind} with {part}"
