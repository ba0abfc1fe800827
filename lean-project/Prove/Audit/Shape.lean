import Prove.Audit.Walk

/-! Slips that show in the form of a statement. -/

namespace Prove.Audit
open Lean Meta

private def mentions (term x : Expr) : Bool := term.containsFVar x.fvarId!

/-- Opens the leading `∃`s. A variable that is a proof counts among the conjuncts. -/
private partial def existsTelescope (claim : Expr) (next : List Expr → List Expr → AuditM α) (xs parts : List Expr := []) :
    AuditM α :=
  match claim.consumeMData with
  | mkApp2 (.const ``Exists _) _ (.lam name type body _) => withLocalDeclD name type fun x => do
    if ← isProp type then existsTelescope (body.instantiate1 x) next xs (parts ++ [type])
    else existsTelescope (body.instantiate1 x) next (xs ++ [x]) parts
  | _ => next xs (parts ++ conjuncts claim)

/-- Such as `0 < x`, and under a `∀` also `x ∈ s`. -/
private def onlyBounds (x : Expr) (isUniversal : Bool) (condition : Expr) : Bool :=
  (compared? condition).any (fun (a, b) => !condition.isEq && (a == x && !b.hasFVar || b == x && !a.hasFVar)) ||
    isUniversal && condition.isAppOfArity ``Membership.mem 5 && condition.appArg! == x

/-- The variables that stand in no part but a bound of their own. The conclusion is the last part. -/
private def ignored (site : Site) (xs parts : List Expr) (isUniversal : Bool) : AuditM (List Finding) :=
  xs.filterMapM fun x => OptionT.run do
    let declared ← x.fvarId!.getDecl
    let name := declared.userName
    guard (!name.hasMacroScopes && !(toString name).startsWith "_" && (← isClass? declared.type).isNone)
    guard !(← xs.anyM fun other => return mentions (← inferType other) x)
    guard (parts.getLast?.any fun last => !last.isFalse && !mentions last x)
    let uses := parts.filter (mentions · x)
    guard (uses.length ≤ 1 && uses.all (onlyBounds x isUniversal))
    -- That some structure exists is a claim in itself.
    guard (isUniversal || isNumber declared.type)
    return { kind := "unused-binder", message := s!"`{name}`{site.describe} is bound, and the rest of the claim ignores it" }

private def existsImplication (site : Site) (xs parts : List Expr) : AuditM (List Finding) := do
  let some (.forallE _ premise conclusion _) := parts.getLast? | return []
  unless (← isProp premise) && !conclusion.isFalse do return []
  let some x := xs.find? (mentions premise) | return []
  let name := (← x.fvarId!.getUserName).eraseMacroScopes
  let message := s!"`∃ {name}, {← oneLine premise} → …`{site.describe} holds of any `{name}` that fails the premise: `∧` may be meant"
  return [{ kind := "exists-implication", message }]

/-- In `(∀ x, P x) ∧ Q` without its brackets, `Q` is not claimed where there is no `x`. -/
private def swallowed (site : Site) (xs : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let (some x, last :: earlier) := (xs.head?, (conjuncts conclusion).reverse) | return []
  unless earlier.any (mentions · x) && !xs.any (mentions last) do return []
  let name := (← x.fvarId!.getUserName).eraseMacroScopes
  let message := s!"`{← oneLine last}`{site.describe} stands under `∀ {name}` and ignores it: brackets may be missing"
  return [{ kind := "unused-binder", message }]

/-- One of two equal hypotheses was probably copied, and meant to be changed. -/
private def repeated (site : Site) (hypotheses : List Expr) : AuditM (List Finding) := do
  let some twice := hypotheses.find? (hypotheses.count · > 1) | return []
  return [{ kind := "repeated-hypothesis", message := s!"`{← oneLine twice}`{site.describe} is assumed twice" }]

/-- With no type given, the `ε` of `∀ ε > 0` can become a natural number. -/
private def wholeEpsilons (site : Site) (xs : List Expr) : AuditM (List Finding) :=
  xs.filterMapM fun x => OptionT.run do
    let declared ← x.fvarId!.getDecl
    guard ([`ε, `δ, `eps, `epsilon].contains declared.userName && declared.type.isConstOf ``Nat)
    return { kind := "number-type", message := s!"`{declared.userName}`{site.describe} is a natural number, so it cannot be small" }

private def slipsAt (site : Site) (term : Expr) : AuditM (List Finding) := do
  if term.isAppOfArity ``Exists 2 then
    return ← existsTelescope term fun xs parts =>
      return (← existsImplication site xs parts) ++ (← ignored site xs parts false) ++ (← wholeEpsilons site xs)
  unless term.isForall && (← isProp term) do return []
  forallTelescope term fun all conclusion => do
    let xs ← all.toList.filterM (not <$> isProof ·)
    let hypotheses ← (all.toList.filter (!xs.contains ·)).mapM (inferType ·)
    return (← ignored site xs (hypotheses ++ [conclusion]) true) ++ (← swallowed site xs conclusion) ++
      (← repeated site hypotheses) ++ (← wholeEpsilons site xs)

private def isLogical (term : Expr) : Bool :=
  term.isForall || [``Exists, ``And, ``Or, ``Not, ``Iff].contains term.getAppFn.constName

def slips (statement : Expr) : AuditM (List Finding) :=
  findAll statement isLogical fun site term isNew => do (← slipsAt site term).filterM (isNew ·.message)

end Prove.Audit
