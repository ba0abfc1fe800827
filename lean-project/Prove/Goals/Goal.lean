import Prove.File.Targets
import Prove.Goals.Key

/-! A goal as the protocol carries it. -/

namespace Prove
open Lean Meta

structure Definition where
  name : String
  recursive : Bool
  deriving ToJson, FromJson

structure Variable where
  name : String
  type : String
  deriving ToJson, FromJson

structure Goal where
  key : String
  name : String
  header : String
  preamble : String
  statement : String
  informal : Option String
  definitions : Array Definition
  variables : Array Variable
  deriving ToJson, FromJson, Inhabited

def printStatement (statement : Expr) : MetaM String := return (← ppExpr statement).pretty 100

/-- The user's definitions under a statement that a proof may want to unfold, the outermost first. -/
def definitionsUnder (session : Session) (statement : Expr) : MetaM (Array Name) := do
  let env ← getEnv
  let used ← dependencies session env statement.getUsedConstants
  (used.reverse.filterMap fun info => if info matches .defnInfo _ then some info.name else none).filterM fun name => do
    let isMadeByLean := isAuxiliary name || isAuxRecursor env name || isNoConfusion env name || env.isProjectionFn name
    return !isMadeByLean && !(← isInstance name) && (← findDeclarationRanges? name).isSome

def describe (session : Session) (name header preamble : String) (informal : Option String) (statement : Expr)
    (binders : Nat) : MetaM Goal := do
  let definitions ← (← definitionsUnder session statement).mapM fun name => do
    let written := spell (← getEnv) (userName (← unresolveNameGlobal name))
    return { name := written, recursive := ← isRecursiveDefinition name }
  let variables ← forallBoundedTelescope statement binders fun variables _ => variables.filterMapM fun variable_ => do
    let local_ ← variable_.fvarId!.getDecl
    let isData := !local_.binderInfo.isInstImplicit && !local_.userName.hasMacroScopes && !(← isProp local_.type)
    unless isData && (← (← whnfR local_.type).getAppFn.constName?.mapM isInductive) == some true do return none
    return some { name := spell (← getEnv) local_.userName, type := ← printStatement local_.type }
  return { key := ← (keyOf (← getEnv) statement).run session, name, header, preamble, informal, definitions, variables,
           statement := ← printStatement statement }

end Prove
