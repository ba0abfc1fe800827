import Prove.Audit.Types

/-! Slips that show in the form of a statement. -/

namespace Prove.Audit
open Lean Meta

private def mentions (term x : Expr) : Bool := term.containsFVar x.fvarId!

private def nameOf (x : Expr) : MetaM Name := return (← x.fvarId!.getUserName).eraseMacroScopes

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

private def isStructureOver (type : Expr) : AuditM Bool := do
  return type.hasFVar && isStructure (← getEnv) type.getAppFn.constName && (← (← read).isTheUsers type.getAppFn.constName)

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
    -- That some structure exists is a claim in itself, or a hypothesis about what it is built on.
    guard (isNumber declared.type || isUniversal && !(← isStructureOver declared.type))
    return { kind := "unused-binder", message := s!"`{name}`{site.describe} is bound, and the rest of the claim ignores it" }

private def existsImplication (site : Site) (xs parts : List Expr) : AuditM (List Finding) := do
  let some (.forallE _ premise conclusion _) := parts.getLast? | return []
  unless (← isProp premise) && !conclusion.isFalse do return []
  let some x := xs.find? (mentions premise) | return []
  let name ← nameOf x
  let message := s!"`∃ {name}, {← oneLine premise} → …`{site.describe} holds of any `{name}` that fails the premise: `∧` may be meant"
  return [{ kind := "exists-implication", message }]

