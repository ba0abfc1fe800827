import Prove.Auto.Mathlib.Approximation

/-! What Mathlib knows of the functions in a goal, stated for the tactics that take them as unknowns. -/

namespace Prove.Auto
open Lean Meta

/-- By function: how many of its last arguments a fact takes, and the lemmas that give one. -/
private def functionFacts : List (Name × Nat × List Name) := [
  (`Complex.I, 0, [`Complex.I_sq]), (`Real.pi, 0, [`Real.pi_pos, `Real.pi_gt_d6, `Real.pi_lt_d6]),
  (`NNReal.toReal, 1, [`NNReal.coe_nonneg]),
  (`Real.sqrt, 1, [`Real.sqrt_nonneg, `Real.sq_sqrt]), (`Real.exp, 1, [`Real.exp_pos, `Real.add_one_le_exp]),
  (`Real.log, 1, [`Real.log_pos, `Real.log_nonneg, `Real.log_le_sub_one_of_pos]),
  (`Real.sin, 1, [`Real.sin_sq_add_cos_sq, `Real.sin_le_one, `Real.neg_one_le_sin, `Real.sin_pos_of_pos_of_lt_pi]),
  (`Real.cos, 1, [`Real.sin_sq_add_cos_sq, `Real.cos_le_one, `Real.neg_one_le_cos,
    `Real.cos_nonneg_of_neg_pi_div_two_le_of_le]),
  (`Nat.floor, 1, [`Nat.lt_floor_add_one]), (`Nat.ceil, 1, [`Nat.le_ceil]),
  (`Nat.factorial, 1, [`Nat.factorial_pos, `Nat.self_le_factorial]), (`Nat.totient, 1, [`Nat.totient_le]),
  (`Nat.nth, 1, [`Nat.prime_nth_prime, `Nat.add_two_le_nth_prime]),
  (`Nat.sqrt, 1, [`Nat.sqrt_le, `Nat.lt_succ_sqrt]),
  (`Nat.lcm, 2, [`Nat.gcd_mul_lcm, `Nat.dvd_lcm_left, `Nat.dvd_lcm_right]),
  (`Nat.gcd, 2, [`Nat.gcd_dvd_left, `Nat.gcd_dvd_right]), (`Nat.divisors, 1, [`Nat.card_divisors_le_self]),
  (`Union.union, 2, [`Finset.card_union_add_card_inter]), (`Inter.inter, 2, [`Finset.card_union_add_card_inter]),
  (`SDiff.sdiff, 2, [`Finset.card_sdiff_add_card_inter])]

/-- They seldom help with an equation, and slow its proof down. -/
private def estimates : List Name := [`Real.add_one_le_exp, `Real.log_nonneg, `Real.log_le_sub_one_of_pos, `Real.sin_le_one,
  `Real.neg_one_le_sin, `Real.cos_le_one, `Real.neg_one_le_cos]

/-- By the predicate of a hypothesis. -/
private def hypothesisFacts : List (Name × List Name) := [
  (`Nat.Prime, [`Nat.Prime.two_le, `Nat.Prime.eq_two_or_odd]), (`Finset.Nonempty, [`Finset.Nonempty.card_pos])]

/-- A claim, and what follows its name in `have`. -/
private def fact (claim : Expr) (proof : String) : MetaM (String × String) := do
  return (← termText claim, s!": {← withOptions (·.setBool `pp.coercions.types true) (termText claim)} := {proof}")

