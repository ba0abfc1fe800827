import Prove.Auto.Algebra.Polynomial

/-! The polynomials whose squares may help to prove an inequality. -/

namespace Prove.Auto
open Polynomial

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
def squareRoots (facts : Array Polynomial) (unknowns degree : Nat) : Array Polynomial :=
  let present := facts.flatMap (·.terms.toArray.map (·.1))
  let divides (m n : Monomial) := m.all fun x => m.count x ≤ n.count x
  let roots := (monomialsUpTo unknowns (degree / 2)).toArray.filter fun m =>
    m.length ≤ 1 && present.any (fun n => divides m n && n.length > 1) || present.contains (m.times m)
      || m.length == 2 && present.any fun n => n.length == 4 && n.eraseDups.length > 2 && divides m n
  let pairs := roots.zipIdx.flatMap fun (m, i) => (roots.extract 0 i).flatMap fun n =>
    #[monomial m - monomial n, monomial m + monomial n]
  (roots.filter (!·.isEmpty)).map (monomial ·) ++ pairs
    ++ facts.flatMap fun fact => completedSquares (-fact) unknowns

end Prove.Auto
