import Prove.Base.Constants

/-!
Whether constants of one compiled file mean the same in another. Terms must agree node for node, with three exceptions:
any proof stands for any other, auxiliary constants are compared by what they hold, since their names shift, and the
place in the source that `panic!` and `sorry` record does not count.
-/

namespace Prove.Compare
open Lean

structure Context where
  /-- The first file's own constants. -/
  original : Name → Option ConstantInfo
  /-- The second file's, with the imports of both. -/
  env : Environment
  bound : LocalContext := {}

structure Known where
  /-- Pairs that are the same, or are taken to be while they are being compared. -/
  pairs : Std.HashSet (Expr × Expr) := {}
  /-- The last constant that was found to differ. -/
  changed : Option Name := none
  variables : Nat := 0

abbrev CompareM := ReaderT Context (StateM Known)

private def isProof (term : Expr) : CompareM Bool := do
  let { env, bound, .. } ← read
  return (Kernel.check env bound term >>= Kernel.check env bound >>= Kernel.whnf env bound).toOption.any fun
    | .sort level => level.isAlwaysZero
    | _ => false

private def withVariable (type : Expr) (value? : Option Expr) (action : Expr → CompareM α) : CompareM α := do
  let id : FVarId :=
    ⟨.num `_bound (← modifyGet fun known => (known.variables, { known with variables := known.variables + 1 }))⟩
  let extend (bound : LocalContext) :=
    value?.elim (bound.mkLocalDecl id id.name type) (bound.mkLetDecl id id.name type ·)
  withReader (fun context => { context with bound := extend context.bound }) (action (.fvar id))

/-- A `panic!` or a `sorry`, without the arguments that say where it stands. -/
private def withoutPosition? (term : Expr) : Option Expr :=
  if term.isAppOfArity ``panicWithPosWithDecl 6 || term.isAppOfArity ``panicWithPos 5 then term.appFn!.appFn!
  else if term.isAppOfArity ``sorryAx 3 && (Meta.isLabeledSorry? term).isSome then term.appFn!
  else none

mutual

partial def terms (old new : Expr) : CompareM Bool := do
  let (old, new) := (old.consumeMData, new.consumeMData)
  if (← get).pairs.contains (old, new) then return true
  if let (some old, some new) := (withoutPosition? old, withoutPosition? new) then
    if ← terms old new then return true
  let under (type oldBody newBody : Expr) (value? : Option Expr := none) : CompareM Bool :=
    withVariable type value? fun bound => terms (oldBody.instantiate1 bound) (newBody.instantiate1 bound)
  let alike := match old, new with
    | .const a us, .const b vs => pure (us == vs) <&&> constants a b
    | .app f a, .app g b => terms f g <&&> terms a b
    | .lam _ s a _, .lam _ t b _ | .forallE _ s a _, .forallE _ t b _ => terms s t <&&> under t a b
    | .letE _ s u a _, .letE _ t v b _ => terms s t <&&> terms u v <&&> under t a b v
    | .proj _ i a, .proj _ j b => pure (i == j) <&&> terms a b
    | _, _ => pure (old == new)
  unless ← alike <||> isProof new do return false
  modify fun known => { known with pairs := known.pairs.insert (old, new) }
  return true

/-- Compares closed terms of two constants, whatever their universes are called. -/
partial def parts (old new : ConstantInfo) (part : ConstantInfo → Expr) : CompareM Bool :=
  if old.levelParams == new.levelParams then terms (part old) (part new) else
  pure (old.levelParams.length == new.levelParams.length) <&&>
    terms ((part old).instantiateLevelParams old.levelParams (new.levelParams.map .param)) (part new)

partial def contents (old new : ConstantInfo) : CompareM Bool :=
  parts old new (·.type) <&&> match old, new with
    | .defnInfo a, .defnInfo b => pure (a.safety == b.safety) <&&> parts old new (valueOf? · |>.get!)
    | .opaqueInfo _, .opaqueInfo _ => parts old new (valueOf? · |>.get!)
    | .inductInfo a, .inductInfo b =>
      pure (a.numParams == b.numParams && a.ctors == b.ctors && a.all == b.all) <&&>
        (a.ctors ++ a.all).allM fun name => constants name name
    | .ctorInfo a, .ctorInfo b => pure (a.cidx == b.cidx) <&&> constants a.induct b.induct
    | .recInfo a, .recInfo b => pure (a.all == b.all) <&&> a.all.allM fun name => constants name name
    | .thmInfo _, .thmInfo _ | .axiomInfo _, .axiomInfo _ => pure true
    | _, _ => pure false

partial def constants (oldName newName : Name) : CompareM Bool := do
  let env := (← read).env
  let some old := (← read).original oldName | return oldName == newName && isImported env newName
  let some new := env.toKernelEnv.find? newName | return false
  unless oldName == newName || isAuxiliary oldName && isAuxiliary newName do return false
  let pair := (mkConst oldName, mkConst newName)
  if (← get).pairs.contains pair then return true
  let before := (← get).pairs
  modify fun known => { known with pairs := known.pairs.insert pair }
  if ← contents old new then return true
  -- What was concluded meanwhile may rest on this pair.
  let culprit := if new matches .thmInfo _ then none else some oldName
  modify fun known => { known with pairs := before, changed := known.changed <|> culprit }
  return false

end

/-- The constants of the file that an environment was made by. -/
def ownConstants (env : Environment) (name : Name) : Option ConstantInfo :=
  if isImported env name then none else env.find? name

def run (original : Name → Option ConstantInfo) (env : Environment) (action : CompareM α) : α :=
  (action.run { original, env }).run' {}

end Prove.Compare
