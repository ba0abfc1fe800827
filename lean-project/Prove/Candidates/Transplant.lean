import Prove.Candidates.Context

/-!
Code for many targets has the same lemmas at each of them, and so has its repair. A lemma is elaborated once, and its
constants are then moved to wherever its text and all that it rests on are the same.
-/

namespace Prove
open Lean

private def mostKept := 500

/-- Stands for the user's commands that can act on text with these names. -/
def CheckContext.surroundings (context : CheckContext) (names : NameSet) : UInt64 :=
  let inert := context.inertAbove.get
  let cited := inert.filter (·.ids.any (mayCite names))
  let text := context.place.text
  hash (text.input.fileName, text.source, context.place.target.step - inert.size, cited.map (spanOf ·.stx |>.start))

/-- Not for one whose statement has a constant of its own, such as a `match`: later text could not share that. -/
private def KnownLemma.of? (name : Name) (before : Environment) (trace : Trace) : Option KnownLemma := do
  let after := trace.effect.after.env
  let added := withAuxiliaries before after name
  guard (added.all fun info => info matches .thmInfo _ | .defnInfo _)
  guard ((← added.back?).type.getUsedConstants.all before.contains)
  let own := added.filterMap fun
    | .thmInfo info => if ownerOf info.name == userName name then some info else none
    | _ => none
  let find (name : Name) := if isImported before name then none else before.find? name
  return { name, before, trace, own, grounds := Id.run (reach find meaning (added.flatMap references)) }

private def isAlike (a b : ConstantInfo) : Bool :=
  a.levelParams == b.levelParams && a.type == b.type && (a matches .thmInfo _ || valueOf? a == valueOf? b)

/-- The kernel has checked its proofs on the same grounds, and would take as long again as all the rest. -/
private def KnownLemma.movedTo? (lemma : KnownLemma) (item : Parsed) (state : State) : SessionM (Option Trace) := do
  unless lemma.grounds.all fun info => (state.env.find? info.name).any (isAlike info) do return none
  if lemma.own.any (state.env.contains ·.name) then return none
  let withOwn ← runMeta (withOptions state (·.setBool `debug.skipKernelTC true)) do
    for info in lemma.own do addDecl (.thmDecl info)
    getEnv
  -- The rest is what Lean derives on demand, with the state that it keeps about that.
  let env ← withOwn.replayConsts lemma.before lemma.trace.effect.after.env (skipExisting := true)
  return some { lemma.trace with item, snapshot := none, effect.after := { state with env } }

/-- Runs a lemma, unless one with this key has been run. -/
def CheckContext.transplanting (context : CheckContext) (key : UInt64) (item : Parsed) (state : State)
    (run : SessionM Trace) : SessionM Trace := do
  let some known := context.known | run
  if let some moved ← (← known.get)[key]?.bindM (·.movedTo? item state) then return moved
  let trace ← run
  if let some lemma := (constantOf? state trace.effect.after item.decl.id).bind (KnownLemma.of? · state.env trace) then
    known.modify fun known => (if known.size < mostKept then known else {}).insert key lemma
  return trace

end Prove
