import Prove.Auto.Moves.Move

/-! Machine words and characters, as numbers and as bits. `bv_decide` is of no use, since it rests on an axiom. -/

namespace Prove.Auto
open Lean Meta

private def wordTypes : Array Name := #[``UInt8, ``UInt16, ``UInt32, ``UInt64]

private def qualified (types : Array Name) (names : List Name) : MetaM (Array String) :=
  existing (types.toList.flatMap fun type => names.map (type ++ ·))

private def isBitwise (e : Expr) : Bool :=
  [``HAnd.hAnd, ``HOr.hOr, ``HXor.hXor, ``Complement.complement, ``HShiftLeft.hShiftLeft, ``HShiftRight.hShiftRight].any e.isAppOf

/-- `n &&& 127` as `n % 128`. -/
private def masksIn (terms : Array Expr) : Array String := distinct <| terms.filterMap fun t => do
  guard (t.isAppOfArity ``HAnd.hAnd 6)
  let mask ← t.appArg!.nat?
  let width := (mask + 1).log2
  guard (2 ^ width == mask + 1)
  return s!"show ∀ n : Nat, n &&& {mask} = n % {mask + 1} from (Nat.and_two_pow_sub_one_eq_mod · {width})"

private def characterTests : List Name :=
  [``Char.isDigit, ``Char.isAlpha, ``Char.isAlphanum, ``Char.isUpper, ``Char.isLower, ``Char.isWhitespace]

/-- States the goal in `Nat`, with the bounds of its words. -/
def wordsAsNumbers : Rule where
  name := `wordsAsNumbers
  moves goal := do
    let terms := subterms (← formulas goal)
    let isOrdered (type : Name) := terms.any fun t => (comparisonOn? (·.isConstOf type) t).any (·.1 != .eq)
    let hasCharacters := isOrdered ``Char || terms.any fun t => (characterTests ++ [``Char.toUpper, ``Char.toLower, ``Char.toNat]).any t.isAppOf
    let types := wordTypes.filter fun type => terms.any (·.isConstOf type) || type == ``UInt32 && hasCharacters
    let shifts := terms.filter fun t => isBitwise t && t.hasFVar && (isNatType (t.getArg! 0) || !types.isEmpty)
    if types.isEmpty && shifts.isEmpty then return #[]
    let atoms ← terms.filterM fun t => do
      if t.hasLooseBVars || !t.hasFVar || isBitwise t || (operationOn? (fun _ => true) t).isSome then return false
      return types.any (← whnfR (← typeOf t)).isConstOf
    let bounds ← (atoms.extract 0 8).mapM fun t => return s!":= {← argumentText t}.toNat_lt"
    let equalities := (← qualified (if hasCharacters then types.push ``Char else types) [`toNat_inj]).map ("← " ++ ·)
    let laws := equalities ++ (← qualified types [`le_iff_toNat_le, `lt_iff_toNat_lt, `toNat_sub, `size])
      ++ (← existing (if hasCharacters then [``Char.le_def, ``Char.lt_def] ++ characterTests else []))
      ++ if shifts.isEmpty then #[] else #["Nat.shiftRight_eq_div_pow", "Nat.shiftLeft_eq"] ++ masksIn shifts
    return #[.plain (joined "\n" (#[← statements bounds, s!"simp{bracketed laws} at *"].filter (!·.isEmpty))) 0]

private def oneBit := "{w : Nat} (x : BitVec w) (i : Nat) : x &&& 1#w <<< i = 0#w ↔ x.getLsbD i = false := by
  simp only [BitVec.eq_of_getLsbD_eq_iff, ← BitVec.twoPow_eq, BitVec.getLsbD_and, BitVec.getLsbD_twoPow, BitVec.getLsbD_zero]
  exact ⟨fun h => by have := h i; grind, by grind⟩"

/-- States an equation between words for any one bit, or for each of them in turn. -/
def wordsAsBits : Rule where
  name := `wordsAsBits
  moves goal := do
    let target ← targetOf goal
    let operations := (subterms #[target]).filter fun t => isBitwise t && t.hasFVar && !isNatType (t.getArg! 0)
    if operations.isEmpty then return #[]
    let types := wordTypes.filter (← statementOf goal).getUsedConstants.contains
    let conversions := (← qualified types [`ofNat_bitVecToNat, `toBitVec_ofBitVec, `toBitVec_and, `toBitVec_or, `toBitVec_xor,
      `toBitVec_not, `toBitVec_shiftLeft, `toBitVec_shiftRight, `toBitVec_ofNat]) ++ (← qualified types [`toBitVec_inj]).map ("← " ++ ·)
      ++ (← existing (types.toList.map fun type => `Nat ++ .mkSimple s!"to{type}_eq")) ++ #["BitVec.ofNat_eq_ofNat"]
    let asVectors := s!"try simp only{bracketed conversions}"
    let isShiftedByVariable (t : Expr) := t.isAppOf ``HShiftLeft.hShiftLeft && t.appArg!.hasFVar
    unless operations.any isShiftedByVariable do
      return #[.plain s!"{asVectors}\nsimp only [ne_eq, BitVec.eq_of_getLsbD_eq_iff, Nat.forall_lt_succ_right]\nsimp" 0]
    let name ← freshName "bit"
    let positions := (← qualified types [`lt_iff_toNat_lt, `le_iff_toNat_le]) ++ (← qualified types [`toNat_inj]).map ("← " ++ ·)
    let opening := s!"{asVectors}\ntry simp only{bracketed (positions.push "ne_eq")} at *"
    return #[.plain s!"{opening}\nhave {name} {oneBit}\ntry rw [Bool.eq_iff_iff]\nsimp [{name}] at *" 0,
      .rewriting s!"{opening}\next" 0]

end Prove.Auto
