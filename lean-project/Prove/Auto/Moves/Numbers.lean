import Prove.Auto.Moves.Move

/-! Case splits on numbers: by residue, at a bound, and into the values of a finite range. -/

namespace Prove.Auto
open Lean Meta

/-- The value of `e` at `x = n`, with its other number variables at `others`. -/
private def valueAt (e x : Expr) (n : Nat) (others : Nat := 1) : AutoM (Option Int) := evaluate do
  let xs ← (← dataVariables).filterM fun y => return mentions e y && isNumberType (← typeOf y)
  number (substitute e xs (← xs.mapM fun y => return numeral (← typeOf y) (if y == x then n else others)))

/-- Whether `x = n` is compatible with the hypotheses that speak of `x` alone. -/
private def admits (x : Expr) (n : Nat) : AutoM Bool := do
  let value := numeral (← typeOf x) n
  (← hypotheses).allM fun h => do
    let type ← typeOf h
    if onlyVariable x type && !type.isForall then return (← truthOf (type.replaceFVar x value)) > -2 else return true

/-- The period in `x` of `e % modulus`, if it has a short one. -/
private def period (e x : Expr) (modulus : Nat) : AutoM (Option Nat) := do
  let count := min (2 * modulus + 6) 50
  let mut values := #[]
  for n in [3:3 + count] do
    let some value ← valueAt e x n | return none
    values := values.push (value % modulus)
  return (List.range' 1 (count / 2)).find? fun p => (List.range (count - p)).all fun i => values[i]! == values[i + p]!

/-- Replaces `x` by `m * x + r`, with a case for each residue that the hypotheses allow. -/
private def byResidue (x : Expr) (m : Nat) : AutoM (String × Nat) := do
  let name ← termText x
  let k ← freshName "k"
  let residues ← (Array.range m).filterM fun r => [r, m + r, 2 * m + r, 3 * m + r, 50 * m + r].anyM (admits x)
  let cases := residues.map fun r => s!"{name} = {m} * {k}{if r == 0 then "" else s!" + {r}"}"
  let patterns := joined " | " (residues.map fun _ => "rfl")
  return (s!"obtain ⟨{name}, {patterns}⟩ : ∃ {k}, {joined " ∨ " cases} := ⟨{name} / {m}, by omega⟩", residues.size)

/-- A variable whose residue is given, or that is halved, is better written with its quotient. -/
def quotients : Rule where
  least := 0
  moves goal := do
    let given := (← (← hypotheses).mapM (typeOf ·)).filterMap fun p => do
      let (.eq, a, b) ← comparison? p | none
      let (.mod, x, m) ← operation? a | none
      guard b.nat?.isSome
      return (x, ← m.nat?)
    let halved := (subterms (← formulas goal)).filterMap fun t => do
      let (.div, x, m) ← operation? t | none
      return (x, ← m.nat?.filter (· == 2))
    ((given ++ halved).filter fun (x, m) => x.isFVar && 1 < m && m ≤ 1000).extract 0 1 |>.mapM fun (x, m) =>
      return ⟨(← byResidue x m).1, 0⟩

def residues : Rule where
  least := 0
  moves goal := do
    prepareReduction
    let terms := subterms (← formulas goal)
    let variables ← numberVariables goal
    let small (e : Expr) := e.nat?.filter fun m => 2 ≤ m && m ≤ 64
    let remainders := terms.filterMap fun t => match operation? t, comparison? t with
      | some (.mod, e, m), _ | _, some (.dvd, m, e) => (small m).map (e, ·)
      | _, _ => none
    let operands (operator : Operator) := distinct <| terms.flatMap fun t => match operation? t with
      | some (found, a, b) => if found == operator then #[a, b].filterMap small else #[]
      | none => #[]
    let periods ← variables.mapM fun x => do
      let own := remainders.filter fun (e, _) => mentions e x && !e.hasLooseBVars
      let periods ← own.mapM fun (e, m) => return (← period e x m).getD m
      return (x, periods.foldl Nat.lcm 1)
    let moduli := distinct (remainders.map (·.2) ++ operands .div ++ operands .mul ++ #[2])
    let existential := (← targetOf goal).isAppOf ``Exists
    -- Where induction has to follow, the split is free.
    let definitions := (← read).definitions
    let recursive := remainders.any fun (e, _) => (subterms #[e]).any fun t =>
      definitions.contains (headName t) || (operation? t).any fun (operator, _, b) => operator == .pow && b.hasFVar
    let mut plans := #[(periods, if recursive then 0 else 1)] ++ periods.map (#[·], 2)
    for m in moduli.filter (· ≤ 24) do
      let cost := if existential || (operands .div).contains m then 2 else 3
      let nonlinear := variables.filter fun x => terms.any fun t => match operation? t with
        | some (.pow, a, _) => mentions a x
        | some (.mul, a, b) => mentions a x && b.hasFVar || mentions b x && a.hasFVar
        | _ => false
      plans := plans.push (nonlinear.map (·, m), cost)
      if cost == 2 then plans := plans ++ variables.map fun x => (#[(x, m)], cost)
    (distinct plans).filterMapM fun (plan, cost) => do
      let splits ← (plan.filter fun (_, m) => 1 < m && m ≤ 64).mapM fun (x, m) => byResidue x m
      let cases := splits.foldl (· * ·.2) 1
      if splits.isEmpty || cases == 0 || cases > 130 then return none
      return some ⟨joined " <;>\n  " (splits.map (·.1)), cost + cases / 48⟩

/-- Replaces a variable that has a lower bound by its distance from that bound. -/
def shift : Rule where
  least := 0
  moves goal := do
    let variables ← natVariables goal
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
      return some ⟨text, if bound.hasFVar then 1 else 0⟩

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
  least := 0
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
      return some ⟨text, if values.size == 1 then 0 else 1 + values.size / 16⟩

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

/-- Splits the range of a variable where one side of a comparison has overtaken the other for good. -/
def threshold : Rule where
  least := 1
  moves goal := do
    prepareReduction
    let pairs := (subterms (← formulas goal)).filterMap fun t => match comparison? t, operation? t with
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
      return some ⟨s!"by_cases {← freshName "h"} : {← termText x} < {bound}", if alone then 1 else 2⟩

end Prove.Auto
