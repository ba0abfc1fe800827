import Prove.File.Variables

/-! Printing a statement as a theorem's header that reads back as the same statement. -/

namespace Prove
open Lean Meta

def withPrefixes (prefixes : Array String) (code : String) : String :=
  String.join (prefixes.map (· ++ " in\n")).toList ++ code

/-- The `open … in` prefixes of a command, without the `in`. -/
def Parsed.opens (command : Parsed) : Array String :=
  ((wrappersOf command.stx).filter (·.isOfKind ``Parser.Command.open)).toArray.map (command.text.get <| spanOf ·)

/-- The state behind such prefixes, with the notation and the instances that they bring. -/
def withOpens (state : State) (opens : Array String) : SessionM State :=
  opens.foldlM (fun state code => (·.after) <$> elaborate (parseOne code state) state) state

structure Binder where
  name : String
  type : String
  isInstance := false
  /-- It shares the brackets of the one before it. -/
  joins := false
  deriving BEq

/-- What stands between a theorem's name and its proof, printed. -/
structure Signature where
  binders : Array Binder
  conclusion : String

def Signature.bindings (signature : Signature) : String :=
  let groups := signature.binders.foldl (init := #[]) fun (groups : Array Binder) binder =>
    if binder.joins then groups.modify (groups.size - 1) fun last => { last with name := s!"{last.name} {binder.name}" }
    else groups.push binder
  String.join <| groups.toList.map fun { name, type, isInstance, .. } =>
    if isInstance then s!" [{name} : {type}]" else s!" ({name} : {type})"

/-- A header with the statement that Lean reads in it. -/
structure Stated where
  header : String
  universes : String
  signature : Signature
  env : Environment
  statement : Expr

/-- Plain printing can change the meaning silently, as `(2 : Int) - 3` does, so each style says more than the last. -/
private def styles : List (List (Name × Bool)) :=
  let on (options : List Name) := options.map (·, true)
  -- `k.succ` does not read back in a pattern.
  let typed := (`pp.fieldNotation, false) ::
    on [`pp.funBinderTypes, `pp.coercions.types, `pp.letVarTypes, `pp.structureInstanceTypes]
  [[], typed, on [`pp.numericTypes] ++ typed, on [`pp.analyze] ++ typed, on [`pp.explicit, `pp.universes] ++ typed].map
    (on [`pp.proofs, `pp.deepTerms] ++ ·)

private def signatureOf (statement : Expr) (binders : Nat) (style : List (Name × Bool)) : MetaM Signature :=
  let styled options :=
    style.foldl (fun options (name, value) => options.setBool name value) (pp.maxSteps.set options 1000000)
  MonadWithOptions.withOptions styled <| forallBoundedTelescope statement binders fun variables body => do
    let print (term : Expr) : MetaM String := return hang 4 ((← ppExpr term).pretty 100)
    let locals ← variables.mapM (·.fvarId!.getDecl)
    let binders ← locals.mapIdxM fun index local_ => do
      let last := (locals.extract 0 index).back?
      return { name := spell (← getEnv) local_.userName, type := ← print local_.type
               isInstance := local_.binderInfo.isInstImplicit
               joins := last.any fun last => last.type == local_.type && !last.binderInfo.isInstImplicit }
    return { binders, conclusion := ← print body }

/-- Unfolds the constants that `env` lacks, such as a matcher that was made for the target itself. -/
private def withinEnvironment (env : Environment) (statement : Expr) : MetaM Expr :=
  Core.transform statement fun term => do
    let .const name levels := term.getAppFn | return .continue
    let some info := ((← getEnv).find? name).filter fun _ => !env.contains name | return .continue
    let some value := valueOf? info | return .continue
    return .visit ((value.instantiateLevelParams info.levelParams levels).beta term.getAppArgs)

/-- A generated lemma binds all that it needs, so it must not be given the section's included hypotheses. -/
private def omission (state : State) : String :=
  let scope := scopeOf state
  let names := (scope.varDecls.flatMap (namesOfBinder ·.raw)).map (·.getId)
  let included := (names.zip scope.varUIds).filter fun (name, id) => scope.includedVars.contains id && !name.isAnonymous
  if included.isEmpty then "" else s!"omit {" ".intercalate (included.map (toString ·.1)).toList} in\n"

/-- In a `module`, only a private lemma may speak of private definitions. -/
def lemmaKeyword (state : State) : String := if state.env.header.isModule then "private theorem" else "theorem"

def headerOf (state : State) (opens : Array String) (id : Name) (universes : String) (signature : Signature) : String :=
  let (left, right) := (signature.bindings, signature.conclusion)
  let colon := if left.length + right.length ≤ 80 then " : " else " :\n    "
  withPrefixes opens s!"{omission state}{lemmaKeyword state} {id}{universes}{left}{colon}{right}"

/--
Elaborates a header under a name that no proof can cite. With `seesVariables` it is a definition, and the result is its
closure over the section variables.
-/
def probe (state : State) (header : String) (hint := "goal") (seesVariables := false) :
    SessionM (Option (Effect × ConstantInfo)) := do
  let command := parseOne s!"{header} := by sorry" state
  let #[decl] := command.decls | return none
  let name := unspeakable hint
  let effect ← elaborate { command with stx := redeclare command.stx decl name (decl.isTheorem && !seesVariables) } state
  let some constant := (constantOf? state effect.after (.str decl.id.getPrefix name)).filter fun _ => effect.errors.isEmpty
    | return none
  let (constant, after) ← if seesVariables then closeOverVariables effect decl constant else pure (constant, effect.after)
  return (after.env.find? constant).map ({ effect with after }, ·)

/--
`statement` lives in `home`, and the header is for `state`, behind `opens`. Its first `binders` go before the colon.
-/
def stateAs (id : Name) (statement : Expr) (binders : Nat) (home state : State) (opens : Array String) :
    SessionM (Option Stated) := do
  let printing ← withOpens { state with env := home.env } opens
  let scope := scopeOf state
  let levels := (collectLevelParams {} statement).params.toList.filter (!scope.levelNames.contains ·)
  let universes := if levels.isEmpty then "" else ".{" ++ ", ".intercalate (levels.map toString) ++ "}"
  let strict := withOptions state (·.setBool `autoImplicit false)
  let unfolded ← runMeta home (withinEnvironment state.env statement)
  let forms := if unfolded == statement then [statement] else [statement, unfolded]
  for form in forms do
    for style in styles do
      let signature ← runMeta printing (signatureOf form binders style)
      let header := headerOf state opens id universes signature
      let some (effect, info) ← probe strict header | continue
      let same := pure (info.type == unfolded) <||> runMeta effect.after do
        let read ← withinEnvironment state.env info.type
        withTransparency (if forms.length == 1 then .instances else .default) (isDefEq read unfolded)
      if ← same then return some { header, universes, signature, env := effect.after.env, statement := info.type }
  return none

end Prove
