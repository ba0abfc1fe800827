import Lean

/-! What the interpreter of tests computes with. -/

namespace Prove.Auto
open Lean

/-- A constant that has no body to go through. -/
inductive Builtin
  /-- `proofs` says which of its fields are such. -/
  | constructor (info : ConstructorVal) (proofs : Array Bool)
  | recursor (info : RecursorVal)
  | primitive (name : Name)

inductive Value
  /-- A `Nat` or an `Int`. -/
  | number (n : Int)
  | text (s : String)
  | data (constructor : ConstructorVal) (fields : Array Value)
  | quotient (member : Value)
  /-- A `fun`, with the values of its loose variables. -/
  | closure (scope : List Value) (function : Expr)
  /-- A builtin that has some of its arguments. -/
  | waiting (builtin : Builtin) (arity : Nat) (arguments : Array Value)
  /-- An argument that has not been evaluated. It is when a function takes it, or else, if it is `lazy`, at each use. -/
  | pending (scope : List Value) (term : Expr) (lazy : Bool)
  /-- A type or a proof. -/
  | erased
  /-- It rests on a variable, an axiom or an opaque constant. -/
  | stuck
  deriving Inhabited

/-- None if that cannot be seen, as with functions. -/
partial def Value.equals : Value → Value → Option Bool
  | .number a, .number b => a == b
  | .text a, .text b => a == b
  | .erased, .erased => true
  | .data a xs, .data b ys => if a.cidx != b.cidx then false else (xs.zip ys).allM fun (x, y) => x.equals y
  | _, _ => none

/-- The elements of a list. -/
partial def Value.elements? (list : Value) (found : Array Value := #[]) : Option (Array Value) :=
  match list with
  | .data _ #[first, rest] => rest.elements? (found.push first)
  | .data _ _ => found
  | _ => none

/-- A number, also inside a character or a machine word. -/
partial def Value.number? : Value → Option Int
  | .number n => n
  | .data _ fields => fields[0]?.bind number?
  | _ => none

end Prove.Auto