/-- In `(∀ x, P x) ∧ Q` without its brackets, `Q` is not claimed where there is no `x`. -/
private def swallowed (site : Site) (xs hypotheses : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let (some x, last :: earlier) := (xs.head?, (conjuncts conclusion).reverse) | return []
  unless earlier.any (mentions · x) && !xs.any (mentions last) do return []
  if hypotheses.isEmpty && (← xs.allM (isNumber <$> inferType ·)) then return []
  let name ← nameOf x
  let message := s!"`{← oneLine last}`{site.describe} stands under `∀ {name}` and ignores it: brackets may be missing"
  return [{ kind := "unused-binder", message }]

/-- One of two equal hypotheses was probably copied, and meant to be changed. -/
private def repeated (site : Site) (hypotheses : List Expr) : AuditM (List Finding) := do
  let some twice := hypotheses.find? (hypotheses.count · > 1) | return []
  return [{ kind := "repeated-hypothesis", message := s!"`{← oneLine twice}`{site.describe} is assumed twice" }]

/-- In `∀ x, x ≠ 0 ∧ Q x`, what should select the values is claimed of them all. -/
private def forallConjunction (site : Site) (xs hypotheses : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let condition :: _ :: _ := conjuncts conclusion | return []
  let selects (x : Expr) := onlyBounds x true condition || [`Nat.Prime, `Even, `Odd].any condition.isAppOf && condition.appArg! == x
  let some x := xs.find? fun x => selects x && !hypotheses.any (mentions · x) | return []
  unless isNumber (← inferType x) do return []
  let message := s!"`∀ {← nameOf x}, {← oneLine condition} ∧ …`{site.describe} claims the condition of every value: `→` may be meant"
  return [{ kind := "forall-conjunction", message }]

/-- A quantifier reaches as far as it can, so `∃ x, P x ↔ Q` and `∀ᶠ x in l, P x → Q` take in a `Q` that is not about `x`. -/
private def overreaching (site : Site) (quantifier : String) (xs : List Expr) (body : Expr) : AuditM (List Finding) := do
  let (some x, some (a, b)) := (xs.head?, body.consumeMData.iff? <|> body.consumeMData.arrow?) | return []
  let isAbout (part : Expr) := xs.any (mentions part)
  unless isAbout a != isAbout b && !b.isFalse && (isAbout a || !body.isArrow) do return []
  let message := s!"`{← oneLine (if isAbout a then b else a)}`{site.describe} stands under `{quantifier} {← nameOf x}` and ignores it: brackets may be missing"
  return [{ kind := "unused-binder", message }]

/-- `∀ x, ¬ (P x → Q x)` claims `P` of every `x`. -/
private def negatedImplication (site : Site) (xs : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let some (premise, _) := conclusion.consumeMData.not?.bind (·.consumeMData.arrow?) | return []
  let some x := xs.find? (mentions premise) | return []
  let message := s!"`¬ ({← oneLine premise} → …)`{site.describe} claims its premise of every `{← nameOf x}`: the `¬` may belong before the `∀`"
  return [{ kind := "quantifier-order", message }]

private def isAsymptotic (claim : Expr) : Bool :=
  claim.getUsedConstants.any fun name => [`Filter, `Asymptotics, `InfSet, `SupSet, `iInf, `iSup].contains name.getRoot ||
    ((toString name).splitOn "ensity").length > 1

/-- In `∀ n, ∃ C, f n ≤ C * g n`, each `n` has a constant of its own. -/
private def lateConstants (site : Site) (xs parts : List Expr) : AuditM (List Finding) :=
  xs.filterMapM fun x => OptionT.run do
    let (type, name) := (← inferType x, ← nameOf x)
    let uses := parts.filter fun part => mentions part x && !onlyBounds x false part
    let (limits, [bound]) := uses.partition isAsymptotic | failure
    let (a, b) ← OptionT.mk (pure (compared? bound))
    let isConstant := [`Rat, `Real].any type.isConstOf && ["c", "C", "K"].contains (letterOf name) && limits.isEmpty && a != x && b != x
    let isErrorTerm := type.isArrow && !limits.isEmpty && (bound.find? fun part => part.isApp && part.appFn! == x && part.hasLooseBVars).isNone
    guard (!bound.isEq && (isConstant || isErrorTerm))
    let isGiven (y : Expr) : AuditM Bool := pure (!xs.contains y && !site.picked.contains y) <&&> isNumber <$> inferType y
    let y ← OptionT.mk ((collectFVars {} bound).fvarIds.map Expr.fvar |>.findM? isGiven)
    return { kind := "quantifier-order", message := s!"`{name}`{site.describe} is chosen after `{← nameOf y}` and may depend on it, so its bound says next to nothing" }

/-- As in `Fits n k` for `def Fits (k n : ℕ)`. -/
private def swappedIn (site : Site) (term : Expr) : MetaM (List Finding) := do
  let found ← IO.mkRef ([] : List Finding)
  forEachExpr term fun call => do
    let some info := (← getEnv).find? call.getAppFn.constName | return
    let parameters := info.type.getForallBinderNames
    if isImported (← getEnv) info.name || parameters.length != call.getAppNumArgs then return
    let given ← (parameters.zip call.getAppArgs.toList).filterMapM fun (parameter, argument) => OptionT.run do
      guard (argument.isFVar && (← inferType argument).isConstOf ``Nat)
      return (parameter, ← nameOf argument)
    let some (a, b) := given.find? fun (a, b) => a != b && given.contains (b, a) | return
    let message := s!"`{← oneLine call}`{site.describe} passes `{b}` for `{a}`, and `{a}` for `{b}`"
    found.modify ({ kind := "swapped-arguments", message } :: ·)
  found.get

/-- It goes by names, so each of the file's definitions is read as it is written. -/
def swappedArguments (statement : Expr) : AuditM (List Finding) := do
  let find (name : Name) : AuditM (Option (Name × Expr)) := do
    if isImported (← getEnv) name then return none
    return (← definitionOf? name).map (name, ·)
  let definitions ← reach find (·.2.getUsedConstants) statement.getUsedConstants
  return (← swappedIn {} statement) ++ (← definitions.toList.flatMapM fun (name, value) => swappedIn { inside := [name] } value)

private def slipsAt (site : Site) (term : Expr) : AuditM (List Finding) := do
  if term.isAppOfArity ``Exists 2 then
    return ← existsTelescope term fun xs parts => do
      let last := parts.getLast?.filter (·.isAppOf ``Iff)
      return (← existsImplication site xs parts) ++ (← ignored site xs parts false) ++ (← lateConstants site xs parts) ++
        (← last.toList.flatMapM (overreaching site "∃" xs))
  if let mkApp3 (.const `Filter.Eventually _) _ (.lam name type body _) _ := term then
    return ← withLocalDeclD name type fun x =>
      return (← overreaching site "∀ᶠ" [x] (body.instantiate1 x)) ++ (← ignored site [x] [body.instantiate1 x] true)
  unless term.isForall && (← isProp term) do return []
  forallTelescope term fun all conclusion => do
    let xs ← all.toList.filterM (not <$> isProof ·)
    let hypotheses ← (all.toList.filter (!xs.contains ·)).mapM (inferType ·)
    return (← ignored site xs (hypotheses ++ [conclusion]) true) ++ (← swallowed site xs hypotheses conclusion) ++ (← repeated site hypotheses) ++
      (← forallConjunction site xs hypotheses conclusion) ++ (← negatedImplication site xs conclusion)

private def isLogical (term : Expr) : Bool :=
  term.isForall || [``Exists, ``And, ``Or, ``Not, ``Iff].contains term.getAppFn.constName

/-- `untyped` are the variables of the statement that have no type written. -/
def slips (statement : Expr) (untyped : List String) : AuditM (List Finding) :=
  findAll statement isLogical fun site term isNew => do
    ((← slipsAt site term) ++ (← typeSlipsAt untyped site term)).filterM (isNew ·.message)

end Prove.Audit
