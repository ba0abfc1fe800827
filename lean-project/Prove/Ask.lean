import Prove.Ask.Sources
import Prove.Audit.Evaluation

/-! A model's questions about one declaration or one term. -/

namespace Prove.Ask
open Lean Meta Elab

private def heartbeats := 20000 * 1000

private def signature (name : Name) : MetaM String :=
  return (← PrettyPrinter.ppSignature name).fmt.pretty 200

private def shownLines := 60

/-- What a declaration's text would say, for one that has none. -/
private def details (name : Name) : MetaM (List String) := do
  match ← getConstInfo name with
  | .inductInfo info => info.ctors.mapM fun constructor => return s!"| {← signature constructor}"
  | .defnInfo info => match ← getEqnsFor? name with
    | some equations => equations.toList.mapM fun equation => do
      forallTelescope (← getConstInfo equation).type fun _ statement => return s!"  {(← ppExpr statement).pretty 200}"
    | none => pure [s!"  := {(← ppExpr info.value).pretty 200}"]
  | _ => pure []

private def declaration (name : Name) : MetaM String := do
  let some source ← sourceOf name
    | let docstring := (← findDocString? (← getEnv) name).toList.map (s!"/-- {·}-/")
      return "\n".intercalate (docstring ++ (← signature name) :: (← details name))
  let lines := source.splitOn "\n"
  let shown := lines.take shownLines ++ if lines.length > shownLines then ["…"] else []
  return "\n".intercalate ([← signature name, "", "Its source:"] ++ shown)

/-- The text of a module of the project that the file imports. -/
private def module? (request : GoalRequest) (name : Name) : MetaM (Option String) := do
  let env ← getEnv
  let some constant := (env.getModuleIdx? name).bind (env.header.moduleData[·.toNat]!.constNames[0]?) | return none
  if ← request.isTheUsers constant then return some (← moduleText name) else return none

private def mostNotations := 3

/-- The commands that declare a symbol. Lean names a notation after its symbols, as in `«term_⊕_»`. -/
private def notation? (symbol : String) : MetaM (Option String) := do
  let some terms := Parser.getParserCategory? (← getEnv) `term | return none
  let kinds : Array Name := terms.kinds.foldl (init := #[]) fun kinds kind _ => match kind with
    | .str _ last => if last.startsWith "term" && ((dropBytes last 4).splitOn "_").contains symbol then kinds.push kind else kinds
    | _ => kinds
  let commands ← (kinds.extract 0 mostNotations).filterMapM sourceOf
  return if commands.isEmpty then none else some (paragraphs commands)

/-- Integers and fractions as one writes them: `Int.negSucc 1` is easily misread. -/
private def withNumerals (value : Expr) : MetaM Expr :=
  let integer? (term : Expr) : Option Int :=
    if term.isAppOfArity ``Int.ofNat 1 then term.appArg!.rawNatLit?.map .ofNat
    else if term.isAppOfArity ``Int.negSucc 1 then term.appArg!.rawNatLit?.map .negSucc else none
  Core.transform value fun term => do
    if let some integer := integer? term then return .done (toExpr integer)
    unless term.isAppOfArity `Rat.mk' 4 do return .continue
    let (some above, some below) := (integer? (term.getArg! 0), (term.getArg! 1).rawNatLit?) | return .continue
    return .done (← if below == 1 then pure (toExpr above) else mkAppM ``HDiv.hDiv #[toExpr above, toExpr (below : Int)])

/-- By reduction alone: the gate refuses the constants that would run compiled code. A proposition is decided. -/
private def computed (term : Expr) : MetaM String := do
  let term ← if ← isProp term then mkDecide term else pure term
  let reduced (term : Expr) : MetaM Expr := withTransparency .all (reduce term (skipTypes := true) (skipProofs := true))
  -- The kernel recurses much deeper, but cannot be held to a number of heartbeats.
  let value ← tryCatchRuntimeEx (reduced term) fun error => do
    unless error.isMaxRecDepth do throw error
    reduced (← ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) term))
  return (← ppExpr (← withNumerals value)).pretty 200

private def provingBeats := 3500

private def valueOf (request : GoalRequest) (term : Syntax) : TermElabM String := do
  let term ← instantiateMVars (← Term.elabTermAndSynthesize term none)
  let decision ← if ← isProp term then observing? (mkDecide term) else pure term
  -- Reduction gets stuck on such a term, or unfolds the construction of the real numbers.
  let env ← getEnv
  if decision.all (·.getUsedConstants.any fun name => name == `Real || isNoncomputable env name) then
    if let some value ← (Audit.valueByProof term provingBeats).run.run { isTheUsers := request.isTheUsers } then return value
  computed term

/-- None for a name that does not exist. -/
private def answer (request : GoalRequest) (kind text : String) : TermElabM (Option String) := do
  if kind == "reduce" then return ← valueOf request (← request.parseTerm text)
  if let some name ← (observing? (realizeGlobalConstNoOverloadCore text.toName) : TermElabM _) then
    return ← declaration name
  return (← module? request text.toName) <|> (← notation? text)

private def ask (request : GoalRequest) : TermElabM Json := do
  let questions ← ofExcept (request.params.getObjValAs? (Array Json) "questions")
  toJson <$> questions.mapM fun (question : Json) => do
    let field (name : String) : TermElabM String := ofExcept (question.getObjValAs? String name)
    let limits (context : Core.Context) := { context with maxHeartbeats := heartbeats, maxRecDepth := 4000 }
    withCurrHeartbeats <| withTheReader Core.Context limits <| Term.withoutErrToSorry <|
      tryCatchRuntimeEx (do answer request (← field "kind") (← field "text")) (some <$> ·.toMessageData.toString)

def methods : List Method := [⟨"ask", ask⟩, ⟨"sources", sources⟩]

end Prove.Ask
