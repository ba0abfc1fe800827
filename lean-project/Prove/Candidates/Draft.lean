import Prove.Base.Resume
import Prove.Candidates.Fill
import Prove.Candidates.Names

/-! The ways to read a reply as a proof of a goal. The goal's own header is always the one that is proved. -/

namespace Prove
open Lean Parser

/-- A goal at its place. -/
structure Subject where
  place : Place
  goal : Goal
  policy : Policy
  /-- Its header, as a declaration with a hole. -/
  stub : Item
  preamble : Array Item
  /-- Lemmas that may be cited, as declarations with a hole, each after the definitions that it needs. -/
  offered : Array Item
  /-- An earlier request's trial from the same state, to resume from. -/
  earlier : Array Trace := #[]

def Subject.isRoot (subject : Subject) : Bool := subject.goal.name == subject.place.target.name

def Subject.id (subject : Subject) : Name := subject.stub.decl.id

def Subject.of (place : Place) (goal : Goal) (lemmas : Array Goal) (allowNative : Bool) : GateM Subject := do
  let policy := { allowNative, trusted := place.step.stx }
  let isRoot := goal.name == place.target.name
  let goal := if isRoot then { goal with header := place.header } else goal
  let stub := parseOne s!"{goal.header} := by sorry" place.state
  unless stub.decls.size == 1 && stub.syntaxErrors.isEmpty do
    refuse s!"the statement of {goal.name} does not parse here"
  let read (code : String) : GateM (Array Item) := if code.isEmpty then pure #[] else itemsOf place policy code
  let preamble ← read goal.preamble
  let offered ← read <| paragraphs <| lemmas.flatMap fun lemma => #[lemma.preamble, s!"{lemma.header} := by\n  sorry"]
  return { place, goal, policy, stub, preamble, offered := offered.filter (!·.ids.contains stub.decl.id) }

structure Draft where
  helpers : Array Item
  /-- Values for the goal's header, to try in turn. -/
  values : Array String
  /-- Whether they only apply the reply's own wording of the statement, which is the last helper. -/
  isBridge := false

/-- The value that the target's own layout allows for a proof: what is checked is then what gets written. -/
private def fitted (place : Place) (main : Item) : Option String := do
  let value := spanOf place.decl.value
  let whole : Span := ⟨place.decl.headerStop, value.stop⟩
  let blocks := place.blocks
  let tactics? := main.asTactics?.filter fun _ => main.syntaxErrors.isEmpty
  let fill (span : Span) (tactics : String) :=
    place.text.edited whole #[fillWithTactics place.text place.step.stx span tactics]
  if blocks.isEmpty || blocks.any (·.contains value) || !main.syntaxErrors.isEmpty then
    let some hole := place.decl.bareHole? | return main.value
    if hole.isOfKind ``Term.sorry && main.decl.tactics?.isNone then return main.value
    return (tactics?.map (fill (spanOf hole))).getD main.value
  let outside :=
    #[place.text.get ⟨whole.start, blocks[0]!.start⟩, place.text.get ⟨min blocks.back!.stop whole.stop, whole.stop⟩]
  if main.value.startsWith outside[0]! && main.value.endsWith outside[1]! then return main.value
  let free := spanOf (← place.decl.tactics? <|> place.decl.term?)
  guard (blocks.any (·.contains free))
  fill free <$> tactics?

/-- `known` saves parsing, if it is the goal's header with that value. -/
private def Subject.fit (subject : Subject) (known : Item) (value : String) : Option String :=
  if !subject.isRoot then value else
    let code := subject.goal.header ++ value
    fitted subject.place (if known.code == code then known else parseOne code subject.place.state)

/-- Proofs of a header from a lemma that says the same in other words. -/
private def bridges (stub : Decl) (lemma : Name) : Array String :=
  let names (wanted : Syntax → Bool) :=
    let bound := (stub.signature[0].getArgs.filter wanted).flatMap namesOfBinder
    bound.foldl (fun text name => s!"{text} {if name.isIdent then toString name.getId else "_"}") ""
  #[s!" :=\n  {lemma}{names fun binder => binder.isIdent || binder.isOfKind ``Term.explicitBinder}",
    s!" :=\n  @{lemma}{names fun _ => true}",
    s!" := by\n  apply {lemma} <;> assumption",
    s!" := by\n  intros\n  apply {lemma} <;> assumption",
    s!" := by\n  solve_by_elim only [{lemma}, *]"]

/-- The declaration of the user's that a helper has the name of. -/
private def namesake (place : Place) (item : Item) : Option Decl := do
  let #[id] := item.ids | none
  let step ←
    place.file.document.steps[← place.file.names.find? (fullName place.state id) <|> place.file.names.find? id]?
  guard ((spanOf step.stx).start < (spanOf place.step.stx).start)
  step.decls[0]?

/-- A bare proof for a definition goes into each of its holes. -/
private def intoEveryHole (place : Place) (value : String) : String :=
  match (parseOne s!"example : True{value}" place.state).asTactics? with
  | some tactics => place.text.edited ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩ <|
    (holesIn place.decl.value).map fun hole => fillWithTactics place.text place.step.stx (spanOf hole) tactics
  | none => value

