import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Programs.Trials

/-!
The kinds of loop: `for`, `while`, folds, and functions that call themselves last. Each is run on trial, and gives the
tactics that apply its rule. The goal has a hypothesis `loop = result`, and its target says what is wanted of the result.
-/

namespace Prove.Auto.Programs
open Lean Meta

def isFor (e : Expr) : Bool := e.isAppOfArity ``Id.run 2 && e.appArg!.isAppOfArity ``ForIn.forIn 8

def isFold (e : Expr) : Bool := e.isAppOfArity ``List.foldl 5

/-- The values in which the branches of a body end. -/
private partial def endsOf (env : Environment) : Expr → Array Expr
  | .lam _ _ body _ | .letE _ _ _ body _ | .mdata _ body => endsOf env body
  | e =>
    if e.isIte || e.isDIte then (e.getAppArgs.extract 3).flatMap (endsOf env)
    else if let some info := getMatcherInfoCore? env (headName e) then (e.getAppArgs.extract info.getFirstAltPos).flatMap (endsOf env)
    else #[e]

def isTailCall (e : Expr) : AutoM Bool := isRecursiveCall e <&&> do
  let name := headName e
  let (calls, others) := (endsOf (← getEnv) (← writtenBody name)).partition (·.isAppOf name)
  return !calls.isEmpty && !others.any (·.getUsedConstants.contains name)

/-- The tactics that take a loop apart, given its invariants. -/
structure Steps where
  /-- It leaves goals for the end if there is one, for the start and for a pass. A recursion has the pass first. -/
  rule : String
  /-- Names the state after the last pass. -/
  finish : String := ""
  /-- Names the state before a pass. -/
  pass : String

/-- What trial runs have shown of a loop. -/
structure Trial where
  invariants : Array String
  /-- How many of them come first, and are needed in any case. -/
  given : Nat := 0
  /-- How many claims come before the invariants after a pass. -/
  variants : Nat := 0
  /-- The states in which a pass begins, and those after the last pass. -/
  passes : Array Point
  ends : Array Point
  /-- The variables of a recursion. -/
  state : Array Name := #[]
  steps : Array String → Steps

private def reduced (e : Expr) : MetaM Expr := do return (← dsimp e (← Simp.mkContext)).1

/-- The propositions that a condition is made of. -/
private partial def atomsOf (p : Expr) : MetaM (Array Expr) := do
  if let some (_, test, .const ``true _) := p.eq? then
    if [``and, ``or, ``not].any test.isAppOf then return ← test.getAppArgs.flatMapM fun part => do atomsOf (← mkEq part (toExpr true))
    if test.isAppOfArity ``Decidable.decide 2 then return ← atomsOf (test.getArg! 0)
    if [``BEq.beq, ``bne].any (test.isAppOfArity · 4) then return #[← mkEq (test.getArg! 2) test.appArg!]
  if [``And, ``Or, ``Not].any p.isAppOf then p.getAppArgs.flatMapM atomsOf else return #[p]

