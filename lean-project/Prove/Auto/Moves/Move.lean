import Prove.Auto.Testing.Truth

/-! A step of the search: tactics that turn a goal into others. -/

namespace Prove.Auto
open Lean Meta

/-- A closed statement that has passed its tests. -/
structure Conjecture where
  statement : Expr
  /-- The instance that the goal needs, if that is known. -/
  arguments : Option (Array Expr) := none
  deriving BEq, Inhabited

/-- After all but `other`, `simp` may have something to do. -/
inductive Move.Kind | induction | cases | rewriting | normalization | other
  deriving BEq

structure Move where
  text : String
  /-- One more makes it half as likely to lead to a proof. -/
  cost : Nat
  kind : Move.Kind := .other
  /-- The goals that it leaves may cite these. Those that they do cite are proved afterwards. -/
  conjectures : Array Conjecture := #[]
  /-- The search fills it in. -/
  rule : Name := .anonymous
  deriving BEq

def Move.plain (text : String) (cost : Nat) : Move := { text, cost }

def Move.induction (text : String) (cost : Nat) : Move := { text, cost, kind := .induction }

def Move.rewriting (text : String) (cost : Nat) : Move := { text, cost, kind := .rewriting }

def Move.assuming (conjectures : Array Conjecture) (cost : Nat) : Move :=
  { text := "", cost, conjectures, kind := if conjectures.all (·.arguments.isNone) then .rewriting else .other }

def Move.cases (text : String) (cost : Nat) : Move := { text, cost, kind := .cases }

/-- What the search keeps in reserve for a goal that it has normalized. -/
inductive Fallback
  /-- The step only writes the goal another way. -/
  | nothing
  | closers
  /-- The step takes one of the user's names away, which a lemma might have been about. -/
  | lemmas
  /-- The step rests on tests, which can mislead. -/
  | rules

/-- What a rule finds its moves by. -/
inductive Guide | form | recursion | tests

/-- Proposes moves for a goal, in whose context it runs. None of them costs less than `least`. -/
structure Rule where
  name : Name
  least : Nat := 0
  moves : MVarId → AutoM (Array Move)
  guide : Guide := .form
  conjectures : Bool := false
  /-- Its conjectures are about the names that unfolding takes away, so it goes before that. -/
  byName : Bool := false
  fallback : Fallback := .closers

/-- A rule whose steps lose next to nothing. The search takes the first that works. -/
def Rule.normalization (name : Name) (steps : MVarId → AutoM (Array String)) : Rule :=
  { name, moves := fun goal => return (← steps goal).map ({ text := ·, cost := 0, kind := .normalization }) }

/-- A tactic that may finish a goal in one call. -/
structure Closer where
  /-- It counts as a rule of this name. -/
  name : Name
  tactic : String := name.toString
  /-- The list in its brackets. Those that prove needless are dropped from the finished proof. -/
  hints : Array String := #[]
  /-- The lemmas that its brackets turn off. -/
  erased : Array String := #[]
  /-- In thousands of heartbeats. -/
  beats : Nat
  deriving Inhabited

