import Prove.Audit.Values

/-!
Proofs from corner cases. Wherever a proof has to choose a value it tries the corners, and `simp` and its kin decide what
is left. Nothing has to be computable.
-/

namespace Prove.Audit
open Lean Meta

structure Choice where
  name : Name
  text : String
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

private def Evidence.after (tactic : String) (parts : List Evidence) : Evidence :=
  let bulleted (lines : List String) := lines.mapIdx fun index line => (if index == 0 then "· " else "  ") ++ line
  { lines := tactic :: parts.flatMap fun part => if parts.length > 1 then bulleted part.lines else part.lines
    choices := parts.flatMap (·.choices) }

private structure Memory where
  /-- By the claim, and the last variable in its scope. -/
  proofs : Std.HashMap (Expr × Option Expr) (Option Evidence) := {}
  corners : Std.HashMap Expr (List Corner) := {}

private abbrev SearchM := OptionT (StateRefT Memory AuditM)

private def lift (action : OptionT AuditM α) : SearchM α := OptionT.mk (liftM action.run)

partial def conjuncts (claim : Expr) : List Expr :=
  match claim.consumeMData.and? with
  | some (a, b) => conjuncts a ++ conjuncts b
  | none => [claim.consumeMData]

def isSetBuilder (term : Expr) : Bool := [`setOf, `Set.ofPred].any (term.isAppOfArity · 2)

/-- What values must meet for a `∀` to fail or an `∃` to hold, as far as it mentions no variable that is still to choose. -/
private partial def conditionsOf (claim : Expr) (isRefuted : Bool) : List Expr :=
  List.filter (!·.hasLooseBVars) <| match claim.consumeMData, isRefuted with
  | .forallE _ type body _, true => conjuncts type ++ conditionsOf body true
  | mkApp2 (.const ``Exists _) _ (.lam _ type body _), false => conjuncts type ++ conditionsOf body false
  | mkApp2 (.const ``And _) a b, false => conjuncts a ++ conditionsOf b false
  | _, _ => []

/-- The value of a closed claim that can be computed. -/
private def decided (claim : Expr) : OptionT AuditM Bool := do
  guard !claim.hasFVar
  let value ← bounded 150 do whnfD (← mkDecide claim)
  OptionT.mk (pure ([true, false].find? (toExpr · == value)))

private def isArithmetic (claim : Expr) : Bool :=
  let claim := claim.not?.getD claim
  claim.isFalse || (compared? claim).isSome || claim.isAppOf ``Dvd.dvd

private def closed (claim : Expr) : OptionT AuditM Evidence := do
  let hypotheses ← (← hypotheses).mapM (inferType ·)
  let hasHypotheses := !hypotheses.isEmpty
  guard (hasHypotheses || !claim.isFalse)
  let isInstance := (← isClass? claim).isSome
  let tactics := if isArithmetic claim then ["omega", "norm_num", "positivity"] ++ (if hasHypotheses then ["linarith"] else [])
    else if isInstance then ["infer_instance"] else if claim.hasFVar then [] else ["norm_num"]
  -- A value that the claim excludes may be one that the hypotheses exclude.
  let bySubstitution ← if hasHypotheses && claim.not?.any (·.isEq) then
    pure [s!"intro _; simp_all{← OptionT.lift (simpArguments hypotheses)}"] else pure []
  return { lines := [← firstProof claim (tactics ++ bySubstitution) 200] }

mutual

/-- After `simp` has rewritten a claim, its variables are no longer the user's, and it is not run again. -/
private partial def search (isSimplified : Bool) (claim : Expr) : SearchM Evidence := do
  guard !(← liftM isSpent)
  let claim := (← instantiateMVars claim).consumeMData.headBeta.consumeMData
  let key := (claim, (← getLCtx).getFVars.back?)
  if let some known := (← get).proofs[key]? then return ← OptionT.mk (pure known)
  let found ← OptionT.lift (byShape isSimplified claim).run
  modify fun memory => { memory with proofs := memory.proofs.insert key found }
  OptionT.mk (pure found)

