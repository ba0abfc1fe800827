import Prove.Auto.Mathlib.Shape
import Prove.Auto.Moves.Folding
import Prove.Connectives

/-! The lemmas that put Mathlib's notions in terms of logic and arithmetic. -/

namespace Prove.Auto
open Lean Meta

/-- By the constant that they take away. -/
def definingLemmas : List (Name × List Name) := [
  (`Nat.ModEq, [`Nat.ModEq]), (`Int.ModEq, [`Int.ModEq]), (`ExistsUnique, [`ExistsUnique]),
  (`Even, [`Nat.even_iff, `Int.even_iff]), (`Odd, [`Nat.odd_iff, `Int.odd_iff]),
  (`IsLeast, [`IsLeast, `mem_lowerBounds]), (`IsGreatest, [`IsGreatest, `mem_upperBounds]),
  (`lowerBounds, [`mem_lowerBounds]), (`upperBounds, [`mem_upperBounds]), (`Nat.find, [`Nat.find_eq_iff]),
  (`round, [`round_eq]),
  (`Nat.ofDigits, [`Nat.ofDigits_cons, `Nat.ofDigits_nil]),
  (`Equiv.toFun, [`Equiv.toFun_as_coe]), (`Equiv.invFun, [`Equiv.invFun_as_coe]),
  (`Equiv.symm, [`Equiv.apply_symm_apply, `Equiv.symm_apply_apply, `Equiv.symm_apply_eq, `Equiv.eq_symm_apply]),
  (`List.Pairwise, [`List.pairwise_cons, `List.forall_mem_cons, `List.not_mem_nil, `List.Pairwise.nil,
    `false_imp_iff, `implies_true, `and_true])]

/-- By the constant at the head of a `Set`. -/
def membershipLemmas : List (Name × List Name) := [
  (`setOf, [`Set.mem_setOf_eq]), (`Set.ofPred, [`Set.mem_ofPred_eq]), (`Set.range, [`Set.mem_range]),
  (`Set.image, [`Set.mem_image]), (`Set.preimage, [`Set.mem_preimage]), (`Set.Icc, [`Set.mem_Icc]),
  (`Set.Ico, [`Set.mem_Ico]), (`Set.Ioc, [`Set.mem_Ioc]), (`Set.Ioo, [`Set.mem_Ioo]), (`Set.Ici, [`Set.mem_Ici]),
  (`Set.Ioi, [`Set.mem_Ioi]), (`Set.Iic, [`Set.mem_Iic]), (`Set.Iio, [`Set.mem_Iio]),
  (`Inter.inter, [`Set.mem_inter_iff]), (`Union.union, [`Set.mem_union]), (`SDiff.sdiff, [`Set.mem_sdiff]),
  (`Insert.insert, [`Set.mem_insert_iff]), (`Singleton.singleton, [`Set.mem_singleton_iff]),
  (`EmptyCollection.emptyCollection, [`Set.mem_empty_iff_false]), (`Set.univ, [`Set.mem_univ]),
  (`Compl.compl, [`Set.mem_compl_iff]), (`SProd.sprod, [`Set.mem_prod]), (`Set.iUnion, [`Set.mem_iUnion]),
  (`Set.offDiag, [`Set.mem_offDiag]), (`Set.image2, [`Set.mem_image2]), (`HAdd.hAdd, [`Set.mem_add]),
  (`HSub.hSub, [`Set.mem_sub]), (`HMul.hMul, [`Set.mem_mul])]

