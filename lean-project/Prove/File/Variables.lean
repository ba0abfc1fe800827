import Prove.Base.Elaborate

/-!
Section variables. A theorem's statement fixes which of them it has. An example or a definition may use any, and takes
in those that its value uses, so that its type changes with its proof. Its closure over all of them does not.
-/

namespace Prove
open Lean Meta Elab

def Parsed.hasVariables (command : Parsed) (before : State) : Bool :=
  !(scopeOf before).varDecls.isEmpty || (wrappersOf command.stx).any (·.isOfKind ``Parser.Command.variable)

/-- The constant's type and value under all of `variables`. `stated` is its type in their scope. -/
private def closure (info : ConstantInfo) (value : Expr) (variables : Array Expr) (stated : Expr) :
    MetaM (Option (Expr × Expr)) := do
  let taken := info.type.getNumHeadForalls - stated.getNumHeadForalls
  let (arguments, _, type) ← forallMetaBoundedTelescope info.type taken
  unless ← isDefEq type stated do return none
  -- The variables that only the value uses are known by name and type.
  for argument in arguments.reverse do
    if ← argument.mvarId!.isAssigned then continue
    let name := (← argument.mvarId!.getDecl).userName.eraseMacroScopes
    let fits (variable_ : Expr) : MetaM Bool := do
      pure ((← variable_.fvarId!.getUserName).eraseMacroScopes == name) <&&> isDefEq argument variable_
    unless ← variables.reverse.anyM fits do return none
  let value := value.beta (← arguments.mapM instantiateMVars)
  return some (← mkForallFVars variables (← instantiateMVars type), ← mkLambdaFVars variables value)

/--
Adds the closure of a declaration's constant, and returns its name. Where there is nothing to close, that is the constant
itself.
-/
def closeOverVariables (effect : Effect) (decl : Decl) (constant : Name) : SessionM (Name × State) := do
  let unchanged := (constant, effect.after)
  let some info := effect.after.env.find? constant | return unchanged
  let some value := (valueOf? info).filter fun _ => !info.isUnsafe | return unchanged
  -- Lean binds the declaration's own name for recursive calls, with its type in the scope of the variables.
  let selves := effect.collect fun
    | context, .ofTermInfo { isBinder := true, expr := .fvar id, stx, lctx, .. } => do
      let self ← (lctx.find? id).filter (·.isAuxDecl)
      guard (decl.span.start ≤ (spanOf stx).start && (spanOf stx).start < decl.headerStop)
      return (context, lctx, self)
    | _, _ => none
  let some (context, lctx, self) := selves[0]? | return unchanged
  let variables := lctx.foldl (init := (#[] : Array Expr)) fun all local_ =>
    if local_.isAuxDecl then all else all.push local_.toExpr
  -- An auxiliary name that no text can spell.
  let name := Name.str constant "_»closure"
  let add : TermElabM (Option Environment) := do
    let some (type, value) ← closure info value variables (← instantiateMVars self.type) | return none
    let type ← instantiateMVars (← Term.withLevelNames info.levelParams (Term.levelMVarToParam type))
    let value ← instantiateMVars value
    let levelParams := (collectLevelParams (collectLevelParams {} type) value).params.toList
    addDecl (.defnDecl { name, levelParams, type, value, hints := .opaque, safety := .safe })
    some <$> getEnv
  let env? : Option Environment ← runMeta effect.after do
    setMCtx context.mctx
    setNGen context.ngen.mkChild.1
    withoutExporting <| withLCtx lctx #[] <| tryCatchRuntimeEx add fun _ => pure none
  return (env?.map fun env => (name, { effect.after with env })).getD unchanged

end Prove
