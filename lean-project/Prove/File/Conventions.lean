import Prove.Reply.Items

/-! The modifiers that keep an added declaration from acting on the user's text, and those that the project asks for. -/

namespace Prove
open Lean Parser

private def attributesOf (stx : Syntax) : Array Syntax := nodes (·.isOfKind ``Term.attrInstance) stx

private def nameOfAttribute (stx : Syntax) : String := keywordOf stx[1] ++ if stx[1][0].isIdent then toString stx[1][0].getId else ""

/-- formal-conjectures wants a category and a subject on every theorem. A lemma is `API`, and has its target's subject. -/
private def tagsFor (place : Place) (decl : Decl) : Array String :=
  (attributesOf place.decl.attributes).filterMap fun tag => do
    let name := nameOfAttribute tag
    guard (decl.isTheorem && (attributesOf decl.attributes).all (nameOfAttribute · != name))
    [("category", "category API"), ("AMS", place.text.get (spanOf tag))].lookup name

/--
Whether a helper is kept from other modules, where its name could clash or capture another. In a `module`, the body of a
definition may be exposed, and can then use nothing that is private.
-/
def Place.hidesHelpers (place : Place) : Bool :=
  let env := place.state.env
  isInLibrary env && !(env.header.isModule && place.target.kind == .definition)

def conventionEdits (place : Place) (item : Parsed) (isPrivate : Bool) : Array Edit := item.decls.flatMap fun decl =>
  let later := mkNullNode ((decl.modifiers.getArgs.extract 2 decl.modifiers.getNumArgs).push decl.node)
  let start := (spanOf later).start
  let tags := ", ".intercalate (tagsFor place decl).toList
  let tagged := (attributesOf decl.attributes).back?.map (spanOf · |>.stop)
  let newTags := if tags.isEmpty || tagged.isSome then "" else s!"@[{tags}]\n{spaces (item.text.position start).column}"
  let isHidden := isPrivate && !["private", "public"].contains (keywordOf later)
  let stop := if isHidden && keywordOf later == "protected" then start + "protected ".length else start
  let withPrivacy (word : String) : Edit := ⟨⟨start, stop⟩, newTags ++ if isHidden then word else ""⟩
  -- Later lines may be aligned with a part of the first.
  let keepsLayout := (parseOne (item.text.edited item.text.all #[withPrivacy "private "]) place.parsing).decls.any
    (·.node.structEq decl.node)
  let moreTags := (tagged.filter fun _ => !tags.isEmpty).map fun at_ => (⟨⟨at_, at_⟩, s!", {tags}"⟩ : Edit)
  (moreTags.toArray.push (withPrivacy (if keepsLayout then "private " else "private\n"))).filter (!·.text.isEmpty)

/-- The attributes and the `instance` keywords by which a declaration acts on all that follows it. -/
private def rulesOf (item : Parsed) : Array Syntax :=
  (attributesOf item.stx).filter (["instance", "simp", "grind"].contains <| nameOfAttribute ·) ++
    (item.decls.map (·.node)).filter (·.isOfKind ``Command.instance)

/-- The edits that make a declaration's instances and `simp` rules local. They then end with the section around it. -/
def localEdits (item : Parsed) : Array Edit :=
  (rulesOf item).map fun rule => ⟨⟨(spanOf rule).start, (spanOf rule[1]).start⟩, "local "⟩

/-- The commands that bring those rules back in a later section. -/
def localAttributes (item : Parsed) : Array String :=
  ((rulesOf item).filter fun rule => (spanOf item.decl.whole).contains (spanOf rule)).map fun rule =>
    s!"attribute [local {item.text.get (spanOf rule[1])}] {item.decl.id}"

end Prove
