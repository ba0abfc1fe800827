import Prove.Auto.Mathlib.Shape

/-! The general rules, with the costs and limits that suit Mathlib. -/

namespace Prove.Auto
open Lean Meta

private def speaksOf (goal : MVarId) (roots : List Name) : MetaM Bool :=
  return (← formulas goal).any (·.getUsedConstants.any (roots.contains ·.getRoot))

private def isAbstract (goal : MVarId) : MetaM Bool := do
  (← locals).anyM isType <||> speaksOf goal [`Set, `SimpleGraph, `Cardinal]

/-- These rules take any function of Mathlib's for a recursion, and overlook the exponents of reals. -/
private def recosted (rule : Rule) (goal : MVarId) : AutoM (Array Move) := do
  let moves ← rule.moves goal
  let isProgram := !(← read).definitions.isEmpty
  let isPlainProgram := isProgram && !(← speaksOf goal [`Finset, `Real]) && !(← isAbstract goal)
  if !isPlainProgram && !(← invitesInduction goal) then return moves.map fun move => { move with cost := move.cost + 2 }
  if isProgram || moves.any (·.kind != .induction) then return moves
  let least := moves.foldl (min · ·.cost) 2
  return moves.map fun move => { move with cost := move.cost - least }

/-- Tests are slow on sets, graphs and types in general, and seldom find anything. -/
private def brief (rule : Rule) (goal : MVarId) : AutoM (Array Move) := do
  let left ← remainingMs
  forMs (if ← isAbstract goal then min 150 left else left) (rule.moves goal)

def adapted (rule : Rule) : Rule :=
  match rule.guide with
  | .recursion => { rule with moves := recosted rule }
  | .tests => { rule with moves := brief rule }
  | .form => rule

end Prove.Auto
