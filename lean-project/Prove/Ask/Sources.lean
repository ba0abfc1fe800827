import Prove.Base.Session
import Prove.Base.Text
import Prove.Extension

/-! Declarations as the user wrote them. -/

namespace Prove.Ask
open Lean Meta Elab

/-- Lake says where a project's sources are, and Lean keeps its own in `src/lean`. -/
def moduleText (module : Name) : IO String := do
  let ofLean := (← findOLean `Init).withFileName "../../src/lean"
  let paths := ((← getSrcSearchPath) ++ [ofLean]).map (modToFilePath · module "lean")
  return (← (← paths.findM? (·.pathExists)).mapM IO.FS.readFile).getD ""

/-- A plan's definition stands in no file, so the text must have the name where Lean saw it. -/
def sourceOf (name : Name) : MetaM (Option String) := do
  let some { range, selectionRange } ← findDeclarationRanges? name | return none
  let text := Text.of (← (← findModuleOf? name).elim (return (← getFileMap).source) (moduleText ·))
  if range.endPos.line > lineCount text.source then return none
  let get (range : DeclarationRange) := text.get ⟨text.offset range.pos, text.offset range.endPos⟩
  let written := get selectionRange
  let isNotation := [``ParserDescr, ``TrailingParserDescr].any (← getConstInfo name).type.isConstOf
  let isUnnamed := isNotation || written == "instance"
  let isThere := !written.isEmpty && (isImported (← getEnv) name || isUnnamed || (toString name).endsWith written)
  return if isThere then some (get range) else none

/-- The declaration whose text has this constant. A constructor, a recursor and a field are written with their type. -/
private def writtenWith (env : Environment) (name : Name) : Name :=
  let part := ((env.getProjectionFnInfo? name).map (·.ctorName)).getD name
  match env.find? part with
  | some (.ctorInfo info) => info.induct
  | some (.recInfo _) => part.getPrefix
  | _ => name

/-- The user's constants that decide what `roots` mean, each with how many definitions lie between. -/
private def byDistance (request : GoalRequest) (roots : Array Name) : MetaM (Array (Name × Nat)) := do
  let mut (found, seen, layer, distance) := ((#[] : Array (Name × Nat)), ({} : NameSet), roots, 0)
  while !layer.isEmpty do
    let mut next := #[]
    for name in layer do
      if seen.contains name || wasOriginallyTheorem (← getEnv) name || !(← request.isTheUsers name) then continue
      seen := seen.insert name
      found := found.push (name, distance)
      next := next ++ ((← getEnv).find? name).elim #[] meaning
    (layer, distance) := (next, distance + 1)
  return found

/-- The sources of the user's types and definitions under the goal, or else under `names`, nearest first and each once. -/
def sources (request : GoalRequest) : TermElabM Json := do
  let roots ← match (request.params.getObjValAs? (Array String) "names").toOption with
    | none => pure (← instantiateMVars (← mkForallFVars (← getLCtx).getFVars (← request.goal.getType))).getUsedConstants
    | some names => names.flatMapM fun name => do
      let some name ← (observing? (realizeGlobalConstNoOverloadCore name.toName) : TermElabM _) | return #[]
      return meaning (← getConstInfo name)
  let mut found : Array (Name × Nat × String) := #[]
  for (name, distance) in ← byDistance request roots do
    let name := writtenWith (← getEnv) name
    if isAuxiliary name || isAuxRecursor (← getEnv) name || found.any (·.1 == name) then continue
    if let some source ← sourceOf name then found := found.push (name, distance, source)
  -- A derived instance and a `where` helper lie inside the text of their owner.
  let isPart (source : String) := found.any fun (_, _, other) => other != source && (other.splitOn source).length > 1
  return toJson <| (found.filter (!isPart ·.2.2)).map fun (name, distance, source) =>
    json% { name: $(toString (userName name)), distance: $distance, source: $source }

end Prove.Ask
