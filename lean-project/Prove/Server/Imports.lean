import Prove.Channel
import Prove.File.Document

/-! The imports that a process has loaded, and which files they serve. -/

namespace Prove
open Lean Elab

structure Imports where
  session : Session
  env : Environment
  /-- The tokens of each header that has been found to give `env`. -/
  headers : IO.Ref (Std.HashSet (Array String))

def setupOf (params : Json) : IO ModuleSetup :=
  return (← field (α := Option ModuleSetup) params "setup").getD defaultSetup

def Imports.boot (importer : Importer) (moduleLevel : OLeanLevel) (params : Json) : IO Imports := do
  let root : Option String ← field params "root"
  let env ← importFor importer moduleLevel (Text.of (← field params "header")) (← setupOf params)
  return { session := ← Session.new (root.map (⟨·⟩)), env, headers := ← IO.mkRef {} }

/-- The modules in the order in which `imports` would load them, as far as `env` knows their own imports. -/
private def loadOrder (env : Environment) (imports : Array Import) : Array Name :=
  let modules : Std.HashMap Name ModuleData :=
    (env.header.moduleNames.zip env.header.moduleData).foldl (fun all (name, data) => all.insert name data) {}
  let importsOf (name : Name) := (modules[name]?.elim #[] (·.imports)).map (·.module)
  reach (m := Id) (fun name => some name) importsOf (imports.map (·.module))

/--
Throws unless a file's own header would give this environment. Outside the module system it does if it loads the same
modules in the same order, however it names them.
-/
def Imports.requireFor (imports : Imports) (text : Text) : IO Unit := do
  let (header, _) ← parseHeader text
  if (← imports.headers.get).contains (tokens header) then return
  let loaded := imports.env.header
  let written (all : Array Import) := all.map fun one => (one.module, one.importAll, one.isExported, one.isMeta)
  let isSame := header.isModule == loaded.isModule && (written header.imports == written loaded.imports ||
    !header.isModule && loadOrder imports.env header.imports == loadOrder imports.env loaded.imports)
  unless isSame do throw (.userError "this process has loaded other imports")
  imports.headers.modify (·.insert (tokens header))

end Prove
