import Prove.Audit.Evidence
import Prove.Audit.Guesses

/-!
Proofs from corner cases. Wherever a proof has to choose a value it tries the corners, and `simp` and its kin decide what
is left. Nothing has to be computable.
-/

namespace Prove.Audit
open Lean Meta

private structure Effort where
  /-- How many more variables may leave the first corner that their conditions allow. -/
  detours : Nat
  /-- Whether the dearer tactics run too, and a library's definitions are unfolded. -/
  isThorough := false
  /-- After `simp` has rewritten a claim, its variables are no longer the user's, and it is not run again. -/
  isSimplified := false
  deriving BEq, Hashable

/-- Claims are kept with their contexts, as closed terms. -/
private structure Memory where
  proofs : Std.HashMap Expr Evidence := {}
  failures : Std.HashSet (Expr × Effort) := {}
  /-- What `simp` has turned into `False`, so that no effort will help. -/
  hopeless : Std.HashSet Expr := {}
  corners : Std.HashMap Expr (List Corner) := {}

private abbrev SearchM := OptionT (ReaderT Effort (StateRefT Memory AuditM))

private def lift (action : OptionT AuditM α) : SearchM α := OptionT.mk (liftM action.run)

private def anyDetours := 100

private def withEffort (change : Effort → Effort) (action : SearchM α) : SearchM α := withTheReader Effort change action

private def ifThorough (action : SearchM α) : SearchM α := do guard (← readThe Effort).isThorough; action

private def byTactic (claim : Expr) (tactic : String) : SearchM Evidence :=
  return { lines := [← lift (firstProof claim [tactic])] }

private def keyOf (claim : Expr) : MetaM Expr := do mkForallFVars (← getLCtx).getFVars claim

partial def conjuncts (claim : Expr) : List Expr :=
  match claim.consumeMData.and? with
  | some (a, b) => conjuncts a ++ conjuncts b
  | none => [claim.consumeMData]

/-- What values must meet for a `∀` to fail or an `∃` to hold, as far as it mentions no variable that is still to choose. -/
private partial def conditionsOf (claim : Expr) (isRefuted : Bool) : List Expr :=
  List.filter (!·.hasLooseBVars) <| match claim.consumeMData, isRefuted with
  | .forallE _ type body _, true => conjuncts type ++ conditionsOf body true
  | mkApp2 (.const ``Exists _) _ (.lam _ type body _), false => conjuncts type ++ conditionsOf body false
  | mkApp2 (.const ``And _) a b, false => conjuncts a ++ conditionsOf b false
  | _, _ => []

/-- The values to try for a variable. For a natural number, one that is computed to settle the claim comes first. -/
private def candidates (name : Name) (type body : Expr) (isRefuted : Bool) : SearchM (List Corner) := do
  let usual ← (← get).corners[type]?.getDM (liftM (cornersOf type))
  modify fun memory => { memory with corners := memory.corners.insert type usual }
  let (defined, least, bounds) ← liftM (m := AuditM) <| withLocalDeclD name type fun x => do
    let claim := body.instantiate1 x
    let conditions := conditionsOf claim isRefuted
    let defined ← conditions.filterMapM (definedBy x ·)
    let bounds ← conditions.flatMapM (nearBound x ·)
    unless type.isConstOf ``Nat do return (defined, usual, bounds)
    let settling := (← (valuesMeeting x [if isRefuted then mkNot claim else claim] 1).run).getD []
    let allowed := (← (valuesMeeting x conditions 3).run).getD [0, 1, 2]
    return (defined, (settling ++ allowed).eraseDups.map fun value => { text := toString value, term := mkNatLit value }, bounds)
  if let corner :: _ ← liftM (cornersAmong type defined) then return [corner]
  let near ← liftM (cornersAmong type ((bounds.eraseDups.filter fun text => least.all (·.text != text)).take 4))
  return least ++ near ++ (← liftM (cornersInScope type))

mutual

private partial def search (claim : Expr) : SearchM Evidence := do
  guard !(← liftM isSpent)
  let claim := (← instantiateMVars claim).consumeMData.headBeta.consumeMData
  remembering claim (byShape claim)

private partial def remembering (claim : Expr) (action : SearchM Evidence) : SearchM Evidence := do
  let (key, effort, memory) := (← keyOf claim, ← readThe Effort, ← get)
  if let some evidence := memory.proofs[key]? then return evidence
  guard (!memory.failures.contains (key, effort) && !memory.hopeless.contains key)
  let found ← OptionT.lift action.run
  modify fun memory => match found with
    | some evidence => { memory with proofs := memory.proofs.insert key evidence }
    | none => { memory with failures := memory.failures.insert (key, effort) }
  OptionT.mk (pure found)

