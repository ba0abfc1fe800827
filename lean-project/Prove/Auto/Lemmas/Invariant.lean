import Prove.Auto.Algebra.Linear
import Prove.Auto.Moves.Claim
import Prove.Auto.Moves.Recursion
import Prove.Auto.Testing.Runs

/-!
Loop invariants. A goal about a loop from its first state is conjectured of every state that has what the states of
some trial runs have in common.
-/

namespace Prove.Auto
open Lean Meta

/-- The goal with a variable of the loop in the place of the result, and perhaps another in the place of an input. -/
private def likeTheGoal (target call : Expr) (inputs xs : Array Expr) : MetaM (Array Expr) := do
  let alike (e : Expr) := xs.filterM fun x => return (← typeOf x) == (← typeOf e)
  ((conjuncts target).filter call.occurs).flatMapM fun p => do
    (← alike call).flatMapM fun result => do
      let claim := p.replace fun t => if t == call then some result else none
      let moved ← (inputs.filter (mentions claim)).flatMapM fun input =>
        return ((← alike input).erase result).map (claim.replaceFVar input)
      return #[claim] ++ moved

/-- Equations that give one of the `unknowns` as a polynomial in those after it. `valuesOf` evaluates in each state. -/
def relations (valuesOf : Expr → AutoM (Option (Array Int))) (type : Expr) (unknowns : Array Expr) :
    AutoM (Array Expr) := do
  let mut (free, equations) := (← unknowns.filterMapM fun u => return (← valuesOf u).map (u, ·), #[])
  for (u, values) in free do
    let others := free.filter (·.1 != u)
    let rows := distinct (values.mapIdx fun index value => (others.map (·.2[index]!), value))
    let some (p, 1) := [1, 2].findSome? fun degree => do
      let monomials := monomialsUpTo others.size degree
      guard (monomials.length + 3 ≤ rows.size)
      (fit monomials rows).filter fun (p, denominator) => denominator == 1 && p.terms.length ≤ 4
      | continue
    let terms := others.map (·.1)
    equations := equations.push (← mkEq (← (-p).toTerm type terms [u]) (← p.toTerm type terms))
    free := others
  return equations

private def invariantsOf (goal : MVarId) (call : Expr) : AutoM (Array Move) := do
  let target ← targetOf goal
  let varying ← varyingPositions call
  let starts := varying.map call.getArg!
  if starts.size < 2 || starts.all (·.isFVar) && distinct starts == starts then return #[]
  let context ← testableLocals
  withLocalDeclsDND (← starts.mapM fun start => return (`x, ← typeOf start)) fun xs => do
    let points := (← solutions context #[] 400 (wanted := 30)).found.map (·.1)
    let runs ← points.mapM fun point =>
      return (← statesFrom (substitute call context point)).map fun state => point ++ varying.map (state[·]!)
    if runs.all (·.size < 2) then return #[]
    let inState (e : Expr) (state : Array Expr) := substitute e (context ++ xs) state
    let states := runs.flatten
    let inputs ← (← dataVariables).filterM fun x => return !xs.contains x && mentions target x
    let mut equations := #[]
    let mut candidates ← likeTheGoal target call inputs xs
    for type in [mkConst ``Nat, mkConst ``Int] do
      let ofType (terms : Array Expr) := terms.filterM fun t => return (← typeOf t) == type
      let (own, given) := (← ofType xs, ← ofType inputs)
      let functions ← (subterms #[target]).filterM fun t =>
        pure (t.isApp && t.appArg!.isFVar && t != call) <&&> isRecursiveCall t
      let calls ← (← ofType functions).flatMapM fun f => do
        (← own.filterM fun x => return (← typeOf x) == (← typeOf f.appArg!)).flatMapM fun x =>
          return #[f.appFn!.app x, f.appFn!.app (← mkAdd x (numeral type 1))]
      let valuesOf (u : Expr) := states.mapM (m := OptionT AutoM) fun state => .mk (evaluate (number (inState u state)))
      let found ← relations valuesOf type (own.reverse ++ given ++ calls)
      equations := equations ++ found.filter fun p => xs.any (mentions p)
      let nonlinear := (subterms #[target]).any (operation? · matches some (.mul, _, _) | some (.pow, _, _))
      let sides := own ++ (← if nonlinear then own.mapM fun x => mkMul x x else pure #[])
      for a in sides do
        for b in given ++ (if own.contains a then (own.erase a).push (numeral type 0) else #[]) do
          candidates := candidates ++ #[← mkLT a b, ← mkLT b a, ← mkLE a b, ← mkLE b a]
    let held ← (distinct candidates).filterM fun p => states.allM fun state => return (← truthOf (inState p state)) > 0
    let general := mkAppN call.getAppFn ((varying.zip xs).foldl (fun all (i, x) => all.set! i x) call.getAppArgs)
    let claim := target.replace fun t => if t == call then some general else none
    let all := equations ++ held ++ (← (← context.filterM (isProof ·)).mapM (typeOf ·))
    let holds (premises : Array Expr) := do passesTests (← closeOver premises claim) 120
    unless ← holds all do return #[]
    let needed := equations ++ (← fewest (all.extract equations.size) fun kept => holds (equations ++ kept))
    (distinct #[needed, all]).mapIdxM fun index premises =>
      return .assuming #[← Conjecture.of premises claim xs starts] (1 + 2 * index)

def invariants : Rule where
  name := `invariants
  least := 1
  conjectures := true
  moves goal := do
    prepareReduction
    let calls ← (subterms #[← targetOf goal]).filterM fun call =>
      return !call.hasLooseBVars && ((← isRecursiveCall call) || call.isAppOfArity ``List.foldl 5)
    (calls.extract 0 3).flatMapM fun call => return (← bounded 5000 (invariantsOf goal call)).getD #[]

end Prove.Auto
