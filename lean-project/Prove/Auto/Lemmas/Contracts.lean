import Prove.Auto.Lemmas.Accumulators
import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Moves.Bundles
import Prove.Auto.Moves.Folding
import Prove.Auto.Moves.Laws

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
private def Helper.contents (helper : Helper) (value : Expr) : MetaM (Array Expr) := do
  let type ← whnfR (← typeOf value)
  let some element := type.app1? ``List | return #[]
  let lists ← helper.alike type
  let some last := lists.back? | return #[]
  let joint ← lists.pop.foldrM (fun list rest => mkAppM ``HAppend.hAppend #[list, rest]) last
  let whole ← (← helper.alike element).foldrM (fun x rest => mkAppM ``List.cons #[x, rest]) joint
  (distinct #[joint, whole]).flatMapM fun source => withLocalDeclD `v element fun v => do
    let (inValue, inSource) := (← mkAppM ``Membership.mem #[value, v], ← mkAppM ``Membership.mem #[source, v])
    return #[← mkAppM ``List.Perm #[value, source], ← mkForallFVars #[v] (mkIff inValue inSource)]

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
    return upwards.push #[← mkLE k start]
  ends.flatMapM fun outcome => claims.mapM (·.mapM fun claim => do mkArrow (← mkEq value outcome) claim)

/-- Groups of claims about a value. Those of one group go from the strongest to the weakest. -/
private def Helper.claimsOf (helper : Helper) (value : Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf value
  let alike := helper.alike
  let mut groups := #[← helper.contents value, ← helper.entries value] ++ (← helper.exhausted value)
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
  return groups.push (← lists.mapM (mkAppM ``Membership.mem #[·, value]))

/-- The fields of a pair or of a small record. -/
private def componentsOf (value : Expr) : MetaM (Array Expr) := do
  let type ← whnfR (← typeOf value)
  let env ← getEnv
  unless isStructure env (headName type) && ![``Array, ``String, ``Char, ``Fin].any type.isAppOf do return #[]
  let fields := getStructureFields env (headName type)
  if fields.size > 4 then return #[] else (← fields.mapM (mkProjection value ·)).filterM isData

/-- The claims about a value, its components, and what it holds. -/
private partial def Helper.claims (helper : Helper) (value : Expr) (depth := 2) : MetaM (Array (Array Expr)) := do
  let type ← whnfR (← typeOf value)
  let own ← helper.claimsOf value
  if depth == 0 then return own
  unless type.isAppOf ``Option || type.isAppOf ``List do
    return own ++ (← (← componentsOf value).flatMapM (helper.claims · (depth - 1)))
  withLocalDeclD `v type.appArg! fun v => do
    let held ← if type.isAppOf ``List then mkAppM ``Membership.mem #[value, v] else mkEq value (← mkAppM ``Option.some #[v])
    return own ++ (← (← helper.claims v (depth - 1)).mapM (·.mapM fun claim => do mkForallFVars #[v] (← mkArrow held claim)))

/-- The conditions of the `if`s in a body that speak of its parameters alone. A `match` may give those new names. -/
private def conditionsOf (name : Name) (call : Expr) : MetaM (Array Expr) := do
  let equations := (← getEqnsFor? name).getD #[]
  distinct <$> equations.flatMapM fun equation => do
    forallTelescope (← getConstInfo equation).type fun own body => do
      let some (_, left, right) := body.eq? | return #[]
      let inputs := (left.getAppArgs.zip call.getAppArgs).filter (·.1.hasFVar) |>.toList
      return (subterms #[← zetaReduce right]).filterMap fun t => do
        guard (t.isIte || t.isDIte)
        let condition := (t.getArg! 1).replace (inputs.lookup ·)
        guard (!condition.hasLooseBVars && !own.any (mentions condition))
        return condition

/-- The first claim of each group that passes its tests. Those with few quantifiers go first, since time may run out. -/
private def strongest (groups : Array (Array Expr)) : AutoM (Array Expr) := do
  let holds (claim : Expr) : AutoM Bool := do
    let statement ← closeOver #[] claim
    verdictOn statement 1500 ([12, 80].allM (passesTests statement ·))
  let start ← IO.getNumHeartbeats
  let hasTime : AutoM Bool := return (← IO.getNumHeartbeats) - start < 6000 * 1000
  let arity (group : Array Expr) := group[0]?.elim 0 (·.getForallArity)
  distinct <$> (groups.insertionSort (arity · < arity ·)).filterMapM fun group => do if ← hasTime then group.findM? holds else return none

/-- That a comparison gives the opposite answer the other way round. -/
private def mirrored (symbol : Symbol) (inputs : Array Expr) : MetaM (Array (Array Expr)) := do
  unless symbol.range.isConstOf ``Ordering && symbol.domains.size == 2 && symbol.domains[0]! == symbol.domains[1]! do return #[]
  return #[#[← mkEq (mkAppN symbol.function inputs) (← mkAppM ``Ordering.swap #[mkAppN symbol.function inputs.reverse])]]

/-- Those claims about a helper, as functions of its arguments. -/
private def contractOf (symbol : Symbol) : AutoM (Array Expr) := do
  withLocalDeclsDND (symbol.domains.map (`x, ·)) fun inputs => do
    let call := mkAppN symbol.function inputs
    let helper : Helper := ⟨inputs ++ (← inputs.flatMapM (componentsOf ·)), ← conditionsOf (headName call) call⟩
    (← strongest ((← mirrored symbol inputs) ++ (← helper.claims call))).mapM (mkLambdaFVars inputs ·)

/-- Few of the facts from which `grind` proves the goal. None if all of them are not enough. -/
private def sufficient (goal : MVarId) (facts : Array Expr) : AutoM (Option (Array Expr)) := do
  if facts.isEmpty then return none
  let names ← (← foldingOf (← formulas goal)).unfolded.filterM fun name =>
    return !(← isRecursiveDefinition name) && !(← isReducible name)
  let laws ← lawsFor ((← formulas goal).flatMap (·.getUsedConstants))
  let grind := s!"grind{bracketed ((← names.mapM (nameText ·)) ++ laws)}"
  let suffice (facts : Array Expr) : AutoM Bool := do
    proves s!"intros\nfirst | {grind} | (simp at * <;> {grind})" (← mkArrowN facts (← targetOf goal)) 1500
  unless ← suffice facts do return none
  some <$> facts.foldrM (init := facts) fun fact kept => do
    if ← suffice (kept.erase fact) then return kept.erase fact else return kept

def contracts : IO Rule := do
  let known ← IO.mkRef ({} : Std.HashMap Expr (Array Expr))
  let contract (symbol : Symbol) : AutoM (Array Expr) := do
    if let some claims := (← known.get)[symbol.function]? then return claims
    let claims := (← bounded 10000 (contractOf symbol)).getD #[]
    known.modify (·.insert symbol.function claims)
    return claims
  let moves (goal : MVarId) : AutoM (Array Move) := do
    let calls ← (← closedSubterms goal).filterM isRecursiveCall
    let stated ← (calls.extract 0 4).flatMapM fun call => do
      let some symbol := (← Symbol.of call).filter (!·.range.isProp) | return #[]
      let arguments := call.getBoundedAppArgs symbol.domains.size
      (← contract symbol).mapM fun claim => lambdaBoundedTelescope claim arguments.size fun xs body =>
        return (claim.beta arguments, ← Conjecture.of #[] body xs arguments)
    if let some needed ← sufficient goal (stated.map (·.1)) then
      return #[{ Move.assuming ((stated.filter (needed.contains ·.1)).map (·.2)) 0 with kind := .rewriting }]
    if stated.isEmpty then return #[]
    return #[.assuming (distinct (stated.map ({ ·.2 with arguments := none }))) 1]
  return { name := `contracts, conjectures := true, moves }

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

/-- What the result of a fold has in common with its first accumulator, its list and the variables of its step. -/
def foldContracts : Rule where
  name := `foldContracts
  least := 1
  moves goal := do
    let formulas ← formulas goal
    let some fold := (← closedSubterms goal).find? fun t => isListFold t && t.hasFVar | return #[]
    let first := fold.getArg! 3
    let starts ← if ← isConstructorApp first then first.getAppArgs.filterM (isData ·) else componentsOf first
    let inputs := (#[first, fold.appArg!] ++ starts ++ (← dataVariables).filter (mentions fold)).filter (·.hasFVar)
    let claims := (← selections fold) ++ (← Helper.claims ⟨distinct inputs, #[]⟩ fold)
    let facts := (← strongest claims).filter (!formulas.contains ·)
    let stating (facts : Array Expr) (cost : Nat) : AutoM Move := do
      let texts ← withOptions (·.setBool `pp.funBinderTypes true) (facts.mapM (termText ·))
      return .rewriting (← statements (texts.map (s!": {·} := ?_"))) cost
    if let some needed ← sufficient goal facts then return #[← stating needed 0]
    ((facts.filter (·.isEq)).extract 0 2).mapM (stating #[·] 1)

end Prove.Auto
