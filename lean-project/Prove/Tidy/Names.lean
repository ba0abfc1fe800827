import Prove.Library.Shape
import Prove.Tidy.Lemmas

/-! Names for our lemmas in Mathlib's convention: the words of the conclusion, then `of` and those of hypotheses. -/

namespace Prove.Tidy
open Lean Library

private def operators : List (Name × String) := [
  (``Eq, "eq"), (``Ne, "ne"), (``LE.le, "le"), (``LT.lt, "lt"), (``Iff, "iff"), (``Or, "or"),
  (``Dvd.dvd, "dvd"), (``HAdd.hAdd, "add"), (``HSub.hSub, "sub"), (``HMul.hMul, "mul"), (``HDiv.hDiv, "div"),
  (``HMod.hMod, "mod"), (``HPow.hPow, "pow"), (``HAppend.hAppend, "append"), (``HasSubset.Subset, "subset"),
  (``Union.union, "union"), (``Inter.inter, "inter")]

private def numerals : List String := ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

private def unspoken : List Name := [`apply, ``Nat.cast, ``Int.cast, ``Fin.val, ``Subtype.val, ``Bool.true, `DFunLike.coe,
  ``Prod.mk, ``Prod.fst, ``Prod.snd]

/-- In the order of reading, down to a depth. -/
private partial def wordsOf (depth : Nat) : Shape → List String
  | .var _ => []
  | .node (.num _ value) _ => numerals[value]?.toList
  | .node head args =>
    let parts := if depth == 0 then [] else args.toList.map (wordsOf (depth - 1))
    match head, args, operators.lookup head, parts with
    | `implies, #[_, body], _, _ => wordsOf depth body
    | ``Exists, #[body], _, _ => "exists" :: (wordsOf depth body).filter (· != "exists")
    -- A bound or a membership beside a claim is not what a lemma is remembered by.
    | ``And, #[left, right], _, _ =>
      let (one, other) := (wordsOf depth left, wordsOf depth right)
      if one.length > other.length then one else other
    | ``Eq, #[test, .node ``Bool.true _], _, _ => wordsOf depth test
    | ``LT.lt, #[.node (.num _ 0) _, term], _, _ => wordsOf (depth - 1) term ++ ["pos"]
    | ``LE.le, #[.node (.num _ 0) _, term], _, _ => wordsOf (depth - 1) term ++ ["nonneg"]
    | ``HPow.hPow, #[_, .node (.num _ 2) _], _, _ => parts.headD [] ++ ["sq"]
    | _, _, some word, [left, right] => left ++ word :: right
    | _, _, some word, _ => [word]
    | .str _ last, _, _, _ => (if unspoken.contains head then [] else [last.decapitalize]) ++ parts.flatten
    | _, _, _, _ => []

private partial def hypothesesOf : Shape → List Shape
  | .node `implies #[hypothesis, body] => hypothesis :: hypothesesOf body
  | _ => []

private def mostWords := 6

/-- The shortest first. -/
private def namesFor (statement : Shape) : List String :=
  let readings := [3, 2, 1, 0].map (wordsOf · statement.conclusion)
  let conclusion := (readings.find? (·.length ≤ mostWords)).getD []
  let conditions := ((hypothesesOf statement).map (wordsOf 1)).filter fun words => !words.isEmpty && words.length ≤ 3
  let names := (List.range 3).map fun count => conclusion ++ (conditions.take count).flatMap ("of" :: ·)
  let names := ((if conclusion.length < 3 then names.drop 1 else names).map "_".intercalate).eraseDups
  if conclusion.isEmpty then [] else names ++ names.map (· ++ "'") ++ names.map (· ++ "''")

/-- Words that say where a lemma stands in a proof, and not what it says. -/
private def placeholders : List String :=
  ["aux", "helper", "lemma", "lem", "step", "key", "main", "claim", "goal", "hole", "part", "case", "fact", "my"]

/-- Whether a name only says where the lemma stands, as `helper2`, `L1` and `TARGET_step_3` do. -/
private def isMeaningless (name target : String) : Bool :=
  let rest := if name.startsWith s!"{target}_" then dropBytes name target.utf8ByteSize else name
  (rest.toLower.splitOn "_").all fun word =>
    let stem := String.join ((word.toList.filter Char.isAlpha).map toString)
    stem.length ≤ 1 || placeholders.contains stem

/-- Operators alone say too little, as in `le_add_add`. -/
private def isTelling (name : String) : Bool :=
  let logical := operators.map (·.2) ++ numerals ++ ["exists", "of", "not", "mem", "pos", "nonneg", "sq"]
  let words := (name.replace "'" "").splitOn "_"
  !words.all logical.contains && words.all (·.toNat?.isNone)

def renameLemmas : TidyM Unit := do
  let (parts, place) := ((← get).parts, (← read).check.place)
  let mut taken := parts.flatMap (·.item.ids) ++ parts.flatMap fun part => (identifiers part.item.stx).map (·.getId)
  let mut changes := #[]
  for lemma in parts.filter isPlainLemma do
    let (.str space old, some info) := (lemma.decl.id, lemma.constant?) | continue
    unless isMeaningless old (toString (place.id.componentsRev.headD .anonymous)) do continue
    let names := ((namesFor (Shape.of lemma.effect.after.env info.type)).filter isTelling).map (Name.str space)
    let some name := names.find? fun name => !taken.contains name && !place.isTaken name | continue
    taken := taken.push name
    changes := changes.push ((← citingInstead lemma name).push (lemma.index, ⟨spanOf lemma.decl.declId[0], toString name⟩))
  applyAll changes fun _ => pure true

end Prove.Tidy
