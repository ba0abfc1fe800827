import Prove.Auto.Engine.Tree

/-! The user's own theorems about the goal's definitions, as hints. -/

namespace Prove.Auto
open Lean Meta

private def mostNeighbours := 10

/-- The theorems of this file and of the definitions' modules that speak of these definitions and no others. -/
private def neighbours (definitions : Array Name) : AutoM (Array ConstantInfo) := do
  let env ← getEnv
  let modules := distinct (definitions.filterMap env.getModuleIdxFor?)
  let imported := modules.flatMap fun index => env.header.moduleData[index.toNat]!.constants
  let own (name : Name) := (env.getModuleIdxFor? name).all modules.contains
  let { avoid, definitions := all, .. } ← read
  let found := (env.constants.foldStage2 (fun all _ info => all.push info) imported).filter fun info =>
    info matches .thmInfo _ && !(privateToUserName? info.name |>.getD info.name).isInternalDetail
      && !isReservedName env info.name && !avoid.contains info.name &&
      let used := info.type.getUsedConstants
      used.any definitions.contains && used.all fun name => !own name || all.contains name || !isDefinition env name
  return (found.insertionSort (·.type.approxDepth < ·.type.approxDepth)).extract 0 mostNeighbours
where
  isDefinition (env : Environment) (name : Name) := env.find? name matches some (.defnInfo _)

/--
Runs the search with the proved neighbours as hints, unless the goal needs none. If it fails and `unproved` is set,
those that rest on `sorry` and pass their tests get a last short try, which can only give a conditional proof.
-/
def Tree.withNeighbours (tree : Tree) (goal : MVarId) (unproved : Bool) (search : AutoM (Option Script)) :
    AutoM (Option Script) := do
  if let some proof ← close tree.outcomes goal .normal then return proof
  let definitions := (← read).definitions
  let found ← if definitions.isEmpty then pure #[] else neighbours definitions
  let sound ← found.filterM fun info => return !(← collectAxioms info.name).contains ``sorryAx
  let doubtful := if unproved then found.filter fun info => !sound.any (·.name == info.name) else #[]
  let add (infos : Array ConstantInfo) : AutoM Unit := do
    (← read).lemmas.modify (· ++ infos.map fun info => { name := info.name, rewrites := false })
  add sound
  let left ← remainingMs
  if let some proof ← forMs (if doubtful.isEmpty then left else left * 4 / 5) search then return proof
  if doubtful.isEmpty then return none
  add (← doubtful.filterM fun info => return (← counterexamples info.type 30).found.isEmpty)
  tree.deepen goal (List.range 5)

end Prove.Auto
