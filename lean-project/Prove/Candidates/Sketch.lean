import Prove.Candidates.Dependencies
import Prove.Candidates.Elaborated
import Prove.Goals.Hypotheses

/-! The goals in a reply: its holes, and its lemmas that hold. -/

namespace Prove
open Lean

structure Hole where
  goal : Goal
  needed : Bool := true
  /-- The index of the declaration that it stands in. -/
  part : Nat
  /-- For a hole inside a proof. -/
  site : Option (HoleSite × Closed)
  /-- Of its `sorry` in the reply. -/
  line : Option Nat
  state : String

def holesToJson (holes : Array Hole) : Json := toJson <| holes.mapIdx fun index hole =>
  let words := (wordsOf ((hole.goal.informal.getD "").replace "--" " ")).map (·.text)
  let mentioned := (holes.extract 0 index).filter fun other => (wordsOf other.goal.id).back?.any (words.contains ·.text)
  (toJson hole.goal).mergeObj <| Json.mkObj [
    ("needed", toJson hole.needed), ("stated", toJson hole.site.isNone), ("line", toJson hole.line),
    ("state", hole.state), ("mentions", toJson (mentioned.map (·.goal.key)))]

structure VerifiedLemma where
  goal : Goal
  text : String
  assumes : Array String
  holes : Json
  deriving ToJson

/-- The definitions that a header needs, with the lemmas that they need. -/
private def preambleFor (header : String) (earlier : Array Elaborated) (state : State) : String :=
  let sound := earlier.filter (!·.failed)
  let all := sound.filter (!·.item.isLemma)
  let definitions := ((all.zip (neededBy (parseOne s!"{header} := sorry" state).stx (all.map (·.asItem)))).filter (·.2)).map (·.1)
  let isNeeded (part : Elaborated) := !part.item.isLemma || !part.item.isAmbient || definitions.any (cites ·.item.stx part.item)
  paragraphs (((withSupport sound definitions).filter isNeeded).map (·.item.code))

/-- How many binders stand before the colon of a declaration, those of its section included. -/
def bindersOf (decl : Decl) (statement : Expr) : Nat :=
  let written := (decl.signature[0].getArgs.flatMap namesOfBinder).size
  let first := ((identifiers decl.signature[0])[0]?).map (·.getId)
  let rec position : Expr → Option Nat
    | .forallE name _ body _ => if some name == first then some 0 else (position body).map (· + 1)
    | _ => none
  (position statement).getD 0 + written

def goalOfLemma (all : Array Elaborated) (part : Elaborated) : SessionM (Option Goal) := do
  let some info := part.constant?.filter (!·.type.hasSorry) | return none
  let header := part.item.header
  let preamble := preambleFor header (all.extract 0 part.index) part.before
  runMeta (← withOpens part.effect.after part.item.opens) <|
    describe (← read) (toString part.decl.id) part.decl.id header preamble part.decl.docstring? info.type
      (bindersOf part.decl info.type)

private def closeSite (part : Elaborated) (site : HoleSite) : SessionM (Except String Closed) :=
  site.run part.effect.after fun goal => do
    unless ← Meta.isProp (← goal.getType) do return .error "it stands for data, and only a proof may be left open"
    try return .ok (← closeGoal goal) catch error => return .error (← error.toMessageData.toString)

private def goalOfStep (id : Name) (all : Array Elaborated) (part : Elaborated) (closed : Closed)
    (pieced : Option Pieced) : SessionM (Option Goal) := do
  let whole := stateAs id closed.statement closed.binders part.effect.after part.before part.item.opens
  let some { header, env, statement, .. } ← pieced.elim whole (pure ·.toStated) | return none
  let preamble := preambleFor header (all.extract 0 part.index) part.before
  runMeta { part.before with env } <|
    describe (← read) (toString id) id header preamble none statement closed.binders (pieced.map (·.printed))

