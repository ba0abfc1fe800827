import Prove.Importer
import Prove.Job
import Prove.Releases
import Prove.Compare

/-!
The judge's second process, and the only source of "proved". It reads both compiled files as data and runs no code of
either. It trusts the kernel and the imports.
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
  deriving ToJson

private abbrev Constants := Std.HashMap Name ConstantInfo

private def tableOf (constants : Array ConstantInfo) : Constants :=
  constants.foldl (fun table info => table.insert info.name info) {}

/-- For each constant under `roots`, the axioms and the constants with a `sorry` that it rests on, itself included. -/
private def foundations (env : Kernel.Environment) (roots : Array Name) : Std.HashMap Name (Array Name) := Id.run do
  -- Constants can refer to one another in a circle, so each axiom is followed up to its users, not the other way.
  let mut users : Std.HashMap Name (List Name) := roots.foldl (·.insert · []) {}
  let mut bases := #[]
  let mut pending := roots
  while let some name := pending.back? do
    pending := pending.pop
    let info? := env.find? name
    let used := (info?.map references).getD #[]
    if name != ``sorryAx && (info?.all (· matches .axiomInfo _) || used.contains ``sorryAx) then
      bases := bases.push name
    for other in used do
      let known := users[other]?
      if known.isNone then pending := pending.push other
      users := users.insert other (name :: known.getD [])
  let mut found : Std.HashMap Name (Array Name) := {}
  for base in bases do
    let mut above := [base]
    while let name :: rest := above do
      above := rest
      let known := found.getD name #[]
      if known.back? == some base then continue
      found := found.insert name (known.push base)
      above := users.getD name [] ++ above
  return found

private structure Court where
  job : Job
  original : Constants
  /-- The names in the original, and those of its targets, as the user writes them. -/
  declared : NameSet
  targets : NameSet
  /-- The imports, and what the kernel has just accepted of the solution. -/
  env : Environment
  foundations : Std.HashMap Name (Array Name)

private def Court.find (court : Court) (name : Name) : Option ConstantInfo := court.env.toKernelEnv.find? name

/-- The target that a declaration is a part of, as a `where` lemma is. -/
private def Court.holderOf (court : Court) (name : Name) : Name :=
  if !court.targets.contains name && court.targets.contains name.getPrefix then name.getPrefix else name

private def Claim.left (claim : Claim) (reason : String) : Verdict :=
  { target := claim.target, status := "open", reason }

private inductive Ground where
  | allowed (name : Name)
  | assumed (name : Name)
  | refused (reason : String)

/-- What it means to rest on `base`. `own` is the declaration whose `sorry` would leave the target open. -/
private def Court.groundAt (court : Court) (own base : Name) : Ground :=
  let isImported := isImported court.env base
  let owner := ownerOf base
  if (court.find base).all (· matches .axiomInfo _) then
    if isImported && standardAxioms.contains base || court.job.allowNative && isNativeAxiom base then .allowed base
    else if court.original.contains base then .assumed owner
    else if isNativeAxiom base then .refused "it trusts the compiler, which needs --allow-native"
    else if isImported then .assumed owner
    else .refused s!"it rests on the new axiom {base}"
  else if owner == own then .refused "it still has a `sorry`"
  else if court.declared.contains owner then
    if court.holderOf owner == own then .refused "it still has a `sorry`" else .assumed (court.holderOf owner)
  else if isImported || court.job.assumed.any (·.toName.isSuffixOf owner) then .assumed owner
  else .refused s!"it rests on {owner}, which has a `sorry`"

