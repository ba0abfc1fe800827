import Prove.Audit.Walk

/-! What a theorem claims or asks, and the quick proofs that show it to be false, empty or trivial. -/

namespace Prove.Audit
open Lean Meta

structure Claim where
  constant : Name
  /-- For `answer ↔ P`, it is `P`, or `¬ P` if the answer is given as `False`. -/
  statement : Expr
  /-- Whether it leaves open if `statement` holds. -/
  isQuestion : Bool
  /-- The yes or no that it gives, if it was a question. -/
  answer : Option Bool := none
  /-- The words of its attributes. -/
  tags : Array String
  /-- The variables that a yes or a no stands under. -/
  aboveAnswer : List Name

def Claim.isTaggedOpen (claim : Claim) : Bool := claim.tags.any ["open", "unsolved"].contains

/-- Whether it is meant to be easy. -/
def Claim.isExercise (claim : Claim) : Bool := claim.tags.any ["test", "API", "textbook", "high_school"].contains

private inductive Answer | unknown | yes | no

/-- formal-conjectures elaborates an answer that is a proposition to `True` while it is `sorry`. -/
private def answerOf? (hasSlots : Bool) (term : Expr) : MetaM (Option Answer) := do
  let inner := term.consumeMData
  let value := (inner.constName?.bind (← getEnv).find?).bind valueOf?
  if (value.getD inner).consumeMData.isSorry then return some .unknown
  if (annotation? `answer term).isNone then return if hasSlots && inner.isTrue then some .unknown else none
  return if inner.isTrue then some .yes else if inner.isFalse then some .no else none

def Claim.of (info : ConstantInfo) (tags : Array String) (hasSlots : Bool) : MetaM Claim :=
  forallTelescope info.type fun xs conclusion => do
    let whole : Claim := { constant := info.name, statement := info.type, isQuestion := false, tags, aboveAnswer := [] }
    let some (a, b) := conclusion.consumeMData.iff? | return whole
    let some (answer, asked) := (← answerOf? hasSlots a).map (·, b) <|> (← answerOf? hasSlots b).map (·, a) | return whole
    let variables ← xs.filterM fun x => return !(← isProof x) && (← isClass? (← inferType x)).isNone
    return { whole with
      statement := ← mkForallFVars xs (if answer matches .no then mkNot asked else asked)
      isQuestion := answer matches .unknown
      answer := if answer matches .unknown then none else some (answer matches .yes)
      aboveAnswer := ← if answer matches .yes then pure [] else variables.toList.mapM (·.fvarId!.getUserName) }

def Claim.negation (claim : Claim) : MetaM Expr := do
  let info := (← getConstInfo claim.constant).toConstantVal
  return negated (.axiomInfo { info with type := claim.statement, isUnsafe := false })

/-- The weaker claim that some answer exists, in the place of one that is still `sorry`. -/
private def Claim.withAnyAnswer (claim : Claim) : MetaM Claim :=
  forallTelescope claim.statement fun xs conclusion => do
    let some hole := conclusion.find? fun part => part.isAppOfArity ``sorryAx 2 && !part.hasLooseBVars | return claim
    -- Two holes look alike, but may get different answers.
    let asked := Expr.lam `answer (← inferType hole) (← kabstract conclusion hole (.pos [1])) .default
    if asked.hasSorry then return claim
    return { claim with statement := ← mkForallFVars xs (← mkAppM ``Exists #[asked]) }

def Claim.answerScope (claim : Claim) : List Finding :=
  if claim.aboveAnswer.isEmpty then [] else
    let names := ", ".intercalate (claim.aboveAnswer.map (s!"`{·.eraseMacroScopes}`"))
    [{ kind := "answer-scope", message := s!"the answer stands under {names}, so a no means no for every value: the `↔` may belong outside" }]

private def Evidence.place (evidence : Evidence) : String := evidence.values.elim "" (s!" at `{·}`")

def Claim.counterexample (claim : Claim) : OptionT AuditM Finding := do
  let evidence ← provedByCorners (← (← claim.withAnyAnswer).negation) claim.constant
  let message := if claim.isQuestion then s!"what it asks about is false{evidence.place}, so the answer is no for a trivial reason"
    else s!"it is false{evidence.place}"
  return { kind := "counterexample", message, certain := true }

/--
No corner may meet a hypothesis such as `IsSidon A`. So a variable with a property of its own stays arbitrary, and the rest
is refuted. Then the claim is false, or else nothing has the property.
-/
def Claim.generalCounterexample (claim : Claim) : OptionT AuditM Finding := do
  let (negation, names) ← forallTelescope (← claim.negation).appArg! fun xs conclusion => do
    let variablesIn (term : Expr) : MetaM (Array Expr) := xs.filterM fun x => do
      let type ← inferType x
      return term.containsFVar x.fvarId! && !type.isSort && (← isClass? type).isNone
    let properties ← xs.filterM fun x => isProof x <&&> do
      let type ← inferType x
      let #[subject] ← variablesIn type | return false
      return !isNumber (← inferType subject) && (compared? type).isNone
    let kept := (← (collectFVars {} (mkAppN (mkConst ``True) properties)).addDependencies).fvarIds.map Expr.fvar
    let (arbitrary, rest) := xs.partition kept.contains
    guard (!properties.isEmpty && (← rest.anyM (not <$> isProof ·)))
    let subjects : Array Expr ← properties.flatMapM fun x => do variablesIn (← inferType x)
    let names : Array Name ← subjects.mapM (·.fvarId!.getUserName)
    return (← mkForallFVars arbitrary (mkNot (← mkForallFVars rest conclusion)), names.toList.eraseDups)
  let evidence ← provedByCorners negation claim.constant (isThorough := false)
  guard evidence.values.isSome
  let subject := if claim.isQuestion then "what it asks about" else "it"
  let message := s!"{subject} is false{evidence.place}, for any {" and ".intercalate (names.map (s!"`{·.eraseMacroScopes}`"))} that the hypotheses allow"
  return { kind := "counterexample", message, certain := true }

def Claim.contradiction (claim : Claim) : OptionT AuditM Finding := do
  let (vacuity, refutations) ← forallTelescope claim.statement fun xs conclusion => do
    let hypotheses ← xs.filterM fun x => isProof x <&&> do return (← isClass? (← inferType x)).isNone
    -- A theorem that concludes `False` means its hypotheses to clash.
    guard (!conclusion.isFalse && !hypotheses.isEmpty)
    -- One that is about all values may fail at a corner.
    let refutations ← hypotheses.filterMapM fun hypothesis => do
      let type ← inferType hypothesis
      let isGeneral := type.isForall || (← OptionT.lift (definitionOf? (type.getAppFn.constName?.getD .anonymous))).isSome
      let refutation ← mkForallFVars (xs.erase hypothesis) (mkNot type)
      return if isGeneral && !refutation.hasFVar then some refutation else none
    return (← mkForallFVars xs (mkConst ``False), refutations)
  let byCorners (isThorough : Bool) (goal : Expr) := provedByCorners goal claim.constant isThorough
  let evidence ← (vacuity :: refutations.toList).firstM (byCorners false) <|> byCorners true vacuity
  let message := s!"its hypotheses contradict each other{evidence.place}, so it holds whatever it concludes"
  return { kind := "contradictory-hypotheses", message, certain := true }

def Claim.triviality (claim : Claim) : OptionT AuditM Finding := do
  let isOpen := claim.isTaggedOpen
  let picks := (claim.statement.find? fun part => [``Exists, `Set.Infinite].any part.isConstOf || part.not?.any (·.isForall)).isSome
  guard (isOpen || picks && !claim.isExercise)
  let evidence ← provedByCorners claim.statement claim.constant (isThorough := isOpen)
  let subject := if claim.isQuestion then "what it asks about" else "it"
  if !evidence.choices.isEmpty && evidence.choices.all (·.isTrivial) then
    return { kind := "trivial-witness", message := s!"{subject} holds for a trivial reason,{evidence.place}", certain := true }
  guard isOpen
  return { kind := "falls-at-once", message := s!"it is tagged as open, yet `simp` and its kin prove {subject}{evidence.place}", certain := true }

end Prove.Audit
