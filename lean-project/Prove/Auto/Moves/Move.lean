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
inductive Move.Kind | induction | cases | rewriting | tidying | other
  deriving BEq

structure Move where
  text : String
  /-- One more makes it half as likely to lead to a proof. -/
  cost : Nat
  kind : Move.Kind := .other
  /-- The goals that it leaves may cite these. Those that they do cite are proved afterwards. -/
  conjectures : Array Conjecture := #[]
  deriving BEq

def Move.plain (text : String) (cost : Nat) : Move := { text, cost }

def Move.induction (text : String) (cost : Nat) : Move := { text, cost, kind := .induction }

def Move.rewriting (text : String) (cost : Nat) : Move := { text, cost, kind := .rewriting }

def Move.assuming (conjectures : Array Conjecture) (cost : Nat) : Move :=
  { text := "", cost, conjectures, kind := if conjectures.all (·.arguments.isNone) then .rewriting else .other }

def Move.cases (text : String) (cost : Nat) : Move := { text, cost, kind := .cases }

/-- Proposes moves for a goal, in whose context it runs. None of them costs less than `least`. -/
structure Rule where
  least : Nat
  moves : MVarId → AutoM (Array Move)
  conjectures : Bool := false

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
  (subterms #[e]).anyM fun t => return t.isIte || t.isDIte || (← isMatcherApp t)

def bracketed (arguments : Array String) : String := if arguments.isEmpty then "" else s!" [{joined ", " arguments}]"

/-- The number variables that the goal speaks of. -/
def numberVariables (goal : MVarId) : AutoM (Array Expr) := do
  let formulas ← formulas goal
  (← dataVariables).filterM fun x => return isNumberType (← typeOf x) && formulas.any (mentions · x)

def natVariables (goal : MVarId) : AutoM (Array Expr) := do
  (← numberVariables goal).filterM fun x => isNatType <$> typeOf x

/-- The context without its quantified hypotheses, which are too dear to test at every point. -/
def testableLocals : MetaM (Array Expr) := do
  (← locals).filterM fun x => return !((← isProof x) && (← typeOf x).isForall)

def beforeProofs (xs : Array Expr) : MetaM (Array Expr) := return xs.extract 0 ((← xs.findIdxM? isProof).getD xs.size)

def onlyVariable (x e : Expr) : Bool := mentions e x && !e.hasLooseBVars && !e.hasAnyFVar (· != x.fvarId!)

end Prove.Auto
