import Prove.Text

/-! The parts of a parsed command. They are found by shape, so that `lemma` and other declaring macros read alike. -/

namespace Prove
open Lean Parser

def spanOf (stx : Syntax) : Span :=
  let start := (stx.getPos?.map (·.byteIdx)).getD 0
  ⟨start, (stx.getTailPos?.map (·.byteIdx)).getD start⟩

/-- The outermost nodes that satisfy `wanted`, in order. -/
partial def nodes (wanted : Syntax → Bool) (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if wanted stx then found.push stx
  else if stx.isOfKind choiceKind then nodes wanted stx[0] found
  else stx.getArgs.foldl (fun found child => nodes wanted child found) found

def identifiers (stx : Syntax) : Array Syntax := nodes (fun stx => stx.isIdent && !stx.getId.isAnonymous) stx

/-- Equal for two texts that differ only in layout and comments. -/
def tokens (stx : Syntax) : Array String :=
  (nodes (fun stx => stx.isAtom || stx.isIdent || stx.isOfKind ``Command.docComment) stx).filterMap fun
    | .atom _ text => text
    | .ident _ _ name _ => toString name
    | _ => none

/-- The first token of a node. -/
partial def keywordOf : Syntax → String
  | .atom _ text => text
  | stx => ((stx.getArgs.find? (·.getPos?.isSome)).map keywordOf).getD ""

/-- The nodes from `root` down to the innermost one around `span`. -/
partial def pathTo (span : Span) (root : Syntax) : List Syntax :=
  root :: ((root.getArgs.find? fun child => child.getPos?.isSome && (spanOf child).contains span).map (pathTo span)).getD []

def isHole (stx : Syntax) : Bool :=
  [``Term.sorry, ``Tactic.tacticSorry, ``Tactic.tacticAdmit, ``Tactic.tacticStop_].contains stx.getKind

def holesIn (stx : Syntax) : Array Syntax :=
  if (stx.find? isHole).isNone then #[] else (nodes (fun stx => isHole stx || stx.isQuot) stx).filter isHole

def isSequence (stx : Syntax) : Bool := stx.isOfKind ``Tactic.tacticSeq1Indented

/-- The tactics of a sequence. -/
def stepsOf (sequence : Syntax) : Array Syntax := sequence[0].getSepArgs

/-- The command behind `… in`. -/
def wrapped? (command : Syntax) : Option Syntax :=
  let parts := command.getArgs
  if parts.size ≥ 3 && parts[parts.size - 2]!.getAtomVal == "in" then parts.back? else none

/-- What stands before each `in` of a command. -/
partial def wrappersOf (command : Syntax) : List Syntax :=
  match wrapped? command with
  | some inner => (if command.isOfKind ``Command.in then command[0] else command) :: wrappersOf inner
  | none => []

partial def unwrap (command : Syntax) : Syntax := ((wrapped? command).map unwrap).getD command

structure Decl where
  /-- With its modifiers. -/
  whole : Syntax
  deriving Inhabited

partial def declsOf (command : Syntax) : Array Decl :=
  let command := unwrap command
  if command.isOfKind ``Command.mutual then command[1].getArgs.flatMap declsOf
  else if command[0].isOfKind ``Command.declModifiers then #[⟨command⟩]
  else #[]

namespace Decl

def modifiers (decl : Decl) : Syntax := decl.whole[0]

/-- From the keyword on. -/
def node (decl : Decl) : Syntax :=
  if decl.whole.getNumArgs == 2 then decl.whole[1] else mkNullNode (decl.whole.getArgs.extract 1 decl.whole.getNumArgs)

def span (decl : Decl) : Span := spanOf decl.node

def keyword (decl : Decl) : String := keywordOf decl.node

def isExample (decl : Decl) : Bool := decl.keyword == "example"

def isTheorem (decl : Decl) : Bool := ["theorem", "lemma", "example"].contains decl.keyword

private def part (decl : Decl) (kinds : List Name) : Syntax :=
  let parts := decl.node.getArgs.flatMap fun part => if part.isOfKind nullKind then part.getArgs else #[part]
  (parts.find? (kinds.contains ·.getKind)).getD .missing

def declId (decl : Decl) : Syntax := decl.part [``Command.declId]

/-- The name as written, or anonymous. -/
def id (decl : Decl) : Name := decl.declId[0].getId

def signature (decl : Decl) : Syntax := decl.part [``Command.declSig, ``Command.optDeclSig]

/-- From `:=`, `|` or `where` on. -/
def value (decl : Decl) : Syntax := decl.part [``Command.declValSimple, ``Command.declValEqns, ``Command.whereStructInst]

def hasValue (decl : Decl) : Bool := !decl.value.isMissing

/-- Where the text before the value ends. -/
def headerStop (decl : Decl) : Nat :=
  let before := decl.node.getArgs.takeWhile fun part => !decl.hasValue || part.getKind != decl.value.getKind
  (spanOf (mkNullNode before)).stop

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
