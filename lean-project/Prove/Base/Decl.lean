import Prove.Base.Syntax
import Prove.Releases

/-! The parts of a declaration. They are found by shape, so that `lemma` and other declaring macros read alike. -/

namespace Prove
open Lean Parser

/-- One node for each variable that a binder introduces. It is an identifier if the variable has a name. -/
def namesOfBinder (binder : Syntax) : Array Syntax :=
  if binder.isIdent || binder.isOfKind ``Term.hole then #[binder]
  else if binder.isOfKind ``Term.instBinder then #[binder[1][0]]
  else binder[1].getArgs

/-- A part that the declaration lacks is `missing`. -/
structure Decl where
  /-- With its modifiers. -/
  whole : Syntax
  /-- From the keyword on. -/
  node : Syntax
  keyword : String
  declId : Syntax
  signature : Syntax
  /-- From `:=`, `|` or `where` on. -/
  value : Syntax
  /-- Where the text before the value ends. -/
  headerStop : Nat
  deriving Inhabited

private def valueKinds : List Name := [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst]

private def binderKinds : List Name :=
  [``Term.explicitBinder, ``Term.implicitBinder, ``Term.strictImplicitBinder, ``Term.instBinder]

private def flattened (node : Syntax) : Array Syntax :=
  node.getArgs.flatMap fun part => if part.isOfKind nullKind then part.getArgs else #[part]

/-- Gives Lean's own nodes to a macro that spells out `name binders : type := term`. -/
private def withStandardParts (parts : Array Syntax) : Array Syntax := Id.run do
  let replaceLast (parts : Array Syntax) (word : String) (make : Syntax → Syntax → Syntax) :=
    match parts.zipIdx.findRev? (·.1.getAtomVal == word) with
    | some (atom, index) =>
      if index + 1 < parts.size then (parts.set! index (make atom parts[index + 1]!)).eraseIdxIfInBounds (index + 1)
      else parts
    | none => parts
  let noHints := mkNode ``Termination.suffix #[mkNullNode, mkNullNode]
  let parts := replaceLast parts ":=" fun atom term => mkNode ``Command.declValSimple #[atom, term, noHints, mkNullNode]
  let binders := mkNullNode (parts.filter (binderKinds.contains ·.getKind))
  let parts := replaceLast parts ":" fun atom type => mkNode ``Command.declSig #[binders, mkNode ``Term.typeSpec #[atom, type]]
  return parts.modify 1 fun name => if name.isIdent then mkNode ``Command.declId #[name, mkNullNode] else name

def Decl.of (whole : Syntax) : Decl :=
  let node := if !whole[0].isOfKind ``Command.declModifiers then whole
    else if whole.getNumArgs == 2 then whole[1] else mkNullNode (whole.getArgs.extract 1 whole.getNumArgs)
  let parts := if whole.isOfKind ``Command.declaration then flattened node else withStandardParts (flattened node)
  let part (kinds : List Name) := (parts.find? (kinds.contains ·.getKind)).getD .missing
  let header := parts.takeWhile (!valueKinds.contains ·.getKind)
  { whole, node, value := part valueKinds, keyword := keywordOf node, declId := part [``Command.declId]
    signature := part [``Command.declSig, ``Command.optDeclSig], headerStop := (spanOf (mkNullNode header)).stop }

partial def declsOf (command : Syntax) : Array Decl :=
  let command := unwrap command
  if command.isOfKind ``Command.mutual then command[1].getArgs.flatMap declsOf
  else if command[0].isOfKind ``Command.declModifiers then #[.of command]
  else if command.getKind.getRoot == `Lean then #[]
  else #[Decl.of command].filter fun decl => !decl.value.isMissing && !decl.signature.isMissing

namespace Decl

def modifiers (decl : Decl) : Syntax :=
  if decl.whole[0].isOfKind ``Command.declModifiers then decl.whole[0]
  else mkNode ``Command.declModifiers (.replicate 7 mkNullNode)

def span (decl : Decl) : Span := spanOf decl.node

def isExample (decl : Decl) : Bool := decl.keyword == "example"

/-- A macro with the parts of a theorem is taken for one, as `lemma` is. -/
def isTheorem (decl : Decl) : Bool :=
  if decl.whole.isOfKind ``Command.declaration then ["theorem", "example"].contains decl.keyword
  else decl.signature.isOfKind ``Command.declSig

/-- The name as written, or anonymous. -/
def id (decl : Decl) : Name := decl.declId[0].getId

/-- Batteries' commands that state a theorem, and have no place for its proof. -/
def isWanted (decl : Decl) : Bool := ["proof_wanted", "theorem_wanted"].contains decl.keyword

/-- What follows the colon. It is `missing` where the type is left to Lean. -/
def type (decl : Decl) : Syntax :=
  if decl.signature.isOfKind ``Command.declSig then decl.signature[1] else decl.signature[1][0]

def hasValue (decl : Decl) : Bool := !decl.value.isMissing

def sameSignature (a b : Decl) : Bool := a.signature.structEq b.signature || tokens a.signature == tokens b.signature

/-- The term after `:=`, if no `where` or termination hint follows it. -/
def term? (decl : Decl) : Option Syntax :=
  if decl.value.isOfKind ``Command.declValSimple && (spanOf decl.value).stop == (spanOf decl.value[1]).stop then
    decl.value[1]
  else none

/-- The tactics after `:= by`. -/
def tactics? (decl : Decl) : Option Syntax := do
  let term ← decl.term?
  guard (term.isOfKind ``Term.byTactic)
  return term[1]

/-- The hole that is the whole value. -/
def bareHole? (decl : Decl) : Option Syntax := do
  let #[hole] := holesIn decl.value | none
  guard (spanOf hole == spanOf (← decl.tactics? <|> decl.term?))
  return hole

def docstring? (decl : Decl) : Option String := do
  return trim (docstringText (← decl.modifiers[0].getOptional?))

def attributes (decl : Decl) : Syntax := decl.modifiers[1]

end Decl

/--
Turns a declaration into a `theorem` or `def` with no modifiers, whose name ends in `name`. That gives an example a
constant, and a statement one that no proof can cite.
-/
def redeclare (command : Syntax) (decl : Decl) (name : String) (asTheorem : Bool) : Syntax :=
  let id := mkIdentFrom decl.node[0] (.str decl.id.getPrefix name) (canonical := true)
  let declId := mkNode ``Command.declId #[id, if decl.declId.isMissing then mkNullNode else decl.declId[1]]
  let (binders, type) := (decl.signature[0], decl.type)
  let node : Syntax :=
    if asTheorem && !type.isMissing then
      mkNode ``Command.theorem #[decl.node[0], declId, mkNode ``Command.declSig #[binders, type], decl.value]
    else
      let signature := mkNode ``Command.optDeclSig #[binders, mkNullNode (if type.isMissing then #[] else #[type])]
      mkNode ``Command.definition #[decl.node[0], declId, signature, decl.value, mkNullNode]
  let modifiers := decl.modifiers.setArgs <| decl.modifiers.getArgs.map fun part =>
    if ["noncomputable", "private"].contains (keywordOf part) then part else mkNullNode
  Id.run <| command.replaceM fun stx =>
    if stx.getKind == decl.whole.getKind && spanOf stx == spanOf decl.whole then
      some (mkNode ``Command.declaration #[modifiers, node]).raw
    else none

/-- A name part that no text can spell, and that library search passes over. -/
def unspeakable (hint : String) : String := s!"_{hint}»"

end Prove
