import Prove.Auto.Mathlib.Casts
import Prove.Auto.Mathlib.Logarithms
import Prove.Auto.Algebra.Factors

/-!
Solving the equations among the hypotheses, by elimination. What is left speaks of one unknown, of casts alone or of
logarithms alone, and `grind` proves it.
-/

namespace Prove.Auto
open Lean Meta Polynomial

private structure System where
  type : Expr
  unknowns : Array Expr
  equations : Array Polynomial
  ideal : Ideal
  /-- The tactics that prove a member of the ideal. -/
  proof : String

/--
To cancel a factor that is not zero, its inverse is one more unknown. That makes `grind` slower, so the factors that only
an inequality gives are left out, unless `thorough`.
-/
private def systemIn (type : Expr) (thorough : Bool) : AutoM (Option System) := OptionT.run do
  let given : Array Expr ← hypotheses
  let premises : Array Expr ← withSharedUnknowns (← given.mapM fun h => do typeOf h)
  let stated : Array (Expr × Relation × Expr × Expr) := (given.zip premises).filterMap fun (h, p) =>
    (comparisonOn? (· == type) p).bind fun (relation, a, b) =>
      if relation == .le || relation == .lt && p.isAppOf ``Not then none else some (h, relation, a, b)
  let (equalities, others) := stated.partition (·.2.1 == .eq)
  let gapOf (a b : Expr) : StateM (Array Expr) Polynomial := (·.numerator) <$> Fraction.difference a b
  let reading : StateM (Array Expr) (Array Polynomial) := equalities.mapM fun (_, _, a, b) => gapOf a b
  let (equations, unknowns) := reading.run #[]
  guard (!equations.isEmpty && unknowns.size ≤ 12)
  let nonzero : Array (Expr × Relation × Polynomial) := others.filterMap fun (h, relation, a, b) =>
    let (gap, all) := (gapOf a b).run unknowns
    if all.size == unknowns.size && gap.degree == 1 && equations.any (·.degree > 1) then some (h, relation, gap) else none
  let (unequal, ordered) := nonzero.partition (·.2.1 == .ne)
  guard !(thorough && ordered.isEmpty)
  let nonzero := (if thorough then unequal ++ ordered else unequal).extract 0 4
  let inverses := nonzero.mapIdx fun i (_, _, gap) => gap * monomial [unknowns.size + i] - constant 1
  let apart ← (nonzero.filter (·.2.1 == .lt)).mapM fun (h, _) => return s!"have := ne_of_lt {← termText h}"
  let isWhole := isNumberType type
  guard (!isWhole || equations.any (·.degree > 1) && !(subterms (equalities.flatMap fun (_, _, a, b) => #[a, b])).any isNatSubtraction)
  let lifting ← if isWhole then pure #[s!"qify at {← termsText (equalities.map (·.1) ++ nonzero.map (·.1))} ⊢"] else pure #[]
  return { type, unknowns, equations, ideal := .of (equations ++ inverses), proof := joined "; " (lifting ++ apart.push "grind") }

namespace System

/-- The values that are left to an unknown, unless a hypothesis says as much. -/
private def casesOf (system : System) (x : Nat) : AutoM (Array String) := do
  let unknown := system.unknowns[x]!
  unless unknown.hasFVar do return #[]
  let powers := (List.range 9).map (List.replicate · x)
  let some p := (system.ideal.relations powers)[0]? | return #[]
  let (roots, rest) := rationalRoots p x
  let isStated := system.equations.any fun q => (Terms.of q).monic == p.monic
  let isSolved ← (← hypotheses).anyM fun h => return (← typeOf h).eq?.any fun (_, a, b) => (cast? a).getD a == unknown && !b.hasFVar
  let factors := if rest.leading.isEmpty then #[] else smallFactors rest.toFraction.numerator
  let isNews := !roots.isEmpty || factors.size > 1 || !isStated && (p.length ≤ 2 || isNumberType system.type)
  if isSolved || !isNews then return #[]
  let name ← if isNatType system.type then pure s!"({← exactText unknown} : ℤ)" else exactText unknown
  let valueText (r : Rat) := if isField system.type || r.den == 1 then s!"{name} = {r}" else s!"{r.den} * {name} = {r.num}"
  return roots.map valueText ++ factors.map (s!"{·.text (Array.replicate (x + 1) name)} = 0")

private def indicesWhere (system : System) (test : Expr → Bool) : List Nat :=
  (List.range system.unknowns.size).filter (test system.unknowns[·]!)

/-- The relations of least degree among the casts, as facts about the numbers inside them. -/
private def amongCasts (system : System) : AutoM (Array String) := do
  let indices := system.indicesWhere fun u => (anyCast? u).isSome
  if indices.isEmpty || indices.length > 4 || !isOrderedField system.type then return #[]
  let ofDegree (degree : Nat) := system.ideal.relations ((monomialsUpTo indices.length degree).map (·.map (indices[·]!)))
  let stated ← (← hypotheses).mapM fun h => do termText (← typeOf h)
  (if (ofDegree 1).isEmpty then ofDegree 2 else ofDegree 1).filterMapM fun p => do
    let some claim ← (withoutCasts .eq p.toFraction.numerator system.unknowns).run | return none
    return if stated.contains claim then none else some s!": {claim} := by {liftingTo system.type}; {system.proof}"

/-- Linear relations among logarithms, as equations between products of their arguments. -/
private def amongLogarithms (system : System) : AutoM (Array String) := do
  let (closed, others) := (system.indicesWhere (·.isAppOfArity `Real.log 1)).partition (!system.unknowns[·]!.hasFVar)
  (system.ideal.relations ((closed ++ others).map ([·]))).filterMapM fun p => OptionT.run do
    let relation := p.toFraction.numerator
    let arguments := relation.terms.toArray.map fun (m, _) => system.unknowns[m.head!]!.appArg!
    guard (relation.terms.all (·.2.natAbs ≤ 64))
    for a in arguments do discard (OptionT.mk (tacticFor (← mkLT (← zeroOf a) a)))
    let product (side : Polynomial) : MetaM String := do
      let factors ← side.positivePart.terms.toArray.mapM fun (m, c) =>
        return powerText (← exactText system.unknowns[m.head!]!.appArg!) c.natAbs
      return if factors.isEmpty then "1" else joined " * " factors
    return s!": {← product relation} = {← product (-relation)} := by {byLogarithms}; (try {← expansion arguments}); {system.proof}"

/-- The linear relations that take more than linear arithmetic, such as the sum of two different roots. -/
private def linearRelations (system : System) : AutoM (Array String) := do
  let known := Ideal.of (system.equations.filter (·.degree ≤ 1))
  let relations := (system.ideal.relations (monomialsUpTo system.unknowns.size 1)).filter fun p => p.length > 1 && !(known.reduce p).isEmpty
  let names ← system.unknowns.mapM (exactText ·)
  return relations.map fun p =>
    let gap := p.toFraction.numerator
    s!": {gap.positivePart.text names} = {(-gap).positivePart.text names} := by {system.proof}"

/-- The base and the exponent of a power that is too large to multiply out. -/
private def largePower? (t : Expr) : Option (Expr × Nat) := do
  let (.pow, base, exponent) ← operationOn? isField t | none
  guard (isNatType (t.getArg! 1) && base.int?.isNone)
  return (base, ← exponent.nat?.filter (· > 8))

/-- Lowers the large powers of a term that has a rational power. -/
private def largePowers (system : System) (goal : MVarId) (base : Expr) : OptionT AutoM String := do
  let exponentOf? (t : Expr) := ((largePower? t).filter (·.1 == base)).map (·.2)
  let some location ← locationOf goal fun p => (subterms #[p]).any (exponentOf? · |>.isSome) | failure
  let (⟨numerator, denominator⟩, unknowns) := (Fraction.read base).run system.unknowns
  guard (unknowns.size == system.unknowns.size && numerator.degree == 1)
  let powers := (Array.range 12).foldl (init := #[[([], 1)]]) fun (powers : Array Terms) _ =>
    powers.push (system.ideal.reduce ((Terms.of numerator).foldl (fun sum (m, c) => sum.plus (powers.back!.scaled (c / denominator) m)) []))
  let some (k, c) := (List.range' 1 12).findSome? fun k => if let [([], c)] := powers[k]! then some (k, c) else none | failure
  let (z, h) := (← exactText base, ← freshName "h")
  let exponents := ((subterms (← formulas goal)).filterMap exponentOf?).filter (· > k)
  guard !exponents.isEmpty
  let equations := exponents.map fun n =>
    s!"show {z} ^ {n} = ({c}) ^ {n / k} * {z} ^ {n % k} from (pow_add {z} ({k} * {n / k}) {n % k}).trans (by rw [pow_mul, {h}])"
  return s!"have {h} : {z} ^ {k} = {c} := by {system.proof}\nsimp only{bracketed equations}{location}\ntry set_option exponentiation.threshold 5000 in norm_num1{location}"

private def moves (system : System) (goal : MVarId) : AutoM (Array Move) := do
  let bases := distinct (((← closedSubterms goal).filterMap largePower?).map (·.1))
  if let some text ← bases.findSomeM? (system.largePowers goal · |>.run) then return #[.plain text 0]
  if bases.any (·.isAppOf ``HDiv.hDiv) then return #[.plain "simp only [div_pow] at *" 0]
  let solved := (← (system.indicesWhere (anyCast? · |>.isNone)).toArray.mapM system.casesOf).filter (!·.isEmpty)
  let (single, several) := solved.partition (·.size == 1)
  let single := if isNumberType system.type then single.extract 0 1 else single
  let facts := single.map (fun cases => s!": {cases[0]!} := by {system.proof}") ++ (← system.amongCasts) ++ (← system.amongLogarithms)
  unless facts.isEmpty do return #[.plain (← statements facts) 0]
  let h := toString (← freshName "h")
  if let some cases := several[0]? then
    return #[.plain s!"obtain {joined " | " (cases.map fun _ => h)} : {joined " ∨ " cases} := by {system.proof}" 0]
  let relations ← system.linearRelations
  if relations.isEmpty then return #[] else return #[.plain (← statements relations) 0]

end System

def elimination : Rule where
  name := `elimination
  moves goal := #[`Real, `Rat, `Complex, ``Int, ``Nat].flatMapM fun type => do
    let solving (thorough : Bool) := do (← systemIn (mkConst type) thorough).elim (pure #[]) (·.moves goal)
    let moves ← solving false
    if moves.isEmpty then solving true else return moves

end Prove.Auto
