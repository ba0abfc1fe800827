import Prove.Auto.Moves.Move

/-! Bounded statements about unknown functions, such as colourings: finitely many instances settle them. -/

namespace Prove.Auto
open Lean Meta

private def mostTuples := 200

/-- The tuples that meet those conditions in which no unknown occurs, if they are few. -/
private def tuplesInRange (unknowns xs conditions : Array Expr) : AutoM (Array (Array Expr)) := do
  let guards := conditions.filter fun condition => !unknowns.any (mentions condition)
  let bounded := !guards.isEmpty || (← xs.allM fun x => do isSmallType (← typeOf x))
  unless bounded && guards.size < conditions.size do return #[]
  let tuples := (← solutions xs guards 3000 (wanted := mostTuples)).found.map (·.1)
  return if tuples.size < mostTuples then tuples else #[]

/-- The values of unknown functions in `e`, each with its arguments evaluated. -/
private def pointsIn (e : Expr) : AutoM (Array (Expr × Expr)) :=
  (subterms #[e]).filterMapM fun t => do
    unless t.isApp && t.getAppFn.isFVar do return none
    return (t, mkAppN t.getAppFn (← t.getAppArgs.mapM normalForm))

/--
The lines that say that the instances contradict each other whatever the functions' values, and their arguments.
Each instance comes straight after the last value that it needs, so that `decide` is a backtracking search.
-/
private partial def contradiction (known : Array (Expr × Expr)) :
    List (String × Expr) → AutoM (List String × List String)
  | [] => return (["False"], [])
  | instances@((proof, claim) :: rest) => do
    let points ← pointsIn claim
    if let some (_, point) := points.find? fun (_, point) => !known.any (·.1 == point) then
      guard (← isSmallType (← typeOf point))
      return ← withLocalDeclD (← freshName "v") (← typeOf point) fun v => do
        let (statement, arguments) ← contradiction (known.push (point, v)) instances
        return (s!"∀ {← termText v} : {← termText (← typeOf v)}," :: statement, (← argumentText point) :: arguments)
    let claim := claim.replace fun t => do known.toList.lookup (← points.toList.lookup t)
    let (statement, arguments) ← contradiction known rest
    return (s!"{← argumentText claim} →" :: statement, s!"({proof})" :: arguments)

/-- Ways to go on from the hypothesis `h` at these tuples: by evaluation, or by keeping only its instances. -/
private def fromInstances (opening h : String) (claim : Array Expr → MetaM Expr) (tuples : Array (Array Expr)) :
    AutoM (Array Move) := do
  if tuples.isEmpty then return #[]
  let instances ← tuples.mapM fun tuple => return (s!"{h} {← termsText tuple}", ← claim tuple)
  if let some (statement, arguments) ← bounded 5000 (contradiction #[] instances.toList) then
    let text := "\n    ".intercalate statement
    let decide := "set_option synthInstance.maxSize 4000 in\n  decide +kernel"
    return #[⟨s!"{opening}have key :\n    {text} := by\n  {decide}\nexact (key {" ".intercalate arguments}).elim", 1⟩]
  return #[⟨s!"{opening}{joined "\n" (instances.map (s!"have := {·.1}"))}\nclear {h}", 1⟩]

def instantiation : Rule where
  least := 1
  moves goal := do
    let target ← targetOf goal
    let unknowns ← dataVariables
    unless ← unknowns.anyM fun x => return (← typeOf x).isForall do return #[]
    if target.isAppOf ``Exists then
      let h := toString (← freshName "h")
      return ← existsTelescope target fun xs conditions => do
        let claim (tuple : Array Expr) := pure (mkNot ((mkAndN conditions.toList).replaceFVars xs tuple))
        let opening := s!"apply Classical.byContradiction\nintro {h}\nsimp only [not_exists] at {h}\n"
        fromInstances opening h claim (← tuplesInRange unknowns xs conditions)
    (← hypotheses).flatMapM fun h => do
      let type ← typeOf h
      let tuples ← forallTelescope type fun xs body => do
        let leading := xs.extract 0 ((← xs.findIdxM? (isProof ·)).getD xs.size)
        let premises ← (xs.extract leading.size xs.size).mapM (typeOf ·)
        if leading.isEmpty then pure #[] else tuplesInRange unknowns leading ((premises.flatMap conjuncts).push body)
      fromInstances "" (← termText h) (instantiateForall type) tuples

end Prove.Auto
