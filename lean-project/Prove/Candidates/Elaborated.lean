import Prove.Candidates.Candidate
import Prove.Candidates.Suggestions
import Prove.Candidates.Transplant
import Prove.Compare

/-! Declarations, gated and elaborated one after another from the saved state above the target. -/

namespace Prove
open Lean

/-- A declaration as Lean ran it. -/
structure Elaborated extends Trace where
  origin : Origin
  /-- Its place among those that were run. -/
  index : Nat
  /-- Whether it is the goal's own declaration, and no helper. -/
  isMain : Bool
  before : State
  /-- Where its part of the sketch's text starts and stops. The target's attributes and the like lie outside. -/
  span : Span
  decl : Decl
  /-- What it declared, its own constant first. -/
  constants : Array Name
  /-- The indices of the earlier declarations that it needs, directly or not. -/
  support : Array Nat
  /-- Stands for all that text which cites it can depend on. A lemma's proof is no part of that. -/
  interface : UInt64

namespace Elaborated

def asItem (part : Elaborated) : Item := { toParsed := part.item, origin := part.origin }

def code (part : Elaborated) : String := part.item.text.get part.span

/-- The text of its value, with the space before it, after some edits. -/
def value (part : Elaborated) (edits : Array Edit := #[]) : String :=
  part.item.text.edited ⟨part.decl.headerStop, part.span.stop⟩ edits

def constant? (part : Elaborated) : Option ConstantInfo := part.constants[0]?.bind part.effect.after.env.find?

def holes (part : Elaborated) : Array Syntax := (holesIn part.item.stx).filter (part.span.contains <| spanOf ·)

def searches (part : Elaborated) : Array Syntax := (searchesIn part.item.stx).filter (part.span.contains <| spanOf ·)

def failed (part : Elaborated) : Bool := !part.effect.errors.isEmpty

def alignment (part : Elaborated) (context : CheckContext) : Alignment :=
  align context.reply part.origin part.item.text part.span

end Elaborated

/-- Those of `all` that are among `users` or that one of them needs, in order. -/
def withSupport (all users : Array Elaborated) : Array Elaborated :=
  all.filter fun part => users.any fun user => user.index == part.index || user.support.contains part.index

def textOf (parts : Array Elaborated) : String := paragraphs (parts.map (·.code))

def stateAfter (context : CheckContext) (parts : Array Elaborated) : State :=
  (parts.back?.map (·.effect.after)).getD context.place.state

/-- What the names in a command stand for. -/
private structure Mentions where
  constants : NameSet := {}
  /-- The parts of names that Lean has not resolved, as in a step that failed. -/
  unresolved : NameSet := {}

/-- Lean resolves `h.symm.trans` in pieces, each at its own position. -/
private def mentionsIn (command : Syntax) (effect : Effect) : Mentions := Id.run do
  let resolved := effect.collect fun
    | _, .ofTermInfo { stx, expr, isBinder, .. } =>
      let stx := if stx.isOfKind `Lean.Parser.Term.identProj then stx[0] else stx
      if stx.isIdent && (isBinder || expr.isFVar || expr.getAppFn.isConst) then some (stx, expr.getAppFn) else none
    | _, _ => none
  let mut mentions : Mentions := {}
  let mut byStart : Std.HashMap Nat (List Name) := {}
  for (stx, head) in resolved do
    byStart := byStart.insert (spanOf stx).start (stx.getId.components ++ byStart.getD (spanOf stx).start [])
    if let .const name _ := head then mentions := { mentions with constants := mentions.constants.insert name }
  for stx in identifiers command do
    let span := spanOf stx
    let known := (List.range' span.start (span.stop - span.start)).flatMap (byStart.getD · [])
    for part in stx.getId.components.filter (!known.contains ·) do
      mentions := { mentions with unresolved := mentions.unresolved.insert part }
  return mentions

/--
A declaration needs those that it names, and those that act without being named. If one of the latter is broken or open,
it counts only where the term uses it.
-/
private def supportOf (context : CheckContext) (done : Array Elaborated) (trace : Trace) (constants : Array Name) :
    Array Nat :=
  let base := context.place.state.env
  let written := if done.isEmpty then {} else namesIn trace.item.stx
  let named := done.filter (·.item.ids.any (mayCite written))
  let mentions : Mentions := if named.isEmpty then {} else mentionsIn trace.item.stx trace.effect
  -- A constant such as `f.induct` or `Tree.leaf` needs the declaration that it is named after.
  let resolved := mentions.constants.toList.map userName
  let isMentioned (part : Elaborated) := part.item.ids.any (mayCite mentions.unresolved) ||
    part.constants.isEmpty || part.constants.any fun name => resolved.any (userName name).isPrefixOf
  let isFinished (part : Elaborated) := (withSupport done #[part]).all fun part => !part.failed && part.holes.isEmpty
  let (finished, unfinished) := (done.filter (·.item.isAmbient)).partition isFinished
  let used := if unfinished.isEmpty then #[] else
    (constants.flatMap (withAuxiliaries base trace.effect.after.env)).map (·.name)
  let direct := named.filter isMentioned ++ finished ++
    unfinished.filter (·.constants.any used.contains)
  (withSupport done direct).map (·.index)

/-- Runs a declaration after those that are `done`. -/
private def Elaborated.of (context : CheckContext) (done : Array Elaborated) (item : Item) (span : Span) (decl : Decl)
    (isMain : Bool) : GateM Elaborated := do
  let before := stateAfter context done
  let isSameState := (context.earlier.zip done).all fun (trace, part) => trace.isOf part.item
  let earlier := if isSameState then context.earlier[done.size]? else none
  let names := namesIn item.stx
  let cited := done.filter fun part => part.item.isAmbient || part.item.ids.any (mayCite names)
  -- `dsimp` looks at whether a proof is `rfl`.
  let isInert := item.isLemma && !item.isAmbient && !(tokens decl.value).all [":=", "by", "rfl"].contains
  let interface := if isInert then hash (item.header, (cited.filter (!·.item.isLemma)).map (·.interface))
    else hash (item.code, cited.map (·.interface))
  let run := resume earlier item.toParsed before
  let isShared := isInert && !isMain && (holesIn item.stx).isEmpty && !earlier.any (·.isOf item.toParsed)
  let trace ← if !isShared then run else
    context.transplanting (hash (context.surroundings names, item.code, cited.map (·.interface))) item.toParsed before run
  let effect := trace.effect
  let own := (constantOf? before effect.after decl.id).toArray
  -- Searching the info trees is slow, and a plain lemma declares nothing else.
  let isPlain := item.isLemma && (item.stx.find? (·.isOfKind ``Parser.Term.letRecDecl)).isNone
  let others := if isPlain then #[] else (effect.declared.filter fun (name, at_) =>
    span.contains at_ && !before.env.contains name && !own.contains name).map (·.1)
  let constants := own ++ others
  gateDefinitions before effect.after (if isMain then constants.extract 1 constants.size else constants)
  return { trace with origin := item.origin, index := done.size, isMain, before, span, decl, constants, interface
                      support := supportOf context done trace constants }

/-- Runs a declaration `again` with each search tactic replaced by its result. One that has to stay is an error. -/
private def withoutSearches (part : Elaborated) (again : Array Edit → GateM Elaborated) : GateM Elaborated := do
  let some first := part.searches[0]?.filter fun _ => !part.failed | return part
  let text := part.item.text
  if let some edits := (← part.searches.mapM (writtenOut text part.effect ·)).mapM id then
    if let some rewritten ← unlessRefused (again edits) then
      if !rewritten.failed && rewritten.searches.isEmpty then return rewritten
  let error : Message :=
    { fileName := "", pos := text.position (spanOf first).start, endPos := text.position (spanOf first).stop
      data := s!"`{keywordOf first}` gave nothing that finishes the proof, and may not stay in it: write out the step" }
  return { part with effect.errors := #[error] }

def elaborateHelper (context : CheckContext) (done : Array Elaborated) (item : Item) : GateM Elaborated := do
  let run (item : Item) : GateM Elaborated := do
    gateCommand context.policy (stateAfter context done) item.stx
    Elaborated.of context done item item.text.all item.decl false
  withoutSearches (← run item) fun edits => run (item.edited context.place edits)

/-- Leaves out a helper that the gate refuses, unless it is `required`, and an offered lemma that has an error. -/
def elaborateHelpers (context : CheckContext) (items : Array Item) (required : Array Bool := #[]) :
    GateM (Array Elaborated) := do
  let mut done := #[]
  for (item, index) in items.zipIdx do
    let isOffered := !item.origin.isReply && !context.preamble.any (·.code == item.code)
    let run := elaborateHelper context done item
    let part? ← if isOffered || required[index]? == some false then unlessRefused run else some <$> run
    if let some part := part?.filter fun part => !(isOffered && part.failed) then done := done.push part
  return done

/-- The goal's declaration with a value, parsed and gated. A target stands inside its own command. -/
def parseMain (context : CheckContext) (state : State) (value : String) : GateM (Parsed × Span × Decl) := do
  let place := context.place
  let (lead, trail) := if context.isRoot then (place.lead, place.trail) else ("", "")
  let code := context.goal.header ++ value
  let command := parseOne (lead ++ code ++ trail) state
  let span : Span := ⟨lead.utf8ByteSize, lead.utf8ByteSize + code.utf8ByteSize⟩
  let some decl := command.decls[if context.isRoot then place.target.index else 0]? | refuse "the proof does not parse"
  let valueStart := span.start + context.goal.header.utf8ByteSize
  if decl.headerStop != valueStart && command.syntaxErrors.isEmpty || decl.headerStop > valueStart then
    refuse "the proof must start with `:=`, and leave the statement as it is"
  if context.isRoot then
    for part in nodes (fun stx => stx.getPos?.any (·.byteIdx ≥ valueStart)) command.stx do
      if (spanOf part).start < span.stop then Gate.walk context.policy state part
  else gateCommand context.policy state command.stx
  unless context.isRoot && place.decl.isExample && place.seesVariables do return (command, span, decl)
  -- The example is shown as a theorem, but only a definition has all the section's variables.
  return ({ command with stx := redeclare command.stx decl (decl.id.toString (escape := false)) false }, span, decl)

def elaborateMain (context : CheckContext) (helpers : Array Elaborated) (value : String) (origin : Origin) :
    GateM Elaborated := do
  let run (value : String) : GateM Elaborated := do
    let (command, span, decl) ← parseMain context (stateAfter context helpers) value
    Elaborated.of context helpers { toParsed := command, origin } span decl true
  let main ← run value
  withoutSearches main fun edits => run (main.value edits)

/-- Whether the goal's header still says what it said without the helpers. -/
def keepsMeaning (context : CheckContext) (main : Elaborated) : SessionM Bool := do
  let some name := main.constants[0]? | return false
  let (name, after) ← if context.isRoot && context.place.seesVariables then closeOverVariables main.effect main.decl name
    else pure (name, main.effect.after)
  let some new := after.env.find? name | return false
  if context.isRoot && context.place.target.kind == .definition then
    let old ← context.place.constant
    return Compare.run (Compare.ownConstants context.place.step.after.env) after.env (Compare.contents old new)
  else if context.isRoot && main.index == 0 then return true
  else return (← keyOf after.env new.type) == context.goal.key

end Prove
