import Prove.Auto.Engine.Supplement
import Prove.Auto.Engine.Writing
import Prove.Auto.Moves.Library
import Prove.Auto.Remote

/-! The whole search for a goal, with the user's own theorems about its definitions as premises. -/

namespace Prove.Auto
open Lean Meta

private def mostTheorems := 10

/-- What a named specification says, with the functions of a bundle in the place of its fields. -/
private def claimOf (statement : Expr) : MetaM Expr := do
  let isNamed := statement.getAppFn.isConst && !(← isOfLibrary (headName statement))
  let some body ← if isNamed then unfoldDefinition? statement else pure none | return statement
  Core.transform body (post := fun e => do
    let some { fromClass := false, numParams, i, .. } ← getProjectionFnInfo? (headName e) | return .done e
    let some bundle := e.getAppArgs[numParams]?.filter fun b => !b.hasLooseBVars && !b.hasFVar | return .done e
    return .done ((← project? bundle i).elim e (·.beta (e.getAppArgs.extract (numParams + 1)))))

/--
The theorems of this file and of the definitions' modules that speak of the goal's definitions and no others. Those that
have the most in common with the goal come first.
-/
private def relatedTheorems (goal : MVarId) : AutoM (Array ConstantInfo) := do
  let env ← getEnv
  let claim ← claimOf (← statementOf goal)
  let definitions ← definitionsIn #[claim]
  let { avoid, definitions := all, .. } ← read
  let modules := distinct (all.filterMap env.getModuleIdxFor?)
  let imported := modules.flatMap fun index => env.header.moduleData[index.toNat]!.constants
  let isOwn (name : Name) := (env.getModuleIdxFor? name).all modules.contains && env.find? name matches some (.defnInfo _)
  let theorems := (env.constants.foldStage2 (fun all _ info => all.push info) imported).filter fun info =>
    wasOriginallyTheorem env info.name && !(privateToUserName? info.name |>.getD info.name).isInternalDetail
      && !isReservedName env info.name && !avoid.contains info.name && info.type.getUsedConstants.any all.contains
  let ranked ← theorems.filterMapM fun info => do
    let statement ← claimOf info.type
    -- A named claim is only of use restated, which hides what it rests on.
    if statement != info.type && (← collectAxioms info.name).contains ``sorryAx then return none
    let spoken ← statement.getUsedConstants.filterM fun name => pure (isOwn name) <&&> isUnfoldable name
    if spoken.isEmpty || !spoken.all definitions.contains then return none
    return some (info, (spoken.filter claim.getUsedConstants.contains).size, statement.approxDepth)
  let best := ranked.insertionSort fun (_, a, m) (_, b, n) => a > b || a == b && m < n
  return (best.extract 0 mostTheorems).map (·.1)
where
  isUnfoldable (name : Name) : AutoM Bool := do
    let type := (← getConstInfo name).type.getForallBody
    return !(← getEnv).isProjectionFn name && !(← isMatcher name) && !(← isInstance name) && (!type.isSort || type.isProp)

/-- The parts of a conjunction, each with the projections that lead to it. -/
private partial def partsOf (claim : Expr) (path := "") : Array (Expr × String) :=
  claim.and?.elim #[(claim, path)] fun (a, b) => partsOf a (path ++ ".1") ++ partsOf b (path ++ ".2")

/-- A lemma as tactics can use it. One that only names its claim is stated again in full, with its proof. -/
private def usable (tree : Tree) (name : Name) : AutoM (Array Lemma) := do
  let statement := (← getConstInfo name).type
  let claim ← claimOf statement
  if claim == statement || statement.hasLevelParam then return #[← Lemma.ofGiven name]
  (partsOf claim).filterMapM fun (part, path) => do
    let some item ← tree.assume part | return none
    let tactic ← item.root.goal.withContext do
      let arguments ← (← locals).mapM fun x => do if (← isClass? (← typeOf x)).isSome then pure "_" else termText x
      let h ← freshName "claim"
      return s!"have {h} := {← nameText name}{path}\nexact {joined " " (#[s!"@{h}"] ++ arguments)}"
    let some proof ← item.root.goal.withContext (closeWith tree.outcomes item.root.goal #[{ name := `restating, tactic, beats := 500 }])
      | return none
    tree.add item.root.goal { inherited := {}, choices := #[], proof }
    Lemma.ofGiven item.name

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
  tree.supply root.goal
  let { definitions, lemmas := offered, .. } ← read
  let related ← if definitions.isEmpty then pure #[] else relatedTheorems root.goal
  let found := related.filter fun info => !offered.any (·.name == info.name)
  let sound ← found.filterM fun info => return !(← collectAxioms info.name).contains ``sorryAx
  let doubtful := if long then found.filter fun info => !sound.any (·.name == info.name) else #[]
  let citing {α} (infos : Array ConstantInfo) (x : AutoM α) : AutoM α := do
    let lemmas ← (offered.map (·.name) ++ infos.map (·.name)).flatMapM (usable tree)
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
