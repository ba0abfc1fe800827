import Prove.Bundle.Rewrite

/-! Which commands of a file some declarations need, and which declarations of the project's other modules. -/

namespace Prove.Bundle
open Lean Parser

structure Needs where
  steps : Std.HashSet Nat := {}
  imported : NameSet := {}

private def Needs.add (needs more : Needs) : Needs :=
  { steps := needs.steps.union more.steps, imported := more.imported.foldl (·.insert ·) needs.imported }

private def Needs.covers (needs other : Needs) : Bool :=
  other.steps.all needs.steps.contains && other.imported.all needs.imported.contains

structure Source where
  document : Document
  /-- The constants of each command. -/
  made : Std.HashMap Nat (Array ConstantInfo)
  /-- The theorem whose proof is left out. -/
  challenge : Option ConstantInfo

/-- Lean derives equations and the like where they are first used. They belong to the declaration that they are about. -/
private def homeOf (env : Environment) (name : Name) : Name :=
  let owner := if isReservedName env name && !isAuxiliary name then name.getPrefix else ownerOf name
  ([owner, mkPrivateName env owner].find? env.contains).getD name

def Source.of (document : Document) (challenge : Option Name) : Source :=
  let env := document.final.env
  let own := (constantsOfFile env).filter fun info => !isImported env (homeOf env info.name)
  { document, made := own.groupByKey (document.makerOf <| homeOf env ·.name), challenge := challenge.bind env.find? }

private def Source.needsOfNames (source : Source) (names : Array Name) : SessionM Needs := do
  let (session, env) := (← read, source.document.final.env)
  (NameSet.ofArray names).foldlM (init := {}) fun needs name => do
    let home := homeOf env name
    unless ← pure (env.contains home) <&&> session.owns env home do return needs
    if isImported env home then return { needs with imported := needs.imported.insert home }
    return { needs with steps := needs.steps.insert (source.document.makerOf home) }

private partial def kindsIn (isLeftOut : Syntax → Bool) (stx : Syntax) : Array Name :=
  if isLeftOut stx then #[] else (if isAnswer stx then #[] else #[stx.getKind]) ++ stx.getArgs.flatMap (kindsIn isLeftOut)

def Source.isChallenge (source : Source) (step : Step) : Bool := source.challenge.any (step.constants.contains ·.name)

/-- What the command's constants hold, the notation that it is written in, and what it names without using it. -/
private def Source.needsOf (source : Source) (index : Nat) (step : Step) : SessionM Needs := do
  let made := source.made.getD index #[]
  let challenge := source.challenge.filter fun _ => source.isChallenge step
  let held := match challenge with
    | some info => (Id.run (reach (fun name => made.find? (·.name == name)) references info.type.getUsedConstants)).flatMap references ++ info.type.getUsedConstants
    | none => made.flatMap references
  let stop := if challenge.isSome then (step.decls[0]?.map (·.headerStop)).getD 0 else (spanOf step.stx).stop
  let dropped := (← droppedAttributes step).map spanOf
  let isLeftOut (stx : Syntax) := stx.getPos?.isSome && (stop ≤ (spanOf stx).start || dropped.any (·.contains (spanOf stx)))
  let written := ((identifiers step.stx).filter (!isLeftOut ·)).map (·.getId)
  let named ← runMeta (← withOpens step.before step.opens) <| (step.freeNames.filter written.contains).flatMapM fun name =>
    return (← resolveGlobalName name).toArray.map (·.1)
  let needs ← source.needsOfNames (held ++ named ++ kindsIn isLeftOut step.stx)
  return { needs with steps := needs.steps.erase index }

def keywordOfStep (step : Step) : String :=
  let words := tokens (unwrap step.stx)
  (words.find? (!["local", "scoped"].contains ·)).getD ""

/-- Whether a command that declares nothing of its own is needed for the sake of those that are kept. -/
private def Source.isCalledFor (source : Source) (needs : Needs) (index : Nat) (step : Step) : SessionM Bool := do
  match keywordOfStep step with
  | "variable" =>
    let bound := (step.stx[1].getArgs.flatMap namesOfBinder).map (·.getId)
    return source.document.steps.zipIdx.any fun (later, position) =>
      position > index && (needs.steps.contains position || keywordOfStep later == "include") &&
        (identifiers later.stx).any (bound.contains ·.getId.getRoot)
  | "macro_rules" | "elab_rules" =>
    let syntaxes ← source.needsOfNames (kindsIn (fun _ => false) step.stx)
    return syntaxes.steps.any needs.steps.contains || syntaxes.imported.any needs.imported.contains
  | _ => return false

/-- An instance or a tagged lemma about what is kept. Elaboration can use one and leave no trace of it. -/
private def Source.mayHelp (source : Source) (needs : Needs) (index : Nat) (step : Step) : SessionM Bool := do
  let made := source.made.getD index #[]
  let tags := (nodes (·.isOfKind ``Term.attrInstance) step.stx).size - (← droppedAttributes step).size
  unless (tags > 0 || step.decls.any (·.node.isOfKind ``Command.instance)) && step.errors.isEmpty && !made.any hasSorry do return false
  unless needs.steps.any (index < ·) || source.challenge.isNone do return false
  let about ← source.needsOfNames ((made.filter (step.constants.contains ·.name)).flatMap (·.type.getUsedConstants))
  return needs.covers about

partial def Source.closure (source : Source) (roots : Array Name) (isGenerous : Bool) : SessionM Needs := do
  let rec grow (needs : Needs) (done : Std.HashSet Nat) : SessionM Needs := do
    let fresh ← source.document.steps.zipIdx.filterM fun (step, index) => pure (!done.contains index) <&&>
      (pure (needs.steps.contains index) <||> source.isCalledFor needs index step <||> pure isGenerous <&&> source.mayHelp needs index step)
    if fresh.isEmpty then return needs
    let needs ← fresh.foldlM (init := needs) fun needs (step, index) =>
      return { needs with steps := needs.steps.insert index }.add (← source.needsOf index step)
    grow needs (done.insertMany (fresh.map (·.2)))
  grow (← source.needsOfNames roots) {}

/-- Whether all that a command mentions is kept. -/
def Source.canStand (source : Source) (needs : Needs) (index : Nat) (step : Step) : SessionM Bool :=
  needs.covers <$> source.needsOf index step

end Prove.Bundle
