import Prove.Auto.Moves.Recursion

/-! A sorted list of numbers is known by its elements. -/

namespace Prove.Auto
open Lean Meta

/-- That the lists are sorted by `below`, if tests bear that out. -/
private def areSorted (below : Expr → Expr → MetaM Expr) (element : Expr) (lists : Array Expr) : AutoM Bool := do
  let order ← withLocalDeclsDND #[(`a, element), (`b, element)] fun xs => do mkLambdaFVars xs (← below xs[0]! xs[1]!)
  lists.allM fun list => do
    let statement ← mkForallFVars (← testableLocals) (← mkAppM ``List.Pairwise #[order, list])
    verdictOn statement 1000 (passesTests statement 30)

private def noDuplicates := "refine List.Pairwise.imp (R := (· < ·)) (by omega) ?_"

/-- Lean's library has this only for permutations. -/
private def sameElements (element : Expr) := s!"have rising (l m : List {element}) (hl : l.Pairwise (· < ·)) (hm : m.Pairwise (· < ·))
    (same : ∀ x, x ∈ l ↔ x ∈ m) : l = m :=
  ((List.perm_ext_iff_of_nodup (hl.imp (by omega)) (hm.imp (by omega))).2 same).eq_of_pairwise (by omega) hl hm
apply rising <;> clear rising"

/-- Two sorted lists are equal if they have the same elements, and a list that rises has no duplicates. -/
def sortedLists : Rule where
  name := `sortedLists
  guide := .tests
  moves goal := do
    let target ← targetOf goal
    let lists := if target.isEq then target.getAppArgs.extract 1 else if target.isAppOf ``List.Nodup then #[target.appArg!] else #[]
    unless ← pure (!lists.isEmpty && lists.all (·.hasFVar)) <&&> recurses lists do return #[]
    let some element := ((← whnfR (← typeOf lists[0]!)).app1? ``List).filter isNumberType | return #[]
    if ← areSorted mkLT element lists then return #[.rewriting (if target.isEq then sameElements element else noDuplicates) 0]
    unless ← pure target.isEq <&&> areSorted mkLE element lists do return #[]
    return #[.rewriting "refine List.Perm.eq_of_pairwise (le := (· ≤ ·)) (by omega) ?_ ?_ ?_" 1]

end Prove.Auto
