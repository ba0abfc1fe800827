import Prove.Goals.Holes
import Prove.Goals.Statement

/-!
In a long chain of `have`s, each hole has all the earlier ones as hypotheses. Printing them and reading them back for
every hole would take quadratic time. So a hole is stated without its chain, and each hypothesis by itself, once.
-/

namespace Prove
open Lean Meta

/-- Hypotheses in a row that nothing else in a statement depends on. -/
structure Chain where
  /-- How many binders come before them. -/
  start : Nat
  names : Array Name
  /-- Each as a statement, under the binders that come before the chain. -/
  claims : Array Expr
  /-- The statement without them. -/
  rest : Expr

/-- A shorter chain is not worth taking apart. -/
private def shortest := 8

private def longestChain (closed : Closed) : MetaM (Option Chain) :=
  forallBoundedTelescope closed.statement closed.binders fun variables body => do
    let types ← variables.mapM fun variable_ => inferType variable_
    let used := ((types.push body).foldl collectFVars {}).fvarSet
    let mut (start, size, current) := (0, 0, 0)
    for (variable_, index) in variables.zipIdx do
      let local_ ← variable_.fvarId!.getDecl
      let isLink := !used.contains local_.fvarId && !closed.exposed.contains local_.userName &&
        local_.binderInfo.isExplicit && (← isClass? local_.type).isNone && (← isProp local_.type)
      current := if isLink then current + 1 else 0
      if current > size then (start, size) := (index + 1 - current, current)
    if size < shortest then return none
    let (before, links) := (variables.extract 0 start, variables.extract start (start + size))
    return some {
      start, names := ← links.mapM (·.fvarId!.getUserName)
      claims := ← (types.extract start (start + size)).mapM fun type => mkForallFVars before type
      rest := ← mkForallFVars (before ++ variables.extract (start + size) variables.size) body }

/-- Whether a header reads the same with more hypotheses around: it has no proof that a tactic found, and no new matcher. -/
private def isPortable (state : State) (stated : Stated) : SessionM Bool :=
  pure (stated.statement.getUsedConstants.all state.env.contains) <&&> runMeta state do
    let found ← IO.mkRef false
    discard <| Meta.transform stated.statement (pre := fun term => do
      unless ← isProof term do return .continue
      if !term.isFVar && (← isClass? (← inferType term)).isNone then found.set true
      return .done term)
    return !(← found.get)

/-- Puts `links`, which have the same `start` binders in front as `rest`, behind those binders. -/
private def spliced (rest : Expr) (start : Nat) (links : Array (Name × Expr)) : MetaM Expr :=
  forallBoundedTelescope rest start fun before body => do
    let whole ← links.foldrM (init := body) fun (name, claim) after =>
      return .forallE name (← instantiateForall claim before) after .default
    mkForallFVars before whole

/-- A hole that was stated piece by piece. -/
structure Pieced extends Stated where
  /-- The hypotheses of the chain, each with its printed type. -/
  links : Array (Name × String)
  printed : String

/-- What has been stated for the holes of one declaration, by statement and number of binders. -/
abbrev Pieces := IO.Ref (Std.HashMap (Expr × Nat) (Option Stated))

/-- Like `stateAs`. None if the hole has no long chain, or if its pieces do not fit together. -/
def stateInPieces (pieces : Pieces) (id : Name) (closed : Closed) (home state : State) (opens : Array String) :
    OptionT SessionM Pieced := do
  let piece (statement : Expr) (binders : Nat) : OptionT SessionM Stated := OptionT.mk do
    if let some known := (← pieces.get)[(statement, binders)]? then return known
    let stated ← stateAs id statement binders home state opens
    let portable := if (← stated.mapM (isPortable state)) == some true then stated else none
    pieces.modify (·.insert (statement, binders) portable)
    return portable
  guard (closed.binders ≥ shortest)
  let chain ← OptionT.mk (runMeta home (longestChain closed))
  let binders := closed.binders - chain.names.size
  let rest ← piece chain.rest binders
  let claims ← chain.claims.mapM (piece · chain.start)
  let (before, after) := (rest.signature.binders.extract 0 chain.start, rest.signature.binders.extract chain.start binders)
  guard (claims.all fun claim => claim.signature.binders == before && claim.universes == rest.universes)
  let links := chain.names.zip (claims.map (·.signature.conclusion))
  -- A hypothesis would hide a constant or a variable of its name.
  let texts := (links.map (·.2) ++ after.map (·.type)).push rest.signature.conclusion
  let words := Std.HashSet.ofList <|
    ((" ".intercalate texts.toList).map fun char => if isIdRest char then char else ' ').splitOn " "
  guard (chain.names.all fun name => !words.contains (toString name))

  let named := links.map fun (name, type) => { name := spell state.env name, type : Binder }
  let signature : Signature :=
    { rest.signature with binders := before ++ named ++ after.modify 0 ({ · with joins := false }) }
  let whole := spliced rest.statement chain.start (chain.names.zip (claims.map (·.statement)))
  let statement ← OptionT.lift (runMeta state (liftM whole : Elab.TermElabM Expr))
  return { rest with
    signature, statement, links, env := state.env
    header := headerOf state opens id rest.universes signature
    printed := s!"∀{signature.bindings},\n  {signature.conclusion}" }

/-- The goal as the infoview prints it, but with the chain after the other hypotheses. -/
def Pieced.print (pieced : Pieced) (site : HoleSite) (state : State) : SessionM String :=
  site.run state fun goal => do
    let context := (← goal.getDecl).lctx
    let shortened := (pieced.links.filterMap (context.findFromUserName? ·.1)).foldl (·.erase ·.fvarId) context
    let bare ← mkFreshExprMVarAt shortened (← getLocalInstances) (← goal.getType) .syntheticOpaque (← goal.getTag)
    let lines := (toString (← ppGoal bare.mvarId!)).splitOn "\n"
    let isAbove (line : String) := !line.startsWith "⊢"
    let chain := pieced.links.toList.map fun (name, type) => s!"{name} : {type}"
    return "\n".intercalate (lines.takeWhile isAbove ++ chain ++ lines.dropWhile isAbove)

end Prove
