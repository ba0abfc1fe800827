import Prove.Auto.Mathlib.Instances
import Prove.Auto.Algebra.ClosedForm

/-!
Sequences that hypotheses define by recurrence, and sums and products. Their first terms are computed, and a closed form
or a period that those follow is proved by induction.
-/

namespace Prove.Auto
open Lean Meta

/-- With the values of its closed parts, also in the arguments of unknown functions. -/
private partial def workedOut (e : Expr) : AutoM Expr := do
  if e.int?.isSome then return e
  if !e.hasFVar then
    if let some q ← evaluate (rational e) then return ← rationalTerm (← typeOf e) q
  if (anyOperation? e).isSome && e.getAppNumArgs == 6 then
    return mkApp2 e.appFn!.appFn! (← workedOut e.appFn!.appArg!) (← workedOut e.appArg!)
  if isUnknownCall e || e.isAppOfArity ``Neg.neg 3 then return e.appFn!.app (← workedOut e.appArg!)
  return e

/-- Its state holds the unknowns of closed forms, of which the first two are not terms. -/
private abbrev ReadM := StateT (Array Expr) AutoM

private def ReadM.start (x : ReadM α) : AutoM (α × Array Expr) := x.run #[mkConst `index, mkConst `power]

private def fractionOf (e : Expr) : ReadM Fraction := do modifyGet (Fraction.read (← workedOut e)).run

/-- The claim that `left` has this form at `k`. Outside a field it has no division and no subtraction. -/
private def ClosedForm.claim (form : ClosedForm) (type : Expr) (unknowns : Array Expr) (left k : String) : MetaM String := do
  let typeName ← termText type
  let parameters ← (unknowns.extract 2).mapM (exactText ·)
  let ratio := s!"({← termText (← form.ratio.toTerm type unknowns)} : {typeName})"
  let names := #[if isNatType type then k else s!"({k} : {typeName})", s!"({ratio} ^ {k})"] ++ parameters
  let (p, q) := (form.numerator, form.denominator)
  let isWhole := q == .constant 1
  if isField type then return s!"{left} = {if isWhole then p.text names else s!"{p.factorText names} / {q.factorText names}"}"
  let scaled := if isWhole then left else s!"{q.factorText names} * {left}"
  if !isNatType type || p == p.positivePart then return s!"{scaled} = {p.text names}"
  return s!"{scaled} + {(-p).positivePart.factorText names} = {p.positivePart.text names}"

/-- Finishes a step of the induction on `k`. -/
private def byArithmetic (type : Expr) (k : Name) : MetaM String := do
  if isOrderedField type then return s!"have := Nat.cast_nonneg (α := {← termText type}) {k}; grind" else return "grind"

/-- `grind` gives up on many remainders, and `omega` needs each index in one form. -/
private def byRemainders : String :=
  let indices := "Nat.mul_succ, Nat.mul_zero, Nat.add_assoc, Nat.add_zero, Nat.reduceAdd, Nat.reduceSub, Nat.reduceSubDiff"
  s!"(try simp only [{indices}] at *); omega"

/-- A computed term. Unless a hypothesis gives it outright, `source` is a recurrence and its argument. -/
private structure Entry where
  value : Fraction
  source : Option (Expr × Nat) := none
  /-- How far back the recurrence looks. -/
  reach : Nat := 0

private def computedTerms := 66