private partial def byShape (isSimplified : Bool) (claim : Expr) : SearchM Evidence := do
  let split (tactic : String) (parts : List Expr) : SearchM Evidence :=
    .after tactic <$> parts.mapM (search isSimplified)
  let isRefuted := claim.not?.isSome
  let inner := (claim.not?.getD claim).consumeMData.headBeta.consumeMData
  match inner, isRefuted with
  | .forallE name type body info, false =>
    if type.isConstOf ``Empty then return { lines := ["nofun"] }
    if type.isAppOfArity ``Fin 1 && type.appArg!.nat? == some 0 then return { lines := ["exact fun i => i.elim0"] }
    if ← isProp type <&&> (· == some false) <$> liftM (decided type).run then
      return { lines := ["exact fun h => absurd h (of_decide_eq_false rfl)"] }
    let name := (← getLCtx).getUnusedName (if name.hasMacroScopes then `h else name)
    withLocalDecl name info type fun x => split s!"intro {name}" [body.instantiate1 x]
  | .forallE name type body _, true =>
    choose isSimplified name type body true (s!"refine Classical.not_forall.2 ⟨{·}, ?_⟩")
  | mkApp2 (.const ``Exists _) _ (.lam name type body _), false =>
    choose isSimplified name type body false (s!"refine ⟨{·}, ?_⟩")
  | mkApp2 (.const ``Exists _) _ (.lam name type body _), true =>
    split "refine not_exists.2 ?_" [.forallE name type (mkNot body) .default]
  | mkApp2 (.const ``And _) a b, false => split "constructor" [a, b]
  | mkApp2 (.const ``And _) a b, true =>
    split "refine not_and.2 ?_" [.forallE `h a (mkNot b) .default] <|> do
      guard a.consumeMData.isForall
      split "refine mt And.left ?_" [mkNot a]
  | mkApp2 (.const ``Or _) a b, false => split "left" [a] <|> split "right" [b]
  | mkApp2 (.const ``Or _) a b, true => split "refine not_or.2 ⟨?_, ?_⟩" [mkNot a, mkNot b]
  | .app (.const ``Not _) a, true => split "refine not_not_intro ?_" [a]
  | mkApp2 (.const ``Iff _) a b, true =>
    atom isSimplified claim <|> split "refine mt Iff.mp ?_" [mkNot (.forallE `h a b .default)] <|>
      split "refine mt Iff.mpr ?_" [mkNot (.forallE `h b a .default)]
  | mkApp3 (.const `Filter.Eventually _) .., _ =>
    let fromSomePoint := "Filter.eventually_atTop.2 ⟨10, ?_⟩"
    rewritten isSimplified claim <| if isRefuted
      then s!"refine Filter.not_eventually.2 (Filter.Eventually.frequently ({fromSomePoint}))" else s!"refine {fromSomePoint}"
  | mkApp5 (.const ``Membership.mem _) _ _ _ set _, _ =>
    unless isSetBuilder set.consumeMData do return ← atom isSimplified claim
    rewritten isSimplified claim s!"simp only [Set.mem_{set.consumeMData.getAppFn.constName.getString!}_eq]"
  | mkApp2 (.const `Set.Infinite _) type _, false | mkApp2 (.const `Set.Finite _) type _, true =>
    let along (family : String) : SearchM Evidence := do
      let isInjective := "fun a b h => by simpa using h"
      let evidence ← rewritten isSimplified claim s!"refine Set.infinite_of_injective_forall_mem (f := fun n : ℕ => {family}) ({isInjective}) fun n => ?_"
      return { evidence with choices := { name := `members, text := family, isTrivial := true } :: evidence.choices }
    atom isSimplified claim <|> (familiesOf type).firstM along
  | .letE .., _ => rewritten isSimplified claim "dsimp only"
  | _, _ =>
    let .const name _ := inner.getAppFn | atom isSimplified claim
    if (← liftM (definitionOf? name)).isNone || (← isRecursiveDefinition name) then return ← atom isSimplified claim
    rewritten isSimplified claim s!"unfold {userName (← unresolveNameGlobalAvoidingLocals name)}"

