import Prove.Auto.Engine.Premises
import Prove.Auto.Moves.Bundles
import Prove.Auto.Moves.Cases
import Prove.Auto.Moves.Citation
import Prove.Auto.Moves.Induction
import Prove.Auto.Moves.Logic
import Prove.Library.Shape

/-! The method `hammer`: a short search whose closers and moves have the library's likeliest premises. -/

namespace Prove.Auto.Hammer
open Lean Meta Library

structure Premise where
  name : Name
  text : String
  /-- The two sides of an equation or an equivalence, or else its conclusion alone. -/
  sides : Array Shape
  isIff : Bool

private def Premise.of (name : Name) : MetaM Premise := do
  let conclusion := (Shape.of (← getEnv) (← getConstInfo name).type).conclusion
  let (sides, isIff) := match conclusion with
    | .node ``Eq sides => (sides, false)
    | .node ``Iff sides => (sides, true)
    | other => (#[other], false)
  return { name, text := ← nameText name, sides, isIff }

/-- The premises with a side that occurs in the formulas, each as a rewrite rule: forwards, and backwards. -/
private def rewrites (premises : Array Premise) (formulas : Array Expr) : MetaM (Array String × Array String) := do
  let shapes := formulas.map (Shape.of (← getEnv) ·)
  let fitting (index : Nat) := premises.filter fun premise =>
    premise.sides[index]?.any fun side => side matches .node .. && shapes.any side.occursIn
  return ((fitting 0).map (·.text), (fitting 1).map ("← " ++ ·.text))

/-- The user's definitions, and those of the library that the goal names and that only give a name to something. -/
private def unfoldable (formulas : Array Expr) : AutoM (Array String) := do
  let env ← getEnv
  let named := distinct ((subterms formulas).map headName)
  let library ← named.filterM fun name => do
    let some (.defnInfo info) := env.find? name | return false
    let isPlain := !env.isProjectionFn name && !(← isInstance name) && !(← isReducible name) && !(← isIrreducible name)
    return isPlain && (← libraryOf name) != some `Init && !(info.type.getForallBody matches .sort (.succ _))
  let own ← (← read).definitions.filterM fun name => pure (named.contains name) <&&> not <$> isReducible name
  (distinct (own ++ library.extract 0 4)).mapM (nameText ·)

private def closers (premises : Array Premise) (goal : MVarId) (effort : Effort) : AutoM (Array Closer) := do
  let formulas ← formulas goal
  let (forwards, backwards) ← rewrites premises formulas
  let definitions ← unfoldable formulas
  let simp := if formulas.size == 1 then `simp else `simp_all
  let best (count : Nat) := (premises.extract 0 count).map (·.text)
  let equations (count : Nat) := ((premises.filter (·.sides.size == 2)).extract 0 count).map (·.text)
  let own ← (← definitionsIn formulas).mapM (nameText ·)
  let { tactics, .. } ← read
  let isAbsent (name : Name) := [`aesop, `nlinarith].contains name && !tactics.contains name.toString
  return Array.filter (fun closer : Closer => !isAbsent closer.name) <| match effort with
    | .evaluation => #[.plain `assumption 50, .plain `rfl 200]
    | .low => #[.plain simp 600, .plain simp 600 (forwards.extract 0 6), .plain simp 600 definitions,
      .plain `grind 1200 (best 6)]
    | .medium => #[.plain simp 1200 (distinct (definitions ++ equations 12)), .plain `grind 2500 (own ++ best 16),
      .plain `aesop 2000, .plain `grind 2000]
      ++ ((forwards.extract 0 6) ++ backwards.extract 0 4).map (.plain simp 400 #[·])
    | .high => #[.plain `grind 5000 (distinct (definitions ++ best 40)), .plain simp 2000 (equations 32),
      .plain `nlinarith 3000]

/-- Runs tactics that have all the premises, and gives them again with only those that the proof used. -/
private def withUsed (goal : MVarId) (premises : Array Premise) (beats : Nat) (tactic : String → String) :
    AutoM (Array Move) := do
  let text (premises : Array Premise) := tactic (bracketed (premises.map (·.text)))
  let before ← getEnv
  let some used ← sandboxed <| limited .anonymous (text premises) beats do
    let (proof, []) ← runAvoiding goal (text premises) | failure
    constantsOf before (← instantiateMVars proof) | return #[]
  return #[.plain (text (premises.filter (used.contains ·.name))) 0]

/-- Backward chaining, which finds the proofs that are a few lemmas applied to each other. -/
private def chaining (premises : Array Premise) : Rule where
  name := `chaining
  moves goal := withUsed goal (premises.extract 0 32) 1200 (s!"solve_by_elim (maxDepth := 4){·}")

private def withAesop (premises : Array Premise) : Rule where
  name := `withAesop
  least := 3
  moves goal := withUsed goal ((premises.filter (·.sides.size == 1)).extract 0 12) 3000 fun list =>
    if list.isEmpty then "aesop" else s!"aesop (add unsafe 25% apply{list})"

/-- One step with a premise that fits. The likelier premises cost less. -/
private def steps (premises : Array Premise) : Rule where
  name := `premiseSteps
  moves goal := do
    let target := Shape.of (← getEnv) (← targetOf goal)
    let ranked (cost : Nat) (texts : Array String) (move : String → Nat → Move) :=
      (texts.extract 0 10).mapIdx fun rank text => move text (cost + (rank / 2 + 1).log2)
    let (forwards, backwards) ← rewrites premises #[← targetOf goal]
    let concludes (premise : Premise) := match premise.sides, target with
      | #[conclusion], _ => conclusion.fits target
      | sides, _ => (Shape.node (if premise.isIff then ``Iff else ``Eq) sides).fits target
    let finishing := "<;> try assumption"
    let applied := (premises.filter concludes).map (·.text)
    return ranked 0 applied (fun text => .plain s!"apply {text} {finishing}")
      ++ ranked 0 forwards (fun text => .plain s!"rw [{text}]") ++ ranked 1 backwards (fun text => .plain s!"rw [{text}]")

/-- Opens the goal by extensionality, or by what its definitions say. -/
private def openings : Rule where
  name := `openings
  moves goal := do
    let target ← targetOf goal
    let ext := if target.isEq then #[Move.plain "ext" 0, .plain "congr 1" 2] else #[.plain "intro _" 1, .plain "constructor" 1]
    return ext ++ (← unfoldable #[target]).map (.plain s!"unfold {·}" 1)

private def hammer (request : GoalRequest) : AutoM (Option Found) := afterIndexing do
  let { avoid, lemmas, .. } ← read
  let env ← getEnv
  let names := (param request "premises" #[]).map String.toName
  let premises ← ((lemmas.map (·.name) ++ names).filter fun name => env.contains name && !avoid.contains name).mapM (Premise.of ·)
  let facts := ((premises.filter (·.sides.size == 1)).extract 0 10).map fun { name, .. } => ({ name, rewrites := false, given := true } : Lemma)
  let withFacts (rule : Rule) : Rule :=
    { rule with name := `premiseInstances, least := 1
                moves := fun goal => withReader ({ · with lemmas := facts }) (rule.moves goal) }
  let tree ← Tree.new {
    closers := closers premises, normalizations := #[bundles], simplification := fun _ => pure "skip"
    rules := #[chaining premises, openings, steps premises, { library with least := 1 }, connectives,
      withFacts (lemmaInstances false), { caseAnalysis with least := 1 }, { induction with least := 1 }, withAesop premises] }
  let root ← Case.of request.goal
  let opening := if (← targetOf root.goal).isForall then "intros" else ""
  let some #[case] ← root.goal.withContext (casesAfter root.goal opening) | return none
  (← tree.solve case.goal 20).mapM fun script =>
    withReader ({ · with lemmas := facts }) (tree.write request.header root (.step opening #[(case, script)]))

def methods : List Method := [searchMethod "hammer" hammer]

end Prove.Auto.Hammer
