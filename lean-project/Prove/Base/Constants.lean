import Lean

/-! Names of constants, and what they refer to. -/

namespace Prove
open Lean

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/--
The axioms by which `native_decide` and its kin trust the compiler: shared ones in old releases, one a use in new.
-/
def isNativeAxiom (name : Name) : Bool :=
  [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.trustCompiler].contains name || name.components.contains `_native

def isImported (env : Environment) (name : Name) : Bool := (env.getModuleIdxFor? name).isSome

def userName (name : Name) : Name := (privateToUserName? name).getD name

private def isGenerated (part : String) : Bool :=
  ["eq_def", "eq_unfold", "induct_unfolding", "mutual_induct", "fun_cases", "fun_cases_unfolding"].contains part ||
  part.startsWith "_" && !part.endsWith "»" || ["match_", "proof_", "eq_"].any fun stem =>
    match part.splitOn stem with
    | ["", number] => (number.splitOn "_").all (·.toNat?.isSome)
    | _ => false

/-- The declaration that a constant such as `f.match_1` or `f._proof_2` was made for. -/
def ownerOf (name : Name) : Name :=
  let parts := (userName name.eraseMacroScopes).components
  let written := (parts.drop 1).takeWhile fun part => !isGenerated (part.toString (escape := false))
  (parts.take 1 ++ written).foldl (· ++ ·) .anonymous

/-- Whether Lean made the name up, so that it may shift when a declaration is added. -/
def isAuxiliary (name : Name) : Bool := ownerOf name != userName name

def valueOf? : ConstantInfo → Option Expr
  | .defnInfo info => info.value
  | .thmInfo info => info.value
  | .opaqueInfo info => info.value
  | _ => none

/-- Every constant that this one refers to. -/
def references (info : ConstantInfo) : Array Name :=
  info.type.getUsedConstants ++ match info with
    | .inductInfo info => (info.ctors ++ info.all).toArray
    | .recInfo info => info.all.toArray
    | _ => ((valueOf? info).map (·.getUsedConstants)).getD #[]

/-- The constants that decide what this one means. A theorem's proof is not among them. -/
def meaning (info : ConstantInfo) : Array Name :=
  if info matches .thmInfo _ then info.type.getUsedConstants else references info

/-- The constants reached from `roots` by `next`, as far as `find` knows them, each after those that it needs. -/
partial def reach {α : Type} [Monad m] (find : Name → m (Option α)) (next : α → Array Name) (roots : Array Name) :
    m (Array α) :=
  return (← roots.foldlM visit ({}, #[])).2
where
  visit (state : NameSet × Array α) (name : Name) : m (NameSet × Array α) := do
    let (seen, found) := state
    if seen.contains name then return (seen, found)
    let some info ← find name | return (seen.insert name, found)
    let (seen, found) ← (next info).foldlM visit (seen.insert name, found)
    return (seen, found.push info)

/-- A constant with the auxiliary ones that were made for it. -/
def withAuxiliaries (before after : Environment) (name : Name) : Array ConstantInfo :=
  Id.run <| reach (fun name => if before.contains name then none else after.find? name) references #[name]

def hasSorry (info : ConstantInfo) : Bool := (references info).contains ``sorryAx

/-- The negation of a statement, with its types in `Type`, where a counterexample can be written down. -/
def negated (info : ConstantInfo) : Expr :=
  let lowest (name : Name) : Level := if (Expr.sort (.param name)).occurs info.type then .succ .zero else .zero
  mkNot (info.type.instantiateLevelParams info.levelParams (info.levelParams.map lowest))

end Prove
