import Prove.Fill
import Prove.Names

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

def Subject.isRoot (subject : Subject) : Bool := subject.goal.name == subject.place.target.name

def Subject.id (subject : Subject) : Name := subject.stub.decl.id

def Subject.of (place : Place) (goal : Goal) (lemmas : Array Goal) (allowNative : Bool) : GateM Subject := do
  let policy := { allowNative, trusted := place.step.stx }
  let isRoot := goal.name == place.target.name
  let goal := if isRoot then { goal with header := place.header } else goal
  let stub := parseOne s!"{goal.header} := by sorry" place.state
  unless stub.decls.size == 1 && stub.syntaxErrors.isEmpty do refuse s!"the statement of {goal.name} does not parse here"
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
  let fill (span : Span) (tactics : String) := place.text.edited whole #[fillWithTactics place.text place.step.stx span tactics]
  if blocks.isEmpty || blocks.any (·.contains value) || !main.syntaxErrors.isEmpty then
    let some hole := place.decl.bareHole? | return main.value
    if hole.isOfKind ``Term.sorry && main.decl.tactics?.isNone then return main.value
    return (tactics?.map (fill (spanOf hole))).getD main.value
  let outside := #[place.text.get ⟨whole.start, blocks[0]!.start⟩, place.text.get ⟨min blocks.back!.stop whole.stop, whole.stop⟩]
  if main.value.startsWith outside[0]! && main.value.endsWith outside[1]! then return main.value
  let free := spanOf (← place.decl.tactics? <|> place.decl.term?)
  guard (blocks.any (·.contains free))
  fill free <$> tactics?

def Subject.fit (subject : Subject) (value : String) : Option String :=
  if subject.isRoot then fitted subject.place (parseOne (subject.goal.header ++ value) subject.place.state) else value

/-- Proofs of a header from a lemma that says the same in other words. -/
private def bridges (stub : Decl) (lemma : Name) : Array String :=
  let names (wanted : Syntax → Bool) := String.join <| Array.toList <| (stub.signature[0].getArgs.filter wanted).flatMap fun binder =>
    (if binder.isIdent then #[binder] else if binder.isOfKind ``Term.instBinder then #[binder] else binder[1].getArgs).map fun name =>
      if name.isIdent then s!" {name.getId}" else " _"
  #[s!" :=\n  {lemma}{names fun binder => binder.isIdent || binder.isOfKind ``Term.explicitBinder}",
    s!" :=\n  @{lemma}{names fun _ => true}",
    s!" := by\n  apply {lemma} <;> assumption",
    s!" := by\n  intros\n  apply {lemma} <;> assumption",
    s!" := by\n  solve_by_elim only [{lemma}, *]"]

/-- The declaration of the user's that a helper has the name of. -/
private def namesake (place : Place) (item : Item) : Option Decl := do
  let #[id] := item.ids | none
  let step ← place.file.document.steps[← place.file.names.find? ((scopeOf place.state).currNamespace ++ id) <|> place.file.names.find? id]?
  guard ((spanOf step.stx).start < (spanOf place.step.stx).start)
  step.decls[0]?

/-- A bare proof for a definition goes into each of its holes. -/
private def intoEveryHole (place : Place) (value : String) : String :=
  match (parseOne s!"example : True{value}" place.state).asTactics? with
  | some tactics => place.text.edited ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩ <|
    (holesIn place.decl.value).map fun hole => fillWithTactics place.text place.step.stx (spanOf hole) tactics
  | none => value

