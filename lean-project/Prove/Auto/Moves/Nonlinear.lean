import Prove.Auto.Moves.Move
import Prove.Auto.Algebra.Simplex
import Prove.Auto.Algebra.Squares

/-!
Nonlinear inequalities over `Nat` and `Int`. Among squares and products of what is known to be nonnegative, linear
programming finds the few that make the goal linear, and they become hints.
-/

namespace Prove.Auto
open Lean Meta Polynomial

/-- A polynomial that is nonnegative. -/
private structure Fact where
  value : Polynomial
  /-- A proof that it is, if linear arithmetic does not see that. -/
  proof : Option String := none
  /-- It uses the negated goal. -/
  contrary : Bool := false
  deriving Inhabited

private def factsOf (p : Expr) (contrary : Bool) : StateM (Array Expr) (Array Fact) := do
  let some (relation, a, b) := comparison? p | return #[]
  if relation == .ne || relation == .dvd then return #[]
  let gap := (← read b) - (← read a)
  let values := match relation with | .le => #[gap] | .lt => #[gap - constant 1] | _ => #[gap, -gap]
  return values.map ({ value := ·, contrary })

private def hints (known : Array Fact) (names : Array String) (degree : Nat) : Array Fact :=
  let nonneg (fact : Fact) : String :=
    let tactic := if fact.value.degree > 1 || names.any (·.contains '^') then "grind" else "omega"
    fact.proof.getD s!"show (0 : Int) ≤ {fact.value.text names} by {tactic}"
  let times (a b : Fact) : Option Fact := do
    guard (0 < a.value.degree && 0 < b.value.degree && a.value.degree + b.value.degree ≤ degree)
    return ⟨a.value * b.value, s!"Int.mul_nonneg ({nonneg a}) ({nonneg b})", a.contrary || b.contrary⟩
  let squares := (squareRoots (known.map (·.value)) names.size degree).map fun root =>
    -- Older releases of Lean have no lemma that says so directly.
    let proof := s!"Int.le_trans (Int.natCast_nonneg _) (Int.le_of_eq (@Int.natAbs_mul_self ({root.text names})))"
    ({ value := root * root, proof } : Fact)
  let products := known.zipIdx.flatMap fun (a, i) => (known.extract 0 (i + 1)).filterMap (times a)
  let simple := known.filter (·.value.degree == 1)
  squares ++ products ++ (squares ++ products).flatMap fun a => simple.filterMap (times a)

/-- What linear arithmetic knows of a maximum, a minimum, a difference of naturals or a quotient by a numeral. -/
private def boundsOn (t : Expr) : AutoM (Array Expr) := do
  if t.hasLooseBVars || !t.hasFVar then return #[]
  if t.isAppOfArity ``Max.max 4 then return ← #[t.appFn!.appArg!, t.appArg!].mapM (mkLE · t)
  if t.isAppOfArity ``Min.min 4 then return ← #[t.appFn!.appArg!, t.appArg!].mapM (mkLE t ·)
  let some (operator, a, b) := operation? t | return #[]
  if isNatSubtraction t then
    if ← proves "omega" (← mkLE b a) 100 then return #[← mkEq a (← mkAdd t b)]
    return #[← mkLE a (← mkAdd t b), ← mkLE t a]
  unless operator == .div && b.nat?.any (· > 0) do return #[]
  return #[← mkLE (← mkMul b t) a, ← mkLT a (← mkAdd (← mkMul b t) b)]

/-- Tactics after which the target, the first of the formulas, follows from the others by linear arithmetic. -/
def nonlinearHints (formulas : Array Expr) (extraDegree : Nat) : AutoM (Option (Array String)) := do
  let claims := formulas ++ (← (subterms formulas).flatMapM (boundsOn ·))
  let reading := claims.zipIdx.flatMapM fun (p, index) => factsOf (if index == 0 then mkNot p else p) (index == 0)
  let (stated, unknowns) := reading.run #[]
  let degree := stated.foldl (max · ·.value.degree) 0
  if degree < 2 || degree + extraDegree > 6 || unknowns.size > 7 then return none
  let mut known := stated
  let mut names := #[]
  for (unknown, index) in unknowns.zipIdx do
    let natural := isNatType (← typeOf unknown)
    let power := (operation? unknown).any fun (operator, base, _) => operator == .pow && base.nat?.any (· > 0)
    if natural then known := known.push { value := monomial [index] - constant power.toNat }
    names := names.push
      (← if natural && !unknown.isFVar then pure s!"({← termText unknown} : Nat)" else argumentText unknown)
  let all := known ++ (hints known names (degree + extraDegree)).extract 0 500
  let some support := infeasibleSubset (all.map (·.value)) | return none
  let used := (support.map (all[·]!)).filter (·.proof.isSome)
  let lines := used.filterMap (·.proof.map (s!"have := {·}"))
  return if used.any (·.contrary) then #["false_or_by_contra"] ++ lines else lines

private def certificate (extraDegree cost : Nat) (goal : MVarId) : AutoM (Array Move) := do
  let formulas ← formulas goal
  let equation := (comparison? formulas[0]!).filter (·.1 == .eq)
  if let some lines ← nonlinearHints formulas extraDegree then
    return if lines.isEmpty then #[] else #[.plain (joined "\n" lines) cost]
  let some (_, a, b) := equation | return #[]
  let (stated, _) := ((formulas.extract 1).flatMapM (factsOf · false)).run #[]
  if extraDegree > 0 || stated.all (·.value.degree < 2) then return #[]
  let follows (claim : Expr) := return (← nonlinearHints (formulas.set! 0 claim) 0).isSome
  let isSettled ← follows (← mkLE a b) <&&> follows (← mkLE b a)
  return #[.plain s!"apply {← typeOf a}.le_antisymm" (if isSettled then 0 else 3)]

def products : Rule := { name := `products, moves := certificate 0 0 }

def higherProducts : Rule := { name := `higherProducts, least := 1, moves := certificate 1 1 }

end Prove.Auto
