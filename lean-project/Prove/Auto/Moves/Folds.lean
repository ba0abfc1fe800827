import Prove.Auto.Moves.Bundles

/-! Moves on a fold over a list, whatever its accumulator holds. -/

namespace Prove.Auto
open Lean Meta

private def foldsIn (goal : MVarId) : AutoM (Array Expr) :=
  return ((← closedSubterms goal).filter fun t => isListFold t && t.hasFVar).extract 0 2

/-- A fold over two lists is one after the other, and each may have an invariant of its own. -/
def appendedFolds : Rule := .normalization `appendedFolds fun goal => do
  let isOverTwo (t : Expr) := isListFold t && t.appArg!.isAppOf ``HAppend.hAppend && t.appArg!.appArg!.isFVar
  return (← locationOf goal (·.find? isOverTwo |>.isSome)).toArray.map ("simp only [List.foldl_append, List.foldr_append]" ++ ·)

/-- The hypotheses about a fold, with their other variables and whatever else speaks of those. -/
private def tiedTo (fold : Expr) : MetaM (Array Expr) := do
  let about ← (← hypotheses).filterM fun h => fold.occurs <$> typeOf h
  let free ← (← dataVariables).filterM fun x => pure !mentions fold x <&&> about.anyM fun h => return mentions (← typeOf h) x
  (← locals).filterM fun x => return about.contains x || free.contains x || free.any (mentions (← typeOf x))

/-- That the first accumulator has the property, and that each element of the list keeps it. -/
private def obligations (fold motive : Expr) : MetaM (Array Expr) := do
  let (step, first, list) := (fold.getArg! 2, fold.getArg! 3, fold.appArg!)
  withLocalDeclD `x (← whnfR (← typeOf list)).appArg! fun x => do withLocalDeclD `acc (← typeOf fold) fun acc => do
    let next := step.beta (if fold.isAppOf ``List.foldl then #[acc, x] else #[x, acc])
    let premises := #[← mkAppM ``Membership.mem #[list, x], motive.beta #[acc]]
    return #[motive.beta #[first], ← mkForallFVars #[x, acc] (← mkArrowN premises (motive.beta #[next]))]

/--
The tactics that take the goal itself as the invariant of a fold, where `accepts` holds of what they leave. A fold is
passed over if `isIdle` holds of the goal for any value in its place.
-/
private def asInvariant (goal : MVarId) (accepts isIdle : Expr → AutoM Bool) : AutoM (Array String) := do
  (← foldsIn goal).filterMapM fun fold => do
    let tied ← tiedTo fold
    -- Such as an induction hypothesis. What it says of the list does not hold of each accumulator.
    let comparesWithList (p : Expr) := fold.occurs p && fold.appArg!.hasFVar &&
      fold.appArg!.occurs (p.replace fun t => if t == fold then some (mkConst ``True) else none)
    if (← formulas goal).any (fun p => comparesWithList p || p.isArrow && fold.occurs p) (start := 1) then return none
    let takers ← (subterms #[← targetOf goal]).filterM fun call => pure (call.getAppArgs.contains fold) <&&> isRecursiveCall call
    unless tied.isEmpty || takers.isEmpty do return none
    let claim ← mkForallFVars tied (← targetOf goal)
    let motive ← withLocalDeclD (← freshName "acc") (← typeOf fold) fun acc =>
      mkLambdaFVars #[acc] (claim.replace fun t => if t == fold then some acc else none)
    unless ← isTypeCorrect motive do return none
    -- An induction hypothesis is slow to test, and says nothing of this fold.
    let isSlow (type : Expr) := type.isForall && (type.find? isListFold).isSome
    let context ← (← locals).filterM fun x => return !tied.contains x && !isSlow (← typeOf x)
    let statements ← (← obligations fold motive).mapM (mkForallFVars context ·)
    let anyValue ← lambdaBoundedTelescope motive 1 fun acc claim => mkForallFVars (context ++ acc) claim
    unless ← not <$> isIdle anyValue <&&> statements.allM accepts do return none
    let reverted ← if tied.isEmpty then pure "" else pure s!"revert {← termsText tied}\n"
    let text ← withOptions (·.setBool `pp.funBinderTypes true) (termText motive)
    return some s!"{reverted}refine {headName fold}RecOn (motive := {text}) _ _ ?_ ?_"

/-- Where tests bear the invariant out, nothing is likely to be lost. -/
def testedInvariant : Rule := .normalization `testedInvariant fun goal => do
  let holds (statement : Expr) : AutoM Bool := do
    let hasCases := forallTelescope statement fun xs _ => return (← solutions xs #[] 120 (wanted := 4)).found.size ≥ 4
    verdictOn statement 1500 (passesTests statement 80 <&&> hasCases)
  asInvariant goal holds holds

def foldInvariant : Rule where
  name := `foldInvariant
  moves goal := do
    let isOpen (statement : Expr) := return (← bounded 1000 (counterexamples statement 40)).all (·.found.isEmpty)
    return (← asInvariant goal isOpen fun _ => pure false).map (.plain · 0)

/-- Induction from the end of the list, so that a `foldl` takes one step last and its first accumulator stays. -/
def foldInduction : Rule where
  name := `foldInduction
  moves goal := do
    let folds := (← foldsIn goal).filter fun fold => fold.isAppOf ``List.foldl && fold.appArg!.isFVar
    folds.mapM fun fold => do
      let (list, reversed) := (← termText fold.appArg!, ← freshName "reversed")
      let others ← (← tiedTo fold).filterM (isData ·)
      let clause ← if others.isEmpty then pure "" else pure s!" generalizing {← termsText others}"
      let opening := s!"obtain ⟨{list}, rfl⟩ : ∃ {reversed}, {list} = List.reverse {reversed} := ⟨{list}.reverse, by simp⟩"
      return .induction s!"{opening}\ninduction {list}{clause}" 0

end Prove.Auto
