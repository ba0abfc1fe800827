import Lean

/-! How a process gets the environment of a file's imports. -/

namespace Prove
open Lean

/--
Loads a file's imports with their extensions, shared libraries and plugins. `host` is the environment that this process
was started with. Nothing of it shows in the result.
-/
abbrev Importer :=
  (host : Environment) → (imports : Array Import) → (opts : Options) → (isModule : Bool) → (setup : ModuleSetup) →
    IO Environment

/-- Takes our build, which comes first, off the search path: the user may have a library named `Prove` too. -/
def hideOwnModules : IO Unit := searchPathRef.modify (·.drop 1)

/-- How much of each import a file sees. -/
def Importer.level (isModule : Bool) : OLeanLevel :=
  if isModule then .exported else .private

/-- Lean's own import. It copies to the heap each module that `host` has mapped already. -/
def Importer.plain : Importer := fun _ imports opts isModule setup => do
  setup.dynlibs.forM loadDynlib
  unsafe enableInitializersExecution
  importModules imports opts (plugins := setup.plugins) (leakEnv := true) (loadExts := true)
    (level := Importer.level isModule) (arts := setup.importArts)

end Prove