/-- The holes of one declaration. Fails with the hole whose goal cannot be stated as a lemma, and the reason. -/
def holesOf (context : CheckContext) (all : Array Elaborated) (part : Elaborated) :
    ExceptT (Syntax × String) SessionM (Array Hole) := do
  let some first := part.holes[0]? | return #[]
  let sites := (← holeSites part.effect).filter (part.span.contains <| spanOf ·.stx)
  let alignment := part.alignment context
  let lineOf (hole : Syntax) := (alignment.locate (part.item.text.position (spanOf hole).start)).map (·.line)
  let printing ← withOpens part.effect.after part.item.opens
  if !part.isMain && part.item.isOpen then
    let some goal ← goalOfLemma all part | throw (first, "its statement has a hole")
    let state := (← sites[0]?.mapM (·.print printing)).getD s!"⊢ {goal.statement}"
    return #[{ goal, part := part.index, site := none, line := lineOf first, state }]
  let stem := if part.isMain && context.isRoot || part.decl.id.isAnonymous then context.place.id else part.decl.id
  let pieces : Pieces ← IO.mkRef {}
  let mut holes : Array Hole := #[]
  for site in sites do
    let closed ← ExceptT.adapt (site.stx, ·) (closeSite part site)
    let isKnown := holes.any fun hole => hole.site.any fun (other, known) =>
      spanOf other.stx == spanOf site.stx && known.statement == closed.statement
    if isKnown then continue
    let id := freshName (stem.appendAfter "_step") (number := holes.size + 1) fun id =>
      context.place.isTaken id || all.any (·.decl.id == id) || holes.any (·.goal.name == toString id)
    let pieced ← (stateInPieces pieces id closed part.effect.after part.before part.item.opens).run
    let some goal ← goalOfStep id all part closed pieced | throw (site.stx, "its goal cannot be printed as a lemma")
    let state ← pieced.elim (site.print printing) (·.print site printing)
    holes := holes.push { goal, part := part.index, site := (site, closed), line := lineOf site.stx, state }
  return holes

/-- A declaration among `added` that has none of `holes` and yet is not finished, and why it is not. -/
def flawIn (policy : Policy) (all : Array Elaborated) (holes : Array Hole) (added : Array Added) :
    Option (Name × String) :=
  let open_ := ((holes.filterMap (all[·.part]?)).flatMap (·.constants)).map ownerOf
  (added.filter (!open_.contains ·.owner)).findSome? fun constant@{ info, uses } => Option.map (constant.owner, ·) <|
    if constant.hasSorry then some "a step admits its goal without proving it"
    else if info matches .axiomInfo _ && !(policy.allowNative && isNativeAxiom info.name) then
      some s!"it adds the axiom `{info.name}`"
    else if !policy.allowNative && uses.any isNativeAxiom then some "it trusts the compiler"
    else none

/-- The reply's definitions that Lean accepts, each with its own text and with all that it needs. -/
def definitionsIn (all : Array Elaborated) : Json := toJson <| all.filterMap fun part => do
  let id ← part.item.ids[0]?.filter fun _ => part.origin.isReply && !part.isMain && !part.item.isLemma
  let parts := withSupport all #[part]
  guard (parts.all fun part => !part.failed && part.holes.isEmpty)
  return Json.mkObj [("id", toString id), ("code", part.code), ("preamble", textOf parts)]

/-- The reply's lemmas that Lean accepts and that have no hole of their own. -/
def verifiedIn (context : CheckContext) (all : Array Elaborated) : SessionM (Array VerifiedLemma) := do
  let proved := all.filter fun part => part.origin.isReply && !part.isMain && part.item.isLemma &&
    part.holes.isEmpty && !(withSupport all #[part]).any (·.failed)
  let holesByPart : Array (Option (Array Hole)) ← all.mapM fun part =>
    if proved.any (·.support.contains part.index) then (·.toOption) <$> (holesOf context all part).run
    else pure (some #[])
  proved.filterMapM fun part => do
    let some holes := (part.support.mapM (holesByPart[·]!)).map Array.flatten | return none
    let dependencies ← dependenciesOf context.place.state part.effect.after part.constants
    if (flawIn context.policy all holes dependencies.added).isSome then return none
    return (← goalOfLemma all part).map fun goal =>
      { goal, text := textOf (withSupport all #[part]), assumes := dependencies.assumes, holes := holesToJson holes }

end Prove