def Closer.plain (name : Name) (beats : Nat) (hints : Array String := #[]) : Closer := { name, beats, hints }

/-- How hard to try to close a goal. -/
inductive Effort | evaluation | low | medium | high
  deriving BEq

/-- All that the search may do to a goal. -/
structure Strategy where
  closers : MVarId → Effort → AutoM (Array Closer)
  /-- The best first. -/
  normalizations : Array Rule
  /-- The call of `simp` that follows an induction or a split. -/
  simplification : MVarId → AutoM String
  /-- Among moves of one cost, those of an earlier rule go first. -/
  rules : Array Rule
  /-- The thousands of heartbeats that a choice may take before they count against it. -/
  patience : Nat := 1000

/-- The equations of a definition have something to match on, so that rewriting with them ends. -/
def hasPatterns (name : Name) : MetaM Bool := do
  let equations := (← getEqnsFor? name).getD #[]
  equations.anyM fun equation => do
    forallTelescope (← getConstInfo equation).type fun _ body =>
      return body.eq?.any fun (_, left, _) => left.getAppArgs.any (!·.isFVar)

/-- The user's definitions that the terms mention, directly or through one another. -/
partial def definitionsIn (terms : Array Expr) : AutoM (Array Name) := do
  let definitions := (← read).definitions
  let rec visit (found : Array Name) (e : Expr) : MetaM (Array Name) :=
    e.getUsedConstants.foldlM (init := found) fun found name => do
      if found.contains name || !definitions.contains name then return found
      let body ← if ← isRecursiveDefinition name then writtenBody name else pure (← getConstInfo name).value!
      visit (found.push name) body
  terms.foldlM (visit · ·) #[]

def isRecursiveCall (e : Expr) : AutoM Bool :=
  return (← read).definitions.contains (headName e) && (← isRecursiveDefinition (headName e))

/-- Whether it holds an `if` or a `match`. -/
def branches (e : Expr) : MetaM Bool :=
  (subterms #[e]).anyM fun t => return t.isAppOf ``ite || t.isAppOf ``dite || (← isMatcherApp t)

def bracketed (arguments : Array String) : String := if arguments.isEmpty then "" else s!" [{joined ", " arguments}]"

def Closer.text (closer : Closer) : String := closer.tactic ++ bracketed (closer.hints ++ closer.erased.map ("-" ++ ·))

/-- The subterms that can be written outside their binders. -/
def closedSubterms (goal : MVarId) : MetaM (Array Expr) := return (subterms (← formulas goal)).filter (!·.hasLooseBVars)

/-- Such as ` at h₁ ⊢`: the formulas that pass the test. None if there are none. -/
def locationOf (goal : MVarId) (test : Expr → Bool) (among : MetaM (Array Expr) := hypotheses) : MetaM (Option String) := do
  let places ← (← (← among).filterM fun h => test <$> typeOf h).mapM (termText ·)
  let inTarget := test (← targetOf goal)
  if places.isEmpty then return if inTarget then some "" else none
  return s!" at {joined " " places}{if inTarget then " ⊢" else ""}"

/--
Whether `omega` might not come back, as on the days of a calendar. It cannot be interrupted while it eliminates quotients,
and its numbers grow with each divisor that is no power of two.
-/
def overwhelmsOmega (terms : Array Expr) : AutoM Bool := do
  let divisions := distinct <| terms.filterMap fun t => do
    let (operator, a, b) ← operation? t
    guard ((operator == .div || operator == .mod) && a.int?.isNone)
    return (a, ← b.nat?)
  let digits := divisions.map fun (_, d) => if 2 ^ d.log2 == d then 1 else min d.log2 10
  return !(← read).definitions.isEmpty && digits.sum > 24

/-- An `omega` that proves a side condition meets the hypotheses alone. -/
private def risksOmega (goal : MVarId) (text : String) : AutoM Bool := do
  unless (wordsOf text).contains "omega" do return false
  let meetsTarget := (wordsOf (text.replace "by omega" "")).contains "omega"
  overwhelmsOmega (subterms ((← formulas goal).extract (!meetsTarget).toNat))

/-- Like `runTactics`, but fails if the proof uses a lemma that is to be avoided, or would call an `omega` that might not end. -/
def runAvoiding (goal : MVarId) (text : String) : AutoM (Expr × List MVarId) := do
  if ← goal.withContext (risksOmega goal text) then throwError "`omega` might not come back"
  let before ← getEnv
  let (proof, goals) ← runTactics goal text
  let avoid := (← read).avoid
  unless avoid.isEmpty do
    -- While goals are left, parts of the proof wait in delayed assignments.
    let saved ← getMCtx
    goals.forM (·.admit)
    let used ← constantsOf before (← instantiateMVars proof)
    setMCtx saved
    guard (!avoid.any used.contains)
  return (proof, goals)

/-- Whether the tactics prove a proposition in the current context, without much work. -/
def proves (tactics : String) (p : Expr) (beats := 1000) : AutoM Bool := sandboxed do
  let goal ← mkFreshExprSyntheticOpaqueMVar p
  let left ← bounded beats (withOptions (·.setBool `debug.skipKernelTC true) (runAvoiding goal.mvarId! tactics))
  return left.any (·.2.isEmpty)

/-- A short proof of a side condition, as a term. -/
def sideProof (p : Expr) : AutoM (Option String) := do
  if let some h ← (← hypotheses).findM? fun h => return (← typeOf h) == p then return ← termText h
  let imported := if !(← hasMathlib) then #[] else if p.hasFVar then #["positivity", "linarith"] else #["norm_num"]
  let tactics := #["omega"] ++ imported ++ if p.hasFVar then #[] else #["decide"]
  return (← tactics.findM? (proves · p)).map (s!"(by {·})")

/-- The premises that would be left by applying the implication `h` to the target. None if it does not fit. -/
def premisesFor (target h : Expr) : AutoM (Option (Array Expr)) := sandboxed do
  let (xs, _, conclusion) ← forallMetaTelescope (← typeOf h)
  let proofs ← xs.filterM (isProof ·)
  if ← pure !proofs.isEmpty <&&> withReducible (isDefEq conclusion target) then proofs.mapM (typeOf ·) else return none

/-- Names for `count` new hypotheses. -/
def hypothesisNames (count : Nat) : MetaM (Array Name) := freshNames (.replicate count "h")

/-- A line that states each fact. A fact is what follows the name in `have`. -/
def statements (facts : Array String) : MetaM String :=
  return joined "\n" ((← hypothesisNames facts.size).zipWith (s!"have {·} {·}") facts)

/-- The number variables that the goal speaks of. -/
def numberVariables (goal : MVarId) : AutoM (Array Expr) := do
  let formulas ← formulas goal
  (← dataVariables).filterM fun x => return isNumberType (← typeOf x) && formulas.any (mentions · x)

def natVariables (goal : MVarId) : AutoM (Array Expr) := do
  (← numberVariables goal).filterM fun x => isNatType <$> typeOf x

/-- The context without its quantified hypotheses, which are too costly to test at every point. -/
def testableLocals : MetaM (Array Expr) := do
  (← locals).filterM fun x => return !((← isProof x) && (← typeOf x).isForall)

/-- Whether a claim passes its tests under the goal's hypotheses. -/
def seemsTrue (claim : Expr) (fuel := 20) : AutoM Bool := do passesTests (← mkForallFVars (← testableLocals) claim) fuel

def beforeProofs (xs : Array Expr) : MetaM (Array Expr) := return xs.extract 0 ((← xs.findIdxM? isProof).getD xs.size)

def onlyVariable (x e : Expr) : Bool := mentions e x && !e.hasLooseBVars && !e.hasAnyFVar (· != x.fvarId!)

end Prove.Auto
