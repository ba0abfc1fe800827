import Prove.File.Targets
import Prove.Goals.Key

/-! A goal as the protocol carries it. -/

namespace Prove
open Lean Meta

structure Definition where
  name : String
  recursive : Bool
  imported : Bool
  deriving ToJson

structure Variable where
  name : String
  type : String
  deriving ToJson

/-- A lemma up to its proof, and the definitions that it needs. -/
structure Statement where
  header : String
  preamble : String
  deriving ToJson, FromJson, Inhabited

structure Goal extends Statement where
  key : String
  name : String
  id : String := ""
  statement : String := ""
  informal : Option String := none
  definitions : Array Definition := #[]
  variables : Array Variable := #[]
  deriving ToJson, Inhabited

/-- Reads only what identifies a goal, so that one stored by an earlier release will do. -/
instance : FromJson Goal where
  fromJson? json := return {
    toStatement := ← fromJson? json
    key := ← json.getObjValAs? String "key", name := ← json.getObjValAs? String "name" }

def printStatement (statement : Expr) : MetaM String := return (← ppExpr statement).pretty 100

/-- The user's definitions under a statement that a proof may want to unfold, the outermost first. -/
def definitionsUnder (session : Session) (statement : Expr) : MetaM (Array Name) := do
  let env ← getEnv
  let used ← dependencies session env statement.getUsedConstants
  -- Once compiled, functions that are defined together no longer name each other.
  let names := used.reverse.toList.flatMap fun info => if info matches .defnInfo _ then info.name :: info.all else []
  names.eraseDups.toArray.filterM fun name => do
    let isMadeByLean := isAuxiliary name || isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name
    return !isMadeByLean && !(← isInstance name) && (← findDeclarationRanges? name).isSome

def describe (session : Session) (name : String) (id : Name) (header preamble : String) (informal : Option String)
    (statement : Expr) (binders : Nat) (printed : Option String := none) : MetaM Goal := do
  let definitions ← (← definitionsUnder session statement).mapM fun name => do
    let written := spell (← getEnv) (userName (← unresolveNameGlobal name))
    return { name := written, recursive := ← isRecursiveDefinition name, imported := isImported (← getEnv) name }
  let variables ← forallBoundedTelescope statement binders fun variables _ => variables.filterMapM fun variable_ => do
    let local_ ← variable_.fvarId!.getDecl
    let isData := !local_.binderInfo.isInstImplicit && !local_.userName.hasMacroScopes && !(← isProp local_.type)
    unless isData && (← (← whnfR local_.type).getAppFn.constName?.mapM isInductive) == some true do return none
    return some { name := spell (← getEnv) local_.userName, type := ← printStatement local_.type }
  return { key := ← (keyOf (← getEnv) statement).run session, name, header, preamble, informal, definitions, variables,
           id := spell (← getEnv) id, statement := ← printed.elim (printStatement statement) pure }

end Prove
