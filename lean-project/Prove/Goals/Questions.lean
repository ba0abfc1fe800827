import Prove.Candidates.Sketch
import Prove.Extension
import Prove.Goals.Rewording

/-! What the search asks about a goal, apart from checking a proof of it. -/

namespace Prove
open Lean Meta

/-- The goal's definitions and the offered lemmas that elaborate. One whose name is taken could not be cited. -/
private def CheckContext.prepared (context : CheckContext) : GateM (Array Elaborated) := do
  let (definitions, lemmas) ← context.offered (!context.place.isTaken ·)
  elaborateHelpers context (context.preamble ++ definitions ++ lemmas)

/-- The goal that a statement has here, under a free name. -/
def stateHere (place : Place) (statement : Statement) : SessionM (Option Goal) := do
  let result ← unlessRefused do
    let context ← CheckContext.of place { header := "", preamble := "", key := "", name := place.target.name } false
    let (preamble, lemma) ← statement.read place context.policy
    let (items, _) := settleNames place #[] (preamble.push lemma) lemma fun _ => false
    let all ← elaborateHelpers context items
    let some last := all.back?.filter fun _ => all.size == items.size | return none
    goalOfLemma all last
  return result.join

/-- The `open … in` prefixes that the goal stands behind. -/
private def CheckContext.opens (context : CheckContext) : Array String :=
  if context.isRoot then context.place.step.opens else context.stub.opens

/-- The goal's header, elaborated under a name that no proof can cite. -/
private def CheckContext.probe (context : CheckContext) (state : State) (hint := "goal") :
    GateM (Effect × ConstantInfo) := do
  unless context.isRoot do gateCommand context.policy state context.stub.stx
  let header := if context.isRoot then withPrefixes context.place.wrappers context.goal.header else context.goal.header
  let some found ← Prove.probe state header hint (context.isRoot && context.place.seesVariables)
    | refuse s!"the statement of {context.goal.name} does not elaborate here"
  return found

def negation (goal : Goal) (id : Name) (info : ConstantInfo) (home state : State) (opens : Array String) :
    SessionM (Option Goal) := do
  let some stated ← stateAs (id ++ `disproof) (negated info) 0 home state opens | return none
  runMeta { state with env := stated.env } <|
    describe (← read) s!"{goal.name}.disproof" (id ++ `disproof) stated.header goal.preamble none stated.statement 0

def CheckContext.negation (context : CheckContext) : GateM (Option Goal) := do
  let state := stateAfter context (← elaborateHelpers context context.preamble)
  let (effect, info) ← context.probe state
  Prove.negation context.goal context.id info effect.after state context.opens

/-- The first ancestor that the goal only rewords. A lemma that is more general is no rewording. -/
def CheckContext.restates (context : CheckContext) (ancestors : Array Goal) : GateM (Option Nat) := do
  for (ancestor, index) in ancestors.zipIdx do
    if ancestor.key == context.goal.key then return index
    let other ← CheckContext.of context.place ancestor context.policy.allowNative
    unless other.stub.decl.isTheorem do continue
    let definitions :=
      (settleNames context.place context.preamble other.preamble { toParsed := other.stub } fun _ => false).1
    let state := stateAfter context (← elaborateHelpers context (context.preamble ++ definitions))
    let (effect, own) ← context.probe state
    let (both, theirs) ← other.probe effect.after "ancestor"
    if ← liftM <| runMeta (α := Bool) both.after (rewords own.type theirs.type) then return index
  return none

def CheckContext.answer (context : CheckContext) (method : Method) (params : Json) : GateM Json := do
  let session ← readThe Session
  let helpers ← context.prepared
  let state := stateAfter context helpers
  let (effect, info) ← context.probe state
  let some site := (← holeSites effect)[0]? | refuse s!"{context.goal.name} has no goal"
  let parseTerm (code : String) : Elab.TermElabM Syntax := do
    let term ← ofExcept (Parser.runParserCategory (← getEnv) `term code)
    ofExcept (← ((Gate.walk {} state term).run.run session : IO _))
    return term
  let lemmas := (helpers.filter (·.item.isLemma)).filterMap (·.constant?.map (·.name))
  let fileMap := context.place.text.input.fileMap
  liftM <| site.runOnGoal (α := Json) (← withOpens effect.after context.opens) fun goal =>
    withTheReader Core.Context ({ · with maxHeartbeats := 0, fileMap }) <| Elab.Term.withDeclName info.name do
      method.run { params, goal, header := context.goal.header, name := context.id, lemmas, parseTerm,
                   isTheUsers := session.owns effect.after.env,
                   definitions := ← definitionsUnder session info.type }

/-- An optional module's method, as the server calls it. Most are a `Method`, which sees only the goal. -/
structure ContextMethod where
  name : String
  run : CheckContext → Json → GateM Json

instance : Coe Method ContextMethod := ⟨fun method => ⟨method.name, (·.answer method)⟩⟩

end Prove
