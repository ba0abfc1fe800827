import Lean

/-! Telling compound claims from plain ones. -/

namespace Prove
open Lean Meta

def isLogical (term : Expr) : Bool := term.isForall || [``Exists, ``And, ``Or, ``Not, ``Iff].any term.isAppOf

/-- Whether a library's definition stands for a quantified or compound claim, as `Function.Surjective` does. -/
def hidesLogic (name : Name) : MetaM Bool := do
  let some (.defnInfo info) := (← getEnv).find? name | return false
  lambdaTelescope info.value fun _ body => isProp body <&&> pure (isLogical body)

end Prove
