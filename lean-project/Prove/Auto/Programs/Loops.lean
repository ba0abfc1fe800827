import Prove.Auto.Programs.Trials

/-!
Proving a postcondition from the invariants of its loop. Those that pass the trial runs are assumed together, and each
that a pass cannot be shown to keep is dropped, until the rest stand.
-/

namespace Prove.Auto.Programs
open Lean Meta

/-- A proof, or the positions of the invariants that are in its way. None of those means that it is hopeless. -/
private abbrev Attempt := ExceptT (Array Nat) AutoM

private def orFail (proof : ProofM α) : Attempt α := do (← proof.run).elim (throwThe (Array Nat) #[]) pure

/-- Runs tactics that leave one goal for each invariant, and proves them. -/
private def establish (tree : Tree) (goal : MVarId) (text : String) (count : Nat) : Attempt Script := do
  let cases ← orFail (.mk (goal.withContext (casesAfter goal text ruleName)))
  let proofs ← liftM (m := AutoM) <| cases.mapM fun case =>
    (byInstances tree case.goal 2500 <|> byGrind tree case.goal 2500 <|> bySimpAndGrind tree case.goal 1500).run
  let failed := (Array.range cases.size).filter (proofs[·]!.isNone)
  unless failed.isEmpty do throwThe (Array Nat) (if cases.size == count then failed else #[])
  return .step text (cases.zip proofs.reduceOption) ruleName

/-- Runs tactics, and proves each goal that they leave as `prove` does at its position. -/
private def inOrder (goal : MVarId) (text : String) (prove : Nat → MVarId → Attempt Script) : Attempt Script := do
  let cases ← orFail (.mk (goal.withContext (casesAfter goal text ruleName)))
  return .step text (← cases.mapIdxM fun index case => return (case, ← case.goal.withContext (prove index case.goal))) ruleName

private partial def strongest (attempt : Array Expr → Attempt Script) (invariants : Array Expr) : ProofM Script := do
  match ← liftM (m := AutoM) (attempt invariants).run with
  | .ok script => return script
  | .error failed =>
    guard !failed.isEmpty
    strongest attempt (invariants.zipIdx.filterMap fun (p, index) => if failed.contains index then none else p)

/-- The goal about a variable in the place of the call, in the form that the candidates are made from. -/
private def postconditionOf (target call result : Expr) : AutoM Expr := do
  let goal ← mkFreshExprSyntheticOpaqueMVar (target.replace fun e => if e == call then result else none)
  let lemmas := (← openingLemmas goal.mvarId!) ++ (← membershipLemmas)
  let some (_, [opened]) ← bounded 2000 (runTactics goal.mvarId! s!"simp only{bracketed lemmas}") | targetOf goal.mvarId!
  targetOf opened

private def conditionsIn (body : Expr) : MetaM (Array Expr) :=
  return distinct <| (subterms #[← zetaReduce body]).filterMap fun e =>
    if (e.isIte || e.isDIte) && !(e.getArg! 1).hasLooseBVars then e.getArg! 1 else none

/-- Lends a loop whose state has fresh variables with these names, and the goal's own variables and hypotheses. -/
private def withLoop (target call : Expr) (names : Array Name) (starts inputs : Array Expr)
    (bodyAt : Array Expr → MetaM Expr) (action : Loop → Array Expr → ProofM Script) : ProofM Script := do
  let context ← (← locals).filterM fun x => do
    isProof x <||> pure (mentions target x) <||> (← hypotheses).anyM fun h => return mentions (← typeOf h) x
  let names ← names.foldlM (init := #[]) fun taken name =>
    return taken.push (← freshName name.eraseMacroScopes.getString! taken)
  withLocalDeclsDND (names.zip (← starts.mapM (typeOf ·))) fun state => do
    withLocalDeclD (← freshName "result") (← typeOf call) fun result => do
      let conditions ← conditionsIn (← bodyAt state)
      action { state, starts, inputs, conditions, result, postcondition := ← postconditionOf target call result } context

private def binders (xs : Array Expr) : MetaM String :=
  joined " " <$> xs.mapM fun x => return s!"({← termText x} : {← termText (← typeOf x)})"

/-- Whether some branch of a body ends in a call of `name`. -/
private partial def endsInCall (env : Environment) (name : Name) : Expr → Bool
  | .lam _ _ body _ | .letE _ _ _ body _ | .mdata _ body => endsInCall env name body
  | e => e.isAppOf name ||
    (e.isIte || e.isDIte || e.isAppOf ``cond || isMatcherAppCore env e) && e.getAppArgs.any (endsInCall env name)

/-- A function that calls itself last. The goal is proved of every state that has the invariants. -/
def byTailRecursion (tree : Tree) (goal : MVarId) (call : Expr) : ProofM Script := goal.withContext do
  let target ← targetOf goal
  let varying ← varyingPositions call
  let info ← getConstInfo (headName call)
  guard (endsInCall (← getEnv) info.name (← writtenBody info.name))
  let names := varying.map (info.type.getForallBinderNames[·]!)
  let inputs := (call.getAppArgs.zipIdx.filter (!varying.contains ·.2)).map (·.1) ++ (varying.map call.getArg!).filter (·.isFVar)
  let argumentsAt (state : Array Expr) := (varying.zip state).foldl (fun all (i, x) => all.set! i x) call.getAppArgs
  let body := (← writtenBody info.name).instantiateLevelParams info.levelParams call.getAppFn.constLevels!
  withLoop target call names (varying.map call.getArg!) inputs (pure <| body.beta <| argumentsAt ·) fun loop context => do
    let general := mkAppN call.getAppFn (argumentsAt loop.state)
    let claim := target.replace fun e => if e == call then general else none
    let invariants ← survivors loop context fun put => return (← statesFrom (put call)).map fun all => varying.map (all[·]!)
    let (this, callText) := (← freshName "general", ← withOptions (·.setBool `pp.fieldNotation false) (termText general))
    flip strongest invariants fun invariants => do
      let statement := s!"∀ {← binders loop.state}, {← termText (← mkArrowN invariants claim)}"
      let introduced := joined " " (#[← termsText loop.state] ++ (← hypothesisNames invariants.size).map toString)
      let pass (goal : MVarId) : Attempt Script := do
        let some ih ← (← hypotheses).findRevM? fun h => return (← typeOf h).getForallBody.getUsedConstants.contains info.name
          | orFail (finish tree goal)
        establish tree goal s!"apply {← termText ih} <;> clear {← termText ih}" invariants.size
      inOrder goal s!"refine (fun {this} : {statement} => ?_) ?_" fun
        | 0, goal => establish tree goal s!"apply {this} <;> clear {this}" invariants.size
        | _, goal => inOrder goal s!"intro {introduced}\nfun_induction {callText}" fun _ => pass

/-- `Array.foldl` over a whole array, as a loop over its indices. -/
def byFold (tree : Tree) (goal : MVarId) (call : Expr) : ProofM Script := goal.withContext do
  let target ← targetOf goal
  let #[_, _, f, init, array, _, size] := call.getAppArgs | failure
  guard (← liftM (m := MetaM) (observing? (mkAppM ``GetElem?.getElem! #[array, mkNatLit 0]))).isSome
  let inputs := #[array] ++ (if array.isAppOf ``List.toArray then #[array.appArg!] else #[])
    ++ (← dataVariables).filter (mentions call)
  let bodyAt (state : Array Expr) := return f.beta #[state[1]!, ← mkAppM ``GetElem?.getElem! #[array, state[0]!]]
  withLoop target call #[`i, `acc] #[mkNatLit 0, init] (distinct inputs) bodyAt fun loop context => do
    let invariants ← survivors loop context fun put => do
      let some length ← evaluate (number (put size)) | return #[]
      let states ← (Array.range (min length.toNat 6)).foldlM (m := OptionT AutoM) (init := #[#[mkNatLit 0, put init]])
        fun states index => return states.push #[mkNatLit (index + 1), ← .mk (evaluate (normalForm (put (← bodyAt states.back!))))]
      return states.getD #[]
    let claim := target.replace fun e => if e == call then loop.state[1]! else none
    let h ← freshName "h"
    flip strongest invariants fun invariants => do
      if invariants.isEmpty then throwThe (Array Nat) #[]
      let all := mkAndN invariants.toList
      let parts := if invariants.size == 1 then #[] else #[s!"refine ⟨{joined ", " (invariants.map fun _ => "?_")}⟩"]
      let last := s!"∀ {← binders #[loop.state[1]!]}, {← termText (← mkArrow (all.replaceFVar loop.state[0]! size) claim)}"
      let motive := s!"fun {← binders loop.state} => {← termText all}"
      let each (opening : Array String) (goal : MVarId) :=
        establish tree goal (joined "\n" (opening ++ parts)) invariants.size
      let (i, acc) := (← termText loop.state[0]!, ← termText loop.state[1]!)
      let induction := s!"Array.foldl_induction ({motive}) ?_ ?_"
      inOrder goal s!"refine (?_ : {last}) _\n  ({induction})" fun
        | 0, goal => orFail (thenEach goal s!"intro {acc} {h}" (finish tree ·))
        | 1, goal => each #[] goal
        | _, goal => each #[s!"intro ⟨{i}, _⟩ {acc} {h}", s!"dsimp only [Fin.getElem_fin] at {h} ⊢"] goal

end Prove.Auto.Programs
