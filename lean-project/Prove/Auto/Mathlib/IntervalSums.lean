import Prove.Auto.Mathlib.ClosedForms

/-! Sums and products over an interval of naturals, written out or in a closed form. -/

namespace Prove.Auto
open Lean Meta

/-- For an interval of naturals that starts at a numeral: that numeral, its upper end, and 1 if the end is inside. -/
def interval? (set : Expr) : Option (Nat × Expr × Nat) :=
  match set.getAppFnArgs with
  | (`Finset.range, #[top]) => some (0, top, 0)
  | (`Finset.Ico, #[.const ``Nat _, _, _, low, top]) => low.nat?.map (·, top, 0)
  | (`Finset.Icc, #[.const ``Nat _, _, _, low, top]) => low.nat?.map (·, top, 1)
  | _ => none

private def lengthOf? (t : Expr) : Option Nat := do
  guard (isBigOperator t)
  let (low, top, inside) ← interval? (t.getArg! 3)
  return (← top.nat?) + inside - low

/-- The lemma that splits the last term off a sum or a product. -/
def lastTermLaw (t : Expr) : String :=
  let set := (headName (t.getArg! 3)).getString!
  if set == "range" then s!"{headName t}_range_succ" else s!"{headName t}_{set}_succ_top (by omega)"

/-- Those for any sum or product. -/
def lastTermLaws : Array String :=
  #["sum", "prod"].flatMap fun operation => #["range_succ", "Icc_succ_top", "Ico_succ_top"].map (s!"Finset.{operation}_{·}")

private def solvedSum (t : Expr) : OptionT AutoM String := do
  let some (low, top, inside) := interval? (t.getArg! 3) | failure
  let (type, isSum, shift) := (t.getArg! 1, t.isAppOf `Finset.sum, low - inside)
  guard ((isNumberType type || isField type) && (lengthOf? t).all (· > if t.hasFVar then 12 else 200))
  let partials : FormM (Array Fraction) :=
    (Array.range' low 10).foldlM (init := #[.ofRat (if isSum then 0 else 1)]) fun values i => do
      if (← get).size > 7 || values.back!.numerator.terms.length > 12 then return values
      let term ← fractionOf (t.appArg!.beta #[mkNatLit i])
      return values.push (if isSum then values.back! + term else values.back! * term)
  let (values, unknowns) ← partials.start
  guard (values.size > 4)
  let some form := formOf (values.extract (inside - low)) ((subterms #[t.appArg!]).filterMap (·.nat?)) | failure
  let (n, key, h) := (← freshName "n", ← freshName "key", ← freshName "h")
  let left ← withLocalDeclD n (mkConst ``Nat) fun n => do
    exactText (mkApp2 t.appFn!.appFn! ((t.getArg! 3).appFn!.app (if shift == 0 then n else mkNatAdd n (mkNatLit shift))) t.appArg!)
  let turning := if shift == 0 then "" else s!"Nat.add_right_comm {n} 1 {shift}, "
  let byPowers := if form.ratio.denominator == 1 then "" else " | (rw [ih]; simp only [div_pow, one_pow]; push_cast; field_simp; ring)"
  let top ← argumentText top
  let use := if shift == 0 then s!"have {h} := {key} {top}"
    else s!"have {h} := {key} ({top} - {shift})\nrw [Nat.sub_add_cancel (by omega)] at {h}"
  return s!"have {key} ({n} : ℕ) : {← form.claim type unknowns left n.toString} := by
  induction {n} with
  | zero => norm_num
  | succ {n} {if byPowers.isEmpty then "_" else "ih"} => rw [{turning}{lastTermLaw t}]; first | omega | ({← byArithmetic type n}){byPowers}
{use}
clear {key}
generalize {← exactText t} = {← freshName "total"} at *"

/-- A closed form for a sum or a product that is too long to write out. -/
def longSums : Rule where
  name := `longSums
  moves goal := do
    let found ← ((← closedSubterms goal).filter isBigOperator).extract 0 3 |>.findSomeM? (solvedSum · |>.run)
    return found.toArray.map (.plain · 0)

/-- Writes out the short sums and products that speak of unknowns. -/
def shortSums : Rule := .normalization `shortSums fun goal => do
  let isShort (t : Expr) := t.hasFVar && (lengthOf? t).any (· ≤ 12)
  let isLong (t : Expr) := isBigOperator t && !(lengthOf? t).any (· ≤ 12)
  let location ← locationOf goal fun p => (subterms #[p]).any isShort && !(subterms #[p]).any isLong
  return location.toArray.map (s!"norm_num{bracketed lastTermLaws}{·}")

/-- After an induction, takes the last term off each sum or product in a field. `simp` would take their terms apart too. -/
def lastTerms (goal : MVarId) : AutoM (Option String) := do
  let hasLastTerm (t : Expr) := isBigOperator t && isField (t.getArg! 1)
    && (interval? (t.getArg! 3)).any fun (_, top, _) => top.hasFVar && (operation? top).any (·.1 == .add)
  unless (← read).definitions.isEmpty && (subterms #[← targetOf goal]).any hasLastTerm do return none
  return (← locationOf goal fun p => (subterms #[p]).any hasLastTerm).map (s!"simp (disch := omega) only{bracketed lastTermLaws}{·}")

end Prove.Auto
