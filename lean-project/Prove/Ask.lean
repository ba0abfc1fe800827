import Prove.Base.Constants
import Prove.Base.Text
import Prove.Extension

/-! A model's questions about one declaration or one term. -/

namespace Prove.Ask
open Lean Meta Elab

private def heartbeats := 20000 * 1000

private def signature (name : Name) : MetaM String :=
  return (← PrettyPrinter.ppSignature name).fmt.pretty 200

/-- Lake says where a project's sources are, and Lean keeps its own in `src/lean`. -/
private def moduleText (module : Name) : IO String := do
  let ofLean := (← findOLean `Init).withFileName "../../src/lean"
  let paths := ((← getSrcSearchPath) ++ [ofLean]).map (modToFilePath · module "lean")
  return (← (← paths.findM? (·.pathExists)).mapM IO.FS.readFile).getD ""

/-- A plan's definition stands in no file, so the text must have the name where Lean saw it. -/
private def sourceOf (name : Name) : MetaM (Option String) := do
  let some { range, selectionRange } ← findDeclarationRanges? name | return none
  let text := Text.of (← (← findModuleOf? name).elim (return (← getFileMap).source) (moduleText ·))
  if range.endPos.line > lineCount text.source then return none
  let get (range : DeclarationRange) := text.get ⟨text.offset range.pos, text.offset range.endPos⟩
  let written := get selectionRange
  let isThere := !written.isEmpty && (isImported (← getEnv) name || (toString name).endsWith written)
  return if isThere then some (get range) else none

private def shownLines := 60

private def declaration (name : Name) : MetaM String := do
  let details ← match ← getConstInfo name with
    | .inductInfo info => info.ctors.mapM fun constructor => return s!"| {← signature constructor}"
    | .defnInfo info => match ← getEqnsFor? name with
      | some equations => equations.toList.mapM fun equation => do
        forallTelescope (← getConstInfo equation).type fun _ statement => return s!"  {(← ppExpr statement).pretty 200}"
      | none => pure [s!"  := {(← ppExpr info.value).pretty 200}"]
    | _ => pure []
  let docstring := (← findDocString? (← getEnv) name).toList.map (s!"/-- {·}-/")
  let source := (← sourceOf name).toList.flatMap fun code =>
    let lines := code.splitOn "\n"
    ["", "Its source:"] ++ lines.take shownLines ++ if lines.length > shownLines then ["…"] else []
  return "\n".intercalate (docstring ++ (← signature name) :: details ++ source)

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
private def valueOf (term : Syntax) : TermElabM String := do
  let term ← instantiateMVars (← Term.elabTermAndSynthesize term none)
  let term ← if ← isProp term then mkDecide term else pure term
  let reduced (term : Expr) : MetaM Expr := withTransparency .all (reduce term (skipTypes := true) (skipProofs := true))
  -- The kernel recurses much deeper, but cannot be held to a number of heartbeats.
  let value ← tryCatchRuntimeEx (reduced term) fun error => do
    unless error.isMaxRecDepth do throw error
    reduced (← ofExceptKernelException (Kernel.whnf (← getEnv) (← getLCtx) term))
  return (← ppExpr (← withNumerals value)).pretty 200

/-- None for a name that does not exist. -/
private def answer (request : GoalRequest) (kind text : String) : TermElabM (Option String) := do
  if kind == "reduce" then return ← valueOf (← request.parseTerm text)
  (← (observing? (realizeGlobalConstNoOverloadCore text.toName) : TermElabM _)).mapM (declaration ·)

private def ask (request : GoalRequest) : TermElabM Json := do
  let questions ← ofExcept (request.params.getObjValAs? (Array Json) "questions")
  toJson <$> questions.mapM fun (question : Json) => do
    let field (name : String) : TermElabM String := ofExcept (question.getObjValAs? String name)
    let limits (context : Core.Context) := { context with maxHeartbeats := heartbeats, maxRecDepth := 4000 }
    withCurrHeartbeats <| withTheReader Core.Context limits <| Term.withoutErrToSorry <|
      tryCatchRuntimeEx (do answer request (← field "kind") (← field "text")) (some <$> ·.toMessageData.toString)

def methods : List Method := [{ name := "ask", run := ask }]

end Prove.Ask
