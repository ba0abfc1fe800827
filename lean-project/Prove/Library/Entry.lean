import Prove.Base.Constants
import Prove.Library.Shape

/-! What the index holds of one declaration. Printing is the dear part, so statements are printed only as results. -/

namespace Prove.Library
open Lean Meta

/-- `Entry` in `src/library/protocol.ts`. -/
structure Entry where
  name : String
  isTheorem : Bool
  doc : String
  successor : Option String
  constants : Array String
  shape : Json
  features : Array Nat
  trigger : Array Nat
  premises : Array String
  deriving ToJson

private def generated := ["inj", "injEq", "sizeOf_spec", "ctorIdx", "toCtorIdx", "ctorElim", "ctorElimType", "congr_simp"]

/-- What Lean makes for recursion on an inductive type, with all that lies under those names. -/
private def recursion : List Name := [`rec, `recOn, `casesOn, `brecOn, `below, `noConfusion, `noConfusionType]

/-- The namespaces of tactics. -/
private def unlisted : List Name := [`Lean, `Mathlib, `Aesop, `Qq, `Plausible, `ProofWidgets]

private def isListed (name : Name) : Bool :=
  !name.isInternalDetail && !unlisted.contains name.getRoot && !name.components.contains `Internal &&
    !(name.components.drop 1).any recursion.contains &&
    !(name matches .str .. && generated.contains name.getString!)

def constantsOf (statement : Expr) : MetaM (Array Name) :=
  statement.getUsedConstants.filterM fun name => return !name.isInternalDetail && !(← isInstance name)

/-- Few enough bits for a number in JSON. -/
def shortened (features : Array UInt64) : Array Nat :=
  (Std.HashSet.ofArray (features.map fun feature : UInt64 => (feature >>> 28).toNat)).toArray

def featuresOf (env : Environment) (statement : Expr) (constants : Array Name) : Array Nat :=
  shortened ((Shape.of env statement).features (constants.map hash))

/-- What a goal must hold for the lemma to rewrite it, or else to be applied to it. -/
private def triggerOf (env : Environment) (statement : Expr) : Array Nat :=
  shortened <| match (Shape.of env statement).conclusion with
    | .node ``Eq #[left@(.node ..), _] | .node ``Iff #[left@(.node ..), _] => left.features
    | conclusion => conclusion.features

/-- `Shape` in `src/library/protocol.ts`. -/
private partial def jsonOf : Shape → Json
  | .var (.num _ binder) => toJson binder
  | .var _ => toJson 0
  | .node head args => .arr (#[toJson (toString head)] ++ args.map jsonOf)

/-- `simp` cites a lemma by way of an auxiliary one, which stands for its owner. -/
private def premisesOf (env : Environment) (info : ConstantInfo) : MetaM (Array Name) := do
  let .thmInfo { value, .. } := info | return #[]
  let cited := value.getUsedConstants.filterMap fun name => do
    let name := if name.isInternalDetail && !isPrivateName name then ownerOf name else name
    if wasOriginallyTheorem env name && isListed name && name != info.name then some name else none
  (Std.HashSet.ofArray cited).toArray.filterM fun name => return !(← isInstance name)

/-- None for what nobody would cite: instances, generated declarations and the code of tactics. -/
def Entry.of? (name : Name) (info : ConstantInfo) : MetaM (Option Entry) := do
  let env ← getEnv
  if !isListed name || !allowCompletion env name || (← isInstance info.name) then return none
  let constants ← constantsOf info.type
  if constants.any (·.getRoot == `Lean) then return none
  let successor := (Linter.getDeprecatedNewName env name).elim "" toString
  return some {
    name := toString name
    isTheorem := info matches .thmInfo _ | .axiomInfo _
    doc := (← findSimpleDocString? env info.name).getD ""
    successor := if Linter.isDeprecated env name then successor else none
    constants := constants.map toString
    shape := jsonOf (Shape.of env info.type)
    features := featuresOf env info.type constants
    trigger := triggerOf env info.type
    premises := (← premisesOf env info).map toString }

end Prove.Library
