import Prove.Auto.Moves.Move
import Prove.Auto.Algebra.Polynomial

/-! Witnesses that are small linear combinations of those that an induction hypothesis gave. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- The pairs of coefficients up to 4, the smallest first. -/
private def coefficients (signed : Bool) : Array (Int × Int) :=
  let range : Array Int := if signed then #[0, 1, -1, 2, -2, 3, -3, 4, -4] else #[0, 1, 2, 3, 4]
  (range.flatMap fun a => range.map (a, ·)).qsort fun (a, b) (c, d) => a.natAbs + b.natAbs < c.natAbs + d.natAbs

def combinations : Rule where
  name := `combinations
  moves goal := do
    let target ← targetOf goal
    unless target.isAppOf ``Exists do return #[]
    let given := (← numberVariables goal).filter (!mentions target ·)
    let #[a, b] := given | return #[]
    let context ← testableLocals
    prepareReduction
    existsTelescope target fun xs conditions => do
      let (#[x, y], type) := (xs, ← typeOf a) | return #[]
      unless ← #[b, x, y].allM fun e => return (← typeOf e) == type do return #[]
      let some (_, left, right) := (conditions.filterMap comparison?).find? (·.1 == .eq) | return #[]
      let (gap, unknowns) := ((· - ·) <$> read left <*> read right : StateM _ _).run #[x, y, a, b]
      let points := (← solutions context #[] 2000 (wanted := 12)).found.map (·.1)
      let values ← points.filterMapM fun point =>
        evaluate ((unknowns.extract 2).mapM (number <| substitute · context point))
      let value (form : Int × Int) (known : Array Int) := form.1 * known[0]! + form.2 * known[1]!
      let names ← given.mapM (argumentText ·)
      let text (form : Int × Int) := (monomial [0] form.1 + monomial [1] form.2).text names
      let forms := coefficients (!isNatType type)
      if values.size < 2 then return #[]
      for p in forms do
        for q in forms do
          let solves (known : Array Int) := gap.valueAt (#[value p known, value q known] ++ known) == 0
          unless values.all solves do continue
          let passes ← (points.zip values).allM fun (point, known) => do
            let witnesses := #[p, q].map fun form => numeral type (value form known)
            let claim := (mkAndN conditions.toList).replaceFVars xs witnesses
            return (← truthOf (substitute claim context point)) ≥ 0
          if passes then return #[.plain s!"refine ⟨{text p}, {text q}, ?_⟩" 0]
      return #[]

end Prove.Auto
