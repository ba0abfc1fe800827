module
public import Lean.Environment
import all Lean.Environment
import all Lean.CompactedRegion

/-!
An importer that shares the `.olean` files that this process has mapped already. A file can be mapped only once at its
address, so Lean's own import reads a second copy into the heap: up to 2 GB a worker. This needs private fields.
-/

namespace Prove.Mappings
open Lean

/-- The host's modules, as if they had been read from disk but not yet imported by anything. -/
def mappedModules (host : Environment) : IO (Std.HashMap Name ImportedModule) := do
  let regions := Std.HashMap.ofArray <| host.header.regions.map fun (region : CompactedRegion) =>
    (region.filePath, (unsafe (unsafeCast region.root : ModuleData), region))
  let mut modules := {}
  for name in host.header.moduleNames do
    let olean ← findOLean name
    let partsIn (extensions : Array String) := extensions.filterMap (regions[olean.withExtension ·]?)
    modules := modules.insert name {
      module := name, isExported := false, hasData := false, irPhases := .runtime, needsIRTrans := false
      parts := partsIn #["olean", "olean.server", "olean.private"], irParts := partsIn #["ir.sig", "ir"] }
  return modules

/-- Lists the modules in use, each after its imports. Lean lists only those that it reads itself. -/
partial def listInUse (state : ImportState) (imported : Import) : StateM (NameSet × Array Name) Unit := do
  let some entry := state.moduleNameMap[imported.module]? | return
  if (← get).1.contains imported.module || !(entry.hasData || entry.needsIRTrans) then return
  modify fun (seen, order) => (seen.insert imported.module, order)
  if let some data := entry.mainModule? then data.imports.forM (listInUse state)
  modify fun (seen, order) => (seen, order.push imported.module)

def importShared (host : Environment) (imports : Array Import) (opts : Options) (level : OLeanLevel)
    (arts : NameMap ImportArtifacts) (loadExts : Bool) : IO Environment := do
  let (_, state) ← (importModulesCore imports level arts).run { moduleNameMap := ← mappedModules host }
  let (_, _, moduleNames) := (imports.forM (listInUse state)).run ({}, #[])
  finalizeImport { state with moduleNames } imports opts (leakEnv := true) (loadExts := loadExts) (level := level)

/-- A `Prove.Importer`. A `module` cannot import the file that names that type. -/
public def importer (host : Environment) (imports : Array Import) (opts : Options) (isModule : Bool)
    (setup : ModuleSetup) : IO Environment := do
  setup.dynlibs.forM loadDynlib
  unsafe enableInitializersExecution
  withImporting do
    setup.plugins.forM fun plugin => loadPlugin plugin.path plugin.initFn?
    importShared host imports opts (if isModule then .exported else .private) setup.importArts (loadExts := true)

/-- For the judge: every constant of the imports, with none of their code run. -/
public def constants (host : Environment) (imports : Array Import) : IO Environment :=
  withImporting (importShared host imports {} .private {} (loadExts := false))

end Prove.Mappings
