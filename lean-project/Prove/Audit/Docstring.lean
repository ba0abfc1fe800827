import Prove.Audit.Values

/-! Reading a docstring: its words, and the numbers and bounds in its formulas. -/

namespace Prove.Audit
open Lean Meta

def holds (text part : String) : Bool := (text.splitOn part).length > 1

/-- What follows the first paragraph tends to be about other results. -/
def problemIn (docstring : String) : String := (docstring.splitOn "\n\n").head!

/-- Its words in lower case, each between spaces. A command of LaTeX is a word. -/
def plainWords (text : String) : String :=
  let spaced := text.toLower.map fun char => if char.isWhitespace || "$.,;:?!(){}^_-`*".any (· == char) then ' ' else char
  s!" {" ".intercalate (((spaced.replace "\\" " \\").splitOn " ").filter (!·.isEmpty))} "

def says (words phrase : String) : Bool := holds words s!" {phrase} "

def hasFloor (docstring : String) : Bool := ["lfloor", "⌊"].any (holds docstring)

/-- Each formula, after the words that lead up to it. -/
def formulasIn (text : String) : List (String × String) :=
  let rec paired : List String → List (String × String)
    | words :: formula :: rest => (plainWords words, formula) :: paired rest
    | _ => []
  paired ((["$$", "\\[", "\\]", "`"].foldl (·.replace · "$") text).splitOn "$")

/-- Such as `12` and `0.5`. -/
def numeralsIn (text : String) : List String :=
  let spaced := text.map fun char => if char.isDigit || char == '.' then char else ' '
  (spaced.splitOn " ").filterMap fun word =>
    let parts := (word.splitOn ".").filter (!·.isEmpty)
    if parts.isEmpty then none else ".".intercalate parts

/-- That a variable is above a number, or at least that. -/
structure Bound where
  name : String
  least : Nat
  isStrict : Bool

private def spellings : List (String × String) :=
  [(" ", ""), ("\\geq", "≥"), ("\\ge", "≥"), (">=", "≥"), ("\\leq", "≤"), ("\\le", "≤"), ("<=", "≤"),
   ("\\varepsilon", "ε"), ("\\epsilon", "ε"), ("\\delta", "δ"), ("\\alpha", "α"), ("\\beta", "β")]

/-- Those that are a formula of their own, as in `$k \geq 3$`, `$0 < a, b$` and "a positive integer `$n$`". -/
def boundsIn (text : String) : List Bound :=
  let formulas : List (String × String) := (formulasIn text).map fun (words, formula) =>
    (words, spellings.foldl (fun (text : String) (long, short) => text.replace long short) formula)
  -- With two ranges, one of them is about another result.
  let ranges (name : String) := formulas.filter fun (_, formula) => formula.length < 10 && holds formula name && ["<", ">", "≤", "≥"].any (holds formula)
  List.filter (fun bound => (ranges bound.name).length ≤ 1) <| formulas.flatMap fun (words, formula) =>
    let bounds (names least : String) (isStrict : Bool) : List Bound :=
      least.toNat?.toList.flatMap fun least => (names.splitOn ",").map ({ name := ·, least, isStrict })
    let isPositive := ["integer", "integers", "number", "numbers", "real", "constant"].any (words.endsWith s!" positive {·} ")
    match ["≥", ">", "≤", "<"].map (formula.splitOn ·) with
    | [[names, least], _, _, _] => bounds names least false
    | [_, [names, least], _, _] => bounds names least true
    | [_, _, [least, names], _] => bounds names least false
    | [_, _, _, [least, names]] => bounds names least true
    | _ => if isPositive then bounds formula "0" true else []

end Prove.Audit
