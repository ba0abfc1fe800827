import Prove.Auto.Moves.Move

/-! Bounded statements about unknown functions, such as colourings: finitely many instances settle them. -/

namespace Prove.Auto
open Lean Meta

private def mostTuples := 200

/-- A quantified statement at one tuple, without the conditions that the tuple meets. -/
private structure Instance where
  tuple : Array Expr
  claim : Expr
  /-- The values of unknown functions in it, with their arguments evaluated. -/
  points : Array Expr
  deriving Inhabited

private def Instance.of (tuple : Array Expr) (claim : Expr) : AutoM Instance := do
  let calls := (subterms #[claim]).filter fun t => t.isApp && t.getAppFn.isFVar && !t.hasLooseBVars
  let points ← calls.mapM fun t => return mkAppN t.getAppFn (← t.getAppArgs.mapM fun a => normalForm a <|> pure a)
  return { tuple, claim := claim.replace fun t => (calls.idxOf? t).map (points[·]!), points := distinct points }

/-- Each next instance is one that brings in the fewest new points, so that a backtracking search fails early. -/
private def ordered (instances : Array Instance) : Array Instance := Id.run do
  let mut (rest, done, seen) := (instances, #[], (#[] : Array Expr))
  while !rest.isEmpty do
    let news := rest.map (·.points.countP (!seen.contains ·))
    let index := news.idxOf (news.foldl min news[0]!)
    (rest, done, seen) := (rest.eraseIdxIfInBounds index, done.push rest[index]!, seen ++ rest[index]!.points)
  return done

/-- That no tuple meets all the conditions, at each tuple that meets those without an unknown, if they are few. -/
private def instancesOf (unknowns xs conditions : Array Expr) : AutoM (Array Instance) := do
  let (others, guards) := conditions.partition fun condition => unknowns.any (mentions condition)
  let bounded := !guards.isEmpty || (← xs.allM fun x => do isSmallType (← typeOf x))
  unless bounded && !others.isEmpty do return #[]
  let tuples := (← solutions xs guards 3000 (wanted := mostTuples)).found.map (·.1)
  if tuples.size ≥ mostTuples then return #[]
  let claim := match others with
    | #[.app (.const ``Not _) claim] => claim
    | _ => mkNot (mkAndN others.toList)
  ordered <$> tuples.mapM fun tuple => Instance.of tuple (claim.replaceFVars xs tuple)

/-- The instances of `∀ …` or of `¬ ∃ …`. -/
private def instancesIn (unknowns : Array Expr) (p : Expr) : AutoM (Array Instance) := do
  if let some claim := p.not? then return ← existsTelescope claim (instancesOf unknowns)
  forallTelescope p fun xs body => do
    let (proofs, variables) := (← xs.mapM fun x => return (x, ← isProof x)).partition (·.2)
    let premises ← proofs.mapM (typeOf ·.1)
    if variables.isEmpty then return #[]
    instancesOf unknowns (variables.map (·.1)) ((premises.flatMap conjuncts).push (mkNot body))

/-- Values at the points that make all the instances true. -/
private partial def model (colours : Array Expr) (points values : Array Expr) :
    List Instance → AutoM (Option (Array Expr × Array Expr))
  | [] => return some (points, values)
  | instances@(first :: rest) => do
    checkSystem "model"
    if let some point := first.points.find? (!points.contains ·) then
      return ← colours.findSomeM? fun colour => model colours (points.push point) (values.push colour) instances
    if (← truthOf (first.claim.replace fun t => (points.idxOf? t).map (values[·]!))) ≤ 0 then return none
    model colours points values rest

/--
The lines that say that the instances contradict each other whatever the functions' values, and their arguments.
Each instance comes straight after the last value that it needs, so that `decide` is a backtracking search.
-/
private partial def contradiction (proof : Instance → MetaM String) (points values : Array Expr) :
    List Instance → AutoM (List String × List String)
  | [] => return (["False"], [])
  | instances@(first :: rest) => do
    if let some point := first.points.find? (!points.contains ·) then
      guard (← isSmallType (← typeOf point))
      return ← withLocalDeclD (← freshName "v") (← typeOf point) fun v => do
        let (statement, arguments) ← contradiction proof (points.push point) (values.push v) instances
        return (s!"∀ {← termText v} : {← termText (← typeOf v)}," :: statement, (← argumentText point) :: arguments)
    let claim := first.claim.replace fun t => (points.idxOf? t).map (values[·]!)
    let (statement, arguments) ← contradiction proof points values rest
    return (s!"{← argumentText claim} →" :: statement, s!"(by simpa +decide using {← proof first})" :: arguments)

/-- Goes on from these instances of the hypothesis `h`: by evaluation, or else by keeping only them. -/
private def fromInstances (opening h : String) (statement : Expr) (instances : Array Instance) :
    AutoM (Array Move) := do
  if instances.isEmpty then return #[]
  let proof (item : Instance) : MetaM String := do
    -- A premise may stand between two variables.
    let mut (text, rest, type) := (h, item.tuple.toList, statement)
    while !rest.isEmpty do
      if type.isArrow then (text, type) := (s!"{text} (by decide)", type.bindingBody!)
      else
        (text, rest) := (s!"{text} {← argumentText rest.head!}", rest.tail)
        if type.isForall then type := type.bindingBody!
    return text
  let kept := s!"{opening}{joined "\n" (← instances.mapM fun item => return s!"have := {← proof item}")}\nclear {h}"
  let some (lines, arguments) ← bounded 5000 (contradiction proof #[] #[] instances.toList) | return #[.plain kept 0]
  -- The kernel is slow, so it gets only a search that has been seen to end.
  let colours ← (instances.flatMap (·.points))[0]?.toArray.flatMapM fun point => do samplesOf (← typeOf point)
  let some none ← bounded 6000 (model colours #[] #[] instances.toList) | return #[.plain kept 1]
  let decide := "set_option synthInstance.maxSize 4000 in\n  set_option maxRecDepth 4000 in\n  decide +kernel"
  let key := s!"have key :\n    {"\n    ".intercalate lines} := by\n  {decide}"
  return #[.plain s!"{opening}{key}\nexact (key\n  {"\n  ".intercalate arguments}).elim" 0, .plain kept 2]

def instantiation : Rule where
  name := `instantiation
  guide := .tests
  moves goal := do
    let target ← targetOf goal
    let unknowns ← dataVariables
    unless ← unknowns.anyM fun x => return (← typeOf x).isForall do return #[]
    if target.isAppOf ``Exists then
      let h := toString (← freshName "h")
      let opening := s!"apply Classical.byContradiction\nintro {h}\nsimp only [not_exists] at {h}\n"
      return ← fromInstances opening h target (← instancesIn unknowns (mkNot target))
    if ← (subterms (← formulas goal)).anyM isRecursiveCall then return #[]
    (← hypotheses).flatMapM fun h => do
      let type ← typeOf h
      if type.isForall then fromInstances "" (← termText h) type (← instancesIn unknowns type) else return #[]

/-- A witness for `∃ c, …`, where `c` is a function with few values. -/
def colouring : Rule where
  name := `colouring
  moves goal := do
    let some (type, body) := (← targetOf goal).app2? ``Exists | return #[]
    unless type.isForall && !body.hasFVar && (← isSmallType type.getForallBody) do return #[]
    let colours ← samplesOf type.getForallBody
    withLocalDeclD `c type fun c => do
      let instances ← (conjuncts (body.beta #[c])).flatMapM fun p => do
        let p ← if (← read).definitions.contains (headName p) then unfoldDefinition p else pure p
        if p.isForall || p.isAppOf ``Not then instancesIn #[c] p else return #[← Instance.of #[] p]
      let some (points, values) ← model colours #[] #[] (ordered instances).toList | return #[]
      let tuple (parts : Array String) := if parts.size == 1 then parts[0]! else s!"({joined ", " parts})"
      let names := #["i", "j", "k", "l"].extract 0 type.getForallArity
      let branches ← (colours.extract 1).mapM fun colour => do
        let own ← ((points.zip values).filter (·.2 == colour)).mapM fun (point, _) =>
          tuple <$> point.getAppArgs.mapM (termText ·)
        return s!"if {tuple names} ∈ [{joined ", " own}] then {← termText colour} else "
      let function := s!"fun {joined " " names} => {String.join branches.toList}{← termText colours[0]!}"
      return if points.isEmpty then #[] else #[.plain s!"refine ⟨{function}, ?_⟩" 0]

end Prove.Auto
