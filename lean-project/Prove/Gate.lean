import Prove.Base.Elaborate

/-!
The gate refuses untrusted syntax, before it is elaborated, if it could run as a program or change what words mean.
Commands, attributes and options are allow-listed. Tactics and terms are welcome but for those that evaluate their
input.
-/

namespace Prove
open Lean Elab Parser

/-- The error is the reason for a refusal. -/
abbrev GateM := ExceptT String SessionM

def refuse (reason : String) : GateM α := throwThe String reason

structure Policy where
  allowNative : Bool := false
  /-- The user's own text: what is repeated from it passes. -/
  trusted : Syntax := .missing

namespace Gate

def runsCode : List String :=
  ["run_tac", "run_conv", "by_elab", "eval%", "include_str", "idbg", "dbg_trace", "sleep", "polyrith", "plausible",
   "slim_check"]

def runsNatively : List String := ["native_decide", "bv_decide", "bv_decide?", "bv_check"]

/-- `autoParam` runs a constant as a tactic, and the others act on the world or admit anything. -/
def forbiddenNames : List String :=
  ["sorryAx", "lcProof", "lcUnreachable", "autoParam", "unsafeIO", "unsafeBaseIO", "unsafeEIO", "unsafeCast",
   "unsafePerformIO"]

def nativeNames : List String := ["ofReduceBool", "ofReduceNat", "reduceBool", "reduceNat", "trustCompiler"]

def declarations : List String :=
  ["theorem", "lemma", "example", "def", "abbrev", "instance", "inductive", "structure", "class", "local", "scoped"]

def scopeCommands : List Name :=
  [``Command.open, ``Command.set_option, ``Command.variable, ``Command.universe, ``Command.include, ``Command.omit,
   ``Command.attribute, ``Command.section, ``Command.namespace, ``Command.end, `Lean.Parser.commandUnseal__]

def attributes : List String :=
  ["simp", "grind", "grind!", "ext", "reducible", "semireducible", "irreducible", "implicit_reducible", "inline",
   "expose", "instance", "elab_as_elim", "match_pattern", "norm_cast", "push_cast", "refl", "symm", "trans", "congr",
   "gcongr", "mono", "simps"]

def options : List Name :=
  [`maxRecDepth, `maxHeartbeats, `synthInstance, `maxSynthPendingDepth, `exponentiation.threshold, `linter, `pp,
   `autoImplicit, `relaxedAutoImplicit, `tactic.hygienic, `smartUnfolding, `backward, `grind.warning, `mvcgen.warning,
   `cbv.warning]

/-- The words of a tactic's configuration that are values. Anything more would be compiled and run. -/
def settings : List Name :=
  [`true, `false, `none, `some, `pos, `neg, `all, `default, `reducible, `instances, `nonDependentFirst,
   `nonDependentOnly, `notClasses]

/-- What a syntax extension calls to run a term that it was given. -/
def evaluators : List Name :=
  [`Lean.Meta.evalExpr, `Lean.Meta.evalExpr', `Lean.Meta.evalExprCore, `Lean.Elab.Term.evalTerm,
   `Lean.Meta.nativeEqTrue, `Lean.Elab.Command.elabCommand, `Lean.Parser.runParserCategory]

private def lastPart : Name → String
  | .str _ part => part
  | _ => ""

/-- Whether any of it was written, and not made by a macro. -/
private def isWritten (stx : Syntax) : Bool := (stx.find? isOriginal).isSome

private partial def setting (policy : Policy) (stx : Syntax) : Except String Unit := do
  if stx.isOfKind ``Term.structInstLVal then
    if (tokens stx).contains "native" && !policy.allowNative then
      throw "`native` trusts the compiler, and is not allowed"
  else if (stx.isIdent && !stx.getId.isAnonymous && !settings.contains stx.getId) ||
    stx.getAtomVal.any Char.isAlpha then
    throw "a tactic's configuration may hold only literals"
  else if !stx.isOfKind strLitKind then stx.getArgs.forM (setting policy)

/-- The rules for what a node would do, whether it was written or a macro expands to it. -/
private def effect (policy : Policy) (stx : Syntax) : Except String Unit := do
  let kind := lastPart stx.getKind
  for word in stx.getArgs.map (·.getAtomVal) do
    if word.isEmpty then continue
    if runsCode.contains word && isWritten stx then throw s!"`{word}` runs code, and is not allowed"
    if runsNatively.contains word && !policy.allowNative then throw s!"`{word}` trusts the compiler, and is not allowed"
  if kind == "unsafe" then throw "`unsafe` is not allowed"
  if kind.endsWith "ConfigItem" && stx[1].isIdent && stx[1].getId.eraseMacroScopes == `native &&
    kind != "negConfigItem" then
    unless policy.allowNative do throw "`native` trusts the compiler, and is not allowed"

/-- The rules for what was written. -/
private def written (stx : Syntax) : Except String Unit := do
  let kind := lastPart stx.getKind
  let word := stx[0].getAtomVal
  if word.startsWith "#" && word.any Char.isAlpha && !word.endsWith "[" then throw s!"`{word}` is not allowed"
  if word == "impossible" then throw "`impossible` admits the goal without a proof"
  if ["partial", "meta", "computedFields"].contains kind then throw s!"`{keywordOf stx}` is not allowed"
  if stx.isQuot then throw "syntax quotations are not allowed"
  if (`Lean.Doc).isPrefixOf stx.getKind && ["codeblock", "role", "directive", "command"].contains kind then
    throw "a docstring may not hold code that Lean elaborates"
  if word == "set_option" then
    unless options.any (·.isPrefixOf stx[1].getId) do throw s!"the option `{stx[1].getId}` is not allowed"
  if stx.isOfKind ``Term.attrInstance then
    let name := ((tokens stx[1])[0]?).getD ""
    unless attributes.contains name do throw s!"the attribute `{name}` is not allowed"

