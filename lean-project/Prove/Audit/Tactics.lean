import Prove.Base.Constants

/-! Short runs of tactics, and the check of what they find. Every limit is a count of heartbeats, so that all runs agree. -/

namespace Prove.Audit
open Lean Meta Elab

structure Context where
  /-- Whether a constant is of the file or its project. -/
  isTheUsers : Name → IO Bool
  /-- The count of heartbeats from which no step starts. -/
  limit : Nat := 0
  /-- A glance runs no tactic. It knows only what can be read off a term or computed. -/
  isGlance : Bool := false

abbrev AuditM := ReaderT Context MetaM

/-- Gives `action` so many thousand heartbeats, of which a second has about 7,000. -/
def within (beats : Nat) (action : AuditM α) : AuditM α := do
  let limit := (← IO.getNumHeartbeats) + beats * 1000
  withReader ({ · with limit }) action

def isSpent : AuditM Bool := return (← IO.getNumHeartbeats) ≥ (← read).limit

/-- One step. It fails if it throws or needs more than `beats`, and leaves nothing in the environment. -/
def bounded (beats : Nat) (action : AuditM α) : OptionT AuditM α := OptionT.mk do
  if ← isSpent then return none
  let limit (context : Core.Context) := { context with maxHeartbeats := beats * 1000 }
  tryCatchRuntimeEx (withCurrHeartbeats <| withTheReader Core.Context limit (some <$> action)) fun _ => pure none

/-- Mathlib cannot be imported here. Its tactics are run as text, and its constants are known by name. -/
def parse (category : Name) (text : String) : MetaM Syntax := do
  ofExcept (Parser.runParserCategory (← getEnv) category text)

/-- Gives the proof, and the goals that are left in it. -/
def runTactics (claim : Expr) (tactics : Syntax) : MetaM (Expr × List MVarId) := do
  let proof ← mkFreshExprSyntheticOpaqueMVar claim
  Core.resetMessageLog
  let goals ← Term.TermElabM.run' <| Term.withoutErrToSorry <| Tactic.run proof.mvarId! <|
    Tactic.withoutRecover (Term.withSynthesize (Tactic.evalTactic tactics))
  if let some error := (← Core.getMessageLog).toList.find? (·.severity matches .error) then throwError error.data
  return (proof, goals)