/-- Those that call an inner loop are left out, since that has invariants of its own. -/
private def conditionsIn (body : Expr) : AutoM (Array Expr) := do
  let tests := (subterms #[body]).filterMap fun e =>
    if (e.isIte || e.isDIte) && !(e.getArg! 1).hasLooseBVars then some (e.getArg! 1) else none
  (distinct (tests ++ (← tests.flatMapM (atomsOf ·)))).filterM fun p => not <$> (subterms #[p]).anyM isTailCall

/-- These state a claim about an array for its list, whose prefixes the library knows well. -/
private def listForms : List Name := [`Array.foldl_toList, `Array.sum_toList, `Array.count_toList, `Array.countP_toList]

private def trivialities : Array String :=
  #["Array.mem_def", "reduceCtorEq", "Bool.true_eq_false", "not_true_eq_false", "implies_true", "true_and", "and_true",
    "true_implies", "false_implies", "true_iff", "false_iff", "iff_true", "eq_self", "Bool.false_eq_true", "not_false_eq_true",
    "if_true", "if_false", "ge_iff_le", "Nat.sub_eq_zero_iff_le", "← Nat.le_antisymm_iff", "Int.sub_eq_zero"]

/-- What the target asks where the loop's `result` is one of the `values`. -/
private def postconditionsAt (target result : Expr) (values state : Array Expr) : AutoM (Array Expr) := do
  let hasLoop (e : Expr) : AutoM Bool := (subterms #[e]).anyM fun t => pure (t.isAppOf ``ForIn.forIn) <||> isTailCall t
  let claims ← values.flatMapM fun value => do
    let .forallE _ (mkApp3 _ type rest outer) claim _ := target.replaceFVar result value | return #[]
    let rest ← reduced (if rest.isAppOfArity ``Id.run 2 then rest.appArg! else rest)
    let ends := ((endsOf (← getEnv) rest).filter (!·.hasLooseBVars)).map fun e => if e.isAppOfArity ``Pure.pure 4 then e.appArg! else e
    -- Where a later loop makes the result, this one may have made a part of it.
    let alike ← if ends.isEmpty || (← hasLoop rest) then state.filterM fun x => return (← typeOf x) == type else pure #[]
    return (ends ++ alike).map (claim.replaceFVar outer)
  let simplified (claim : Expr) : AutoM (Array Expr) := sandboxed do
    let goal := (← mkFreshExprSyntheticOpaqueMVar claim).mvarId!
    let lemmas := (← openingLemmas #[claim]) ++ (← existing listForms).map ("← " ++ ·) ++ trivialities
    let some (_, goals) ← bounded 2000 (runTactics goal s!"simp only{bracketed lemmas}") | return #[claim]
    goals.toArray.mapM (targetOf ·)
  let all ← (distinct claims).flatMapM fun claim => do simplified (← reduced claim)
  let spoken := target.bindingBody!.getUsedConstants
  (distinct (all.flatMap conjuncts)).filterM fun p => (subterms #[p]).allM fun t =>
    pure (![``ForIn.forIn, ``ForInStep].any t.isAppOf) <&&> (pure (spoken.contains (headName t)) <||> not <$> isTailCall t)

private def withVariables (names : Array String) (types : Array Expr) (k : Array Expr → AutoM (Option Trial)) :
    AutoM (Option Trial) := do
  let names ← names.foldlM (init := #[]) fun taken name => return taken.push (← freshName name taken)
  withLocalDeclsDND (names.zip types) k

private def inputsOf (call : Expr) (more : Array Expr) : MetaM (Array Expr) :=
  return distinct (more.filter (·.hasFVar) ++ (← dataVariables).filter (mentions call))

def conjunction (parts : Array String) : String :=
  let isPlain (part : String) := !part.toList.any "∀∃→↔∨".toList.contains && (part.splitOn "if ").length == 1
  if parts.isEmpty then "True" else joined " ∧\n    " (parts.map fun part => if parts.size == 1 || isPlain part then part else s!"({part})")

private def pattern (names : Array String) : String := if names.size == 1 then names[0]! else s!"⟨{joined ", " names}⟩"

/-- A function of the `groups` of variables. Lean warns of a variable that has a name and is not used. -/
private def function (groups : Array (Array String)) (body : String) : String :=
  let used := (wordsOf body).map fun word => (word.splitOn ".").head!
  s!"(fun {joined " " (groups.map fun names => pattern (names.map fun name => if used.contains name then name else "_"))} => {body})"

/-- The components of a tuple of this type, or of any other value. -/
private partial def componentsOf (value : Expr) : MetaM (Array Expr) := do
  unless (← whnfR (← typeOf value)).isAppOf ``Prod do return #[value]
  if value.isAppOfArity ``Prod.mk 4 then return #[value.getArg! 2] ++ (← componentsOf value.appArg!)
  return #[← mkAppM ``Prod.fst #[value]] ++ (← componentsOf (← mkAppM ``Prod.snd #[value]))

private def tuple (parts : Array Expr) : MetaM Expr := parts.pop.foldrM (fun a b => mkAppM ``Prod.mk #[a, b]) parts.back!

/-- That a list is made of two others, and what that says of its length. -/
private def parts (whole : Expr) (halves : Array Expr) : MetaM (Array Expr) := do
  let lengths ← measures (halves.push whole)
  return #[← mkEq whole (← mkAppM ``HAppend.hAppend halves), ← mkEq lengths[2]! (← mkAdd lengths[0]! lengths[1]!)]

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
    let loop : Loop := {
      state, starts
      traversal := if isWhile || isRange then none else some { whole := collection, seen := ghosts[0]!, element := x }
      inputs := ← inputsOf call (if isRange then bound else #[collection])
      conditions := ← conditionsIn (← reduced (← body x (← tuple own)))
      counted := if isRange then ghosts else #[]
      postconditions := ← postconditionsAt target result (← finals.mapM (tuple ·)) own }
    let given ← if isWhile then pure #[] else if isRange then
        pure #[← mkLE starts[0]! x, ← mkLE x (← mkAdd starts[0]! count)]
      else parts collection ghosts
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
      finish := if own.size == 1 then "" else s!"obtain {pattern own} := {resultText}"
      pass := s!"intro {joined " " (variables ++ #[pattern own, step] ++ facts)}" }
    return some { invariants, variants := isWhile.toNat, passes, ends, steps }

/-- A function that calls itself last. If it takes a list apart, a further variable holds the elements that it has seen. -/
def tailRecursion (known : Array Point) (target call h result : Expr) : OptionT AutoM Trial := do
  let info ← getConstInfo (headName call)
  let varying ← varyingPositions call
  let firsts := varying.map call.getArg!
  guard (← firsts.allM (isData ·))
  let points ← startingPoints known ((← locals).erase h) call
  let definition := (← writtenBody info.name).instantiateLevelParams info.levelParams call.getAppFn.constLevels!
  let names := varying.map fun index => info.type.getForallBinderNames[index]?.elim "x" (·.eraseMacroScopes.getString!)
  let (hText, resultText, named) := (← termText h, ← termText result, ← freshName "start")
  withVariables names (← firsts.mapM (typeOf ·)) fun own => do
    let argumentsAt (state : Array Expr) := (varying.zip state).foldl (fun all (i, x) => all.set! i x) call.getAppArgs
    let general := mkAppN call.getAppFn (argumentsAt own)
    let matched ← if ← hasPatterns info.name then inspectedArguments general else pure #[]
    let lists ← own.filterM fun x => return matched.contains x && (← whnfR (← typeOf x)).isAppOf ``List
    let list := lists[0]?.getD (← mkListLit (mkConst ``Unit) [])
    let type ← whnfR (← typeOf list)
    withVariables #["seen", "x"] #[type, type.appArg!] fun xs => do
      let (seen, element) := (xs[0]!, xs[1]!)
      let bodyWith (ofList ofNumber : Expr → MetaM Expr) : MetaM Expr := do
        let state ← own.mapM fun x => do
          if x == list then ofList x else if matched.contains x && isNatType (← typeOf x) then ofNumber x else pure x
        reduced (definition.beta (argumentsAt state))
      let last ← bodyWith (fun _ => mkListLit type.appArg! []) fun _ => pure (mkNatLit 0)
      let body ← bodyWith (mkAppM ``List.cons #[element, ·]) (mkAdd · (mkNatLit 1))
      let exits := (#[last, body].flatMap (endsOf (← getEnv))).filter fun e => !e.hasLooseBVars && !e.isAppOf info.name && !mentions e element
      let position := own.idxOf list
      let traversal : Option Traversal := firsts[position]?.map ({ whole := ·, seen, element })
      let ghosts := traversal.toArray.map (·.seen)
      let runs ← points.mapM fun point => do
        let states := (← statesFrom (← point.put call)).map fun all => varying.map (all[·]!)
        states.mapM fun state => do
          let point ← point.with own state
          let some { whole, .. } := traversal | return point
          let count ← mkSub (← mkAppM ``List.length #[whole]) (← mkAppM ``List.length #[list])
          let taken ← point.put (← mkAppM ``List.take #[count, whole])
          point.with #[seen] #[(← evaluate (normalForm taken)).getD taken]
      let loop : Loop := {
        state := ghosts ++ own, starts := (← ghosts.mapM fun _ => mkListLit type.appArg! []) ++ firsts, traversal
        inputs := ← inputsOf call (← (call.getAppArgs.zipIdx.filter (!varying.contains ·.2)).map (·.1) |>.filterM (isData ·))
        conditions := ← conditionsIn body
        counted := matched
        postconditions := ← postconditionsAt target result (distinct exits) own }
      let given ← traversal.toArray.flatMapM (parts ·.whole #[seen, list])
      let invariants ← (given.extract 0 1 ++ (← survivors loop given runs)).mapM (termText ·)
      let binders ← loop.state.mapM fun x => return s!"({← termText x} : {← termText (← typeOf x)})"
      let (state, ghosts) := (← loop.state.mapM (termText ·), ← ghosts.mapM (termText ·))
      let callText ← withOptions (·.setBool `pp.fieldNotation false) (termText general)
      let witnesses := ghosts.map (fun _ => "[]") ++ own.map (fun _ => "_") ++ #["?_", hText]
      let steps (invariants : Array String) : Steps := {
        rule := s!"have {named} : ∃ {joined " " binders}, ({conjunction invariants}) ∧\n    {callText} = {resultText} := {pattern witnesses}
all_goals clear {hText}"
        pass := s!"obtain {pattern (state ++ #["holds", hText])} := {named}\nrevert holds {hText}
fun_induction {callText}{String.join (ghosts.map (" generalizing " ++ ·)).toList}" }
      return some { invariants, given := ghosts.size, passes := runs.flatten, ends := #[], state := state.map (·.toName), steps }

end Prove.Auto.Programs
