import Prove.Auto.Moves.Move
import Prove.Auto.Algebra.Simplex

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

/-- The forms whose squares complete a quadratic, one unknown after another. -/
private def completedSquares (p : Polynomial) (unknowns : Nat) : Array Polynomial := Id.run do
  let mut rest := p
  let mut forms := #[]
  for x in [0:unknowns] do
    let leading := rest.coefficient [x, x]
    if leading ≤ 0 || rest.degree > 2 then continue
    let slope : Polynomial := ⟨rest.terms.filterMap fun (m, c) => if m.count x == 1 then some (m.erase x, c) else none⟩
    let form := monomial [x] (2 * leading) + slope
    forms := forms.push (form.divided form.content)
    rest := constant (4 * leading) * rest - form * form
  return forms

/-- Monomials whose squares occur, with their sums and differences. -/
private def squareRoots (facts : Array Fact) (unknowns degree : Nat) : Array Polynomial :=
  let present := facts.flatMap (·.value.terms.toArray.map (·.1))
  let divides (m n : Monomial) := m.all fun x => m.count x ≤ n.count x
  let roots := (monomialsUpTo unknowns (degree / 2)).toArray.filter fun m =>
    m.length ≤ 1 && present.any (fun n => divides m n && n.length > 1) || present.contains (m.times m)
      || m.length == 2 && present.any fun n => n.length == 4 && n.eraseDups.length > 2 && divides m n
  let pairs := roots.zipIdx.flatMap fun (m, i) => (roots.extract 0 i).flatMap fun n =>
    #[monomial m - monomial n, monomial m + monomial n]
  (roots.filter (!·.isEmpty)).map (monomial ·) ++ pairs
    ++ facts.flatMap fun fact => completedSquares (-fact.value) unknowns

private def hints (known : Array Fact) (names : Array String) (degree : Nat) : Array Fact :=
  let nonneg (fact : Fact) : String :=
    let tactic := if fact.value.degree > 1 || names.any (·.contains '^') then "grind" else "omega"
    fact.proof.getD s!"show (0 : Int) ≤ {fact.value.text names} by {tactic}"
  let times (a b : Fact) : Option Fact := do
    guard (0 < a.value.degree && 0 < b.value.degree && a.value.degree + b.value.degree ≤ degree)
    return ⟨a.value * b.value, s!"Int.mul_nonneg ({nonneg a}) ({nonneg b})", a.contrary || b.contrary⟩
  let squares := (squareRoots known names.size degree).map fun root =>
    ({ value := root * root, proof := s!"Int.sq_nonneg ({root.text names})" } : Fact)
  let products := known.zipIdx.flatMap fun (a, i) => (known.extract 0 (i + 1)).filterMap (times a)
  let simple := known.filter (·.value.degree == 1)
  squares ++ products ++ (squares ++ products).flatMap fun a => simple.filterMap (times a)

/-- What linear arithmetic knows of a maximum, a minimum, a difference of naturals or a quotient by a numeral. -/
private def boundsOn (t : Expr) : MetaM (Array Expr) := do
  if t.hasLooseBVars || !t.hasFVar then return #[]
  if t.isAppOfArity ``Max.max 4 then return ← #[t.appFn!.appArg!, t.appArg!].mapM (mkLE · t)
  if t.isAppOfArity ``Min.min 4 then return ← #[t.appFn!.appArg!, t.appArg!].mapM (mkLE t ·)
  let some (operator, a, b) := operation? t | return #[]
  if isNatSubtraction t then return #[← mkLE a (← mkAdd t b), ← mkLE t a]
  unless operator == .div && b.nat?.any (· > 0) do return #[]
  return #[← mkLE (← mkMul b t) a, ← mkLT a (← mkAdd (← mkMul b t) b)]

private def certificate (extraDegree cost : Nat) (goal : MVarId) : AutoM (Array Move) := do
  let formulas ← formulas goal
  let target := formulas[0]!
  let claims := formulas ++ (← (subterms formulas).flatMapM (boundsOn ·))
  let reading := claims.zipIdx.flatMapM fun (p, index) => factsOf (if index == 0 then mkNot p else p) (index == 0)
  let (stated, unknowns) := reading.run #[]
  let degree := stated.foldl (max · ·.value.degree) 0
  if degree < 2 || degree + extraDegree > 6 || unknowns.size > 7 then return #[]
  if let some (.eq, a, _) := comparison? target then
    if extraDegree > 0 then return #[] else return #[.plain s!"apply {← typeOf a}.le_antisymm" 3]
  let mut known := stated
  let mut names := #[]
  for (unknown, index) in unknowns.zipIdx do
    let natural := isNatType (← typeOf unknown)
    let power := (operation? unknown).any fun (operator, base, _) => operator == .pow && base.nat?.any (· > 0)
    if natural then known := known.push { value := monomial [index] - constant power.toNat }
    names := names.push
      (← if natural && !unknown.isFVar then pure s!"({← termText unknown} : Nat)" else argumentText unknown)
  let all := known ++ (hints known names (degree + extraDegree)).extract 0 500
  let some support := infeasibleSubset (all.map (·.value)) | return #[]
  let used := (support.map (all[·]!)).filter (·.proof.isSome)
  let lines := used.filterMap (·.proof.map (s!"have := {·}"))
  if lines.isEmpty then return #[]
  return #[.plain (joined "\n" (if used.any (·.contrary) then #["false_or_by_contra"] ++ lines else lines)) cost]

def products : Rule := { least := 0, moves := certificate 0 0 }

def higherProducts : Rule := { least := 1, moves := certificate 1 1 }

end Prove.Auto
