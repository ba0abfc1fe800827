import Prove.Auto.Mathlib.Shape
import Prove.Auto.Algebra.Polynomial

/-! Equations in whole numbers that have no solution modulo a small number. Their unknowns may stand in exponents. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- Whether the polynomial is a multiple of `modulus` at some point that extends `point` by one of each of the choices. -/
private def hasRoot (p : Polynomial) (modulus : Nat) (point : Array Int) : List (List Nat) → Bool
  | [] => p.valueAt point % modulus == 0
  | values :: rest => values.any fun (r : Nat) => hasRoot p modulus (point.push r) rest

/-- The remainders of `base ^ n` from `n = start` on. -/
private def powersModulo (base start modulus : Nat) : List Nat :=
  (modulus.fold (init := [base ^ start % modulus]) fun _ _ all => all.head! * base % modulus :: all).eraseDups

private def moduli : List Nat := [2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 19, 24, 25, 27, 32, 63, 64, 65, 73, 80, 91]

def obstructions : Rule where
  name := `obstructions
  moves _ := do
    (← hypotheses).filterMapM fun given => OptionT.run do
      let some (.eq, a, b) := comparison? (← typeOf given) | failure
      let (gap, unknowns) := ((· - ·) <$> read a <*> read b : StateM _ _).run #[]
      -- For a power of a numeral: that numeral, the exponent and its least value.
      let powers : Array (Option (Nat × Expr × Nat)) ← unknowns.mapM fun u => do
        if u.isFVar then return none
        let some (.pow, base, n) := operation? u | failure
        let some base := base.nat? | failure
        let start ← OptionT.lift ([6, 5, 4, 3, 2, 1].findM? fun k => proves "omega" (mkNatLE (mkNatLit k) n))
        return some (base, n, start.getD 0)
      guard (gap.degree > 1 || powers.any (·.isSome))
      let valuesModulo (m : Nat) := powers.toList.map (·.elim (List.range m) fun (base, _, start) => powersModulo base start m)
      let isObstacle (m : Nat) := (valuesModulo m).foldl (· * ·.length) 1 ≤ 750 && !hasRoot gap m #[] (valuesModulo m)
      let some m := moduli.find? isObstacle | failure
      let (h, type) := (← freshName "h", ← termText (← typeOf a))
      let residues ← (unknowns.zip powers).mapM fun (x, power) => do
        let some (base, n, start) := power | return s!"generalize ({← termText x} : ZMod {m}) = r; revert r"
        let values := s!"({powersModulo base start m} : List (ZMod {m}))"
        let step := s!"fun _ _ ih => (by decide +kernel : ∀ r ∈ {values}, r * {base} ∈ {values}) _ ih"
        return s!"have among : ∀ n ≥ {start}, ({base} : ZMod {m}) ^ n ∈ {values} := Nat.le_induction (by decide +kernel) {step}
replace among := among {← argumentText n} (by omega)
revert among; generalize ({base} : ZMod {m}) ^ {← argumentText n} = r; revert r"
      return .plain s!"have {h} := congrArg (fun n : {type} => (n : ZMod {m})) {← termText given}
push_cast{if powers.any (·.isSome) then " [pow_add]" else ""} at {h}
refine absurd {h} ?_
{joined "\n" residues}
decide +kernel" 0

end Prove.Auto
