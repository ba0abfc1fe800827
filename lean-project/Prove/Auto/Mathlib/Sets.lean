import Prove.Auto.Mathlib.Values

/-! Bounds on the least and the greatest element of a set, and on its size. -/

namespace Prove.Auto
open Lean Meta

/-- A set is no larger than what it is drawn from. -/
private def sizeBounds (set : Expr) : Array String :=
  let laws := [(`Finset.filter, "card_filter_le _ _"), (`Finset.image, "card_image_le"), (`Finset.biUnion, "card_biUnion_le"),
    (`Union.union, "card_union_le _ _"), (`Finset.erase, "card_erase_le")]
  #[s!"le_trans (Finset.{(laws.lookup (headName set)).getD "card_le_univ _"}) ?_"]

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
    let steps := steps ++ if relation != .le then #[] else
      if a.isAppOf `Set.ncard && b.isAppOf `Set.ncard then #["Set.ncard_le_ncard ?_ ?_"]
      else if a.isAppOf `Finset.card && b.isAppOf `Finset.card then #["Finset.card_le_card ?_"]
      else if a.isAppOf `Finset.card then sizeBounds a.appArg!
      else if a.isAppOf `Finset.sup then #["Finset.sup_mono ?_", "Finset.sup_le ?_"]
      else if a.isAppOf `iSup then #["ciSup_le' ?_"] else #[]
    return steps.map (.plain s!"refine {·}" 0)

/--
A set is compared with those of the hypotheses. One of numbers is infinite if it has no bound. It is finite if it stays
below the last element that tests find.
-/
def sizes : Rule where
  name := `sizes
  moves goal := do
    let target ← targetOf goal
    let some (type, set) := target.app2? `Set.Infinite <|> target.app2? `Set.Finite | return #[]
    let n ← freshName "n"
    let law := if target.isAppOf `Set.Infinite then "mono" else "subset"
    let compared ← (← (← hypotheses).filterM fun h => return (← typeOf h).isAppOf (headName target)).mapM fun h =>
      return Move.plain s!"refine {← termText h}.{law} fun {n} => ?_" 0
    if target.isAppOf `Set.Infinite && isNumberType type then
      return compared.push (.plain s!"refine Set.infinite_of_forall_exists_gt fun {n} => ?_" compared.size)
    unless target.isAppOf `Set.Finite && isNatType type && !set.hasFVar do return compared
    prepareReduction
    let last ← forMs 150 <| (Array.range 120).findRevM? fun i => return (← truthOf (← holdsAt set (mkNatLit i))) ≥ 0
    let bound := last.getD 0
    return if bound > 100 then compared else compared.push (.plain s!"refine (Set.finite_le_nat {bound}).subset fun {n} => ?_" 0)

/-- An infinite set of numbers has elements beyond any bound. -/
def unboundedSets : Rule where
  name := `unboundedSets
  moves goal := do
    if (← targetOf goal).isAppOf `Set.Infinite then return #[]
    (← hypotheses).filterMapM fun h => do
      unless ((← typeOf h).app2? `Set.Infinite).any (isNatType ·.1) do return none
      return some (.plain s!"replace {← termText h} := {← termText h}.exists_gt" 0)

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

end Prove.Auto
