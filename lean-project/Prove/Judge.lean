import Prove.Channel
import Prove.Foundations
import Prove.Importer
import Prove.Inlined
import Prove.Job

/-!
The judge's second step, and the only source of "proved". It reads compiled files as data and runs no code of theirs, so
one process can judge many. It trusts the kernel and the imports.
-/

namespace Prove
open Lean

structure Verdict where
  target : String
  status : String
  reason : Option String := none
  axioms : Array String := #[]
  assumes : Array String := #[]
  answer : Option String := none
  isAltered : Bool := false
  deriving ToJson

private abbrev Constants := Std.HashMap Name ConstantInfo

private def tableOf (constants : Array ConstantInfo) : Constants :=
  constants.foldl (fun table info => table.insert info.name info) {}

/-- A compiled module: its `.olean` file, or the parts that the module system splits it into. -/
private abbrev Compiled := Array String

private structure Request where
  claims : Claims
  original : Compiled
  solution : Compiled
  /--
  The imports that solved copies have changed, as they were and as they are. They count as parts of the original and of
  the solution, so they are replayed and compared, and not trusted.
  -/
  originalImports : Array Compiled
  solvedImports : Array Compiled
  allowNative : Bool
  assumed : Array String
  deriving FromJson

/-- All that verdicts are drawn from. -/
private structure Evidence where
  request : Request
  original : Constants
  /-- The names in the original, and those of its targets, as the user writes them. -/
  declared : NameSet
  targets : NameSet
  /-- The imports, and what the kernel has just accepted of the solution. -/
  env : Environment
  foundations : Foundations
  /-- The constants of a claim's `parts`. -/
  partsOf : Claim → Array Name

private def Evidence.find (evidence : Evidence) (name : Name) : Option ConstantInfo :=
  evidence.env.toKernelEnv.find? name

/-- The target that a declaration is a part of, as a `where` lemma is. -/
private def Evidence.holderOf (evidence : Evidence) (name : Name) : Name :=
  if !evidence.targets.contains name && evidence.targets.contains name.getPrefix then name.getPrefix else name

private def Claim.unsettled (claim : Claim) (reason : String) : Verdict :=
  { target := claim.target, status := "open", reason }

/-- How an axiom or a `sorry` under a proof counts. -/
private inductive Standing where
  | allowed (name : Name)
  | assumed (name : Name)
  | refused (reason : String)

/-- What it means to rest on `base`. `own` is the declaration whose `sorry` would leave the target open. -/
private def Evidence.standingOf (evidence : Evidence) (claim : Claim) (own base : Name) : Standing :=
  let isImported := isImported evidence.env base
  let owner := ownerOf base
  if (evidence.find base).all (· matches .axiomInfo _) then
    if isImported && standardAxioms.contains base || evidence.request.allowNative && isNativeAxiom base then
      .allowed base
    else if evidence.original.contains base then .assumed owner
    else if isNativeAxiom base then .refused "it trusts the compiler, which needs --allow-native"
    else if isImported then .assumed owner
    else .refused s!"it rests on the new axiom {base}"
  else if owner == own then claim.openSibling.elim (.refused "it still has a `sorry`") (.assumed ·.toName)
  else if evidence.declared.contains owner then
    if evidence.holderOf owner == own then .refused "it still has a `sorry`" else .assumed (evidence.holderOf owner)
  else if isImported || evidence.request.assumed.any (·.toName.isSuffixOf owner) then .assumed owner
  else .refused s!"it rests on {owner}, which has a `sorry`"

