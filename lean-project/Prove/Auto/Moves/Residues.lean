import Prove.Auto.Moves.Numbers

/-! Moves on the residue of a number. -/

namespace Prove.Auto
open Lean Meta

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

/-- Writes a variable whose residue is given with its quotient. -/
def givenResidue : AutoM (Option String) := do
  (← hypotheses).findSomeM? fun h => do
    let some (.eq, a, b) := comparison? (← typeOf h) | return none
    let some (.mod, x, m) := operation? a | return none
    let some m := m.nat?.filter fun m => 1 < m && m ≤ 1000 && x.isFVar && b.nat?.any (· < m) | return none
    let (name, k) := (← termText x, ← freshName "k")
    let rest := if b.nat? == some 0 then "" else s!" + {b.nat?.getD 0}"
    return s!"obtain ⟨{name}, rfl⟩ : ∃ {k}, {name} = {m} * {k}{rest} := ⟨{name} / {m}, by omega⟩\nclear {← termText h}"

/-- A variable whose residue is given, or that is halved, is better written with its quotient. -/
def quotients : Rule where
  name := `quotients
  moves goal := do
    if let some text ← givenResidue then return #[.plain text 0]
    let halved := (subterms (← formulas goal)).findSome? fun t => do
      let (.div, x, m) ← operation? t | none
      guard (x.isFVar && m.nat? == some 2)
      return x
    halved.toArray.mapM fun x => return .rewriting (← byResidue x 2).1 0

private def small (e : Expr) : Option Nat := e.nat?.filter fun m => 2 ≤ m && m ≤ 64

/-- The terms whose remainders are spoken of, with the moduli. -/
private def remaindersIn (terms : Array Expr) : Array (Expr × Nat) :=
  terms.filterMap fun t => match operation? t, comparison? t with
    | some (.mod, e, m), _ | _, some (.dvd, m, e) => (small m).map (e, ·)
    | _, _ => none

/-- The period in `x` of all the remainders together. `otherwise` has the modulus of one that shows no period. -/
private def commonPeriod (terms : Array Expr) (x : Expr) (otherwise : Nat → Option Nat) : AutoM (Option Nat) := do
  let own := (remaindersIn terms).filter fun (e, _) => mentions e x && !e.hasLooseBVars
  let periods ← own.mapM fun (e, m) => return (← period e x m) <|> otherwise m
  return (periods.mapM id).map (·.foldl Nat.lcm 1)

/-- Induction in steps of the period, for the remainders of a power or of a recursive function. -/
def periodicInduction : Rule where
  name := `periodicInduction
  moves goal := do
    prepareReduction
    let terms := subterms (← formulas goal)
    let recursions ← (subterms ((remaindersIn terms).map (·.1))).filterM fun t =>
      isRecursiveCall t <||> pure ((operation? t).any fun (operator, _, b) => operator == .pow && b.hasFVar)
    ((← natVariables goal).filter fun x => recursions.any (·.appArg! == x)).filterMapM fun x => do
      let some p ← commonPeriod terms x (fun _ => none) | return none
      if p < 2 || p > 30 then return none
      let (n, k, ih, h) := (← termText x, ← freshName "k", ← freshName "ih", ← freshName "h")
      let cases := s!"(Nat.lt_or_ge {n} {p}).imp id fun _ => ⟨{n} - {p}, by omega⟩"
      let premises := (← (← hypotheses).filterM fun h => return mentions (← typeOf h) x)
      let lines := #[s!"induction {n} using Nat.strongRecOn", s!"rename_i {n} {ih}",
        s!"obtain {h} | ⟨{n}, rfl⟩ : {n} < {p} ∨ ∃ {k}, {n} = {k} + {p} := {cases}",
        s!"all_goals first | specialize {ih} {n} (by omega) | clear {ih}"]
      let reverted ← if premises.isEmpty then pure #[] else pure #[s!"revert {← termsText premises}"]
      return some (.induction (joined "\n" (reverted ++ lines)) 0)

def residues : Rule where
  name := `residues
  least := 1
  moves goal := do
    prepareReduction
    let terms := subterms (← formulas goal)
    let variables ← numberVariables goal
    let operands (operator : Operator) := distinct <| terms.flatMap fun t => match operation? t with
      | some (found, a, b) => if found == operator then #[a, b].filterMap small else #[]
      | none => #[]
    let periods ← variables.mapM fun x => return (x, (← commonPeriod terms x some).getD 1)
    let moduli := distinct ((remaindersIn terms).map (·.2) ++ operands .div ++ operands .mul ++ #[2])
    let existential := (← targetOf goal).isAppOf ``Exists
    let recursive ← terms.anyM isRecursiveCall
    let nonlinear := variables.filter fun x => terms.any fun t => match operation? t with
      | some (.pow, a, _) => mentions a x
      | some (.mul, a, b) => mentions a x && b.hasFVar || mentions b x && a.hasFVar
      | _ => false
    let mut plans := #[(periods, if recursive then 2 else 0)] ++ periods.map (#[·], 3)
    for m in moduli.filter (· ≤ 24) do
      let cost := if existential && !recursive then 0 else if (operands .div).contains m then 2 else 3
      plans := plans.push (nonlinear.map (·, m), cost)
      if cost ≤ 2 then plans := plans ++ variables.map fun x => (#[(x, m)], cost)
    (distinct plans).filterMapM fun (plan, cost) => do
      let splits ← (plan.filter fun (_, m) => 1 < m && m ≤ 64).mapM fun (x, m) => byResidue x m
      let cases := splits.foldl (· * ·.2) 1
      if splits.isEmpty || cases == 0 || cases > 130 then return none
      return some (.cases (joined " <;>\n  " (splits.map (·.1))) (cost + (cases / 4).log2))

end Prove.Auto
