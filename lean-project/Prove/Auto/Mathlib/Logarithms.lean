import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Fraction

/-! Logarithms and real powers. Both are taken apart until the only numerals under them are primes. -/

namespace Prove.Auto
open Lean Meta

/-- Primes with their exponents. A factor that has no small prime counts as one. -/
partial def primeFactors (n : Nat) (p := 2) : List (Nat × Nat) :=
  if n ≤ 1 then [] else if p * p > n || p > 2000 then [(n, 1)] else if n % p != 0 then primeFactors n (p + 1) else
    match primeFactors (n / p) p with
    | (q, e) :: rest => if q == p then (p, e + 1) :: rest else (p, 1) :: (q, e) :: rest
    | [] => [(p, 1)]

def powerText (base : String) (exponent : Nat) : String := if exponent == 1 then base else s!"{base} ^ {exponent}"

/-- What is left of a term when its products, quotients, powers and roots are taken apart. -/
private partial def factorsOf (e : Expr) : Array Expr :=
  match anyOperation? e with
  | some (.mul, a, b) | some (.div, a, b) => factorsOf a ++ factorsOf b
  | some (.pow, a, _) => factorsOf a
  | _ => if e.isAppOfArity `Real.sqrt 1 || e.isAppOfArity ``Inv.inv 3 then factorsOf e.appArg! else #[e]

def bySigns : String := "first | positivity | assumption | linarith | (apply ne_of_gt; linarith)"

/-- The call of `simp` that takes apart the logarithms of these terms. -/
def expansion (arguments : Array Expr) : MetaM String := do
  let numerals := (distinct ((arguments.flatMap factorsOf).filterMap (·.nat?))).filterMap fun n =>
    let factors := (primeFactors n).toArray.map fun (p, e) => powerText (toString p) e
    if n < 2 || factors == #[toString n] then none
    else some s!"show Real.log {n} = Real.log ({joined " * " factors}) by norm_num"
  let laws ← existing [`Real.logb, `Real.log_mul, `Real.log_div, `Real.log_inv, `Real.log_pow, `Real.log_rpow,
    `Real.log_sqrt, `Real.log_exp, `Real.log_one, `Nat.cast_ofNat]
  return s!"simp (disch := {bySigns}) only{bracketed (laws ++ numerals)}"

/-- The tactic that turns an equation between positive terms into that between their logarithms. -/
def byLogarithms : String := s!"refine Real.log_injOn_pos (Set.mem_Ioi.2 (by {bySigns})) (Set.mem_Ioi.2 (by {bySigns})) ?_"

def logarithms : Rule where
  name := `logarithms
  moves goal := do
    let argumentsIn (formulas : Array Expr) := (subterms formulas).flatMap fun t =>
      if t.isAppOf `Real.log || t.isAppOf `Real.logb then t.getAppArgs else #[]
    let some location ← locationOf goal fun p => !(argumentsIn #[p]).isEmpty | return #[]
    return #[.plain ((← expansion (argumentsIn (← formulas goal))) ++ location) 0]

private def isExponential (t : Expr) : Bool := (realPower? t).any (·.2.hasFVar) || t.isAppOfArity `Real.exp 1

/-- The equivalence that takes logarithms of a comparison between positive products. -/
private def logarithmLaw (p : Expr) : OptionT AutoM String := do
  let some (relation, a, b) := comparisonOn? (·.isConstOf `Real) p | failure
  let factors := factorsOf a ++ factorsOf b
  guard (relation != .ne && !p.isAppOf ``Not)
  guard (factors.all fun t => isExponential t || (anyOperation? t).isNone && (t.find? isExponential).isNone)
  let signs ← #[a, b].mapM fun side => do
    return s!"(show 0 < {← exactText side} by {← OptionT.mk (tacticFor (← mkLT (← zeroOf side) side))})"
  let law := match relation with
    | .eq => "Real.log_injOn_pos.eq_iff" | .le => "Real.log_le_log_iff" | _ => "Real.log_lt_log_iff"
  return s!"{law} {joined " " signs}"