/-- A lemma at these arguments, if its premises are easy. -/
private def factAt (name : Name) (arguments : Array Expr) : AutoM (Option (String × String)) := sandboxed <| bounded 3000 do
  let proof ← mkConstWithFreshMVarLevels name
  let (xs, binders, conclusion) ← forallMetaTelescope (← inferType proof)
  let proofs ← arguments.allM (isProof ·)
  let slots ← xs.filterM fun x => if proofs then isProof x else isData x
  guard (← ((slots.extract (slots.size - arguments.size)).zip arguments).allM fun (x, a) => isDefEq x a)
  let mut parts := #[toString name]
  for (x, binder) in xs.zip binders do
    let value ← instantiateMVars x
    if binder.isInstImplicit then discard (isDefEq x (← synthInstance (← typeOf x)))
    else if binder.isExplicit then
      unless value.isMVar do parts := parts.push (← exactText value); continue
      let premise ← typeOf x
      let proof? ← if (comparisonOn? isOrderedField premise).isSome then pure ((← signProof premise).map (s!"(by {·})")) else sideProof premise
      let some proof := proof? | failure
      parts := parts.push s!"(show {← withOptions (·.setBool `pp.numericTypes true) (termText premise)} from {proof})"
  let claim ← instantiateMVars conclusion
  -- A cast has to be written out to get the instances of the goal's own.
  if (claim.find? (anyCast? · |>.isSome)).isSome then fact claim (joined " " parts)
  else return (← termText claim, ":= " ++ joined " " parts)

