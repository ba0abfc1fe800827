import Prove.Extension
import Prove.Library.Entry
import Prove.Library.Proofs

/-! Lean's side of library search: the methods of `src/library/protocol.ts`. -/

namespace Prove.Library
open Lean Meta Elab

private def param [FromJson α] (request : GoalRequest) (key : String) : TermElabM α :=
  ofExcept (request.params.getObjValAs? α key)

private def importedModules : CoreM (Array (Name × ModuleData)) := do
  let header := (← getEnv).header
  return (header.moduleNames.zip header.moduleData).filter fun (name, data) =>
    name.getRoot != `Lean && !data.constants.isEmpty

/-- A term carries its hash, so the key costs little. The file's size stands for docstrings and attributes. -/
private def modules (_ : GoalRequest) : TermElabM Json := do
  toJson <$> (← importedModules).mapM fun (name, data) => do
    let bytes ← observing? do return (← (← findOLean name).metadata).byteSize
    let key := data.constants.foldl (init := hash (name, bytes)) fun key info =>
      mixHash key (hash (info.name, info.type, valueOf? info))
    return json% { name: $(toString name), key: $(toString key), size: $(data.constants.size) }

private def entries (request : GoalRequest) : TermElabM Json := do
  let all ← importedModules
  toJson <$> (← param (α := Array String) request "modules").mapM fun (wanted : String) => do
    let some (_, data) := all.find? (·.1 == wanted.toName) | throwError "{wanted} is not imported"
    Core.checkInterrupted
    let whole := Std.HashMap.ofList ((← privateConstants (← getEnv) wanted.toName).toList.map fun info => (info.name, info))
    data.constants.filterMapM fun info => Entry.of? info.name (whole.getD info.name info)

/-- The file's own declarations above the goal, with the lemmas on offer. -/
private def ownConstants : CoreM (Array (Name × ConstantInfo)) :=
  return (← getEnv).constants.map₂.toArray.map fun (name, info) => (userName name, info)

/-- A single letter stands for a variable: the goal's own if that fits, and else any. -/
private def patternOf (request : GoalRequest) (text : String) : TermElabM Shape := do
  let term ← request.parseTerm text
  let options (options : Options) := options.setBool `autoImplicit true |>.setBool `relaxedAutoImplicit false
  let read := withTheReader Core.Context ({ · with maxHeartbeats := 20000 * 1000 }) <| withCurrHeartbeats <|
    withOptions options <| Term.withoutErrToSorry <| Term.withAutoBoundImplicit do
      let pattern ← Term.elabTerm term none
      Term.synthesizeSyntheticMVars (postpone := .no) (ignoreStuckTC := true)
      return Shape.of (← getEnv) (← instantiateMVars pattern)
  try read catch _ => withLCtx {} #[] read

/-- The constants of the statement, and then those in the user's definitions that it names. -/
private def topicsOf (request : GoalRequest) (constants : Array Name) : MetaM (Array Json) := do
  let inner ← (constants.filter request.definitions.contains).flatMapM fun name => do
    (← getConstInfo name).value?.toArray.flatMapM constantsOf
  (constants ++ inner).toList.eraseDups.toArray.mapM fun name =>
    return json% {
      name: $(toString name), feature: $((shortened #[hash name])[0]!), isTheUsers: $(← request.isTheUsers name) }

private def survey (request : GoalRequest) : TermElabM Json := do
  let statement ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← request.goal.getType))
  let constants ← constantsOf statement
  let own ← (← ownConstants).filterMapM fun (name, info) => Entry.of? name info
  let unproved := (← ownConstants).filter fun (_, info) =>
    (valueOf? info).any (·.hasSorry) && !request.lemmas.contains info.name
  let (pattern, fault) ← match ← param (α := Option String) request "pattern" with
    | none => pure (none, none)
    | some text =>
      tryCatchRuntimeEx (return (some (shortened (← patternOf request text).features), none)) fun error =>
        return (none, some (← error.toMessageData.toString))
  return json% {
    own: $own, pattern: $pattern, fault: $fault,
    unproved: $(unproved.map (toString ·.1)), topics: $(← topicsOf request constants),
    features: $(featuresOf (← getEnv) statement constants),
    namespaces: $(((constants.map (·.getRoot)).push (← getCurrNamespace)).map toString) }

/-- With a pattern, those come first whose conclusion it is, then those where it is one side of the conclusion. -/
private def matching (env : Environment) (pattern : Shape) (found : Array ConstantInfo) : Array ConstantInfo :=
  let placeOf (info : ConstantInfo) : Option Nat :=
    let shape := Shape.of env info.type
    let isSide := match shape.conclusion with
      | .node _ sides => sides.any pattern.fits
      | .var _ => false
    if pattern.fits shape.conclusion || pattern.fits shape then some 0
    else if isSide then some 1
    else if pattern.occursIn shape then some 2
    else none
  let placed := found.filterMap fun info => (placeOf info).map (·, info)
  #[0, 1, 2].flatMap fun place => (placed.filter (·.1 == place)).map (·.2)

private def results (request : GoalRequest) : TermElabM Json := do
  let env ← getEnv
  let own := (← ownConstants).toList
  let mut found := (← param (α := Array String) request "names").filterMap fun name =>
    own.lookup name.toName <|> env.find? name.toName
  if let some text ← param (α := Option String) request "pattern" then
    found := matching env (← patternOf request text) found
  toJson <$> (found.extract 0 (← param request "limit")).mapM fun info => do
    let statement := (← PrettyPrinter.ppSignature info.name).fmt.pretty 200
    let module := (← findModuleOf? info.name).map toString
    return json% {
      name: $(toString (userName info.name)), statement: $statement, module: $module,
      doc: $(← findDocString? env info.name) }

def methods : List Method :=
  [⟨"libraryModules", modules⟩, ⟨"libraryEntries", entries⟩, ⟨"librarySurvey", survey⟩, ⟨"libraryResults", results⟩]

end Prove.Library
