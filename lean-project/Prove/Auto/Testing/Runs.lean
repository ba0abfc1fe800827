import Prove.Auto.Testing.Truth

/-! Running a program on random inputs that meet the goal's hypotheses. -/

namespace Prove.Auto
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

def shuffled (items : Array α) : Array α :=
  (items.zipIdx.qsort fun (_, i) (_, j) => pick (hash i) 1000 < pick (hash j) 1000).map (·.1)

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

/-- The arguments of a closed call, and of the first few that follow from it. Of two in one branch, the first is followed. -/
def statesFrom (call : Expr) : AutoM (Array (Array Expr)) := do
  let function := call.getAppFn
  let parameters := (← getConstInfo (headName call)).levelParams
  let body := (← writtenBody (headName call)).instantiateLevelParams parameters function.constLevels!
  withLocalDeclD `loop (← inferType function) fun loop => do
    let body := body.replace fun e => if e.isConstOf (headName call) then some loop else none
    let mut (states, next) := (#[], mkAppN loop call.getAppArgs)
    while next.getAppFn == loop && states.size < 8 do
      checkSystem "loop"
      let arguments ← next.getAppArgs.mapM fun a => return (← evaluate (normalForm a)).getD a
      states := states.push arguments
      let branch ← evaluate (branchTaken (body.beta arguments))
      next := (branch.bind (·.find? fun t => t.getAppFn == loop && t.getAppNumArgs == arguments.size && !t.hasLooseBVars)).getD body
    return states

end Prove.Auto
