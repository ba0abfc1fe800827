import Prove.Auto.Moves.Claim
import Prove.Auto.Algebra.Linear

/-! What is left of an inequality when a multiple of the induction hypothesis is taken from it. -/

namespace Prove.Auto
open Lean Meta Polynomial

/-- The polynomial that an inequality says is nonnegative. -/
private def gapOf (p : Expr) : StateM (Array Expr) (Option Polynomial) := do
  match comparison? p with
  | some (.le, a, b) => return some ((← read b) - (← read a))
  | some (.lt, a, b) => return some ((← read b) - (← read a) - constant 1)
  | _ => return none

/-- The multiples of `known` that cancel a part of `wanted`: it is taken once, or so that an unknown drops out. -/
private def factors (wanted known : Polynomial) (unknowns : Array Expr) : Array Polynomial :=
  let part (p : Polynomial) (x : Nat) : Polynomial := ⟨p.terms.filter (·.1.contains x)⟩
  let cancelling := (Array.range unknowns.size).filterMap fun x => do
    guard (!unknowns[x]!.isFVar && !(part known x).terms.isEmpty)
    (quotient (part wanted x) (part known x) #[] unknowns.size).filter fun q => q == q.positivePart && !q.terms.isEmpty
  distinct (cancelling.push (constant 1))

/-- Without the unknowns that are a factor of every term. -/
private def primitive (p : Polynomial) : Polynomial :=
  let common := (p.terms.head?.elim [] (·.1)).eraseDups.filter fun x => p.terms.all (·.1.contains x)
  Polynomial.divided ⟨p.terms.map fun (m, c) => (common.foldl List.erase m, c)⟩ p.content

def remainders : Rule where
  name := `remainders
  least := 1
  conjectures := true
  moves goal := do
    let formulas ← formulas goal
    let (gaps, unknowns) := (formulas.mapM gapOf).run #[]
    let (some wanted, some (_, side, _)) := (gaps[0]!, comparison? formulas[0]!) | return #[]
    let type ← typeOf side
    if isNatType type && !(← unknowns.allM fun u => isNatType <$> typeOf u) then return #[]
    let isRecursive (p : Polynomial) := p.terms.any (·.1.any (!unknowns[·]!.isFVar))
    let bounds := (formulas.extract 1).filter fun p => (comparison? p).any fun (_, a, b) => !(a.app b).hasLooseBVars
      && (a.isFVar || a.int?.isSome) && (b.isFVar || b.int?.isSome)
    ((gaps.extract 1).reduceOption.filter isRecursive).flatMapM fun known =>
      (factors wanted known unknowns).filterMapM fun factor => do
        let rest := primitive (wanted - factor * known)
        unless isRecursive rest && rest.terms.length ≤ 6 do return none
        let claim ← mkLE (← (-rest).toTerm type unknowns) (← rest.toTerm type unknowns)
        (distinct #[#[], bounds]).findSomeM? fun premises => do
          let conjecture ← Conjecture.of premises claim
          if ← passesTests conjecture.statement then return some (.assuming #[conjecture] 1) else return none

end Prove.Auto
