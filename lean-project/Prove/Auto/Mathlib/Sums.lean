import Prove.Auto.Mathlib.Shape

/-! What is known of sums of unknown terms, and of sequences whose terms cannot be computed. -/

namespace Prove.Auto
open Lean Meta

/-- The numerals that bound the terms of a sum give bounds on it. So do the triangle and Cauchy-Schwarz inequalities. -/
def sumBounds : Rule where
  name := `sumBounds
  moves goal := do
    let sums := (← closedSubterms goal).filter fun t =>
      t.isAppOf `Finset.sum && isBigOperator t && t.appArg!.isLambda && t.appArg!.hasFVar && isOrderedField (t.getArg! 1)
    if sums.isEmpty then return #[]
    let universal ← (← hypotheses).filterM fun h => return (← typeOf h).isForall
    let numerals := distinct (#[0] ++ (subterms (← universal.mapM (typeOf ·))).filterMap (·.nat?))
    let facts ← (sums.extract 0 3).flatMapM fun sum => withLocalDeclD `i (sum.getArg! 0) fun i => do
      let (set, term, f) := (← exactText (sum.getArg! 3), sum.appArg!.beta #[i], ← exactText sum.appArg!)
      let member ← mkAppM ``Membership.mem #[sum.getArg! 3, i]
      let bounds ← (numerals.extract 0 3).flatMapM fun c => #[true, false].filterMapM fun isUpper => do
        let bound ← mkNumeral (sum.getArg! 1) c
        let claim ← mkForallFVars #[i] (← mkArrow member (← if isUpper then mkLE term bound else mkLE bound term))
        let law := if isUpper then "sum_le_card_nsmul" else "card_nsmul_le_sum"
        return (← #["(intros; positivity)", "grind"].findM? (proves · claim 300)).map (s!"Finset.{law} {set} {f} {c} (by {·})")
      let factors := (anyOperation? term).filter (·.1 == .mul)
      let products ← factors.toArray.mapM fun (_, a, b) =>
        return s!"Finset.sum_mul_sq_le_sq_mul_sq {set} {← exactText (← mkLambdaFVars #[i] a)} {← exactText (← mkLambdaFVars #[i] b)}"
      let hasSquares := sums.any fun other => (anyOperation? (other.appArg!.beta #[i])).any fun (operator, a, _) => operator == .pow && a == term
      let hasAbsolute := sums.any fun other => (other.appArg!.beta #[i]).isAppOf `abs && (other.appArg!.beta #[i]).appArg! == term
      return bounds ++ products ++ (if hasSquares then #[s!"sq_sum_le_card_mul_sum_sq (s := {set}) (f := {f})"] else #[])
        ++ if hasAbsolute then #[s!"Finset.abs_sum_le_sum_abs {f} {set}"] else #[]
    if facts.isEmpty then return #[]
    let stating := facts.map (s!"have termwise := {·}\ntry simp only [nsmul_eq_mul, Finset.card_range, Nat.card_Icc, Nat.add_sub_cancel] at termwise")
    return #[.plain (joined "\n" stating) 0]

/-- Induction along a recurrence in a field. The step gets that the last term is positive, if the recurrence keeps it so. -/
def recurrenceSteps : Rule where
  name := `recurrenceSteps
  moves goal := do
    let target ← targetOf goal
    (← hypotheses).filterMapM fun given => OptionT.run do
      let .forallE _ (.const ``Nat _) body _ ← typeOf given | failure
      let some (type, .app f next, _) := body.eq? | failure
      guard (isOrderedField type && f.isFVar && next == mkNatAdd (.bvar 0) (mkNatLit 1))
      let some n := (← natVariables goal).find? fun n => (f.app n).occurs target | failure
      let (h, name, positive) := (← termText given, ← termText n, ← freshName "positive")
      let signs := s!"intro n; induction n <;> first | linarith | (rw [{h}]; positivity)"
      let claim := s!"∀ n, 0 < {← termText f} n"
      let (opening, using_) := if ← proves signs (← elaborate claim) 2000
        then (s!"have {positive} : {claim} := by {signs}\n", s!"; replace {positive} := {positive} {name}") else ("", "")
      return .plain s!"{opening}induction {name}
case' succ {name} _ => simp only [{h}]{using_}
all_goals clear {h}" 0

/-- A sum or a product that the target shares with a comparison is one more unknown, as in the step of an induction. -/
def namedSums : Rule := .normalization `namedSums fun goal => do
  let comparisons := ((← formulas goal).extract 1).filter (comparisonOn? isField · |>.isSome)
  let shared := (subterms #[← targetOf goal]).filter fun t =>
    isBigOperator t && !t.hasLooseBVars && isField (t.getArg! 1) && comparisons.any t.occurs
  let #[t] := shared | return #[]
  if (← closedSubterms goal).any fun other => isBigOperator other && other != t then return #[]
  let (text, zero) := (← exactText t, ← zeroOf t)
  let sign ← [("<", mkLT), ("≤", mkLE)].findM? fun (_, order) => pure (isOrderedField (t.getArg! 1)) <&&> do proves "positivity" (← order zero t)
  return #[s!"{(sign.map (s!"have : 0 {·.1} {text} := by positivity\n")).getD ""}generalize {text} = {← freshName "total"} at *"]

/-- The value of a geometric series. -/
def geometricSeries : Rule := .normalization `geometricSeries fun goal => do
  let location ← locationOf goal (·.getUsedConstants.contains `tsum)
  return location.toArray.map fun location => s!"try simp only [_root_.tsum_mul_left, _root_.tsum_mul_right]{location}
rw [tsum_geometric_of_abs_lt_one (abs_lt.2 ⟨by linarith, by linarith⟩)]{location}"

end Prove.Auto
