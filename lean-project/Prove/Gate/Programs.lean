import Prove.Base.Session
import Prove.Gate.Rules

/-! What the code behind a piece of syntax does, and whether a definition is a program. -/

namespace Prove.Gate
open Lean

/-- What a compiled function mentions. -/
private structure Mentions where
  functions : Array Name := #[]
  strings : Array String := #[]

private partial def mentionsIn (body : IR.FnBody) (found : Mentions) : Mentions :=
  match body with
  | .vdecl _ _ (.fap name _) rest | .vdecl _ _ (.pap name _) rest =>
    mentionsIn rest { found with functions := found.functions.push name }
  | .vdecl _ _ (.lit (.str text)) rest => mentionsIn rest { found with strings := found.strings.push text }
  | .jdecl _ _ shared rest => mentionsIn rest (mentionsIn shared found)
  | .case _ _ _ branches => branches.foldl (fun found branch => mentionsIn branch.body found) found
  | _ => if body.isTerminal then found else mentionsIn body.body found

/-- Imported functions under which there is nothing to refuse. -/
private initialize harmless : IO.Ref NameHashSet ← IO.mkRef {}

private def isIn (libraries : List Name) (env : Environment) (name : Name) : Bool :=
  (moduleOf? env name).any fun module => libraries.any (·.isPrefixOf module)

/--
Why an elaborator or a macro of the user's or a library's may not be given untrusted input. This reads compiled code:
that is what runs, whatever `implemented_by`, `partial` or a `module` hides of the definitions.

An elaborator that holds a refused keyword is taken to build that syntax. A macro's expansion shows whether it does.
-/
def hazardOf (env : Environment) (code : Name) (isMacro : Bool) : IO (Option String) := do
  let known ← harmless.get
  if known.contains code then return none
  let mut seen : NameHashSet := {}
  let mut pending := #[code]
  let mut hasKeyword := false
  repeat
    let some name := pending.back? | break
    pending := pending.pop
    if seen.contains name || known.contains name then continue
    if isCore env name then
      if evaluators.contains (ownerOf name) then return "runs its input as code"
      if systemCalls.contains (ownerOf name) || isIn networkModules env name then return "reaches outside the process"
    seen := seen.insert name
    if isCore env name || isIn (reviewedLibraries env) env name then continue
    let some compiled := IR.findEnvDecl env name | return "has code that cannot be read"
    let .fdecl (body := body) .. := compiled | continue
    let { functions, strings } := mentionsIn body {}
    hasKeyword := hasKeyword || strings.any runsCode.contains
    if name == code || !functions.any (ownerOf · == settingsReader) then pending := pending ++ functions
  if hasKeyword then return if isMacro then none else "runs its input as code"
  harmless.modify fun known => (seen : Std.HashSet Name).fold (init := known) fun known name =>
    if isImported env name then known.insert name else known
  return none

private def withoutDefaults (term : Expr) : Array Name :=
  (term.replace fun part => if part.isAutoParam then part.appFn!.appArg! else none).getUsedConstants

/-- The constant that makes a definition a program: an action, syntax, or a part of Lean's implementation. -/
def programPart? (session : Session) (env : Environment) (name : Name) : IO (Option Name) := do
  let isPart (name : Name) := programTypes.contains name || isIn [`Lean] env name && !isIn [`Lean.Data] env name
  -- Of a library's definitions, only those of types are unfolded.
  let uses (name : Name) : IO (Option (Name × Array Name)) := do
    let some info := (env.find? name).filter (!· matches .thmInfo _) | return none
    if isPart name then return some (name, #[])
    let type := withoutDefaults info.type
    let isOwn ← session.owns env name
    let more := match info with
      | .defnInfo { value, .. } =>
        if (isOwn || info.type.getForallBody.isSort) && !value.hasSorry then withoutDefaults value else #[]
      | .inductInfo { ctors, .. } => if isOwn then ctors.toArray else #[]
      | _ => #[]
    return some (name, if isOwn || !more.isEmpty then type ++ more else type.filter isPart)
  return ((← reach uses (·.2) #[name]).map (·.1)).find? isPart

end Prove.Gate
