import Prove.Auto.Lemmas.Accumulators
import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Moves.Bundles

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

/-- Groups of claims about a value. Those of one group go from the strongest to the weakest. -/
private def Helper.claimsOf (helper : Helper) (value : Expr) : MetaM (Array (Array Expr)) := do
  let type ← typeOf value
  let alike (type : Expr) := helper.inputs.filterM fun x => do withReducible (isDefEq (← typeOf x) type)
  let mut groups := #[]
  if let some size ← measureOf? value then
    let sizes ← helper.inputs.filterMapM measureOf?
    let sums ← sizes.zipIdx.flatMapM fun (a, i) => (sizes.extract 0 i).mapM (mkAdd · a)
    for bound in sizes do
      groups := groups ++ #[#[← mkEq size bound, ← mkLT size bound, ← mkLE size bound], #[← mkLT bound size, ← mkLE bound size]]
    groups := groups ++ (← sums.mapM fun sum => return #[← mkEq size sum, ← mkLT size sum, ← mkLE size sum])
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
      let (xs, values) := ((left.getAppArgs.zip call.getAppArgs).filter (·.1.isFVar)).unzip
      return (subterms #[← zetaReduce right]).filterMap fun t => do
        guard (t.isIte || t.isDIte)
        let condition := t.getArg! 1
        guard (!condition.hasLooseBVars && own.all fun x => xs.contains x || !mentions condition x)
        return condition.replaceFVars xs values

/-- The claims that pass their tests, as functions of the helper's arguments. -/
private def contractOf (symbol : Symbol) : AutoM (Array Expr) := do
  withLocalDeclsDND (symbol.domains.map (`x, ·)) fun inputs => do
    let call := mkAppN symbol.function inputs
    let helper : Helper := ⟨inputs ++ (← inputs.flatMapM (componentsOf ·)), ← conditionsOf (headName call) call⟩
    let holds (claim : Expr) : AutoM Bool := do [12, 80].allM (passesTests (← closeOver #[] claim) ·)
    (← (← helper.claims call).filterMapM (·.findM? holds)).mapM (mkLambdaFVars inputs ·)

/-- Few of the facts from which `grind` proves the goal. None if all of them are not enough. -/
private def sufficient (goal : MVarId) (facts : Array Expr) : AutoM (Option (Array Expr)) := do
  if facts.isEmpty then return none
  let names ← (← definitionsIn (← formulas goal)).filterM fun name =>
    return !(← isRecursiveDefinition name) && !(← isReducible name)
  let grind := s!"grind{bracketed (← names.mapM (nameText ·))}"
  let suffice (facts : Array Expr) : AutoM Bool := do
    proves s!"intros\nfirst | {grind} | (simp at * <;> {grind})" (← mkArrowN facts (← targetOf goal)) 1500
  unless ← suffice facts do return none
  some <$> facts.foldrM (init := facts) fun fact kept => do
    if ← suffice (kept.erase fact) then return kept.erase fact else return kept

def contracts : IO Rule := do
  let known ← IO.mkRef ({} : Std.HashMap Expr (Array Expr))
  let contract (symbol : Symbol) : AutoM (Array Expr) := do
    if let some claims := (← known.get)[symbol.function]? then return claims
    let claims := (← bounded 5000 (contractOf symbol)).getD #[]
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
    let claims ← Helper.claims ⟨distinct inputs, #[]⟩ fold
    let holds (claim : Expr) : AutoM Bool := do [12, 60].allM (passesTests (← closeOver #[] claim) ·)
    let facts := ((← bounded 5000 (claims.filterMapM (·.findM? holds))).getD #[]).filter (!formulas.contains ·)
    let stating (facts : Array Expr) (cost : Nat) : AutoM Move := do
      let texts ← withOptions (·.setBool `pp.funBinderTypes true) (facts.mapM (termText ·))
      return .rewriting (← statements (texts.map (s!": {·} := ?_"))) cost
    if let some needed ← sufficient goal facts then return #[← stating needed 0]
    ((facts.filter (·.isEq)).extract 0 2).mapM (stating #[·] 1)

end Prove.Auto
