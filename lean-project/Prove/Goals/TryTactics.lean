import Prove.Candidates.Diagnostics

/-! Running tactics one by one on a goal, to see what each makes of it. -/

namespace Prove
open Lean Elab

/-- For each tactic, in thousands, unless the file's own limit is lower. -/
private def tacticHeartbeats := 50000

private structure TacticResult where
  goals : Array String := #[]
  error : Option String := none
  suggestions : List String := []
  deriving ToJson

private def refuseSyntaxErrors (state : State) (command : Parsed) : GateM Unit := do
  if let some error := command.syntaxErrors[0]? then
    refuse (((← unknownTactic? state.env command.text error).map (·.1)).getD (← error.data.toString))

/-- The first hole of the code, and the state around it. The declaration that holds it has a name that none can cite. -/
private def firstHole (context : CheckContext) (candidate : Candidate) : GateM (HoleSite × State) := do
  let written := candidate.helpers.zipIdx.filter fun (item, _) => item.origin.isReply && !(holesIn item.stx).isEmpty
  let first := (written.qsort fun (a, _) (b, _) => a.origin.firstLine < b.origin.firstLine)[0]?
  let above (count : Nat) : GateM State :=
    let items := candidate.helpers.extract 0 count
    stateAfter context <$> elaborateHelpers context items (items.map fun _ => false)
  let inMain : Option String := match candidate.proof with
    | .value value origin =>
      let hasHole := !(holesIn (parseOne (context.goal.header ++ value) context.place.parsing).stx).isEmpty
      if hasHole && first.all (origin.firstLine < ·.1.origin.firstLine) then some value else none
    | _ => none
  let (state, command, span, decl) ← match inMain, first with
    | some value, _ => do
      let state ← above candidate.helpers.size
      pure (state, ← parseMain context state value)
    | none, some (item, index) => do
      let state ← above index
      gateCommand context.policy state item.stx
      pure (state, item.toParsed, item.text.all, item.decl)
    | none, none => do
      let main := if let .value value _ := candidate.proof then #[parseOne (context.goal.header ++ value) context.place.parsing] else #[]
      for command in candidate.helpers.map (·.toParsed) ++ main do refuseSyntaxErrors context.place.state command
      refuse "the code has no `sorry` that Lean can read"
  let effect ← elaborate { command with stx := redeclare command.stx decl (unspeakable "goal") decl.isTheorem } state
  let valueStart := if inMain.isSome then decl.headerStop else 0
  gateDefinitions state effect.after ((effect.declared.filter (Span.contains ⟨valueStart, span.stop⟩ ·.2)).map (·.1))
  let some site := (← holeSites effect).find? (span.contains <| spanOf ·.stx)
    | refuse s!"Lean does not reach the `sorry`: {(← effect.errors[0]?.mapM (·.data.toString)).getD "no goal is left"}"
  return (site, ← withOpens effect.after command.opens)

private def parseTactics (state : State) (code : String) : Parsed :=
  let command := parseOne s!"example : True{bareValue state (withPlainSpaces state code)}" state
  match command.asTactics?.filter fun _ => command.syntaxErrors.isEmpty && command.decl.tactics?.isNone with
  | some tactics => parseOne s!"example : True := by\n  {hang 2 tactics}" state
  | none => command

private def run (command : Parsed) (tactics : Syntax) (goal : MVarId) : TermElabM TacticResult := do
  let limited (context : Core.Context) :=
    { context with maxHeartbeats := min context.maxHeartbeats (tacticHeartbeats * 1000)
                   fileMap := command.text.input.fileMap }
  let attempt : TermElabM TacticResult := do
    let goals ← Term.withoutErrToSorry <| Tactic.run goal <| Tactic.withoutRecover (Tactic.evalTactic tactics)
    if (← instantiateMVars (.mvar goal)).hasSorry then return { error := some "it admits a goal without proving it" }
    return { goals := ← goals.toArray.mapM fun goal => return clip (toString (← Meta.ppGoal goal)) }
  let result ← tryCatchRuntimeEx (withCurrHeartbeats (withTheReader Core.Context limited attempt)) fun error =>
    return { error := some (clip (← error.toMessageData.toString)) }
  let log ← Core.getMessageLog
  let suggestions := ((← log.toList.flatMapM (suggestionsIn ·)).eraseDups).take maxSuggestions
  let some error := (errorsIn log)[0]? | return { result with suggestions }
  return { error := some (clip (← error.data.toString)), suggestions }

def tryTactics (context : CheckContext) (code : Option String) (tactics : Array String) : GateM Json := do
  let parsing := context.place.parsing
  let mentioned := tactics.map fun tactic => (parseTactics parsing tactic).stx
  let candidates ← candidatesOf context (withPlainSpaces parsing (code.getD "sorry")) mentioned
  let some candidate := candidates[1]?.filter (·.proof matches .lastHelper) <|> candidates[0]?
    | refuse "only the text between the EVOLVE-BLOCK markers may change"
  let (site, state) ← firstHole context candidate
  let results ← tactics.mapM fun tactic => tryCatchThe String (handle := fun reason => pure { error := some reason }) do
    let command := parseTactics state tactic
    refuseSyntaxErrors state command
    let some tactics := command.decl.tactics? | refuse "this is not a tactic"
    Gate.walk context.policy state tactics
    site.runOnGoal (α := TacticResult) state (run command tactics)
  return Json.mkObj [("goal", ← site.print state), ("results", toJson (α := Array TacticResult) results)]

end Prove
