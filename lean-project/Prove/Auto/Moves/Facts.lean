import Prove.Auto.Moves.Move

/-! Facts about divisors, quotients and powers that linear arithmetic and `grind` do not find. -/

namespace Prove.Auto
open Lean Meta

/-- Whether the claim passes its tests, given the inequalities among the hypotheses. -/
private def likely (claim : Expr) : AutoM Bool := do
  let context ← (← locals).filterM fun x => do
    if ← isProof x then return (comparison? (← typeOf x)).any fun (relation, _, _) => relation == .le || relation == .lt
    return true
  passesTests (← mkForallFVars context claim) 12

private def divisorBounds (formulas : Array Expr) : AutoM (Array String) := do
  (← hypotheses).filterMapM fun h => do
    let some (.dvd, d, n) := comparison? (← typeOf h) | return none
    unless (d.isFVar || n.nat?.isSome) && isNatType (← typeOf d) && !formulas.any (comparison? · == some (.le, d, n)) do return none
    return s!"have : {← termText d} ≤ {← termText n} := Nat.le_of_dvd (by omega) {← termText h}"

/-- Rewrites a quotient or a power that a split by residue has left, or evaluates a division by something larger. -/
private def simplified (formulas : Array Expr) (t : Expr) : AutoM (Option String) := do
  let some (operator, a, b) := operation? t | return none
  if operator == .div && b.nat?.isSome && (subterms #[a]).any (operation? · matches some (.mul, _, _)) then
    return "simp [Nat.mul_add_div] at *"
  if !b.hasFVar then return none
  let type := t.getArg! 0
  if operator == .pow then
    let parts := (subterms #[b]).filterMap fun part => (operation? part).map (·.1)
    if a.hasFVar && !parts.isEmpty then
      return s!"simp [Nat.mul_add_div, {type}.pow_succ, {type}.pow_mul, {type}.mul_pow] at *"
    if parts.contains .mul || parts.contains .pow then
      let laws := distinct #["Nat.pow_add", s!"{type}.pow_add", s!"{type}.pow_mul", "Nat.reducePow"]
      return s!"simp only{bracketed laws} at *"
  unless (operator == .div || operator == .mod) && isNatType type && !formulas.any (·.eq?.any (·.2.1 == t)) do
    return none
  unless ← likely (← mkLT a b) do return none
  let (value, name) ← if operator == .div then pure ("0", "div") else pure (← termText a, "mod")
  return s!"have : {← termText t} = {value} := Nat.{name}_eq_of_lt (by grind)"

/-- The order among powers with one base or one exponent. A numeral added to an exponent is left to `grind`. -/
private def powerOrder (formulas terms : Array Expr) : AutoM (Array String) := do
  if (comparison? formulas[0]!).any fun (relation, _, _) => relation == .eq || relation == .dvd then return #[]
  let powers := distinct <| terms.filterMap fun t => do
    let (.pow, base, exponent) ← operation? t | none
    guard (isNatType (t.getArg! 0) && exponent.hasFVar)
    let exponent := (splitOffset exponent).1
    return (t.appFn!.app exponent, base, exponent)
  let powers := powers.extract 0 4
  let lines ← powers.flatMapM fun (low, a, m) => powers.filterMapM fun (high, b, n) => do
    if (a == b) == (m == n) || formulas.any (comparison? · == some (.le, low, high)) then return none
    unless ← likely (← if a == b then mkLE m n else mkLE a b) do return none
    let proof := if a == b then "Nat.pow_le_pow_right (by omega) (by omega)" else "Nat.pow_le_pow_left (by omega) _"
    return s!"have : {← termText low} ≤ {← termText high} := {proof}"
  return if lines.isEmpty then #[] else #[joined "\n" lines]

def arithmeticFacts : Rule where
  name := `arithmeticFacts
  moves goal := do
    let formulas ← formulas goal
    let terms := (subterms formulas).filter (!·.hasLooseBVars)
    let texts := (← divisorBounds formulas) ++ (← powerOrder formulas terms)
      ++ (← terms.filterMapM (simplified formulas))
    return texts.map (.plain · 0)

end Prove.Auto
