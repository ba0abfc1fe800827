import Prove.Auto.Moves.Recursion

/-!
Which definitions stay folded. A program is opened one layer at a time, since a claim seldom depends on all of them, and
a lemma about a function is of no use once its name is gone.
-/

namespace Prove.Auto
open Lean Meta

/-- Its patterns overlap, so that some equation has a condition. -/
def overlaps (name : Name) : MetaM Bool := do
  ((← getEqnsFor? name).getD #[]).anyM fun equation => do
    forallTelescope (← getConstInfo equation).type fun xs _ => xs.anyM (isProof ·)

/-- The lemmas that speak of nothing but these definitions where they are matched. -/
def relevantLemmas (definitions : Array Name) : AutoM (Array Lemma) := do
  let { lemmas, definitions := all, .. } ← read
  lemmas.filterM fun { name, .. } => do
    let type := (← getConstInfo name).type
    let matched := type.getForallBody.eq?.elim type (·.2.1)
    return matched.getUsedConstants.all fun used => !all.contains used || definitions.contains used

/-- Each with the constants of its body. -/
private abbrev Calls := List (Name × Array Name)

private def callsOf (definitions : Array Name) : MetaM Calls :=
  definitions.toList.mapM fun name => do
    let body ← if ← isRecursiveDefinition name then writtenBody name else pure (← getConstInfo name).value!
    return (name, body.getUsedConstants)

/-- The definitions among the names and behind them, without going through those of `closed`. -/
private partial def Calls.reach (calls : Calls) (closed names : Array Name) (found : Array Name := #[]) : Array Name :=
  names.foldl (init := found) fun found name =>
    if found.contains name || closed.contains name then found
    else (calls.lookup name).elim found (calls.reach closed · (found.push name))

private def isControl (env : Environment) (name : Name) : Bool :=
  [``ite, ``dite, ``cond, ``List.foldl, ``List.foldr, ``Array.foldl, ``ForIn.forIn].contains name || isMatcherCore env name

/-- A function is large if it and its helpers have this many kinds of branches and loops. -/
private def largeFrom := 4

/-- A long table. `simp` and `grind` would go through it to its end. -/
private def isTable (info : ConstantInfo) : Bool :=
  let isLong (e : Expr) := e.listLit?.any (·.2.length > 16) || if let .lit (.strVal text) := e then text.length > 16 else false
  [``String, ``List, ``Array].any info.type.isAppOf && (info.value!.find? isLong).isSome

/-- Whether one of the terms calls a helper with much fuel, and with something unknown. -/
private def hasMuchFuel (terms : Array Expr) (name : Name) : AutoM Bool := do
  let isClosed (e : Expr) := !e.hasFVar && !e.hasLooseBVars
  let calls := (subterms terms).filter fun t => t.isAppOf name && !isClosed t && t.getAppArgs.any isClosed
  calls.anyM fun call => do (← inspectedArguments call).anyM fun argument => do
    unless ← pure (isClosed argument) <&&> isNatType <$> typeOf argument do return false
    return (← evaluate (number argument)).any (· > 16)

/-- How the definitions behind some formulas are treated. -/
structure Folding where
  /-- Tables, helpers with much fuel, and what is private to another file. -/
  kept : Array Name
  /-- Large functions, and those that a lemma is about. They are unfolded when the goal has been tried without that. -/
  sealed : Array Name
  /-- Those that can be reached without unfolding any of these. -/
  unfolded : Array Name

def foldingOf (formulas : Array Expr) : AutoM Folding := do
  let env ← getEnv
  let lemmas ← relevantLemmas (← definitionsIn formulas)
  let statements ← lemmas.mapM fun { name, .. } => return (← getConstInfo name).type
  let definitions ← definitionsIn (formulas ++ statements)
  let calls ← callsOf definitions
  let isGeneral := formulas.any fun p => p.hasFVar || p.isForall
  let kept ← definitions.filterM fun name => do
    if ← isHidden name then return true
    unless ← isRecursiveDefinition name do return isGeneral && isTable (← getConstInfo name)
    let callers := calls.filter fun (caller, used) => caller != name && used.contains name
    hasMuchFuel (formulas ++ (← callers.toArray.mapM (writtenBody ·.1))) name
  let discussed := statements.flatMap (·.getUsedConstants)
  let given := (lemmas.zip statements).flatMap fun (item, type) => if item.given then type.getUsedConstants else #[]
  let sealed ← definitions.filterM fun name => do
    let info ← getConstInfo name
    if kept.contains name || !info.value!.isLambda || (← isRecursiveDefinition name) then return false
    if info.type.getForallBody.isProp then return given.contains name
    if ← isReducible name then return false
    let used := (calls.reach #[] #[name]).flatMap (calls.lookup · |>.getD #[])
    return discussed.contains name || (used.filter (isControl env)).size ≥ largeFrom
  let unfolded := calls.reach (kept ++ sealed) (formulas.flatMap (·.getUsedConstants) ++ discussed)
  return { kept, sealed, unfolded }

/-- The arguments that make up the value of a call: neither what it branches on, nor the functions that it is handed. -/
private def principalArguments (env : Environment) (call : Expr) : Array Expr :=
  let arguments := call.getAppArgs
  if call.isIte || call.isDIte then
    if arguments[0]!.isProp then arguments else arguments.extract 3
  else if let some info := getMatcherInfoCore? env (headName call) then
    if arguments[info.getMotivePos]?.any (·.getLambdaBody.isProp) then arguments else arguments.extract info.getFirstAltPos
  else if call.isAppOf ``Exists then arguments else arguments.filter (!·.isLambda)

private partial def principalCalls (env : Environment) (found : Array Expr) : Expr → Array Expr
  | .forallE _ a b _ | .letE _ _ a b _ => principalCalls env (principalCalls env found a) b
  | .lam _ _ e _ | .mdata _ e | .proj _ _ e => principalCalls env found e
  | e => if !e.isApp || found.contains e then found else (principalArguments env e).foldl (principalCalls env) (found.push e)

private def unfolding (goal : MVarId) (names : Array Name) : MetaM String :=
  joined "\n" <$> names.mapM fun name =>
    return s!"unfold {← nameText name}{(← locationOf goal (·.getUsedConstants.contains name)).getD ""}"

/-- Opens the sealed functions whose values the goal is about. -/
def nextLayer : Rule where
  name := `nextLayer
  fallback := .lemmas
  moves goal := do
    let formulas ← formulas goal
    let called := (formulas.foldl (principalCalls (← getEnv)) #[]).map headName
    -- One that a fold or a recursion calls too is often all that the claim needs to know of its steps.
    let terms := subterms formulas
    let steps := (terms.filter isListFold).map (·.getArg! 2) ++ (← (← terms.filterM isRecursiveCall).mapM (writtenBody <| headName ·))
    let names := (← foldingOf formulas).sealed.filter fun name => called.contains name && !steps.any (·.getUsedConstants.contains name)
    -- The inner of two is often needless.
    let outer ← names.filterM fun name => (names.erase name).allM fun other =>
      return !(← definitionsIn #[mkConst other]).contains name
    if outer.isEmpty then return #[]
    return #[{ text := ← unfolding goal outer, cost := 0, kind := .normalization }]

/-- Opens the others, which stand in conditions and in the steps of folds. -/
def unsealing : Rule where
  name := `unsealing
  moves goal := do
    let formulas ← formulas goal
    let { sealed, unfolded, .. } ← foldingOf formulas
    let used := formulas.flatMap (·.getUsedConstants)
    let hidden ← unfolded.filterM fun name => not <$> isRecursiveDefinition name
    let behind ← hidden.mapM fun name => return (← getConstInfo name).value!
    let names := sealed.filter (used ++ behind.flatMap (·.getUsedConstants)).contains
    if names.isEmpty then return #[]
    return #[.rewriting s!"simp only{bracketed (← (hidden ++ names).mapM (nameText ·))} at *" (← recurses formulas).toNat]

/-- The first part of the name of the module that it is imported from. -/
def libraryOf (name : Name) : MetaM (Option Name) := do
  let env ← getEnv
  return (env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!.getRoot)

/-- It comes from Lean or from a well-known library, and is not the user's. -/
def isOfLibrary (name : Name) : MetaM Bool := return (← libraryOf name).any [`Init, `Std, `Lean, `Batteries, `Mathlib].contains

/-- An inductive predicate of the user's, with indices. -/
def isOwnPredicate (name : Name) : MetaM Bool := isDerivable (mkConst name) <&&> not <$> isOfLibrary name

/-- The hypotheses that are instances of one. -/
def ownDerivations : MetaM (Array Expr) := do (← hypotheses).filterM fun h => do isOwnPredicate (headName (← typeOf h))

/-- A structure that bundles claims, as `Equivalence` does. -/
def isRecordOfClaims (name : Name) : MetaM Bool := do
  unless isStructure (← getEnv) name && name != ``And && name != ``Iff do return false
  return (← getConstInfo name).type.getForallBody.isProp

/-- A specification often has its own copy of a function of the program. One name will do for both. -/
def twins : Rule := .normalization `twins fun goal => do
  let formulas ← formulas goal
  let used := formulas.flatMap (·.getUsedConstants)
  let sealed := (← foldingOf formulas).sealed
  -- A function that is handed to another is not unfolded either.
  let handed := (subterms formulas).flatMap (·.getAppArgs.filterMap (·.constName?))
  let reached ← (← definitionsIn formulas).filterM fun name =>
    pure (sealed.contains name) <||> isRecursiveDefinition name <||> pure (handed.contains name) <&&> return (← getConstInfo name).value!.isLambda
  let discussed ← (← read).lemmas.flatMapM fun { name, .. } => return (← getConstInfo name).type.getUsedConstants
  -- In a fixed order, so that no replacement is undone.
  let (first, last) := ((← read).definitions.filter reached.contains).partition discussed.contains
  let outlines ← (first ++ last).mapM fun name => do
    let body ← writtenBody name
    return (name, body.getNumHeadLambdas, ← body.getUsedConstants.filterM (isOfLibrary ·))
  let equations ← outlines.zipIdx.filterMapM fun ((name, outline), index) => do
    unless used.contains name do return none
    ((outlines.extract 0 index).filter (·.2 == outline)).findSomeM? fun (twin, _) => do
      let equation := s!"@{← nameText name} = @{← nameText twin}"
      let isSame ← verdictOn (mkApp2 (mkConst ``Eq) (mkConst name) (mkConst twin)) 2000 do proves "rfl'" (← elaborate equation) 2000
      return if isSame then some (name, s!"show {equation} by rfl'") else none
  let some location ← locationOf goal (·.getUsedConstants.any (equations.map (·.1)).contains) | return #[]
  return #[s!"simp only{bracketed (equations.map (·.2))}{location}"]

end Prove.Auto
