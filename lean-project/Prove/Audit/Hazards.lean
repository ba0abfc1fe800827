import Prove.Audit.Docstring
import Prove.Audit.Walk

/-! Terms that Lean gives a value outside the domain that they have on paper. -/

namespace Prove.Audit
open Lean Meta

/-- A term is as on paper if `guard` holds. -/
structure Hazard where
  guard : Expr
  /-- What it does otherwise. -/
  effect : String
  /-- It is reported even if no values are found that reach it. -/
  isLikely := false
  /-- It matters in a limit too. -/
  isLasting := false
  /-- It is reached by the smallest sizes, as `log n` and `1 / n` are. On paper those go without saying. -/
  isSlight := false
  /-- A floor on paper means just that. -/
  isRounding := false
  kind := "junk-value"

def isWhole (type : Expr) : Bool := type.isConstOf ``Nat || type.isConstOf ``Int

private def operands? (term : Expr) (operator : Name) : Option (Expr × Expr × Expr) :=
  if term.isAppOfArity operator 6 then some (term.getArg! 0, (term.getArg! 4).consumeMData, (term.getArg! 5).consumeMData)
  else none

def variablesOf (term : Expr) : Array Expr := (collectFVars {} term).fvarIds.map .fvar

private def zeroLike (term : Expr) : MetaM Expr := do mkNumeral (← inferType term) 0

