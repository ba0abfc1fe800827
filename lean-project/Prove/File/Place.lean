import Prove.File.Answers
import Prove.File.StatementHoles
import Prove.Gate
import Prove.Goals.Goal
import Prove.Goals.Holes
import Prove.Goals.Statement

/-! A loaded file, and the place above one of its targets where text is checked. -/

namespace Prove
open Lean

/-- A command's text, without its layout and comments. -/
def fingerprint (stx : Syntax) : UInt64 := hash (tokens stx)

/-- `A.B`, `A` and the anonymous name, for `A.B`. -/
private def prefixesOf (name : Name) : List Name :=
  name.components.foldl (fun found part => (found.head! ++ part) :: found) [.anonymous]

structure File where
  document : Document
  targets : Array Target
  byName : Std.HashMap String Target
  /-- The edits that fill the holes in each target's statement. -/
  statementFills : Std.HashMap String (Array Edit)
  /-- Its EVOLVE-BLOCK regions. -/
  blocks : Array Span
  /-- Of its commands. -/
  fingerprints : Std.HashSet UInt64
  /-- Each name that it declares, with the index of the command. -/
  names : NameMap Nat
  /-- Each name that it uses without binding it, and each prefix of one, with the index of the last command that does. -/
  uses : NameMap Nat
  /-- The indices of the commands that are not theorems. -/
  scaffolding : Array Nat

def File.of (document : Document) : SessionM File := do
  let filled ← (← document.targets).mapM fun target => do
    match ← (Prove.statementFills document target).run with
    | .ok fills => return (target, fills)
    | .error obstacle => return ({ target with obstacle := some obstacle }, #[])
  let targets := filled.map (·.1)
  let names := document.steps.zipIdx.foldl (init := {}) fun names (step, index) =>
    (step.constants ++ step.declared).foldl (fun (names : NameMap Nat) name => names.insert (userName name) index) names
  let mut uses : NameMap Nat := {}
  for (step, index) in document.steps.zipIdx do
    for name in step.freeNames do
      for prefix_ in prefixesOf name do uses := uses.insert prefix_ index
  return {
    document, targets, names, uses
    statementFills := filled.foldl (fun all (target, fills) => all.insert target.name fills) {}
    byName := targets.foldl (fun byName target => byName.insert target.name target) {}
    blocks := regions "BLOCK" document.text
    scaffolding := (document.steps.zipIdx.filter fun (step, _) =>
      step.decls.isEmpty || !step.decls.all (·.isTheorem)).map (·.2)
    fingerprints := document.steps.foldl (·.insert <| fingerprint ·.stx) {} }

def File.target (file : File) (name : String) : IO Target := do
  let some target := file.byName[name]? | throw (.userError s!"no target is named {name}")
  return target

structure Place where
  file : File
  target : Target
  /-- With `edits` made, as far as the target. -/
  document : Document
  step : Step
  decl : Decl
  answerEdits : Array Edit
  /-- Those, the ones that fill the holes in the target's statement, and a `sorry` for each hidden hole of its proof. -/
  edits : Array Edit
  /-- The state behind the target's `open … in`. Text is parsed in it, and elaborated with those prefixes. -/
  parsing : State

/-- A file may lift the limit on heartbeats for its own proofs. Candidates still get one. -/
def heartbeatCeiling := 800000

namespace Place

private def after (file : File) (target : Target) (answerEdits fills : Array Edit) : SessionM Place := do
  let edits := answerEdits ++ fills
  let document ← file.document.edit edits (some (target.step + 1))
  let (step, decl) ← document.stepOf target
  return { file, target, document, step, decl, answerEdits, edits, parsing := ← withOpens step.before step.opens }

def of (file : File) (target : Target) (answers : Answers) : SessionM Place := do
  let (step, decl) ← file.document.stepOf target
  let isOfProof (hole : Span) := (spanOf decl.value).contains hole && target.slots.all (!·.span.contains hole)
  let sorries : Array Edit := (step.hiddenHoles.filter isOfProof).map (⟨·, "sorry"⟩)
  let fills := file.statementFills.getD target.name #[] ++ sorries
  after file target (Prove.answerEdits file.document.text target.slots answers) fills

/-- With the offsets of the user's text. -/
def unedited (file : File) (target : Target) : SessionM Place := after file target #[] #[]

def state (place : Place) : State :=
  withOptions place.step.before fun options =>
    if maxHeartbeats.get options == 0 then maxHeartbeats.set options heartbeatCeiling else options

def text (place : Place) : Text := place.step.text

/-- Whether its proof may use every section variable, as an example's or a definition's may. -/
def seesVariables (place : Place) : Bool :=
  place.step.closed[place.target.index]! != place.step.constants[place.target.index]!

/-- The target's constant, under all the section variables that its proof may use. -/
def constant (place : Place) : IO ConstantInfo := do
  let some info := place.step.after.env.find? place.step.closed[place.target.index]!
    | throw (.userError s!"the statement of {place.target.name} does not elaborate")
  return info

/-- The name that the target's lemmas are named after. -/
def id (place : Place) : Name :=
  if place.decl.isExample then .mkSimple (place.target.name.map fun char => if char.isAlphanum then char else '_')
  else if place.decl.id.isAnonymous then
    .mkSimple ((userName place.target.constant).componentsRev.head?.elim "goal" toString)
  else place.decl.id

/-- The target's declaration up to its value. An example is shown as a theorem. -/
def header (place : Place) : String :=
  let start := if place.decl.isExample then (spanOf place.decl.node[0]).stop else place.decl.span.start
  let keyword := if place.target.kind == .theorem then "theorem" else "def"
  (if place.decl.isExample then s!"{keyword} {place.id}" else "") ++ place.text.get ⟨start, place.decl.headerStop⟩

/-- What stands before the header in the target's command. -/
def lead (place : Place) : String := place.text.get ⟨(spanOf place.step.stx).start, place.decl.span.start⟩

/-- What stands after the value. -/
def trail (place : Place) : String := place.text.get ⟨(spanOf place.decl.value).stop, (spanOf place.step.stx).stop⟩

/-- The user's own value, with the space before it. -/
def value (place : Place) : String := place.text.get ⟨place.decl.headerStop, (spanOf place.decl.value).stop⟩

/-- The target's `open … in`, `set_option … in` and the like. -/
def wrappers (place : Place) : Array String :=
  ((wrappersOf place.step.stx).filter (Gate.scopeCommands.contains ·.getKind)).toArray.map (place.text.get <| spanOf ·)

/-- The EVOLVE-BLOCK regions in the target's value or around it. Nothing outside them may change. -/
def blocks (place : Place) : Array Span :=
  let all := if place.edits.isEmpty then place.file.blocks else regions "BLOCK" place.text
  all.filter fun block => (holesIn place.decl.value).any (block.contains <| spanOf ·)

/-- Whether a name, written here, is or will be the name of something else. -/
def isTaken (place : Place) (id : Name) : Bool :=
  let scope := scopeOf place.parsing
  let opened := scope.openDecls.filterMap fun | .simple space _ => some space | _ => none
  (prefixesOf scope.currNamespace ++ opened).any fun space =>
    let name := (space ++ id).replacePrefix (space ++ `_root_) .anonymous
    place.state.env.contains name || place.file.names.contains name

/-- Whether a declaration of this name would give a meaning to a word below the target, such as an auto-bound variable. -/
def captures (place : Place) (id : Name) : Bool := (place.file.uses.find? id).any (· > place.target.step)

end Place
end Prove
