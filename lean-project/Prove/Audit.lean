import Prove.Audit.Junk
import Prove.Audit.Reading
import Prove.Audit.Shape
import Prove.Audit.Words

/-! The methods `audit` and `evidence`: doubts about a file's statements, and the check of a model's proof for one. -/

namespace Prove.Audit
open Lean Meta

/-- Leading implicit arguments that neither the command nor a `variable` binds. -/
private def autoBound (step : Step) (statement : Expr) : List Finding :=
  let implicit := [``Parser.Term.implicitBinder, ``Parser.Term.strictImplicitBinder]
  let written := (nodes (implicit.contains ·.getKind) step.stx).map (·[1]) ++ (scopeOf step.before).varDecls.map (·.raw)
  let bound := (written.flatMap identifiers).map (·.getId)
  let mentioned := (identifiers step.stx).map (·.getId.getRoot)
  let rec leading : Expr → List Name
    | .forallE name _ body info =>
      if info.isImplicit && !bound.contains name && mentioned.contains name then name :: leading body else leading body
    | _ => []
  let names := (leading statement).map (s!"`{·}`")
  let message := s!"auto-bound, so that the statement is about any value: {", ".intercalate names}"
  if names.isEmpty then [] else [{ kind := "auto-bound", message }]

private def beatsPerSecond : Float := 7000
private def readingBeats := 2000
private def mostJunk := 3

/-- Where one proof succeeds, the others have nothing to add. -/
private def Claim.byProof (claim : Claim) (beats : Nat) (isProved : Bool) : OptionT AuditM Finding :=
  let trial (tenths : Nat) (action : OptionT AuditM Finding) : OptionT AuditM Finding :=
    OptionT.mk (within (beats * tenths / 10) action.run)
  let refuted := guard (!isProved || claim.isQuestion) *> (trial 5 claim.counterexample <|> trial 2 claim.generalCounterexample)
  refuted <|> trial 2 claim.contradiction <|> trial 2 claim.triviality

/-- `beats` is for the proofs. With none it is a glance, which finds a part of what the whole audit does. -/
private def Subject.findings (subject : Subject) (beats : Nat) (isProved : Bool) : SessionM (List Finding) :=
  let { step, decl, info, .. } := subject
  let isGlance := beats == 0
  subject.run (isGlance := isGlance) fun claim => do
    let proved ← if isGlance then pure none else (claim.byProof beats isProved).run
    let shape ← within readingBeats (slips info.type (if isGlance then [] else untypedIn decl.signature))
    -- A test of a definition, or a lemma of its interface, often asks for the junk value itself.
    let isMeant := claim.tags.any ["test", "API"].contains || claim.isExercise && !hasSorry info
    let junk ← if isMeant then pure [] else within readingBeats (junkValues info.type (!hasSorry info) (decl.docstring?.getD ""))
    let shape := shape.filter fun finding => proved.all (·.kind != finding.kind)
    let read := autoBound step info.type ++ claim.answerScope ++ shape ++ junk.take mostJunk
    if isGlance then return read
    return proved.toList ++ read ++ (← swappedArguments info.type) ++ (← decl.docstring?.toList.flatMapM (claim.against (step.text.get (spanOf decl.signature))))

private def audit (file : File) (params : Json) : GateM Json := do
  let (names, seconds, isProved) : Array String × JsonNumber × Option Bool :=
    (← field params "theorems", ← field params "seconds", ← field params "isProved")
  let beats := (seconds.toFloat * beatsPerSecond).toUInt64.toNat
  let wanted := Std.HashSet.ofArray names
  toJson <$> ((subjectsOf file).filter (wanted.contains ·.name)).mapM fun subject =>
    return json% { name: $(subject.name), findings: $(← subject.findings beats (isProved.getD false)) }

/-- An error in a proof does not keep a statement from being audited. Any other may. -/
private def theorems (file : File) (_ : Json) : GateM Json := do
  let subjects := subjectsOf file
  let listed := subjects.map fun { name, step, decl, .. } =>
    json% { name: $name, line: $((step.positionOf decl).line), attributes: $(step.text.get (spanOf decl.attributes)) }
  let broken := file.document.steps.filter fun step => !step.errors.isEmpty && !step.decls.any (·.isExample) &&
    subjects.all (spanOf ·.step.stx != spanOf step.stx)
  let errors ← broken.filterMapM (·.errors[0]?.mapM (describeError ·))
  return json% { theorems: $listed, errors: $errors }

private def evidenceBeats := 100000

/-- Null if the model's tactics pass the gate and prove the claim or, with `refutes`, its negation. Otherwise, why not. -/
private def evidence (file : File) (params : Json) : GateM Json := do
  let subject ← subjectNamed file params
  let (code, refutes) : String × Bool := (← field params "code", ← field params "refutes")
  let state ← withOpens subject.step.after subject.step.opens
  let tactics ← match Parser.runParserCategory state.env `tactic s!"(\n{code}\n)" with
    | .ok tactics => pure tactics
    | .error error => return toJson error
  if let .error reason ← liftM (m := SessionM) (Gate.walk {} state tactics).run then return toJson reason
  liftM <| subject.run (α := Json) fun claim => withCurrHeartbeats <| withTheReader Core.Context ({ · with maxHeartbeats := evidenceBeats * 1000 }) do
    let goal ← if refutes then claim.negation else pure claim.statement
    tryCatchRuntimeEx (do certify goal tactics claim.constant; return .null) (toJson <$> ·.toMessageData.toString)

def methods : List FileMethod := [⟨"theorems", theorems⟩, ⟨"audit", audit⟩, ⟨"reading", reading⟩, ⟨"evidence", evidence⟩]

end Prove.Audit
