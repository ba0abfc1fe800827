import Prove.Audit.Claim
import Prove.Audit.Docstring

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
  { phrases := ["sufficiently large", "large enough", "all large", "every large"], marks := ["filter.", "threshold", "finite"] },
  { phrases := ["infinitely many", "infinitely often"], marks := ["filter.", "threshold", "finite", "cardinal", "encard", "strictmono", "injective"] },
  { phrases := ["\\limsup", "limsup", "lim sup"], marks := ["limsup", "frequently", "bddabove"], rivals := ["tendsto", "liminf"] },
  { phrases := ["\\liminf", "liminf", "lim inf"], marks := ["liminf", "frequently", "bddbelow"], rivals := ["tendsto", "limsup"] },
  { phrases := ["positive upper density", "has upper density", "the upper density"], marks := ["upper", "limsup"], rivals := ["density"] },
  { phrases := ["positive lower density", "has lower density", "the lower density"], marks := ["lower", "liminf"], rivals := ["density"] },
  { phrases := ["logarithmic density"], marks := ["log"], rivals := ["density"] },
  { phrases := ["\\to 0", "→ 0", "tends to 0", "tends to zero"], marks := ["nhds", "littleo"], rivals := ["tendsto"] },
  { phrases := ["\\asymp", "≍"], marks := ["theta", "bigo"], rivals := ["isequivalent"] },
  { phrases := ["\\sim"], marks := ["isequivalent", "tendsto", "littleo"], rivals := ["theta", "bigo"] },
  { phrases := ["\\ll", "\\gg"], marks := ["bigo", "theta", "exists", "tendsto", "littleo", "isequivalent", "bdd", "density"] },
  { phrases := ["\\sum"], marks := ["sum", "add", "card", "count"], rivals := ["prod"] },
  { phrases := ["\\prod"], marks := ["prod", "factorial", "primorial"], rivals := ["sum"] },
  { phrases := ["\\lfloor"], marks := ["floor", "instdiv", "sqrt", "nat.log"], rivals := ["ceil"] },
  { phrases := ["\\lceil"], marks := ["ceil", "clog"], rivals := ["floor"] },
  { phrases := ["\\mathbb z"], marks := [" int", "zmod"] },
  { phrases := ["\\mathbb r"], marks := ["real", "complex"] },
  { phrases := ["\\mathbb c"], marks := ["complex"] },
  { phrases := ["positive integer", "positive integers"], marks := ["lower bound", "pnat", "filter.", "finite", "prime", "density", "hadd"] },
  { phrases := ["odd prime", "odd integer", "odd number"], marks := ["odd", "even", "mod", "dvd", "lower bound", "hmul"] },
  { phrases := ["coprime", "relatively prime"], marks := ["coprime", "gcd", "relprime", "totient", "dvd", "unit"] },
  { phrases := ["composite"], marks := ["composite", "lt.lt", "gt.gt", "ge.ge"], rivals := ["nat.prime"] },
  { phrases := ["squarefree", "square free"], marks := ["squarefree", "moebius", "dvd", "factor"] },
  { phrases := ["irrational"], marks := ["irrational", " rat", "transcendental", " int"] },
  { phrases := ["monic"], marks := ["monic", "coeff", "prod"], rivals := ["polynomial"] },
  { phrases := ["irreducible"], marks := ["irreducible", "prime", "minpoly"], rivals := ["polynomial"] },
  { phrases := ["non constant", "nonconstant"], marks := ["degree", " ne ", " not ", "transcendental"] },
  { phrases := ["strictly increasing", "increasing sequence"], marks := ["mono", "lt.lt", "gt.gt", "set", "orderembedding"] },
  { phrases := ["infinite set", "infinite subset"], marks := ["finite", "aleph", "card", "strictmono", "injective", "filter.", "basis"] },
  { phrases := ["convex"], marks := ["convex", "concave"], rivals := ["euclideanspace"] },
  { phrases := ["hausdorff space"], marks := ["t2", "t3", "metri"], rivals := ["topologicalspace"] },
  { phrases := ["abelian group"], marks := ["comm", "zmod", "cyclic"], rivals := ["group"] },
  { phrases := ["bipartite graph"], marks := ["bipartite", "colorable", "sum", "chromatic"], rivals := ["simplegraph"] },
  { phrases := ["connected graph"], marks := ["connected", "tree", "reachable", "walk"], rivals := ["simplegraph"] },
  { phrases := ["induced subgraph"], marks := ["induce", "comap", "embedding", "indcontained"], rivals := ["subgraph"] },
  { phrases := ["finite group", "finite graph", "finite field"], marks := ["fin", "list", "multiset", "zmod"] }]

