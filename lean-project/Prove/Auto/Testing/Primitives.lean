import Prove.Auto.Base.Terms

/-! The operations on numbers and strings that the interpreter does by itself. -/

namespace Prove.Auto
open Lean

/-- What a primitive gives: a value, or a closed term that has it. -/
abbrev Primitive := Nat × (Array Value → Option (Value ⊕ Expr))

/-- Arithmetic cannot be interrupted, so no number may have more bits than this. -/
def mostBits := 100000

private def bits (n : Int) : Nat := n.natAbs.log2 + 1

private def onNumbers (f : Int → Int → Option (Value ⊕ Expr)) : Primitive :=
  (2, fun | #[.number a, .number b] => f a b | _ => none)

private def arithmetic (f : Int → Int → Int) (size : Int → Int → Nat := fun _ _ => 0) : Primitive :=
  onNumbers fun a b => if size a b > mostBits then none else some (.inl (.number (f a b)))

private def natural (f : Nat → Nat → Nat) (size : Int → Int → Nat := fun _ _ => 0) : Primitive :=
  arithmetic (fun a b => f a.toNat b.toNat) size

private def unary (f : Int → Int) : Primitive := (1, fun | #[.number a] => some (.inl (.number (f a))) | _ => none)

/-- The constructors of `Decidable` differ between releases. -/
private def decided (holds : Bool) : Option (Value ⊕ Expr) :=
  some (.inr (if holds then mkConst ``instDecidableTrue else mkConst ``instDecidableFalse))

private def onTexts (f : String → String → Option (Value ⊕ Expr)) : Primitive :=
  (2, fun | #[.text a, .text b] => f a b | _ => none)

private def numbersIn (list : Value) : Option (List Nat) := do (← list.elements?).toList.mapM (·.number?.map (·.toNat))

private def ofCharacters (arguments : Array Value) : Option (Value ⊕ Expr) :=
  return .inl (.text (String.join ((← numbersIn arguments[0]!).map (Char.ofNat · |>.toString))))

private def ofBytes (arguments : Array Value) : Option (Value ⊕ Expr) := do
  let .data _ #[.data _ #[bytes]] := arguments[0]! | none
  return .inl (.text (← String.fromUTF8? ⟨((← numbersIn bytes).map UInt8.ofNat).toArray⟩))

/-- By name, with its number of arguments. -/
def primitives : Std.HashMap Name Primitive :=
  let product := arithmetic (· * ·) fun a b => 4 * min (bits a) (bits b)
  let power := arithmetic (· ^ ·.toNat) fun a b => bits a * b.toNat
  let equal := onNumbers fun a b => decided (a == b)
  let atMost := onNumbers fun a b => decided (a ≤ b)
  let below := onNumbers fun a b => decided (a < b)
  .ofList [(``Nat.zero, (0, fun _ => some (.inl (.number 0)))), (``Nat.succ, unary (· + 1)),
    (``Nat.add, arithmetic (· + ·)), (``Nat.sub, natural (· - ·)), (``Nat.mul, product), (``Nat.pow, power),
    (``Nat.div, arithmetic (· / ·)), (``Nat.mod, arithmetic (· % ·)), (``Nat.gcd, natural Nat.gcd),
    (``Nat.land, natural (· &&& ·)), (``Nat.lor, natural (· ||| ·)), (``Nat.xor, natural (· ^^^ ·)),
    (``Nat.shiftLeft, natural (· <<< ·) fun _ b => b.toNat), (``Nat.shiftRight, natural (· >>> ·) fun _ b => b.toNat),
    (``Nat.log2, unary (·.toNat.log2)),
    (``Nat.beq, onNumbers fun a b => some (.inr (toExpr (a == b)))),
    (``Nat.ble, onNumbers fun a b => some (.inr (toExpr (decide (a ≤ b))))),
    (``Nat.decEq, equal), (``Nat.decLe, atMost), (``Nat.decLt, below),
    (``Int.ofNat, unary id), (``Int.negSucc, unary (-· - 1)), (``Int.neg, unary (-·)),
    (``Int.add, arithmetic (· + ·)), (``Int.sub, arithmetic (· - ·)), (``Int.mul, product), (``Int.pow, power),
    (``Int.ediv, arithmetic (· / ·)), (``Int.emod, arithmetic (· % ·)),
    (``Int.decEq, equal), (``Int.decLe, atMost), (``Int.decLt, below),
    (`String.ofList, (1, ofCharacters)), (`String.ofByteArray, (2, ofBytes)),
    (``String.toList, (1, fun | #[.text a] => some (.inr (toExpr a.toList)) | _ => none)),
    (``String.append, onTexts fun a b => if a.utf8ByteSize > mostBits then none else some (.inl (.text (a ++ b)))),
    (``String.decEq, onTexts fun a b => decided (a == b))]

/-- With these bodies a hash table has one bucket, and a `while` is a long `for`. -/
def standIns : List (Name × String) := [
  (``Array.uget, "fun xs _ _ => xs[0]'lcProof"),
  (``Array.uset, "fun xs _ v _ => xs.set 0 v lcProof"),
  (`Std.DHashMap.Internal.mkIdx, "fun _ _ _ => ⟨0, lcProof⟩"),
  (`Std.DHashMap.Internal.Raw₀.emptyWithCapacity, "fun _ => ⟨⟨0, #[.nil]⟩, lcProof⟩"),
  (`Std.DHashMap.Internal.Raw₀.expandIfNecessary, "fun table => table"),
  (``Lean.Loop.forIn, "fun _ init f => forIn (List.range 300) init fun _ => f ()")]

def hashTables : List Name := [`Std.HashMap, `Std.HashSet]

end Prove.Auto