/-- Most replies are the goal's own header with a value and nothing else, which takes no search through commands. -/
private def plainReply? (subject : Subject) (code : String) : Option Item := do
  guard (code.startsWith subject.goal.header)
  let main := parseOne (trimEnd code) subject.place.state
  guard (main.syntaxErrors.isEmpty && main.decls.size == 1 && spanOf main.stx == main.text.all)
  guard (main.decl.headerStop == subject.goal.header.utf8ByteSize)
  return main

/-- The helpers of a reply, and the declaration that is meant as the goal's. -/
private def split (subject : Subject) (code : String) : GateM (Array Item × Item) := do
  let place := subject.place
  if let some main := plainReply? subject code then return (#[], main)
  let mut code := code
  unless ← startsWithCommand place.state code do
    let value := bareValue place.state code
    let isDefinition := subject.isRoot && place.target.kind == .definition
    code := subject.goal.header ++ if isDefinition then intoEveryHole place value else value
    let main := parseOne code place.state
    if main.syntaxErrors.isEmpty then return (#[], main)
  let isNamed (decl : Decl) := !decl.id.isAnonymous && (decl.id.isSuffixOf subject.id || subject.id.isSuffixOf decl.id)
  let isAlike (decl : Decl) :=
    (decl.isTheorem || decl.keyword == subject.stub.decl.keyword) && decl.sameSignature subject.stub.decl
  let items ← itemsOf place subject.policy code fun decl =>
    isNamed decl || decl.id.isAnonymous && subject.id.isAnonymous && isAlike decl
  let last (wanted : Decl → Bool) :=
    (items.zipIdx.filter fun (item, _) => item.decls.size == 1 && wanted item.decl).back?
  let some (main, index) := last (·.id == subject.id && !subject.id.isAnonymous) <|> last isNamed <|> last isAlike <|>
      last (fun decl => decl.isTheorem && !decl.isExample) <|> last (·.isExample)
    | for item in items do gateCommand subject.policy place.state item.stx
      refuse s!"the code has no theorem and no proof of {subject.goal.name}"
  let (before, after) := (items.extract 0 index, items.extract (index + 1) items.size)
  for item in before ++ after do
    if let .error reason := Gate.admits item.stx then refuse reason
  let helpers := before ++ keepNeeded main.stx (after.filter fun item => !item.isAmbient && !cites item.stx main)
  return (helpers.filter (!·.decls.any (·.isExample)), main)

/-- The reply's own wording of the goal, as a lemma. -/
private def asLemma (state : State) (main : Item) (id : Name) : Item :=
  let decl := main.decl
  let prefixes := main.text.get ⟨0, (spanOf decl.whole).start⟩
  let universes := main.text.get (spanOf decl.declId[1])
  let rest := main.text.get ⟨(spanOf decl.signature).start, main.text.size⟩
  parseOne s!"{prefixes}{lemmaKeyword state} {id}{universes} {rest}" state

/-- The reply's proof under the goal's header, and then, if it words the statement in its own way, through a lemma. -/
private def draftsWith (subject : Subject) (helpers : Array Item) (main : Item) : Array Draft := Id.run do
  let place := subject.place
  let offered :=
    subject.offered.filter fun offer => !helpers.any fun helper => helper.isLemma && helper.ids == offer.ids
  let cited := keepNeeded (mkNullNode ((helpers.push main).map (·.stx))) offered
  let (helpers, main) := settleNames place subject.preamble (cited ++ helpers) main (· == subject.id)
  let helpers := subject.preamble ++ helpers
  let named (id : Name) :=
    if [.anonymous, id].contains main.decl.id then main else rename place.state main main.decl.id id
  let grafted : Array Draft :=
    (subject.fit main (named subject.id).value).toArray.map ({ helpers, values := #[·] })
  let scopeOf (item : Item) := (wrappersOf item.stx).map tokens
  let isOwnWording := !main.decl.sameSignature subject.stub.decl || scopeOf main != scopeOf subject.stub
  let needsLemma := grafted.isEmpty || isOwnWording && !main.isOpen && main.syntaxErrors.isEmpty
  unless needsLemma && subject.stub.decl.isTheorem do return grafted
  let isTaken (id : Name) := place.isTaken id || helpers.any (·.ids.contains id)
  let id := subject.id.appendAfter "_aux"
  let id := if isTaken id then freshName id isTaken else id
  let values := (bridges subject.stub.decl id).filterMap (subject.fit main)
  return grafted.push { helpers := helpers.push (asLemma place.state (named id) id), values, isBridge := true }

def draftsOf (subject : Subject) (code : String) : GateM (Array Draft) := do
  let place := subject.place
  let (helpers, main) ← split subject code
  let isSlot (item : Item) := item.ids.any fun id => place.target.slots.any (id.isSuffixOf ·.owner.toName)
  -- The user's lemma is meant where it is repeated without its proof, and probably so is a reworded definition.
  let isUsersLemma (item : Item) := item.isOpen && (namesake place item).any item.decl.sameSignature
  let isRedefinition (item : Item) :=
    !item.isLemma && ((namesake place item).isSome || subject.preamble.any (·.ids == item.ids))
  let helpers := helpers.filter fun item => !isSlot item && !isUsersLemma item
  let readings := if helpers.any isRedefinition then #[helpers.filter (!isRedefinition ·), helpers] else #[helpers]
  return readings.flatMap (draftsWith subject · main)

end Prove
