import Prove.Auto.Testing.Domain

/-! Testing propositions on values. A test guides the search and proves nothing. -/

namespace Prove.Auto
open Lean Meta

/-- 2 is true and -2 false; 1 and -1 rest on samples of an infinite range; 0 is unknown. -/
abbrev Truth := Int

private def certain (b : Bool) : Truth := if b then 2 else -2

/-- Values of some variables that meet some conditions. -/
structure Solutions where
  found : Array (Array Expr × Truth) := #[]
  /-- What is known of there being no others. -/
  exhausted : Truth := 2
  /-- How many more conditions may be evaluated. -/
  fuel : Nat
  /-- The cases that were ruled out, less twice those that could not be evaluated. -/
  evidence : Int := 0
  /-- The latest pass left some values out. -/
  cut : Bool := false

/-- A search for `wanted` solutions. `conditions[i]` are those that the first `i` variables settle. -/
private structure Query where
  xs : Array Expr
  types : Array Expr
  conditions : Array (Array Expr)
  wanted : Nat
  state : IO.Ref Solutions

/-- What a pass tries: all values below `width` unless all are below `seen`, or one at random or near a constant. -/
private inductive Pass
  | box (seen width : Nat)
  | random (seed : UInt64) (constants : Array Nat)

/-- Conditions that can seldom be evaluated are not worth the rest of the fuel. -/
private def Query.done (query : Query) : AutoM Bool := do
  let state ← query.state.get
  return state.fuel == 0 || state.evidence < -40 || state.found.size ≥ query.wanted || (← expired)

private def Query.doubt (query : Query) (truth : Truth) : AutoM Unit :=
  query.state.modify fun state => { state with exhausted := min state.exhausted truth }

private def holdsBetween : Relation → Int → Int → Bool
  | .eq, a, b => a == b | .ne, a, b => a != b | .le, a, b => a ≤ b | .lt, a, b => a < b | .dvd, a, b => b % a == 0

/-- Behaviour tends to change near the numerals of a statement and its definitions. -/
private def largeNumerals (terms : Array Expr) : AutoM (Array Nat) := do
  let bodies ← (← read).definitions.mapM fun name => return (← getConstInfo name).value!
  return (subterms (terms ++ bodies)).filterMap (·.nat?.filter (· > 12))

mutual

