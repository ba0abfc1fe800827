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

/-- What settles such a goal is a lemma of the library or a few steps, if anything. More time seldom helps. -/
def isRemote (goal : MVarId) : AutoM Bool := do
  unless ← hasMathlib do return false
  let statement ← statementOf goal
  let bodies ← (← definitionsIn #[statement]).mapM fun name => return (← getConstInfo name).value!
  let terms := subterms (bodies.push statement)
  let uses (names : List Name) := terms.any fun t => names.any (·.isPrefixOf (headName t))
  let isGeneral := (statement.find? fun t => t.isForall || t.isAppOf ``Exists).isSome
  return uses infinitary || isGeneral && (uses uncomputable || terms.any asksForConstruction)

end Prove.Auto
