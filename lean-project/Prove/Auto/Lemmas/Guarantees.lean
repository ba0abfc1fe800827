import Prove.Auto.Lemmas.Accumulators

/-!
What a recursive helper or a fold guarantees of its result: bounds, where its elements come from, and the conditions under which it
returns. Candidates are tested on a few runs.
-/

namespace Prove.Auto
open Lean Meta

/-- A helper at variables, with the conditions that its body branches on. -/
private structure Helper where
  inputs : Array Expr
  conditions : Array Expr

private def Helper.alike (helper : Helper) (type : Expr) : MetaM (Array Expr) :=
  helper.inputs.filterM fun x => do withReducible (isDefEq (← typeOf x) type)

/-- That a list is made of the lists and the elements among the inputs. -/
private def Helper.contents (helper : Helper) (value : Expr) : MetaM (Array (Array Expr)) := do
  let type ← whnfR (← typeOf value)
  let some element := type.app1? ``List | return #[]
  let lists ← helper.alike type
  let some last := lists.back? | return #[]
  let joint ← lists.pop.foldrM (fun list rest => mkAppM ``HAppend.hAppend #[list, rest]) last
  let whole ← (← helper.alike element).foldrM (fun x rest => mkAppM ``List.cons #[x, rest]) joint
  let sources := distinct #[joint, whole]
  withLocalDeclD `v element fun v => do
    let member (list : Expr) := mkAppM ``Membership.mem #[list, v]
    let same ← sources.mapM fun source => do mkForallFVars #[v] (mkIff (← member value) (← member source))
    let among ← sources.mapM fun source => do mkForallFVars #[v] (← mkArrow (← member value) (← member source))
    let permutations ← sources.mapM (mkAppM ``List.Perm #[value, ·])
    let fuels ← (← helper.alike (mkConst ``Nat)).mapM fun fuel => do mkLE (← mkAppM ``List.length #[joint]) fuel
    let erased ← (← helper.alike element).filterMapM fun x => observing? do mkEq value (← mkAppM ``List.erase #[joint, x])
    return #[erased, same ++ among, permutations ++ (← fuels.mapM (mkArrow · permutations[0]!))]

/-- That the entries of a table are old ones, but for those with a key among the inputs. -/
private def Helper.entries (helper : Helper) (value : Expr) : MetaM (Array Expr) := do
  let type ← whnfR (← typeOf value)
  let some entry := type.app1? ``List | return #[]
  let some (key, _) := (← whnfR entry).app2? ``Prod | return #[]
  withLocalDeclD `entry entry fun v => do (← helper.alike type).flatMapM fun table => do (← helper.alike key).mapM fun k => do
    let known := mkOr (← mkAppM ``Membership.mem #[table, v]) (← mkEq (← mkAppM ``Prod.fst #[v]) k)
    mkForallFVars #[v] (← mkArrow (← mkAppM ``Membership.mem #[value, v]) known)

/-- For each number that the helper tests, that the test has had one outcome wherever `range` holds. -/
private def Helper.passedOver (helper : Helper) (ranges : (start k : Expr) → MetaM (Array (Array Expr))) :
    MetaM (Array (Array Expr)) := do
  (← helper.alike (mkConst ``Nat)).flatMapM fun start => withLocalDeclD `k (mkConst ``Nat) fun k => do
    let isTest (p : Expr) := mentions p start && !(comparison? p).any fun (_, a, b) => a == start || b == start
    (helper.conditions.filter isTest).flatMapM fun test => do (← ranges start k).mapM fun range =>
      #[mkNot (test.replaceFVar start k), test.replaceFVar start k].mapM fun p => do mkForallFVars #[k] (← mkArrowN range p)

/-- What a search that ends with nothing has been through. -/
private def Helper.exhausted (helper : Helper) (value : Expr) : MetaM (Array (Array Expr)) := do
  let type ← whnfR (← typeOf value)
  let ends ← if type.isAppOf ``Option then pure #[← mkNone type.appArg!]
    else pure (if type.isConstOf ``Bool then #[toExpr false, toExpr true] else #[])
  if ends.isEmpty then return #[]
  let claims ← helper.passedOver fun start k => do
    let upwards ← ((← helper.alike (mkConst ``Nat)).erase start).mapM fun fuel => do
      return #[← mkLE start k, ← mkLT k (← mkAdd start fuel)]
    return upwards ++ #[#[← mkLE k start], #[← mkLT k start]]
  ends.flatMapM fun outcome => claims.mapM (·.flatMapM fun claim => do
    let ended ← mkEq value outcome
    return #[mkIff ended claim, ← mkArrow ended claim])

/-- That a number is the least or the greatest of the inputs. -/
private def Helper.extremes (helper : Helper) (value : Expr) (lists : Array Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf value
  unless isNumberType type do return #[]
  let both (v : Expr) : MetaM (Array Expr) := return #[← mkLE value v, ← mkLE v value]
  let ofElements ← lists.mapM fun list => withLocalDeclD `v type fun v => do
    (← both v).mapM fun bound => do mkForallFVars #[v] (← mkArrow (← mkAppM ``Membership.mem #[list, v]) bound)
  return ofElements ++ (← if isNatType type then pure #[] else (← helper.alike type).mapM both)

/-- Groups of claims about a value. Those of one group go from the strongest to the weakest. -/
private def Helper.claimsOf (helper : Helper) (value : Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf value
  let alike := helper.alike
  let mut groups := (← helper.contents value).push (← helper.entries value) ++ (← helper.exhausted value)
  if isNatType type then
    groups := groups ++ (← helper.passedOver fun start k =>
      return #[#[← mkLE start k, ← mkLT k value], #[← mkLT value k, ← mkLE k start]])
  if let some size ← measureOf? value then
    let sizes ← helper.inputs.filterMapM measureOf?
    let sums ← sizes.zipIdx.flatMapM fun (a, i) => (sizes.extract 0 i).mapM (mkAdd · a)
    -- A claim that stands in several groups makes the later ones of each needless.
    let atMost (bound : Expr) : MetaM (Array Expr) := return #[← mkEq size bound, ← mkLT size bound, ← mkLE size bound]
    for bound in sizes do
      groups := groups ++ #[← atMost bound, #[← mkEq size bound, ← mkLT bound size, ← mkLE bound size]]
    groups := groups ++ (← sums.mapM fun sum => return (← sizes.flatMapM atMost) ++ (← atMost sum))
  for x in ← alike type do
    if type.isAppOf ``List then
      groups := groups.push (← #[``List.IsPrefix, ``List.IsSuffix, ``List.Sublist].mapM (mkAppM · #[value, x]))
    for condition in helper.conditions.filter (mentions · x) do
      groups := groups.push #[condition.replaceFVar x value, mkNot (condition.replaceFVar x value)]
  let lists ← alike (← mkAppM ``List #[type])
  let members ← lists.mapM (mkAppM ``Membership.mem #[·, value])
  let given ← (← alike type).mapM (mkEq value ·)
  return groups.push (members ++ members.flatMap fun member => given.map (mkOr · member)) ++ (← helper.extremes value lists)

/-- The fields of a pair or of a small record. -/
private def componentsOf (value : Expr) : MetaM (Array Expr) := do
  let type ← whnfR (← typeOf value)
  let env ← getEnv
  unless isStructure env (headName type) && ![``Array, ``String, ``Char, ``Fin].any type.isAppOf do return #[]
  let fields := getStructureFields env (headName type)
  if fields.size > 4 then return #[] else (← fields.mapM (mkProjection value ·)).filterM isData

/-- That a list is sorted by its elements or by one of their fields, perhaps only if the lists among the inputs are. -/
private def Helper.orders (helper : Helper) (list : Expr) : MetaM (Array (Array Expr)) := do
  let some element := (← whnfR (← typeOf list)).app1? ``List | return #[]
  withLocalDeclD `a element fun a => withLocalDeclD `b element fun b => do
    let keys ← ((← componentsOf a).push a).filterM fun key => return isNumberType (← whnfR (← typeOf key))
    keys.mapM fun key => do
      let sorted ← #[mkLT, mkLE, flip mkLT, flip mkLE].mapM fun below => do
        mkAppM ``List.Pairwise #[← mkLambdaFVars #[a, b] (← below key (key.replaceFVar a b)), list]
      let inputs ← helper.alike (← typeOf list)
      return sorted ++ (← sorted.mapM fun claim => mkArrowN (inputs.map claim.appFn!.app) claim)

/-- The claims about a value, its components, and what it holds. -/
private partial def Helper.claims (helper : Helper) (value : Expr) (depth := 2) : MetaM (Array (Array Expr)) := do
  let type ← whnfR (← typeOf value)
  let own := (← helper.claimsOf value) ++ (← helper.orders value)
  if depth == 0 then return own
  unless type.isAppOf ``Option || type.isAppOf ``List do
    return own ++ (← (← componentsOf value).flatMapM (helper.claims · (depth - 1)))
  withLocalDeclD `v type.appArg! fun v => do
    let held ← if type.isAppOf ``List then mkAppM ``Membership.mem #[value, v] else mkEq value (← mkAppM ``Option.some #[v])
    return own ++ (← (← helper.claims v (depth - 1)).mapM (·.mapM fun claim => do mkForallFVars #[v] (← mkArrow held claim)))

/-- What a step tests: in an `if`, or beside the recursive call in `||` or `&&`. -/
private def testIn (name : Name) (t : Expr) : MetaM (Option Expr) := do
  if t.isIte || t.isDIte then return t.getArg! 1
  let some (test, rest) := t.app2? ``or <|> t.app2? ``and | return none
  unless rest.isAppOf name && !test.hasLooseBVars do return none
  mkEq test (toExpr true)

/-- The tests in a body that speak of its parameters alone. A `match` may give those new names, or count one down. -/
private def conditionsOf (name : Name) (call : Expr) : MetaM (Array Expr) := do
  let equations := (← getEqnsFor? name).getD #[]
  distinct <$> equations.flatMapM fun equation => do
    forallTelescope (← getConstInfo equation).type fun own body => do
      let some (_, left, right) := body.eq? | return #[]
      let given := (left.getAppArgs.zip call.getAppArgs).filter (·.1.hasFVar)
      let counted := given.filterMap fun (pattern, x) => (operation? pattern).map fun (_, n, _) => (n, x)
      let successors := counted.map fun (n, x) => (mkNatAdd n (mkNatLit 1), x)
      let inputs := (given ++ successors ++ counted).toList
      let tests ← (subterms #[← zetaReduce right]).filterMapM (testIn name)
      return (tests.map (·.replace (inputs.lookup ·))).filter fun test => !test.hasLooseBVars && !own.any (mentions test)

/-- The first claim of each group that passes its tests. Those with few quantifiers go first, since time may run out. -/
private def strongest (groups : Array (Array Expr)) : AutoM (Array Expr) := do
  let holds (claim : Expr) : AutoM Bool := do
    let statement ← closeOver #[] claim
    verdictOn statement 1500 (passesTests statement 40)
  let start ← IO.getNumHeartbeats
  let hasTime : AutoM Bool := return (← IO.getNumHeartbeats) - start < 8000 * 1000
  let arity (group : Array Expr) := group[0]?.elim 0 (·.getForallArity)
  distinct <$> (groups.insertionSort (arity · < arity ·)).filterMapM fun group => do if ← hasTime then group.findM? holds else return none

/-- That a comparison gives the opposite answer the other way round, and when it finds two values equal. -/
private def orderLaws (inputs : Array Expr) (call : Expr) : MetaM (Array (Array Expr)) := do
  let #[a, b] := inputs | return #[]
  unless (← typeOf call).isConstOf ``Ordering && (← typeOf a) == (← typeOf b) do return #[]
  let (isTie, isSame) := (← mkEq call (mkConst ``Ordering.eq), ← mkEq a b)
  return #[#[← mkEq call (← mkAppM ``Ordering.swap #[call.replaceFVars #[a, b] #[b, a]])], #[mkIff isTie isSame, ← mkArrow isSame isTie]]

/-- That a fold which picks an element has picked one that passes its tests, or else that there is none. -/
private def selections (fold : Expr) : MetaM (Array (Array Expr)) := do
  let some picked := (← whnfR (← typeOf fold)).app1? ``Option | return #[]
  let (list, step) := (fold.appArg!, fold.getArg! 2)
  let nothing ← mkEq fold (← mkNone picked)
  withLocalDeclD `x (← whnfR (← typeOf list)).appArg! fun x => do withLocalDeclD `acc (← typeOf fold) fun acc => do
    let next := step.beta (if fold.isAppOf ``List.foldl then #[acc, x] else #[x, acc])
    let tests := (subterms #[← zetaReduce next]).filterMap fun t => do
      guard (t.isIte && !(t.getArg! 1).hasLooseBVars && !mentions (t.getArg! 1) acc)
      return t.getArg! 1
    let member ← mkAppM ``Membership.mem #[list, x]
    let outcomes := #[mkConst ``False] ++ tests.map mkNot ++ tests
    let missed ← outcomes.mapM fun p => do mkArrow nothing (← mkForallFVars #[x] (← mkArrow member p))
    unless ← isDefEq picked (← typeOf x) do return #[missed]
    let found ← mkEq fold (← mkSome picked x)
    return #[missed] ++ (← tests.mapM fun test => #[test, mkNot test].mapM fun p => do mkForallFVars #[x] (← mkArrow found p))

/-- The claims about a call of a helper or a fold that pass their tests. `inputs` are its variables. -/
def guarantees (inputs : Array Expr) (call : Expr) : AutoM (Array Expr) := do
  let parts := inputs ++ (← inputs.flatMapM (componentsOf ·))
  if isListFold call then return ← strongest ((← selections call) ++ (← Helper.claims ⟨parts, #[]⟩ call))
  strongest ((← orderLaws inputs call) ++ (← Helper.claims ⟨parts, ← conditionsOf (headName call) call⟩ call))

end Prove.Auto