/-- Tests a closed proposition. -/
partial def truthOf (p : Expr) : AutoM Truth := do
  let p := p.cleanupAnnotations.headBeta
  if let some (relation, a, b) := comparison? p then
    return (← evaluate do return certain (holdsBetween relation (← number a) (← number b))).getD 0
  if let some (relation, a, b) := comparisonOn? isField p then
    return (← evaluate do return certain (relation.holds (← rational a) (← rational b))).getD 0
  let both (a b : Expr) (sign : Int) : AutoM Truth := do
    let first := sign * (← truthOf a)
    if first == -2 then return sign * first else return sign * min first (sign * (← truthOf b))
  match p with
  | .const ``True _ => return 2
  | .const ``False _ => return -2
  | .app (.const ``Not _) a => return -(← truthOf a)
  | mkApp2 (.const ``And _) a b => both a b 1
  | mkApp2 (.const ``Or _) a b => both a b (-1)
  | mkApp2 (.const ``Iff _) a b | mkApp3 (.const ``Eq _) (.sort .zero) a b =>
    let (a, b) := (← truthOf a, ← truthOf b)
    return a.sign * b.sign * min a.natAbs b.natAbs
  | mkApp2 (.const ``Exists _) .. => existsTelescope p satisfiable
  | .forallE .. => forallTelescope p fun xs body => return -(← satisfiable xs #[mkNot body])
  | _ => return (← evaluate (truthOfAtom p)).getD 0

private partial def truthOfAtom (p : Expr) : AutoM Truth := withIncRecDepth do
  if let some (_, a, b) := p.eq? then
    return certain (← ((← interpret a).equals (← interpret b)).getM)
  let branch ← branchTaken p <|> pure p
  if branch != p then return ← truthOf branch
  if let some (_, a, b) := p.ne? then return -(← truthOfAtom (← mkEq a b))
  if ← (·.isSome) <$> isClass? p <&&> (·.isSome) <$> synthInstance? p then return 2
  if let some n := p.app1? `Nat.Prime then
    let n := (← number n).toNat
    guard (n < 3000 * 3000)
    return certain ((divisors n).size == 2)
  if p.isAppOfArity `Filter.Eventually 3 && p.appArg!.isAppOf `Filter.atTop then
    let truths ← #[300, 301, 302, 305].mapM fun n => do truthOf ((p.getArg! 1).app (← mkNumeral (p.getArg! 0) n))
    return (truths.foldl min 1).sign
  if (← read).definitions.contains (headName p) then
    let body := (← writtenBody (headName p)).instantiateLevelParams (← getConstInfo (headName p)).levelParams p.getAppFn.constLevels!
    return ← truthOf (body.beta p.getAppArgs)
  if let some decision ← decisionOf p then
    if let some holds ← verdictOf p decision then return certain holds
  if p.isAppOfArity ``Membership.mem 5 && (p.getArg! 1).isAppOf `Set then
    let set ← whnfHeadPred (p.getArg! 3) fun s => pure (!s.isLambda)
    if set.isLambda then return ← truthOf (set.app p.appArg!)
  let unfolded ← withTransparency .all (whnf p)
  if unfolded != p then
    let once ← withTransparency .all (unfoldDefinition? p)
    return ← truthOf (once.getD unfolded)
  let some info ← inductiveOf? p | failure
  info.ctors.foldlM (init := -2) fun best name => do
    if best == 2 then return best
    let (premises, _, conclusion) ← forallMetaTelescope (← inferType (.const name p.getAppFn.constLevels!))
    unless ← isDefEq conclusion p do return best
    let claim ← instantiateMVars (mkAndN (← (← premises.filterM (isProof ·)).mapM (inferType ·)).toList)
    return max best (← if claim.hasMVar then pure 0 else truthOf claim)

private partial def satisfiable (xs conditions : Array Expr) : AutoM Truth := do
  let result ← solutions xs conditions (← read).innerFuel
  return result.found[0]?.elim (-result.exhausted) (·.2)

/-- Extends `values`. `fresh` says that no earlier pass has tried them. -/
private partial def extend (query : Query) (pass : Pass) (values : Array Expr) (fresh : Bool) (truth : Truth) :
    AutoM Unit := do
  let last := values.size == query.xs.size
  if last && !fresh then return
  let mut truth := truth
  for condition in query.conditions[values.size]! do
    truth := min truth (← truthOf (substitute condition query.xs values))
    let (price, weight) := if truth == 0 then (8, -2) else (1, if truth < 0 then 1 else 0)
    query.state.modify fun state => { state with fuel := state.fuel - price, evidence := state.evidence + weight }
    if truth ≤ 0 then return ← query.doubt (max 1 (-truth))
  if last then return ← query.state.modify fun state =>
    if state.found.any (·.1 == values) then state else { state with found := state.found.push (values, truth) }
  let type := substitute query.types[values.size]! query.xs values
  if ← isProp type then return ← extend query pass (values.push (mkApp (mkConst ``lcProof) type)) fresh truth
  let guards := query.conditions[values.size + 1]!.map (substitute · query.xs values)
  let domain ← domainOf query.xs[values.size]! type guards
  let size := domain.values.size
  if !domain.complete then query.doubt (min size 1 : Nat)
  -- Finding that an equation has no root is cheap, but not free.
  if size == 0 && pick (hash values) 8 == 0 then query.state.modify fun state => { state with fuel := state.fuel - 1 }
  match pass with
  | .random seed constants =>
    if size == 0 then return
    let reach := if isNumberType type && pick seed 8 > 0 then min size 12 else min size 150
    let sample := domain.values[pick (seed + 1) reach]!
    let value ← if domain.complete || pick (seed + 2) 3 == 0 then pure sample
      else if !isNumberType type then pure ((← randomOf type (pick (seed + 3) 6 + 1) seed).getD sample)
      else if constants.isEmpty || pick (seed + 4) 4 == 0 then pure sample
      else pure (numeral type (constants[pick (seed + 1) constants.size]! + pick (seed + 3) 3 - 1))
    extend query (.random (mixHash seed 1) constants) (values.push value) true truth
  | .box seen width =>
    if size > width then query.state.modify ({ · with cut := true })
    for index in [0:min size width] do
      if ← query.done then return ← query.doubt 1
      extend query pass (values.push domain.values[index]!) (fresh || index ≥ seen) truth

/--
Looks for values of `xs` that meet the conditions, and those among `xs` that are hypotheses. It tries boxes of growing
width, then, with half as much fuel again, values at random.
-/
partial def solutions (xs conditions : Array Expr) (fuel : Nat) (wanted := 1) : AutoM Solutions := do
  let types ← xs.mapM (typeOf ·)
  let all := ((← types.filterM (isProp ·)) ++ conditions).flatMap conjuncts
  let stage (p : Expr) := (Array.range xs.size).foldl (fun last i => if mentions p xs[i]! then i + 1 else last) 0
  let staged := all.foldl (fun groups p => groups.modify (stage p) (·.push p)) (Array.replicate (xs.size + 1) #[])
  let query : Query := { xs, types, conditions := staged, wanted, state := ← IO.mkRef { fuel } }
  let few := (← types.filterM fun type => not <$> isProp type).size ≤ 2
  let mut seen := 0
  repeat
    query.state.modify ({ · with cut := false })
    let width := seen + 1 + if few && seen > 4 then seen else seen / 4
    extend query (.box seen width) #[] (seen == 0) 2
    seen := width
  until !(← query.state.get).cut || (← query.done)
  let isOuter := fuel > (← read).innerFuel
  let { cut, exhausted, fuel := left, .. } ← query.state.get
  -- The samples of a recursive type can run out.
  if cut || isOuter && exhausted == 1 && left > 0 then
    query.doubt 1
    query.state.modify ({ · with fuel := max left (fuel / 2) })
    let constants ← if isOuter then largeNumerals all else pure #[]
    for seed in [0:fuel] do
      if ← query.done then break
      extend query (.random (hash seed) constants) #[] true 2
  if (← query.state.get).evidence < 0 then query.doubt 0
  query.state.get

end

/-- Values of the leading variables that make a closed statement fail. -/
def counterexamples (statement : Expr) (fuel : Nat) (wanted := 1) : AutoM Solutions := do
  prepareReduction
  forallTelescope (← zetaReduce statement) fun xs body => solutions xs #[mkNot body] fuel wanted

/-- With the variables last whose values a premise gives, as `x ∈ f a` does, so that few tests are idle. -/
private def givenLast (statement : Expr) : MetaM Expr := forallTelescope statement fun xs body => do
  let (proofs, variables) := (← xs.filterM isProof, ← xs.filterM (not <$> isProof ·))
  let given := (← proofs.mapM typeOf).filterMap fun p =>
    (membership? p).map (·.2) <|> p.eq?.map fun (_, _, value) => (value.app2? ``Option.some).elim value (·.2)
  let (last, first) := variables.partition given.contains
  let isIndependent ← variables.allM fun x => return !(last ++ proofs).any (mentions (← typeOf x))
  if isIndependent then mkForallFVars (first ++ last ++ proofs) body else return statement

/-- Whether a closed statement could be tested, and passed. One that is quick to test gets up to eight times the fuel. -/
def passesTests (statement : Expr) (fuel := 50) : AutoM Bool := do
  let statement ← givenLast statement
  let start ← IO.getNumHeartbeats
  let result ← counterexamples statement fuel
  unless result.found.isEmpty && result.exhausted > 0 do return false
  let factor := min 8 (fuel * 10000 / ((← IO.getNumHeartbeats) - start + 1))
  if result.exhausted == 2 || factor < 2 then return true
  return (← counterexamples statement (factor * fuel)).found.isEmpty

end Prove.Auto