/-- The verdict on a constant that has the right statement. -/
private def Court.weigh (court : Court) (claim : Claim) (status : String) (name : Name) : Verdict := Id.run do
  let grounds := (court.foundations.getD name #[]).map (court.groundAt (ownerOf name))
  for ground in grounds do
    if let .refused reason := ground then return claim.left reason
  let sorted (names : Array Name) := ((names.map toString).qsort (· < ·)).eraseReps
  let axioms := sorted (grounds.filterMap fun | .allowed name => name | _ => none)
  let assumes := sorted (grounds.filterMap fun | .assumed name => name | _ => none)
  let verdict : Verdict := { target := claim.target, status, axioms, assumes, answer := claim.answer }
  if assumes.isEmpty then return verdict
  let names := ", ".intercalate assumes.toList
  if status == "proved" then return { verdict with status := "conditional", reason := s!"it rests on {names}" }
  return { verdict with status := "open", reason := s!"its disproof rests on {names}" }

/--
Whether the kernel takes a constant of the solution as a proof of the negation, in its own universes or the lowest.
-/
private def Court.refutes (court : Court) (target disproof : ConstantInfo) : Bool :=
  let accepts (type : Expr) (levels : List Level) :=
    let theorem_ :=
      { name := `_judge ++ `_disproof, levelParams := target.levelParams, type, value := mkConst disproof.name levels }
    kernelAccepts court.env (.thmDecl theorem_)
  accepts (negated target) (disproof.levelParams.map fun _ => .zero) ||
    accepts (mkNot target.type) (target.levelParams.map .param)

private def isDisproofOf (claim : Claim) (target name : Name) : Bool :=
  match userName name with
  | .str (.str space stem) "disproof" =>
    if claim.target.startsWith "example@" then stem.startsWith "example_" else .str space stem == userName target
  | _ => false

private def Court.decide (court : Court) (claim : Claim) (old : ConstantInfo) (disproofs : Array Name) :
    Compare.CompareM Verdict := do
  modify ({ · with changed := none })
  let changed : Compare.CompareM Verdict := return claim.left <| match (← get).changed with
    | some name => s!"it depends on {ownerOf name}, which is not the original's"
    | none =>
      if claim.kind == .theorem then "its statement is not the original's"
      else "it differs from the original outside its holes"
  let proof ← match court.find old.name with
    | none => pure (claim.left "the solution does not declare it")
    | some new =>
      if ← if claim.kind == .theorem then Compare.parts old new (·.type) else Compare.contents old new then
        pure (court.weigh claim "proved" old.name)
      else changed
  if proof.status == "proved" || claim.kind != .theorem || !claim.owners.isEmpty then return proof
  for name in disproofs.filter (isDisproofOf claim old.name) do
    let some disproof := court.find name | continue
    -- The solution's own copy of the statement has the auxiliary names that its environment knows.
    let stated := (court.find old.name).getD old
    unless ← Compare.parts old stated (·.type) do return ← changed
    if court.refutes stated disproof then return court.weigh claim "disproved" name
    unless claim.target.startsWith "example@" do return claim.left s!"{userName name} is not its negation"
  return proof

/-- An answer is right if a theorem that asks for it is proved. -/
private def withAnswers (claims : Array Claim) (verdicts : Array Verdict) : Array Verdict :=
  (claims.zip verdicts).map fun (claim, verdict) =>
    if claim.kind != .answer || claim.obstacle.isSome || verdict.status != "proved" then verdict else
      let askers :=
        (claims.zip verdicts).filter fun (asker, _) => asker.kind != .answer && asker.owners.contains claim.target
      match askers.find? (·.2.status == "proved") <|> askers.find? (·.2.status == "conditional") with
      | some (_, asker) => { verdict with status := asker.status, reason := asker.reason, assumes := asker.assumes }
      | none => claim.left "no theorem that asks for this answer is proved"

private def verdictsOn (load : Array Import → IO Environment) (job : Job) (claims : Array Claim) :
    IO (Array Verdict) := do
  let (original, _) ← readModuleData (← jobFile "original.olean")
  let (solution, _) ← readModuleData (← jobFile "solution.olean")
  let compiled := tableOf solution.constants
  let constantOf (claim : Claim) := claim.constant.bind (original.constants[·]?)
  let disproofs := solution.constNames.filter (· matches .str _ "disproof")
  let roots := (claims.filterMap constantOf).map (·.name) ++ disproofs
  let stated := (claims.filterMap constantOf).flatMap (·.type.getUsedConstants)
  let needed := Id.run (reach (fun name => compiled[name]?) references (roots ++ stated))
  let env ← replayIn (← load original.imports) (tableOf needed)
  let namesOf (constants : Array ConstantInfo) : NameSet := constants.foldl (·.insert <| ownerOf ·.name) {}
  let court : Court := {
    job, env, original := tableOf original.constants, foundations := foundations env.toKernelEnv roots
    declared := namesOf original.constants, targets := namesOf (claims.filterMap constantOf) }
  return withAnswers claims <| Compare.run (court.original[·]?) env <| claims.mapM fun claim => do
    if let some obstacle := claim.obstacle then return { claim.left obstacle.reason with status := obstacle.status }
    if let some reason := claim.objection then return claim.left reason
    let some old := constantOf claim | return claim.left "its statement does not elaborate"
    court.decide claim old disproofs

def importPlainly (imports : Array Import) : IO Environment := importModules imports {}

/-- `load` gives the constants of some imports without their extensions. -/
def judge (load : Array Import → IO Environment) : IO Unit := do
  hideOwnModules
  let { faults, claims } : Claims ← readJobFile "claims.json"
  let job : Job ← readJobFile "job.json"
  let outcome ← if faults.isEmpty then (verdictsOn load job claims).toBaseIO else pure (.ok #[])
  let faults := match outcome with | .error error => #[s!"the kernel refuses the solution: {error}"] | .ok _ => faults
  let verdicts := if faults.isEmpty then outcome.toOption.getD #[] else claims.map fun claim =>
    { target := claim.target, status := (claim.obstacle.map (·.status)).getD "open",
      reason := claim.obstacle.map (·.reason) <|> faults[0]? }
  writeJobFile "judgement.json" (Json.mkObj [("faults", toJson faults), ("verdicts", toJson verdicts)])

end Prove