private partial def byShape (claim : Expr) : SearchM Evidence := do
  let split (tactic : String) (parts : List Expr) : SearchM Evidence := .after tactic <$> parts.mapM search
  let isRefuted := claim.not?.isSome
  let inner := (claim.not?.getD claim).consumeMData.headBeta.consumeMData
  match inner, isRefuted with
  | .forallE name type body info, false =>
    if type.isConstOf ``Empty then return { lines := ["nofun"] }
    if type == .forallE `x (mkConst ``Unit) (mkConst ``Empty) .default then return { lines := ["exact fun f => (f ()).elim"] }
    if type.isAppOfArity ``Fin 1 && type.appArg!.nat? == some 0 then return { lines := ["exact fun i => i.elim0"] }
    if (← liftM (decided type).run).any (!·.1) then return { lines := ["exact fun h => absurd h (of_decide_eq_false rfl)"] }
    if let some (true, tactic) ← liftM (decided claim).run then return { lines := [tactic] }
    let name := (← getLCtx).getUnusedName (if name.hasMacroScopes then `h else name)
    withLocalDecl name info type (fun x => split s!"intro {name}" [body.instantiate1 x]) <|> ifThorough do
      guard (type.isConstOf ``Nat && !(← readThe Effort).isSimplified)
      rewritten claim s!"rintro (_ | {name})"
  | .forallE name type body _, true => choose name type body true (s!"refine Classical.not_forall.2 ⟨{·}, ?_⟩")
  | mkApp2 (.const ``Exists _) _ (.lam name type body _), false => choose name type body false (s!"refine ⟨{·}, ?_⟩")
  | mkApp2 (.const ``Exists _) _ (.lam name type body _), true =>
    split "refine not_exists.2 ?_" [.forallE name type (mkNot body) .default]
  | mkApp2 (.const ``And _) a b, false => split "constructor" [a, b]
  | mkApp2 (.const ``And _) a b, true =>
    split "refine not_and.2 ?_" [.forallE `h a (mkNot b) .default] <|> do
      guard (a.consumeMData.isForall || (← readThe Effort).isThorough && (compared? a).isNone)
      split "refine mt And.left ?_" [mkNot a]
  | mkApp2 (.const ``Or _) a b, false => byTactic claim "omega" <|> split "left" [a] <|> split "right" [b] <|> ifThorough (atom claim)
  | mkApp2 (.const ``Or _) a b, true => split "refine not_or.2 ⟨?_, ?_⟩" [mkNot a, mkNot b]
  | .app (.const ``Not _) a, true => split "refine not_not_intro ?_" [a]
  | mkApp2 (.const ``Iff _) a b, true =>
    atom claim <|> split "refine mt Iff.mp ?_" [mkNot (.forallE `h a b .default)] <|>
      split "refine mt Iff.mpr ?_" [mkNot (.forallE `h b a .default)]
  | mkApp3 (.const `Filter.Eventually _) .., _ =>
    let fromSomePoint := "Filter.eventually_atTop.2 ⟨10, ?_⟩"
    rewritten claim <| if isRefuted
      then s!"refine Filter.not_eventually.2 (Filter.Eventually.frequently ({fromSomePoint}))" else s!"refine {fromSomePoint}"
  | mkApp5 (.const ``Membership.mem _) _ _ _ set _, _ =>
    unless isSetBuilder set.consumeMData do return ← atom claim
    rewritten claim s!"simp only [Set.mem_{set.consumeMData.getAppFn.constName.getString!}_eq]"
  | mkApp2 (.const `Set.Infinite _) type _, false | mkApp2 (.const `Set.Finite _) type _, true =>
    let along (family : String) : SearchM Evidence := do
      let isInjective := "fun a b h => by simpa using h"
      let evidence ← rewritten claim s!"refine Set.infinite_of_injective_forall_mem (f := fun n : ℕ => {family}) ({isInjective}) fun n => ?_"
      return { evidence with choices := { name := `members, text := family, isTrivial := true } :: evidence.choices }
    atom claim <|> (familiesOf type).firstM along
  | mkApp5 (.const `Filter.EventuallyEq _) .., _ => atom claim <|> rewritten claim "unfold Filter.EventuallyEq"
  | .letE .., _ => rewritten claim "dsimp only"
  | _, _ =>
    let .const name _ := inner.getAppFn | atom claim
    let unfolded : SearchM Evidence := do rewritten claim s!"unfold {userName (← unresolveNameGlobalAvoidingLocals name)}"
    if (← liftM (definitionOf? name)).isNone || (← isRecursiveDefinition name) then
      return ← atom claim <|> ifThorough (do guard (!(← get).hopeless.contains (← keyOf claim) && (← hidesLogic name)); unfolded)
    -- A library has lemmas about the corners of its definitions, which do not apply once those are unfolded.
    guard (isImported (← getEnv) name) *> byTactic claim "simp" <|> unfolded

/-- Gives a value to the variable of an `∃` that is to hold, or of a `∀` that is to fail. -/
private partial def choose (name : Name) (type body : Expr) (isRefuted : Bool) (tactic : String → String) : SearchM Evidence := do
  let rest (value : Expr) := (if isRefuted then mkNot else id) (body.instantiateBetaRevRange 0 1 #[value])
  if (← isProp type) && (← isClass? type).isNone then
    return .after (tactic "?_") [← search type, ← search (rest (mkApp (mkConst ``lcProof) type))]
  -- A condition that fails is found before any later variable is tried.
  let meetsConditions (corner : Corner) : SearchM Unit := do
    for condition in conditionsOf (body.instantiateBetaRevRange 0 1 #[corner.term]) isRefuted do
      if (← isProp condition) && (← isClass? condition).isNone then discard (withEffort ({ · with detours := anyDetours }) (search condition))
  let { detours, isSimplified, .. } ← readThe Effort
  let mut cost := 0
  for corner in ← candidates name type body isRefuted do
    guard (cost ≤ detours)
    if (← OptionT.lift (meetsConditions corner).run).isNone then continue
    if let some part ← OptionT.lift (withEffort ({ · with detours := detours - cost }) (search (rest corner.term))).run then
      let evidence := Evidence.after (tactic corner.text) [part]
      if isSimplified || corner.text == "inferInstance" then return evidence
      let choice := { name := name.eraseMacroScopes, text := corner.text, term := corner.term, isTrivial := ← corner.isTrivial }
      return { evidence with choices := choice :: evidence.choices }
    cost := 1
  failure

private partial def rewritten (claim : Expr) (tactic : String) : SearchM Evidence := do
  continued tactic (← lift (goalsAfter claim tactic))

private partial def continued (tactic : String) (goals : List MVarId) : SearchM Evidence :=
  .after tactic <$> goals.mapM fun goal => goal.withContext do search (← goal.getType)

/-- The values that it chooses are inside a definition, and tell the user nothing. -/
private partial def byGuess (claim : Expr) : SearchM Evidence := ifThorough do
  let evidence ← withEffort ({ · with isSimplified := false }) <| (← liftM (guessesFor claim)).firstM (rewritten claim)
  return { evidence with choices := [] }

private partial def atom (claim : Expr) : SearchM Evidence :=
  withEffort ({ · with detours := anyDetours }) <| remembering (mkApp (mkConst `_atom) claim) do
    let hypotheses ← (← hypotheses).mapM (inferType ·)
    let giveUp : SearchM Evidence := do
      let key ← keyOf claim
      modify fun memory => { memory with hopeless := memory.hopeless.insert key }
      failure
    if let some (holds, tactic) ← liftM (decided claim).run then
      if holds then return { lines := [tactic] }
      if hypotheses.isEmpty then return ← giveUp
      unless claim.isFalse do return .after "exfalso" [← search (mkConst ``False)]
    let { isSimplified, isThorough, .. } ← readThe Effort
    let directly := lift (closed claim isThorough) <|> byGuess claim
    if isSimplified then return ← directly
    let simp := (if hypotheses.isEmpty then "simp" else "simp_all") ++ (← liftM (simpArguments (hypotheses.push claim)))
    let some goals ← liftM (goalsAfter claim simp 1400).run | directly
    if hypotheses.isEmpty && (← goals.anyM fun goal => return (← instantiateMVars (← goal.getType)).isFalse) then return ← giveUp
    withEffort ({ · with isSimplified := true }) (continued simp goals)

end

/--
Tactics that should prove the claim. They have not been run as a whole. Most slips show where all but one variable are at
their first corner, so those cases get every tactic before the others get any.
-/
def byCorners (claim : Expr) (isThorough := true) : OptionT AuditM Evidence :=
  let efforts : List Effort := [1, anyDetours].flatMap fun detours => [false, isThorough].eraseDups.map ({ detours, isThorough := · })
  OptionT.mk ((efforts.findSomeM? (search claim).run.run).run' {})

/-- The same for a closed claim, once the kernel has accepted them. No proof may cite `forbidden`. -/
def provedByCorners (claim : Expr) (forbidden := Name.anonymous) (isThorough := true) : OptionT AuditM Evidence := do
  let evidence ← byCorners claim isThorough
  OptionT.mk <| within 1 <| OptionT.run <| bounded 5000 do
    certify claim (← parse `tactic s!"(\n{evidence.script})") forbidden
    return evidence

end Prove.Audit
