import Prove.Base.Elaborate
import Prove.Gate.Programs
import Prove.Releases

/-!
The gate refuses untrusted syntax, before it is elaborated, if it could run as a program or change what words mean.
Commands, attributes and options are allow-listed. Tactics and terms are welcome but for those that evaluate their
input or reach outside the process. Names are resolved and macros expanded, so spelling decides nothing.
-/

namespace Prove
open Lean Elab Parser

/-- The error is the reason for a refusal. -/
abbrev GateM := ExceptT String SessionM

def refuse (reason : String) : GateM α := throwThe String reason

structure Policy where
  allowNative : Bool := false
  /-- The user's own command. What is repeated from it passes, and the namespaces that it opens are open. -/
  trusted : Syntax := .missing

namespace Gate

/-- The macro calls that have been expanded, by kind, position and number of open namespaces. -/
private structure Expanded where
  calls : Std.HashMap (Name × Nat × Nat) (List Syntax) := {}
  count : Nat := 0

private abbrev WalkM := ReaderT Policy (StateRefT Expanded (ExceptT String TermElabM))

/-- Refuses a node, unless the user wrote the same. -/
private def forbid (stx : Syntax) (reason : String) : WalkM Unit := do
  if ((← read).trusted.find? (·.structEq stx)).isNone then throwThe String reason

private def forbidNative (word : String) : WalkM Unit := do
  unless (← read).allowNative do throwThe String s!"`{word}` trusts the compiler, and is not allowed"

/-- Whether any of it was written, and not made by a macro. -/
private def isWritten (stx : Syntax) : Bool := (stx.find? isOriginal).isSome

private def constant (stx : Syntax) (name : Name) : WalkM Unit := do
  let env ← getEnv
  if nativeConstants.contains name then forbidNative (toString name)
  if forbiddenConstants.contains name || isCore env name && (env.find? name).any (·.isUnsafe) then
    forbid stx s!"`{name}` is not allowed"

private def meanings (id : Name) : CoreM (List Name) :=
  try return (← resolveGlobalName id).map (·.1) catch _ => return []