/-- A cast is not negative, and keeps what the hypotheses say of the numbers inside. -/
private def castFacts (terms known : Array Expr) : AutoM (Array (String × String)) := do
  let casts := terms.filter fun t => (t.isAppOf `Nat.cast || t.isAppOf `Int.cast) && t.hasFVar && t.getAppArgs[0]?.any isOrderedField
  let signs ← (casts.filter (·.isAppOf `Nat.cast)).filterMapM fun t => do
    if known.any fun p => (anyComparison? p).any fun (_, a, b) => b == t && a.nat?.isSome then return none
    if ← proves "omega" (← mkLE (mkNatLit 1) t.appArg!) then
      return some (← fact (← mkLE (← mkNumeral (t.getArg! 0) 1) t) "Nat.one_le_cast.2 (by omega)")
    return some (← fact (← mkLE (← zeroOf t) t) "Nat.cast_nonneg _")
  let orders ← (← hypotheses).filterMapM fun h => OptionT.run do
    let some (relation, a, b) := comparison? (← typeOf h) | failure
    let [some x, some y] := [a, b].map fun n => casts.find? (·.appArg! == n) | failure
    let some name := [(Relation.ne, ``Ne), (.le, ``LE.le), (.lt, ``LT.lt)].lookup relation | failure
    fact (← mkAppM name #[x, y]) "by norm_cast <;> omega"
  return signs ++ orders

private def operationFacts (terms : Array Expr) (t : Expr) : AutoM (Array (String × String)) := do
  if let some n := (t.app1? `Complex.ofReal).bind (·.app1? `Real.sqrt) |>.bind (·.nat?) then
    let claim ← mkEq (← mkAppM ``HPow.hPow #[t, mkNatLit 2]) (← mkNumeral (mkConst `Complex) n)
    return #[← fact claim s!"mod_cast Real.sq_sqrt (Nat.cast_nonneg {n})"]
  if let some (base, exponent) := realPower? t then
    let some sign ← signProof (← mkLE (← zeroOf t) base) | return #[]
    let (text, nonnegative) := (← exactText t, s!"(show 0 ≤ {← exactText base} by {sign})")
    let isPositive ← proves "positivity" (← mkLT (← zeroOf t) t)
    let signs := #[(← termText (← (if isPositive then mkLT else mkLE) (← zeroOf t) t),
      if isPositive then s!": 0 < {text} := by positivity" else s!": 0 ≤ {text} := Real.rpow_nonneg {nonnegative} _")]
    let some q := (← evaluate (rational exponent)).filter fun q => q > 0 && q.den > 1 | return signs
    let claim ← mkEq (← mkAppM ``HPow.hPow #[t, mkNatLit q.den]) (← mkAppM ``HPow.hPow #[base, mkNatLit q.num.toNat])
    let proof := s!"by rw [← Real.rpow_mul_natCast {nonnegative}, ← Real.rpow_natCast]; congr 1; norm_num"
    return signs.push (← termText claim, s!": {text} ^ {q.den} = {← exactText base} ^ {q.num} := {proof}")
  let some (operator, a, b) := operationOn? isNatType t | return #[]
  if operator == .pow && b.hasFVar && a.nat?.any (· > 1) && terms.any isNatSubtraction then
    return #[← fact (← mkLT b t) "Nat.lt_pow_self (by omega)"]
  if ← pure (operator == .div && b.hasFVar) <&&> do proves "omega" (← mkLT a b) then
    return #[← fact (← mkEq t (mkNatLit 0)) "Nat.div_eq_of_lt (by omega)"]
  return #[]

/-- When `p` divides a product or a power of the goal. Among several related primes, one is often a multiple of 3. -/
private def primeFacts (terms : Array Expr) : AutoM (Array (String × String)) := do
  let primes ← knownPrimes
  primes.flatMapM fun (p, h) => do
    let name ← argumentText p
    let byThree := s!"(em (3 ∣ {name})).imp_left fun h => ((Nat.prime_dvd_prime_iff_eq Nat.prime_three (p := 3) (q := {name}) ‹_›).1 h).symm"
    let residues ← if primes.all (·.1.isFVar) && !(terms.filterMap remainderOf?).any (·.2 % 3 == 0) then pure #[] else
      pure #[← fact (mkOr (← mkEq p (mkNatLit 3)) (mkNot (← mkAppM ``Dvd.dvd #[mkNatLit 3, p]))) byThree]
    let factors ← terms.filterMapM fun t => OptionT.run do
      let some (d, multiple) := (match comparison? t, operation? t with
        | some (.dvd, d, e), _ | _, some (.mod, e, d) => if d == p || cast? d == some p then some (d, e) else none
        | _, _ => none) | failure
      let prime := if d == p then s!"{h}.prime" else s!"(Nat.prime_iff_prime_int.1 {h})"
      let divides (e : Expr) := mkAppM ``Dvd.dvd #[d, e]
      match operation? multiple with
      | some (.mul, a, b) => fact (mkIff (← divides multiple) (mkOr (← divides a) (← divides b))) s!"{prime}.dvd_mul"
      | some (.pow, a, _) => fact (mkIff (← divides multiple) (← divides a)) s!"{prime}.dvd_pow_iff_dvd (by omega)"
      | _ => failure
    return residues ++ factors

/-- For a closed target, `2` goes first, since the size of its logarithm is known. -/
private def numeralsUnderLogarithms (target : Expr) (terms : Array Expr) : Array Nat :=
  let numerals := (terms.filterMap fun t => (t.app1? `Real.log).bind (·.nat?)).filter fun n => 1 < n && n < 1000
  if numerals.isEmpty || target.hasFVar || target.isFalse then numerals else distinct (#[2] ++ numerals)

/-- The logarithms of numerals, each between two close multiples of the first. -/
private def logarithmFacts (numerals : Array Nat) : Array (String × String) :=
  let below (a m b n : Nat) : String × String :=
    let claim := s!"{m} * Real.log {a} ≤ {n} * Real.log {b}"
    let powers := s!"Real.log_le_log (by positivity) (show ({a} : ℝ) ^ {m} ≤ {b} ^ {n} by norm_num)"
    (claim, s!": {claim} := by have := {powers}; rwa [Real.log_pow, Real.log_pow] at this")
  (numerals.extract 1 5).flatMap fun b =>
    let a := numerals[0]!
    -- `norm_num` computes no power with an exponent above 256.
    let ratios := ((List.range' 1 255).map fun n => ((n.toFloat * b.toFloat.log / a.toFloat.log + 1e-9).toUInt64.toNat, n)).filter (·.1 < 255)
    let closest (isCloser : Nat × Nat → Nat × Nat → Bool) := ratios.foldl (fun best r => if isCloser r best then r else best) ratios.head!
    let (m, n) := closest fun (m, n) (k, l) => m * l > k * n
    let (k, l) := closest fun (m, n) (k, l) => (m + 1) * l < (k + 1) * n
    #[below a m b n, below b l a (k + 1)]

/-- Powers with one exponent are in the order of their bases. A power of `1` is always among them. -/
private def powerFacts (terms : Array Expr) : AutoM (Array (String × String)) := do
  let powers := distinct <| terms.filterMap fun t => (operationOn? isOrderedField t).bind fun (operator, base, n) =>
    if operator == .pow && base.hasFVar && n.hasFVar && isNatType (t.getArg! 1) then some (base, (splitOffset n).1) else none
  (powers.extract 0 3).zipIdx.flatMapM fun ((x, n), i) => do
    let others := (((powers.extract 0 i).filter (·.2 == n)).map (·.1)).push (← mkNumeral (← typeOf x) 1)
    others.filterMapM fun y => OptionT.run do
      let signs ← #[x, y].mapM fun base => do OptionT.mk (tacticFor (← mkLE (← zeroOf base) base))
      let power (base : Expr) := if base.nat?.isSome then pure base else mkAppM ``HPow.hPow #[base, n]
      let (exponent, type) := (← argumentText n, ← termText (← typeOf x))
      let cases := signs.map (s!"\n  · nlinarith only [h, pow_le_pow_left₀ (by {·}) h {exponent}, one_pow (M := {type}) {exponent}]")
      let claim ← mkLE (← zeroOf x) (← mkMul (← mkSub x y) (← mkSub (← power x) (← power y)))
      fact claim s!"by\n  rcases le_total {← exactText x} {← exactText y} with h | h{joined "" cases}"

def knownFacts : Rule where
  name := `knownFacts
  moves goal := do
    let terms ← closedSubterms goal
    let counts := terms.any (·.isAppOf `Finset.card)
    let ones := (terms.filterMap (·.eq?)).filterMap fun (_, t, value) => if t.isAppOf `Nat.gcd && value.nat? == some 1 then some t else none
    let ofTerms := terms.flatMap fun t => (functionFacts.lookup (headName t)).toArray.flatMap fun (count, names) =>
      let isEvaluated := !t.hasFVar && (headName t).getRoot == `Nat || ones.contains t
      let isOtherSequence := t.isAppOf `Nat.nth && !(t.app2? `Nat.nth).any (·.1.eta.isConstOf `Nat.Prime)
      if t.getAppNumArgs < count || isEvaluated || isOtherSequence then #[] else
        names.toArray.map (·, t.getAppArgs.extract (t.getAppNumArgs - count))
    let ofHypotheses ← (← hypotheses).flatMapM fun h => do
      let p ← typeOf h
      let some (_, whole) := subset? `Finset p | return ((hypothesisFacts.lookup (headName p)).getD []).toArray.map (·, #[h])
      let size := if whole.isAppOf `Finset.Icc then #[(`Nat.card_Icc, #[whole.appFn!.appArg!, whole.appArg!])] else #[]
      return size.push (`Finset.card_le_card, #[h])
    let known ← formulas goal
    let logarithms := if known[0]!.isEq then #[] else numeralsUnderLogarithms known[0]! terms
    let sizes := (if logarithms.contains 2 then #[`Real.log_two_gt_d9, `Real.log_two_lt_d9] else #[])
      ++ if terms.any fun t => (t.app1? `Real.exp).any (·.nat? == some 1) then #[`Real.exp_one_gt_d9, `Real.exp_one_lt_d9] else #[]
    let wanted := (distinct (ofTerms ++ ofHypotheses ++ sizes.map (·, #[]))).filter fun (name, _) =>
      (counts || name.getRoot != `Finset && name != `Nat.card_Icc) && !(known[0]!.isEq && estimates.contains name)
    let listed ← (wanted.extract 0 24).filterMapM fun (name, arguments) => factAt name arguments
    let all := listed ++ (← terms.flatMapM (operationFacts terms)) ++ (← castFacts terms known) ++ (← primeFacts terms)
      ++ logarithmFacts logarithms ++ (← if known[0]!.isEq then pure #[] else powerFacts terms)
    -- A fact that has been stated may differ in its instances.
    let stated ← (known.extract 1).mapM (termText ·)
    let facts := all.foldl (fun facts new => if stated.contains new.1 || facts.any (·.1 == new.1) then facts else facts.push new) #[]
    let cost := (← invitesInduction goal).toNat
    let names ← freshNames (.replicate facts.size "fact")
    return if facts.isEmpty then #[] else #[.plain (joined "\n" (names.zipWith (s!"have {·} {·.2}") facts)) cost]

end Prove.Auto
