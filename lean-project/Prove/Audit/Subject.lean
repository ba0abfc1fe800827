import Prove.Audit.Claim
import Prove.Channel
import Prove.File.Method

/-! The theorems of a file, as the audit meets them. -/

namespace Prove.Audit
open Lean Meta

/-- A theorem of the file, with or without a hole. -/
structure Subject where
  name : String
  step : Step
  decl : Decl
  info : ConstantInfo
  hasSlots : Bool

def subjectsOf (file : File) : Array Subject :=
  let targets := Std.HashMap.ofList (file.targets.toList.map fun target => ((target.step, target.index), target))
  file.document.steps.zipIdx.flatMap fun (step, position) => step.decls.zipIdx.filterMap fun (decl, index) => do
    let target := targets[(position, index)]?.filter (!·.isStray)
    let info ← (step.after.env.find? (← step.closed[index]?)).filter (!·.type.hasSyntheticSorry)
    guard (target.elim decl.isTheorem (·.kind == .theorem))
    let name := target.elim (spell step.after.env (userName info.name)) (·.name)
    return { name, step, decl, info, hasSlots := target.any (!·.slots.isEmpty) }

def Subject.run (subject : Subject) (action : Claim → AuditM α) (isGlance := false) : SessionM α := do
  let { step, decl, info, hasSlots, .. } := subject
  let isTheUsers := (← read).owns step.after.env
  runMeta (← withOpens step.after step.opens) <| withTheReader Core.Context ({ · with maxHeartbeats := 0 }) <|
    Elab.withEnableInfoTree false <| withoutExporting do
      (action (← Claim.of info (tokens decl.attributes) hasSlots)).run { isTheUsers, isGlance }

def subjectNamed (file : File) (params : Json) : GateM Subject := do
  let name : String ← field params "theorem"
  (subjectsOf file).find? (·.name == name) |>.getDM (refuse s!"no theorem is named {name}")

end Prove.Audit
