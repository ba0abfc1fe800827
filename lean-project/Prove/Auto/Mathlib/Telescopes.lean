import Prove.Auto.Mathlib.Approximation
import Prove.Auto.Mathlib.IntervalSums
import Prove.Auto.Mathlib.Logarithms

/-!
Real sums and products that telescope, or are bounded by one that does. Each term is compared with the step of a function
`F`, and induction carries that to the whole. This is the stronger claim that a bound by a constant needs.
-/

namespace Prove.Auto
open Lean Meta

/-- A sum or a product of `term k` for `low ≤ k < top + inside`. -/
private structure Series where
  whole : Expr
  low : Nat
  top : Expr
  inside : Nat

namespace Series

private def isSum (series : Series) : Bool := series.whole.isAppOf `Finset.sum

private def term (series : Series) (k : Expr) : Expr := series.whole.appArg!.beta #[k]

private def upTo (series : Series) (top : Expr) : Expr :=
  mkApp2 series.whole.appFn!.appFn! ((series.whole.getArg! 3).appFn!.app top) series.whole.appArg!

/-- What is added on the way from `top = n` to the next. -/
private def after (series : Series) (n : Nat) : OptionT AutoM Float := approximate (series.term (mkNatLit (n + series.inside)))

private def combine (series : Series) (a b : Float) : Float := if series.isSum then a + b else a * b

private def change (series : Series) (f : Expr) (m n : Nat) : OptionT AutoM Float := do
  let (old, new) := (← approximate (f.beta #[mkNatLit m]), ← approximate (f.beta #[mkNatLit n]))
  return if series.isSum then new - old else new / old

private def first (series : Series) : Nat := series.low - series.inside

private def valueAt (series : Series) (top : Nat) : OptionT AutoM Float :=
  let indices := List.range' series.low (top + series.inside - series.low)
  indices.foldlM (init := if series.isSum then 0 else 1) fun value k =>
    series.combine value <$> approximate (series.term (mkNatLit k))

/-- The parts of the term, with its functions applied to them, as candidates for an `F` whose steps are the terms. -/
private def exactForms (series : Series) : AutoM (Array Expr) := withLocalDeclD `k (mkConst ``Nat) fun k => do
  let body := series.term (if series.inside == 0 then k else mkNatAdd k (mkNatLit 1))
  let parts ← (subterms #[series.term k, body]).filterM fun t =>
    pure (mentions t k && !t.hasLooseBVars) <&&> do return (← typeOf t).isConstOf `Real
  let outer := (parts.filter fun t => (headName t).getRoot == `Real).map (·.appFn!)
  let outer := if series.isSum then outer else outer.push (mkConst `Real.log)
  let forms := parts ++ (distinct (outer.filter (!mentions · k))).flatMap fun f => parts.map f.app
  let inverses ← forms.mapM fun t => do mkAppM ``HDiv.hDiv #[← mkNumeral (mkConst `Real) 1, t]
  (distinct (forms ++ inverses)).mapM (mkLambdaFVars #[k] ·)

/-- A multiple of `f`, if its steps are the terms. -/
private def fitted (series : Series) (f : Expr) : OptionT AutoM Expr := do
  let ratio (n : Nat) : OptionT AutoM Rat := do
    .mk (pure (simpleFraction? ((← series.after n) / (← series.change f n (n + 1)))))
  let c ← ratio series.first
  guard (c != 0 && (series.isSum || c == 1))
  for i in [1, 2, 5] do guard ((← ratio (series.first + i)) == c)
  if c == 1 then return f
  lambdaTelescope f fun ks body => do mkLambdaFVars ks (← mkMul (← rationalTerm (mkConst `Real) c) body)

/-- The integrals of the power of `k` that the terms are like, or for terms that fall faster, multiples of them. -/
private def estimates (series : Series) : OptionT AutoM (Array Expr) := do
  let excess (n : Nat) : OptionT AutoM Float := return (← series.after n) - if series.isSum then 0 else 1
  let isSlow := (← excess 60).abs > 1e-9
  let bodies : Array String ← if isSlow then powers excess else do
    let own ← withLocalDeclD `k (mkConst ``Nat) fun k => exactText (series.term k)
    pure (#["-1", "-2", "-3"].map (s!"{·} * ({own}{if series.isSum then "" else " - 1"})"))
  let bodies := if series.isSum then bodies else bodies.flatMap fun f => #[s!"1 + {f}", s!"1 / (1 - {f})"]
  bodies.mapM fun body => elaborate s!"fun k : ℕ => ({body} : ℝ)"
where
  powers (excess : Nat → OptionT AutoM Float) : OptionT AutoM (Array String) := do
    let far := if series.isSum then 1000000 else 3000
    let halves := (2 * ((← excess (2 * far)) / (← excess far)).log2).round + 2
    guard (halves != 0 && halves.abs ≤ 6)
    let c := fractionNear ((← excess far) / far.toFloat.pow (halves / 2 - 1) / (halves / 2)) 3e-3
    let p := halves.abs.toUInt64.toNat
    let power (base : String) := if p % 2 == 0 then powerText base (p / 2) else powerText s!"Real.sqrt {base}" p
    let shifted := #["(k : ℝ)", "(k + 1 : ℝ)", "(k + 1 / 2 : ℝ)", "(k - 1 / 2 : ℝ)", "(k - 1 : ℝ)"].map power
    return (shifted ++ if p == 4 then #["((k : ℝ) * (k + 1))"] else #[]).map (s!"({c}) {if halves > 0 then "*" else "/"} {·}")

/-- States that the whole is `relation` to its value at `start`, changed as `f` changes from there. -/
private def comparing (series : Series) (f : Expr) (start : Nat) (relation : String) : AutoM String := do
  let (name, key, step, h) := (← freshName "n", ← freshName "key", ← freshName "step", ← freshName "h")
  let top ← argumentText series.top
  unless ← proves "omega" (mkNatLE (mkNatLit start) series.top) do return s!"by_cases {h} : {top} < {start}"
  withLocalDeclD name (mkConst ``Nat) fun n => do
    let (plus, minus) := if series.isSum then ("+", "-") else ("*", "/")
    let n := if start == 0 then n else mkNatAdd n (mkNatLit start)
    let next := mkNatAdd n (mkNatLit 1)
    let turning := if start == 0 then "" else s!"Nat.add_right_comm {name} 1 {start}, "
    let use := if start == 0 then top else s!"({top} - {start})\nrw [Nat.sub_add_cancel (show {start} ≤ {top} by omega)] at {h}"
    let origin := s!"{← exactText (series.upTo (mkNatLit start))} {minus} {← exactText (f.beta #[mkNatLit start])}"
    let value ← exactText (series.term (if series.inside == 0 then n else next))
    let (old, new) := (← exactText (f.beta #[n]), ← exactText (f.beta #[next]))
    let laws := bracketed lastTermLaws
    let (signs, carrying) := if series.isSum then ("", s!"linarith only [ih, {step} {name}]")
      else if relation == "=" then ("", s!"rw [ih, mul_assoc, {step}]")
      else (s!" ∧ 0 ≤ {value}", s!"nlinarith only [ih, {step} {name}, show 0 ≤ {origin} by norm_num{laws}]")
    return s!"have {step} ({name} : ℕ) : {old} {plus} {value} {relation} {new}{signs} := ?_
have {key} ({name} : ℕ) : {← exactText (series.upTo n)} {relation} ({origin}) {plus} {old} := by
  induction {name} with
  | zero => norm_num{laws}
  | succ {name} ih => rw [{turning}{lastTermLaw series.whole}]; {carrying}
have {h} := {key} {use}
clear {key} {step}
generalize {← exactText series.whole} = {← freshName "total"} at *
try norm_num{laws} at {h}"

/-- A bound from above if `sign` is 1, or from below, that is closer than `limit` for all values of the top. -/
private def bounding (series : Series) (sign : Float) (limit : Expr) : OptionT AutoM String := do
  let candidates ← series.estimates
  (List.range' series.first 5).firstM fun start => candidates.toList.firstM fun f => do
    for n in [0, 1, 2, 5, 20, 100].map (start + ·) do
      guard (sign * ((← series.change f n (n + 1)) - (← series.after n)) ≥ -1e-14)
    for top in series.top.nat?.elim [start + 1, start + 10, 1000000] ([·]) do
      let bound := series.combine (← series.valueAt start) (← series.change f start top)
      let wanted ← approximate (limit.replace fun t => if t == series.top && t.isFVar then mkNatLit top else none)
      guard (sign * (wanted - bound) ≥ -1e-12)
    series.comparing f start (if sign > 0 then "≤" else "≥")

end Series

def telescopes : Rule where
  name := `telescopes
  moves goal := do
    let closed (t : Expr) := isBigOperator t && (t.getArg! 1).isConstOf `Real && !t.appArg!.hasFVar
    ((← closedSubterms goal).filter closed).filterMapM fun whole => OptionT.run do
      let some (low, top, inside) := interval? (whole.getArg! 3) | failure
      guard (top.nat?.all (· > 12))
      let series : Series := { whole, low, top, inside }
      let exact : OptionT AutoM String := do
        guard ((subterms #[whole]).any fun t => t.isApp && (headName t).getRoot == `Real && t.hasLooseBVars)
        series.comparing (← (← series.exactForms).toList.firstM series.fitted) series.first "="
      let estimated : OptionT AutoM String := do
        let some (relation, a, b) := anyComparison? (← targetOf goal) | failure
        guard ((relation == .le || relation == .lt) && (a == whole || b == whole))
        if a == whole then series.bounding 1 b else series.bounding (-1) a
      return .plain (← exact <|> estimated) 0

end Prove.Auto
