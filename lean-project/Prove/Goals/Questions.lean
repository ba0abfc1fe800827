import Prove.Candidates.Sketch
import Prove.Extension
import Prove.Goals.Rewording

/-! What the search asks about a goal, apart from checking a proof of it. -/

namespace Prove
open Lean Meta

/-- The state with the goal's definitions and the lemmas on offer in it. -/
private def Subject.prepared (subject : Subject) : GateM (Array Run) :=
  let (offered, _) := settleNames subject.place subject.preamble subject.offered subject.stub (· == subject.id)
  runHelpers subject (subject.preamble ++ offered)

/-- The goal's header, elaborated under a name that no proof can cite. -/
private def Subject.probe (subject : Subject) (state : State) (hint := "goal") : GateM (Effect × ConstantInfo) := do
  unless subject.isRoot do gateCommand subject.policy state subject.stub.stx
  let header := if subject.isRoot then withPrefixes subject.place.wrappers subject.goal.header else subject.goal.header
  let some found ← Prove.probe state header hint
    | refuse s!"the statement of {subject.goal.name} does not elaborate here"
  return found

def negation (goal : Goal) (id : Name) (info : ConstantInfo) (home state : State) : SessionM (Option Goal) := do
  let some stated ← stateAs (id ++ `disproof) (negated info) 0 home state | return none
  runMeta { state with env := stated.env } <|
    describe (← read) s!"{goal.name}.disproof" stated.header goal.preamble none stated.statement 0

def Subject.negation (subject : Subject) : GateM (Option Goal) := do
  let state := stateAfter subject (← runHelpers subject subject.preamble)
  let (effect, info) ← subject.probe state
  Prove.negation subject.goal subject.id info effect.after state

/-- The first ancestor that the goal only rewords. A lemma that is more general is no rewording. -/
def Subject.restates (subject : Subject) (ancestors : Array Goal) : GateM (Option Nat) := do
  for (ancestor, index) in ancestors.zipIdx do
    if ancestor.key == subject.goal.key then return index
    let other ← Subject.of subject.place ancestor #[] subject.policy.allowNative
    unless other.stub.decl.isTheorem do continue
    let definitions := (settleNames subject.place subject.preamble other.preamble other.stub fun _ => false).1
    let state := stateAfter subject (← runHelpers subject (subject.preamble ++ definitions))
    let (effect, own) ← subject.probe state
    let (both, theirs) ← other.probe effect.after "ancestor"
    if ← liftM <| runMeta (α := Bool) both.after (rewords own.type theirs.type) then return index
  return none

def Subject.answer (subject : Subject) (method : Method) (params : Json) : GateM Json := do
  let session ← readThe Session
  let helpers ← subject.prepared
  let state := stateAfter subject helpers
  let (effect, info) ← subject.probe state
  let some site := (← holeSites effect)[0]? | refuse s!"{subject.goal.name} has no goal"
  let parseTerm (code : String) : Elab.TermElabM Syntax := do
    let term ← ofExcept (Parser.runParserCategory (← getEnv) `term code)
    ofExcept (← ((Gate.walk {} state term).run.run session : IO _))
    return term
  liftM <| site.run (α := Json) effect.after fun goal => withTheReader Core.Context ({ · with maxHeartbeats := 0 }) do
    let recursion :=
      (← getLCtx).foldl (init := #[]) fun found local_ => if local_.isAuxDecl then found.push local_.fvarId else found
    let goal ← goal.tryClearMany recursion
    let lemmas := (helpers.filter (·.item.isLemma)).filterMap (·.constant?.map (·.name))
    Elab.Term.withDeclName info.name <| goal.withContext do
      method.run { params, goal, header := subject.goal.header, name := subject.id, lemmas, parseTerm,
                   definitions := ← definitionsUnder session info.type }

end Prove