/-- Gives a value to the variable of an `∃` that is to hold, or of a `∀` that is to fail. -/
private partial def choose (isSimplified : Bool) (name : Name) (type body : Expr) (isRefuted : Bool)
    (tactic : String → String) : SearchM Evidence := do
  let rest (value : Expr) := (if isRefuted then mkNot else id) (body.instantiateBetaRevRange 0 1 #[value])
  if (← isProp type) && (← isClass? type).isNone then
    return .after (tactic "?_") [← search isSimplified type, ← search isSimplified (rest (mkApp (mkConst ``lcProof) type))]
  let corners ← (← get).corners[type]?.getDM (liftM (cornersOf type))
  modify fun memory => { memory with corners := memory.corners.insert type corners }
  let bounds ← withLocalDeclD name type fun x => pure (nearBounds x (conditionsOf (body.instantiate1 x) isRefuted))
  let others ← liftM (cornersAmong type (bounds.eraseDups.filter fun text => corners.all (·.text != text)))
  (corners ++ others).firstM fun corner => do
    -- A condition that fails is found before any later variable is tried.
    for condition in conditionsOf (body.instantiateBetaRevRange 0 1 #[corner.term]) isRefuted do
      if (← isProp condition) && (← isClass? condition).isNone then discard (search isSimplified condition)
    let evidence := Evidence.after (tactic corner.text) [← search isSimplified (rest corner.term)]
    if isSimplified || corner.text == "inferInstance" then return evidence
    let choice := { name := name.eraseMacroScopes, text := corner.text, isTrivial := ← corner.isTrivial }
    return { evidence with choices := choice :: evidence.choices }

private partial def rewritten (isSimplified : Bool) (claim : Expr) (tactic : String) : SearchM Evidence := do
  continued isSimplified tactic (← lift (goalsAfter claim tactic))

private partial def continued (isSimplified : Bool) (tactic : String) (goals : List MVarId) : SearchM Evidence :=
  .after tactic <$> goals.mapM fun goal => goal.withContext do search isSimplified (← goal.getType)

private partial def atom (isSimplified : Bool) (claim : Expr) : SearchM Evidence := do
  let hypotheses ← (← hypotheses).mapM (inferType ·)
  if let some holds ← liftM (decided claim).run then
    -- In Lean's own goal a constant function may still be applied to a variable, which `decide` refuses.
    if holds then return { lines := [if (← getLCtx).isEmpty then "decide" else "exact of_decide_eq_true rfl"] }
    guard !hypotheses.isEmpty
    unless claim.isFalse do return .after "exfalso" [← search isSimplified (mkConst ``False)]
  if isSimplified then return ← lift (closed claim)
  let simp := (if hypotheses.isEmpty then "simp" else "simp_all") ++ (← liftM (simpArguments (hypotheses.push claim)))
  match ← liftM (goalsAfter claim simp 1400).run with
  | some goals => continued true simp goals
  | none => lift (closed claim)

end

/-- Tactics that should prove the claim. They have not been run as a whole. -/
def byCorners (claim : Expr) : OptionT AuditM Evidence := OptionT.mk ((search false claim).run.run' {})

/-- The same for a closed claim, once the kernel has accepted them. No proof may cite `forbidden`. -/
def provedByCorners (claim : Expr) (forbidden := Name.anonymous) : OptionT AuditM Evidence := do
  let evidence ← byCorners claim
  OptionT.mk <| within 1 <| OptionT.run <| bounded 5000 do
    certify claim (← parse `tactic s!"(\n{evidence.script})") forbidden
    return evidence

end Prove.Audit