/-- The last term of `f` in an instance of `source`, if that is linear in it. With `symbolic`, earlier ones may be unknown. -/
private def nextEntry (f : Expr) (symbolic : Bool) (known : Std.HashMap Nat Entry) (source equation : Expr) :
    OptionT ReadM (Nat × Entry) := do
  let some (type, left, right) := equation.eq? | failure
  let calls := (subterms #[equation]).filter fun t => t.isApp && t.appFn! == f
  guard !calls.any (·.hasLooseBVars)
  let indices ← calls.mapM fun call => OptionT.mk (evaluate (Int.toNat <$> number call.appArg!) : AutoM _)
  let index := indices.foldl max 0
  guard (!calls.isEmpty && !known.contains index && (symbolic || indices.all fun i => i == index || known.contains i))
  let unknowns ← get
  let gap (q : Rat) : ReadM Fraction := do
    let values ← indices.mapM fun i =>
      if i == index then rationalTerm type q else known[i]?.elim (pure (f.app (mkNatLit i))) (·.value.toTerm type unknowns)
    let side (e : Expr) := fractionOf (e.replace fun t => (calls.idxOf? t).map (values[·]!))
    return (← side left) - (← side right)
  let (atZero, atOne, atTwo) := (← gap 0, ← gap 1, ← gap 2)
  let slope := atZero - atOne
  guard (slope.numerator.degree == 0 && slope.coefficient [] != 0 && (atOne - atTwo - slope).numerator.terms.isEmpty)
  let value := atZero * .ofRat (1 / slope.coefficient [])
  guard (value.numerator.terms.length ≤ 8 && value.numerator.degree ≤ 8 && (← get).size ≤ 8)
  guard ((value.numerator.content * value.denominator).log2 < 200)
  let moving := (calls.zip indices).filterMap fun (call, i) => if call.occurs source then none else some i
  return (index, { value, reach := index - moving.foldl min index })

private def firstTerms (f : Expr) (recurrences : Array Expr) (symbolic : Bool) : ReadM (Std.HashMap Nat Entry) := do
  let mut known := {}
  for h in (← hypotheses).filter fun _ => !symbolic do
    if let some (index, entry) ← (nextEntry f false known (← typeOf h) (← typeOf h)).run then known := known.insert index entry
  for n in [0:if symbolic then 26 else computedTerms] do
    if n > known.size + 8 then break
    for h in recurrences do
      let mut claim ← instantiateForall (← typeOf h) #[mkNatLit n]
      if let some (premise, conclusion) := claim.arrow? then
        if (← truthOf premise) < 2 then continue
        claim := conclusion
      if let some (index, entry) ← (nextEntry f symbolic known (← typeOf h) claim).run then
        known := known.insert index { entry with source := (h, n) }
  -- The terms that it starts from stand for themselves.
  for (unknown, i) in (← get).zipIdx do
    if unknown.isApp && unknown.appFn! == f then
      if let some index := unknown.appArg!.nat? then known := known.insert index { value := ⟨.monomial [i], 1⟩ }
  return known

/-- Claims about the terms at `period * k + start` and the next few, or failing that about their remainders. -/
private def claimsFor (f : Expr) (known : Std.HashMap Nat Entry) (unknowns : Array Expr) (numerals : Array Nat)
    (modulus : Option Nat) (period start width : Nat) (k : String) : OptionT MetaM (Array String) :=
  (Array.range width).mapM fun j => do
    let values := (((Array.range 16).map fun i => known[period * i + start + j]?).takeWhile (·.isSome)).reduceOption.map (·.value)
    guard (values.size > 2)
    let index := s!"{if period == 1 then "" else s!"{period} * "}{k}{if start + j == 0 then "" else s!" + {start + j}"}"
    let left := s!"{← termText f} ({index})"
    if let some m := modulus then
      let #[r] := distinct (values.map fun (value : Fraction) => value.numerator.coefficient [] % (m : Int)) | failure
      guard (values.all (·.numerator.degree == 0))
      return s!"{left} % {m} = {r}"
    -- Constants with a longer period are easier to prove than a power of `-1`.
    let alternates := values.size > 4 && (values[0]! - values[2]!).numerator.terms.isEmpty && (values[2]! - values[4]!).numerator.terms.isEmpty
    let some form := if period ≤ 2 && !alternates then formOf values numerals else polynomialForm values | failure
    form.claim (← typeOf f).bindingBody! unknowns left k

private def solvedRecurrence (goal : MVarId) (f : Expr) (symbolic : Bool) : AutoM (Option String) := do
  let recurrences ← (← universalHypotheses).filterM fun h => do
    let p ← typeOf h
    return isNatType p.bindingDomain! && mentions p f
  if recurrences.isEmpty then return none
  let (known, unknowns) ← (firstTerms f recurrences symbolic).start
  let first := known.fold (fun least index _ => min least index) computedTerms
  let order := known.fold (fun most _ entry => max most entry.reach) 1
  let (k, key, dropped) := (← freshName "k", ← freshName "key", s!"clear {← termsText recurrences}")
  let terms := subterms (← formulas goal)
  let moduli := distinct (((terms.filterMap remainderOf?).filter (mentions ·.1 f)).map (·.2))
  let others := subterms (← (← formulas goal).filterM fun p => not <$> recurrences.anyM fun h => return (← typeOf h) == p)
  let arguments := ((others.filter fun t => t.isApp && t.appFn! == f).map (·.appArg!)).filter fun e =>
    symbolic || e.nat?.all fun n => known[n]?.all (·.source.isSome)
  for modulus in #[none] ++ moduli.map some do
    for period in [1:21] do
      for start in [first:first + 2] do
        let width := max period order
        let recurrenceAt (i : Nat) := (known[i]?.bind (·.source)).map (·.1)
        unless (List.range' (start + width) 4).all fun i => recurrenceAt i == recurrenceAt (i + period) do continue
        let some claims ← (claimsFor f known unknowns (terms.filterMap (·.nat?)) modulus period start width k.toString).run
          | continue
        let instances (offset : String) (indices : Array Nat) : AutoM String := do
          let lines ← (indices.filterMap fun i => known[i]?.bind (·.source)).mapM fun (h, n) => do
            let premise := if (← typeOf h).bindingBody!.isForall then " (by omega)" else ""
            return s!"have := {← termText h} ({offset}{n}){premise}"
          return joined "; " (lines.push dropped)
        let uses ← (arguments.filter (!·.hasLooseBVars)).mapM fun e => do
          if let some n := e.nat? then return s!":= {key} {(n - start) / period}"
          let shifted ← argumentText (← if start == 0 then pure e else mkSub e (mkNatLit start))
          return s!":= {key} {if period == 1 then shifted else s!"({shifted} / {period})"}"
        let evaluated := if arguments.any (·.nat?.isSome) then "\nnorm_num at *" else ""
        let keeps := arguments.any (·.hasLooseBVars) || period == 1 && start == 0 && modulus.isNone
        let finish ← if modulus.isSome then pure byRemainders else byArithmetic (← typeOf f).bindingBody! k
        let stated ← statements (distinct uses)
        let ending := if !keeps then s!"{stated}\nclear {key}{evaluated}"
          else if width == 1 then "skip" else s!"replace {key} := fun {k} => ({key} {k}).1"
        return some s!"have {key} ({k} : ℕ) : {joined " ∧ " claims} := by
  induction {k} with
  | zero => {← instances "" (Array.range (start + width))}; {if modulus.isSome then finish else "grind"}
  | succ {k} _ => {← instances s!"{if period == 1 then "" else s!"{period} * "}{k} + " (Array.range' (start + width) period)}; {finish}
{dropped}
{ending}"
  return none

/-- For a term that is far, or whose index is no numeral. -/
def recurrences : Rule where
  name := `recurrences
  moves goal := do
    let formulas ← formulas goal
    let far := (subterms (formulas.extract 0 1 ++ formulas.filter (!·.isForall))).filter fun t =>
      t.isApp && t.appFn!.isFVar && t.appArg!.nat?.all (· > 16)
    let some f ← (far.map (·.appFn!)).findM? fun f =>
      return (← typeOf f).arrow?.any fun (domain, range) => isNatType domain && (isNumberType range || isField range)
      | return #[]
    return (← [false, true].findSomeM? (solvedRecurrence goal f)).toArray.map (.plain · 0)

/-- Induction that starts at the lower bound of a variable. -/
def inductionFrom : Rule where
  name := `inductionFrom
  moves goal := do
    unless (← read).definitions.isEmpty && (← invitesInduction goal) do return #[]
    (← hypotheses).filterMapM fun h => OptionT.run do
      let some (relation, low, n) := comparisonOn? isNatType (← typeOf h) | failure
      guard ((relation == .le || relation == .lt) && n.isFVar && mentions (← targetOf goal) n)
      let start := (← OptionT.mk (pure low.nat?)) + (relation == .lt).toNat
      guard (start > 0)
      let (name, bound) := (← termText n, ← termText h)
      return .induction s!"replace {bound} : {start} ≤ {name} := by omega\ninduction {name}, {bound} using Nat.le_induction" 0

/-- Induction in both directions, for the value of an unknown function at any integer. -/
def integerInduction : Rule where
  name := `integerInduction
  moves goal := do
    if (← universalHypotheses).isEmpty then return #[]
    let arguments := ((subterms #[← targetOf goal]).filter isUnknownCall).map (·.appArg!)
    let integers ← (distinct arguments).filterM fun x => pure x.isFVar <&&> do return (← typeOf x).isConstOf ``Int
    (integers.extract 0 1).mapM fun x => return .induction s!"induction {← termText x} using Int.induction_on" 1

/-- For an interval of naturals that starts at a numeral: that numeral, its upper end, and 1 if the end is inside. -/
def interval? (set : Expr) : Option (Nat × Expr × Nat) :=
  match set.getAppFnArgs with
  | (`Finset.range, #[top]) => some (0, top, 0)
  | (`Finset.Ico, #[.const ``Nat _, _, _, low, top]) => low.nat?.map (·, top, 0)
  | (`Finset.Icc, #[.const ``Nat _, _, _, low, top]) => low.nat?.map (·, top, 1)
  | _ => none

private def lengthOf? (t : Expr) : Option Nat := do
  guard (isBigOperator t)
  let (low, top, inside) ← interval? (t.getArg! 3)
  return (← top.nat?) + inside - low

/-- The lemma that splits the last term off a sum or a product. -/
def lastTermLaw (t : Expr) : String :=
  let set := (headName (t.getArg! 3)).getString!
  if set == "range" then s!"{headName t}_range_succ" else s!"{headName t}_{set}_succ_top (by omega)"

private def solvedSum (t : Expr) : OptionT AutoM String := do
  let some (low, top, inside) := interval? (t.getArg! 3) | failure
  let (type, isSum, shift) := (t.getArg! 1, t.isAppOf `Finset.sum, low - inside)
  guard ((isNumberType type || isField type) && (lengthOf? t).all (· > if t.hasFVar then 12 else 200))
  let partials : ReadM (Array Fraction) :=
    (Array.range' low 10).foldlM (init := #[.ofRat (if isSum then 0 else 1)]) fun values i => do
      if (← get).size > 7 || values.back!.numerator.terms.length > 12 then return values
      let term ← fractionOf (t.appArg!.beta #[mkNatLit i])
      return values.push (if isSum then values.back! + term else values.back! * term)
  let (values, unknowns) ← partials.start
  guard (values.size > 4)
  let some form := formOf (values.extract (inside - low)) ((subterms #[t.appArg!]).filterMap (·.nat?)) | failure
  let (n, key, h) := (← freshName "n", ← freshName "key", ← freshName "h")
  let left ← withLocalDeclD n (mkConst ``Nat) fun n => do
    exactText (mkApp2 t.appFn!.appFn! ((t.getArg! 3).appFn!.app (if shift == 0 then n else mkNatAdd n (mkNatLit shift))) t.appArg!)
  let turning := if shift == 0 then "" else s!"Nat.add_right_comm {n} 1 {shift}, "
  let byPowers := if form.ratio.denominator == 1 then "" else " | (rw [ih]; simp only [div_pow, one_pow]; push_cast; field_simp; ring)"
  let top ← argumentText top
  let use := if shift == 0 then s!"have {h} := {key} {top}"
    else s!"have {h} := {key} ({top} - {shift})\nrw [Nat.sub_add_cancel (by omega)] at {h}"
  return s!"have {key} ({n} : ℕ) : {← form.claim type unknowns left n.toString} := by
  induction {n} with
  | zero => norm_num
  | succ {n} {if byPowers.isEmpty then "_" else "ih"} => rw [{turning}{lastTermLaw t}]; first | omega | ({← byArithmetic type n}){byPowers}
{use}
clear {key}
generalize {← exactText t} = {← freshName "total"} at *"

/-- A closed form for a sum or a product that is too long to write out. -/
def longSums : Rule where
  name := `longSums
  moves goal := do
    let found ← ((← closedSubterms goal).filter isBigOperator).extract 0 3 |>.findSomeM? (solvedSum · |>.run)
    return found.toArray.map (.plain · 0)

/-- Writes out the short sums and products that speak of unknowns. -/
def shortSums : Rule := .normalization `shortSums fun goal => do
  let isShort (t : Expr) := t.hasFVar && (lengthOf? t).any (· ≤ 12)
  let isLong (t : Expr) := isBigOperator t && !(lengthOf? t).any (· ≤ 12)
  let location ← locationOf goal fun p => (subterms #[p]).any isShort && !(subterms #[p]).any isLong
  let laws := ["sum", "prod"].flatMap fun operation => ["range_succ", "Icc_succ_top", "Ico_succ_top"].map (s!"Finset.{operation}_{·}")
  return location.toArray.map (s!"norm_num{bracketed laws.toArray}{·}")

end Prove.Auto
