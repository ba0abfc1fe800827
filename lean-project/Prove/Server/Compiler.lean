import Prove.Compile
import Prove.File.Outline
import Prove.Server.Imports

/-!
Serves the judge's compiles. The process loads the imports, and then runs no text of any file: each compile takes place
in a copy of it, which ends with that compile.
-/

namespace Prove
open Lean

/-- Returns true in a copy of this process, and false in the process itself once the copy has exited without a fault. -/
abbrev Fork := IO Bool

/-- A tenth of what a run gives to the proofs of the audit. -/
private def auditSeconds : JsonNumber := 0.1

private def runJob (imports : Imports) (methods : List FileMethod) (job : Job) (text : Text) : IO Unit := ReaderT.run (r := imports.session) do
  let original ← Document.load imports.env text (job.setup.getD defaultSetup)
  if job.outline then job.write "outline.json" (← (← File.of original).outline methods auditSeconds)
  job.write "claims.json" (← claimsOf job original)

/-- With no `fork?`, the process compiles one solution itself, and refuses any more. -/
def serveCompiles (importer : Importer) (methods : List FileMethod) (fork? : Option Fork) : IO Unit := do
  let clean : IO.Ref (Option Imports) ← IO.mkRef none
  listenOnOneThread fun method params _ => do
    if method == "boot" then
      clean.set (some (← Imports.boot importer .exported params))
      return Json.mkObj []
    let some imports ← clean.get | throw (.userError "no imports are loaded that are still unused")
    let job : Job ← IO.ofExcept (fromJson? params)
    let text := Text.of job.original job.path
    imports.requireFor (if job.baseline.isSome then .of job.solution else text)
    match fork? with
    | none => clean.set none; runJob imports methods job text
    | some fork =>
      if ← fork then
        match ← (runJob imports methods job text).toBaseIO with
        | .ok _ => exitNow
        | .error error => try IO.eprintln error finally IO.Process.exit (α := Unit) 1
    return .null

end Prove
