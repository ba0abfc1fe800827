import Prove.Base.Syntax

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

def Decl.of (whole : Syntax) : Decl :=
  let node := if whole.getNumArgs == 2 then whole[1] else mkNullNode (whole.getArgs.extract 1 whole.getNumArgs)
  let parts := node.getArgs.flatMap fun part => if part.isOfKind nullKind then part.getArgs else #[part]
  let part (kinds : List Name) := (parts.find? (kinds.contains ·.getKind)).getD .missing
  let value := part [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst]
  let header := node.getArgs.takeWhile fun part => value.isMissing || part.getKind != value.getKind
  { whole, node, value, keyword := keywordOf node, declId := part [``Command.declId]
    signature := part [``Command.declSig, ``Command.optDeclSig], headerStop := (spanOf (mkNullNode header)).stop }

partial def declsOf (command : Syntax) : Array Decl :=
  let command := unwrap command
  if command.isOfKind ``Command.mutual then command[1].getArgs.flatMap declsOf
  else if command[0].isOfKind ``Command.declModifiers then #[.of command]
  else #[]

namespace Decl

def modifiers (decl : Decl) : Syntax := decl.whole[0]

def span (decl : Decl) : Span := spanOf decl.node

def isExample (decl : Decl) : Bool := decl.keyword == "example"

def isTheorem (decl : Decl) : Bool := ["theorem", "lemma", "example"].contains decl.keyword

/-- The name as written, or anonymous. -/
def id (decl : Decl) : Name := decl.declId[0].getId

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
  let body := (← decl.modifiers[0].getOptional?)[1].getAtomVal
  return trim (slice body.toUTF8 0 (body.utf8ByteSize - "-/".length))

def attributes (decl : Decl) : Syntax := decl.modifiers[1]

end Decl

/--
Turns a declaration into a `theorem` or `def` with no modifiers, whose name ends in `name`. That gives an example a
constant, and a statement one that no proof can cite.
-/
def redeclare (command : Syntax) (decl : Decl) (name : String) (asTheorem : Bool) : Syntax :=
  let id := mkIdentFrom decl.node[0] (.str decl.id.getPrefix name) (canonical := true)
  let declId := mkNode ``Command.declId #[id, if decl.declId.isMissing then mkNullNode else decl.declId[1]]
  let binders := decl.signature[0]
  let type := if decl.signature.isOfKind ``Command.declSig then decl.signature[1] else decl.signature[1][0]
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
