import Prove.Base.Constants
import Prove.Base.Text
import Prove.Extension

/-!
A model's questions about the environment. With Mathlib there are some 400,000 constants and this code may be
interpreted, so each scan does one cheap test for a constant and keeps the dear ones for those that pass it.
-/

namespace Prove.Ask
open Lean Meta Elab

private def listed := 10
private def heartbeats := 20000 * 1000
/-- For the scans of one request together. -/
private def scanMilliseconds := 30000

/-- The time that one question has for its scan. -/
private structure Clock where
  deadline : Nat
  isCutShort : IO.Ref Bool

private abbrev AskM := ReaderT Clock TermElabM

private def isLate : AskM Bool := do
  Core.checkInterrupted
  if (← IO.monoMsNow) < (← read).deadline then return false
  (← read).isCutShort.set true
  return true

private def wordsOf (text : String) : List String :=
  ((text.toLower.splitOn ".").flatMap (·.splitOn "_")).filter (· != "")

private def holds (text word : String) : Bool := (text.splitOn word).length > 1

/-- The constants that pass `test` and that a proof could name, as far as the time allows. -/
private def scan (test : Name → ConstantInfo → Bool) : AskM (Array ConstantInfo) := do
  let env ← getEnv
  let own := env.constants.map₂.toArray.map fun (name, info) => (privateToUserName? name |>.getD name, info)
  let mut found := (own.filter fun (name, info) => test name info && !name.isInternalDetail).map (·.2)
  for (module, data) in env.header.moduleNames.zip env.header.moduleData do
    if ← isLate then break
    if module.getRoot == `Lean then continue
    for info in data.constants do
      if test info.name info && !info.name.isInternalDetail && !(`Lean).isPrefixOf info.name then
        found := found.push info
  return found.filter fun info => !Linter.isDeprecated env info.name

private def signature (name : Name) : MetaM String :=
  return (← PrettyPrinter.ppSignature name).fmt.pretty 200

private def listing (found : Array ConstantInfo) : MetaM String := withCurrHeartbeats do
  if found.isEmpty then return "Nothing was found."
  let lines ← (found.extract 0 listed).mapM (signature ·.name)
  return "\n".intercalate (lines.toList ++ if found.size > listed then ["(and more)"] else [])

private def sortedBy (cost : ConstantInfo → Nat) (found : Array ConstantInfo) : Array ConstantInfo :=
  ((found.map fun info => (cost info, info)).qsort (·.1 < ·.1)).map (·.2)

/-- Short names first, and before them those about the types of the goal. -/
private def remoteness (spaces : Array Name) (info : ConstantInfo) : Nat :=
  (toString info.name).length + if info.name.getPrefix.isAnonymous || spaces.contains info.name.getRoot then 0 else 100

private def byName (spaces : Array Name) (words : List String) : AskM String := do
  let words := words.map (·.toLower)
  let found ← scan fun name _ => let text := (name.toString false).toLower; words.all (holds text)
  listing (sortedBy (remoteness spaces) found)

