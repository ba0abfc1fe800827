import Prove.Auto.Moves.Move

/-! Which goals the search can hardly get a hold on. Its rules rest on arithmetic, recursion and finite tests. -/

namespace Prove.Auto
open Lean Meta

/-- The namespaces and constants that speak of limits, or of how large an infinite set is. -/
private def infinitary : List Name := [`Filter, `Asymptotics, `Cardinal, `Ordinal, `MeasureTheory, `Set.Infinite,
  `Set.Finite, `Infinite, `tsum, `Summable, `HasSum, `Irrational]

/-- Tests find these only for closed terms. -/
private def uncomputable : List Name := [`InfSet.sInf, `SupSet.sSup, `iInf, `iSup, `Set.ncard, `Nat.card, `Nat.nth]

/-- It asks for a function, a set or a graph, where witnesses are numbers and small terms. -/
private def asksForConstruction (e : Expr) : Bool :=
  (e.app2? ``Exists).any fun (type, _) =>
    type.isForall && !type.getForallBody.isAppOf ``Eq || type.isSort || [`Set, `Finset, `SimpleGraph].any type.isAppOf

/-- By constant, how many of its last arguments are not types or instances. -/
private def elementary : List (Name × Nat) := [(`Set.Infinite, 1), (`Set.Finite, 1), (`setOf, 1), (`Set.ofPred, 1),
  (`Filter.Tendsto, 3), (`Asymptotics.IsBigO, 3), (`Filter.atTop, 0), (`nhds, 1), (``And, 2), (``Or, 2), (``Not, 1),
  (`IsSquare, 1), (`Even, 1), (`Odd, 1), (``Nat.cast, 1), (`Real.log, 1), (`Real.sqrt, 1)]

/-- A size or a limit of what is written out in arithmetic. There are rules for those. -/
private partial def isElementary (e : Expr) : Bool :=
  if e.isLambda then isElementary e.bindingBody!
  else if let some (_, a, b) := operationOn? (fun _ => true) e then isElementary a && isElementary b
  else if let some (_, a, b) := comparisonOn? (fun _ => true) e then isElementary a && isElementary b
  else e.isBVar || e.int?.isSome || (elementary.lookup (headName e)).any fun count =>
    (e.getAppArgs.extract (e.getAppNumArgs - count)).all isElementary

/-- What settles such a goal is a lemma of the library or a few steps, if anything. More time seldom helps. -/
def isRemote (goal : MVarId) : AutoM Bool := do
  unless ← hasMathlib do return false
  let statement ← statementOf goal
  if isElementary statement.cleanupAnnotations then return false
  let bodies ← (← definitionsIn #[statement]).mapM fun name => return (← getConstInfo name).value!
  let terms := subterms (bodies.push statement)
  let uses (names : List Name) := terms.any fun t => names.any (·.isPrefixOf (headName t))
  let isGeneral := (statement.find? fun t => t.isForall || t.isAppOf ``Exists).isSome
  return uses infinitary || isGeneral && (uses uncomputable || terms.any asksForConstruction)

end Prove.Auto