/-- The verdict on a constant that has the right statement, and on its `parts`. -/
private def Evidence.verdictByAxioms (evidence : Evidence) (claim : Claim) (status : String) (name : Name)
    (parts : Array Name := #[]) : Verdict := Id.run do
  let bases := (#[name] ++ parts).flatMap (evidence.foundations.getD · #[])
  let standings := bases.map (evidence.standingOf claim (ownerOf name))
  for standing in standings do
    if let .refused reason := standing then return claim.unsettled reason
  let sorted (names : Array Name) := ((names.map toString).qsort (· < ·)).eraseReps
  let axioms := sorted (standings.filterMap fun | .allowed name => name | _ => none)
  let assumes := sorted (standings.filterMap fun | .assumed name => name | _ => none)
  let verdict : Verdict := { target := claim.target, status, axioms, assumes, answer := claim.answer }
  if assumes.isEmpty then return verdict
  let names := ", ".intercalate assumes.toList
  if status == "proved" then return { verdict with status := "conditional", reason := s!"it rests on {names}" }
  return { verdict with status := "open", reason := s!"its disproof rests on {names}" }

/--
Whether the kernel takes a constant of the solution as a proof of the negation, in its own universes or the lowest.
-/
private def Evidence.refutes (evidence : Evidence) (target disproof : ConstantInfo) : Bool :=
  let accepts (type : Expr) (levels : List Level) :=
    let theorem_ :=
      { name := `_judge ++ `_disproof, levelParams := target.levelParams, type, value := mkConst disproof.name levels }
    kernelAccepts evidence.env (.thmDecl theorem_)
  accepts (negated target) (disproof.levelParams.map fun _ => .zero) ||
    accepts (mkNot target.type) (target.levelParams.map .param)

private def isDisproofOf (claim : Claim) (target name : Name) : Bool :=
  match userName name with
  | .str (.str space stem) "disproof" =>
    if claim.target.startsWith "example@" then stem.startsWith "example_" else .str space stem == ownerOf target
  | _ => false

private def Evidence.verdict (evidence : Evidence) (claim : Claim) (old : ConstantInfo) (disproofs : Array Name) :
    Compare.CompareM Verdict := do
  modify ({ · with changed := none })
  let changed : Compare.CompareM Verdict := return claim.unsettled <| match (← get).changed with
    | some name => s!"it depends on {ownerOf name}, which is not the original's"
    | none =>
      if claim.kind == .theorem then "its statement is not the original's"
      else "it differs from the original outside its holes"
  let proof ← match evidence.find old.name with
    | none => pure (claim.unsettled "the solution does not declare it")
    | some new =>
      let isSame := if claim.kind == .theorem then Compare.parts old new (·.type) else Compare.contents old new
      if ← isSame then pure (evidence.verdictByAxioms claim "proved" old.name (evidence.partsOf claim)) else changed
  if proof.status == "proved" || claim.kind != .theorem || !claim.owners.isEmpty then return proof
  for name in disproofs.filter (isDisproofOf claim old.name) do
    let some disproof := evidence.find name | continue
    -- The solution's own copy of the statement has the auxiliary names that its environment knows.
    let stated := (evidence.find old.name).getD old
    unless ← Compare.parts old stated (·.type) do return ← changed
    if evidence.refutes stated disproof then
      unless claim.isRefutable do return claim.unsettled "its disproof leaves out hypotheses that a proof may use"
      return evidence.verdictByAxioms claim "disproved" name
    unless claim.target.startsWith "example@" do return claim.unsettled s!"{userName name} is not its negation"
  return proof

/-- An answer is right if a theorem that asks for it is proved. -/
private def withAnswers (claims : Array Claim) (verdicts : Array Verdict) : Array Verdict :=
  (claims.zip verdicts).map fun (claim, verdict) =>
    if claim.kind != .answer || claim.obstacle.isSome || verdict.status != "proved" then verdict else
      let askers :=
        (claims.zip verdicts).filter fun (asker, _) => asker.kind != .answer && asker.owners.contains claim.target
      match askers.find? (·.2.status == "proved") <|> askers.find? (·.2.status == "conditional") with
      | some (_, asker) => { verdict with status := asker.status, reason := asker.reason, assumes := asker.assumes }
      | none => claim.unsettled "no theorem that asks for this answer is proved"

private def constantsOf (module : Compiled) : IO (Array ConstantInfo) := do
  let parts ← readModuleDataParts (module.map (⟨·⟩))
  return (parts.back?.map (·.1.constants)).getD #[]

/-- What lasts from one request to the next. Nothing of a solution is in it. -/
private structure Imported where
  env : Environment
  foundations : IO.Ref Foundations

private def verdictsOn (imported : Imported) (request : Request) : IO (Array Verdict) := do
  let claims := request.claims.claims
  let original ← constantsOf request.original
  let solution ← constantsOf request.solution
  let wholeOriginal := (← request.originalImports.mapM constantsOf).flatten ++ original
  let compiled := tableOf ((← request.solvedImports.mapM constantsOf).flatten ++ solution)
  let constantOf (claim : Claim) := claim.constant.bind (original[·]?)
  let disproofs := (solution.map (·.name)).filter (· matches .str _ "disproof")
  let byText : Std.HashMap String Name := solution.foldl (fun all info => all.insert (toString info.name) info.name) {}
  let partsOf (claim : Claim) := claim.parts.filterMap (byText[·]?)
  let roots := (claims.filterMap constantOf).map (·.name) ++ claims.flatMap partsOf ++ disproofs
  let stated := (claims.filterMap constantOf).flatMap (·.type.getUsedConstants)
  let needed := Id.run (reach (fun name => compiled[name]?) references (roots ++ stated))
  let env ← replayIn imported.env (tableOf needed)
  let namesOf (constants : Array ConstantInfo) : NameSet := constants.foldl (·.insert <| ownerOf ·.name) {}
  let foundations ← imported.foundations.modifyGet (foundationsOf imported.env env roots)
  let evidence : Evidence := {
    request, env, foundations, partsOf, original := tableOf wholeOriginal, declared := namesOf wholeOriginal
    targets := namesOf (claims.filterMap constantOf) }
  return withAnswers claims <| Compare.run (evidence.original[·]?) env <| claims.mapM fun claim => do
    if let some obstacle := claim.obstacle then
      return { claim.unsettled obstacle.reason with status := obstacle.status }
    if let some reason := claim.error <|> claim.objection <|> claim.answerRefusal then return claim.unsettled reason
    let some old := constantOf claim | return claim.unsettled "its statement does not elaborate"
    evidence.verdict claim old disproofs

private def judgement (imported : Imported) (request : Request) : IO Json := do
  let { faults, claims, alterations, .. } := request.claims
  let outcome ← if faults.isEmpty then (verdictsOn imported request).toBaseIO else pure (.ok #[])
  let faults := match outcome with | .error error => #[s!"the kernel refuses the solution: {error}"] | .ok _ => faults
  let verdicts := if faults.isEmpty then outcome.toOption.getD #[] else claims.map fun claim =>
    { target := claim.target, status := (claim.obstacle.map (·.status)).getD "open",
      reason := claim.obstacle.map (·.reason) <|> faults[0]? }
  let verdicts := (claims.zip verdicts).map fun (claim, verdict) =>
    let isAccepted := ["proved", "disproved", "conditional"].contains verdict.status
    { (alterations[0]?.filter fun _ => isAccepted).elim verdict claim.unsettled with isAltered := claim.isAltered }
  return Json.mkObj [("faults", toJson (if faults.isEmpty then alterations else faults)), ("verdicts", toJson verdicts)]

/-- Null if the inlined file states the theorems as the project's modules do. Otherwise, why not. -/
private def inlinedFault (imported : Imported) (params : Json) : IO Json := do
  let modules : Array Compiled ← field params "project"
  let project ← modules.flatMapM constantsOf
  toJson <$> Inlined.fault imported.env project (← constantsOf (← field params "inlined")) (← field params "theorems")

/-- Marked as lasting, the imports are not walked when they pass from one thread to another. -/
def importPlainly (imports : Array Import) : IO Environment := importModules imports {} (leakEnv := true)

/-- `load` gives the constants of some imports without their extensions. -/
def serveVerdicts (load : Array Import → IO Environment) : IO Unit := do
  hideOwnModules
  let booted : IO.Ref (Option Imported) ← IO.mkRef none
  listen fun method params _ => do
    if method == "boot" then
      let (header, _) ← Parser.parseHeader (Parser.mkInputContext (← field params "header") "")
      booted.set (some { env := ← load (Elab.HeaderSyntax.imports header), foundations := ← IO.mkRef {} })
      return Json.mkObj []
    let some imported ← booted.get | throw (.userError "the first request must be boot")
    if method == "inlined" then inlinedFault imported params else judgement imported (← IO.ofExcept (fromJson? params))

end Prove