/-- Theorems whose statement has a subterm that the pattern matches. -/
private def byPattern (spaces : Array Name) (pattern : Syntax) : AskM String := do
  let pattern ← Term.elabTerm pattern none
  Term.synthesizeSyntheticMVars (postpone := .no) (ignoreStuckTC := true)
  let pattern ← instantiateMVars pattern
  if pattern.hasFVar then throwError "write _ in place of the goal's variables"
  let needed ← pattern.getUsedConstants.filterM fun name => return !(← isInstance name) && !isClass (← getEnv) name
  let abstracted ← abstractMVars pattern
  let candidates ← scan fun _ info =>
    info matches .thmInfo _ && let used := info.type.getUsedConstants; needed.all used.contains
  let occursIn (statement : Expr) : MetaM Bool := forallTelescope statement fun binders conclusion => do
    (#[conclusion] ++ (← binders.mapM inferType)).anyM fun part => withNewMCtxDepth <| withReducible do
      return (← kabstract part (← openAbstractMVarsResult abstracted).2.2).hasLooseBVars
  let mut found := #[]
  -- A scan that used up the time still gets its likeliest finds tested.
  for (info, index) in (sortedBy (remoteness spaces) candidates).zipIdx do
    if found.size > listed || (← pure (decide (index ≥ 200)) <&&> isLate) then break
    if ← tryCatchRuntimeEx (withCurrHeartbeats (occursIn info.type)) fun _ => pure false then found := found.push info
  listing found

/-- Theorems that speak of the goal's rarer constants, and of little else. -/
private def forGoal (statement : Expr) : AskM String := do
  let env ← getEnv
  let wanted ← statement.getUsedConstants.filterM fun name => return !(← isInstance name) && !isClass env name
  let found ← scan fun _ info => info matches .thmInfo _ && info.type.getUsedConstants.any wanted.contains
  let counts : NameMap Nat := found.foldl (init := {}) fun counts info =>
    (info.type.getUsedConstants.filter wanted.contains).foldl (init := counts) fun counts name =>
      counts.insert name ((counts.find? name).getD 0 + 1)
  let cost (info : ConstantInfo) : Nat := info.type.getUsedConstants.foldl (init := 100000) fun cost name =>
    (counts.find? name).elim (cost + 1) fun count => cost - 2 * ((found.size + 1) / count).log2 - 1
  listing (sortedBy cost found)

/-- Real names in the namespaces that an unknown one may have meant, by the words that they share with it. -/
private def near (spaces : Array Name) (unknown : Name) : AskM String := do
  let .str space last := unknown | return "Nothing was found."
  let wanted := wordsOf last
  let start := String.join ((last.toList.take 3).map toString)
  let found ← scan fun name _ => match name with
    | .str other text =>
      text == last || (other == space || other.isAnonymous || spaces.contains other) &&
        (text.startsWith start || 2 * wanted.countP (holds text) ≥ wanted.length)
    | _ => false
  let distance (info : ConstantInfo) : Nat :=
    let text := info.name.getString!
    let words := wordsOf text
    let edits := (EditDistance.levenshtein text last 20).getD 20
    let strange := (wanted.filter (!words.contains ·)).length + (words.filter (!wanted.contains ·)).length
    let elsewhere := if info.name.getPrefix == space then 0 else if spaces.contains info.name.getPrefix then 1 else 6
    2 * strange + edits + elsewhere
  listing ((sortedBy distance found).extract 0 5)

/-- Lake keeps a module's source above `.lake/build/lib/lean`, and Lean its own in `src/lean`. -/
private def moduleText (module : Name) : IO String := do
  let up (path : System.FilePath) (steps : Nat) := steps.repeat (·.parent.getD ".") path
  let library := up (← findOLean module) module.getNumParts
  let paths := [up library 4, up library 2 / "src" / "lean"].map (modToFilePath · module "lean")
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

/-- By reduction alone: the gate refuses the constants that would run compiled code. A proposition is decided. -/
private def valueOf (term : Syntax) : TermElabM String := do
  let term ← instantiateMVars (← Term.elabTermAndSynthesize term none)
  let term ← if ← isProp term then mkDecide term else pure term
  let value ← withTransparency .all (reduce term (skipTypes := true) (skipProofs := true))
  return (← ppExpr value).pretty 200

private def answer (request : GoalRequest) (kind text : String) : AskM String := do
  let statement ← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← request.goal.getType))
  let spaces := (statement.getUsedConstants.map (·.getRoot)).push (← getCurrNamespace)
  let words := (text.splitOn " ").filter (· != "")
  match kind with
  | "search" =>
    let isName (word : String) := word != "_" && word.all fun letter => isIdRest letter || letter == '.'
    if words.isEmpty then forGoal statement
    else if words.all isName then byName spaces words
    else byPattern spaces (← request.parseTerm text)
  | "show" =>
    let name := text.toName
    match ← (observing? (realizeGlobalConstNoOverloadCore name) : TermElabM _) with
    | some found => declaration found
    | none => return s!"There is no {name}. Near it:\n{← near spaces name}"
  | "reduce" => valueOf (← request.parseTerm text)
  | _ => near spaces text.toName

private def ask (request : GoalRequest) : TermElabM Json := do
  let questions ← ofExcept (request.params.getObjValAs? (Array Json) "questions")
  let stop := (← IO.monoMsNow) + scanMilliseconds
  toJson <$> questions.mapIdxM fun index (question : Json) => do
    let field (name : String) : TermElabM String := ofExcept (question.getObjValAs? String name)
    let limits (context : Core.Context) := { context with maxHeartbeats := heartbeats, maxRecDepth := 4000 }
    let now ← IO.monoMsNow
    let clock : Clock := { deadline := now + (stop - now) / (questions.size - index), isCutShort := ← IO.mkRef false }
    let text ← withCurrHeartbeats <| withTheReader Core.Context limits <| Term.withoutErrToSorry <|
      tryCatchRuntimeEx (do answer request (← field "kind") (← field "text") clock) (·.toMessageData.toString)
    return if ← clock.isCutShort.get then s!"{text}\n(The time ran out before all was searched, so there may be more.)"
      else text

def methods : List Method := [{ name := "ask", run := ask }]

end Prove.Ask
