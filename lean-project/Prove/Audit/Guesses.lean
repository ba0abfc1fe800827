import Prove.Audit.Computing

/-!
Steps that `simp` cannot take, since it would have to guess what a set or a series comes to. Each rewrites the first term
of its kind, and leaves the proof of the guess as further goals.
-/

namespace Prove.Audit
open Lean Meta

def isSetBuilder (term : Expr) : Bool := [`setOf, `Set.ofPred].any (term.isAppOfArity · 2)

/-- By the constant that calls for it. -/
private def cornerGuesses : List (Name × String) :=
  let ofSets := [`setOf, `Set.ofPred].flatMap fun builder =>
    ["eq_empty_of_forall_notMem", "eq_univ_of_forall"].map fun name => (builder, s!"Set.{name} (s := {builder} _) ?_")
  [(`InfSet.sInf, "Nat.sInf_eq_zero.2 (Or.inl ?_)"), (`SupSet.sSup, "Nat.le_zero.1 (csSup_le' ?_)")] ++ ofSets ++
    [(`SupSet.sSup, "csSup_of_not_bddAbove ?_"), (`Set.ncard, "Set.Infinite.ncard ?_"),
     (`tsum, "tsum_eq_zero_of_not_summable ?_"), (`Set.Elem, "← (Equiv.Set.univ _).symm.summable_iff")]

/-- That a set of natural numbers has no members but these, as far as the constant cares. -/
private def memberGuesses (members : List Nat) : List (Name × String) := Id.run do
  let (some least, some greatest) := (members.head?, members.getLast?) | return []
  let rule (statement proof : String) := s!"(show ∀ s : Set ℕ, {statement} from fun s a b => {proof}) _ ?_ ?_"
  let infimum := rule s!"{least} ∈ s → (∀ x < {least}, x ∉ s) → sInf s = {least}"
    "IsLeast.csInf_eq ⟨a, fun x h => not_lt.1 (b x · h)⟩"
  let supremum := rule s!"{greatest} ∈ s → (∀ x ∈ s, x ≤ {greatest}) → sSup s = {greatest}" "IsGreatest.csSup_eq ⟨a, b⟩"
  let asFinset := "Set.ext fun x => by rw [Finset.mem_coe, List.mem_toFinset]; exact ⟨b x, a x⟩"
  let size := rule s!"(∀ x ∈ {members}, x ∈ s) → (∀ x ∈ s, x ∈ {members}) → s.ncard = {members.length}"
    s!"by rw [show s = ↑{members}.toFinset from {asFinset}, Set.ncard_coe_finset]; rfl"
  return [(`InfSet.sInf, infimum), (`SupSet.sSup, supremum), (`Set.ncard, size)]

/-- The small members of the first set of natural numbers in a claim. -/
private def smallMembers (claim : Expr) : OptionT AuditM (List Nat) := do
  let isClosedSet (part : Expr) := isSetBuilder part && (part.getArg! 0).isConstOf ``Nat && !part.hasLooseBVars && !part.hasFVar
  let set ← OptionT.mk (pure (claim.find? isClosedSet))
  withLocalDeclD `x (mkConst ``Nat) fun x => valuesMeeting x [set.appArg!.beta #[x]] smallNumbers

def guessesFor (claim : Expr) : AuditM (List String) := do
  let used := claim.getUsedConstants
  let members ← if (memberGuesses [0]).any (used.contains ·.1) then (smallMembers claim).run else pure none
  return ((memberGuesses (members.getD []) ++ cornerGuesses).filter (used.contains ·.1)).map (s!"rw [{·.2}]")

end Prove.Audit
