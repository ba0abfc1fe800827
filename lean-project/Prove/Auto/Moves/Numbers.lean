import Prove.Auto.Moves.Recursion

/-! Moves on the range of a number: from its lower bound, at a threshold, and into its few values. -/

namespace Prove.Auto
open Lean Meta

/-- The value of `e` at `x = n`, with its other number variables at `others`. -/
def valueAt (e x : Expr) (n : Nat) (others : Nat := 1) : AutoM (Option Int) := evaluate do
  let xs ← (← dataVariables).filterM fun y => return mentions e y && isNumberType (← typeOf y)
  number (substitute e xs (← xs.mapM fun y => return numeral (← typeOf y) (if y == x then n else others)))

/-- Replaces a variable that has a lower bound by its distance from that bound. -/
def shift : Rule where
  name := `shift
  guide := .recursion
  moves goal := do
    let variables ← natVariables goal
    let terms := subterms (← formulas goal)
    let k ← freshName "k"
    (← hypotheses).filterMapM fun h => do
      let (bound, x, strict) ← match comparison? (← typeOf h) with
        | some (.le, a, b) => pure (a, b, false)
        | some (.lt, a, b) => pure (a, b, true)
        | some (.ne, a, b) => if b.nat? == some 0 then pure (b, a, true) else return none
        | _ => return none
      unless variables.contains x && !mentions bound x && (strict || bound.nat? != some 0) do return none
      let name ← termText x
      let (sum, distance) ← match bound.nat? with
        | some c => pure (s!"{k} + {c + strict.toNat}", s!"{name} - {c + strict.toNat}")
        | none =>
          let bound ← argumentText bound
          pure (s!"{bound} + {k}{if strict then " + 1" else ""}", s!"{name} - {bound}{if strict then " - 1" else ""}")
      let text := s!"obtain ⟨{name}, rfl⟩ : ∃ {k}, {name} = {sum} := ⟨{distance}, by omega⟩\nclear {← termText h}"
      let recursions ← terms.filterM fun t => isRecursiveCall t <||> pure (operation? t matches some (.pow, _, .fvar _))
      let isKey := bound.nat?.any (· + strict.toNat ≥ 2) && (recursions.isEmpty || recursions.any (mentions · x))
      let own ← recursions.filterM isRecursiveCall
      let isParameter := !(← own.flatMapM (inspectedArguments ·)).any (mentions · x) && own.any (mentions · x)
      let isFar := !own.isEmpty && bound.nat?.all (· > 100) || isParameter
      return some (.plain text (if bound.hasFVar || isFar then 2 else if isKey then 0 else 1))

/-- The exclusive upper bound that a hypothesis gives `x`. -/
def upperBound? (x p : Expr) : Option Nat :=
  match comparison? p with
  | some (.lt, a, b) => if a == x then b.nat? else none
  | some (.le, a, b) => if a == x then b.nat?.map (· + 1) else none
  | _ => none

private def boundOf (x : Expr) : AutoM (Option Nat) := do
  (← hypotheses).findSomeM? fun h => return upperBound? x (← typeOf h)

/-- A case for each value of a variable that has only a few. -/
def enumeration : Rule where
  name := `enumeration
  moves goal := do
    (← natVariables goal).filterMapM fun x => do
      let own := (← (← hypotheses).mapM (typeOf ·)).filter fun p =>
        onlyVariable x p && (comparison? p).any (·.1 != .dvd)
      let domain ← domainOf x (mkConst ``Nat) own
      unless domain.complete && domain.values.size ≤ 200 do return none
      let values ← (domain.values.filterMap (·.nat?)).filterM fun n =>
        own.allM fun p => return (← truthOf (p.replaceFVar x (mkNatLit n))) > -2
      if values.isEmpty || values.size > 40 then return none
      let name ← termText x
      let cases := values.map (s!"{name} = {·}")
      let text := s!"obtain {joined " | " (cases.map fun _ => "rfl")} : {joined " ∨ " cases} := by omega"
      return some (.plain text (values.size / 16))

/-- One more than the last value of `x` at which the order of `a` and `b` changes. -/
private def crossing (x a b : Expr) : AutoM Nat := do
  let order (n others : Nat) : AutoM (Option Ordering) := do
    let (some a, some b) := (← valueAt a x n others, ← valueAt b x n others) | return none
    return compare a b
  [0, 1].foldlM (init := 0) fun best others => do
    let mut (low, high) := (0, 0)
    let mut previous ← order 0 others
    for n in [1, 2, 3, 4, 5, 6, 8, 12, 16, 32, 64, 256, 2048] do
      let some current ← order n others | break
      if previous != current then (low, high) := (max high (n / 8), n)
      previous := current
    while low + 1 < high do
      let middle := (low + high) / 2
      if (← order middle others) == previous then high := middle else low := middle
    return max best high

/--
Splits the range of a variable where one side of a comparison has overtaken the other for good. That is `likely` to help
where a power is compared and nothing else recurses.
-/
def threshold (likely : Bool) : Rule where
  name := if likely then `threshold else `lateThreshold
  least := if likely then 0 else 2
  moves goal := do
    let terms := subterms (← formulas goal)
    let hasPower := terms.any (operation? · matches some (.pow, _, .fvar _))
    if (hasPower && !(← terms.anyM isRecursiveCall)) != likely then return #[]
    prepareReduction
    let pairs := terms.filterMap fun t => match comparison? t, operation? t with
      | some (_, a, b), _ | _, some (.div, a, b) | _, some (.mod, a, b) =>
        let periodic := [a, b].any (operation? · |>.any fun (operator, _, m) => operator == .mod && !m.hasFVar)
          || t.isAppOf ``Dvd.dvd && !a.hasFVar
        if t.hasLooseBVars || periodic || (operation? t).isSome && !b.hasFVar then none else some (a, b)
      | _, _ => none
    (← natVariables goal).filterMapM fun x => do
      if (← boundOf x).isSome then return none
      let own := pairs.filter fun (a, b) => mentions a x || mentions b x
      let bound ← own.foldlM (fun most (a, b) => return max most (← crossing x a b)) 0
      let beyond ← (← hypotheses).anyM fun h => return (comparison? (← typeOf h)).any fun (relation, a, b) =>
        b == x && (relation == .le || relation == .lt) && a.nat?.any (· + 1 ≥ bound)
      if bound < 2 || beyond then return none
      let alone := own.all fun (a, b) => onlyVariable x (a.app b)
      let cost := (if likely then 0 else 2) + if alone then 0 else 1
      return some (.plain s!"by_cases {← freshName "h"} : {← termText x} < {bound}" cost)

end Prove.Auto
