import Prove.Auto.Moves.Move

/-! Proofs as trees of tactics, and their text. -/

namespace Prove.Auto
open Lean Meta

/-- A goal that a move leaves. -/
structure Case where
  goal : MVarId
  tag : Name
  /-- What its inaccessible variables have been named. -/
  names : Array Name
  deriving Inhabited

inductive Script where
  /-- `used` holds the constants of the proof term. -/
  | closed (closer : Closer) (used : NameSet)
  | step (text : String) (cases : Array (Case × Script)) (rule : Name := .anonymous)
  | hole
  deriving Inhabited

/-- Names the inaccessible variables as `rename_i` would, so that later steps can speak of them. -/
def Case.of (goal : MVarId) : MetaM Case := goal.withContext do
  let declarations ← (← locals).mapM (·.fvarId!.getDecl)
  let mut context ← getLCtx
  let mut names := #[]
  for (declaration, index) in declarations.zipIdx do
    let name := declaration.userName
    let shadowed := declarations.any (·.userName == name) (start := index + 1)
    unless name.hasMacroScopes || shadowed do continue
    if (← isClass? declaration.type).isSome then
      if !names.isEmpty then names := names.push `_
      continue
    let base := name.eraseMacroScopes.getString!
    let proof := if (base.splitOn "ih").length > 1 then "ih" else "h"
    let fresh ← freshName (if ← isProp declaration.type then proof else base) names
    names := names.push fresh
    context := context.setUserName declaration.fvarId fresh
  let renamed ← mkFreshExprMVarAt context (← getLocalInstances) (← goal.getType) .syntheticOpaque
  return { goal := renamed.mvarId!, tag := (← goal.getTag).eraseMacroScopes, names }

def indented (text : String) : String := "  " ++ text.replace "\n" "\n  "

namespace Script

/-- Whether the text can stand without the names of its case. -/
private def anonymous (names : Array Name) : Script → Bool
  | .closed closer _ =>
    !(wordsOf closer.text).any fun word => names.any (·.toString (escape := false) == (word.splitOn ".").head!)
  | .step .. => names.isEmpty
  | .hole => true

private def spaced (names : Array Name) : String := joined " " (names.map (·.toString (escape := names.all (· != `_))))

/-- Whether a `<;>` after these tactics might be read as part of their last one, as after `try` or a term. -/
private def isOpenEnded (tactics : String) : Bool :=
  tactics.contains ':' || tactics.contains '\n' || (wordsOf tactics).any ["try", "first", "repeat", "all_goals"].contains

partial def text : Script → String
  | .closed closer _ => closer.text
  | .hole => "sorry"
  | .step first #[] _ => first
  | .step first #[(case, script)] _ =>
    let naming := if script.anonymous case.names then #[] else #[s!"rename_i {spaced case.names}"]
    joined "\n" ((#[first] ++ naming ++ #[script.text]).filter (!·.isEmpty))
  | .step first cases _ =>
    let texts := cases.map (·.2.text)
    let uniform := cases.all fun (case, script) => script.anonymous case.names && script.text == texts[0]!
    if uniform && !texts[0]!.contains '\n' then
      if isOpenEnded first then s!"{first}\nall_goals {texts[0]!}" else s!"{first} <;> {texts[0]!}"
    else joined "\n" <| #[first] ++ cases.map fun (case, script) =>
      if script.anonymous case.names then "· " ++ script.text.replace "\n" "\n  " else
        let opener := if let .str _ tag := case.tag then s!"case {Name.mkSimple tag}" else "next"
        s!"{opener} {spaced case.names} =>\n{indented script.text}"

/-- The names in its text. -/
def words (script : Script) : List String := wordsOf script.text

/-- Without the lines that state instances of a lemma, and the steps that work on those `facts`. -/
partial def without (name : String) (facts : List String := []) : Script → Script
  | .step text cases rule =>
    let (gone, kept) := (text.splitOn "\n").partition fun line => line.startsWith "have " && (wordsOf line).contains name
    let facts := facts ++ gone.map (wordsOf · |>.getD 1 "")
    let kept := kept.filter fun line => cases.size != 1 || !(wordsOf line).any (facts.erase "").contains
    .step ("\n".intercalate kept) (cases.map fun (case, script) => (case, script.without name facts)) rule
  | script => script

/-- The rules that it comes from, in the order of the proof. -/
partial def rules : Script → Array Name
  | .closed closer _ => #[closer.name]
  | .hole => #[]
  | .step _ cases rule => (#[rule].erase .anonymous) ++ cases.flatMap (·.2.rules)

/-- Its first rule, which the store counts wins by. -/
def method (script : Script) : String := script.rules[0]?.elim "sketch" toString

end Script

end Prove.Auto
