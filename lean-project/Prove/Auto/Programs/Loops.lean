import Prove.Auto.Programs.Trials

/-!
What the kinds of loop have in common. Each is run on trial, and gives the tactics that apply its rule. The goal has a
hypothesis `loop = result`, and its target says what is wanted of the result.
-/

namespace Prove.Auto.Programs
open Lean Meta

def isFor (e : Expr) : Bool := e.isAppOfArity ``Id.run 2 && e.appArg!.isAppOfArity ``ForIn.forIn 8

def isFold (e : Expr) : Bool := e.isAppOfArity ``List.foldl 5

/-- The values in which the branches of a body end. -/
partial def endsOf (env : Environment) : Expr → Array Expr
  | .lam _ _ body _ | .letE _ _ _ body _ | .mdata _ body => endsOf env body
  | e =>
    if e.isIte || e.isDIte then (e.getAppArgs.extract 3).flatMap (endsOf env)
    else if let some info := getMatcherInfoCore? env (headName e) then (e.getAppArgs.extract info.getFirstAltPos).flatMap (endsOf env)
    else #[e]

def isTailCall (e : Expr) : AutoM Bool := isRecursiveCall e <&&> not <$> isHidden (headName e) <&&> do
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

def reduced (e : Expr) : MetaM Expr := do return (← dsimp e (← Simp.mkContext)).1

/-- The propositions that a condition is made of. -/
private partial def atomsOf (p : Expr) : MetaM (Array Expr) := do
  if let some (_, test, .const ``true _) := p.eq? then
    if [``and, ``or, ``not].any test.isAppOf then return ← test.getAppArgs.flatMapM fun part => do atomsOf (← mkEq part (toExpr true))
    if test.isAppOfArity ``Decidable.decide 2 then return ← atomsOf (test.getArg! 0)
    if [``BEq.beq, ``bne].any (test.isAppOfArity · 4) then return #[← mkEq (test.getArg! 2) test.appArg!]
  if [``And, ``Or, ``Not].any p.isAppOf then p.getAppArgs.flatMapM atomsOf else return #[p]

/-- Those that call an inner loop are left out, since that has invariants of its own. -/
def conditionsIn (body : Expr) : AutoM (Array Expr) := do
  let tests := (subterms #[body]).filterMap fun e =>
    if (e.isIte || e.isDIte) && !(e.getArg! 1).hasLooseBVars then some (e.getArg! 1) else none
  (distinct (tests ++ (← tests.flatMapM (atomsOf ·)))).filterM fun p => not <$> (subterms #[p]).anyM isTailCall

private def trivialities : Array String :=
  #["Array.mem_def", "reduceCtorEq", "Bool.true_eq_false", "not_true_eq_false", "implies_true", "true_and", "and_true",
    "true_implies", "false_implies", "true_iff", "false_iff", "iff_true", "eq_self", "Bool.false_eq_true", "not_false_eq_true",
    "if_true", "if_false", "ge_iff_le", "Nat.sub_eq_zero_iff_le", "← Nat.le_antisymm_iff", "Int.sub_eq_zero"]

/-- A claim that is a `match`, as one implication for each arm. -/
private partial def byArms (p : Expr) : MetaM (Array Expr) := do
  let some matcher ← matchMatcherApp? p | return #[p]
  let general := mkAppN (.const matcher.matcherName matcher.matcherLevels.toList) matcher.params
  forallBoundedTelescope (← inferType general) (1 + matcher.discrs.size + matcher.alts.size) fun xs _ =>
    ((xs.extract (1 + matcher.discrs.size)).zip matcher.alts).flatMapM fun (alt, arm) => do
      forallTelescope (← typeOf alt) fun ys shape => do
        let equations ← (matcher.discrs.zip shape.getAppArgs).mapM fun (value, pattern) => mkEq value pattern
        let own := ys.filter (mentions shape)
        let body := arm.beta (← ys.mapM fun y => return if (← typeOf y).isConstOf ``Unit then mkConst ``Unit.unit else y)
        (← (conjuncts body).flatMapM byArms).mapM fun claim => do mkForallFVars own (← mkArrowN equations claim)

/-- What the target asks where the loop's `result` is one of the `values`. -/
def postconditionsAt (target result : Expr) (values state : Array Expr) : AutoM (Array Expr) := do
  let hasLoop (e : Expr) : AutoM Bool := (subterms #[e]).anyM fun t => pure (t.isAppOf ``ForIn.forIn || isFold t) <||> isTailCall t
  let claims ← values.flatMapM fun value => do
    let .forallE _ (mkApp3 _ type rest outer) claim _ := target.replaceFVar result value | return #[]
    let rest ← reduced (if rest.isAppOfArity ``Id.run 2 then rest.appArg! else rest)
    let ends := ((endsOf (← getEnv) rest).filter (!·.hasLooseBVars)).map fun e => if e.isAppOfArity ``Pure.pure 4 then e.appArg! else e
    -- Where a later loop makes the result, this one may have made a part of it.
    let alike ← if ends.isEmpty || (← hasLoop rest) then state.filterM fun x => return (← typeOf x) == type else pure #[]
    return (ends ++ alike).map (claim.replaceFVar outer)
  let simplified (claim : Expr) : AutoM (Array Expr) := sandboxed do
    let goal := (← mkFreshExprSyntheticOpaqueMVar claim).mvarId!
    let lemmas := (← openingLemmas #[claim]) ++ trivialities
    let some (_, goals) ← bounded 2000 (runTactics goal s!"simp only{bracketed lemmas}") | return #[claim]
    goals.toArray.mapM (targetOf ·)
  let all ← (distinct claims).flatMapM fun claim => do simplified (← reduced claim)
  let spoken := target.bindingBody!.getUsedConstants
  (distinct (← (all.flatMap conjuncts).flatMapM (byArms ·))).filterM fun p => (subterms #[p]).allM fun t =>
    pure (![``ForIn.forIn, ``ForInStep].any t.isAppOf) <&&> (pure (spoken.contains (headName t)) <||> not <$> (pure (isFold t) <||> isTailCall t))

def withVariables (names : Array String) (types : Array Expr) (k : Array Expr → AutoM (Option Trial)) :
    AutoM (Option Trial) := do
  withLocalDeclsDND ((← freshNames names).zip types) k

def inputsOf (call : Expr) (more : Array Expr) : MetaM (Array Expr) :=
  return distinct (more.filter (·.hasFVar) ++ (← dataVariables).filter (mentions call))

def conjunction (parts : Array String) : String :=
  let isPlain (part : String) := !part.toList.any "∀∃→↔∨".toList.contains && (part.splitOn "if ").length == 1
  if parts.isEmpty then "True" else joined " ∧\n    " (parts.map fun part => if parts.size == 1 || isPlain part then part else s!"({part})")

def tuplePattern (names : Array String) : String := if names.size == 1 then names[0]! else s!"⟨{joined ", " names}⟩"

/-- That a list is made of two others, and what that says of its length. -/
def madeOf (whole : Expr) (halves : Array Expr) : MetaM (Array Expr) := do
  let lengths ← measures (halves.push whole)
  return #[← mkEq whole (← mkAppM ``HAppend.hAppend halves), ← mkEq lengths[2]! (← mkAdd lengths[0]! lengths[1]!)]

end Prove.Auto.Programs
