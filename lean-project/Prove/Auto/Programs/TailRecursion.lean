import Prove.Auto.Programs.Loops

/-! The trial and the rule of a function that calls itself last. -/

namespace Prove.Auto.Programs
open Lean Meta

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
      let unopened := body.replace fun t => if t.isAppOfArity ``List.cons 3 && t.getArg! 1 == element && t.appArg! == list then some list else none
      let exits := (#[last, unopened].flatMap (endsOf (← getEnv))).filter fun e => !e.hasLooseBVars && !e.isAppOf info.name && !mentions e element
      let position := own.idxOf list
      let traversal : Option Traversal := firsts[position]?.map ({ whole := ·, seen, rest := list, element })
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
        state := ghosts ++ own, starts := (← ghosts.mapM fun _ => mkListLit type.appArg! []) ++ firsts, traversal, body
        inputs := ← inputsOf call (← (call.getAppArgs.zipIdx.filter (!varying.contains ·.2)).map (·.1) |>.filterM (isData ·))
        conditions := ← conditionsIn body
        counted := matched
        postconditions := ← postconditionsAt target result (distinct exits) own }
      let given ← traversal.toArray.flatMapM (madeOf ·.whole #[seen, list])
      let invariants ← (given.extract 0 1 ++ (← survivors loop given runs)).mapM (termText ·)
      let binders ← bindersText loop.state
      let (state, ghosts) := (← loop.state.mapM (termText ·), ← ghosts.mapM (termText ·))
      let callText ← withOptions (·.setBool `pp.fieldNotation false) (termText general)
      let witnesses := ghosts.map (fun _ => "[]") ++ own.map (fun _ => "_") ++ #["?_", hText]
      let steps (invariants : Array String) : Steps := {
        rule := s!"have {named} : ∃ {binders}, ({conjunction invariants}) ∧\n    {callText} = {resultText} := {tuplePattern witnesses}
all_goals clear {hText}"
        pass := s!"obtain {tuplePattern (state ++ #["holds", hText])} := {named}\nrevert holds {hText}
fun_induction {callText}{String.join (ghosts.map (" generalizing " ++ ·)).toList}" }
      return some { invariants, given := ghosts.size, passes := runs.flatten, ends := #[], state := state.map (·.toName), steps }

end Prove.Auto.Programs
