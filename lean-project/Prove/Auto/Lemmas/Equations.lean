import Prove.Auto.Lemmas.Numeric

/-! Moves that conjecture what the calls of a goal are equal to, or bounded by. -/

namespace Prove.Auto
open Lean Meta

private structure Memory where
  values : Values
  /-- The conjectures about each pattern, and whether they are its bounds. -/
  drawn : IO.Ref (Std.HashMap (Expr × Bool) (Array Expr))

/-- Commutativity and the like. These are hard to prove and seldom needed. -/
private def reorders (statement : Expr) : Bool :=
  statement.getForallBody.eq?.any fun (_, left, right) =>
    left.getAppFn == right.getAppFn && right.getAppArgs.all left.getAppArgs.contains

private def conjecture (values : Values) (formulas context : Array Expr) (pattern : Expr) (bounding : Bool) :
    AutoM (Array Expr) := lambdaTelescope pattern fun xs left => do
  let type ← plainTypeOf left
  let isShallow (a : Expr) := !a.isApp || !a.hasFVar || (operation? a).any (·.1 == .add)
  let numeric := isNumberType type && !(← xs.anyM (isProof ·))
  if bounding then
    unless isNumberType type && left.getAppArgs.all isShallow do return #[]
    return (← vanishing xs left) ++ (← bounds xs left)
  let symbols ← symbolsIn formulas (#[type] ++ (← (← xs.filterM (isData ·)).mapM (typeOf ·)))
  -- A function that seems constant has only been tried on values that are too small.
  let isConstant (p : Expr) := left.getAppArgs.all (·.isFVar) && p.getForallBody.eq?.any (!·.2.2.hasLooseBVars)
    && p.getForallArity == left.getAppNumArgs && (distinct left.getAppArgs).size == left.getAppNumArgs
  let equations ← synthesize values symbols context xs left
  let formula ← if numeric && equations.all reorders then closedForm symbols context xs left else pure none
  return (formula.elim equations (#[·])).filter (!isConstant ·)

private def Memory.about (memory : Memory) (formulas : Array Expr) (pattern : Expr) (bounding := false) :
    AutoM (Array Expr) := do
  let context ← (← locals).filterM fun x => return !(← isData x) && !(← isProof x)
  let key := (← mkLambdaFVars context pattern (usedOnly := true), bounding)
  if let some known := (← memory.drawn.get)[key]? then return known
  let statements := (← bounded 4000 (conjecture memory.values formulas context pattern bounding)).getD #[]
  memory.drawn.modify (·.insert key statements)
  return statements

/-- The statements about the first `most` patterns, but for those that hold an instance of one that has given some. -/
private def Memory.aboutAll (memory : Memory) (formulas : Array Expr) (patterns : Array Pattern) (most : Nat)
    (bounding := false) : AutoM (Array Expr) := do
  let mut (found, fruitful, tried) := (#[], (#[] : Array Expr), 0)
  for { lambda, .. } in patterns do
    if tried == most then break
    let explained ← lambdaTelescope lambda fun _ left => evaluates left <||> fruitful.anyM fun earlier =>
      lambdaTelescope earlier fun xs general => return (subterms #[left]).any (instanceOf xs general)
    -- A law for `f (x + y)` says more than a closed form does.
    let splitsSum := (subterms #[lambda]).any fun t => (operation? t).any fun (_, a, b) => a.isBVar && b.isBVar
    if explained && !(splitsSum && lambda.getNumHeadLambdas == 2) then continue
    let statements ← (← memory.about formulas lambda bounding).filterM fun statement =>
      return !(← formsOf statement).any found.contains
    (found, tried) := (found ++ statements, tried + 1)
    let settles (statement : Expr) := forallTelescope statement fun xs _ =>
      return !bounding && !reorders statement && !(← xs.anyM (isProof ·))
    if ← statements.anyM (settles ·) then fruitful := fruitful.push lambda
  return found

/-- The premises that speak of none of the definitions, so that they are no induction hypotheses. -/
private def assumptions (premises : Array Expr) : AutoM (Array Expr) :=
  premises.filterM fun p => return (← definitionsIn #[p]).isEmpty

private def assuming (cost : Nat) (statements : Array Expr) : Array Move :=
  if statements.isEmpty then #[] else #[.assuming (statements.map ({ statement := · })) cost]

/-- Equations about the first `most` patterns of up to `size` functions. -/
private def Memory.equations (memory : Memory) (formulas : Array Expr) (patterns : Array Pattern)
    (size most : Nat) : AutoM (Array Move) := do
  let (reordering, others) := (← memory.aboutAll formulas (patterns.filter (·.size ≤ size)) most).partition reorders
  return assuming 0 others ++ if reordering.isEmpty then #[] else assuming 2 (others ++ reordering)

private def Memory.bounds (memory : Memory) (target : Expr) (premises : Array Expr) : AutoM (Array Move) := do
  let some (relation, _, _) := comparison? target | return #[]
  let formulas := #[target] ++ premises
  let patterns := (← patternsIn #[target] #[]).filter fun { lambda, size } =>
    size == 1 || size ≤ 3 && (subterms #[lambda]).any (operation? · |>.any (·.2.2.nat?.isSome))
  let guarded := (← patternsIn formulas #[] (← assumptions premises)).filter (·.size == 1)
  let found ← memory.aboutAll formulas (patterns.extract 0 4 ++ guarded) 7 (bounding := true)
  let (zeros, bounds) := found.partition (·.getForallBody.isEq)
  -- That a function rises sends `grind` round in circles.
  let (rises, bounds) := bounds.partition fun bound =>
    (comparison? bound.getForallBody).any fun (_, a, b) => a.isApp && a.getAppFn == b.getAppFn
  let cost := if relation == .eq || relation == .dvd then 4 else 0
  return assuming cost bounds ++ assuming (cost + 2) (bounds ++ rises) ++ assuming 2 zeros

/-- Equations that hold under some of the goal's premises, other than an induction hypothesis. -/
private def Memory.conditional (memory : Memory) (target : Expr) (premises : Array Expr) : AutoM (Array Move) := do
  let isInductive (p : Expr) := match p.eq?, target.eq? with
    | some (_, a, b), some (_, left, _) => a.getAppFn == left.getAppFn && b.hasFVar
    | _, _ => false
  let plain := distinct ((← assumptions premises) ++ premises.filter fun p => !p.isForall && !isInductive p)
  if plain.isEmpty then return #[]
  return assuming 1 (← memory.aboutAll (#[target] ++ premises) (← patternsIn #[target] #[] plain) 6)

private def rule (name : Name) (least : Nat) (propose : (target : Expr) → (premises : Array Expr) → AutoM (Array Move)) :
    Rule where
  name := name
  least := least
  conjectures := true
  moves goal := do
    prepareReduction
    let formulas ← formulas goal
    propose formulas[0]! (formulas.extract 1)

def equationRules : IO (Array Rule) := do
  let memory : Memory := ⟨← IO.mkRef {}, ← IO.mkRef {}⟩
  let ofTarget (size most : Nat) (target : Expr) (premises : Array Expr) : AutoM (Array Move) := do
    memory.equations (#[target] ++ premises) (← patternsIn #[target] premises) size most
  return #[rule `equations 0 (ofTarget 2 10), rule `largerEquations 1 (ofTarget 3 18), rule `bounds 1 memory.bounds,
    rule `conditionalEquations 2 memory.conditional]

end Prove.Auto
