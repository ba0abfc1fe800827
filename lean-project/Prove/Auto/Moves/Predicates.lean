import Prove.Auto.Moves.Folding

/-! What closers are told of the user's inductive predicates, structures and classes. -/

namespace Prove.Auto
open Lean Meta

/-- Those that `grind` takes apart and builds once it has their names. -/
def predicatesAmong (used : Array Name) : MetaM (Array Name) := do
  let env ← getEnv
  used.filterM fun name => isOwnPredicate name <||> pure (!isClass env name) <&&> isRecordOfClaims name <&&> not <$> isOfLibrary name

/-- The laws of the user's classes whose operations are among the constants. -/
def classLaws (used : Array Name) : MetaM (Array String) := do
  let env ← getEnv
  let operations := (used.filterMap env.getProjectionFnInfo?).filter (·.fromClass)
  let classes ← (distinct (operations.map (·.ctorName.getPrefix))).filterM (not <$> isOfLibrary ·)
  let fields := classes.flatMap fun name => (getStructureFields env name).map (name ++ ·)
  (← fields.filterM fun field => do isProp (← getConstInfo field).type).mapM nameText

/-- The rules of the predicates among the constants, and of those in their premises. -/
private partial def rulesBehind (used : Array Name) (found : Array Name := #[]) : MetaM (Array Name) := do
  (← used.filterM isOwnPredicate).foldlM (init := found) fun found name => do
    let rules := (← getConstInfoInduct name).ctors.toArray
    if rules.all found.contains then return found
    rulesBehind (← rules.flatMapM fun rule => return (← getConstInfo rule).type.getUsedConstants) (found ++ rules)

/-- A derivation from those rules. Unification finds the terms between two steps, and witnesses. -/
def derivers (target : Expr) : MetaM (Array Closer) := do
  let rules ← (← rulesBehind target.getUsedConstants).mapM nameText
  if rules.isEmpty then return #[]
  let logic := [(``Exists, #["Exists.intro"]), (``And, #["And.intro"]), (``Or, #["Or.inl", "Or.inr"])]
  let hints := rules ++ target.getUsedConstants.flatMap (logic.lookup · |>.getD #[])
  return #[{ name := `derivation, tactic := "solve_by_elim -exfalso -symm (maxDepth := 12)", hints, beats := 400 }]

end Prove.Auto
