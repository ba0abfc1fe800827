import Prove.Auto.Lemmas.Invariant
import Prove.Auto.Programs.Candidates

/-! Running a loop on random inputs, to drop the candidates that are false. -/

namespace Prove.Auto.Programs
open Lean Meta

private def wantedRuns := 8

/-- Sequences are longer here than among the usual samples, and often as long as each other. -/
private def randomValue (type : Expr) (seed : UInt64) (length : Nat) : OptionT AutoM Expr := do
  let type ← whnfR type
  let choose (type : Expr) (seed : UInt64) (reach : Nat) : OptionT AutoM Expr := do
    let samples ← samplesOf type
    .mk (pure samples[pick seed (min samples.size reach)]?)
  let some element := type.app1? ``Array <|> type.app1? ``List | choose type seed (if type.isForall then 12 else 5)
  let length := if pick seed 3 == 0 then pick (seed + 1) 5 else length
  let values ← (List.range length).mapM fun index => choose element (mixHash seed (hash index)) (3 + pick (seed + 2) 3)
  if type.isAppOf ``Array then mkArrayLit element values else mkListLit element values

private def randomPoint (context : Array Expr) (seed : Nat) : OptionT AutoM (Array Expr) :=
  context.foldlM (init := #[]) fun point x => do
    let type := substitute (← typeOf x) context point
    unless ← isProp type do return point.push (← randomValue type (hash (seed, point.size)) (1 + pick (hash seed) 4))
    guard ((← truthOf type) ≥ 0)
    return point.push (mkApp (mkConst ``lcProof) type)

private def readsBack (p : Expr) : AutoM Bool :=
  (·.getD false) <$> sandboxed (bounded 500 do isDefEq (← elaborate (← termText p)) p)

/-- `statesAt` gives the states of one run, with the function that puts its inputs in. -/
def survivors (loop : Loop) (context : Array Expr) (statesAt : (Expr → Expr) → AutoM (Array (Array Expr))) :
    AutoM (Array Expr) := do
  prepareReduction
  let mut runs := #[]
  for seed in [0:150] do
    if runs.size ≥ wantedRuns || (← expired) then break
    let some point ← (randomPoint context seed).run | continue
    let states ← statesAt (substitute · context point)
    if states.size > 1 || seed % 4 == 0 then runs := runs.push (states.map (point ++ ·))
  let states := runs.flatten.reverse
  if states.isEmpty then return #[]
  let held ← (← loop.candidates).filterM fun p =>
    (states.allM fun state => return (← truthOf (substitute p (context ++ loop.state) state)) > 0) <&&> readsBack p
  -- One that follows from those before it only burdens the proof.
  held.foldlM (init := #[]) fun kept p => do
    let isArithmetic := (comparison? p).isSome
    let premises := if isArithmetic then kept.filter (comparison? · |>.isSome) else kept
    let tactics := if isArithmetic then "intros; omega" else "grind"
    return if ← proves tactics (← mkArrowN premises p) 500 then kept else kept.push p

end Prove.Auto.Programs
