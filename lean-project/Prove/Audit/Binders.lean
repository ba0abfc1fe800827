import Prove.Audit.Walk

/-! Variables that a claim ignores, and parts that have slipped under a quantifier. -/

namespace Prove.Audit
open Lean Meta

def mentions (term x : Expr) : Bool := term.containsFVar x.fvarId!

def nameOf (x : Expr) : MetaM Name := return (← x.fvarId!.getUserName).eraseMacroScopes

/-- Opens the leading `∃`s. A variable that is a proof counts among the conjuncts. -/
partial def existsTelescope (claim : Expr) (next : List Expr → List Expr → AuditM α) (xs parts : List Expr := []) :
    AuditM α :=
  match claim.consumeMData with
  | mkApp2 (.const ``Exists _) _ (.lam name type body _) => withLocalDeclD name type fun x => do
    if ← isProp type then existsTelescope (body.instantiate1 x) next xs (parts ++ [type])
    else existsTelescope (body.instantiate1 x) next (xs ++ [x]) parts
  | _ => next xs (parts ++ conjuncts claim)

/-- Such as `0 < x`, and under a `∀` also `x ∈ s`. -/
def onlyBounds (x : Expr) (isUniversal : Bool) (condition : Expr) : Bool :=
  (compared? condition).any (fun (a, b) => !condition.isEq && (a == x && !b.hasFVar || b == x && !a.hasFVar)) ||
    isUniversal && condition.isAppOfArity ``Membership.mem 5 && condition.appArg! == x

private def isStructureOver (type : Expr) : AuditM Bool := do
  return type.hasFVar && isStructure (← getEnv) type.getAppFn.constName && (← (← read).isTheUsers type.getAppFn.constName)

/-- The variables that stand in no part but conditions of their own. The conclusion is the last part. -/
def ignored (site : Site) (xs parts : List Expr) (isUniversal : Bool) : AuditM (List Finding) :=
  xs.filterMapM fun x => OptionT.run do
    let declared ← x.fvarId!.getDecl
    let name := declared.userName
    guard (!name.hasMacroScopes && !(toString name).startsWith "_" && (← isClass? declared.type).isNone)
    guard !(← xs.anyM fun other => return mentions (← inferType other) x)
    guard (parts.getLast?.any fun last => !last.isFalse && !mentions last x)
    let uses := parts.filter (mentions · x)
    let namesakes ← xs.filterM fun other => return other != x && (← other.fvarId!.getUserName) == name
    let isShadowed := !namesakes.isEmpty && !uses.any fun use => namesakes.any (mentions use)
    let isApart := !declared.type.hasFVar && uses.all fun use => !(use.abstract #[x]).hasFVar
    guard (isShadowed || isApart || uses.length ≤ 1 && uses.all (onlyBounds x isUniversal))
    -- That some structure exists is a claim in itself, or a hypothesis about what it is built on.
    guard (isNumber declared.type || isApart && !uses.isEmpty || isUniversal && !(← isStructureOver declared.type))
    return { kind := "unused-binder", message := s!"`{name}`{site.describe} is bound, and the rest of the claim ignores it" }

/-- In `∃ k, k ≤ f x ∧ Q`, some `k` always fits. In `∃ B, B ⊆ A ∧ P A`, the wrong set has the property. -/
def idleWitness (site : Site) (xs parts : List Expr) : AuditM (List Finding) := do
  let (some x, last :: _ :: _) := (xs.getLast?, parts.reverse) | return []
  let (name, uses) := (← nameOf x, parts.filter (mentions · x))
  let isLoose (use : Expr) := !use.isEq && (compared? use).any fun (a, b) => [(a, b), (b, a)].any fun (one, other) =>
    one == x && other.hasFVar && !mentions other x
  let finding (message : String) : List Finding := [{ kind := "unused-binder", message }]
  if isNumber (← inferType x) then
    let [use] := uses | return []
    unless isLoose use do return []
    return finding s!"`{name}`{site.describe} stands only in `{← oneLine use}`, which some value meets"
  let isPart (use : Expr) := [``HasSubset.Subset, ``LE.le, ``List.Sublist].any use.isAppOf && use.appFn!.appArg! == x
  unless uses.any isPart && !xs.any (mentions last) && last.hasFVar do return []
  return finding s!"`{← oneLine last}`{site.describe} stands under `∃ {name}` and ignores it: another variable may be meant"

private def overRanges := [`Finset.sum, `Finset.prod, `Finset.filter, `tsum, `tprod, `setOf, `Set.ofPred, `Filter.Tendsto, `Filter.limsup,
  `Filter.liminf, `Asymptotics.IsBigO, `Asymptotics.IsLittleO, `Asymptotics.IsTheta, `Asymptotics.IsEquivalent]

/-- As in `∑ i ∈ range n, f n`. -/
def ignoredIndex (site : Site) (term : Expr) : List Finding :=
  if !overRanges.contains term.getAppFn.constName then [] else term.getAppArgs.toList.filterMap fun argument => do
    let .lam name type body _ := argument | none
    guard (!name.hasMacroScopes && !(toString name).startsWith "_" && isNumber type && !body.hasLooseBVars && !body.hasSorry)
    guard (body.hasFVar && !body.isFVar && !site.isPicked body)
    return { kind := "unused-binder", message := s!"`{name}`{site.describe} is bound, and the term under it uses another variable" }

/-- Whether some values are known to fit these variables and hypotheses. -/
private def isInhabited (binders : List Expr) : AuditM Bool := do
  let context ← getLCtx
  let binders := context.getFVars.filter binders.contains
  let claim := mkNot (← mkForallFVars binders (mkConst ``False))
  withLCtx (binders.foldl (·.erase ·.fvarId!) context) (← getLocalInstances) do
    within 300 (Option.isSome <$> (byCorners claim (isThorough := false)).run)

/-- In `(∀ x, P x) ∧ Q` without its brackets, `Q` is not claimed where there is no `x`. -/
def swallowed (site : Site) (xs proofs : List Expr) (conclusion : Expr) : AuditM (List Finding) := do
  let (some x, last :: earlier) := (xs.head?, (conjuncts conclusion).reverse) | return []
  unless earlier.any (mentions · x) && !xs.any (mentions last) do return []
  if (← read).isGlance || (← isInhabited (xs ++ proofs)) then return []
  let name ← nameOf x
  let message := s!"`{← oneLine last}`{site.describe} stands under `∀ {name}` and ignores it: brackets may be missing"
  return [{ kind := "unused-binder", message }]

/-- A quantifier reaches as far as it can, so `∃ x, P x ↔ Q` and `∀ᶠ x in l, P x → Q` take in a `Q` that is not about `x`. -/
def overreaching (site : Site) (quantifier : String) (xs : List Expr) (body : Expr) : AuditM (List Finding) := do
  let (some x, some (a, b)) := (xs.head?, body.consumeMData.iff? <|> body.consumeMData.arrow?) | return []
  let isAbout (part : Expr) := xs.any (mentions part)
  unless isAbout a != isAbout b && !b.isFalse && (isAbout a || !body.isArrow) do return []
  if site.isPicked (if isAbout a then b else a) && !body.isArrow then return []
  let message := s!"`{← oneLine (if isAbout a then b else a)}`{site.describe} stands under `{quantifier} {← nameOf x}` and ignores it: brackets may be missing"
  return [{ kind := "unused-binder", message }]

end Prove.Audit
