import Prove.Base.Elaborate

/-! Holes that are not written as `sorry`: the calls of macros and elaborators that admit their goal. -/

namespace Prove
open Lean Elab

private def isAdmission (term : Expr) : Bool := term.consumeMData.isNonSyntheticSorry

private def admits : Info → Bool
  | .ofTermInfo term => isAdmission term.expr
  | .ofTacticInfo tactic => tactic.goalsBefore.any fun goal => (tactic.mctxAfter.eAssignment.find? goal).any isAdmission
  | _ => false

/-- What a macro expands to has the span of its call, so the innermost spans that admit a goal are the holes. -/
def Effect.hiddenHoles (effect : Effect) (command : Syntax) : Array Span :=
  let admitting := effect.collect fun _ info => if admits info then some (spanOf info.stx) else none
  if admitting.isEmpty then #[] else
  let isStep (stx : Syntax) :=
    [`term, `tactic].any fun name => (Parser.getParserCategory? effect.after.env name).any (·.kinds.contains stx.getKind)
  let steps := admitting.filter fun span => (pathTo span command).any fun stx => spanOf stx == span && isStep stx
  let written := (holesIn command).map spanOf
  let innermost := steps.filter fun span =>
    !written.any span.contains && steps.all fun other => other == span || !span.contains other
  innermost.toList.eraseDups.toArray

end Prove
