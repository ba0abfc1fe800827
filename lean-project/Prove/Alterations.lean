import Prove.Candidates.Dependencies
import Prove.Compare
import Prove.File.Targets

/-! What a solution has made of the declarations that it was not asked to prove. -/

namespace Prove
open Lean

/-- A solution, as far as it is compared with its original. -/
structure Solution where
  final : State
  /-- Its command for each of the original's that it has, by the original's index. -/
  counterparts : Std.HashMap Nat Step

private def Solution.copies (solution : Solution) (step : Step) (index : Nat) : Bool :=
  solution.counterparts[index]?.any (·.stx.structEq step.stx)

/-- Whether a constant is one that the user can name, or the hidden body of a `partial` definition. -/
private def isTheUsers (step : Step) (info : ConstantInfo) : Bool :=
  let isMadeUp := info.name.hasMacroScopes || isAuxiliary info.name || (userName info.name).isInternalDetail ||
    isReservedName step.after.env info.name || isReservedName step.after.env (userName info.name)
  let isBody := (info.isUnsafe || info.isPartial) && step.after.env.find? info.name.getPrefix matches some (.opaqueInfo _)
  !isMadeUp || isBody || step.constants.contains info.name || step.declared.contains info.name

/-- Whether it rests on no `sorry`, and on no axiom but Lean's own. -/
private def isFinished (imports state : State) (name : Name) : SessionM Bool := do
  let { added, assumes } ← dependenciesOf imports state #[name]
  let isOpen (added : Added) := added.hasSorry || added.info matches .axiomInfo _ && !isNativeAxiom added.info.name
  return !added.any isOpen && assumes.all (isNativeAxiom ·.toName)

/-- Whether the solution has left a target out, or has changed more of it than proofs. -/
def Solution.alters (solution : Solution) (original : Document) (target : Target) : Bool := Id.run do
  let some step := original.steps[target.step]?.filter fun _ => target.obstacle.isNone | return false
  let some old := step.closed[target.index]?.bind step.after.env.find? | return false
  let some new := solution.final.env.find? old.name | return true
  let isSame := if target.kind == .theorem then Compare.parts old new (·.type) else Compare.contents old new
  return !Compare.run (Compare.ownConstants original.final.env) solution.final.env isSame

/-- An example leaves no constant, so it is known by its command. -/
private def Solution.alteredExample? (solution : Solution) (step : Step) (index : Nat) : Option String := do
  let decl ← step.decls.find? fun decl => decl.isExample && step.errors.isEmpty && !step.original.hasHole
  let name := s!"the example on line {(step.positionOf decl).line}"
  let some new := solution.counterparts[index]? | return s!"{name} is left out or changed"
  guard (new.original.hasHole || new.hasUnnamedHole && !step.hasUnnamedHole)
  return s!"{name} now has a `sorry`"

/--
One line for each command of the original with a declaration that is gone, means something else, or is no longer finished.
A target that the solution has rewritten is not among them, since it gets a verdict.
-/
def Solution.alterations (solution : Solution) (original : Document) (targets : Array Target) :
    SessionM (Array String) := do
  let (before, after) := (original.final.env, solution.final.env)
  let made := (constantsOfFile before).groupByKey (original.makerOf ·.name)
  -- An added lemma with a hole can enter a proof whose text is the same, by way of `simp` or an instance.
  let addsHoles := (constantsOfFile after).any fun info => !before.contains info.name && hasSorry info
  let mut known : Compare.Known := {}
  let mut found := #[]
  for (step, index) in original.steps.zipIdx do
    let isCopy := solution.copies step index
    let rewritten := targets.filter fun target => target.step == index && !isCopy
    let isJudged (name : Name) := rewritten.any fun target => (ownerOf target.constant).isPrefixOf (ownerOf name)
    let kept := (made.getD index #[]).filter fun info => step.errors.isEmpty && isTheUsers step info && !isJudged info.name
    found := found ++ (solution.alteredExample? step index).toArray
    for name in (kept.map (·.name)).qsort (·.getNumParts < ·.getNumParts) do
      let (isSame, learnt) := Compare.constants name name { original := Compare.ownConstants before, env := after } known
      known := learnt
      let isReopened := pure (addsHoles || !isCopy) <&&> not <$> isFinished original.start.2 solution.final name <&&>
        isFinished original.start.2 original.final name
      let fault ← if !after.contains name then pure "is left out"
        else if !isSame then pure "no longer means what it did"
        else if ← isReopened then pure "was finished, and now rests on a `sorry` or an axiom"
        else continue
      found := found.push s!"`{ownerOf name}` {fault}"
      break
  return found

/-- Those of the `original` constants, apart from the targets', that other imports have given another meaning. -/
def changedByImports (original : Array ConstantInfo) (targets : Array Name) (solution : Environment) : Array String :=
  let table := Std.HashMap.ofList (original.toList.map fun info => (info.name, info))
  let names := (original.map (·.name)).filter fun name =>
    !isAuxiliary name && solution.contains name && !targets.any (ownerOf · == ownerOf name)
  let changed := Compare.run (table[·]?) solution (names.filterM fun name => not <$> Compare.constants name name)
  changed.map (s!"`{ownerOf ·}` no longer means what it did")

end Prove
