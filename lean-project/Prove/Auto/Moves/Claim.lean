import Prove.Auto.Moves.Move

/-! Claims about a goal's variables as closed statements. -/

namespace Prove.Auto
open Lean Meta

/-- The variables of a claim in order of first use, so that one conjecture has one form. Types come first. -/
def variablesOf (premises : Array Expr) (conclusion : Expr) : MetaM (Array Expr) := do
  let rec visit (found : Array Expr) (e : Expr) : Nat → MetaM (Array Expr)
    | 0 => pure found
    | depth + 1 => (collectFVars {} e).fvarIds.foldlM (init := found) fun found x => do
      if found.contains (.fvar x) then return found
      return (← visit found (← instantiateMVars (← x.getType)) depth).push (.fvar x)
  let all ← (#[conclusion] ++ premises).foldlM (visit · · 5) #[]
  let (data, others) := (← all.mapM fun x => return (x, ← isData x)).partition (·.2)
  return (others ++ data).map (·.1)

def closeOver (premises : Array Expr) (conclusion : Expr) : MetaM Expr := do
  let body := premises.foldr (mkForall `h .default) conclusion
  instantiateMVars (← mkForallFVars (← variablesOf premises conclusion) body)

/-- A claim about the goal's variables and about `xs`, of which the goal needs the instance where `xs` are `values`. -/
def Conjecture.of (premises : Array Expr) (conclusion : Expr) (xs values : Array Expr := #[]) : MetaM Conjecture := do
  let data ← (← variablesOf premises conclusion).filterM isData
  return { statement := ← closeOver premises conclusion, arguments := some (data.map (·.replaceFVars xs values)) }

/-- Leaves out each of the items that `suffice` can do without, from the last to the first. -/
def fewest (items : Array Expr) (suffice : Array Expr → AutoM Bool) : AutoM (Array Expr) :=
  items.foldrM (init := items) fun item kept => do if ← suffice (kept.erase item) then return kept.erase item else return kept

/-- The forms in which a closed statement could be conjectured: an equation also reads from right to left. -/
def formsOf (statement : Expr) : MetaM (Array Expr) := forallTelescope statement fun xs conclusion => do
  let premises ← (← xs.filterM (isProof ·)).mapM (typeOf ·)
  let turned := if conclusion.isEq || conclusion.isAppOf ``Iff
    then #[mkApp2 conclusion.appFn!.appFn! conclusion.appArg! conclusion.appFn!.appArg!] else #[]
  (#[conclusion] ++ turned).mapM (closeOver premises ·)

end Prove.Auto
