import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Moves.Folding

/-!
A fold or a recursion over a list is often a `filter`, a `map`, a count or a sum that has been written out. Lean's library
knows a great deal about those, so the goal is stated with them.
-/

namespace Prove.Auto
open Lean Meta

/-- What one step makes of the element `x` and of `acc`, which is the result for the other elements. -/
private structure Step where
  x : Expr
  acc : Expr
  body : Expr

/-- The tests and the values that a step computes from its element alone. -/
private def Step.parts (step : Step) : MetaM (Array Expr × Array Expr) := do
  let isOwn (t : Expr) := !t.hasLooseBVars && mentions t step.x && !mentions t step.acc
  let (tests, arms) := if step.body.isIte then (#[step.body.getArg! 1], step.body.getAppArgs.extract 3) else (#[], #[step.body])
  let values := (arms.flatMap (·.getAppArgs)).map fun t => if let some (_, [only]) := t.listLit? then only else t
  return (tests.filter isOwn, ← (distinct (values.filter isOwn)).filterM isData)

/-- What the steps may come to, as texts. `first` is the result for the empty list. -/
private def Step.forms (step : Step) (list first : String) : MetaM (Array String) := do
  let (tests, values) ← step.parts
  let type ← whnfR (← typeOf step.acc)
  let function (body : Expr) : MetaM String := do argumentText (← mkLambdaFVars #[step.x] body).eta
  let predicates ← tests.flatMapM fun p => do
    let test ← if let some (_, test, .const ``true _) := p.eq? then pure test else mkDecide p
    return #[← function test, ← function (← mkAppM ``not #[test])]
  let kept := if tests.isEmpty then #[list] else predicates.map (s!"({list}.filter {·})")
  let functions ← (values.erase step.x).mapM function
  let mapped := (if values.contains step.x then kept else #[]) ++ kept.flatMap fun part => functions.map (s!"({part}.map {·})")
  if type.isConstOf ``Bool then return (predicates ++ functions).flatMap fun p => #[s!"({first} || {list}.any {p})", s!"({first} && {list}.all {p})"]
  if type.isAppOf ``Array then return mapped.map (s!"{first} ++ {·}.toArray")
  if type.isAppOf ``Option then return predicates.flatMap fun p => #[s!"{list}.find? {p}"] ++ functions.map (s!"({list}.find? {p}).map {·}")
  if type.isAppOf ``List then
    let lists := mapped ++ mapped.map (· ++ ".reverse") ++ functions.map (s!"{list}.flatMap {·}") ++ predicates.map (s!"{list}.takeWhile {·}")
    return lists.flatMap fun part => #[s!"{first} ++ {part}", s!"{part} ++ {first}"]
  let compared := (subterms tests).filterMap fun t => if (t.isEq || t.isAppOf ``BEq.beq) && t.getAppArgs.contains step.x
    then some (if t.appArg! == step.x then t.appFn!.appArg! else t.appArg!) else none
  let counts := (← compared.mapM fun y => return s!"{list}.count {← argumentText y}") ++ kept.map (· ++ ".length")
  return if isNumberType type then (counts ++ mapped.map (· ++ ".sum")).map (s!"{first} + {·}") else #[]

/-- The first of the `forms` that `left` is equal to for all `xs`, as a fact with its `proof`. -/
private def equation (xs : Array Expr) (left : Expr) (forms : Array String) (proof : String) : AutoM (Option String) := do
  forms.findSomeM? fun form => do
    let text := s!"{← termText left} = {form}"
    let some claim ← bounded 500 (elaborate text) | return none
    let holds : AutoM Bool := do
      let refuted := !(← counterexamples (← closeOver #[] claim) 30).found.isEmpty
      pure !refuted <&&> do proves s!"intro {← termsText xs}\n{proof}" (← mkForallFVars xs claim) 3000
    unless ← verdictOn (← closeOver #[] claim) 5000 holds do return none
    return s!"{← bindersText xs} : {text} := by\n  {proof}"

private def withFresh (base : String) (type : Expr) (k : Expr → AutoM α) : AutoM α := do withLocalDeclD (← freshName base) type k

/-- `bound` are the variables of its step that the goal binds. -/
private def ofFold (bound : Array Expr) (fold : Expr) : AutoM (Option String) := do
  let type ← whnfR (← typeOf fold.appArg!)
  withFresh "l" type fun list => withFresh "x" type.appArg! fun x => do withFresh "acc" (← typeOf fold) fun acc => do
    let body ← zetaReduce ((fold.getArg! 2).beta (if fold.isAppOf ``List.foldl then #[acc, x] else #[x, acc]))
    let forms ← Step.forms ⟨x, acc, body⟩ (← termText list) (← termText acc)
    let proof := s!"induction {← termText list} generalizing {← termText acc} <;> grind"
    equation (bound ++ #[list, acc]) (mkApp2 fold.appFn!.appFn! acc list) forms proof

/-- A function with one equation for `[]` and one for `x :: rest`, whose other arguments stay as they are. -/
private def ofRecursion (call : Expr) : AutoM (Option String) := do
  let name := headName call
  let (#[position], some symbol) := (← varyingPositions call, ← Symbol.of call) | return none
  let names ← freshNames (.replicate symbol.domains.size "a")
  withLocalDeclsDND (names.zip symbol.domains) fun xs => do
    let general := mkAppN symbol.function xs
    let list := general.getArg! position
    let some element := (← whnfR (← typeOf list)).app1? ``List | return none
    let definition := (← writtenBody name).instantiateLevelParams (← getConstInfo name).levelParams call.getAppFn.constLevels!
    let valueAt (argument : Expr) := do zetaReduce (← whnfCore (definition.beta (general.getAppArgs.set! position argument)))
    withFresh "x" element fun x => withFresh "acc" symbol.range fun acc => do
      let body := (← valueAt (← mkAppM ``List.cons #[x, list])).replace fun t => if t == general then some acc else none
      if mentions body list then return none
      let forms ← Step.forms ⟨x, acc, body⟩ (← termText list) (← argumentText (← valueAt (← mkListLit element [])))
      equation xs general forms s!"induction {← termText list} <;> grind [{← nameText name}]"

/-- The folds in a term, each with the variables bound above it. -/
private partial def inFolds (visit : Array Expr → Expr → AutoM (Option String)) (bound : Array Expr) (e : Expr) : AutoM (Array String) := do
  unless (e.find? isListFold).isSome do return #[]
  if e.isBinding then
    let inner ← withFresh "y" e.bindingDomain! fun y => inFolds visit (bound.push y) (e.bindingBody!.instantiate1 y)
    return (← inFolds visit bound e.bindingDomain!) ++ inner
  let own ← if isListFold e then visit (bound.filter (mentions (e.getArg! 2))) e else pure none
  return own.toArray ++ (← e.consumeMData.getAppArgs.flatMapM (inFolds visit bound))

/-- The tactics that state the folds and recursions of a goal with the library's functions. Empty if there are none such. -/
def asPipelines (goal : MVarId) : AutoM String := withOptions (·.setBool `pp.funBinderTypes true) do
  let formulas ← formulas goal
  let calls ← (subterms formulas).filterM isRecursiveCall
  let recursions ← (distinct (calls.map headName)).filterMapM fun name => (calls.find? (headName · == name)).bindM ofRecursion
  let facts := distinct (recursions ++ (← formulas.flatMapM (inFolds ofFold #[])))
  if facts.isEmpty then return ""
  let names := (← hypothesisNames facts.size).map toString
  let stated := (names.zip facts).map fun (name, fact) => s!"have {name} {fact}"
  let isConcerned (p : Expr) := (p.find? fun t => isListFold t || calls.any (·.getAppFn == t)).isSome
  let location := (← locationOf goal isConcerned).getD ""
  return joined "\n" (stated ++ #[s!"simp only{bracketed names}{location}", s!"clear {joined " " names}"])

def pipelines : Rule where
  name := `pipelines
  moves goal := return (#[← asPipelines goal].erase "").map (.rewriting · 0)

end Prove.Auto
