import Prove.Auto.Mathlib.Values

/-! Bounds on the least and the greatest element of a set, its size, and the subsets of a finite one. -/

namespace Prove.Auto
open Lean Meta

/-- Compares `sInf` or `sSup` with a term by the elements of the set. -/
def extremes : Rule where
  name := `extremes
  moves goal := do
    let some (relation, a, b) := anyComparison? (← targetOf goal) | return #[]
    let (isInf, isSup) := ((Expr.isAppOfArity · `InfSet.sInf 3), (Expr.isAppOfArity · `SupSet.sSup 3))
    let steps : Array String := match relation with
      | .eq =>
        if isInf a then #["IsLeast.csInf_eq ?_"] ++ if b.nat? == some 0 then #["Nat.sInf_eq_zero.2 (.inr ?_)"] else #[]
        else if isSup a then #["IsGreatest.csSup_eq ?_"] ++ if b.nat? == some 0 then #["Nat.le_zero.1 (csSup_le' ?_)"] else #[]
        else #[]
      | .le =>
        if isInf a && isInf b then #["csInf_le_csInf (OrderBot.bddBelow _) ?_ ?_"]
        else if isSup a && isSup b then #["csSup_le_csSup' ?_ ?_"]
        else if isInf a then #["csInf_le' ?_"] else if isSup a then #["csSup_le' ?_"]
        else if isInf b then #["le_csInf ?_ ?_"] else if isSup b then #["le_csSup ?_ ?_"] else #[]
      | _ => #[]
    return steps.map (.plain s!"refine {·}" 0)

/-- A set of numbers is infinite if it has no bound. It is finite if it stays below the last element that tests find. -/
def sizes : Rule where
  name := `sizes
  moves goal := do
    let target ← targetOf goal
    let some (type, set) := target.app2? `Set.Infinite <|> target.app2? `Set.Finite | return #[]
    let n ← freshName "n"
    if target.isAppOf `Set.Infinite then
      return if isNumberType type then #[.plain s!"refine Set.infinite_of_forall_exists_gt fun {n} => ?_" 0] else #[]
    unless isNatType type && !set.hasFVar do return #[]
    prepareReduction
    let last ← forMs 150 <| (Array.range 120).findRevM? fun i => return (← truthOf (← holdsAt set (mkNatLit i))) ≥ 0
    let bound := last.getD 0
    return if bound > 100 then #[] else #[.plain s!"refine (Set.finite_le_nat {bound}).subset fun {n} => ?_" 0]

/-- Witnesses beyond any bound: the values of a growing function, or a prime. -/
def largeWitnesses : Rule where
  name := `largeWitnesses
  moves goal := do
    let target ← targetOf goal
    let some (.const ``Nat _, body) := target.app2? ``Exists | return #[]
    let isBound : Relation × Expr × Expr → Bool := fun (relation, a, b) =>
      (relation == .lt || relation == .le) && a.isFVar && b == .bvar 0
    let some (_, n, _) := ((subterms #[body]).filterMap comparison?).find? isBound | return #[]
    unless onlyVariable n target do return #[]
    prepareReduction
    let next ← mkAdd n (mkNatLit 2)
    let power (a b : Expr) := mkAppM ``HPow.hPow #[a, b]
    let numerals := (distinct (#[2, 3] ++ (subterms #[body]).filterMap (·.nat?))).filter (· > 1) |>.extract 0 4 |>.map mkNatLit
    let growing := (← numerals.flatMapM fun c => return #[← mkMul c next, ← power next c, ← power c next])
      ++ #[mkApp (mkConst `Nat.factorial) next]
    let period := (((subterms #[body]).filterMap remainderOf?).map (·.2)).foldl Nat.lcm 1
    let progressions ← (Array.range (min period 100)).mapM fun r => do mkAdd (← mkMul (mkNatLit period) next) (mkNatLit r)
    let shifted := growing ++ (← growing.mapM (mkAdd · (mkNatLit 1))) ++ progressions
    let passing ← forMs 150 <| shifted.filterM fun w => [0, 1, 2, 3].allM fun i =>
      return (← truthOf ((body.beta #[w]).replaceFVar n (mkNatLit i))) > 0
    let (p, h) := (← freshName "p", ← hypothesisNames 2)
    let primes := s!"obtain ⟨{p}, {h[0]!}, {h[1]!}⟩ := Nat.exists_infinite_primes ({← termText n} + 3)\nrefine ⟨{p}, ?_⟩"
    return (← (passing.extract 0 2).mapM fun w => return Move.plain s!"refine ⟨{← termText w}, ?_⟩" 0)
      ++ if body.getUsedConstants.contains `Nat.Prime then #[Move.plain primes 1] else #[]

private def closedSuperset? (set p : Expr) : Option Expr := do
  guard ((p.isAppOfArity ``HasSubset.Subset 4 || p.isAppOfArity ``LE.le 4) && (p.getArg! 0).isAppOf `Finset)
  guard (p.appFn!.appArg! == set && !p.appArg!.hasFVar)
  return p.appArg!

/-- A subset of a small closed set is one of finitely many, which evaluation can go through. -/
def powersets : Rule := .normalization `powersets fun _ => do
  (← hypotheses).filterMapM fun h => OptionT.run do
    let p ← typeOf h
    guard (p.getAppNumArgs == 4 && p.appFn!.appArg!.isFVar)
    let some whole := closedSuperset? p.appFn!.appArg! p | failure
    prepareReduction
    guard ((← OptionT.mk (evaluate (elementsOf whole))).size ≤ 10)
    return s!"replace {← termText h} := Finset.mem_powerset.2 {← termText h}"

private def choices : Nat → List Expr → List (List Expr)
  | 0, _ => [[]]
  | _, [] => []
  | size + 1, x :: rest => (choices size rest).map (x :: ·) ++ choices (size + 1) rest

/-- Looks for a finite set of naturals among the subsets of its stated range, or of the first few numbers. -/
def subsetWitnesses : Rule where
  name := `subsetWitnesses
  moves goal := do
    let target ← targetOf goal
    let some (type, body) := target.app2? ``Exists | return #[]
    unless (type.app1? `Finset).any isNumberType && !target.hasFVar do return #[]
    prepareReduction
    let (whole, size) ← withLocalDeclD `s type fun s => do
      let conditions := conjuncts (body.beta #[s])
      return (conditions.findSome? (closedSuperset? s),
        conditions.findSome? fun p => p.eq?.bind fun (_, a, b) => if a.isAppOf `Finset.card && a.appArg! == s then b.nat? else none)
    let elements := (← whole.bindM (evaluate <| elementsOf ·)).getD (← samplesOf type.appArg!)
    forMs 400 do
      for size in size.elim (List.range 7) ([·]) do
        for chosen in choices size (elements.extract 0 14).toList do
          if ← expired then return #[]
          let set ← chosen.foldrM (fun x rest => mkAppM ``Insert.insert #[x, rest])
            (← mkAppOptM ``EmptyCollection.emptyCollection #[type, none])
          if (← truthOf (body.beta #[set])) > 0 then return #[.plain s!"refine ⟨{← literal chosen.toArray}, ?_⟩" 0]
      return #[]

end Prove.Auto
