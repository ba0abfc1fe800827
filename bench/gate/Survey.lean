import Prove.Gate

/-!
Gates the proof and the attributes of every theorem in some files, and lists the syntax of their imports that the gate
refuses. Nothing is elaborated but the commands that change how the rest is parsed.
-/

open Lean Elab Prove

structure Tally where
  proofs : Nat := 0
  unparsed : Nat := 0
  /-- The places of each refusal. -/
  refusals : Std.HashMap String (Array String) := {}

/-- What a file adds for itself is not in the imports, or no longer active there. -/
def shapesParsing (command : Syntax) : Bool :=
  (Gate.brackets ++ [``Parser.Command.open, ``Parser.Command.notation, ``Parser.Command.mixfix]).contains command.getKind

partial def survey (path : String) (text : Text) (parser : Parser.ModuleParserState) (state : State) :
    StateT Tally SessionM Unit := do
  let (command, parser) := parseNext text state parser
  if command.isEnd then return
  for decl in command.decls.filter (·.isTheorem) do
    unless command.syntaxErrors.isEmpty do
      modify fun tally => { tally with unparsed := tally.unparsed + 1 }
      continue
    modify fun tally => { tally with proofs := tally.proofs + 1 }
    for (part, stx) in [("proof", decl.value), ("attribute", decl.attributes)] do
      let .error reason ← (Gate.walk {} state stx).run | continue
      let (key, place) := (s!"{part}: {reason}", s!"{path}:{(text.position decl.span.start).line}")
      modify fun tally => { tally with refusals := tally.refusals.insert key ((tally.refusals.getD key #[]).push place) }
  let isImported := !Gate.scopeCommands.contains command.stx.getKind && (tokens command.stx).contains "scoped"
  let state ← if shapesParsing command.stx && !isImported then (·.after) <$> elaborate command state else pure state
  survey path text parser state

def listHazards (env : Environment) : IO Unit := do
  let list {γ} (table : KeyedDeclsAttribute γ) (isMacro : Bool) : IO Unit := do
    for (kind, entries) in (table.ext.getState env).table.toList do
      for entry in entries.filter fun entry => !isCore env entry.declName do
        if let some hazard ← Gate.hazardOf env entry.declName isMacro then IO.println s!"syntax\t{kind} {hazard}"
  list Tactic.tacticElabAttribute false
  list Term.termElabAttribute false
  list macroAttribute true

/-- With no files, it takes the sources of all that `module` imports. -/
unsafe def main (arguments : List String) : IO Unit := do
  let sysroot :: module :: files := arguments | return
  initSearchPath sysroot
  enableInitializersExecution
  let env ← importModules #[{ module := module.toName }] {} (loadExts := true)
  let sources ← getSrcSearchPath
  let libraries := env.header.moduleNames.toList.filter (![`Init, `Std, `Lean].contains ·.getRoot)
  let files ← if files.isEmpty then libraries.filterMapM (sources.findModuleWithExt "lean" ·) else pure (files.map (⟨·⟩))
  let session ← Session.new none
  let mut tally : Tally := {}
  for file in files do
    let text := Text.of (← IO.FS.readFile file)
    let (_, parser, _) ← Parser.parseHeader text.input
    tally := (← (survey file.toString text parser (initialState env {})).run tally |>.run session).2
  IO.println s!"{files.length} files, {tally.proofs} theorems gated, {tally.unparsed} more not parsed"
  for (reason, places) in tally.refusals.toArray.qsort (·.2.size > ·.2.size) do
    IO.println s!"{places.size}\t{reason}\t{" ".intercalate (places.extract 0 3).toList}"
  listHazards env