private def zeroDivisor (divisor : Expr) : MetaM (List Hazard) := do
  let type ← instantiateMVars (← inferType divisor)
  if divisor.nat?.any (· > 0) || !isNumber type then return []
  return [{ guard := ← mkAppM ``Ne #[divisor, ← zeroLike divisor], effect := "divides by zero", isSlight := !isWhole type }]

/-- Division of whole numbers, where a fraction seems to be meant. -/
private def rounding (a b : Expr) (effect : String) : MetaM Hazard :=
  return { guard := ← mkAppM ``Dvd.dvd #[b, a], effect, isLikely := b.nat?.isNone, isLasting := true, isRounding := a.hasFVar }

/-- The quotients of whole numbers that a sum or a product is made of. -/
private partial def quotientsIn (term : Expr) : List (Expr × Expr) :=
  if let some (_, a, b) := operands? term ``HDiv.hDiv then [(a, b)]
  else match [``HAdd.hAdd, ``HSub.hSub, ``HMul.hMul].findSome? (operands? term) with
    | some (_, a, b) => quotientsIn a ++ quotientsIn b
    | none => []

partial def summands (term : Expr) : List Expr :=
  match [``HAdd.hAdd, ``HSub.hSub].findSome? (operands? term) with
  | some (_, a, b) => [a, b] ++ summands a
  | none => []

/-- In a complete lattice every set has its bounds. -/
private def bounds (type set : Expr) (isAbove : Bool) : MetaM (List Hazard) := do
  unless isNumber type do return []
  let empty : Hazard := { guard := ← mkAppM `Set.Nonempty #[set], effect := "is taken over an empty set, which gives 0" }
  let unbounded : Hazard :=
    { guard := ← mkAppM (if isAbove then `BddAbove else `BddBelow) #[set], effect := "is taken over an unbounded set, which gives 0" }
  -- Zero is the least upper bound of no natural numbers.
  return if type.isConstOf ``Nat then [if isAbove then unbounded else empty] else [empty, unbounded]

private def appliesVariable (term : Expr) : Bool := (term.find? fun part => part.isApp && part.getAppFn.isFVar).isSome

private def counts (term : Expr) : Bool := term.getUsedConstants.any [`Set.ncard, `Finset.card, `Nat.card, `Nat.count].contains

/-- Whether it is made from a sequence that may be any, or is a ratio of two counts. One that wraps around is bounded. -/
private def mayBeUnbounded (function : Expr) : Bool :=
  let ratio := (function.find? (·.isAppOfArity ``HDiv.hDiv 6)).bind (operands? · ``HDiv.hDiv)
  if function.getUsedConstants.any [`Int.fract, `Real.sin, `Real.cos].contains then false
  else if counts function then ratio.any fun (_, a, b) => counts a && counts b
  else function.isFVar || appliesVariable function

/-- Whether a term is on the side of a comparison where it has to be large. -/
private def mustBeLarge (site : Site) (term : Expr) : Bool := site.comparison.any fun comparison =>
  let isLess := [``LE.le, ``LT.lt].any comparison.isAppOf
  let isGreater := [``GE.ge, ``GT.gt].any comparison.isAppOf
  (compared? comparison).any fun (a, b) => isLess && term.occurs b || isGreater && term.occurs a

/-- The types whose subtraction cannot go below 0, and what it does in place of that. -/
private def subtractions : List (Name × String) :=
  [(``Nat, "is a subtraction of natural numbers that stops at 0"), (`PNat, "is a subtraction that stops at 1"),
   (``Fin, "is a subtraction that wraps around")] ++ [`NNReal, `ENNReal, `ENat].map (·, "is a subtraction that stops at 0")

/-- In `∃ C, ∀ n, f n ≤ C * g n`, no constant helps where `g n` is 0. Such a bound is mostly meant for large `n`. -/
def lostConstant (site : Site) (term : Expr) : MetaM (List Hazard) := do
  let isBound := site.comparison.any fun claim => [``LE.le, ``LT.lt, ``GE.ge, ``GT.gt].any claim.isAppOf
  let hasErrorTerm := site.comparison.any (·.isEq) && (term.find? fun part => part.isApp && site.picked.contains part.appFn!).isSome
  unless site.inside.isEmpty && (isBound || hasErrorTerm && term.isAppOf ``HPow.hPow) do return []
  let position (x : Expr) : MetaM Nat := return (← x.fvarId!.getDecl).index
  let scales (constant other : Expr) : MetaM Bool := pure (!site.isPicked other) <&&>
    (site.picked.filter (·.occurs constant)).anyM fun picked => (variablesOf other).anyM fun x =>
      return (← inferType x).isConstOf ``Nat && (← position picked) < (← position x)
  let avoiding (part : Expr) (value : Nat) : MetaM (List Hazard) := do
    let guard ← mkAppM ``Ne #[part, ← mkNumeral (← inferType part) value]
    return [{ guard, effect := "is the same whatever the constant is", isSlight := true, kind := "lost-constant" }]
  if let some (_, a, b) := operands? term ``HMul.hMul then
    if ← scales a b then return ← avoiding b 0
    if ← scales b a then return ← avoiding a 0
  if let some (_, a, b) := operands? term ``HPow.hPow then
    if ← scales a b then return ← avoiding b 0
    if ← scales b a then return (← avoiding a 1) ++ (← avoiding a 0)
  return []

/-- A variable in the conclusion is as on paper if it keeps to the bounds that the docstring gives it. -/
def unbounded (bounds : List Bound) (site : Site) (x : Expr) : MetaM (List Hazard) := do
  unless x.isFVar && site.inside.isEmpty && !site.isAssumed && !site.isPicked x do return []
  let (name, type) := (← x.fvarId!.getUserName, ← instantiateMVars (← inferType x))
  let [{ least, isStrict, .. }] := bounds.filter (·.name == toString name) | return []
  unless isNumber type do return []
  let guard ← (if isStrict then mkLT else mkLE) (← mkNumeral type least) x
  return [{ guard, effect := s!"need not meet the docstring's `{← oneLine guard}`", kind := "docstring" }]

def hazardsOf (site : Site) (term : Expr) : MetaM (List Hazard) := do
  let last := term.getAppArgs.back?.getD term |>.consumeMData
  let type := (term.getAppArgs[0]?.getD term).consumeMData
  if let some (_, a, b) := operands? term ``HSub.hSub then
    let some effect := subtractions.lookup type.getAppFn.constName | return []
    let isFirstTerm := !site.inside.isEmpty && site.comparison.isNone && b.nat?.isSome
    return [{ guard := ← if type.isConstOf `PNat then mkLT b a else mkLE b a, effect, isSlight := isFirstTerm }]
  if let some (_, a, b) := operands? term ``HDiv.hDiv then
    if b.isAppOf ``Nat.gcd then return []
    let isFraction := isWhole type && (a.nat?.any (fun n => n == 1 || b.nat?.isSome) || b.nat?.isNone && site.isInLimit b)
    let rounded ← if isFraction then pure [← rounding a b "is a division of whole numbers that rounds down"] else pure []
    return rounded ++ (← zeroDivisor b)
  match term.getAppFn.constName?.getD .anonymous, term.getAppNumArgs with
  | ``HMod.hMod, 6 | ``Inv.inv, 3 => zeroDivisor last
  | ``Nat.cast, 3 | ``Int.cast, 3 =>
    if isWhole type then return []
    (quotientsIn last).mapM fun (a, b) => rounding a b "rounds the quotient down before the cast"
  | ``HPow.hPow, 6 =>
    let base := term.getArg! 4
    unless (term.getArg! 1).isConstOf `Real && base.hasFVar && last.nat?.isNone do return []
    return [{ guard := ← mkLE (← zeroLike base) base, effect := "is a real power of a negative number", isSlight := true }]
  | ``Nat.pred, 1 => return [{ guard := ← mkLT (mkNatLit 0) last, effect := "stops at 0" }]
  | ``Nat.sub, 2 => return [{ guard := ← mkLE last (term.getArg! 0), effect := "stops at 0" }]
  | ``Nat.div, 2 | ``Nat.mod, 2 | ``Int.tdiv, 2 | ``Int.fdiv, 2 | ``Int.tmod, 2 | ``Int.fmod, 2 => zeroDivisor last
  | `ENat.toNat, 1 | `ENNReal.toReal, 1 | `ENNReal.toNNReal, 1 | `EReal.toReal, 1 =>
    return [{ guard := ← mkAppM ``Ne #[last, ← mkAppOptM `Top.top #[← inferType last, none]], effect := "turns `⊤` into 0" }]
  | `riemannZeta, 1 => return [{ guard := ← mkAppM ``Ne #[last, ← mkNumeral (mkConst `Complex) 1], effect := "is taken at the pole" }]
  | `Nat.card, 1 => return [{ guard := ← mkAppM `Finite #[last], effect := "counts an infinite type, which gives 0" }]
  | `Nat.nth, 2 =>
    if (term.getArg! 0).eta.isConst then return []
    let builder := if (← getEnv).contains `Set.ofPred then `Set.ofPred else `setOf
    let size ← mkAppM `Set.encard #[← mkAppM builder #[term.getArg! 0]]
    return [{ guard := ← mkLT (← mkAppOptM ``Nat.cast #[mkConst `ENat, none, last]) size, effect := "runs past the last member, which gives 0" }]
  | `IsMinOn, 6 | `IsMaxOn, 6 =>
    return [{ guard := ← mkAppM ``Membership.mem #[term.getArg! 4, last], effect := "does not ask that the point is in the set", isLikely := true, isLasting := true }]
  | `Irreducible, 3 =>
    unless type.isAppOf `Polynomial && (type.getArg! 0).isConstOf ``Int && last.isFVar do return []
    let guard ← mkAppM ``Ne #[← mkAppM `Polynomial.natDegree #[last], mkNatLit 0]
    return [{ guard, effect := "holds of a constant that is prime", isLikely := true }]
  | ``Int.toNat, 1 => return [{ guard := ← mkLE (← zeroLike last) last, effect := "turns a negative number into 0" }]
  | `Real.log, 1 | `Real.logb, 2 =>
    return [{ guard := ← mkLT (← zeroLike last) last, effect := "is the logarithm of a number that is not positive", isSlight := true }]
  | `Real.sqrt, 1 => return [{ guard := ← mkLE (← zeroLike last) last, effect := "is the root of a negative number, which gives 0", isSlight := true }]
  | `ZMod, 1 => return (← zeroDivisor last).map ({ · with effect := "is `ℤ`, which is infinite" })
  | `SupSet.sSup, 3 => bounds type last true
  | `InfSet.sInf, 3 => bounds type last false
  | `iSup, 4 => bounds type (← mkAppM `Set.range #[last]) true
  | `iInf, 4 =>
    if isNumber type && (← isProp (term.getArg! 1)) then
      let effect := s!"is 0 wherever `{← oneLine (term.getArg! 1)}` fails, and the infimum around it takes in those zeros"
      return [{ guard := term.getArg! 1, effect, isLikely := true }]
    bounds type (← mkAppM `Set.range #[last]) false
  | `Set.ncard, 2 => return [{ guard := ← mkAppM `Set.Finite #[last], effect := "counts an infinite set, which gives 0" }]
  | `Filter.limsup, 5 | `Filter.liminf, 5 =>
    unless type.isConstOf `Real && mustBeLarge site term && mayBeUnbounded (term.getArg! 3) do return []
    let guard ← mkAppM `BddAbove #[← mkAppM `Set.range #[term.getArg! 3]]
    return [{ guard, effect := s!"is taken in `{← oneLine type}`, so it is 0 if it should be infinite", isLikely := true }]
  | `tsum, _ =>
    unless isNumber type && term.getAppNumArgs > 4 do return []
    return [{ guard := ← mkAppM `Summable (term.getAppArgs.extract 4 term.getAppNumArgs), effect := "is the sum of a series that diverges, which gives 0" }]
  | _, _ => return []

end Prove.Audit
