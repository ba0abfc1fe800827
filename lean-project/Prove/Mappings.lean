module
public import Lean.Environment
import all Lean.Environment
import all Lean.CompactedRegion

/-!
For where `lean` interprets our code: an importer that shares the `.olean` files of `host`, the driver's own
environment. A file can be mapped only once at its address, so Lean's own import reads a second copy into the heap: up
to 2 GB a worker. This needs private fields.
-/

namespace Prove.Mappings
open Lean

/--
Lean's own modules in the host, as if they had been read from disk but not yet imported by anything. The host lists the
`.olean` parts of each module in turn, and then their `.ir` parts. What is not found in that order is read again. This
is interpreted for 12,000 files, so it does little for each.
-/
def mappedModules (host : Environment) : IO (Std.HashMap Name ImportedModule) := do
  let library := s!"{(← findOLean `Init).parent.getD ""}/"
  let regions := host.header.regions.filter (·.filePath.toString.startsWith library)
  let names := host.header.moduleNames.filter (·.getRoot != `Prove)
  let stems := names.map (library ++ ·.toStringWithSep "/" false)
  let partsIn (extensions : Array String) : StateM Nat (Array (Array (ModuleData × CompactedRegion))) :=
    stems.mapM fun stem => extensions.filterMapM fun extension => do
      let some region := regions[← get]? | return none
      unless region.filePath.toString == stem ++ extension do return none
      modify (· + 1)
      return some (unsafe (unsafeCast region.root : ModuleData), region)
  let (data, next) := (partsIn #[".olean", ".olean.server", ".olean.private"]).run 0
  let (code, _) := (partsIn #[".ir.sig", ".ir"]).run next
  let mut modules := .emptyWithCapacity names.size
  for module in names, parts in data, irParts in code do
    modules := modules.insert module
      { module, parts, irParts, isExported := false, hasData := false, irPhases := .runtime, needsIRTrans := false }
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

/-- Given `host`, a `Prove.Importer`. A `module` cannot import the file that names that type. -/
public def importer (host : Environment) (imports : Array Import) (opts : Options) (level : OLeanLevel)
    (setup : ModuleSetup) : IO Environment := do
  setup.dynlibs.forM loadDynlib
  unsafe enableInitializersExecution
  withImporting do
    setup.plugins.forM fun plugin => loadPlugin plugin.path plugin.initFn?
    importShared host imports opts level setup.importArts (loadExts := true)

/-- For the judge: every constant of the imports, with none of their code run. -/
public def constants (host : Environment) (imports : Array Import) : IO Environment :=
  withImporting (importShared host imports {} .private {} (loadExts := false))

end Prove.Mappings
