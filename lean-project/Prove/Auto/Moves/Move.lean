import Prove.Auto.Testing.Truth

/-! A step of the search: tactics that turn a goal into others. -/

namespace Prove.Auto
open Lean Meta

structure Move where
  text : String
  /-- What it takes from the budget of the goals below it. -/
  cost : Nat
  deriving BEq

/-- Proposes moves for a goal, in whose context it runs. None of them costs less than `least`. -/
structure Rule where
  least : Nat
  moves : MVarId → AutoM (Array Move)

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

def onlyVariable (x e : Expr) : Bool := mentions e x && !e.hasLooseBVars && !e.hasAnyFVar (· != x.fvarId!)

end Prove.Auto
