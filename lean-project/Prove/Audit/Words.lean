import Prove.Audit.Claim

/-! What a docstring says and its statement does not, as far as that shows with no model. -/

namespace Prove.Audit
open Lean Meta

/-- A notion, as it is put in words and in Lean. All are parts of texts in lower case. -/
private structure Notion where
  phrases : List String
  /-- Of the names of the constants, any one of which may express it. -/
  marks : List String
  /-- If there are any, the doubt is raised only where one of these stands in its place. -/
  rivals : List String := []

private def notions : List Notion := [
  { phrases := ["sufficiently large", "large enough", "all large"], marks := ["filter.", "exists", "finite"] },
  { phrases := ["infinitely many", "infinitely often"], marks := ["filter.", "exists", "finite", "cardinal", "encard"] },
  { phrases := ["\\limsup", "limsup", "lim sup"], marks := ["limsup", "frequently", "bddabove"], rivals := ["tendsto", "liminf"] },
  { phrases := ["\\liminf", "liminf", "lim inf"], marks := ["liminf", "frequently", "bddbelow"], rivals := ["tendsto", "limsup"] },
  { phrases := ["positive upper density", "has upper density", "the upper density"], marks := ["upper", "limsup"], rivals := ["density"] },
  { phrases := ["positive lower density", "has lower density", "the lower density"], marks := ["lower", "liminf"], rivals := ["density"] },
  { phrases := ["\\to 0", "→ 0", "tends to 0", "tends to zero"], marks := ["nhds", "littleo"], rivals := ["tendsto"] },
  { phrases := ["coprime", "relatively prime"], marks := ["coprime", "gcd", "relprime", "totient", "dvd", "unit"] },
  { phrases := ["composite"], marks := ["composite", "lt.lt", "gt.gt", "ge.ge"], rivals := ["nat.prime"] },
  { phrases := ["squarefree", "square free"], marks := ["squarefree", "moebius", "dvd", "factor"] },
  { phrases := ["connected graph"], marks := ["connected", "tree", "reachable", "walk"], rivals := ["simplegraph"] },
  { phrases := ["induced subgraph"], marks := ["induce", "comap", "embedding", "indcontained"], rivals := ["subgraph"] },
  { phrases := ["finite group", "finite graph", "finite field"], marks := ["fin", "list", "multiset", "zmod"] }]

private def holds (text part : String) : Bool := (text.splitOn part).length > 1

/-- Its words in lower case, each between spaces. -/
private def plain (text : String) : String :=
  let spaced := text.toLower.map fun char => if char.isWhitespace || "$.,;:?!()-`*".any (· == char) then ' ' else char
  s!" {" ".intercalate (((spaced.replace "\\" " \\").replace "_" " " |>.splitOn " ").filter (!·.isEmpty))} "

private def says (words phrase : String) : Bool := holds words s!" {phrase} "

def hasFloor (docstring : String) : Bool := ["lfloor", "⌊"].any (holds docstring)

private def yes := ["answer is yes", "affirmative", "affirmatively", "this is true"]
private def no := ["answer is no", "disproved", "in the negative", "negatively", "this is false", "counterexample"]

/-- The docstring's words for the other answer than the one that is given. -/
private def otherAnswer (words : String) (answer : Bool) : Option String := do
  let (agreeing, other) := if answer then ("proved" :: yes, no) else ("false" :: no, yes)
  guard !agreeing.any (says words)
  other.find? (says words)

def Claim.against (claim : Claim) (docstring : String) : AuditM (List Finding) := do
  let (env, isTheUsers) := (← getEnv, (← read).isTheUsers)
  let roots := (← getConstInfo claim.constant).type.getUsedConstants
  let own ← (reach (fun name => return if ← isTheUsers name then env.find? name else none) meaning roots : IO _)
  let names := (toString (roots ++ own.flatMap meaning)).toLower
  -- What follows the first paragraph tends to be about other results.
  let problem := plain (docstring.splitOn "\n\n").head!
  let lacking := notions.filterMap fun { phrases, marks, rivals } => do
    let phrase ← phrases.find? (says problem)
    guard (!marks.any (holds names) && (rivals.isEmpty || rivals.any (holds names)))
    return s!"its docstring says \"{phrase}\", and nothing in the statement or its definitions stands for that"
  let contradicted := claim.answer.bind fun answer =>
    (otherAnswer (plain docstring) answer).map (s!"its answer is {if answer then "yes" else "no"}, and its docstring says \"{·}\"")
  return (lacking ++ contradicted.toList).map ({ kind := "docstring", message := · })

end Prove.Audit
