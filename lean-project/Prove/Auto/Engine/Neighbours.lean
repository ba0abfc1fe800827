import Prove.Auto.Engine.Rules
import Prove.Auto.Engine.Writing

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
Searches with the proved neighbours as hints, unless the goal needs none. If that fails and the search is `long`, those
that rest on `sorry` and pass their tests get a last short try, which can only give a conditional proof. After that, a
sketch will do.
-/
def search (rules : Array Rule) (request : GoalRequest) (long : Bool) : AutoM (Option Found) := do
  let tree ← Tree.new rules
  let root ← Case.of request.goal
  let definitions := (← read).definitions
  let found ← if definitions.isEmpty then pure #[] else neighbours definitions
  let sound ← found.filterM fun info => return !(← collectAxioms info.name).contains ``sorryAx
  let doubtful := if long then found.filter fun info => !sound.any (·.name == info.name) else #[]
  let attempt (infos : Array ConstantInfo) (goal : MVarId) (limit : Float) : AutoM (Option Script) :=
    let hints := infos.map fun info => { name := info.name, rewrites := false }
    withReader (fun context => { context with lemmas := context.lemmas ++ hints }) (tree.solve goal limit)
  let copy : AutoM MVarId := return (← Case.of root.goal).goal
  let left ← remainingMs
  let script : OptionT AutoM Script := (do guard !sound.isEmpty; .mk (attempt #[] (← copy) 0))
    <|> .mk (forMs (if doubtful.isEmpty then left else left * 4 / 5) (attempt sound root.goal (if long then 20 else 3)))
    <|> (do
      let tested ← doubtful.filterM fun info => return (← counterexamples info.type 30).found.isEmpty
      guard !tested.isEmpty
      .mk (attempt (sound ++ tested) (← copy) 8))
    <|> (do guard long; .mk (forMs 300 (tree.sketch root.goal)))
  (← script.run).mapM (tree.write request.header root)

end Prove.Auto
