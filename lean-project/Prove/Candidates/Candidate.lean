import Prove.Candidates.Context
import Prove.Reply.Fill

/-! The ways to read a reply as a proof of a goal. The goal's own header is always the one that is proved. -/

namespace Prove
open Lean Parser

/-- Where a candidate has its proof of the goal. -/
inductive Proof where
  /-- A value for the goal's header. -/
  | value (text : String) (origin : Origin)
  /-- The last helper is the reply's own wording of the goal. -/
  | lastHelper
  /-- No declaration has the goal's name or its wording. -/
  | none

structure Candidate where
  helpers : Array Item
  proof : Proof

/-- For each helper, whether the proof or an open lemma may need it. The others cannot spoil the reply. -/
def Candidate.required (candidate : Candidate) (context : CheckContext) : Array Bool :=
  if candidate.helpers.isEmpty then #[] else
    let neededFor (main : Syntax) := neededBy main candidate.helpers fun item => item.isAmbient || item.isOpen
    match candidate.proof with
    | .value text _ => neededFor (parseOne (context.goal.header ++ text) context.place.parsing).stx
    | .lastHelper => neededFor candidate.helpers.back!.stx
    | .none => candidate.helpers.map fun _ => true

/-- Whether `value` still holds the proof of `main`. Moving lines can change it, as for a string over two lines. -/
private def keepsProof (place : Place) (main : Parsed) (value : String) : Bool :=
  value == main.value || (main.decl.tactics? <|> main.decl.term?).all fun proof =>
    -- As a tactic, `calc` is another node around the same steps.
    let proof := if proof.isOfKind ``Lean.calc then proof[1] else proof
    let moved := parseOne s!"example : True{value}" place.parsing
    moved.syntaxErrors.isEmpty && (moved.stx.find? (·.structEq proof)).isSome

/-- The value that the target's own layout allows for a proof: what is checked is then what gets written. -/
private def fitted (place : Place) (main : Parsed) : Option String := do
  let value := spanOf place.decl.value
  let whole : Span := ⟨place.decl.headerStop, value.stop⟩
  let blocks := place.blocks
  let tactics? := main.asTactics?.filter fun _ => main.syntaxErrors.isEmpty
  let fill (span : Span) (tactics : String) :=
    place.text.edited whole #[fillWithTactics place.text place.step.stx span tactics]
  if blocks.isEmpty || blocks.any (·.contains value) || !main.syntaxErrors.isEmpty then
    let some hole := place.decl.bareHole? | return main.value
    if hole.isOfKind ``Term.sorry && main.decl.tactics?.isNone then return main.value
    return ((tactics?.map (fill (spanOf hole))).filter (keepsProof place main)).getD main.value
  let outside :=
    #[place.text.get ⟨whole.start, blocks[0]!.start⟩, place.text.get ⟨min blocks.back!.stop whole.stop, whole.stop⟩]
  if main.value.startsWith outside[0]! && main.value.endsWith outside[1]! then return main.value
  let free := spanOf (← place.decl.tactics? <|> place.decl.term?)
  guard (blocks.any (·.contains free))
  fill free <$> tactics?

/-- `known` saves parsing, if it is the goal's header with that value. -/
def CheckContext.fit (context : CheckContext) (value : String) (known : Parsed := context.stub) : Option String :=
  if !context.isRoot then value else
    let code := context.goal.header ++ value
    fitted context.place (if known.code == code then known else parseOne code context.place.parsing)

/-- The declaration of the user's that a helper has the name of. -/
private def namesake (place : Place) (item : Item) : Option Decl := do
  let #[id] := item.ids | none
  let step ←
    place.file.document.steps[← place.file.names.find? (fullName place.state id) <|> place.file.names.find? id]?
  guard ((spanOf step.stx).start < (spanOf place.step.stx).start)
  step.decls[0]?

/-- A bare proof for a definition goes into each of its holes. -/
private def intoEveryHole (place : Place) (value : String) : String :=
  match (parseOne s!"example : True{value}" place.parsing).asTactics? with
  | some tactics => place.text.edited ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩ <|
    (holesIn place.decl.value).map fun hole => fillWithTactics place.text place.step.stx (spanOf hole) tactics
  | none => value

