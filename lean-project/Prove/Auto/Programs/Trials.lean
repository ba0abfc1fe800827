import Prove.Auto.Programs.Candidates

/-! Dropping the candidates that fail in trial runs, or that follow from others. -/

namespace Prove.Auto.Programs
open Lean Meta

def holdsAt (point : Point) (p : Expr) : AutoM Bool :=
  withReader ({ · with innerFuel := 25 }) do return (← truthOf (← point.put p)) > 0

private def readsBack (p : Expr) : AutoM Bool :=
  (·.getD false) <$> sandboxed (bounded 500 do
    let again ← elaborate (← termText p)
    pure !again.hasExprMVar <&&> isDefEq again p)

/-- The premises and the conclusion of a universal statement at these values. -/
private partial def instanceAt (values : List Expr) (premises : Array Expr) (p : Expr) : MetaM (Option (Array Expr × Expr)) := do
  let .forallE _ domain body _ := p | return some (premises, p)
  if ← isProp domain then return ← instanceAt values (premises.push domain) (body.instantiate1 (mkApp (mkConst ``lcProof) domain))
  let value :: values := values | return none
  if (← typeOf value) == domain then instanceAt values premises (body.instantiate1 value) else return none

/-- Whether the claim is `known` but for its premises, and those of `known` follow from them and from the `bounds`. -/
private def widens (bounds : Array Expr) (claim known : Expr) : AutoM Bool := forallTelescope claim fun xs conclusion => do
  let some (premises, other) ← instanceAt (← xs.filterM (isData ·)).toList #[] known | return false
  withReducible (isDefEq other conclusion) <&&> do proves "intros; omega" (← mkArrowN bounds (mkAndN premises.toList)) 200

/-- Without the claims that follow from the `given` facts and from earlier claims. They would only burden the proof. -/
private def independent (given claims : Array Expr) : AutoM (Array Expr) := do
  -- The instances of the goal's own hypotheses would use up the time.
  let universal ← (← hypotheses).filterM fun h => return (← typeOf h).isForall
  withLCtx' (universal.foldl (·.erase ·.fvarId!) (← getLCtx)) <| claims.foldlM (init := #[]) fun kept p => do
    let bounds := (given ++ kept).filter (comparison? · |>.isSome)
    let follows ← if (comparison? p).isSome then proves "intros; omega" (← mkArrowN bounds p) 200
      else kept.anyM (widens bounds p) <||> do proves "grind" (← mkArrowN (given ++ kept) p) 400
    return if follows then kept else kept.push p

/-- The candidates that hold in every state of the runs. -/
def survivors (loop : Loop) (given : Array Expr) (runs : Array (Array Point)) : AutoM (Array Expr) := do
  let byLength := runs.insertionSort (·.size > ·.size)
  let chosen := byLength.zipIdx.filter fun (_, rank) => rank < 10 || rank % 4 == 0
  let states := shuffled (chosen.flatMap (·.1))
  if states.isEmpty then return #[]
  let deadline := (← IO.monoMsNow) + (← remainingMs) / 3
  -- One that is slow to test gets fewer states. Those that come too late are dropped, so that a proof still has time.
  let holds (p : Expr) : AutoM Bool := (· < deadline) <$> IO.monoMsNow <&&> do
    let start ← IO.getNumHeartbeats
    states.allM fun state => (· > start + 1000 * 1000) <$> IO.getNumHeartbeats <||> holdsAt state p
  let valuesOf (e : Expr) := (states.mapM (m := OptionT AutoM) fun state => .mk (evaluate do number (← state.put e))).run
  let held ← traced { kind := .propose, rule := ruleName, text := "trials" } do (← loop.candidates holds valuesOf).filterM holds
  traced { kind := .propose, rule := ruleName, text := "selection" } do independent given (← held.filterM readsBack)

end Prove.Auto.Programs
