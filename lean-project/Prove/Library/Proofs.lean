module
public import Lean.Environment
import all Lean.CompactedRegion

/-! A `module` sees no proof of its imports, though Lean has mapped the files that hold them. This needs a private field. -/

namespace Prove.Library
open Lean

/-- The constants of an imported module, with their proofs. Empty if it has no private part that is mapped. -/
public def privateConstants (env : Environment) (module : Name) : IO (Array ConstantInfo) := do
  let path := (← findOLean module).addExtension "private"
  let some region := env.header.regions.find? (·.filePath == path) | return #[]
  return (unsafe (unsafeCast region.root : ModuleData)).constants

end Prove.Library
