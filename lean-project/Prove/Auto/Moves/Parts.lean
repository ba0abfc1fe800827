import Prove.Auto.Moves.Recursion

/-! Equations between parts of a goal, which tests bear out and which are easier to prove than the whole. -/

namespace Prove.Auto
open Lean Meta

/-- Whether it passes its tests under all of the goal's hypotheses. -/
private def holdsHere (claim : Expr) : AutoM Bool := do
  let statement ← mkForallFVars (← locals) claim
  verdictOn statement 1000 (passesTests statement 20)

private def claimText (claim : Expr) : MetaM String := withOptions (·.setBool `pp.funBinderTypes true) (termText claim)

/-- By the function that goes through a list, the lemma that lets it take another step which agrees on the elements. -/
private def congruences : List (Name × Name) :=
  [(``List.map, ``List.map_congr_left), (``List.filter, ``List.filter_congr), (``List.countP, ``List.countP_congr)]

/-- What a pass may plainly come to, with a proof from what its step does to each element. -/
private def plainResults (pass : Expr) : MetaM (Array (Expr × String)) := do
  let (list, type) := (pass.appArg!, ← typeOf pass)
  unless ← isDefEq type (← typeOf list) do return #[]
  if pass.isAppOf ``List.map then return #[(list, "(List.map_congr_left ?_).trans (List.map_id' _)")]
  return #[(list, "List.filter_eq_self.2 ?_"), (← mkListLit (pass.getArg! 0) [], "List.filter_eq_nil_iff.2 ?_")]

/-- Two passes through one list give the same if their steps do, and a pass may leave the list as it is. -/
def pointwise : Rule where
  name := `pointwise
  moves goal := do
    let passes ← (← closedSubterms goal).filterM fun t => pure (congruences.lookup (headName t)).isSome <&&> return !(← typeOf t).isForall
    let isAlike (a b : Expr) := a.appFn!.appFn! == b.appFn!.appFn! && a.appArg! == b.appArg!
    let pairs := passes.zipIdx.flatMap fun (a, index) =>
      ((passes.extract 0 index).filter (isAlike a)).map (·, a, s!"{(congruences.lookup (headName a)).get!} ?_")
    let plain ← (passes.extract 0 2).flatMapM fun pass => return (← plainResults pass).map (pass, ·)
    let known := (← formulas goal).extract 1
    (pairs.extract 0 3 ++ plain).filterMapM fun (a, b, proof) => do
      let claim ← mkEq a b
      if known.contains claim || !(← holdsHere claim) then return none
      return some (.plain (← statements #[s!": {← claimText claim} := {proof}"]) 0)

/-- The innermost equations between parts of `a` and `b` that make them equal. None if they do not seem to be. -/
private partial def innerEquations (a b : Expr) (isKnown := false) : OptionT AutoM (Array Expr) := do
  if a == b then return #[]
  guard (← isData a)
  let whole ← forallTelescope (← typeOf a) fun xs _ => do mkForallFVars xs (← mkEq (a.beta xs) (b.beta xs))
  guard (← pure isKnown <||> holdsHere whole)
  let inside : OptionT AutoM (Array Expr) := do
    guard (a.isApp && a.getAppFn == b.getAppFn && a.getAppNumArgs == b.getAppNumArgs)
    (a.getAppArgs.zip b.getAppArgs).flatMapM fun (x, y) => innerEquations x y
  inside <|> return #[← mkEq a b]

/-- Where both sides of an equation apply the same functions, it is enough that what they differ in is equal. -/
def commonContext : Rule where
  name := `commonContext
  guide := .tests
  moves goal := do
    let some (_, a, b) := (← targetOf goal).eq? | return #[]
    unless ← pure (a.getAppFn == b.getAppFn) <&&> recurses #[a, b] do return #[]
    let some equations ← (innerEquations a b (isKnown := true)).run | return #[]
    if equations.isEmpty || equations[0]!.appArg! == b then return #[]
    let equations := distinct equations
    let facts ← statements (← equations.mapM fun equation => return s!": {← claimText equation} := ?_")
    return #[.plain s!"{facts}\nrw{bracketed ((← hypothesisNames equations.size).map toString)}" 0]

end Prove.Auto
