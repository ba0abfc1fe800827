import Prove.Auto.Base.Terms

/-!
Unchecked copies of the definitions that reduction gets stuck on: at a proof of termination, at a machine word, or at a
`while`. The copies serve only in tests, and no proof mentions them.
-/

namespace Prove.Auto
open Lean Meta Elab

/-- The body of a definition as its author wrote it, with recursive calls by name. -/
def writtenBody (name : Name) : MetaM Expr := do
  let some equation ← getUnfoldEqnFor? name | return (← getConstInfo name).value!
  forallTelescope (← getConstInfo equation).type fun xs body => mkLambdaFVars xs body.appArg!

private def copyName (name : Name) : Name := `_unchecked ++ name.eraseMacroScopes

/-- `coming` are the definitions whose copies are still to be added. -/
def useCopies (env : Environment) (e : Expr) (coming : Array Name := #[]) : Expr :=
  e.replace fun
    | .const name levels =>
      if coming.contains name || env.contains (copyName name) then some (.const (copyName name) levels) else none
    | _ => none

private def addCopy (info : DefinitionVal) (value : Expr) : MetaM Unit :=
  withOptions (·.setBool `debug.skipKernelTC true) do
    addDecl (.defnDecl { info with name := copyName info.name, value, all := [copyName info.name], safety := .unsafe })

/-- With these bodies a hash table has one bucket, and a `while` is a long `for`. -/
private def standIns : List (Name × String) := [
  (``Array.uget, "fun xs _ _ => xs[0]'lcProof"),
  (``Array.uset, "fun xs _ v _ => xs.set 0 v lcProof"),
  (`Std.DHashMap.Internal.Raw₀.emptyWithCapacity, "fun _ => ⟨⟨0, #[.nil]⟩, lcProof⟩"),
  (`Std.DHashMap.Internal.Raw₀.expandIfNecessary, "fun table => table"),
  (``Lean.Loop.forIn, "fun _ init f => forIn (List.replicate 100000 ()) init f")]

private def mayReachStandIn (env : Environment) (name : Name) : Bool :=
  name == `Array.instGetElemUSizeLtNatToNatSize || (env.getModuleIdxFor? name).any fun index =>
    [`Std.Data.DHashMap, `Std.Data.HashMap, `Std.Data.HashSet, `Init.While].any (·.isPrefixOf env.header.moduleNames[index.toNat]!)

/-- Copies a definition of the library if it rests on a stand-in, and says whether it does. The state holds those seen. -/
private partial def copyFromLibrary (name : Name) : StateT NameSet MetaM Bool := do
  let env ← getEnv
  if (← get).contains name then return env.contains (copyName name)
  modify (·.insert name)
  let some (.defnInfo info) := env.find? name | return false
  if let some text := standIns.lookup name then
    let elaborated : TermElabM Expr := do Term.elabTermEnsuringType (← parse `term text) info.type
    let some value ← liftM (m := MetaM) (observing? (Term.withoutErrToSorry (Term.withSynthesize elaborated)).run')
      | return false
    addCopy info (← instantiateMVars value)
    return true
  unless mayReachStandIn env name do return false
  if (← info.value.getUsedConstants.filterM copyFromLibrary).isEmpty then return false
  addCopy info (useCopies (← getEnv) info.value)
  return true

def hashTables : List Name := [`Std.HashMap, `Std.HashSet]

/-- What a claim may ask of a hash table that the program itself does not. -/
private def tableOperations : List Name := [`insert, `erase, `contains, `getD, `get?, `toList, `instEmptyCollection,
  `instMembership, `instDecidableMem, `instGetElem?Mem]

/-- Copies all of the user's definitions if one of them needs it, and says whether one does. -/
def addCopies (definitions : Array Name) : MetaM Bool := do
  let infos ← definitions.mapM getConstInfoDefn
  let used := distinct (infos.flatMap (·.value.getUsedConstants))
  let operations := (hashTables.filter used.contains).flatMap fun table => tableOperations.map (table ++ ·)
  let hasStandIns := used.contains ``Lean.Loop || !operations.isEmpty
  let env ← getEnv
  unless hasStandIns || definitions.any (WF.eqnInfoExt.find? env · |>.isSome) do return false
  let bodies ← definitions.mapM writtenBody
  if hasStandIns then discard <| ((bodies.flatMap (·.getUsedConstants) ++ operations).mapM copyFromLibrary).run' {}
  for info in infos, body in bodies do addCopy info (useCopies (← getEnv) body definitions)
  return true

end Prove.Auto
