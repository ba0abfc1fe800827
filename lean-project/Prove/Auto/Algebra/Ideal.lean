import Prove.Auto.Algebra.Fraction

/-! What follows from polynomial equations, by Gröbner bases. -/

namespace Prove.Auto

/-- A polynomial over `ℚ`, the greatest monomial first. -/
abbrev Terms := List (Monomial × Rat)

/-- The graded reverse lexicographic order. -/
private def order (a b : Monomial) : Ordering := (compare a.length b.length).then (compare a b)

def Monomial.over (a b : Monomial) : Monomial := b.foldl List.erase a

def Monomial.divides (a b : Monomial) : Bool := a.isSublist b

namespace Terms

def of (p : Polynomial) : Terms := (p.terms.mergeSort (order ·.1 ·.1 |>.isGE)).map fun (m, c) => (m, (c : Rat))

def toFraction (p : Terms) : Fraction :=
  let denominator := p.foldl (fun lcm (_, c) => Nat.lcm lcm c.den) 1
  ⟨⟨p.map fun (m, c) => (m, c.num * (denominator / c.den : Nat))⟩, denominator⟩

partial def plus : Terms → Terms → Terms
  | [], p | p, [] => p
  | p@((m, c) :: ps), q@((n, d) :: qs) => match order m n with
    | .gt => (m, c) :: plus ps q
    | .lt => (n, d) :: plus p qs
    | .eq => if c + d == 0 then plus ps qs else (m, c + d) :: plus ps qs

def scaled (p : Terms) (c : Rat) (m : Monomial := []) : Terms :=
  if c == 0 then [] else p.map fun (n, d) => (m.times n, c * d)

def leading (p : Terms) : Monomial := p.head?.elim [] (·.1)

def monic (p : Terms) : Terms := p.head?.elim [] fun (_, c) => p.scaled (1 / c)

end Terms

/-- Monic polynomials that are zero. -/
structure Ideal where
  basis : Array Terms := #[]

namespace Ideal

partial def reduce (ideal : Ideal) : Terms → Terms
  | [] => []
  | (m, c) :: rest => match ideal.basis.find? (·.leading.divides m) with
    | some g => ideal.reduce (Terms.plus rest (Terms.scaled g.tail (-c) (m.over g.leading)))
    | none => (m, c) :: ideal.reduce rest

def isReduced (ideal : Ideal) (m : Monomial) : Bool := !ideal.basis.any (·.leading.divides m)

/-- Buchberger's algorithm. It leaves out what grows large, so the basis may miss some consequences. -/
def of (equations : Array Polynomial) : Ideal := Id.run do
  let mut ideal : Ideal := {}
  let mut waiting := equations.toList.map Terms.of
  for _ in [0:120] do
    let next :: rest := waiting | break
    waiting := rest
    let p := (ideal.reduce next).monic
    if p.isEmpty || p.length > 50 || p.leading.length > 8 || p.any (·.2.den.log2 > 100) then continue
    let (stale, kept) := ideal.basis.partition (p.leading.divides ·.leading)
    let overlaps := (kept.filter (·.leading.any p.leading.contains)).map fun g =>
      (p.scaled 1 (g.leading.over p.leading)).plus (g.scaled (-1) (p.leading.over g.leading))
    waiting := (stale.toList ++ waiting ++ overlaps.toList).mergeSort (·.leading.length ≤ ·.leading.length)
    ideal := ⟨kept.push p⟩
  return ideal

/-- The polynomials in the ideal that give one of the monomials in terms of earlier ones. -/
def relations (ideal : Ideal) (monomials : List Monomial) : Array Terms := Id.run do
  let mut independent : Array (Terms × Terms) := #[]
  let mut found := #[]
  for m in monomials do
    let (rest, combination) := independent.foldl (init := (ideal.reduce [(m, 1)], ([(m, 1)] : Terms)))
      fun (rest, combination) (value, source) =>
        let factor := -(rest.lookup value.leading).getD 0 / value.head!.2
        (rest.plus (value.scaled factor), Terms.plus combination (source.scaled factor))
    if rest.isEmpty then found := found.push combination else independent := independent.push (rest, combination)
  return found

end Ideal

end Prove.Auto