private partial def setting (item stx : Syntax) : WalkM Unit := do
  if stx.isOfKind ``Term.structInstLVal then
    if (identifiers stx).any (·.getId.eraseMacroScopes == `native) then forbidNative "native"
  else if !isLitKind stx.getKind && isWritten stx then
    let env ← getEnv
    let isLiteral ← match stx with
      | .ident _ _ id _ =>
        pure id.isAnonymous <||> pure (literals.contains id) <&&> (·.all (isCore env)) <$> meanings id
      | .atom _ word => pure (!word.any Char.isAlpha)
      | _ => pure (!stx.isOfKind ``Term.anonymousCtor && (!env.contains stx.getKind || isCore env stx.getKind))
    unless isLiteral do forbid item "a tactic's configuration may hold only literals"
    stx.getArgs.forM (setting item)

private def isDocstring (stx : Syntax) : Bool := stx.isOfKind ``Command.docComment || stx.isOfKind ``Command.moduleDoc

private def docstring (stx : Syntax) : WalkM Unit := do
  let isMarkup (part : Syntax) := part matches .node .. && !prose.any (·.isSuffixOf part.getKind)
  -- Where docstrings are checked, Lean also reads markup in one that a macro has left as plain text.
  let isPlain := stx[1].isAtom || stx[1].isOfKind ``Command.commentBody
  let isUnread := isPlain && stx.isOfKind ``Command.docComment && (← getOptions).getBool `doc.verso
  if isUnread || stx.getArgs.any fun part => (part.find? isMarkup).isSome then
    forbid stx "a docstring may not hold code that Lean elaborates"

/-- The rules for Lean's own syntax. -/
private def builtin (stx : Syntax) : WalkM Unit := do
  let kind := stx.getKind
  for word in stx.getArgs.map (·.getAtomVal) do
    if word.isEmpty then continue
    if runsCode.contains word && isWritten stx then forbid stx s!"`{word}` runs code, and is not allowed"
    if runsNatively.contains word then forbidNative word
    if word == "impossible" then forbid stx "`impossible` admits the goal without a proof"
  if modifiers.contains kind && isWritten stx then forbid stx s!"`{(tokens stx)[0]!}` is not allowed"
  if stx[0].getAtomVal == "set_option" && isWritten stx[1] then
    unless options.any (·.isPrefixOf stx[1].getId) do forbid stx s!"the option `{stx[1].getId}` is not allowed"
  if kind == ``Term.attrInstance && isWritten stx[1] then
    let name := ((tokens stx[1])[0]?).getD ""
    unless attributes.contains name do forbid stx s!"the attribute `{name}` is not allowed"
  -- Only the expected type says which constant `.name` is.
  if kind == ``Term.dotIdent then
    for name in nativeConstants do
      if stx[1].getId.isSuffixOf name then constant stx name

/-- The elaborators or macros that the user and libraries have given to a kind of syntax, which may be Lean's own. -/
private def extensions (table : KeyedDeclsAttribute γ) (env : Environment) (kind : Name) :=
  (table.getEntries env kind).filter fun entry =>
    -- Lean marks those of the file itself as built in too.
    !(mayBeBuiltin entry && !env.contains entry.declName) && !isCore env entry.declName

/-- The rules for a node, without its children and its expansions. -/
private def node (stx : Syntax) : WalkM Unit := do
  let (env, kind) := (← getEnv, stx.getKind)
  if !env.contains kind || isCore env kind then builtin stx
  if stx.isQuot && isOriginal stx then forbid stx "syntax quotations are not allowed"
  let hasValue := valueSettings.contains kind || aesopSettings.contains kind
  if (hasValue || flagSettings.contains kind) && stx[1].getId.eraseMacroScopes == `native then forbidNative "native"
  -- A discharger is a tactic, and is gated as one.
  let isDischarger := stx[1].getId == `discharger && stx[3].isOfKind ``Term.byTactic
  if hasValue && !isDischarger then setting stx stx[3]
  let codeOf {γ} (table : KeyedDeclsAttribute γ) (isMacro := false) :=
    (extensions table env kind).map (·.declName, isMacro)
  let elaborators := codeOf Tactic.tacticElabAttribute ++ codeOf Term.termElabAttribute
  for (code, isMacro) in elaborators ++ codeOf macroAttribute true do
    if let some hazard ← hazardOf env code isMacro then
      forbid stx s!"`{((stx.find? (·.isAtom)).getD stx).getAtomVal}` {hazard}, and is not allowed"

/-- What the macros of the user and of libraries make of a node. The same node always gives the same. -/
private def expansions (stx : Syntax) : TermElabM (List Syntax) := do
  (extensions macroAttribute (← getEnv) stx.getKind).filterMapM fun entry => do
    let scope := (← getThe Core.State).nextMacroScope
    try some <$> liftMacroM (entry.value stx) catch _ => pure none
    finally modifyThe Core.State ({ · with nextMacroScope := scope })

private def openings : List Name :=
  [``Command.openSimple, ``Command.openScoped, ``Command.openOnly, ``Command.openHiding, ``Command.openRenaming]

/-- Runs `action` with what a node opens for its parts: by `open … in`, or by the dots in a declaration's name. -/
private def inside (stx : Syntax) (action : WalkM Unit) : WalkM Unit := do
  let within (change : TermElabM (Core.Context → Core.Context)) : WalkM Unit := do
    let env ← getEnv
    withTheReader Core.Context (← change) action
    setEnv env
  let opener := if stx.isOfKind ``Command.in then stx[0] else stx
  if let some opening := opener.getArgs.find? (openings.contains ·.getKind) then
    within do
      let openDecls ← try elabOpenDecl ⟨opening⟩ catch _ => getOpenDecls
      return ({ · with openDecls })
  else if stx.isOfKind ``Command.declaration || stx[0].isOfKind ``Command.declModifiers then
    within do
      let currNamespace ← (Decl.of stx).id.getPrefix.components.foldlM (init := ← getCurrNamespace) fun space part => do
        if part == `_root_ then return space
        activateScoped (space ++ part)
        return space ++ part
      return ({ · with currNamespace })
  else action

/-- Deeper than this, Lean gives up too. -/
private def macroDepth := 512
private def macroCalls := 50000

private partial def visit (stx : Syntax) (depth : Nat := 0) : WalkM Unit := do
  match stx with
  | .ident _ _ id _ => if isOriginal stx then (← meanings id).forM (constant stx)
  | .node _ kind children =>
    if kind == nullKind then return ← children.forM (visit · depth)
    if isLitKind kind then return
    if isDocstring stx then return ← docstring stx
    node stx
    inside stx do
      children.forM (visit · depth)
      if (extensions macroAttribute (← getEnv) kind).isEmpty then return
      let key := (kind, (spanOf stx).start, (← getOpenDecls).length)
      let { calls, count } ← get
      if (calls.getD key []).any (·.structEq stx) then return
      if depth > macroDepth || count > macroCalls then throwThe String "a macro does not finish expanding"
      modify fun { calls, count } => { calls := calls.insert key (stx :: calls.getD key []), count := count + 1 }
      for expansion in ← expansions stx do visit expansion (depth + 1)
  | _ => return

private partial def insideCommand (command : Syntax) (action : WalkM Unit) : WalkM Unit :=
  inside command <| match wrapped? command with
    | some inner => insideCommand inner action
    | none => if command.isOfKind ``Command.mutual then command[1].getArgs.foldr inside action else action

private def run (policy : Policy) (state : State) (action : WalkM Unit) : GateM Unit := do
  ExceptT.mk <| runMeta state ((insideCommand policy.trusted action).run policy |>.run' {} |>.run)

/-- Gates a term, a tactic or any other part of a command. -/
def walk (policy : Policy) (state : State) (stx : Syntax) : GateM Unit := run policy state (visit stx)

/-- Whether a command only looks at things. -/
def isInspection (command : Syntax) : Bool :=
  [``Command.check, ``Command.print, ``Command.printAxioms, ``Command.printEqns, `Lean.Parser.Command.printSig,
   `Lean.reduceCmd, ``Command.synth].contains command.getKind

private def notAdmitted (command : Syntax) : String :=
  let words := tokens (if command[0].isOfKind ``Command.declModifiers then (Decl.of command).node else command)
  let keyword := (words.find? (!["local", "scoped"].contains ·)).getD ""
  s!"`{keyword}` is not allowed: only theorems and definitions may be added"

/-- The commands that a command is made of. -/
private partial def partsOf (command : Syntax) : Array Syntax :=
  if command.isOfKind ``Command.in && !brackets.contains command[0].getKind then partsOf command[0] ++ partsOf command[2]
  else if command.isOfKind ``Command.mutual then command[1].getArgs.flatMap partsOf
  else if command.isOfKind nullKind then command.getArgs.flatMap partsOf
  else #[command]

private def isListed (command : Syntax) : Bool :=
  scopeCommands.contains command.getKind || command.isOfKind ``Command.moduleDoc ||
    command.isOfKind ``Command.declaration && declarations.contains command[1].getKind

/-- Whether a command has the form of one that may be added to a file. `gateCommand` looks into those that are macros. -/
def admits (command : Syntax) : Except String Unit :=
  (partsOf command).forM fun part => do
    unless isListed part || !part.isOfKind ``Command.declaration && (declsOf part).any (·.isTheorem) do
      throw (notAdmitted part)

/-- Whether it is listed, or a macro such as `lemma` that makes only commands that are. -/
private partial def isAdmitted (command : Syntax) (depth : Nat := 0) : TermElabM Bool := do
  if isListed command then return true
  let made ← if depth < 8 then expansions command else pure []
  return !made.isEmpty && (← made.allM fun expansion => (partsOf expansion).allM (isAdmitted · (depth + 1)))

end Gate

open Gate in
def gateCommand (policy : Policy) (state : State) (command : Syntax) : GateM Unit := do
  if isInspection command then return ← walk policy state command
  if let .error reason := admits command then refuse reason
  run policy state do
    visit command
    for part in partsOf command do
      unless ← isAdmitted part do throwThe String (notAdmitted part)

/-- An added definition that has an effect or is a piece of a tactic could be run by name later. -/
def gateDefinitions (before after : State) (names : Array Name) (isExempt : Name → Bool := fun _ => false) :
    GateM Unit := do
  for name in names do
    let some (.defnInfo _) := if before.env.contains name then none else after.env.find? name | continue
    if let some used ← Gate.programPart? (← read) after.env name then
      unless isExempt name do refuse s!"`{userName name}` is a program (it uses `{used}`), and is not allowed"

end Prove