/-- These take away notions that other rules know, so they serve only on the way to evaluation. -/
private def dissolvingLemmas : List (Name × List Name) := [
  (`Set, [`Set.subset_def, `Set.Subset.antisymm_iff, `Finset.mem_coe, `exists_prop]),
  (`Set.Infinite, [`Set.Infinite]), (`Set.SurjOn, [`Set.SurjOn, `Set.mem_image]), (`Disjoint, [`Set.disjoint_left]),
  (`iSup, [`iSup, `Set.mem_range, `exists_prop]), (`iInf, [`iInf, `Set.mem_range, `exists_prop]),
  (`SimpleGraph.cliqueNum, [`SimpleGraph.cliqueNum, `SimpleGraph.isNClique_iff, `Set.mem_setOf_eq, `Set.mem_ofPred_eq]),
  (`SimpleGraph.indepNum, [`SimpleGraph.indepNum, `SimpleGraph.isNIndepSet_iff, `Set.mem_setOf_eq, `Set.mem_ofPred_eq]),
  (`Prod, [`Prod.exists, `Prod.forall]), (`abs, [`Int.abs_eq_natAbs]), (`dite, [`dite_eq_ite]),
  (`Nat.cast, [`Nat.cast_ofNat, `Nat.cast_zero, `Nat.cast_one]),
  (`ENat.card, [`ENat.card_coe_set_eq]), (`Nat.card, [`Set.mem_setOf_eq, `Set.mem_ofPred_eq])]

def subtypeSize := "show ∀ (α : Type) (p : α → Prop), Nat.card (Subtype p) = {x | p x}.ncard from fun _ p => Nat.card_coe_set_eq {x | p x}"

private def colourings := "show ∀ (V : Type) (G : SimpleGraph V) n, G.Colorable n ↔ ∃ c : V → Fin n, ∀ a b, G.Adj a b → c a ≠ c b from " ++
  "fun _ _ _ => ⟨fun ⟨c⟩ => ⟨c, fun _ _ => c.valid⟩, fun ⟨c, h⟩ => ⟨.mk c (h _ _)⟩⟩"

/-- The rules and the library know these better by their names. -/
private def familiar : List Name := [`Filter, `Asymptotics, `Set.Infinite, `Disjoint, `IsSquare, `Squarefree, `Prime, `IsPrimePow, `IsUnit,
  `IsCoprime, `Irrational, `Summable, `Differentiable]

/-- Mathlib's names for compound claims in the terms, such as `Monotone`, and those that they stand for in turn. -/
partial def compoundNotions (terms : Array Expr) (found : Array Name := #[]) : MetaM (Array Name) :=
  (subterms terms).foldlM (init := found) fun found t => do
    let name := headName t
    if found.contains name || familiar.any (·.isPrefixOf name) || (definingLemmas.lookup name).isSome then return found
    unless name.getRoot == `Function || (← libraryOf name) == some `Mathlib do return found
    if ← hidesLogic name then compoundNotions #[(← getConstInfo name).value!] (found.push name) else return found

/-- A graph whose edges can be decided by its name. -/
private def isDecidedGraph (name : Name) : MetaM Bool := do
  unless (← getConstInfo name).type.isAppOf `SimpleGraph do return false
  return (← observing? do synthInstance (← mkAppM ``DecidableRel #[← mkAppM `SimpleGraph.Adj #[mkConst name]])).isSome

/-- All that unfolds a claim to quantifiers and arithmetic, through the user's definitions. -/
def elementaryLaws (claim : Expr) : AutoM (Array String) := do
  let env ← getEnv
  let definitions ← (← definitionsIn #[claim]).filterM fun name => not <$> isDecidedGraph name <&&>
    (not <$> isRecursiveDefinition name <||> pure (isNoncomputable env name) <&&> hasPatterns name)
  let written := (← definitions.mapM (writtenBody ·)).push claim
  let compounds ← compoundNotions written
  let used := (subterms (written ++ (← compounds.mapM fun name => return (← getConstInfo name).value!))).map headName
  let sets := if used.contains `Set || used.any (·.getRoot == `Set) || used.contains `setOf then #[`Set] else #[]
  let notions := (used ++ sets).filterMap ((definingLemmas ++ membershipLemmas ++ dissolvingLemmas).lookup ·)
  -- `mk_iff` gives a structure of claims such a lemma.
  let records ← used.filterM fun name => isRecordOfClaims name <&&> not <$> isOfLibrary name
  let notions := notions.push (records.toList.map fun name => name.getPrefix.str s!"{name.getString!.decapitalize}_iff")
  let library := (← existing notions.toList.flatten.eraseDups).filter fun name => !Linter.isDeprecated env name.toName
  let special := [(`Nat.find, "← Nat.nth_zero_of_exists"), (`Nat.card, subtypeSize), (`orderOf, "orderOf_eq_iff (Nat.succ_pos _)"),
    (`SimpleGraph.Colorable, colourings), (`SimpleGraph.IsBipartite, colourings),
    (``Singleton.singleton, "← Finset.coe_singleton"), (``Insert.insert, "← Finset.coe_insert"), (``Union.union, "← Finset.coe_union")]
  return (← (definitions ++ compounds).mapM (nameText ·)) ++ library ++ distinct ((special.filter (used.contains ·.1)).map (·.2)).toArray

end Prove.Auto
