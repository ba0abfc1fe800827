import Prove.Auto.Moves.Folding

/-! Moves that use the definitions and the lemmas at hand. -/

namespace Prove.Auto
open Lean Meta

/-- The definitions behind the formulas and behind the lemmas that bear on them, and those lemmas. -/
def vocabulary (formulas : Array Expr) : AutoM (Array Name × Array Lemma) := do
  let behind (lemmas : Array Lemma) : AutoM (Array Name) := do
    definitionsIn (formulas ++ (← lemmas.mapM fun { name, .. } => return (← getConstInfo name).type))
  let lemmas ← relevantLemmas (← behind (← relevantLemmas (← behind #[])))
  return (← behind lemmas, lemmas)

/-- What Mathlib says of its functions at `n + 1`. -/
private def successorEquations : List (Name × List Name) := [
  (`Finset.range, [`Finset.sum_range_succ, `Finset.prod_range_succ]),
  (`Finset.Icc, [`Finset.sum_Icc_succ_top, `Finset.prod_Icc_succ_top]),
  (`Finset.Ico, [`Finset.sum_Ico_succ_top, `Finset.prod_Ico_succ_top]),
  (`Nat.factorial, [`Nat.factorial_succ]), (`Nat.fib, [`Nat.fib_add_two])]

/-- What turns off the `simp` lemmas that are to be avoided. -/
def erasures : AutoM (Array String) := do
  let theorems ← getSimpTheorems
  ((← read).avoid.filter (theorems.isLemma <| .decl ·)).mapM fun name => return s!"-{← nameText name}"

/-- The definitions that `simp` can unfold without looping, and library equations that it does not use by itself. -/
def unfoldings (definitions : Array Name) (formulas : Array Expr) : AutoM (Array String) := do
  let { unfolded, .. } ← foldingOf formulas
  let terminating ← definitions.filterM fun name =>
    pure (unfolded.contains name) <&&> (not <$> isRecursiveDefinition name <||> hasPatterns name)
  let isShort (t : Expr) := t.getAppArgs.all fun argument => argument.nat?.all (· ≤ 16)
  -- A `foldl` takes its last step at the end of the list.
  let replicate := if (subterms formulas).any (·.isAppOf ``List.foldl) then "List.replicate_succ'" else "List.replicate_succ"
  let library := [(``List.range, "List.range_succ"), (``List.replicate, replicate)].filterMap
    fun (function, equation) =>
      let calls := (subterms formulas).filter (·.isAppOf function)
      -- What is asked of all the elements is best left to their membership, unless a hypothesis has a shorter list.
      let searches := [``List.find?] ++ if calls.size > 1 then [] else [``List.all, ``List.any, ``Membership.mem]
      let isSource (list : Expr) := calls.contains list || list.isAppOfArity ``List.filter 3 && calls.contains list.appArg!
      let isSearched := (subterms formulas).any fun t => searches.any t.isAppOf && t.getAppArgs.any isSource
      if !calls.isEmpty && calls.all isShort && !isSearched then some equation else none
  let successors := (subterms formulas).flatMap fun t =>
    let ends := t.isApp && t.hasFVar && operation? t.appArg! matches some (.add, _, _)
    if ends then (successorEquations.lookup (headName t)).toArray else #[]
  return (← terminating.mapM (nameText ·)) ++ library ++ (← existing (distinct successors).toList.flatten)

/-- Multiplies out an argument such as `2 * (n + 1)`, so that the recursion on it can go on. -/
private def distributions (formulas : Array Expr) : AutoM (Array String) := do
  let arguments ← (subterms formulas).flatMapM fun call => do
    if let some (.pow, _, exponent) := operation? call then return #[exponent]
    return if (successorEquations.lookup (headName call)).isSome || (← isRecursiveCall call) then call.getAppArgs else #[]
  (subterms arguments).filterMapM fun t => do
    let some (.mul, a, b) := operation? t | return none
    if t.hasLooseBVars || !isNatType (t.getArg! 0) then return none
    if let some (.add, i, j) := operation? b then return s!"Nat.mul_add {← termsText #[a, i, j]}"
    let some (.add, i, j) := operation? a | return none
    return s!"Nat.add_mul {← termsText #[i, j, b]}"

/-- `simp` everywhere. It names only the lemmas that make a difference, since each of them will have to be proved. -/
def simplifying (goal : MVarId) : AutoM String := do
  let formulas ← formulas goal
  let (definitions, lemmas) ← vocabulary formulas
  let divides (t : Expr) := (operation? t).any fun (operator, a, b) => operator == .div && b.nat?.isSome && !a.isFVar
  let quotients := if (subterms formulas).any divides then #["Nat.mul_add_div"] else #[]
  -- What holds of all the elements of `l ++ [x]` holds of `x`.
  let isOfLast (p : Expr) := p.isForall && (p.find? fun t => (membership? t).any (·.1.isAppOf ``List.reverse)).isSome
  let members := if formulas.any isOfLast then #["or_imp", "forall_and"] else #[]
  let equations := (← unfoldings definitions formulas) ++ (← distributions formulas) ++ quotients ++ members ++ (← erasures)
  -- A witness is best looked for with the quantifiers as they stand, unless an equation of data gives it.
  let places ← (← hypotheses).mapM (termText ·)
  let givesWitness (t : Expr) := t.eq?.any fun (type, _, right) => !isNumberType type && !isField type && right.hasLooseBVars
  let isExistential := formulas[0]!.isAppOf ``Exists && (definitions.isEmpty || !(subterms #[formulas[0]!]).any givesWitness)
  if isExistential && places.isEmpty then return "skip"
  let location := if isExistential then s!" at {joined " " places}" else " at *"
  -- `simp!` takes a step of any definition whose pattern fits, and needs no name for that.
  let simp := if ← definitions.anyM (isHidden ·) then "simp!" else "simp"
  let text (lemmas : Array String) := s!"{simp}{bracketed (equations ++ lemmas)}{location}"
  let rewrites ← (lemmas.filter (·.rewrites)).mapM (nameText ·.name)
  if rewrites.isEmpty then return text #[]
  let result (lemmas : Array String) := sandboxed <| bounded 2000 do
    (← runTactics goal (text lemmas)).2.mapM (statementOf ·)
  let some whole ← result rewrites | return text #[]
  if (← result #[]) == some whole then return text #[]
  text <$> rewrites.foldlM (init := rewrites) fun kept name =>
    return if kept.size > 1 && (← result (kept.erase name)) == some whole then kept.erase name else kept

/-- Mathlib has `norm_num` for this. It has most to do on data, and least where a recursion waits for an induction. -/
def simpEverywhere : Rule where
  name := `simpEverywhere
  moves goal := do
    let isArithmetic ← (← dataVariables).allM fun x => isNumberType <$> typeOf x
    if isArithmetic || (← hasMathlib) then return #[]
    let waits ← (subterms (← formulas goal)).anyM fun t => pure (isListFold t) <||> isRecursiveCall t
    return #[.plain (← simplifying goal) waits.toNat]

/-- The instances of a lemma that speak of these terms, found by its first call that has all the variables. -/
private def triggeredInstances (name : Name) (terms : Array Expr) : AutoM (Array Expr) := do
  let definitions := (← read).definitions
  terms.filterMapM fun term => withNewMCtxDepth do
    let proof ← mkConstWithFreshMVarLevels name
    let (xs, _, conclusion) ← forallMetaTelescope (← inferType proof)
    let leading ← beforeProofs xs
    let some trigger := (subterms #[conclusion]).find? fun call =>
      definitions.contains (headName call) && !call.hasLooseBVars && leading.all (·.occurs call) | return none
    unless headName trigger == headName term && (← withReducible (isDefEq trigger term)) do return none
    let applied ← instantiateMVars (mkAppN proof leading)
    return if applied.hasExprMVar then none else some applied

/-- States instances of the conjectures that `simp` cannot use. `grind` finds few where arithmetic is involved. -/
def conjectureInstances : Rule where
  name := `conjectureInstances
  moves goal := do
    let formulas ← formulas goal
    let definitions := (← read).definitions
    let calls := (subterms formulas).filter fun call => definitions.contains (headName call) && !call.hasLooseBVars
    let lemmas := (← vocabulary formulas).2.filter fun item => !item.rewrites && !item.given
    let texts ← lemmas.filterMapM fun { name, .. } => do
      let instances := (← triggeredInstances name calls).extract 0 4
      if instances.isEmpty || (← instances.anyM fun proof => return formulas.contains (← typeOf proof)) then return none
      let lines ← instances.mapM fun proof => return s!"have := @{← nameText name} {← termsText proof.getAppArgs}"
      let explicit := (← getFunInfo instances[0]!.getAppFn).paramInfo.all (·.isExplicit)
      let text := (joined "\n" lines).replace ":= @" (if explicit then ":= " else ":= @")
      return some (text, (← getConstInfo name).type.getForallBody.isEq)
    -- Each that is stated has to be proved. Equations are mostly needed together, and bounds one at a time.
    let (equations, others) := texts.partition (·.2)
    return ((#[joined "\n" (equations.map (·.1))] ++ others.map (·.1)).filter (!·.isEmpty)).map (.plain · 0)

end Prove.Auto
