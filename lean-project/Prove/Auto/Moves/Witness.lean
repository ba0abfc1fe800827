import Prove.Auto.Moves.Move
import Prove.Auto.Algebra.Linear

/-! Witnesses for `∃`: by search, by fitting polynomials to small solutions, and among the terms of the goal. -/

namespace Prove.Auto
open Lean Meta

private def provide (witnesses : Array String) (cost : Nat) : Move :=
  .plain s!"refine ⟨{joined ", " witnesses}, ?_⟩" cost

private def isLinear (conditions : Array Expr) : Bool :=
  (subterms conditions).all fun t => match operation? t with
    | some (.mul, a, b) => !a.hasFVar || !b.hasFVar
    | some (operator, _, _) => operator == .add || operator == .sub
    | none => !t.hasFVar || t.isFVar || (comparison? t).isSome

/-- The least or the greatest value of `x` for which the others have values too, all in a modest range. -/
private def extremeSolution (greatest : Bool) (x : Expr) (others conditions : Array Expr) : AutoM (Option Int) := do
  if others.isEmpty then
    let some (values, _) := (← solutions #[x] conditions 600).found[0]? | return none
    return ← evaluate (number values[0]!)
  let fuel := if others.size == 1 || isLinear conditions then 30 else 200
  let range := (← samplesOf (← typeOf x)).extract 0 (if others.size == 1 then 150 else 24)
  for value in if greatest then range.reverse else range do
    let result ← solutions others (conditions.map (·.replaceFVar x value)) fuel
    if !result.found.isEmpty then return ← evaluate (number value)
  return none

/-- A term for each of `xs` in turn: the polynomial in `unknowns` of least degree through its extreme solutions. -/
private def fitted (greatest : Bool) (context unknowns xs conditions : Array Expr) (points : Array (Array Expr)) :
    OptionT AutoM (Array String) := do
  let names ← unknowns.mapM (argumentText ·)
  let coordinates ← points.mapM fun point =>
    unknowns.mapM fun u => OptionT.mk (evaluate (number (substitute u context point)))
  let mut cases := points.map fun point => conditions.map (substitute · context point)
  let mut texts := #[]
  for (x, index) in xs.zipIdx do
    let mut known := #[]
    let mut answer := none
    for degree in [0:if isLinear conditions then 2 else if unknowns.size == 1 && !greatest then 6 else 4] do
      let monomials := monomialsUpTo unknowns.size degree
      let needed := if unknowns.size == 1 then max 3 (degree + 2) else min points.size (2 * monomials.length + 4)
      for i in [known.size:min needed points.size] do
        let value ← OptionT.mk (extremeSolution greatest x (xs.extract (index + 1)) cases[i]!)
        known := known.push (coordinates[i]!, value)
      answer := fit monomials known
      if answer.isSome then break
    let some (numerator, denominator) := answer | failure
    let type ← typeOf x
    cases := cases.zipWith (bs := coordinates) fun conditions point =>
      conditions.map (·.replaceFVar x (numeral type (numerator.valueAt point / denominator)))
    texts := texts.push
      (if denominator == 1 then numerator.text names else s!"{numerator.factorText names} / {denominator}")
  -- A curve through a few points often misses the others.
  guard (← cases.allM (·.allM fun condition => return (← truthOf condition) ≥ 0))
  return texts

/-- Terms of the given type that the goal suggests. -/
private def nearbyTerms (type : Expr) (formulas : Array Expr) : AutoM (Array Expr) := do
  let present ← ofType type (subterms ((← dataVariables) ++ formulas))
  let present := (present.insertionSort (·.approxDepth < ·.approxDepth)).extract 0 10
  let smallest := (← samplesOf type).extract 0 2
  unless isNumberType type do return distinct (present ++ smallest)
  let (numerals, terms) := present.partition (·.int?.isSome)
  let quotients ← (numerals.filter (·.nat?.any (· > 1))).flatMapM fun m => terms.mapM (mkAppM ``HDiv.hDiv #[·, m])
  let pairs ← (terms.extract 0 3).flatMapM fun a => ((terms.extract 0 3).filter (· != a)).flatMapM fun b =>
    #[``HAdd.hAdd, ``HMul.hMul, ``HSub.hSub, ``HDiv.hDiv, ``HMod.hMod, ``Max.max].mapM (mkAppM · #[a, b])
  return distinct (present ++ smallest ++ (← terms.mapM (mkAdd · (numeral type 1))) ++ quotients ++ pairs)

/-- The target as an `∃`. Divisibility by a term that is not a numeral counts as one. -/
private def existential? (goal : MVarId) : AutoM (Option Expr) := do
  let target ← targetOf goal
  if target.isAppOf ``Exists then return target
  let some (.dvd, divisor, _) := comparison? target | return none
  -- A quotient that only a recursion in the hypotheses knows cannot be guessed.
  if ← (·.isEmpty) <$> definitionsIn #[target] <&&> (!·.isEmpty) <$> definitionsIn (← formulas goal) then return none
  if divisor.hasFVar then whnfD target else return none

def witnesses : Rule where
  name := `witnesses
  guide := .tests
  moves goal := do
    let some target ← existential? goal | return #[]
    -- A colouring has a search of its own.
    let type := target.getArg! 0
    if type.isForall && !target.hasFVar && (← isSmallType type.getForallBody) then return #[]
    prepareReduction
    let nearby ← nearbyTerms type (← formulas goal)
    let context ← testableLocals
    let parameters := (← numberVariables goal).filter (mentions target)
    existsTelescope target fun xs conditions => do
      if !target.hasFVar then
        let some (values, _) := (← solutions xs conditions 6000).found[0]? | return #[]
        return #[provide (← values.mapM fun v => do if ← isProof v then pure "?_" else termText v) 0]
      let points := (← solutions context #[] 400 (wanted := if parameters.size > 1 then 40 else 14)).found.map (·.1)
      let mut moves := #[]
      if !parameters.isEmpty && (← xs.allM fun x => isNumberType <$> typeOf x) then
        let spread := points.foldl (init := #[]) fun (kept : Array (Array Expr)) point =>
          let key (point : Array Expr) := parameters.map (substitute · context point)
          if kept.any (key · == key point) then kept else kept.push point
        let attempt (greatest : Bool) (xs : Array Expr) := fitted greatest context parameters xs conditions spread
        let after (term : Expr) : OptionT AutoM (Array String) := do
          let rest := conditions.map (·.replaceFVar xs[0]! term)
          return #[← termText term] ++ (← fitted false context parameters (xs.extract 1) rest spread)
        let others : OptionT AutoM (Array String) := match xs.size with
          | 2 => Array.reverse <$> attempt false xs.reverse <|> (do guard !isLinear conditions; attempt true xs)
          | 3 => Array.reverse <$> attempt false xs.reverse <|> do
            guard !isLinear conditions
            .mk (((nearby.filter (·.hasFVar)).extract 0 8).findSomeM? (after · |>.run))
          | _ => failure
        if let some texts ← (attempt false xs <|> others).run then return #[provide texts 0]
      if xs.size > 1 && isLinear conditions then return #[]
      for term in if xs.size == 1 then nearby else nearby.extract 0 6 do
        let claim := target.appArg!.beta #[term]
        let passed ← (points.extract 0 14).allM fun point => return (← truthOf (substitute claim context point)) ≥ 0
        if ← pure passed <&&> (pure (← read).definitions.isEmpty <||> seemsTrue claim 60) then moves := moves.push (provide #[← termText term] (moves.size / 2 + min (xs.size - 1) 1))
        if moves.size ≥ 4 then break
      return moves

end Prove.Auto
