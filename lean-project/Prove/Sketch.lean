import Prove.Assumptions
import Prove.Trial

/-! The goals in a trial: its holes, and its lemmas that hold. -/

namespace Prove
open Lean

structure Hole where
  goal : Goal
  needed : Bool
  /-- Which of the trial's runs it stands in. -/
  run : Nat
  /-- For a hole inside a proof. -/
  site : Option (HoleSite × Closed)

instance : ToJson Hole where
  toJson hole := (toJson hole.goal).mergeObj (Json.mkObj [("needed", toJson hole.needed), ("stated", toJson hole.site.isNone)])

structure VerifiedLemma where
  goal : Goal
  text : String
  assumes : Array String
  deriving ToJson

private def codeOf (items : Array Item) : String := paragraphs (items.map (·.code))

/-- The definitions that a header needs, with the lemmas that they need. -/
private def preambleFor (header : String) (earlier : Array Run) (state : State) : String :=
  let items := earlier.map (·.item)
  let definitions := keepNeeded (parseOne s!"{header} := sorry" state).stx (items.filter (!·.isLemma))
  codeOf <| if definitions.isEmpty then #[] else
    (keepNeeded (mkNullNode (definitions.map (·.stx))) items).filter fun item => !item.isLemma || definitions.any (cites ·.stx item)

/-- How many binders stand before the colon of a declaration, those of its section included. -/
def bindersOf (decl : Decl) (statement : Expr) : Nat :=
  let written := decl.signature[0].getArgs.foldl (init := 0) fun count binder =>
    count + if binder.isIdent || binder.isOfKind ``Parser.Term.instBinder then 1 else binder[1].getNumArgs
  let first := ((identifiers decl.signature[0])[0]?).map (·.getId)
  let rec position : Expr → Option Nat
    | .forallE name _ body _ => if some name == first then some 0 else (position body).map (· + 1)
    | _ => none
  (position statement).getD 0 + written

private def goalOfLemma (earlier : Array Run) (run : Run) : SessionM (Option Goal) := do
  let some info := run.constant?.filter (!·.type.hasSorry) | return none
  let header := run.item.header
  runMeta run.effect.after <|
    describe (← read) (toString run.decl.id) header (preambleFor header earlier run.before) run.decl.docstring? info.type (bindersOf run.decl info.type)

/-- Fails with the hole whose goal cannot be stated as a lemma, and the reason. -/
def holesOf (subject : Subject) (trial : Trial) : ExceptT (Nat × Syntax × String) SessionM (Array Hole) := do
  let session ← readThe Session
  let needed := (neededBy trial.main.item.stx (trial.helpers.map (·.item))).push true
  let mut holes : Array Hole := #[]
  for (run, index) in trial.runs.zipIdx do
    if run.holes.isEmpty then continue
    let earlier := trial.helpers.extract 0 index
    if index < trial.helpers.size && run.item.isOpen then
      let some goal ← goalOfLemma earlier run | throw (index, run.holes[0]!, "its statement has a hole")
      holes := holes.push { goal, needed := needed[index]!, run := index, site := none }
      continue
    for site in (← holeSites run.effect).filter (run.span.contains <| spanOf ·.stx) do
      let closed? ← liftM <| site.run (α := Except String Closed) run.effect.after fun goal => do
        unless ← Meta.isProp (← goal.getType) do return .error "it stands for data, and only a proof may be left open"
        try return .ok (← closeGoal goal) catch error => return Except.error (← error.toMessageData.toString)
      let closed ← match closed? with | .ok closed => pure closed | .error reason => throw (index, site.stx, reason)
      if holes.any fun hole => hole.run == index && hole.site.any fun (other, known) => spanOf other.stx == spanOf site.stx && known.statement == closed.statement then
        continue
      let stem := if index == trial.helpers.size && subject.isRoot then subject.place.id else run.decl.id
      let isTaken (id : Name) := subject.place.isTaken id || trial.runs.any (·.decl.id == id) || holes.any (·.goal.name == toString id)
      let id := freshName ((if stem.isAnonymous then subject.id else stem).appendAfter "_step") isTaken
      let some stated ← stateAs id closed.statement closed.binders run.effect.after run.before
        | throw (index, site.stx, "its goal cannot be printed as a lemma")
      let goal ← liftM <| runMeta (α := Goal) { run.before with env := stated.env } <|
        describe session (toString id) stated.header (preambleFor stated.header earlier run.before) none stated.statement closed.binders
      holes := holes.push { goal, needed := needed[index]!, run := index, site := (site, closed) }
  return holes

/-- Why constants that are said to be finished are not. -/
def flawIn (policy : Policy) (added : Array ConstantInfo) : Option String :=
  added.findSome? fun info =>
    if hasSorry info then "a step admits its goal without proving it"
    else if info matches .axiomInfo _ && !(policy.allowNative && isNativeAxiom info.name) then s!"it adds the axiom `{info.name}`"
    else if !policy.allowNative && (references info).any isNativeAxiom then "it trusts the compiler"
    else none

def verifiedIn (subject : Subject) (trial : Trial) : SessionM (Array VerifiedLemma) := do
  let mut verified := #[]
  for (run, index) in trial.helpers.zipIdx do
    unless run.item.isLemma && run.effect.errors.isEmpty && run.holes.isEmpty do continue
    let earlier := trial.helpers.extract 0 index
    let support := ((earlier.zip (neededBy run.item.stx (earlier.map (·.item)))).filter (·.2)).map (·.1)
    if support.any fun other => !other.effect.errors.isEmpty || !other.holes.isEmpty then continue
    let footing ← footingOf subject.place.state run.effect.after run.constants
    if (flawIn subject.policy footing.added).isSome then continue
    let some goal ← goalOfLemma earlier run | continue
    verified := verified.push { goal, text := codeOf ((support.push run).map (·.item)), assumes := footing.assumes }
  return verified

end Prove
