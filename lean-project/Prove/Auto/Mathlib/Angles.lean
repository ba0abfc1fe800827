import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.ClosedForm

/-! Sines and cosines. Those of rational multiples of `π` are polynomials in the cosine of one small angle. -/

namespace Prove.Auto
open Lean Meta

private def isTrigonometric (t : Expr) : Bool := [`Real.sin, `Real.cos, `Real.tan].any (t.isAppOfArity · 1)

/-- The angle of a sine, a cosine or a tangent, in units of `π`. -/
private def angleOf? (t : Expr) : Option Rat := do
  guard (isTrigonometric t)
  let (angle, unknowns) := (Fraction.read t.appArg!).run #[mkConst `Real.pi]
  guard (unknowns.size == 1 && angle.numerator.terms.all (·.1 == [0]))
  return angle.coefficient [0]

/-- By `d`, the cosine of `π / d`. -/
private def knownCosines : List (Nat × String) := [(2, "two"), (3, "three"), (4, "four"), (6, "six")]

/-- Facts that settle `c k = cos (k * π / n)` up to `n / 2`: the recurrence, the symmetry, and the size of the first. -/
private def recurrenceFacts (c h : Name) (n : Nat) : Array String :=
  let steps := (Array.range ((n + 1) / 2 - 1)).map fun k => s!":= recurrence {k} {k + 1} {k + 2} (by norm_num) (by norm_num)"
  steps ++ #[s!": {c} {(n + 1) / 2} = -{c} {n / 2} := by rw [{h}, {h}, ← Real.cos_pi_sub]; ring_nf",
    s!": 1 / 2 < {c} 1 := by\n  rw [{h}, ← Real.cos_pi_div_three]\n  apply Real.cos_lt_cos_of_nonneg_of_le_pi <;> linarith [Real.pi_pos]",
    s!": {c} 1 + {n % 2} ≠ 0 ∧ 2 * {c} 1 ≠ 1 := by constructor <;> intro <;> linarith"]

def angles : Rule := .normalization `angles fun goal => do
  let terms := (← closedSubterms goal).filterMap fun t => (angleOf? t).map (t, ·)
  let some location ← locationOf goal fun p => terms.any (·.1.occurs p) | return #[]
  if terms.any (·.1.isAppOf `Real.tan) then return #[s!"simp only [Real.tan_eq_sin_div_cos]{location}"]
  let cosines := terms.map fun (t, q) => (t, if t.isAppOf `Real.sin then 1 / 2 - q else q)
  let n := cosines.foldl (Nat.lcm · ·.2.den) 1
  if n > 24 then return #[]
  let (c, h) := (← freshName "c", ← freshName "cosine")
  let equations ← cosines.mapM fun (t, q) => do
    let nearest := (q + 1 / 2).floor
    let rest := (q - nearest) * n
    let opening := if t.isAppOf `Real.sin then "← Real.cos_pi_div_two_sub, " else ""
    let turning := if rest < 0 then ", ← Real.cos_neg" else ""
    let proof := s!"rw [{h}, {opening}← Real.cos_add_int_mul_pi _ ({nearest}){turning}]; congr 1; push_cast; ring"
    return s!"show {← exactText t} = (-1) ^ ({nearest} : ℤ) * {c} {rest.num.natAbs} by {proof}"
  let values := (knownCosines.filter (n % ·.1 == 0)).toArray.map fun (d, name) =>
    s!":= ({h} {n / d}).trans ((congrArg _ (by ring)).trans Real.cos_pi_div_{name})"
  let isKnown := cosines.all fun (_, q) => q.den == 1 || (knownCosines.lookup q.den).isSome
  let facts := #[s!": {c} 0 = 1 := by simp [{h}]"] ++ values ++ if isKnown then #[] else recurrenceFacts c h n
  let recurrence := if isKnown then "" else s!"have recurrence (i j k : ℝ) (below : i = j - 1) (above : k = j + 1) : {c} k = 2 * {c} 1 * {c} j - {c} i := by
  simp only [{h}, below, above, _root_.add_mul, _root_.sub_mul, _root_.add_div, _root_.sub_div, Real.cos_add, Real.cos_sub]
  ring
"
  return #[s!"obtain ⟨{c}, {h}⟩ : ∃ c : ℝ → ℝ, ∀ k, c k = Real.cos (k * Real.pi / {n}) := ⟨_, fun _ => rfl⟩
simp only{bracketed equations}{location}
{recurrence}{← statements facts}
clear {h}{if isKnown then "" else " recurrence"}
try norm_num1{location}"]

/-- Leaves only the sines and cosines of the simplest angles. -/
def trigonometry : Rule where
  name := `trigonometry
  moves goal := do
    let isCompound (t : Expr) := isTrigonometric t && (t.isAppOf `Real.tan || !t.appArg!.isFVar)
    let some location ← locationOf goal fun p => (subterms #[p]).any isCompound | return #[]
    let laws := ["add", "sub", "neg", "two_mul", "three_mul", "zero"]
    let names := laws.flatMap fun law => [s!"Real.sin_{law}".toName, s!"Real.cos_{law}".toName]
    let multiples ← ((← closedSubterms goal).filter isTrigonometric).filterMapM fun t => OptionT.run do
      let some (.mul, n, x) := anyOperation? t.appArg! | failure
      let some n := n.nat?.filter fun n => 3 < n && n ≤ 8 | failure
      let (f, x) := (headName t, ← exactText x)
      return s!"show {← exactText t} = {f} (3 * {x} + {if n < 7 then "" else s!"3 * {x} + "}{(n - 1) % 3 + 1} * {x}) by ring_nf"
    let laws ← existing (`Real.tan_eq_sin_div_cos :: `one_mul :: names)
    return #[.plain s!"simp only{bracketed (multiples ++ laws)}{location}" 0]

/-- An angle between the right bounds is known by its cosine or its sine. -/
def inverseAngles : Rule where
  name := `inverseAngles
  moves goal := do
    let some (_, x, angle) := (← targetOf goal).eq? | return #[]
    unless x.isFVar && angle.getUsedConstants.contains `Real.pi do return #[]
    unless (← closedSubterms goal).any fun t => isTrigonometric t && mentions t x do return #[]
    let inside := "(by constructor <;> linarith [Real.pi_pos])"
    return #["cos", "sin"].map (.plain s!"refine Real.injOn_{·} {inside} {inside} ?_" 0)

end Prove.Auto
