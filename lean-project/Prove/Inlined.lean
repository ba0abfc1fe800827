import Prove.Compare
import Prove.Releases

/-! The judge's check that a file which stands alone, as a bundle's does, states a theorem as its project does. -/

namespace Prove.Inlined
open Lean

/-- Such a file drops `private`. Auxiliary constants are compared whatever their names. -/
private def publicName (name : Name) : Name := if isAuxiliary name then name else userName name

private def publicTerm (term : Expr) : Expr :=
  term.replace fun | .const name levels => some (.const (publicName name) levels) | _ => none

private def madePublic (info : ConstantInfo) : ConstantInfo :=
  let toConstantVal := { info.toConstantVal with name := publicName info.name, type := publicTerm info.type }
  match info with
  | .defnInfo old => .defnInfo { old with toConstantVal, value := publicTerm old.value }
  | .opaqueInfo old => .opaqueInfo { old with toConstantVal, value := publicTerm old.value }
  | .inductInfo old => .inductInfo { old with toConstantVal, ctors := old.ctors.map publicName, all := old.all.map publicName }
  | .ctorInfo old => .ctorInfo { old with toConstantVal, induct := publicName old.induct }
  | .recInfo old => .recInfo { old with toConstantVal, all := old.all.map publicName }
  | .axiomInfo old => .axiomInfo { old with toConstantVal }
  | .thmInfo old => .thmInfo { old with toConstantVal }
  | .quotInfo _ => info

/-- The last of the constants that goes by this name, which for a project is the one nearest to its file. -/
private def named (constants : Array ConstantInfo) (text : String) : Option ConstantInfo :=
  let name := text.toName
  constants.findRev? fun info => userName info.name == name

private def byName (constants : Array ConstantInfo) : Std.HashMap Name ConstantInfo :=
  .ofList (constants.toList.map fun info => (info.name, info))

/--
Why `inlined`, which has only `imports`, does not state these theorems as `project` does. The kernel checks all that it has
under them.
-/
def fault (imports : Environment) (project inlined : Array ConstantInfo) (theorems : Array String) : IO (Option String) := do
  let (projectTable, inlinedTable) := (byName project, byName inlined)
  let roots := (theorems.filterMap (named inlined)).map (·.name)
  let env ← replayIn imports (byName (Id.run (reach (inlinedTable[·]?) references roots)))
  return theorems.findSome? fun name => Id.run do
    let (some old, some new) := (named project name, named inlined name)
      | return if (named inlined name).isNone && isImported env name.toName then none else s!"{name} is not declared in both"
    let under := (Id.run (reach (projectTable[·]?) meaning old.type.getUsedConstants)).filter (!· matches .thmInfo _)
    let original := byName (under.map madePublic)
    if original.size < under.size then return s!"two definitions under {name} differ only by being private"
    -- Either side may have found its `match` in the imports.
    let find (name : Name) := original[name]? <|> (imports.toKernelEnv.find? name).filter fun _ => isAuxiliary name
    return Compare.run find env do
      if ← Compare.parts (madePublic old) new (·.type) then return none
      return s!"{((← get).changed.map ownerOf).elim name toString} means something else there"

end Prove.Inlined
