import Prove.Alterations
import Prove.File.Answers
import Prove.Gate

/-!
The judge's first step. It elaborates a solution afresh, gating each command that differs from the original before it
runs, and writes the constants of both as data. Unlike `lean -o`, it does so past a broken declaration.
-/

namespace Prove
open Lean

/-- A solution, as far as it has been elaborated. -/
private structure Progress where
  parser : Parser.ModuleParserState
  state : State
  /-- The first command of the original that has not been met. -/
  next : Nat := 0
  /-- Until a command differs, the original's own states serve. -/
  isUnchanged := true
  /-- The solution's command for each of the original's. -/
  counterparts : Std.HashMap Nat Step := {}
  /-- The first error in a command of the original, or in what was added just above it. -/
  errors : Std.HashMap Nat String := {}
  /-- The first error at each command of the original, also where the original has one. -/
  failures : Std.HashMap Nat String := {}
  complaints : Array Complaint := #[]

private def sameDeclarations (a b : Parsed) : Bool :=
  !a.decls.isEmpty && a.decls.size == b.decls.size && (a.decls.zip b.decls).all fun (a, b) =>
    a.id == b.id && (!a.id.isAnonymous || a.keyword == b.keyword && a.sameSignature b)

/-- The command of the original that this one is, or is a changed form of. Those between have been left out. -/
private def matching (original : Document) (names : NameMap Nat) (progress : Progress) (command : Parsed) :
    Option Nat :=
  let fits index :=
    original.steps[index]?.any fun step => step.stx.structEq command.stx || sameDeclarations step.toParsed command
  let named := command.decls[0]?.bind fun decl => names.find? (fullName progress.state decl.id)
  let unnamed := if command.decls.all (!·.id.isAnonymous) then none
    else (List.range' progress.next (original.steps.size - progress.next)).find? fits
  [some progress.next, named, unnamed].findSome? (·.filter fun index => progress.next ≤ index && fits index)

private partial def gateChange (policy : Policy) (state : State) (old new : Syntax) : GateM Unit := do
  if let (some oldInner, some newInner) := (wrapped? old, wrapped? new) then
    if old.getKind == new.getKind && (mkNullNode old.getArgs.pop).structEq (mkNullNode new.getArgs.pop) then
      return ← gateChange policy state oldInner newInner
  -- Switching a linter off changes nothing about the command behind it.
  if new[0].isOfKind ``Parser.Command.set_option && (wrappersOf new).length > (wrappersOf old).length then
    gateCommand policy state new[0]
    return ← gateChange policy state old new[2]
  let isSameCommand := (wrapped? new).isNone && old.getKind == new.getKind &&
    (declsOf old).map (·.keyword) == (declsOf new).map (·.keyword)
  if isSameCommand then Gate.walk policy state new else gateCommand policy state new

/-- Those of a command's warnings that an option silences. Between EVOLVE markers there is no room for one. -/
private def complaintsOf (step : Step) : IO (Array Complaint) := do
  if step.warnings.isEmpty then return #[]
  let options := ((← getOptionDeclsArray).map (·.1)).filter (·.getRoot == `linter)
  return step.warnings.filterMap fun warning => do
    let option ← options.find? fun option =>
      warning.data.hasTag fun tag => tag == option || tag == ``Linter.deprecatedAttr && option == `linter.deprecated
    let isError := warning.severity matches .error
    guard (isError || (regions "BLOCK" step.text).isEmpty)
    return { option := toString option, command := (spanOf step.stx).start, offset := step.text.offset warning.pos, isError }

private def advance (job : Job) (original : Document) (names : NameMap Nat) (progress : Progress) (command : Parsed) :
    GateM Progress := do
  let index? := matching original names progress command
  let old? := index?.bind (original.steps[·]?)
  let isCopy := old?.any (·.stx.structEq command.stx) || old?.isNone && original.steps.any (·.stx.structEq command.stx)
  let policy : Policy := { allowNative := job.allowNative, trusted := (old?.map (·.stx)).getD .missing }
  unless isCopy do
    if let (some old, some index) := (old?, index?) then
      -- A refused proof costs its own target only: the original's command runs in its place.
      if let .error reason ← liftM (m := SessionM) (gateChange policy progress.state old.stx command.stx).run then
        let step ← Step.run old.toParsed progress.parser progress.state old.original
        let errors :=
          progress.errors.insert index s!"line {(command.text.position (spanOf command.stx).start).line}: {reason}"
        return { progress with state := step.after, isUnchanged := false, errors, next := index + 1 }
    else gateCommand policy progress.state command.stx
  let isUnchanged := progress.isUnchanged && isCopy && index? == some progress.next
  let step ← match old?.filter fun _ => isUnchanged with
    | some old => pure old
    | none => Step.run command progress.parser progress.state (old?.map (·.original)) (isLinted := !isCopy)
  -- A later `#eval` of the user's would run a changed program before the judge compares it.
  let isTheUsers (name : Name) :=
    old?.any fun old => Compare.run (Compare.ownConstants old.after.env) step.after.env (Compare.constants name name)
  unless isCopy do gateDefinitions progress.state step.after step.declared isTheUsers
  let hadErrors := isCopy && old?.any (!·.errors.isEmpty)
  let error? ← step.errors[0]?.mapM (describeError ·)
  let record (errors : Std.HashMap Nat String) := error?.elim errors (errors.insertIfNew (index?.getD progress.next))
  return { progress with
    state := step.after, isUnchanged, next := (index?.map (· + 1)).getD progress.next
    errors := if hadErrors then progress.errors else record progress.errors
    failures := record progress.failures
    complaints := progress.complaints ++ (← complaintsOf step)
    counterparts := index?.elim progress.counterparts (progress.counterparts.insert · step) }

private partial def elaborateSolution (job : Job) (original : Document) : GateM Progress := do
  let text := Text.of job.solution job.path
  let (header, parser, log) ← Parser.parseHeader text.input
  -- With a baseline the client has chosen the imports, and the result is compared with what the original's gave.
  unless !log.hasErrors && (job.baseline.isSome || tokens header == tokens original.header) do
    refuse "the imports differ from the original's"
  let names := original.steps.zipIdx.foldl (init := {}) fun names (step, index) =>
    step.decls.foldl (fun (names : NameMap Nat) decl => names.insert (fullName step.before decl.id) index) names
  let mut progress : Progress := { parser, state := original.start.2 }
  repeat
    let (command, parser) := parseNext text progress.state progress.parser
    if command.isEnd then break
    let start := (spanOf command.stx).start
    if Parser.isTerminalCommand command.stx && job.original.endsWith (text.get ⟨start, text.size⟩) then break
    progress ← tryCatchThe String (advance job original names progress command) fun reason =>
      refuse s!"line {(text.position start).line}: {reason}"
    progress := { progress with parser }
  return progress

private def answersIn (original : Document) (targets : Array Target) (solution : Progress) : Answers :=
  Array.toList <| targets.flatMap fun target => target.ownSlots.filterMap fun slot => do
    let old ← (← original.steps[slot.step]?).decls[target.index]?
    let command ← solution.counterparts[slot.step]?
    let answer ← answerIn slot.span old (← command.decls[target.index]?)
    return (slot.id, command.text.block (spanOf answer))

private def writeConstants (job : Job) (name : String) (env : Environment) : IO (Array ConstantInfo) := do
  let constants := constantsOfFile env
  saveModuleData (job.file s!"{name}.olean") (.mkSimple name)
    { (default : ModuleData) with imports := env.header.imports, constants, constNames := constants.map (·.name) }
  return constants

private def partsOf (solution : Progress) (target : Target) : Array String :=
  (solution.counterparts[target.step]?).elim #[] fun step =>
    let isPart (name : Name) := !step.constants.contains name && step.after.env.contains name &&
      step.constants[target.index]?.any fun own => !own.isAnonymous && (userName own).isPrefixOf (userName name)
    (step.declared.filter isPart).map toString

private def inOrder (errors : Array (Nat × String)) : Array String := (errors.qsort (·.1 < ·.1)).map (·.2)

private def claimsWithOriginalImports (job : Job) (original : Document) : SessionM Claims := do
  let targets ← original.targets
  let claim (target : Target) : Claim :=
    { target := target.name, step := target.step, constant := none, kind := target.kind, obstacle := target.obstacle,
      error := none, answer := none, answerRefusal := none, owners := target.slots.map (·.owner) }
  let solution ← match ← (elaborateSolution job original).run with
    | .ok solution => pure solution
    | .error fault => return { faults := #[fault], claims := targets.map claim }
  -- With the answers written into it, the original has no data left open, so the two can be compared exactly.
  let answers := answersIn original targets solution
  let edits := answerEdits original.text (targets.flatMap (·.ownSlots)) answers
  let answered ← original.edit edits
  let written ← writeConstants job "original" answered.final.env
  let positions : NameMap Nat := written.zipIdx.foldl (fun all (info, index) => all.insert info.name index) {}
  let hasDisproof := (← writeConstants job "solution" solution.state.env).any (·.name matches .str _ "disproof")
  let compared : Solution := { final := solution.state, counterparts := solution.counterparts }
  let claims ← targets.mapM fun target => do
    let refusal ←
      if target.slots.isEmpty || target.kind == .answer then pure none else answerRefusal answered target edits
    let given := target.slots.filterMap (answers.lookup ·.id)
    return { claim target with
      constant := (answered.steps[target.step]?.bind (·.closed[target.index]?)).bind positions.find?
      parts := partsOf solution target
      error := solution.errors[target.step]?
      objection := newArgumentsObjection answered target solution.state.env
      isRefutable := ← pure hasDisproof <&&> isWholeStatement answered target
      openSibling := solution.counterparts[target.step]?.bind (openSibling? targets target ·.toParsed)
      isAltered := compared.alters answered target
      answerRefusal := refusal
      answer := if given.isEmpty then none else ", ".intercalate given.toList }
  let faults := solution.errors.toArray.filter fun (index, _) => targets.all fun target => target.isStray || target.step != index
  return {
    claims
    faults := inOrder faults
    failing := solution.failures.toArray.map (·.1)
    alterations := ← compared.alterations answered targets
    complaints := solution.complaints }

/--
The targets and their statements stay those of `baseline`, and only the solution is compiled again. An error that the
solved imports bring about spoils it, wherever it is.
-/
private def claimsWithSolvedImports (job : Job) (original : Document) (given : Baseline) : SessionM Claims := do
  let baseline := given.claims
  let solution ← match ← (elaborateSolution job original).run with
    | .ok solution => pure solution
    | .error fault => return { baseline with faults := #[fault] }
  discard (writeConstants job "solution" solution.state.env)
  let isNew (index : Nat) := !baseline.failing.contains index
  let outsideTargets := solution.errors.filter fun index _ => baseline.claims.all (·.step != index)
  let clashes := outsideTargets.insertMany (solution.failures.toArray.filter (isNew ·.1))
  let constants := (← readModuleData given.original).1.constants
  let targets := baseline.claims.filterMap fun claim => (claim.constant.bind (constants[·]?)).map (·.name)
  return { baseline with
    faults := inOrder clashes.toArray
    alterations := baseline.alterations ++ changedByImports constants targets solution.state.env
    complaints := solution.complaints
    claims := baseline.claims.map fun (claim : Claim) => { claim with error := solution.errors[claim.step]? } }

def claimsOf (job : Job) (original : Document) : SessionM Claims :=
  job.baseline.elim (claimsWithOriginalImports job original) (claimsWithSolvedImports job original)

end Prove