/-- The goals that a tactic leaves of a claim. -/
def goalsAfter (claim : Expr) (tactic : String) (beats := 300) : OptionT AuditM (List MVarId) := do
  guard !(← readThe Context).isGlance
  bounded beats do return (← runTactics claim (← parse `tactic s!"({tactic})")).2

/-- The first of the tactics that proves a claim. -/
def firstProof (claim : Expr) (tactics : List String) (beats := 300) : OptionT AuditM String := OptionT.mk <|
  tactics.findM? fun tactic => return (← (goalsAfter claim tactic beats).run).any (·.isEmpty)

def hypotheses : MetaM (Array Expr) := do
  (← getLCtx).getFVars.filterM isProof

def oneLine (term : Expr) : MetaM String := do
  let words := ((← ppExpr term).pretty (width := 100000)).map fun char => if char == '\n' then ' ' else char
  return " ".intercalate ((words.splitOn " ").filter (!·.isEmpty))

/-- The value of a definition of the user's that is more than a type, an instance or a hole. -/
def definitionOf? (name : Name) : AuditM (Option Expr) := do
  let some (.defnInfo info) := (← getEnv).find? name | return none
  unless ← (← read).isTheUsers name do return none
  let isType := info.type.getForallBody.isSort && !info.type.getForallBody.isProp
  if isAuxiliary name || isType || info.value.hasSorry || (← isProjectionFn name) || (← isInstance name) then return none
  return info.value

/-- What `simp` needs at a corner beyond its own lemmas, by the constant that calls for it. -/
private def cornerLemmas : List (Name × List Name) :=
  [(`StrictMono, [`StrictMono]), (`Monotone, [`Monotone]), (`StrictAnti, [`not_strictAnti_of_wellFoundedLT]),
   (``Function.Injective, [``Function.Injective]), (`Set.Nonempty, [`Set.Nonempty]),
   (`Set.Infinite, [`Set.infinite_univ]), (`Set.Finite, [`Set.infinite_univ]), (`Set.ncard, [`Set.ncard_univ, `Set.Infinite.ncard]),
   (`BddAbove, [`not_bddAbove_iff, `exists_nat_gt, `lt_abs]), (`BddBelow, [`not_bddBelow_iff]),
   (`Summable, [`summable_const_iff, `Real.not_summable_natCast_inv, ``Function.comp_def]),
   (`Asymptotics.IsBigO, [`Asymptotics.isBigO_zero, `Asymptotics.isBigO_refl]), (`Asymptotics.IsLittleO, [`Asymptotics.isLittleO_zero]),
   (`Continuous, [`continuous_const]), (`Differentiable, [`differentiable_const]),
   (`Nat.nth, [`Nat.nth_false, `Nat.nth_true]), (`Nat.primeFactors, [`Nat.primeFactors]), (`Nat.choose, [`Nat.choose]),
   (`Squarefree, [`not_squarefree_zero]), (`Nat.Prime, [`Nat.not_prime_zero, `Nat.not_prime_one, `Nat.prime_two]),
   (`orderOf, [`Subsingleton.orderOf_eq]), (`Finset.filter, [`Finset.filter_singleton, `Finset.filter_insert]),
   (`Filter.Tendsto, [`Filter.not_tendsto_const_atTop, `Filter.tendsto_id', `tendsto_natCast_atTop_atTop]),
   (`HasSum, [`hasSum_zero]), (`Irrational, [`not_irrational_zero, `not_irrational_one]), (`Irreducible, [`Polynomial.irreducible_X]),
   (`SimpleGraph.chromaticNumber, [`SimpleGraph.chromaticNumber_eq_zero_of_isEmpty, `SimpleGraph.chromaticNumber_bot])]

/-- The arguments of `simp` for these terms: the user's definitions under them, and the lemmas about corners. -/
def simpArguments (terms : Array Expr) : AuditM String := do
  let mentioned := terms.flatMap (·.getUsedConstants)
  let definitions ← reach (fun name => return (← definitionOf? name).map (name, ·)) (·.2.getUsedConstants) mentioned
  let used := mentioned ++ definitions.flatMap (·.2.getUsedConstants)
  let lemmas := (cornerLemmas.filter (used.contains ·.1)).flatMap (·.2)
  let names := (definitions.toList.map (·.1) ++ lemmas.filter (← getEnv).contains).eraseDups
  let texts ← names.mapM fun name => return toString (userName (← unresolveNameGlobalAvoidingLocals name))
  return if texts.isEmpty then "" else s!" [{", ".intercalate texts}]"

/--
Throws unless the kernel accepts the tactics as a proof of a closed claim, which rests on no hole and no axiom of the
user's, apart from those that the claim itself is made of.
-/
def certify (claim : Expr) (tactics : Syntax) (forbidden : Name) : AuditM Unit := withoutModifyingEnv do
  let (proof, goals) ← runTactics claim tactics
  unless goals.isEmpty do throwError "unsolved goals\n{goalsToMessageData goals}"
  let value ← instantiateMVars proof
  let (env, isTheUsers) := (← getEnv, (← read).isTheUsers)
  let find (name : Name) : IO (Option ConstantInfo) := return if ← isTheUsers name then env.find? name else none
  let given := (← (reach find references claim.getUsedConstants : IO _)).map (·.name)
  let used ← (reach find references value.getUsedConstants : IO _)
  -- A `module` sees an imported theorem as an axiom.
  let isUnproved (info : ConstantInfo) : MetaM Bool :=
    if given.contains info.name then pure false
    else if isImported env info.name then return !(← collectAxioms info.name).all standardAxioms.contains
    else pure (info.name == forbidden || info matches .axiomInfo _ || hasSorry info)
  if let some info ← used.findM? (isUnproved ·) then throwError "the proof rests on `{userName info.name}`"
  if value.hasSorry || value.getUsedConstants.any isNativeAxiom then throwError "the proof rests on a hole or an axiom"
  let levelParams := (collectLevelParams (collectLevelParams {} claim) value).params.toList
  withOptions (·.setBool `debug.skipKernelTC false) do
    addDecl (.thmDecl { name := mkPrivateName env `_audit, levelParams, type := claim, value })

end Prove.Audit
