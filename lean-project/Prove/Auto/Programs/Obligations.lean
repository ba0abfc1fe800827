import Prove.Auto.Programs.Finish

/-!
Which invariants a proof needs. All that have passed the trial runs are assumed, but one is proved only once a proof has
used it. If that fails it is dropped, and the proofs that have used it are done again.
-/

namespace Prove.Auto.Programs
open Lean Meta

def invariantPrefix := "inv"

/-- A goal that is left when a program has been gone through. -/
structure Obligation where
  goal : MVarId
  /-- The invariant that it starts or keeps, by the name of its hypothesis. None if it has to be proved in any case. -/
  invariant : Option Name := none

private structure Proof where
  goal : MVarId
  script : Script
  /-- The hypotheses that it uses. -/
  uses : Array Name

private def hypothesesOf (goal : MVarId) (script : Script) : AutoM (Array Name) := goal.withContext do
  let term ← sandboxed <| limited .anonymous script.text 20000 do
    zetaReduce (← instantiateMVars (← runTactics goal script.text).1)
  ((← hypotheses).filter fun h => term.all (mentions · h)).mapM (·.fvarId!.getUserName)

/-- Most invariants keep themselves, given the bounds. Whatever speaks of other things would only lead `grind` astray. -/
private def byItself (tree : Tree) (invariant : Name) (goal : MVarId) : ProofM Script := goal.withContext do
  let target ← targetOf goal
  let some own := (← getLCtx).findFromUserName? invariant | failure
  let strangers ← (← dataVariables).filterM fun x => return !mentions (target.app own.type) x && !isNumberType (← typeOf x)
  let others ← ((← hypotheses).erase own.toExpr).filterM fun h => do
    let type ← typeOf h
    let isInvariant := (toString (← h.fvarId!.getUserName)).startsWith invariantPrefix
    return (comparison? type).isNone && (isInvariant || strangers.any (mentions type))
  guard (!others.isEmpty && !relatesPlaces target)
  thenEach goal s!"clear {← termsText others}" fun goal => byGrind tree goal 1 <|> do
    guard (indicesIn #[target]).isEmpty
    bySimp tree goal 1

/-- With little effort an invariant is soon given up, since a simpler one may do as well. -/
private def Obligation.prove (tree : Tree) (effort : Effort) (obligation : Obligation) : ProofM Script :=
  let { goal, invariant } := obligation
  let limit : AutoM Nat := match effort, invariant with
    | .low, some _ => min 250 <$> remainingMs
    -- Where the invariants do not give the postcondition, one is missing more often than a lemma.
    | .low, none => min 700 <$> remainingMs
    | .high, none => min 3000 <$> remainingMs
    | _, _ => remainingMs
  byGrind tree goal 0 <|> invariant.elim failure (byItself tree · goal) <|> .mk do forMs (← limit) (byParts tree (effort == .high) goal).run

private structure Ledger where
  proofs : Array Proof := #[]
  dropped : Array Name := #[]

private def Ledger.proofOf (ledger : Ledger) (obligation : Obligation) : Option Proof :=
  ledger.proofs.find? fun proof => proof.goal == obligation.goal && !proof.uses.any ledger.dropped.contains

/-- The hypotheses that the proofs so far rest on. -/
private partial def Ledger.needed (ledger : Ledger) (obligations : Array Obligation) (found : Array Name := #[]) : Array Name :=
  let proofs := (obligations.filter (·.invariant.all found.contains)).filterMap ledger.proofOf
  let more := distinct (found ++ proofs.flatMap (·.uses))
  if more.size == found.size then found else ledger.needed obligations more

/-- Proves what is needed. Says whether that is all done. -/
private partial def settle (tree : Tree) (effort : Effort) (obligations : Array Obligation) : StateT Ledger AutoM Bool := do
  let ledger ← get
  let needed := ledger.needed obligations
  let pending := obligations.filter fun item => item.invariant.all needed.contains && (ledger.proofOf item).isNone
  let some { goal, invariant } := pending.find? (·.invariant.isNone) <|> pending[0]? | return true
  if ← expired then return false
  let smaller ← goal.withContext do
    let dropped ← (← hypotheses).filterM fun h => ledger.dropped.contains <$> h.fvarId!.getUserName
    (← Case.of goal).goal.tryClearMany (dropped.map (·.fvarId!))
  if let some script ← (Obligation.prove tree effort ⟨smaller, invariant⟩).run then
    set { ledger with proofs := ledger.proofs.push { goal, script, uses := ← hypothesesOf smaller script } }
  else
    if (← read).trace.isSome then report { kind := .goal, rule := ruleName, text := toString (← ppGoal smaller) }
    let some name := invariant | return false
    set { ledger with dropped := ledger.dropped.push name }
  settle tree effort obligations

/-- The hypotheses that are needed, and a proof of each obligation that goes with them. -/
def necessary (tree : Tree) (obligations : Array Obligation) : ProofM (Array Name × Array Script) := do
  let round (effort : Effort) : StateT Ledger AutoM Bool := do
    modify ({ · with dropped := #[] })
    settle tree effort obligations
  let (isDone, ledger) ← ([.low, .medium, .high].anyM round).run {}
  guard isDone
  let needed := ledger.needed obligations
  return (needed, ((obligations.filter (·.invariant.all needed.contains)).filterMap ledger.proofOf).map (·.script))

/-- The same steps on another goal. -/
private partial def replayed (tree : Tree) (goal : MVarId) : Script → ProofM Script
  | .closed closer _ => .mk (goal.withContext (closeWith tree.outcomes goal #[{ closer with beats := closer.beats + 1000 }]))
  | .step text cases rule => do
    let .step _ cases _ ← inOrder goal text fun index goal => cases[index]?.elim failure (replayed tree goal ·.2) | failure
    return .step text cases rule
  | .hole => failure

/-- Fills the holes of a script, which are the `obligations`. `earlier` has their proofs from more invariants. -/
partial def filled (tree : Tree) (obligations : Array Obligation) (earlier : Array Script) (goal : MVarId) : Script → ProofM Script
  | .step text cases rule => do
    return .step text (← cases.mapM fun (case, script) => return (case, ← filled tree obligations earlier case.goal script)) rule
  | .hole => do
    let some (obligation, index) := obligations.zipIdx.find? (·.1.goal == goal) | failure
    replayed tree goal (earlier[index]?.getD .hole) <|> obligation.prove tree .high
  | script => return script

end Prove.Auto.Programs