/-- Brings unknowns down from exponents. That costs something if it parts them from powers that have to stay. -/
def takingLogarithms : Rule where
  name := `takingLogarithms
  moves goal := do
    let places := (← (← hypotheses).mapM fun h => return (← typeOf h, s!" at {← termText h}")).push (← targetOf goal, "")
    let places := places.filter fun (p, _) => (p.find? isExponential).isSome && !(anyComparison? p).any (·.2.1.nat? == some 0)
    let lines ← places.filterMapM fun (p, location) => do
      let turning := if p.isAppOf ``GE.ge then "ge_iff_le, " else if p.isAppOf ``GT.gt then "gt_iff_lt, " else ""
      return (← (logarithmLaw p).run).map (s!"rw [{turning}← {·}]{location}")
    return if lines.isEmpty then #[] else #[.plain (joined "\n" lines) (lines.size != places.size).toNat]

/-- `c ^ (a * x + b)` in terms of the powers `p ^ x` of primes, with its proof. None if it is such a power. -/
private def byPrimePowers (t : Expr) : Option (AutoM String) := do
  let (base, exponent) ← realPower? t
  let c ← base.nat?.filter (· > 1)
  let (⟨linear, 1⟩, #[x]) := (Fraction.read exponent).run #[] | none
  guard (linear.degree == 1 && (linear.coefficient []).natAbs ≤ 20 && (exponent != x || primeFactors c != [(c, 1)]))
  return do
    let (a, b, name) := (linear.coefficient [0], linear.coefficient [], ← typedText x)
    let powers := (primeFactors c).map fun (p, e) => s!" {if a < 0 then "/" else "*"} {powerText s!"({p} ^ {name})" (a.natAbs * e)}"
    let proof := s!"{byLogarithms}; {← expansion #[base, mkNatLit (c ^ b.natAbs)]} <;> ring1"
    return s!"show {← exactText t} = {(c : Rat) ^ b}{String.join powers} by {proof}"

/-- Takes sums and whole numbers out of real exponents. The powers of numerals have a rule of their own. -/
def realPowers : Rule where
  name := `realPowers
  moves goal := do
    let hasLaw (t : Expr) := (realPower? t).any fun (base, exponent) => exponent.nat?.isSome || exponent.isAppOf `Nat.cast
      || base.nat?.isNone && (anyOperation? exponent).any fun (operator, _) => operator == .add || operator == .sub
    let some location ← locationOf goal fun p => (subterms #[p]).any hasLaw | return #[]
    let laws ← existing [`Real.rpow_add, `Real.rpow_sub, `Real.rpow_natCast, `Real.rpow_ofNat, `Real.rpow_one, `Real.rpow_zero]
    return #[.plain s!"simp (disch := positivity) only{bracketed laws}{location}" 0]

/-- Makes polynomials of sums of powers such as `4 ^ x` and `2 ^ (x + 3)`. -/
def primePowers : Rule where
  name := `primePowers
  moves goal := do
    let equations ← ((← closedSubterms goal).filterMap byPrimePowers).mapM (·)
    let some location ← locationOf goal fun p => (subterms #[p]).any (byPrimePowers · |>.isSome) | return #[]
    return if equations.isEmpty then #[] else #[.plain s!"simp only{bracketed equations}{location}" 0]

/-- A target that lists values of unknowns which stand under logarithms is restated for the logarithms. -/
def logarithmicTargets : Rule where
  name := `logarithmicTargets
  moves goal := do
    let arguments := ((← closedSubterms goal).filterMap (·.app1? `Real.log)).filter (·.hasFVar)
    let equations := (subterms #[← targetOf goal]).filter fun p => !p.hasLooseBVars && p.eq?.any fun (_, a, b) =>
      a.hasFVar && (factorsOf a ++ factorsOf b).all fun factor => factor.nat?.isSome || arguments.contains factor
    let laws ← equations.filterMapM (logarithmLaw · |>.run)
    return if laws.isEmpty then #[] else #[.plain s!"rw{bracketed (laws.map ("← " ++ ·))}" 0]

end Prove.Auto
