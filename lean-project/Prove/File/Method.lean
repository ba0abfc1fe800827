import Prove.File.Place

namespace Prove
open Lean

/-- An optional module's method that is about a whole file, which need have no targets. -/
structure FileMethod where
  name : String
  run : File → Json → GateM Json

end Prove
