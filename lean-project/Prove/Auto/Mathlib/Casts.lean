import Prove.Auto.Mathlib.Shape

/-! Moving claims from one type of numbers to another. -/

namespace Prove.Auto
open Lean Meta

/-- The tactic that takes a claim about smaller types to `type`. -/
def liftingTo (type : Expr) : String := if type.isConstOf `Real then "rify" else "qify"

/-- `0 ~ gap` in the least type that holds the numbers inside the casts, if all unknowns of `gap` are casts. -/
def withoutCasts (relation : Relation) (gap : Polynomial) (unknowns : Array Expr) : OptionT MetaM String := do
  let used := distinct (gap.terms.flatMap (·.1)).toArray
  let inner ← used.mapM fun i => OptionT.mk (pure (anyCast? unknowns[i]!))
  let types ← inner.mapM (typeOf ·)
  let some type := #[mkConst `Rat, mkConst ``Int, mkConst ``Nat].find? types.contains | failure
  let names ← unknowns.mapM fun unknown => do
    let number := (anyCast? unknown).getD unknown
    if (← typeOf number) == type then typedText number else return s!"({← typedText number} : {← termText type})"
  return s!"{(-gap).positivePart.text names} {relation.symbol} {gap.positivePart.text names}"

/-- Where the only real or rational terms are casts of whole numbers, states every comparison of them without casts. -/
def wholeNumbers : Rule where
  name := `wholeNumbers
  moves goal := Option.toArray <$> OptionT.run do
    let inField (p : Expr) := (p.find? isField).isSome
    let restated (p : Expr) : OptionT AutoM (String × String) := do
      let some (relation, a, b) := comparisonOn? isOrderedField p | failure
      let (gap, unknowns) := (Fraction.difference b a).run #[]
      guard (unknowns.all fun u => u.isAppOf `Nat.cast || u.isAppOf `Int.cast)
      return (← OptionT.mk (withoutCasts relation gap.numerator unknowns).run, liftingTo (← typeOf a))
    let (target, finish) := (← targetOf goal, "first | linarith | grind")
    let mut lines ← (← (← hypotheses).filterM fun h => inField <$> typeOf h).mapM fun h => do
      let (claim, lifting) ← restated (← typeOf h)
      if ← proves "omega" (← elaborate claim) then return s!"clear {← termText h}"
      return s!"replace {← termText h} : {claim} := by {lifting}; {finish}"
    if inField target then
      let ((claim, lifting), h) := (← restated target, ← freshName "h")
      lines := lines.push s!"suffices {h} : {claim} by {lifting} at {h}; {finish}"
    guard !lines.isEmpty
    return Move.plain (joined "\n" lines) 0

/-- The bounds that arithmetic in a field gives to the cast of a whole number. `omega` can round them. -/
def castBounds : Rule where
  name := `castBounds
  moves _ := do
    let { gaps, unknowns } ← Constraints.of (← (← hypotheses).mapM (typeOf ·))
    let casts := unknowns.zipIdx.filter fun (u, _) => u.isAppOf `Nat.cast || u.isAppOf `Int.cast
    let multiplies := gaps.size ≤ 9 && gaps.any (·.degree == 2) && gaps.all (·.degree ≤ 2)
    let boundOn (cast : Expr) (i : Nat) (sign : Int) : OptionT AutoM String := do
      let excludes (products : Bool) (n : Int) :=
        let known := gaps.push (.monomial [i] sign - .constant n)
        Constraints.areImpossible (if products then Constraints.withProducts known else known)
      let digits := if multiplies then 8 else 17
      guard (excludes multiplies (2 ^ (digits - 1)) && !excludes multiplies (-2 ^ (digits - 1)))
      let bound := (List.range digits).foldr (init := (2 ^ (digits - 1) : Int)) fun digit bound =>
        if excludes multiplies (bound - 2 ^ digit) then bound - 2 ^ digit else bound
      let number ← typedText cast.appArg!
      let number := if cast.isAppOf `Nat.cast && sign * bound < 0 then s!"({number} : ℤ)" else number
      let claim := if sign == 1 then s!"{number} < {bound}" else s!"{-bound} < {number}"
      guard (!(← proves "omega" (← elaborate claim)))
      return s!": {claim} := by {liftingTo (← typeOf cast)}; {if excludes false bound then "" else "n"}linarith"
    let facts ← (casts.extract 0 4).flatMapM fun (cast, i) => #[1, -1].filterMapM (boundOn cast i · |>.run)
    if facts.isEmpty then return #[] else return #[.plain (← statements facts) 0]

/-- Takes comparisons in `ℝ≥0` to `ℝ`, where there is subtraction. -/
def nonnegativeReals : Rule where
  name := `nonnegativeReals
  moves goal := do
    let location ← locationOf goal fun p => (comparisonOn? (·.isConstOf `NNReal) p).isSome
    return location.toArray.map (.plain s!"rify{·}" 0)

/-- Takes a goal to the one type in which its casts vanish, or to the field that its hypotheses speak of. -/
def casts : Rule where
  name := `casts
  moves goal := do
    let casts := (← closedSubterms goal).filter fun t => (anyCast? t).isSome && t.hasFVar
    if casts.isEmpty then return #[]
    let target ← targetOf goal
    let lifts := [(`Real, "rify"), (`Rat, "qify"), (``Int, "zify")].filter fun (type, _) => casts.any (·.getArg! 0 |>.isConstOf type)
    let (some (relation, a, _), (type, lifting) :: _) := (comparison? target, lifts) | return #[.plain "norm_cast at *" 2]
    -- A field does not know that a whole number below `n + 1` is at most `n`.
    let loosening := s!"apply {← typeOf a}.le_of_lt_add_one <;> {lifting}"
    let loose := if type == ``Int then #[] else if relation == .le then #[loosening]
      else if relation == .eq then #[s!"apply le_antisymm <;> {loosening}"] else #[]
    return loose.map (.plain · 0) ++ #[.plain s!"{lifting} at *" 1, .plain "norm_cast at *" 2]

/-- Takes variables in `ℕ+` to `ℕ`. -/
def positiveNaturals : Rule := .normalization `positiveNaturals fun _ => do
  let variables ← (← dataVariables).filterM fun x => return (← typeOf x).isConstOf `PNat
  if variables.isEmpty then return #[]
  let lines ← variables.mapM fun x => do
    let (name, natural) := (← termText x, ← freshName s!"{← termText x}'")
    return s!"generalize ({name} : ℕ) = {natural} at *\nclear {name}"
  let signs ← variables.mapM fun x => return s!"have := {← termText x}.pos"
  return #[joined "\n" (#["first | pnat_to_nat | (" ++ joined "; " signs ++ ")"] ++ lines)]

end Prove.Auto
