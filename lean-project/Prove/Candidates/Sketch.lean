import Prove.Candidates.Assumptions
import Prove.Candidates.Trial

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
  toJson hole :=
    (toJson hole.goal).mergeObj (Json.mkObj [("needed", toJson hole.needed), ("stated", toJson hole.site.isNone)])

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
    (keepNeeded (mkNullNode (definitions.map (·.stx))) items).filter fun item =>
      !item.isLemma || definitions.any (cites ·.stx item)

/-- How many binders stand before the colon of a declaration, those of its section included. -/
def bindersOf (decl : Decl) (statement : Expr) : Nat :=
  let written := (decl.signature[0].getArgs.flatMap namesOfBinder).size
  let first := ((identifiers decl.signature[0])[0]?).map (·.getId)
  let rec position : Expr → Option Nat
    | .forallE name _ body _ => if some name == first then some 0 else (position body).map (· + 1)
    | _ => none
  (position statement).getD 0 + written

private def goalOfLemma (earlier : Array Run) (run : Run) : SessionM (Option Goal) := do
  let some info := run.constant?.filter (!·.type.hasSorry) | return none
  let header := run.item.header
  let preamble := preambleFor header earlier run.before
  runMeta run.effect.after <|
    describe (← read) (toString run.decl.id) header preamble run.decl.docstring? info.type
      (bindersOf run.decl info.type)

private def closeSite (run : Run) (site : HoleSite) : SessionM (Except String Closed) :=
  site.run run.effect.after fun goal => do
    unless ← Meta.isProp (← goal.getType) do return .error "it stands for data, and only a proof may be left open"
    try return .ok (← closeGoal goal) catch error => return .error (← error.toMessageData.toString)

private def goalOfStep (id : Name) (earlier : Array Run) (run : Run) (closed : Closed) : SessionM (Option Goal) := do
  let some { header, env, statement } ← stateAs id closed.statement closed.binders run.effect.after run.before
    | return none
  let preamble := preambleFor header earlier run.before
  runMeta { run.before with env } (describe (← read) (toString id) header preamble none statement closed.binders)

/-- Fails with the run and the hole whose goal cannot be stated as a lemma, and the reason. -/
def holesOf (subject : Subject) (trial : Trial) : ExceptT (Nat × Syntax × String) SessionM (Array Hole) := do
  let mut holes : Array Hole := #[]
  for ((run, needed), index) in (trial.runs.zip trial.needed).zipIdx do
    if run.holes.isEmpty then continue
    let earlier := trial.helpers.extract 0 index
    let isMain := index == trial.helpers.size
    if !isMain && run.item.isOpen then
      let some goal ← goalOfLemma earlier run | throw (index, run.holes[0]!, "its statement has a hole")
      holes := holes.push { goal, needed, run := index, site := none }
      continue
    let stem := if isMain && subject.isRoot || run.decl.id.isAnonymous then subject.place.id else run.decl.id
    for site in (← holeSites run.effect).filter (run.span.contains <| spanOf ·.stx) do
      let closed ← ExceptT.adapt (index, site.stx, ·) (closeSite run site)
      let isKnown := holes.any fun hole => hole.run == index && hole.site.any fun (other, known) =>
        spanOf other.stx == spanOf site.stx && known.statement == closed.statement
      if isKnown then continue
      let id := freshName (stem.appendAfter "_step") fun id =>
        subject.place.isTaken id || trial.runs.any (·.decl.id == id) || holes.any (·.goal.name == toString id)
      let some goal ← goalOfStep id earlier run closed
        | throw (index, site.stx, "its goal cannot be printed as a lemma")
      holes := holes.push { goal, needed, run := index, site := (site, closed) }
  return holes

/-- Why constants that are said to be finished are not. -/
def flawIn (policy : Policy) (added : Array Added) : Option String :=
  added.findSome? fun constant@{ info, uses } =>
    if constant.hasSorry then "a step admits its goal without proving it"
    else if info matches .axiomInfo _ && !(policy.allowNative && isNativeAxiom info.name) then
      s!"it adds the axiom `{info.name}`"
    else if !policy.allowNative && uses.any isNativeAxiom then "it trusts the compiler"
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
