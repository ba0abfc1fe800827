import Prove.Auto.Mathlib.Finite
import Prove.Auto.Mathlib.Values

/-! Witnesses that are finite sets, tuples or families of numbers, found by tests. -/

namespace Prove.Auto
open Lean Meta

/-- The first list of `size` of the values that passes the test. Unless they may `repeat_`, they keep their order. -/
private partial def firstList (test : List Expr → AutoM Bool) (repeat_ : Bool) (values : List Expr) (chosen : List Expr) :
    Nat → AutoM (Option (List Expr))
  | 0 => return if ← test chosen.reverse then some chosen.reverse else none
  | size + 1 => values.zipIdx.findSomeM? fun (value, index) => do
    if ← expired then return none
    firstList test repeat_ (if repeat_ then values else values.drop (index + 1)) (value :: chosen) size

/-- The claim about a variable in the form that is quickest to test. -/
private def testable (claim : Expr) : AutoM Expr := sandboxed do
  let goal ← mkFreshExprSyntheticOpaqueMVar claim
  let some progress ← (bounding { goal := goal.mvarId! }).run | return claim
  targetOf progress.goal

/-- Among the subsets of its stated range, or of the first few numbers. -/
private def setWitness (element : Expr) (claim : Expr → MetaM Expr) : OptionT AutoM String := do
  let type ← mkAppM `Finset #[element]
  withLocalDeclD (← freshName "s") type fun s => do
    let claim ← testable (← claim s)
    let whole := ((conjuncts claim).filterMap (subset? `Finset)).find? fun (part, whole) => part == s && !whole.hasFVar
    let size := (conjuncts claim).findSome? fun p => p.eq?.bind fun (_, a, b) => if a.isAppOf `Finset.card && a.appArg! == s then b.nat? else none
    let elements := (← OptionT.lift (whole.bindM (evaluate <| elementsOf ·.2))).getD (← samplesOf element)
    let empty ← mkAppOptM ``EmptyCollection.emptyCollection #[type, none]
    let passes (chosen : List Expr) : AutoM Bool := do
      return (← truthOf (claim.replaceFVar s (← chosen.foldrM (mkAppM ``Insert.insert #[·, ·]) empty))) > 0
    let chosen ← OptionT.mk <| forMs 600 <| (size.elim (List.range 7) ([·])).findSomeM? fun size =>
      firstList passes false (elements.extract 0 14).toList [] size
    return s!"({← literal chosen.toArray} : {← termText type})"

/-- Among the tuples of the first few values, and then the rising ones of some more. -/
private def tupleWitness (type : Expr) (claim : Expr → MetaM Expr) : OptionT AutoM String := do
  let some (domain, element) := type.arrow? | failure
  let size := (← OptionT.mk ((domain.app1? ``Fin).bindM (evaluate <| number ·))).toNat
  guard (size ≤ 8)
  withLocalDeclD (← freshName "f") type fun f => do
    let (claim, values) := (← testable (← claim f), ← samplesOf element)
    let tuple (chosen : List Expr) : MetaM Expr := do
      chosen.foldrM (mkAppM `Matrix.vecCons #[·, ·]) (← mkAppOptM `Matrix.vecEmpty #[element])
    let passes (chosen : List Expr) : AutoM Bool := do return (← truthOf (claim.replaceFVar f (← tuple chosen))) > 0
    let chosen ← OptionT.mk <| [(true, 3), (false, 8), (true, 6), (false, 16)].findSomeM? fun (repeat_, count) =>
      forMs 200 (firstList passes repeat_ (values.extract 0 count).toList [] size)
    termText (← tuple chosen)

def collections : Rule where
  name := `collections
  moves goal := (·.getD #[]) <$> OptionT.run do
    let target ← targetOf goal
    let some (type, body) := target.app2? ``Exists | failure
    guard !target.hasFVar
    prepareReduction
    let witness ← match (← whnfR type).getAppFnArgs with
      | (`Finset, #[element]) => setWitness element (pure <| body.beta #[·])
      | (`Set, #[element]) => setWitness element fun s => return body.beta #[← mkAppM `SetLike.coe #[s]]
      | _ => tupleWitness type (pure <| body.beta #[·])
    return #[.plain s!"refine ⟨{witness}, ?_⟩" 0]

private partial def coordinateTypes (type : Expr) : List Expr :=
  (type.app2? ``Prod).elim [type] fun (first, rest) => first :: coordinateTypes rest

/-- A set of tuples is infinite if it holds a family: the multiples of one member, or simple terms in each place. -/
def families : Rule where
  name := `families
  moves goal := Option.toArray <$> OptionT.run do
    let some (type, set) := (← targetOf goal).app2? `Set.Infinite | failure
    let types := coordinateTypes type
    let number := types.head!
    guard (!set.hasFVar && types.length > 1 && isNumberType number && types.all (· == number))
    prepareReduction
    withLocalDeclD (← freshName "n") (mkConst ``Nat) fun n => do
      let shifted (c : Int) := mkAdd (if isNatType number then n else mkIntNatCast n) (numeral number c)
      let (t, constant) := (← shifted 2, numeral number)
      let tuple (parts : List Expr) : MetaM Expr := parts.dropLast.foldrM (mkAppM ``Prod.mk #[·, ·]) parts.getLast!
      let passes (parts : List Expr) : AutoM Bool := pure (parts.any (·.hasFVar)) <&&> [1, 0, 2, 5].allM fun i => do
        return (← truthOf (← holdsAt set ((← tuple parts).replaceFVar n (mkNatLit i)))) > 0
      let power (k : Nat) := mkAppM ``HPow.hPow #[t, mkNatLit k]
      let simple := [t, constant 0, constant 1, constant 2, ← shifted 1, ← shifted 3, ← mkMul (constant 2) t, ← power 2, ← power 3,
        ← mkAdd (← mkMul (constant 2) t) (constant 1), ← mkMul t (← shifted 3)]
      let multiples := withLocalDeclsDND (types.toArray.map (`x, ·)) fun xs => do
        let conditions := #[← mkLT (constant 0) xs[0]!, ← whnf (← holdsAt set (← tuple xs.toList))]
        let members ← forMs 300 (solutions xs conditions 1000)
        (← members.found.mapM fun (point, _) => point.toList.mapM (mkMul · t)).findM? passes
      let parts ← .mk multiples <|> .mk (forMs 400 (firstList passes true simple [] types.length))
      let (name, family) := (← termText n, ← termText (← tuple parts))
      return .plain s!"refine Set.infinite_of_injective_forall_mem (f := fun {name} : ℕ => ({family} : {← termText type})) (fun _ _ => ?_) fun {name} => ?_
on_goal 1 => simp only [Prod.mk.injEq]" 0

end Prove.Auto
