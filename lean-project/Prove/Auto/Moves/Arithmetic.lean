import Prove.Auto.Moves.Move

/-! What `grind` does not know of a division by a term, of a divisor, of a `gcd` and of a power. -/

namespace Prove.Auto
open Lean Meta

/-- Each dividend with its divisor, where that is no numeral. -/
def divisionsIn (terms : Array Expr) : Array (Expr × Expr) := distinct <| terms.filterMap fun t => do
  let (operator, a, b) ← operation? t
  guard ((operator == .div || operator == .mod) && b.hasFVar && !t.hasLooseBVars)
  return (a, b)

/-- `grind` takes no implication as a hint. -/
private def asDisjunction (implication : String) : String := s!"Decidable.not_or_of_imp ({implication})"

/-- Instances, since `grind` finds no good patterns in these lemmas. -/
private partial def divisionLaws (hasDivisors hasGcd : Bool) (a b : Expr) : MetaM (Array String) := do
  let (ab, ba) := (← termsText #[a, b], ← termsText #[b, a])
  if let (some m, some n) := (cast? a, cast? b) then
    let casts ← #["Int.natCast_emod", "Int.natCast_ediv"].mapM fun law => return s!"@{law} {← termsText #[m, n]}"
    return casts ++ (← divisionLaws hasDivisors hasGcd m n)
  unless isNatType (← typeOf a) do
    return #[s!"@Int.mul_ediv_add_emod {ab}", asDisjunction s!"@Int.emod_lt_of_pos {ab}", asDisjunction s!"@Int.emod_nonneg {ab}"]
  let bounds := #[s!"@Nat.mod_lt {ab}", s!"and_imp.2 (@Nat.div_lt_self {ab})"].map asDisjunction
  let divisors := #[s!"@Nat.dvd_iff_mod_eq_zero {ba}", asDisjunction s!"@Nat.div_dvd_of_dvd {ba}"]
  -- A sum or a difference of residues wraps round once at most.
  let wrapped ← if operation? a matches some (.add, _, _) | some (.sub, _, _) then
    pure #[s!"@Nat.mod_eq_of_lt {ab}", s!"@Nat.mod_eq_sub_mod {ab}", s!"@Nat.mod_eq_of_lt {← termsText #[← mkSub a b, b]}"] else pure #[]
  let cancelled ← (operation? a).toArray.filterMapM fun (operator, x, y) => do
    unless operator == .mul && (x == b || y == b) do return none
    if y == b then return s!"@Nat.mul_div_cancel {← termsText #[x, b]}" else return s!"@Nat.mul_div_cancel_left {← termsText #[y, b]}"
  return bounds ++ (wrapped ++ cancelled).map asDisjunction ++ #["div_add_mod", "div_le_self", "div_eq_zero_iff"].map (s!"@Nat.{·} {ab}")
    ++ (if hasDivisors then divisors else #[]) ++ if hasGcd then #[s!"@Nat.gcd_rec {ba}"] else #[]

/-- What takes a product out of the base or the exponent of a power, and a predecessor out of the exponent. -/
private def powerLaws (power : Expr) : MetaM (Array String) := do
  let some (.pow, base, exponent) := operation? power | return #[]
  if power.hasLooseBVars || !exponent.hasFVar then return #[]
  let type := power.getArg! 0
  unless isNatType type do return if base.hasFVar then #["Int.pow_mul", "Int.mul_pow", "Int.pow_add"] else #[]
  let ofBase ← (operation? base).toArray.filterMapM fun (operator, a, b) => do
    if operator == .mul then return some s!"@Nat.mul_pow {← termsText #[a, b, exponent]}" else return none
  let ofExponent ← (((subterms #[exponent]).filter (!·.hasLooseBVars)).filterMap (operation? ·)).filterMapM fun (operator, a, b) => do
    if operator == .mul then return some s!"@Nat.pow_mul' {← termsText #[base, a, b]}"
    unless operator == .sub && b.nat? == some 1 do return none
    return asDisjunction s!"@Nat.pow_pred_mul {← termsText #[base, a]}"
  return ofBase ++ ofExponent

/-- A remainder under a binder has no instances. Its law would send `grind` round in circles with the others. -/
private def divisorLaws (terms : Array Expr) : Array String :=
  if terms.any fun t => t.hasLooseBVars && operation? t matches some (.mod, _, _) then #["→ Nat.le_of_dvd", "= Nat.dvd_iff_mod_eq_zero"]
  else #["→ Nat.le_of_dvd", "→ Nat.dvd_trans", "= Nat.dvd_mod_iff", "← Nat.dvd_add", "Nat.dvd_mul_right", "Nat.dvd_mul_left",
    "← Nat.dvd_mul_left_of_dvd"]

private def gcdLaws : Array String := #["= Nat.gcd_comm", "Nat.gcd_dvd_left", "Nat.gcd_dvd_right", "← Nat.dvd_gcd",
  "Nat.gcd_add_self_right", "Nat.gcd_eq_zero_iff", "Nat.gcd_zero_right"]

/-- Hints for `grind` about the operations among the terms. -/
def arithmeticHints (terms : Array Expr) : MetaM (Array String) := do
  let isOpen (e : Expr) := e.hasFVar || e.hasLooseBVars
  let comparisons := terms.filterMap (comparisonOn? isNatType)
  let exact := comparisons.filter fun (relation, left, right) =>
    relation == .eq && right.nat? == some 0 && (operation? left).any fun (operator, _, d) => operator == .mod && isOpen d
  let hasDivisors := exact.size > 1 || comparisons.any fun (relation, d, _) => relation == .dvd && isOpen d
  let hasGcd := terms.any (·.isAppOf ``Nat.gcd)
  let powers ← terms.flatMapM powerLaws
  let divisions ← ((divisionsIn terms).extract 0 4).flatMapM fun (a, b) => divisionLaws hasDivisors hasGcd a b
  return distinct (divisions ++ powers ++ (if hasDivisors then divisorLaws terms else #[]) ++ if hasGcd then gcdLaws else #[])

end Prove.Auto
