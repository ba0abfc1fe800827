import Prove.Audit.Values
import Prove.Connectives

/-! A proof as it is being found, and the tactics that end one. -/

namespace Prove.Audit
open Lean Meta

structure Choice where
  name : Name
  text : String
  term : Option Expr := none
  isTrivial : Bool

structure Evidence where
  /-- Tactics, one a line. -/
  lines : List String
  choices : List Choice := []

def Evidence.script (evidence : Evidence) : String := "\n".intercalate evidence.lines

/-- Such as `k = 0, A = ∅`. -/
def Evidence.values (evidence : Evidence) : Option String :=
  if evidence.choices.isEmpty then none
  else ", ".intercalate (evidence.choices.map fun { name, text, .. } => s!"{name} = {text}").eraseDups

def Evidence.after (tactic : String) (parts : List Evidence) : Evidence :=
  let bulleted (lines : List String) := lines.mapIdx fun index line => (if index == 0 then "· " else "  ") ++ line
  { lines := tactic :: parts.flatMap fun part => if parts.length > 1 then bulleted part.lines else part.lines
    choices := parts.flatMap (·.choices) }

private def isArithmetic (claim : Expr) : Bool :=
  let claim := claim.not?.getD claim
  claim.isFalse || (compared? claim).isSome || claim.isAppOf ``Dvd.dvd

def closed (claim : Expr) (isThorough : Bool) : OptionT AuditM Evidence := do
  let hypotheses ← (← hypotheses).mapM (inferType ·)
  let hasHypotheses := !hypotheses.isEmpty
  guard (hasHypotheses || !claim.isFalse)
  let isInstance := (← isClass? claim).isSome
  let tactics := if isArithmetic claim then ["omega", "norm_num", "positivity"] ++ (if hasHypotheses then ["linarith"] else [])
    else if isInstance then ["infer_instance"] else if claim.hasFVar then [] else ["norm_num"]
  let arguments ← OptionT.lift (simpArguments (hypotheses.push claim))
  -- A value that the claim excludes may be one that the hypotheses exclude.
  let bySubstitution := if hasHypotheses && claim.not?.any (·.isEq) then [s!"intro _; simp_all{arguments}"] else []
  let nonlinear := guard (isArithmetic claim && hasHypotheses) *> firstProof claim ["nlinarith"] 900
  let dearer := guard isThorough *> (firstProof claim [s!"simp_all{arguments}", "grind"] 400 <|> nonlinear)
  return { lines := [← firstProof claim (tactics ++ bySubstitution) 200 <|> dearer] }

end Prove.Audit
