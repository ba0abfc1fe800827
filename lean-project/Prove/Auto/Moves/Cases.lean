import Prove.Auto.Moves.Bundles
import Prove.Auto.Moves.Folding

/-! Case analysis on data. -/

namespace Prove.Auto
open Lean Meta

/-- Its constructors say nothing that a proof could use. -/
private def isOpaque (type : Expr) : MetaM Bool :=
  return (← libraryOf (headName type)) == some `Mathlib
    || [``Int, `Rat, ``String, ``Char, ``Array, ``BitVec, ``UInt8, ``UInt16, ``UInt32, ``UInt64].any type.isAppOf

/--
What keeps a call from being evaluated, with the cost of a split on it. A partly matched call is likelier,
and so is a variable that an induction has generalised.
-/
private def obstacles (inductionHypotheses : Array Expr) (call : Expr) : AutoM (Array (Expr × Nat)) := do
  unless call.isApp && call.getAppFn.isConst && !call.hasLooseBVars && (operation? call).isNone do return #[]
  let own := (← read).definitions.contains (headName call)
  unless (own || (← isRecursiveDefinition (headName call))) && (← hasPatterns (headName call)) do return #[]
  let arguments ← inspectedArguments call
  let begun ← arguments.anyM fun a => isConstructorApp a <||> pure (operation? a matches some (.add, _, _))
  let blocked ← (← arguments.flatMapM (blockers ·)).filterM fun t => do
    let type ← whnfR (← typeOf t)
    return (isNumberType type || !(← isOpaque type)) && (← isInductiveType type)
  -- The tail of a list can wait while another argument is not matched at all.
  let blocked := if blocked.any arguments.contains then blocked.filter arguments.contains else blocked
  let (onVariable, onTerm) := if begun then (0, 1) else (2, 4)
  let fuels ← blocked.filterM fun t => return !t.isFVar && isNatType (← typeOf t) || arguments.contains t && call.getAppArgs.count t > 1
  let general := inductionHypotheses.filter (·.getUsedConstants.contains (headName call))
  return blocked.map fun t =>
    let isGeneralized := own && t.isFVar && !general.isEmpty && !general.any (mentions · t)
    (t, if isGeneralized then 0 else if own && fuels.contains t then min onVariable 1 else (if t.isFVar then onVariable else onTerm) + (!own && !(begun && t.isFVar)).toNat)

/-- Splits on a variable or on a term that blocks a call, or along the patterns of a definition. -/
def caseAnalysis : Rule where
  name := `caseAnalysis
  moves goal := do
    let formulas ← formulas goal
    let finite ← (← dataVariables).filterM fun x => do
      let type ← whnfR (← typeOf x)
      return (← inductiveOf? type).any (!·.isRec) && !(← isOpaque type) && formulas.any (mentions · x)
    let inspected ← (← inspectedVariables goal).filterM fun x => do not <$> isOpaque (← typeOf x)
    let ranked := ((← derivations).map (·, 1) ++ (← (subterms formulas).flatMapM (obstacles ((formulas.extract 1).filter (·.isForall)))) ++ finite.map (·, 1)
      ++ inspected.map (·, 3)).insertionSort (·.2 < ·.2)
    let mut moves ← ((distinct (ranked.map (·.1))).extract 0 5).mapM fun t => do
      let h ← freshName "h"
      let equation := if t.isFVar then "" else s!"{h} : "
      return .cases s!"cases {equation}{← termText t}" ((ranked.toList.lookup t).getD 0)
    -- Few rules can have given a fact about a constructor.
    for h in ← ownDerivations do
      if ← (← typeOf h).getAppArgs.anyM (isConstructorApp ·) then
        let split := s!"cases {← termText h}"
        -- `cases` fails where it cannot compare an index with that of a rule, such as `[]` with `s ++ t`.
        let fails := (← sandboxed (bounded 500 (runTactics goal split))).isNone
        let opening ← if fails then (·.2) <$> namingIndices h else pure ""
        moves := #[.rewriting (opening ++ split) 0] ++ moves
    let matched := (← discriminants goal).filter finite.contains
    let switches ← finite.filterM fun x => return matched.contains x || (← typeOf x).isConstOf ``Bool
    let count ← switches.foldlM (init := 1) fun count x => return count * (← inductiveOf? (← whnfR (← typeOf x))).elim 1 (·.numCtors)
    if switches.size + matched.size ≥ 2 && count ≤ 16 then
      let text := joined " <;> " (← switches.mapM fun x => return s!"cases {← termText x}")
      moves := #[.rewriting text matched.isEmpty.toNat] ++ moves
    let definitions := (← read).definitions
    for name in distinct (((subterms #[formulas[0]!]).filter (·.hasFVar)).map headName) |>.filter definitions.contains do
      let text ← nameText name
      if !(← hasPatterns name) then moves := moves.push (.plain s!"rw [{text}]" 3)
      else if !(← isRecursiveDefinition name) then moves := moves.push (.rewriting s!"unfold {text}\nsplit" 0)
    return moves

end Prove.Auto
