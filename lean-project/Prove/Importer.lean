import Lean

/-! How a process gets the environment of a file's imports. -/

namespace Prove
open Lean

/-- Loads a file's imports with their extensions, shared libraries and plugins. -/
abbrev Importer :=
  (imports : Array Import) → (opts : Options) → (level : OLeanLevel) → (setup : ModuleSetup) → IO Environment

/-- Takes our build, which comes first, off the search path: the user may have a library named `Prove` too. -/
def hideOwnModules : IO Unit := searchPathRef.modify (·.drop 1)

/-- Lean's own import. It copies to the heap each module that this process has mapped already. -/
def Importer.plain : Importer := fun imports opts level setup => do
  setup.dynlibs.forM loadDynlib
  unsafe enableInitializersExecution
  importModules imports opts (plugins := setup.plugins) (leakEnv := true) (loadExts := true)
    (level := level) (arts := setup.importArts)

end Prove
