import Prove.Auto.Engine.Writing
import Prove.Auto.Moves.Library
import Prove.Auto.Remote

/-! The whole search for a goal, with the user's own theorems about its definitions as premises. -/

namespace Prove.Auto
open Lean Meta

private def mostTheorems := 10

/-- The theorems of this file and of the definitions' modules that speak of these definitions and no others. -/
private def relatedTheorems (definitions : Array Name) : AutoM (Array ConstantInfo) := do
  let env ← getEnv
  let modules := distinct (definitions.filterMap env.getModuleIdxFor?)
  let imported := modules.flatMap fun index => env.header.moduleData[index.toNat]!.constants
  let own (name : Name) := (env.getModuleIdxFor? name).all modules.contains
  let { avoid, definitions := all, .. } ← read
  let found := (env.constants.foldStage2 (fun all _ info => all.push info) imported).filter fun info =>
    wasOriginallyTheorem env info.name && !(privateToUserName? info.name |>.getD info.name).isInternalDetail
      && !isReservedName env info.name && !avoid.contains info.name &&
      let used := info.type.getUsedConstants
      used.any definitions.contains && used.all fun name => !own name || all.contains name || !isDefinition env name
  return (found.insertionSort (·.type.approxDepth < ·.type.approxDepth)).extract 0 mostTheorems
where
  isDefinition (env : Environment) (name : Name) := env.find? name matches some (.defnInfo _)

/--
The search, between Mathlib's closers on the goal as it stands: the cheap ones first, and the others with many heartbeats
when half of the time is gone. A search by cost alone might never come to them.
-/
private def solveBetweenClosers (tree : Tree) (goal : MVarId) (limit : Float) (long : Bool) : OptionT AutoM Script := do
  unless ← hasMathlib do return ← .mk (tree.solve goal limit)
  let searching (part : Nat) : OptionT AutoM Script := .mk do forMs ((← remainingMs) / part) (tree.solve goal limit)
  .mk (tree.close goal .low) <|> (if long then
      searching 8 <|> .mk (tree.close goal .medium) <|> searching 2 <|> .mk (tree.close goal .high) else failure)
    <|> searching 1

/--
Searches with the caller's lemmas and the user's proved theorems, unless the goal needs none. If that fails and the search
is `long`, those that rest on `sorry` and pass their tests get a last short try, which can only give a conditional proof.
After that, a sketch will do, unless its holes would be as remote as the goal.
-/
private def searchWithPremises (strategy : Strategy) (request : GoalRequest) (long : Bool) : AutoM (Option Found) := do
  let tree ← Tree.new strategy
  let root ← Case.of request.goal
  let { definitions, lemmas := offered, .. } ← read
  let related ← if definitions.isEmpty then pure #[] else relatedTheorems definitions
  let found := related.filter fun info => !offered.any (·.name == info.name)
  let sound ← found.filterM fun info => return !(← collectAxioms info.name).contains ``sorryAx
  let doubtful := if long then found.filter fun info => !sound.any (·.name == info.name) else #[]
  let citing {α} (infos : Array ConstantInfo) (x : AutoM α) : AutoM α := do
    let lemmas := offered ++ (← infos.mapM (Lemma.ofGiven ·.name))
    withReader ({ · with lemmas }) x
  let copy : AutoM MVarId := return (← Case.of root.goal).goal
  let left ← remainingMs
  let share := if doubtful.isEmpty then left else left * 4 / 5
  let script : OptionT AutoM Script := (do
      guard !(sound.isEmpty && offered.isEmpty)
      .mk (forMs (left / 3) (withReader ({ · with lemmas := #[] }) do tree.solve (← copy) 0)))
    <|> .mk (do
      let spent := left - (← remainingMs)
      forMs (share - spent) (citing sound (solveBetweenClosers tree root.goal (if long then 20 else 3) long).run))
    <|> (do
      let tested ← doubtful.filterM fun info => return (← counterexamples info.type 30).found.isEmpty
      guard !tested.isEmpty
      .mk (citing (sound ++ tested) (tree.solve (← copy) 8)))
    <|> (do guard (long && !(← isRemote root.goal)); .mk (forMs 300 (tree.sketch root.goal)))
  (← script.run).mapM (citing found <| tree.write request.header root ·)

/-- A long search with Mathlib also looks for its subgoals in the library. -/
def search (strategy : Strategy) (request : GoalRequest) (long : Bool) : AutoM (Option Found) := do
  unless long && (← hasMathlib) do return ← searchWithPremises strategy request long
  afterIndexing (searchWithPremises { strategy with rules := strategy.rules.push library } request long)

end Prove.Auto