/-- The marks that no constant gives: `N ≤ n` is a threshold, and `0 < n` or `Icc 1 n` a lower bound. -/
private def marksOfForm (term : Expr) : List String :=
  let isThreshold (part : Expr) := !part.isEq && (compared? part).any fun (a, b) => a.isBVar || b.isBVar
  let relations := [``LE.le, ``LT.lt, ``GE.ge, ``GT.gt, ``Ne, ``Membership.mem]
  let isInterval (name : Name) := [`Set, `Finset].contains name.getPrefix && (toString name.componentsRev.head!).startsWith "I"
  let isBound (part : Expr) := part.isAppOf ``NeZero ||
    (relations.any part.isAppOf || isInterval part.getAppFn.constName) && part.getAppArgs.any (·.consumeMData.nat?.isSome)
  [("threshold", isThreshold), ("lower bound", isBound)].filterMap fun (mark, isIt) => (term.find? isIt).map fun _ => mark

private def lacking (problem : String) (terms : Array Expr) : List String :=
  let names := String.join <| (terms.toList.flatMap fun term => term.getUsedConstants.toList.map toString ++ marksOfForm term).map (s!" {·.toLower} ")
  let words := plainWords problem
  notions.filterMap fun { phrases, marks, rivals } => do
    let phrase ← phrases.find? (says words)
    guard (!marks.any (holds names) && (rivals.isEmpty || rivals.any (holds names)))
    return s!"its docstring says \"{phrase}\", and nothing in the statement or its definitions stands for that"

/-- A number of the docstring that the statement lacks, if the statement has one like it that the docstring lacks. -/
private def otherNumber (docstring written : String) (terms : Array Expr) : Option String := do
  let isTelling (numeral : String) := numeral.toNat?.all (· > 2)
  let isUsed (numeral : String) := (numeralsIn written).contains numeral ||
    numeral.toNat?.any fun value => terms.any fun term => (term.find? (·.rawNatLit? == some value)).isSome
  let given := (formulasIn (problemIn docstring)).flatMap (numeralsIn ·.2)
  let [lost] := (given.filter fun numeral => isTelling numeral && !isUsed numeral).eraseDups | none
  let [added] := ((numeralsIn written).filter fun numeral => isTelling numeral && !(numeralsIn docstring).contains numeral).eraseDups | none
  guard (lost.length == added.length)
  return s!"its docstring has {lost} and not {added}, and the statement has {added} and not {lost}"

private def yes := ["answer is yes", "affirmative", "affirmatively", "this is true"]
private def no := ["answer is no", "disproved", "in the negative", "negatively", "this is false", "counterexample"]

/-- The docstring's words for the other answer than the one that is given. -/
private def otherAnswer (docstring : String) (answer : Bool) : Option String := do
  -- Without a question before it, a verdict may be about another claim.
  let verdict := plainWords (" ".intercalate ((docstring.splitOn "?").drop 1))
  let (agreeing, other) := if answer then ("proved" :: yes, no) else ("false" :: no, yes)
  guard !agreeing.any (says verdict)
  return s!"its answer is {if answer then "yes" else "no"}, and its docstring says \"{← other.find? (says verdict)}\""

/-- Whether it asks for a yes or a no, and does not say which is expected. -/
private def asksOpenly (docstring : String) : Bool :=
  let asked := ((problemIn docstring).splitOn "?").dropLast
  let openings := ["Is", "Are", "Does", "Do", "Must", "Can", "is it true", "does there", "must there", "is there"]
  let spaced (text : String) := " " ++ text.map fun char => if char.isWhitespace || char == '$' then ' ' else char
  asked.any (fun question => openings.any (says (spaced question))) &&
    !["conjectur", "believ", "expect", "probably", "likely"].any (holds docstring.toLower)

/-- `written` is the text of the statement. -/
def Claim.against (claim : Claim) (written docstring : String) : AuditM (List Finding) := do
  let (env, isTheUsers) := (← getEnv, (← read).isTheUsers)
  let type := (← getConstInfo claim.constant).type
  let own ← (reach (fun name => return if ← isTheUsers name then env.find? name else none) meaning type.getUsedConstants : IO _)
  let terms := #[type] ++ own.flatMap fun info => if info matches .defnInfo _ then #[info.type, info.value!] else #[info.type]
  -- A definition with an error has lost a part of what it says.
  if terms.any (·.hasSyntheticSorry) then return []
  let doubts := lacking (problemIn docstring) terms ++ (otherNumber docstring written terms).toList ++
    (claim.answer.bind (otherAnswer docstring)).toList
  let takesSides := claim.isTaggedOpen && !claim.isQuestion && !holds written "answer" && asksOpenly docstring
  let sides := { kind := "presumed-answer", message := "its docstring asks an open question, and the statement asserts one answer" }
  return doubts.map ({ kind := "docstring", message := · }) ++ if takesSides then [sides] else []

end Prove.Audit
