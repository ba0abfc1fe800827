import Prove.Auto.Programs.Candidates

/-! Running a program on random inputs, to drop the candidates that are false. -/

namespace Prove.Auto.Programs
open Lean Meta

/-- Values for variables and hypotheses. They go by name, since tactics give a variable a new identity. -/
abbrev Point := List (Name × Expr)

private partial def Point.putIn (point : Point) (context : LocalContext) (e : Expr) : Expr :=
  e.replace fun t => do
    let declaration ← context.find? (← t.fvarId?)
    declaration.value?.map (point.putIn context) <|> point.lookup declaration.userName

def Point.put (point : Point) (e : Expr) : MetaM Expr := return substitute (point.putIn (← getLCtx) e) #[] #[]

def Point.with (point : Point) (xs values : Array Expr) : MetaM Point :=
  return ((← xs.mapM (·.fvarId!.getUserName)).zip values).toList ++ point

/-- The characters, or the numbers, at which the user's definitions may change their behaviour. -/
private def literalsOf (type : Expr) : AutoM (Array Expr) := do
  let terms := subterms (← (← read).definitions.mapM (writtenBody ·))
  if type.isConstOf ``Char then return terms.filter (·.isCharLit)
  return (terms.filter fun t => t.nat?.any (fun n => 2 < n && n < 200) && t.getArg! 0 == type)

/-- Sequences are longer here than among the usual samples, often as long as each other, and at times sorted. -/
private partial def randomValue (type : Expr) (seed : UInt64) (length : Nat) : OptionT AutoM Expr := do
  let type ← whnfR type
  let choose (samples : Array Expr) (seed : UInt64) (reach : Nat) : OptionT AutoM Expr := .mk (pure samples[pick seed (min samples.size reach)]?)
  let isAtom (type : Expr) := isNumberType type || type.isConstOf ``Char
  if type.isConstOf ``String then
    return ← .mk (evaluate do normalForm (mkApp (mkConst ``String.ofList) (← (← (randomValue (toTypeExpr (List Char)) seed length).run).getM)))
  let some element := type.app1? ``Array <|> type.app1? ``List
    | if isAtom type then choose (← samplesOf type) seed (if pick (seed + 1) 4 == 0 then 30 else 5)
      else if type.isForall then choose (← samplesOf type) seed 12 else .mk (randomOf type length seed)
  let length := if pick seed 3 == 0 then pick (seed + 1) 5 else length
  let literals ← if isAtom element && pick (seed + 3) 4 > 0 then literalsOf element else pure #[]
  let values ← (List.range length).mapM fun index => do
    let seed' := mixHash seed (hash index)
    unless isAtom element do return ← .mk (randomOf element (pick (seed' + 1) 4) seed')
    choose (literals ++ (← samplesOf element)) seed' (literals.size + if literals.isEmpty then 2 + pick (seed + 2) 6 else 1 + pick (seed + 2) 3)
  let values := if pick (seed + 4) 5 == 0 then values.mergeSort (·.int?.getD 0 ≤ ·.int?.getD 0) else values
  if type.isAppOf ``Array then mkArrayLit element values else mkListLit element values

/-- Checks the hypotheses that a point settles. With a `seed`, it first draws the values that the point lacks. -/
private def completed (context : Array Expr) (point : Point) (seed : Option Nat) : OptionT AutoM Point :=
  context.foldlM (init := point) fun point x => do
    let name ← x.fvarId!.getUserName
    let type ← point.put (← typeOf x)
    if ← isProof x then
      guard (← pure (type.hasFVar || seed.isNone && type.isForall) <||> return (← truthOf type) ≥ 0)
      return (name, mkApp (mkConst ``lcProof) type) :: point
    let some seed := seed.filter fun _ => !type.hasFVar | return point
    -- At some points, all sequences of one type begin alike.
    let own := if seed % 5 == 0 && !isNumberType type then hash seed else hash (seed, name)
    let value ← liftM (m := AutoM) (randomValue type own (1 + pick (hash seed) 5)).run
    return value.elim point fun value => (name, value) :: point

private def shuffled (points : Array Point) : Array Point :=
  (points.zipIdx.qsort fun (_, i) (_, j) => pick (hash i) 1000 < pick (hash j) 1000).map (·.1)

private def mostPoints := 40

/-- Points at which a loop starts: those of `known` that lead here, or else random ones. `context` are the goal's locals. -/
def startingPoints (known : Array Point) (context : Array Expr) (loop : Expr) : AutoM (Array Point) := do
  prepareReduction
  let mut points := #[]
  let settles (point : Point) : MetaM Bool := return !(← point.put loop).hasFVar
  for point in shuffled known do
    if points.size < mostPoints then points := points ++ (← (← (completed context point none).run).toArray.filterM (settles ·))
  -- What a loop keeps on any input is better than nothing, where chance meets the hypotheses too seldom.
  for context in [context, ← context.filterM (not <$> isProof ·)] do
    unless points.isEmpty do return points
    let start ← IO.getNumHeartbeats
    for seed in [0:300] do
      if points.size ≥ mostPoints || (← IO.getNumHeartbeats) > start + 4000 * 1000 then break
      points := points ++ (← (← (completed context [] seed).run).toArray.filterM (settles ·))
  return points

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
  -- One that is slow to test gets fewer states.
  let holds (p : Expr) : AutoM Bool := do
    let start ← IO.getNumHeartbeats
    states.allM fun state => (· > start + 1000 * 1000) <$> IO.getNumHeartbeats <||> holdsAt state p
  let valuesOf (e : Expr) := (states.mapM (m := OptionT AutoM) fun state => .mk (evaluate do number (← state.put e))).run
  let held ← traced { kind := .propose, rule := ruleName, text := "trials" } do (← loop.candidates holds valuesOf).filterM holds
  traced { kind := .propose, rule := ruleName, text := "selection" } do independent given (← held.filterM readsBack)

end Prove.Auto.Programs