/-- Most replies are the goal's own header with a value and nothing else, which takes no search through commands. -/
private def plainReply? (context : CheckContext) (code : String) : Option Parsed := do
  guard (code.startsWith context.goal.header)
  let main := parseOne (trimEnd code) context.place.parsing
  guard (main.syntaxErrors.isEmpty && main.decls.size == 1 && spanOf main.stx == main.text.all)
  guard (main.decl.headerStop == context.goal.header.utf8ByteSize)
  return main

/-- A theorem or an example as a lemma with another name and no modifiers. -/
private def asLemma (place : Place) (item : Item) (id : Name) : Item :=
  let decl := item.decl
  let named := spanOf (if decl.declId.isMissing then decl.node[0] else decl.declId[0])
  item.edited place #[⟨⟨(spanOf decl.whole).start, named.stop⟩, s!"{lemmaKeyword place.state} {id}"⟩]

private def auxiliaryName (context : CheckContext) (helpers : Array Item) : Name :=
  let isTaken (id : Name) := context.place.isTaken id || helpers.any (·.ids.contains id)
  let id := context.id.appendAfter "_aux"
  if isTaken id then freshName id isTaken else id

private def withExamplesNamed (context : CheckContext) (items : Array Item) : Array Item :=
  items.foldl (init := #[]) fun named item =>
    let isExample := item.isLemma && item.decl.isExample
    named.push (if isExample then asLemma context.place item (auxiliaryName context (items ++ named)) else item)

/-- What follows the goal's declaration is checked above it, where it must not act on it. -/
private def hoisted (place : Place) (main : Item) (later : Array Item) : Array Item :=
  let movable := later.filter fun item => !cites item.stx main.toParsed && (item.isLemma || !item.isAmbient)
  movable.map fun item => if item.isAmbient then item.edited place #[⟨spanOf item.decl.attributes, ""⟩] else item

/-- The helpers of a reply, and the declaration that has the goal's name or its wording. -/
private def split (context : CheckContext) (code : String) : GateM (Array Item × Option Item) := do
  let place := context.place
  let everywhere : Origin := .reply #[(1, lineCount code)]
  if let some main := plainReply? context code then return (#[], some { toParsed := main, origin := everywhere })
  let mut code := code
  let isBare := !(← startsWithCommand place.parsing code)
  if isBare then
    let value := bareValue place.parsing code
    let isDefinition := context.isRoot && place.target.kind == .definition
    code := context.goal.header ++ if isDefinition then intoEveryHole place value else value
    let main := Item.parse place code everywhere
    if main.syntaxErrors.isEmpty then return (#[], some main)
  let isNamed (decl : Decl) := !decl.id.isAnonymous && (decl.id.isSuffixOf context.id || context.id.isSuffixOf decl.id)
  let isAlike (decl : Decl) :=
    (decl.isTheorem || decl.keyword == context.stub.decl.keyword) && decl.sameSignature context.stub.decl
  let items ← itemsOf place context.policy code fun decl =>
    isNamed decl || decl.id.isAnonymous && context.id.isAnonymous && isAlike decl
  let items := if isBare then items.map ({ · with origin := everywhere }) else items
  let last (wanted : Decl → Bool) :=
    (items.zipIdx.filter fun (item, _) => item.decls.size == 1 && wanted item.decl).back?
  let some (main, index) := last (·.id == context.id && !context.id.isAnonymous) <|> last isNamed <|> last isAlike
    | return (withExamplesNamed context items, none)
  let (before, after) := (items.extract 0 index, items.extract (index + 1) items.size)
  for item in before ++ after do
    if let .error reason := Gate.admits item.stx then refuse reason
  return ((before ++ hoisted place main after).filter (!·.decls.any (·.isExample)), some main)

/-- The reply's proof under the goal's header, and then, if it words the statement in its own way, as a lemma. -/
private def candidatesWith (context : CheckContext) (helpers : Array Item) (main? : Option Item)
    (mentioned : Array Syntax) : SessionM (Array Candidate) := do
  let place := context.place
  let written := helpers ++ main?.toArray
  let names := if context.offers.isEmpty then {} else namesIn (mkNullNode (written.map (·.stx) ++ mentioned))
  let (definitions, lemmas) ← context.offered fun id => mayCite names id && !written.any (·.ids.contains id)
  let above := context.preamble ++ definitions
  let (helpers, main) :=
    settleNames place above (lemmas ++ helpers) (main?.getD { toParsed := context.stub }) (· == context.id)
  let helpers := above ++ helpers
  if main?.isNone then return #[{ helpers, proof := .none }]
  let named (id : Name) := if [.anonymous, id].contains main.decl.id then main else rename place main main.decl.id id
  let ownLines := match main.origin with
    | .reply lines => .reply lines.back?.toArray
    | .other => .other
  let value? := if main.decl.hasValue then context.fit (named context.id).value main.toParsed else none
  let grafted : Array Candidate := value?.toArray.map ({ helpers, proof := .value · ownLines })
  let scopeOf (item : Parsed) :=
    ((wrappersOf item.stx).map tokens).filter fun words => !(wrappersOf place.step.stx).any (tokens · == words)
  -- `theorem NAME : _` spares a model the writing of the statement.
  let isElided := tokens main.decl.signature == #[":", "_"]
  let isOwnWording := !(isElided || main.decl.sameSignature context.stub.decl) || scopeOf main.toParsed != scopeOf context.stub
  let needsLemma := grafted.isEmpty || isOwnWording && !main.isOpen && main.syntaxErrors.isEmpty
  unless needsLemma && (context.stub.decl.isTheorem || !main.decl.hasValue) do return grafted
  let id := auxiliaryName context helpers
  return grafted.push { helpers := helpers.push (asLemma place (named id) id), proof := .lastHelper }

/-- One target's part of code for several. Another target that stands above is cited there, and one below is a helper. -/
private def Share.helpersFor (share : Share) (place : Place) (helpers : Array Item) (main? : Option Item) : Array Item :=
  let env := place.state.env
  let targetOf (item : Item) := (share.others.map (·.toName)).find? fun name => item.isLemma && item.ids.any (·.isSuffixOf name)
  let isAbove (name : Name) := env.contains name || env.contains (mkPrivateName env name)
  keepNeeded (main?.elim .missing (·.stx)) (helpers.filter fun item => !(targetOf item).any isAbove) fun item =>
    (targetOf item).isNone && (share.takesRest || item.isAmbient)

/-- Offered lemmas are brought in if the code or `mentioned` names them. -/
def candidatesOf (context : CheckContext) (code : String) (mentioned : Array Syntax := #[]) :
    GateM (Array Candidate) := do
  if isBlank code then refuse "there is no Lean code"
  let place := context.place
  let (helpers, main?) ← split context code
  let isSlot (item : Item) := item.ids.any fun id => place.target.slots.any (id.isSuffixOf ·.owner.toName)
  -- The user's lemma is meant where it is repeated without its proof, and probably so is a reworded definition.
  let isUsersLemma (item : Item) := item.isOpen && (namesake place item).any item.decl.sameSignature
  let isRedefinition (item : Item) :=
    let rewords (known : Item) := known.ids == item.ids && known.decls.map (tokens ·.node) != item.decls.map (tokens ·.node)
    !item.isLemma && ((namesake place item).isSome || context.preamble.any rewords)
  let helpers := helpers.filter fun item => !isSlot item && !isUsersLemma item
  let helpers := context.share.elim helpers (·.helpersFor place helpers main?)
  if helpers.isEmpty && main?.isNone then refuse s!"the code has no theorem and no proof of {context.goal.name}"
  let readings := if helpers.any isRedefinition then #[helpers.filter (!isRedefinition ·), helpers] else #[helpers]
  readings.flatMapM (candidatesWith context · main? mentioned)

end Prove
