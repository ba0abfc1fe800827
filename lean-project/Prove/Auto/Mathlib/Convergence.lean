import Prove.Auto.Mathlib.Finite
import Prove.Auto.Algebra.Fraction
import Prove.Auto.Engine.Script

/-!
Limits at infinity, from the inside out. Each part of the function gets a line that says where it tends, by the first of
Mathlib's laws for its form that fits. A quotient that none fits is divided by its leading term.
-/

namespace Prove.Auto
open Lean Meta

/-- The state is the proof so far. -/
private abbrev LimitM := StateT Progress (OptionT AutoM)

/-- States where `e` tends as `x` grows, by the first of the proofs that works, and gives the name of that fact. -/
private def tends (x e : Expr) (proofs : List String) (limit := "_") : LimitM String := fun progress => do
  let h ← progress.goal.withContext (freshName "limit")
  let claim := s!"Filter.Tendsto (fun {← termText x} : {← termText (← typeOf x)} => {← exactText e}) Filter.atTop {limit}"
  return (toString h, ← proofs.firstM fun proof => progress.step s!"have {h} : {claim} :=\n{indented proof}")

private def bySign := "(by first | positivity | norm_num)"

/-- The parts of a term that depend on the variable or not, and the laws that give its limit from theirs, `A` and `B`. -/
private def lawsOfLimits (x e : Expr) : List (List Expr × List String) :=
  match anyOperation? e, e.getAppFnArgs with
  | some (.add, a, b), _ => [([a, b], ["A.add B", "A.atTop_add B", "A.add_atTop B", "A.atTop_add_atTop B"])]
  | some (.sub, a, b), _ => [([a, b], ["A.sub B", "A.atTop_add B.neg"])]
  | some (.mul, a, b), _ => [([a, b], ["A.mul B", "A.atTop_mul_atTop₀ B", s!"A.pos_mul_atTop {bySign} B", s!"A.atTop_mul_pos {bySign} B"])]
  | some (.div, a, b), _ => [([a, b], ["A.div_atTop B", s!"A.div B {bySign}"] ++ if mentions b x then [] else [s!"A.atTop_div_const {bySign}"])]
  | some (.pow, a, b), _ =>
    if b == x then [([], [s!"tendsto_pow_atTop_nhds_zero_of_abs_lt_one (by norm_num [abs_lt])", "tendsto_pow_atTop_atTop_of_one_lt (by norm_num)"])]
    else [([a], ["A.pow _", "(Filter.tendsto_pow_atTop (by decide)).comp A", s!"(tendsto_rpow_atTop {bySign}).comp A"])]
  | _, (`Real.log, #[a]) => [([a], ["Real.tendsto_log_atTop.comp A", s!"A.log {bySign}"])]
  | _, (`Real.sqrt, #[a]) => [([a], ["Real.tendsto_sqrt_atTop.comp A", "A.sqrt"])]
  | _, (`Real.exp, #[a]) => [([a], ["Real.tendsto_exp_atTop.comp A", "A.rexp", "Real.tendsto_exp_atBot.comp A"])]
  | _, (``Inv.inv, #[_, _, a]) => [([a], ["A.inv_tendsto_atTop", s!"A.inv₀ {bySign}"])]
  | _, (``Neg.neg, #[_, _, a]) => [([a], ["A.neg", "Filter.tendsto_neg_atTop_atBot.comp A"])]
  | _, _ => []

/-- The variable as a real number. -/
private def realOf (x : Expr) : MetaM Expr := do
  if isNatType (← typeOf x) then mkAppOptM ``Nat.cast #[mkConst `Real, none, x] else pure x

/-- A polynomial in `x`, `log x` and one `r ^ x`, which are the unknowns 0, 1 and 2. -/
private def polynomialsIn (x : Expr) (terms : Array Expr) : OptionT MetaM (Array Fraction × Array Expr) := do
  let real ← realOf x
  let atoms := #[real, mkApp (mkConst `Real.log) real]
  let atoms ← atoms.mapM fun atom => return (← (subterms terms).findM? fun t =>
    pure (headName t == headName atom && !t.hasLooseBVars) <&&> withReducibleAndInstances (isDefEq t atom)).getD atom
  let reading : StateM (Array Expr) (Array Fraction) := terms.mapM Fraction.read
  let (polynomials, unknowns) := reading.run atoms
  guard (unknowns.size ≤ 3 && (unknowns.extract 2).all fun u => (anyOperation? u).any fun (operator, _, n) => operator == .pow && n == x)
  return (polynomials, unknowns)

private def leadingTerm (p : Fraction) : Option (Monomial × Int) :=
  let rank (m : Monomial) := [m.count 2, m.count 0, m.count 1]
  p.numerator.terms.toArray.getMax? (rank ·.1 < rank ·.1)

/-- The limit of `p / scale`, if no term of `p` outgrows the scale. `growing` says that `x` tends to infinity. -/
private def scaledPolynomial (x quotient : Expr) (growing : String) (p : Fraction) (scale : Monomial) : LimitM String := do
  let parts ← p.numerator.terms.mapM fun (m, c) => do
    let (over, under) := (fun (i : Nat) => m.count i - scale.count i, fun (i : Nat) => scale.count i - m.count i)
    let (first, inverses) ←
      if over 2 > 0 then failure
      else if under 2 > 0 then
        guard (under 2 == 1 && over 1 == 0)
        pure ([s!"(tendsto_pow_const_div_const_pow_of_one_lt {over 0} ratio)"], under 0)
      else if over 0 > 0 || over 1 > 0 && under 0 == 0 then failure
      else if over 1 > 0 then pure ([s!"((Real.tendsto_pow_log_div_mul_add_atTop 1 0 {over 1} one_ne_zero).comp {growing})"], under 0 - 1)
      else pure ([], under 0)
    let factors := first ++ List.replicate inverses s!"{growing}.inv_tendsto_atTop"
      ++ List.replicate (under 1) s!"(Real.tendsto_log_atTop.comp {growing}).inv_tendsto_atTop"
    return factors.foldl (s!"({·}.mul {·})") s!"(constant ({mkRat c p.denominator}))"
  let sum := parts.foldl (s!"({·}.add {·})") "(constant 0)"
  let name ← termText x
  let ratio ← ((subterms #[quotient]).filterMap anyOperation?).find? (fun (operator, _, n) => operator == .pow && n == x) |>.mapM
    fun (_, base, _) => return s!"\n  have ratio : 1 < {← exactText base} := by norm_num"
  tends x quotient (limit := s!"(nhds ({mkRat (p.numerator.coefficient scale) p.denominator}))") [s!"by{ratio.getD ""}
  have constant (c : ℝ) : Filter.Tendsto (fun _ : {← termText (← typeOf x)} => c) Filter.atTop (nhds c) := tendsto_const_nhds
  refine ({sum}.congr' ?_).mono_right (by norm_num)
  filter_upwards [{growing}.eventually_gt_atTop 1] with {name} large
  have := Real.log_pos large
  try simp only [Function.comp_apply, Pi.inv_apply, id, one_mul, add_zero]
  field_simp <;> ring1"]

private def periodicDensity := "(s : ℕ → Set ℕ) (m c : ℕ) (positive : 0 < m) (count : (s m).ncard = c)
    (h : ∀ n k, (k ∈ s n → k ≤ n ∧ k + m ∉ s m) ∧ (k ∈ s (n + m) ↔ k ∈ s m ∨ m ≤ k ∧ k - m ∈ s n)) :
    Filter.Tendsto (fun n => ((s n).ncard : ℝ) / n) Filter.atTop (nhds (c / m)) := by
  have finite (n : ℕ) : (s n).Finite := (Set.finite_le_nat n).subset fun k hk => ((h n k).1 hk).1
  have step (n : ℕ) : (s (n + m)).ncard = c + (s n).ncard := by
    rw [← count, ← Set.ncard_image_of_injective (s n) (add_left_injective m), ← Set.ncard_union_eq _ (finite m) ((finite n).image _)]
    · congr 1; ext k; simp only [(h n k).2, Set.mem_union, Set.mem_image]
      exact or_congr_right ⟨fun ⟨_, hk⟩ => ⟨_, hk, by omega⟩, by rintro ⟨j, hj, rfl⟩; simpa using hj⟩
    · exact Set.disjoint_right.2 (Set.forall_mem_image.2 fun k hk => ((h n k).1 hk).2)
  let gap (n : ℕ) : ℝ := (s n).ncard - c / m * n
  have periodic : gap.Periodic m := fun n => by simp only [gap, step]; push_cast; field_simp; ring
  have few := (Set.finite_lt_nat m).image gap
  have among (n : ℕ) : gap n ∈ gap '' {k | k < m} := ⟨n % m, Nat.mod_lt n positive, periodic.map_mod_nat n⟩
  obtain ⟨⟨_, low⟩, _, high⟩ := And.intro few.bddBelow few.bddAbove
  refine tendsto_sub_nhds_zero_iff.1 (Filter.Tendsto.congr' ?_ (tendsto_bdd_div_atTop_nhds_zero
    (.of_forall fun n => low (among n)) (.of_forall fun n => high (among n)) tendsto_natCast_atTop_atTop))
  filter_upwards [Filter.eventually_gt_atTop 0] with n _
  simp only [gap]; field_simp"

/-- The set whose size a real number is. -/
private def counted? (e : Expr) : MetaM (Option Expr) := (anyCast? e).bindM fun size =>
  if size.isAppOfArity `Set.ncard 2 then pure size.appArg!
  else if size.isAppOfArity `Finset.card 2 then mkAppM `SetLike.coe #[size.appArg!] else pure none

/-- The limit of `quotient`, the size of `set` over `x`, if the set holds the first numbers of some residue classes. -/
private def scaledCount (x quotient set : Expr) : LimitM String := do
  let laws := (← elementaryLaws set) ++ #["Finset.mem_coe", "Finset.mem_filter", "Finset.mem_range", "Finset.mem_Icc"]
  let terms := subterms ((← (← definitionsIn #[set]).mapM (writtenBody ·)).push set)
  let modulus (t : Expr) : Option Nat := if t.isAppOf `Even || t.isAppOf `Odd then some 2
    else if t.isAppOf `Nat.ModEq then t.getAppArgs[0]?.bind (·.nat?) else (remainderOf? t).map (·.2)
  let m := (terms.filterMap modulus).foldl Nat.lcm 1
  guard (m ≤ 400)
  let period := set.replaceFVar x (mkNatLit m)
  prepareReduction
  let members ← (List.range (m + 1)).filterM fun k => do return (← truthOf (← mkAppM ``Membership.mem #[period, mkNatLit k])) > 0
  let size ← mkEq (← mkAppM `Set.ncard #[period]) (mkNatLit members.length)
  let some counting := (← (withLCtx {} #[] do finiteForms.moves (← mkFreshExprSyntheticOpaqueMVar size).mvarId! : AutoM _))[0]? | failure
  let sets := s!"(fun {← termText x} => {← exactText set})"
  tends x quotient (limit := s!"(nhds ({mkRat members.length m}))") [s!"by
  have density {indented periodicDensity |>.drop 2}
  have count : {← exactText size.appFn!.appArg!} = {members.length} := by
{indented (indented counting.text)}
  have periodic := density {sets} {m} _ (by decide) count (by simp only{bracketed laws}; grind)
  exact (periodic.congr fun _ => by simp only [Set.ncard_coe_finset]).mono_right (by norm_num)"]

private partial def limitOf (x e : Expr) : LimitM String := do
  if !mentions e x then return ← tends x e ["tendsto_const_nhds"] s!"(nhds {← exactText e})"
  if e == x || anyCast? e == some x then return ← tends x e ["tendsto_natCast_atTop_atTop", "Filter.tendsto_id"] "Filter.atTop"
  let byLaws : LimitM String := (lawsOfLimits x e).firstM fun (parts, laws) => do
    let names ← parts.mapM (limitOf x)
    tends x e (laws.map fun law => (["A", "B"].zip names).foldl (init := law) fun law (letter, name) =>
      ((s!" {law}".replace s!" {letter}" s!" {name}").drop 1).toString)
  let given ← (← hypotheses).filterM fun h => return (← typeOf h).isAppOf `Filter.Tendsto && e.getAppFn.occurs (← typeOf h)
  tends x e (← given.mapM (termText ·)).toList <|> byLaws <|> byScale
where
  byScale : LimitM String := do
    let real ← realOf x
    let (a, b) ← match anyOperation? e with
      | some (.div, a, b) => pure (a, b)
      | _ => failure
    let growing ← limitOf x real
    let divided (term scale : Expr) := mkAppM ``HDiv.hDiv #[term, scale]
    let (top, bottom) ← if let some set ← counted? a then do
        let other ← divided b real
        let whole := s!"tendsto_const_nhds.congr' (by filter_upwards [Filter.eventually_gt_atTop 0] with _ h; simp [h.ne'])"
        pure (← scaledCount x (← divided a real) set, ← tends x other [whole] "(nhds 1)" <|> limitOf x other)
      else do
        let some (#[p, q], unknowns) ← (polynomialsIn x #[a, b]).run | failure
        let some (leading, _) := leadingTerm q | failure
        let scale ← Fraction.toTerm ⟨.monomial leading, 1⟩ (mkConst `Real) unknowns
        pure (← scaledPolynomial x (← divided a scale) growing p leading, ← scaledPolynomial x (← divided b scale) growing q leading)
    tends x e [s!"({top}.div {bottom} (by norm_num)).congr' (by
  filter_upwards [{growing}.eventually_gt_atTop 1] with {← termText x} large
  have := Real.log_pos large
  exact div_div_div_cancel_right₀ (by positivity) _ _)"]

/-- What a real function tends to gives its limit, its upper and lower limits, and its order beside another. -/
def limits : Rule where
  name := `limits
  moves goal := sandboxed <| Option.toArray <$> OptionT.run do
    let target ← targetOf goal
    let some t := (subterms #[target]).find? fun t =>
      [`Filter.Tendsto, `Filter.limsup, `Filter.liminf].any (t.isAppOfArity · 5) || (headName t).getRoot == `Asymptotics | failure
    let functions ← t.getAppArgs.filterM fun f => pure !f.hasLooseBVars <&&> do return (← typeOf f).arrow?.any (·.2.isConstOf `Real)
    guard (!functions.isEmpty && t.getAppArgs.any (·.isAppOf `Filter.atTop))
    let domain := (← typeOf functions[0]!).bindingDomain!
    withLocalDeclD (← freshName (if isNatType domain then "n" else "x")) domain fun x => do
      let values := functions.map (·.beta #[x])
      let finishing (proofs : List String) : LimitM Unit := fun progress => ((), ·) <$> proofs.firstM progress.step
      let proof : LimitM Unit := match values with
        | #[f, g] => do
          let ratio ← limitOf x (← mkAppM ``HDiv.hDiv #[f, g])
          let nonzero ← (s!"(({·}.eventually_ne_atTop 0).mono fun _ h zero => absurd zero h)") <$> limitOf x g <|> pure "?_"
          finishing <| [nonzero, "?_"].flatMap fun side =>
            [s!"refine Asymptotics.isLittleO_of_tendsto' {side} ({ratio}.mono_right (by norm_num))",
              s!"refine Asymptotics.isBigO_of_div_tendsto_nhds {side} _ {ratio}",
              s!"exact Asymptotics.isEquivalent_of_tendsto_one ({ratio}.mono_right (by norm_num))"]
        | _ => do
          let h ← limitOf x values[0]!
          finishing [s!"exact {h}.mono_right (by norm_num)", s!"refine {h}.mono_right (le_of_eq (congrArg nhds ?_))", s!"exact ⟨_, {h}⟩",
            s!"refine ⟨_, ?_, {h}⟩ <;> norm_num", s!"rw [{h}.limsup_eq] <;> norm_num", s!"rw [{h}.liminf_eq] <;> norm_num"]
      return Move.plain (joined "\n" (← proof.run { goal }).2.lines) 0

end Prove.Auto
