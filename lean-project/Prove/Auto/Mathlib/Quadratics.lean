import Prove.Auto.Mathlib.Instances

/-! What a hypothesis says of a quadratic at all real points, it says at the points that matter. -/

namespace Prove.Auto
open Lean Meta

/-- The vertex of a quadratic in `x`. For an equation also a root, and the mirror images of the goal's variables. -/
private def pointsOf (x p : Expr) (others : Array Expr) : OptionT MetaM (Array String) := do
  let some (relation, left, right) := comparisonOn? (·.isConstOf `Real) p | failure
  let (⟨gap, _⟩, unknowns) := (Fraction.difference left right).run #[x]
  guard (gap.terms.foldl (max · <| ·.1.count 0) 0 == 2 && !(unknowns.extract 1).any (mentions · x))
  let names ← unknowns.mapM (exactText ·)
  let coefficient (power : Nat) :=
    (Polynomial.mk ((gap.terms.filter (·.1.count 0 == power)).map fun (m, c) => (m.drop power, c))).factorText names
  let (a, b, c) := (coefficient 2, coefficient 1, coefficient 0)
  let vertex := s!"(-{b} / (2 * {a}))"
  if relation == .ne then return #[s!"((-{b} + Real.sqrt ({b} ^ 2 - 4 * {a} * {c})) / (2 * {a}))"]
  if relation == .eq then others.mapM fun y => return s!"(-{b} / {a} - {← termText y})" else return #[vertex]

def quadraticInstances : Rule where
  name := `quadraticInstances
  moves _ := do
    let others ← variablesOfType (mkConst `Real)
    (← universalHypotheses).filterMapM fun h => do forallBoundedTelescope (← typeOf h) (some 1) fun xs body => OptionT.run do
      -- An identity has rules of its own.
      guard (!body.isEq && !(body.isForall && !body.isArrow))
      let roots ← others.filterM fun y => do
        (← hypotheses).anyM fun k => return (← typeOf k) == (body.arrow?.elim body (·.1)).replaceFVar xs[0]! y
      let claims := (body.arrow?.elim #[body] fun (premise, conclusion) => #[premise, conclusion]).flatMap conjuncts
      let points ← OptionT.lift (claims.flatMapM fun p => return (← (pointsOf xs[0]! p roots).run).getD #[])
      guard !points.isEmpty
      let name ← termText h
      return .plain s!"{← statements (points.map (s!":= {name} {·}"))}\nclear {name}" 0

end Prove.Auto
