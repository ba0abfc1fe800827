import Prove.Auto.Programs.Finish

/-! What is known of a loop of any kind when its invariants are looked for. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- How a loop goes through a list. These variables are part of its state, but for the element at hand. -/
structure Traversal where
  whole : Expr
  seen : Expr
  rest : Expr
  element : Expr

structure Loop where
  /-- Variables for its state. -/
  state : Array Expr
  starts : Array Expr
  traversal : Option Traversal
  /-- The terms that it reads and does not change. -/
  inputs : Array Expr
  body : Expr
  /-- The conditions that its body branches on. -/
  conditions : Array Expr
  /-- The variables that say when it ends, apart from those in the conditions. -/
  counted : Array Expr
  /-- What the goal asks of the state at the end, with the user's names unfolded. -/
  postconditions : Array Expr

def Loop.changes (loop : Loop) (e : Expr) : Bool := loop.state.any (mentions e)

def sizeOf? (e : Expr) : MetaM (Option Expr) := do
  if e.isAppOfArity ``Array.toList 2 then return ← mkAppM ``Array.size #[e.appArg!]
  let type ← whnfR (← typeOf e)
  if type.isAppOf ``Array then mkAppM ``Array.size #[e] else if type.isAppOf ``List then mkAppM ``List.length #[e] else return none

/-- The natural numbers among the terms, and the sizes of the others. -/
def measures (terms : Array Expr) : MetaM (Array Expr) :=
  terms.filterMapM fun e => do if isNatType (← typeOf e) then return e else sizeOf? e

/-- Each list that the loop reads, with the part that it has been through. -/
def visitedLists (loop : Loop) (indices : Array Expr) : MetaM (Array (Expr × Expr)) := do
  if let some { whole, seen, .. } := loop.traversal then return #[(whole, seen)]
  let pairs := (subterms loop.postconditions).filter fun t =>
    [``List.zip, ``List.zipWith, ``List.zipIdx].any t.isAppOf && !t.hasLooseBVars && !loop.changes t
  (pairs ++ loop.inputs).flatMapM fun input => do
    let type ← whnfR (← typeOf input)
    unless type.isAppOf ``List || type.isAppOf ``Array do return #[]
    let whole ← if type.isAppOf ``List then pure input else mkAppM ``Array.toList #[input]
    ((indices.filter (·.isFVar)).extract 0 2).mapM fun i => return (whole, ← mkAppM ``List.take #[i, whole])

/-- Numbers that may fall with each pass of a `while`. -/
def Loop.variants (loop : Loop) : MetaM (Array Expr) := do
  let gaps ← loop.conditions.flatMapM fun p => do
    let some (_, a, b) := comparison? p | return #[]
    let type ← typeOf a
    let gaps := #[← mkSub b a, ← mkSub a b, ← mkSub (← mkAdd b (numeral type 1)) a, ← mkSub (← mkAdd a (numeral type 1)) b]
    if isNatType type then return gaps else gaps.mapM (mkAppM ``Int.toNat #[·])
  return (← measures loop.state) ++ gaps.filter loop.changes

end Prove.Auto.Programs