/-- The helpers of a reply, and the declaration that is meant as the goal's. -/
def split (subject : Subject) (code : String) : GateM (Array Item × Item) := do
  let place := subject.place
  let mut code := code
  unless ← startsWithCommand place.state code do
    let value := bareValue place.state code
    code := subject.goal.header ++ if subject.isRoot && place.target.kind == .definition then intoEveryHole place value else value
    let main := parseOne code place.state
    if main.syntaxErrors.isEmpty then return (#[], main)
  let isNamed (decl : Decl) := !decl.id.isAnonymous && (decl.id.isSuffixOf subject.id || subject.id.isSuffixOf decl.id)
  let isAlike (decl : Decl) := (decl.isTheorem || decl.keyword == subject.stub.decl.keyword) && decl.sameSignature subject.stub.decl
  let items ← itemsOf place subject.policy code fun decl => isNamed decl || decl.id.isAnonymous && subject.id.isAnonymous && isAlike decl
  let last (wanted : Decl → Bool) := (items.zipIdx.filter fun (item, _) => item.decls.size == 1 && wanted item.decl).back?
  let some (main, index) := last (·.id == subject.id && !subject.id.isAnonymous) <|> last isNamed <|> last isAlike <|>
      last (fun decl => decl.isTheorem && !decl.isExample) <|> last (·.isExample)
    | for item in items do gateCommand subject.policy place.state item.stx
      refuse s!"the code has no theorem and no proof of {subject.goal.name}"
  let (before, after) := (items.extract 0 index, items.extract (index + 1) items.size)
  for item in before ++ after do
    if let .error reason := Gate.admits item.stx then refuse reason
  let helpers := before ++ keepNeeded main.stx (after.filter fun item => !item.isAmbient && !cites item.stx main)
  return (helpers.filter (!·.decls.any (·.isExample)), main)

def draftsOf (subject : Subject) (code : String) : GateM (Array Draft) := do
  let place := subject.place
  let (helpers, main) ← split subject code
  let isSlot (item : Item) := item.ids.any fun id => place.target.slots.any fun slot => id.isSuffixOf slot.owner.toName
  -- The user's lemma is meant where it is repeated with its proof left out, and probably so is a reworded definition.
  let helpers := helpers.filter fun item => !isSlot item && !(item.isOpen && (namesake place item).any item.decl.sameSignature)
  let isRedefinition (item : Item) :=
    !item.isLemma && ((namesake place item).isSome || subject.preamble.any fun known => known.ids == item.ids)
  let readings := if helpers.any isRedefinition then #[helpers.filter (!isRedefinition ·), helpers] else #[helpers]
  return readings.flatMap fun helpers => Id.run do
    let offered := subject.offered.filter fun offer => !helpers.any fun helper => helper.isLemma && helper.ids == offer.ids
    let offered := keepNeeded (mkNullNode ((helpers.push main).map (·.stx))) offered
    let (helpers, main) := settleNames place subject.preamble (offered ++ helpers) main (· == subject.id)
    let helpers := subject.preamble ++ helpers
    let named (id : Name) := if main.decl.id.isAnonymous || main.decl.id == id then main else rename place.state main main.decl.id id
    let grafted := (subject.fit (named subject.id).value).toArray.map ({ helpers, values := #[·] : Draft })
    let isOwnWording := !main.decl.sameSignature subject.stub.decl || (wrappersOf main.stx).map tokens != (wrappersOf subject.stub.stx).map tokens
    if !grafted.isEmpty && (!isOwnWording || main.isOpen || !main.syntaxErrors.isEmpty) || !subject.stub.decl.isTheorem then return grafted
    let isTaken (id : Name) := place.isTaken id || helpers.any (·.ids.contains id)
    let id := subject.id.appendAfter "_aux"
    let id := if isTaken id then freshName id isTaken else id
    let main := named id
    let universes := if main.decl.declId[1].getNumArgs > 0 then main.text.get (spanOf main.decl.declId[1]) else ""
    let privacy := if place.state.env.header.isModule then "private " else ""
    let lemma := main.text.get ⟨0, (spanOf main.decl.whole).start⟩ ++
      s!"{privacy}theorem {id}{universes} " ++ main.text.get ⟨(spanOf main.decl.signature).start, main.text.size⟩
    let values := (bridges subject.stub.decl id).filterMap subject.fit
    return grafted.push { helpers := helpers.push (parseOne lemma place.state), values, isBridge := true }

end Prove
