import Prove.Auto.Engine.Node
import Prove.Auto.Moves.Folding

/-! What each task of the search does. -/

namespace Prove.Auto
open Lean Meta

/-- The statement of a goal, and how much of it is still to be introduced. -/
private def stateOf (goal : MVarId) : MetaM (Expr × Nat) := return (← statementOf goal, (← targetOf goal).getNumHeadForalls)

/-- The cases that tactics leave. None if they fail, change nothing, or leave goals that share an unknown. -/
def casesAfter (goal : MVarId) (text : String) (rule : Name := .anonymous) : AutoM (Option (Array Case)) := do
  if text.isEmpty then return #[← Case.of goal]
  let saved ← Meta.saveState
  let cases ← limited rule text 24000 do
    let (_, goals) ← runAvoiding goal text
    let (statement, binders) ← stateOf goal
    for next in goals do
      let (after, left) ← stateOf next
      if after.hasExprMVar || !(← next.withContext do isProp (← next.getType)) then throwError "an unknown is left"
      if after == statement && left ≥ binders then throwError "nothing has changed"
    goals.toArray.mapM (Case.of ·)
  if cases.isNone then saved.restore
  return cases

/-- The moves of a rule, in its name. -/
private def Rule.movesFor (rule : Rule) (goal : MVarId) : AutoM (Array Move) := do
  let moves ← bounded 15000 (traced { kind := .propose, rule := rule.name } (rule.moves goal))
  return (distinct (moves.getD #[])).map ({ · with rule := rule.name })

/-- What any step costs. Inside an induction it is less, since few steps there are astray and several are needed. -/
private def Inherited.toll (inherited : Inherited) : Float := if inherited.inductions == 1 then 0.2 else 0.5

/-- An induction is likelier than a split, until there has been one. -/
private def costOf (inherited : Inherited) (move : Move) : Float :=
  inherited.toll + move.cost.toFloat + match move.kind with
    | .induction => 2 * inherited.inductions.toFloat + inherited.splits.toFloat
    | .cases => (if inherited.inductions == 0 then 1 else 0) + inherited.splits.toFloat * 0.7
    | _ => 0

private def Inherited.after (inherited : Inherited) (move : Move) : Inherited :=
  { inherited with
    played := inherited.played.push move.rule
    inductions := inherited.inductions + (move.kind == .induction).toNat
    splits := inherited.splits + (move.kind == .cases).toNat
    needsSimp := move.kind != .other
    unfolded := false }

/-- What a task leaves in its place. -/
inductive Result
  | proved (proof : Script)
  /-- With `promising`, a new lemma has been found to suffice, and the other choices can wait. -/
  | choices (choices : Array Choice) (promising := false)

namespace Tree

private def closing (effort : Effort) (cost : Float) : Choice := { task := .close effort, cost }

private def proposing (extra : Float) (rule : Rule) : Choice := { task := .propose rule, cost := rule.least.toFloat + extra }

/-- Conjectures take long to find, so they wait for the plain steps inside an induction. Lemmas that are given do not. -/
private def allChoices (tree : Tree) (inherited : Inherited) : Array Choice :=
  let extra (rule : Rule) := inherited.toll + if rule.conjectures && !inherited.lemmas.any (·.given) then 0.45 else 0
  #[closing .low 0] ++ tree.strategy.rules.map (fun rule => proposing (extra rule) rule) ++ #[closing .medium 2, closing .high 5]

/-- The choices that remain beside a normalization. -/
private def reserves (tree : Tree) (goal : MVarId) (inherited : Inherited) : Fallback → AutoM (Array Choice)
  | .nothing => return #[]
  | .closers => return #[closing .low 2.2]
  | .lemmas => do
    let direct := if inherited.unfolded && inherited.lemmas.isEmpty then #[] else #[closing .low 2.2]
    let isGiven := inherited.lemmas.any (·.given)
    unless isGiven || (← recurses (← formulas goal)) do return direct
    return direct ++ (tree.strategy.rules.filter (·.conjectures)).map fun rule =>
      proposing (if rule.byName then 0 else if isGiven then 1 else 2) rule
  | .rules => do
    -- A program can be run, so its tests seldom mislead.
    let delay := if ← hasMathlib then 1 else 2.2
    return (tree.allChoices inherited).map fun choice => { choice with cost := choice.cost + delay }

/-- Whether another path has led to the same goal with the same lemmas, and is still working on it. -/
private def isRepeated (tree : Tree) (goal : MVarId) (inherited : Inherited) : AutoM Bool := do
  let key := (← statementOf goal, inherited.lemmas.map (·.name))
  let some first := (← tree.firsts.get)[key]? | tree.firsts.modify (·.insert key goal); return false
  pure (first != goal) <&&> tree.isOpen first

/-- A goal that can be normalized has few other choices. -/
def start (tree : Tree) (goal : MVarId) (inherited : Inherited) : AutoM Result := do
  if (← read).trace.isSome then report { kind := .goal, rule := `search, text := toString (← ppGoal goal) }
  if let some proof ← tree.close goal .evaluation then return .proved proof
  if ← hasHugePower goal then return .choices #[closing .low 0]
  let simp := Rule.normalization `simplifying fun goal => return #[← tree.strategy.simplification goal]
  for rule in (if inherited.needsSimp then #[simp] else #[]) ++ tree.strategy.normalizations do
    for move in ← rule.movesFor goal do
      let some cases ← casesAfter goal move.text rule.name | continue
      if cases.isEmpty then return .proved (.step move.text #[] rule.name)
      let isSimp := rule.name == simp.name
      let unfolded := inherited.unfolded || rule.fallback matches .lemmas
      let after := { inherited with played := inherited.played.push rule.name, needsSimp := inherited.needsSimp && !isSimp, unfolded }
      for case in cases do tree.add case.goal { inherited := after }
      -- `simp` can unfold further than the induction hypothesis reaches, above all after a further split.
      let unsimplified := closing .low (if inherited.inductions > 0 && inherited.splits > 0 then 0.4 else 1.3)
      let others ← if isSimp then pure #[unsimplified] else tree.reserves goal inherited rule.fallback
      let first := if rule.name == nextLayer.name then #[closing .low 0] else #[]
      return .choices (first ++ #[{ task := .branch { move, cases }, cost := 0 }] ++ others)
  let delay := if ← tree.isRepeated goal inherited then 1.5 else 0
  return .choices ((tree.allChoices inherited).map fun choice => { choice with cost := choice.cost + delay })

/-- A rule that has been put off passes that on to its moves. -/
def propose (goal : MVarId) (inherited : Inherited) (choice : Choice) (rule : Rule) : AutoM Result :=
  return .choices ((← rule.movesFor goal).map fun move => { task := .play move #[], cost := costOf inherited move + choice.delay })

/-- Whether another branch is waiting for one of these conjectures, so that a move with them would gain little. -/
private def isAwaited (tree : Tree) (conjectures : Array Conjecture) : IO Bool :=
  conjectures.anyM fun { statement, .. } => do
    let some (some item) := (← tree.conjectures.get)[statement]? | return false
    return (← tree.nodes.get)[item.root.goal]?.any (·.proof.isNone)

/-- `above` holds the statements that the goal serves, which it may not assume. -/
def play (tree : Tree) (goal : MVarId) (inherited : Inherited) (above : Array Expr) (choice : Choice) (move : Move)
    (banned : Array Expr) : AutoM Result := do
  let isPlayed (other : Choice) := if let .branch branch := other.task then branch.move.text == move.text else false
  if move.conjectures.isEmpty && (← tree.node goal).choices.any isPlayed then return .choices #[]
  let allowed := move.conjectures.filter (!(above ++ banned ++ inherited.banned).contains ·.statement)
  if !choice.deferred && (← tree.isAwaited allowed) then return .choices #[{ choice with cost := choice.cost + 2, deferred := true }]
  let assumed ← allowed.filterMapM fun conjecture => do
    let item ← tree.assume conjecture.statement
    let isNews (item : Assumed) := item.given && conjecture.arguments.isSome || !inherited.lemmas.any (·.name == item.name)
    return (item.filter isNews).map (·, conjecture.arguments)
  if assumed.isEmpty && !move.conjectures.isEmpty then return .choices #[]
  let instances ← assumed.filterMapM fun (item, arguments) => arguments.mapM fun arguments =>
    return s!"have := {← nameText item.name} {← termsText arguments}"
  let move := if instances.isEmpty then move else { move with text := joined "\n" instances }
  let some cases ← casesAfter goal move.text move.rule | return .choices #[]
  if cases.isEmpty && assumed.isEmpty then return .proved (.step move.text #[] move.rule)
  if move.text.isEmpty then report { kind := .run, rule := move.rule, text := joined "\n" (assumed.map (·.1.signature)) }
  let lemmas := inherited.lemmas ++ (assumed.filter (·.2.isNone)).map (·.1.toLemma)
  for case in cases do
    tree.add case.goal { inherited := { inherited.after move with lemmas, banned := inherited.banned ++ banned } }
  return .choices #[{ choice with task := .branch { move, cases, banned, assumed := assumed.map (·.1.statement) } }]

/--
Turns a branch to the next goal that it needs. The last case is most often the hard one, so it goes first, and each that
is proved halves the cost of the move. A lemma starts with the lemmas of the reader and those that have been proved.
-/
def advance (tree : Tree) (choice : Choice) (branch : Branch) : AutoM Result := do
  let { move, cases, assumed, banned } := branch
  let waitFor (goal : MVarId) : Choice := { choice with next := goal, spent := 0 }
  let some script ← tree.scriptOf branch | do
    let cost := if choice.next.isSome then choice.cost / 2 else choice.cost
    return .choices ((← cases.findRevM? (tree.isOpen ·.goal)).toArray.map ({ waitFor ·.goal with cost }))
  let refuted ← assumed.anyM fun statement => return (← tree.conjectures.get)[statement]?.join.isNone
  if refuted then return .choices #[{ task := .play move banned, cost := choice.cost }]
  let cited := (← tree.citedBy script).filter (assumed.contains ·.statement)
  let some item ← cited.findM? (tree.isOpen ·.root.goal) | return .proved script
  let isNew := !(← tree.nodes.get).contains item.root.goal
  tree.add item.root.goal {
    inherited := { lemmas := (← read).lemmas ++ (← tree.proved.get).filter (·.rewrites) }
    choices := #[{ task := .start, cost := 0 }, { task := .test, cost := 1.4 }] }
  let without : Choice := { task := .play move (banned.push item.statement), cost := choice.cost + 2.5 }
  return .choices (#[waitFor item.root.goal] ++ if assumed.size > 1 then #[without] else #[]) (isNew && move.cost ≤ 1)

/-- Drops a lemma that fails its tests. It stands as settled, so that the branches that wait for it look again. -/
def retest (tree : Tree) (goal : MVarId) : AutoM Result := do
  let some item ← tree.lemmaAt goal | return .choices #[]
  if (← counterexamples item.statement 200).found.isEmpty then return .choices #[]
  tree.conjectures.modify (·.insert item.statement none)
  return .proved .hole

end Tree

end Prove.Auto
