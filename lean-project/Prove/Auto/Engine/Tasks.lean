import Prove.Auto.Engine.Node
import Prove.Auto.Moves.Tidying

/-! What each task of the search does. -/

namespace Prove.Auto
open Lean Meta

/-- The cases that tactics leave. None if they fail, change nothing, or leave goals that share an unknown. -/
def casesAfter (goal : MVarId) (text : String) : AutoM (Option (Array Case)) := do
  if text.isEmpty then return #[← Case.of goal]
  let saved ← Meta.saveState
  let cases ← limited text 12000 do
    let (_, goals) ← runTactics goal text
    let before ← statementOf goal
    for next in goals do
      let after ← statementOf next
      guard (!after.hasExprMVar && (← next.withContext do isProp (← next.getType)))
      guard (after != before || text.startsWith "intro")
    goals.toArray.mapM (Case.of ·)
  if cases.isNone then saved.restore
  return cases

/-- Every move costs something. An induction is likelier than a split, until there has been one. -/
private def costOf (setting : Setting) (move : Move) : Float :=
  0.5 + move.cost.toFloat + match move.kind with
    | .induction => 2 * setting.inductions.toFloat + setting.splits.toFloat
    | .cases => (if setting.inductions == 0 then 1 else 0) + setting.splits.toFloat * 0.7
    | _ => 0

private def Setting.after (setting : Setting) (move : Move) : Setting :=
  { setting with
    inductions := setting.inductions + (move.kind == .induction).toNat
    splits := setting.splits + (move.kind == .cases).toNat
    rough := move.kind != .other }

/-- What a task leaves in its place. -/
inductive Result
  | proved (proof : Script)
  /-- With `promising`, a new lemma has been found to suffice, and the rival ways can wait. -/
  | ways (ways : Array Way) (promising := false)

namespace Tree

/-- A goal that can be tidied has few other ways. -/
def start (tree : Tree) (goal : MVarId) (setting : Setting) : AutoM Result := do
  if let some proof ← close tree.outcomes goal .glance then return .proved proof
  let closing (effort : Effort) (cost : Float) : Way := { task := .close effort, cost }
  let proposing (extra : Float) (rule : Rule) : Way := { task := .propose rule, cost := rule.least.toFloat + extra }
  let simp ← if setting.rough then bounded 10000 (simplifying goal) else pure none
  for text in simp.toArray ++ (← bounded 5000 (tidyingSteps goal)).getD #[] do
    let some cases ← casesAfter goal text | continue
    for case in cases do tree.add case.goal { setting := { setting with rough := setting.rough && simp != some text } }
    let tidied : Way := { task := .branch { move := { text, cost := 0, kind := .tidying }, cases }, cost := 0 }
    -- `simp` can unfold further than the induction hypothesis reaches.
    let untidied := closing .normal (if simp == some text then 1.3 else 2.2)
    -- A lemma may be about the very name that is unfolded.
    let conjecturing := tree.rules.filter fun rule => rule.conjectures && text.startsWith "unfold"
    return .ways (#[tidied, untidied] ++ conjecturing.map (proposing 1))
  return .ways (#[closing .normal 0] ++ tree.rules.map (proposing 0.5) ++ #[closing .firm 2, closing .thorough 5])

def propose (goal : MVarId) (setting : Setting) (rule : Rule) : AutoM Result := do
  let moves := distinct ((← bounded 15000 (rule.moves goal)).getD #[])
  return .ways (moves.map fun move => { task := .play move #[], cost := costOf setting move })

/-- Whether another branch is waiting for one of these conjectures, so that a move with them would gain little. -/
private def hasRival (tree : Tree) (conjectures : Array Conjecture) : IO Bool :=
  conjectures.anyM fun { statement, .. } => do
    let some (some item) := (← tree.conjectures.get)[statement]? | return false
    return (← tree.nodes.get)[item.root.goal]?.any (·.proof.isNone)

/-- `above` holds the statements that the goal serves, which it may not assume. -/
def play (tree : Tree) (goal : MVarId) (setting : Setting) (above : Array Expr) (way : Way) (move : Move)
    (banned : Array Expr) : AutoM Result := do
  let allowed := move.conjectures.filter (!(above ++ banned ++ setting.banned).contains ·.statement)
  if !way.deferred && (← tree.hasRival allowed) then return .ways #[{ way with cost := way.cost + 2, deferred := true }]
  let assumed ← allowed.filterMapM fun conjecture => do
    let item ← tree.assume conjecture.statement
    return (item.filter fun item => !setting.lemmas.any (·.name == item.name)).map (·, conjecture.arguments)
  if assumed.isEmpty && !move.conjectures.isEmpty then return .ways #[]
  let instances ← assumed.filterMapM fun (item, arguments) => arguments.mapM fun arguments =>
    return s!"have := {← nameText item.name} {← termsText arguments}"
  let move := if instances.isEmpty then move else { move with text := joined "\n" instances }
  let some cases ← casesAfter goal move.text | return .ways #[]
  let lemmas := setting.lemmas ++ (assumed.filter (·.2.isNone)).map (·.1.toLemma)
  for case in cases do
    tree.add case.goal { setting := { setting.after move with lemmas, banned := setting.banned ++ banned } }
  return .ways #[{ way with task := .branch { move, cases, banned, assumed := assumed.map (·.1.statement) } }]

/--
Turns a branch to the next goal that it needs. The last case is most often the hard one, so it goes first. A lemma
starts with the lemmas of the reader and those that have been proved.
-/
def advance (tree : Tree) (way : Way) (branch : Branch) : AutoM Result := do
  let { move, cases, assumed, banned } := branch
  let waitFor (goal : MVarId) : Way := { way with next := goal, spent := 0 }
  let some script ← tree.scriptOf branch
    | return .ways ((← cases.findRevM? (tree.isOpen ·.goal)).toArray.map (waitFor ·.goal))
  let refuted ← assumed.anyM fun statement => return (← tree.conjectures.get)[statement]?.join.isNone
  if refuted then return .ways #[{ task := .play move banned, cost := way.cost }]
  let cited := (← tree.citedBy script).filter (assumed.contains ·.statement)
  let some item ← cited.findM? (tree.isOpen ·.root.goal) | return .proved script
  let isNew := !(← tree.nodes.get).contains item.root.goal
  tree.add item.root.goal {
    setting := { lemmas := (← read).lemmas ++ (← tree.proved.get).filter (·.rewrites) }
    ways := #[{ task := .start, cost := 0 }, { task := .test, cost := 1.4 }] }
  let without : Way := { task := .play move (banned.push item.statement), cost := way.cost + 2.5 }
  return .ways (#[waitFor item.root.goal] ++ if assumed.size > 1 then #[without] else #[]) (isNew && move.cost ≤ 1)

/-- Drops a lemma that fails its tests. It stands as settled, so that the branches that wait for it look again. -/
def retest (tree : Tree) (goal : MVarId) : AutoM Result := do
  let some item ← tree.lemmaAt goal | return .ways #[]
  if (← counterexamples item.statement 200).found.isEmpty then return .ways #[]
  tree.conjectures.modify (·.insert item.statement none)
  return .proved .hole

end Tree

end Prove.Auto
