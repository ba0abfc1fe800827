import Prove.Auto.Mathlib.Approximation

/-!
What rises with its argument. An equation whose one side rises with its only variable has one solution at most, and `gcongr`
shows that it rises.
-/

namespace Prove.Auto
open Lean Meta

/-- Whether the variable stands in an exponent, a range or a function, where polynomial methods do not reach. -/
private def isTranscendental (side : Expr) : Bool :=
  (subterms #[side]).any fun t => t.isApp && t.hasFVar && (anyCast? t).isNone &&
    (anyOperation? t).all fun (operator, _, b) => operator == .pow && b.hasFVar

/-- The comparisons among the hypotheses of such a term in `x` with a closed one: their names, and those two terms. -/
private def sidesIn (x : Expr) : MetaM (Array (String × Expr × Expr)) := do
  (← hypotheses).flatMapM fun h => do
    let some (relation, a, b) := anyComparison? (← typeOf h) | return #[]
    if relation == .ne || relation == .dvd then return #[]
    let sides := #[(a, b), (b, a)].filter fun (side, value) => onlyVariable x side && !value.hasFVar && isTranscendental side
    return sides.map (← termText h, ·)

private def byRising :=
  "by gcongr <;> first | omega | (intros; positivity) | exact Real.rpow_lt_rpow_of_exponent_lt (by norm_num) ‹_› | norm_num"

/-- The least `n` below a million that passes a test, if all greater ones pass too. -/
private def leastPassing (test : Nat → OptionT AutoM Bool) : OptionT AutoM Nat := do
  let mut (low, high) := (0, 1)
  while !(← test high) do
    guard (high < 1000000)
    (low, high) := (high, 2 * high)
  while low + 1 < high do
    let middle := (low + high) / 2
    if ← test middle then high := middle else low := middle
  return high

/-- Bounds a natural number where the side passes the value, from above and from below. -/
def risingBounds : Rule where
  name := `risingBounds
  moves goal := do
    prepareReduction
    let facts ← (← natVariables goal).flatMapM fun x => do
      let (name, low, high) := (← termText x, ← boundsOf x)
      (← sidesIn x).flatMapM fun (_, side, value) => do
        let valueOf (e : Expr) : OptionT AutoM Rat :=
          .mk (bounded 4000 (withTheReader Core.Context ({ · with maxRecDepth := 20000 }) (rational e)))
        let sideAt (n : Nat) := side.replaceFVar x (mkNatLit n)
        let bound (isUpper : Bool) : OptionT AutoM String := do
          let wanted ← valueOf value
          let n ← leastPassing fun n => do
            let found ← valueOf (sideAt n)
            return found > wanted || !isUpper && found == wanted
          guard (if isUpper then high.all (· ≥ (n : Int)) else low.all (· + 4 < (n : Int)))
          let (claim, edge, order) := if isUpper then (s!"{name} < {n}", n, "≤") else (s!"{n - 1} < {name}", n - 1, "≥")
          let term ← exactText (sideAt edge)
          let proof := s!"by_contra! beyond
  have rises : {term} {order} {← exactText side} := {byRising}
  have : {term} {if isUpper then ">" else "<"} {← exactText value} := by first | decide +kernel | norm_num
  linarith"
          guard (← proves s!"(\n  {proof})" (← elaborate claim) 6000)
          return s!": {claim} := by\n  {proof}"
        #[true, false].filterMapM (bound · |>.run)
    if facts.isEmpty then return #[] else return #[.plain (← statements facts) 0]

/-- The target names a real solution. Values above and below it make the side too large and too small. -/
def onlySolution : Rule where
  name := `onlySolution
  moves goal := do
    let some (type, x, solution) := (← targetOf goal).eq? | return #[]
    unless type.isConstOf `Real && x.isFVar && !solution.hasFVar do return #[]
    let h ← freshName "h"
    -- `gcongr` takes long to fail, so it gets only what plainly rises.
    let falls (t : Expr) := [`Int.floor, `Real.sin, `Real.cos, `abs].any t.isAppOf
      || [``HSub.hSub, ``HDiv.hDiv, ``Neg.neg].any t.isAppOf && t.appArg!.hasFVar
    let fits (side value : Expr) : AutoM Bool := return (← (approximateGap (side.replaceFVar x solution) value).run).any (·.abs < 1e-9)
    let equations := ((← formulas goal).filterMap (·.eq?)).flatMap fun (_, a, b) => #[a, b]
    let sides ← (← sidesIn x).filterM fun (_, side, value) =>
      pure (equations.contains side && (side.find? falls).isNone) <&&> fits side value
    sides.mapM fun (given, side, value) => do
      let (term, wanted) := (← exactText (side.replaceFVar x solution), ← exactText value)
      let side ← exactText side
      return .plain s!"suffices {h} : {term} = {wanted} by
  by_contra other
  rcases lt_or_gt_of_ne other with _ | _
  · linarith [{given}, show {side} < {term} {byRising}]
  · linarith [{given}, show {term} < {side} {byRising}]" 0

/-- Compares the values of a function that a hypothesis says is monotone. -/
def monotoneValues : Rule where
  name := `monotoneValues
  moves goal := do
    let terms ← closedSubterms goal
    let facts ← (← hypotheses).flatMapM fun given => do
      let (p, h) := (← typeOf given, ← termText given)
      let isStrict := [`StrictMono, `StrictAnti].any (p.isAppOfArity · 5)
      unless isStrict || [`Monotone, `Antitone].any (p.isAppOfArity · 5) do return #[]
      let f := p.appArg!
      let points := ((terms.filter fun t => t.isApp && t.appFn! == f).map (·.appArg!)).extract 0 4
      let counts := p.isAppOf `StrictMono && isNatType (p.getArg! 0) && isNatType (p.getArg! 1)
      let sizes ← if counts then points.mapM fun a => return s!": {← termText a} ≤ {← termText (f.app a)} := {h}.id_le _" else pure #[]
      (sizes ++ ·) <$> points.flatMapM fun a => (points.erase a).flatMapM fun b => do
        let (x, y) := (← argumentText a, ← argumentText b)
        if ← pure counts <&&> proves "omega" (mkNatLE a b) then
          return #[s!": {y} - {x} + {← termText (f.app a)} ≤ {← termText (f.app b)} := ({h}.add_le_nat _ _).trans_eq (congrArg _ (by omega))"]
        return #[s!":= @{h} {x} {y}"]
    if facts.isEmpty then return #[] else return #[.plain (← statements facts) 0]

end Prove.Auto