/-- The value in `(option := …)` or `(config := …)`. -/
private def configuration? (stx : Syntax) : Option Syntax :=
  if lastPart stx.getKind == "valConfigItem" then stx[3]
  else if stx[0].getAtomVal == "(" && stx[1].getAtomVal.endsWith "config" then stx[3]
  else none

private def identifier (policy : Policy) (name : Name) : Except String Unit :=
  name.components.forM fun part => do
    if forbiddenNames.contains (lastPart part) then throw s!"`{part}` is not allowed"
    if nativeNames.contains (lastPart part) && !policy.allowNative then
      throw s!"`{part}` trusts the compiler, and is not allowed"

/--
Whether one of the user's own elaborators for a kind of syntax runs its input. Its configuration has a rule of its own.
-/
private def evaluates (env : Environment) (kind : Name) : SessionM Bool := do
  let session ← read
  let elaborators := (Tactic.tacticElabAttribute.getEntries env kind).map (·.declName) ++
    (Term.termElabAttribute.getEntries env kind).map (·.declName)
  let withCompiledForm info := references info ++ (Compiler.getImplementedBy? env info.name).toArray
  let isFollowed (name : Name) : IO Bool := session.owns env name <&&>
    pure (elaborators.contains name || ((toString (ownerOf name)).splitOn "Config").length == 1)
  let code ←
    reach (fun name => return if ← isFollowed name then env.find? name else none) withCompiledForm elaborators.toArray
  return code.any fun info => (references info).any evaluators.contains

private def expansions (state : State) (stx : Syntax) : SessionM (List Syntax) := do
  let macros := macroAttribute.getEntries state.env stx.getKind
  if macros.isEmpty then return []
  runMeta state <| macros.filterMapM fun entry => try some <$> liftMacroM (entry.value stx) catch _ => pure none

/-- Recursive macros such as `repeat` never finish expanding. -/
def macroDepth := 8

/-- `expanded` are the macros, of the user's or a library's, on the way to `stx`. -/
partial def walk (policy : Policy) (state : State) (stx : Syntax) (expanded : List Name := []) : GateM Unit := do
  let enforce (rule : Except String Unit) : GateM Unit := do
    if let .error reason := rule then
      let isNative := (tokens stx).any ("native" :: runsNatively).contains
      unless (policy.trusted.find? (·.structEq stx)).isSome && !isNative do refuse reason
  match stx with
  | .ident _ _ name _ => if expanded.isEmpty then enforce (identifier policy name)
  | .node _ kind children =>
    if kind != nullKind then
      if isLitKind kind || kind == ``Command.docComment && children[1]!.isAtom then return
      enforce (effect policy stx)
      if expanded.isEmpty then enforce (written stx)
      if let some value := configuration? stx then
        if isWritten value then enforce (setting policy value)
      if state.env.contains kind && !isCore state.env kind && !expanded.contains kind &&
        expanded.length < macroDepth then
        if ← evaluates state.env kind then
          enforce (throw s!"`{keywordOf stx}` runs its input as code, and is not allowed")
        for expansion in ← expansions state stx do walk policy state expansion (kind :: expanded)
    for child in children do walk policy state child expanded
  | _ => return

/-- Whether a command only looks at things. -/
def isInspection (command : Syntax) : Bool := ["#check", "#print", "#reduce", "#synth"].contains (keywordOf command)

/-- Whether a command is of a kind that may be added to a file. -/
partial def admits (command : Syntax) : Except String Unit := do
  if command.isOfKind ``Command.in then admits command[0]; admits command[2]
  else if command.isOfKind ``Command.mutual then command[1].getArgs.forM admits
  else if command[0].isOfKind ``Command.declModifiers then
    let keyword := (Decl.of command).keyword
    unless declarations.contains keyword && (command.isOfKind ``Command.declaration || keyword == "lemma") do
      throw s!"`{keyword}` is not allowed: only theorems and definitions may be added"
  else unless scopeCommands.contains command.getKind || command.isOfKind ``Command.moduleDoc do
    let keyword := ((tokens command).find? (!["local", "scoped"].contains ·)).getD ""
    throw s!"`{keyword}` is not allowed: only theorems and definitions may be added"

end Gate

def gateCommand (policy : Policy) (state : State) (command : Syntax) : GateM Unit := do
  if Gate.isInspection command then return ← command.getArgs.forM (Gate.walk policy state ·)
  if let .error reason := Gate.admits command then refuse reason
  Gate.walk policy state command

/-- An added definition that has an effect or is a piece of a tactic could be run by name later. -/
def gateDefinitions (before after : State) (names : Array Name) (isExempt : Name → Bool := fun _ => false) :
    GateM Unit := do
  let env := after.env
  let isProgram (name : Name) :=
    [``IO, ``EIO, ``BaseIO, ``ST].contains name.getRoot ||
      name.getRoot == `Lean &&
        ![`Lean.Omega, `Lean.Grind, `Lean.RArray, `Lean.Data, `Lean.Order].any (·.isPrefixOf name)
  for name in names do
    let some (.defnInfo info) := if before.env.contains name then none else env.find? name | continue
    let value := if info.value.hasSorry then #[] else info.value.getUsedConstants
    let type := info.type.replace fun part => if part.isAutoParam then part.appFn!.appArg! else none
    if let some used := (type.getUsedConstants ++ value).find? isProgram then
      unless isExempt name do refuse s!"`{userName name}` is a program (it uses `{used}`), and is not allowed"

end Prove
