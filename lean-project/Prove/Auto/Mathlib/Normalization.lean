import Prove.Auto.Mathlib.Shape

/-! Steps that lose nothing, and put Mathlib's notions in terms of logic and arithmetic. -/

namespace Prove.Auto
open Lean Meta

/-- By the constant that they take away. -/
private def definingLemmas : List (Name × List Name) := [
  (`Nat.ModEq, [`Nat.ModEq]), (`Int.ModEq, [`Int.ModEq]), (`ExistsUnique, [`ExistsUnique]),
  (`Even, [`Nat.even_iff, `Int.even_iff]), (`Odd, [`Nat.odd_iff, `Int.odd_iff]),
  (`IsLeast, [`IsLeast, `mem_lowerBounds]), (`IsGreatest, [`IsGreatest, `mem_upperBounds]),
  (`lowerBounds, [`mem_lowerBounds]), (`upperBounds, [`mem_upperBounds]), (`Nat.find, [`Nat.find_eq_iff]),
  (`Equiv.toFun, [`Equiv.toFun_as_coe]), (`Equiv.invFun, [`Equiv.invFun_as_coe]),
  (`Equiv.symm, [`Equiv.apply_symm_apply, `Equiv.symm_apply_apply, `Equiv.symm_apply_eq, `Equiv.eq_symm_apply]),
  (`List.Pairwise, [`List.pairwise_cons, `List.forall_mem_cons, `List.not_mem_nil, `List.Pairwise.nil,
    `false_imp_iff, `implies_true, `and_true])]

/-- By the constant at the head of the set. -/
private def membershipLemmas : List (Name × List Name) := [
  (`setOf, [`Set.mem_setOf_eq]), (`Set.ofPred, [`Set.mem_ofPred_eq]), (`Set.range, [`Set.mem_range]),
  (`Set.image, [`Set.mem_image]), (`Set.preimage, [`Set.mem_preimage]), (`Set.Icc, [`Set.mem_Icc]),
  (`Set.Ico, [`Set.mem_Ico]), (`Set.Ioc, [`Set.mem_Ioc]), (`Set.Ioo, [`Set.mem_Ioo]), (`Set.Ici, [`Set.mem_Ici]),
  (`Set.Ioi, [`Set.mem_Ioi]), (`Inter.inter, [`Set.mem_inter_iff]), (`Union.union, [`Set.mem_union]),
  (`SDiff.sdiff, [`Set.mem_diff]), (`Insert.insert, [`Set.mem_insert_iff]),
  (`Singleton.singleton, [`Set.mem_singleton_iff])]

private def definingLemmasIn (formula : Expr) : List Name :=
  (subterms #[formula]).toList.flatMap fun t =>
    if t.isAppOfArity ``Membership.mem 5 && (t.getArg! 1).isAppOf `Set then
      (membershipLemmas.lookup (headName (t.getArg! 3))).getD []
    else (definingLemmas.lookup (headName t)).getD []

private def unfoldNotions (goal : MVarId) : AutoM (Option String) := do
  let some location ← locationOf goal (fun p => !(definingLemmasIn p).isEmpty) | return none
  return s!"simp only{bracketed (← existing ((← formulas goal).toList.flatMap definingLemmasIn).eraseDups)}{location}"

/-- Replaces a function or a set by what a hypothesis says it is at every point. -/
private def substitutions : AutoM (Array String) := do
  (← hypotheses).filterMapM fun h => do forallTelescope (← typeOf h) fun xs body => do
    let name ← termText h
    if let some (left, right) := body.iff? then
      let isSet := left.isAppOfArity ``Membership.mem 5 && (left.getArg! 1).isAppOf `Set && xs == #[left.appArg!]
      if isSet && (left.getArg! 3).isFVar && !mentions right (left.getArg! 3) then
        let set ← termText (left.getArg! 3)
        return s!"obtain rfl : {set} = \{{← termText xs[0]!} | {← termText right}} := Set.ext {name}\nclear {name}"
    let some (_, left, right) := body.eq? | return none
    let f := left.getAppFn
    unless f.isFVar && left.getAppArgs == xs && !mentions right f && (xs.size == 1 || xs.size == 2) do return none
    let extensionality := if xs.size == 1 then "funext" else "funext₂"
    return s!"obtain rfl : {← termText f} = _ := {extensionality} {name}\nclear {name}\ntry beta_reduce at *"

/-- Moves casts down to the variables. -/
private def pushCasts (goal : MVarId) : AutoM (Option String) := do
  let pushable (t : Expr) := (anyCast? t).any fun inner =>
    inner.int?.isSome || (anyCast? inner).isSome || (anyOperation? inner).any fun (operator, _, _) =>
      operator == .add || operator == .mul || operator == .pow
  return (← locationOf goal fun p => (subterms #[p]).any pushable).map ("push_cast" ++ ·)

private def listedMembers (goal : MVarId) : AutoM (Array String) := do
  let target ← targetOf goal
  let isListed := target.isAppOfArity ``Membership.mem 5 && target.appArg!.isFVar && (target.getArg! 1).isAppOf `Finset
  return if isListed then #["simp only [Finset.mem_insert, Finset.mem_singleton]"] else #[]

def mathlibNormalizations : Array Rule := #[
  .normalization `listedMembers listedMembers, .normalization `substitutions fun _ => substitutions,
  .normalization `notions (Option.toArray <$> unfoldNotions ·), .normalization `pushCasts (Option.toArray <$> pushCasts ·)]

def conjunctions : Rule :=
  .normalization `conjunctions fun goal => return if (← targetOf goal).isAppOf ``And then #["and_intros"] else #[]

end Prove.Auto
