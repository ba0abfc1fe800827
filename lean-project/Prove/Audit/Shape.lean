import Prove.Audit.Binders
import Prove.Audit.Types

/-! Slips that show in the form of a statement. -/

namespace Prove.Audit
open Lean Meta

/-- Of a `∀` inside the statement. In a definition they may clash for some arguments only. -/
private def clashing (site : Site) (hypotheses : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let comparisons := hypotheses.filter (compared? · |>.isSome)
  unless site.inside.isEmpty && !conclusion.isFalse && comparisons.length > 1 do return []
  if (← (firstProof (mkConst ``False) ["omega"] 100).run).isNone then return []
  let conditions ← comparisons.mapM fun comparison => return s!"`{← oneLine comparison}`"
  return [{ kind := "contradictory-hypotheses", message := s!"nothing meets {" and ".intercalate conditions} there, so what follows them is not claimed" }]

private def existsImplication (site : Site) (xs parts : List Expr) : AuditM (List Finding) := do
  let some (.forallE _ premise conclusion _) := parts.getLast? | return []
  unless (← isProp premise) && !conclusion.isFalse do return []
  let some x := xs.find? (mentions premise) | return []
  let name ← nameOf x
  let message := s!"`∃ {name}, {← oneLine premise} → …`{site.describe} holds of any `{name}` that fails the premise: `∧` may be meant"
  return [{ kind := "exists-implication", message }]

/-- One of two equal hypotheses or conjuncts was probably copied, and meant to be changed. -/
private def repeated (site : Site) (parts : List Expr) : AuditM (List Finding) := do
  let some twice := parts.find? (parts.count · > 1) | return []
  return [{ kind := "repeated-hypothesis", message := s!"`{← oneLine twice}`{site.describe} stands twice" }]

/-- In `∀ V, ∃ G : SimpleGraph V, …`, the type was meant to be chosen too. It is often a `variable` of the file. -/
private def overAnyType (site : Site) (all : Array Expr) (conclusion : Expr) : AuditM (List Finding) :=
  all.toList.filterMapM fun x => OptionT.run do
    guard (site.inside.isEmpty && (← inferType x).isSort && !(← inferType x).isProp)
    let saysLittle (type : Expr) := !mentions type x || [`Fintype, `Finite, ``DecidableEq].any type.isAppOf
    guard (← all.allM (saysLittle <$> inferType ·))
    let picksOver (part : Expr) := part.isAppOfArity ``Exists 2 && mentions (part.getArg! 0) x
    let bindsOver (part : Expr) := part.isForall && mentions part.bindingDomain! x
    guard ((conclusion.find? fun part => picksOver part || bindsOver part).any picksOver)
    let name ← nameOf x
    return { kind := "quantifier-order", message := s!"something is claimed to exist over every type `{name}`, however small: `∃ {name}` may be meant" }

/-- In `∀ x, x ≠ 0 ∧ Q x`, what should select the values is claimed of them all. -/
private def forallConjunction (site : Site) (xs hypotheses : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let condition :: _ :: _ := conjuncts conclusion | return []
  let selects (x : Expr) : AuditM Bool := do
    if hypotheses.any (mentions · x) || !mentions condition x then return false
    let isBound := onlyBounds x true condition || [`Nat.Prime, `Even, `Odd].any condition.isAppOf && condition.appArg! == x
    if isBound && isNumber (← inferType x) then return true
    if !hypotheses.isEmpty then return false
    if site.inside.isEmpty && (compared? condition).isNone && [`Set, `Finset].any (← inferType x).isAppOf then return true
    if (← read).isGlance then return false
    let refutation := mkNot (← mkForallFVars xs.toArray condition)
    within 300 (Option.isSome <$> (byCorners refutation (isThorough := false)).run)
  let some x ← xs.findM? selects | return []
  let message := s!"`∀ {← nameOf x}, {← oneLine condition} ∧ …`{site.describe} claims the condition of every value: `→` may be meant"
  return [{ kind := "forall-conjunction", message }]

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
      let last := parts.getLast?.filter (parts.length == 1 && ·.isAppOf ``Iff)
      return (← existsImplication site xs parts) ++ (← ignored site xs parts false) ++
        (← lateConstants site xs parts) ++ (← idleWitness site xs parts) ++ (← last.toList.flatMapM (overreaching site "∃" xs))
  if let mkApp3 (.const `Filter.Eventually _) _ (.lam name type body _) _ := term then
    return ← withLocalDeclD name type fun x =>
      return (← overreaching site "∀ᶠ" [x] (body.instantiate1 x)) ++ (← ignored site [x] [body.instantiate1 x] true)
  if term.isAppOfArity ``And 2 then return ← repeated site (conjuncts term)
  unless term.isForall && (← isProp term) do return ignoredIndex site term
  forallTelescope term fun all conclusion => do
    let (proofs, xs) ← all.toList.partitionM (isProof ·)
    let hypotheses ← proofs.mapM (inferType ·)
    return (← ignored site xs (hypotheses ++ [conclusion]) true) ++ (← swallowed site xs proofs conclusion) ++
      (← repeated site hypotheses) ++ (← forallConjunction site xs hypotheses conclusion) ++ (← negatedImplication site xs conclusion) ++
      (← clashing site hypotheses conclusion) ++ (← overAnyType site all conclusion)

/-- `untyped` are the variables of the statement that have no type written. -/
def slips (statement : Expr) (untyped : List String) : AuditM (List Finding) :=
  findAll statement isLogical fun site term isNew => do
    ((← slipsAt site term) ++ (← typeSlipsAt untyped site term)).filterM (isNew ·.message)

end Prove.Audit
