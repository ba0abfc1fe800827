import Prove.Auto.Programs.Loops

/-! The trial and the rule of a `for`, a `while` or a fold. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- A function of the `groups` of variables. Lean warns of a variable that has a name and is not used. -/
private def function (groups : Array (Array String)) (body : String) : String :=
  let used := (wordsOf body).map fun word => (word.splitOn ".").head!
  s!"(fun {joined " " (groups.map fun names => tuplePattern (names.map fun name => if used.contains name then name else "_"))} => {body})"

/-- The components of a tuple of this type, or of any other value. -/
private partial def componentsOf (value : Expr) : MetaM (Array Expr) := do
  unless (← whnfR (← typeOf value)).isAppOf ``Prod do return #[value]
  if value.isAppOfArity ``Prod.mk 4 then return #[value.getArg! 2] ++ (← componentsOf value.appArg!)
  return #[← mkAppM ``Prod.fst #[value]] ++ (← componentsOf (← mkAppM ``Prod.snd #[value]))

private def tuple (parts : Array Expr) : MetaM Expr := parts.pop.foldrM (fun a b => mkAppM ``Prod.mk #[a, b]) parts.back!

private def mostPasses := 7

/-- The first states of a loop over the elements. `next` gives a `ForInStep`. -/
private def statesOver (elements : Array Expr) (first : Expr) (next : Expr → Expr → AutoM Expr) : AutoM (Array Expr) := do
  let mut states := (← evaluate (normalForm first)).toArray
  for x in elements.extract 0 mostPasses do
    let some state := states.back? | break
    let some step ← evaluate do normalForm (← next x state) | break
    unless step.isAppOf ``ForInStep.yield do break
    states := states.push step.appArg!
  return states

/-- A `for`, a `while` or a fold. `h` says that its value is `result`. -/
def iteration (tree : Tree) (known : Array Point) (target call h result : Expr) : OptionT AutoM Trial := do
  let (collection, init, f) := if isFold call then (call.appArg!, call.getArg! 3, call.getArg! 2)
    else (call.appArg!.getArg! 5, call.appArg!.getArg! 6, call.appArg!.appArg!)
  let body (x state : Expr) : MetaM Expr :=
    if isFold call then mkAppM ``ForInStep.yield #[f.beta #[state, x]] else pure (f.beta #[x, state])
  let type ← whnfR (← typeOf collection)
  let isWhile := type.isConstOf ``Lean.Loop
  let isRange := collection.isAppOfArity ``List.range' 3 && collection.appArg!.nat? == some 1
  guard (isWhile || type.isAppOf ``List)
  let points ← startingPoints known ((← locals).erase h) call
  let principle ← (if isWhile then untilDone else if isRange then overRange else overList).cite tree
  let equation ← if isFold call then pure s!"({← foldAsLoop.cite tree} {← termText h})" else termText h
  let firsts ← componentsOf init
  let element := if isWhile then mkConst ``Unit else type.appArg!
  let (ghostNames, ghostStarts) ← if isWhile then pure (#[], #[]) else if isRange then pure (#["i"], #[collection.getArg! 0])
    else pure (#["seen", "rest"], #[← mkListLit element [], collection])
  let starts := ghostStarts ++ firsts
  let names := #["x", "step"] ++ ghostNames ++ firsts.map fun _ => "acc"
  let (hText, resultText) := (← termText h, ← termText result)
  let hypotheses ← hypothesisNames 2
  withVariables names (#[element, element] ++ (← starts.mapM (typeOf ·))) fun xs => do
    let (state, ghosts, own) := (xs.extract 2, xs.extract 2 (2 + ghostNames.size), xs.extract (2 + ghostNames.size))
    let x := if isRange then ghosts[0]! else xs[0]!
    let runs ← points.mapM fun point => do
      let elements ← if isWhile then pure (Array.replicate mostPasses (mkConst ``Unit.unit))
        else (·.getD #[]) <$> evaluate do elementsOf (← point.put collection)
      let states ← statesOver elements (← point.put init) fun x state => do point.put (← body x state)
      states.mapIdxM fun index value => do
        let part (low high : Nat) := do mkListLit (← point.put element) (elements.extract low high).toList
        let places ← if isWhile then pure #[] else if isRange then pure #[← mkAdd (← point.put starts[0]!) (mkNatLit index)]
          else pure #[← part 0 index, ← part index elements.size]
        let point ← point.with (state.push result) ((places ++ (← componentsOf value)).push value)
        let during ← elements[index]?.mapM fun element => do
          if isWhile || isRange then return point
          point.with #[x, ghosts[1]!] #[element, ← part (index + 1) elements.size]
        return (point, during)
    -- The first variable of a loop that may return holds what it returns, and so is empty at the end.
    let finals := #[own] ++ if own.size > 1 && firsts[0]!.isAppOf ``Option.none then #[own.set! 0 firsts[0]!] else #[]
    let count := collection.getArgD 1 collection
    let bound := if let some (.sub, high, low) := operation? count then #[high, low] else #[count]
    let pass ← reduced (← body x (← tuple own))
    let loop : Loop := {
      state, starts, body := pass
      traversal := if isWhile || isRange then none else some { whole := collection, seen := ghosts[0]!, rest := ghosts[1]!, element := x }
      inputs := ← inputsOf call (if isRange then bound else #[collection])
      conditions := ← conditionsIn pass
      counted := if isRange then ghosts else #[]
      postconditions := ← postconditionsAt target result (← finals.mapM (tuple ·)) own }
    let given ← if isWhile then pure #[] else if isRange then
        pure #[← mkLE starts[0]! x, ← mkLE x (← mkAdd starts[0]! count)]
      else madeOf collection ghosts
    let invariants ← (← survivors loop given (runs.map (·.map (·.1)))).mapM (termText ·)
    let falls (variant : Expr) : AutoM Bool := runs.allM fun run => do
      let values ← run.filterMapM fun (point, _) => evaluate do number (← point.put variant)
      return values.size == run.size && (values.zip (values.extract 1)).all fun (before, after) => after < before
    let variant ← (← if isWhile then loop.variants else pure #[]).findM? falls >>= (·.mapM (termText ·))
    let (ghosts, own, x, step) := (← ghosts.mapM (termText ·), ← own.mapM (termText ·), ← termText x, ← termText xs[1]!)
    let (passes, ends) := (runs.flatten.filterMap (·.2), (runs.flatten.filter (·.2.isNone)).map (·.1))
    let facts := if isWhile then #[] else hypotheses.map toString
    let variables := if isWhile || isRange then ghosts else #[ghosts[0]!, x, ghosts[1]!]
    let steps (invariants : Array String) : Steps := {
      rule := joined "\n  " <| #[s!"refine {principle} {equation}", function (ghosts.map (#[·]) |>.push own) (conjunction invariants)]
        ++ if isWhile then #[s!"{function #[own] (variant.getD "0")} ?_ ?_ <;> clear {hText}"] else #[s!"?_ ?_ ?_ <;> clear {hText}"]
      finish := if own.size == 1 then "" else s!"obtain {tuplePattern own} := {resultText}"
      pass := s!"intro {joined " " (variables ++ #[tuplePattern own, step] ++ facts)}" }
    return some { invariants, variants := isWhile.toNat, passes, ends, steps }

end Prove.Auto.Programs
