import Prove.Audit.Corners

/-! Visiting every part of a statement, and of the definitions under it, with what is known there in the local context. -/

namespace Prove.Audit
open Lean Meta

structure Finding where
  kind : String
  message : String
  certain := false
  deriving BEq, ToJson

structure Site where
  /-- The definitions that were unfolded on the way, the innermost first. -/
  inside : List Name := []
  /-- The variables that tend to a limit, so that their first values do not matter. -/
  limits : List Expr := []
  /-- Whether values are being picked, as in an `∃` or a set. Then one that fails a condition does no harm. -/
  isPicking := false
  /-- The variables that are picked, and the members of those. -/
  picked : List Expr := []
  /-- Whether it is in a hypothesis. -/
  isAssumed := false
  /-- The outermost comparison that it is a part of. -/
  comparison : Option Expr := none

def Site.describe (site : Site) : String :=
  site.inside.head?.elim "" fun name => s!" in `{(userName name).componentsRev.head!}`"

def Site.isInLimit (site : Site) (term : Expr) : Bool := site.limits.any (term.containsFVar ·.fvarId!)

def Site.isPicked (site : Site) (term : Expr) : Bool := site.picked.any (term.containsFVar ·.fvarId!)

private def deepestDefinition := 3

private def assuming (facts : List Expr) (action : AuditM Unit) : AuditM Unit :=
  facts.foldr (fun fact action => withLocalDeclD `h fact fun _ => action) action

/-- A definition of the statement's own library. Those of another are as well tried as Mathlib's. -/
private def isNearby (name : Name) : AuditM Bool := do
  let env ← getEnv
  let module := (env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!)
  pure (module.all (·.getRoot == env.mainModule.getRoot)) <&&> (·.isSome) <$> definitionOf? name <&&>
    not <$> isRecursiveDefinition name

/-- Whether the function asks only how its argument, a series or a set of numbers, behaves in the long run. -/
private def ignoresFirstValues (name : Name) : Bool :=
  [`tsum, `tprod, `Summable, `HasSum, `Multipliable, `Set.Finite, `Set.Infinite].contains name ||
    ((toString name).splitOn "Density").length > 1

variable (visit : Site → Expr → AuditM Unit) (matters : Expr → Bool)

mutual

partial def walk (site : Site) (term : Expr) : AuditM Unit := do
  let term := term.consumeMData.headBeta
  if ← pure (!matters term) <||> isSpent <||> isProof term then return
  let site := if site.comparison.isNone && (compared? term).isSome then { site with comparison := term } else site
  visit site term
  match term with
  | .forallE .. => forallTelescope term fun xs body => do
    for x in xs do walk { site with isPicking := true, isAssumed := true } (← inferType x)
    walk { site with isPicking := false } body
  | .lam .. => lambdaTelescope term fun _ body => walk site body
  | .letE _ _ value body _ => walk site (body.instantiate1 value)
  | .proj _ _ inner => walk site inner
  | mkApp2 (.const ``And _) .. =>
    let parts := conjuncts term
    for part in parts do assuming (if site.isPicking then parts else parts.erase part) (walk site part)
  | mkApp2 (.const ``Or _) a b =>
    assuming [mkNot b] (walk site a)
    assuming [mkNot a] (walk site b)
  | mkApp5 (.const ``ite _) _ condition _ a b =>
    walk site condition
    assuming [condition] (walk site a)
    assuming [mkNot condition] (walk site b)
  | _ => walkApplication site term

/-- A function beside a filter is in a limit, and one beside a collection ranges over its members. -/
private partial def walkArgument (site : Site) (head : Name) (siblings : Array Expr) (argument : Expr) : AuditM Unit := do
  let isSet := isSetBuilder argument
  let function := if isSet then argument.appArg! else argument
  let .forallE _ domain _ _ ← instantiateMVars (← inferType function) | walk site argument
  let over (kinds : List Name) := siblings.findM? fun sibling => do
    let type ← instantiateMVars (← inferType sibling)
    return sibling != argument && kinds.any (type.isAppOfArity · 1) && type.appArg! == domain
  let isInLimit := (← over [`Filter]).isSome || ignoresFirstValues head && isNumber domain
  unless function.isLambda || isInLimit do return ← walk site argument
  let collection ← if isSet then pure none else over [`Finset, ``List, ``Array, `Multiset, `Set]
  withLocalDeclD (if function.isLambda then function.bindingName! else `n) domain fun x => do
    let membership ← (do bounded 2000 (mkAppM ``Membership.mem #[← OptionT.mk (pure collection), x]) : OptionT AuditM Expr).run
    let picks := isSet || [``Exists, `Finset.filter].contains head
    let picked := if picks || collection.any site.isPicked then x :: site.picked else site.picked
    let limits := if isInLimit then x :: site.limits else site.limits
    assuming membership.toList <| walk { site with isPicking := site.isPicking || picks, picked, limits } (function.beta #[x])

private partial def walkApplication (site : Site) (term : Expr) : AuditM Unit := do
  let head := term.getAppFn.constName?.getD .anonymous
  -- What a case knows of the value that was matched is not in its context.
  if (← getMatcherInfo? head).any (·.numAlts > 1) || head == ``OfNat.ofNat || term.isSorry then return
  -- The parts of a tuple are picked, or tend to a limit, if it does.
  if term.isApp && (← isMatcher head) then
    return ← lambdaTelescope term.appArg! fun parts body =>
      let extended (xs : List Expr) := if xs.any term.getAppArgs.contains then parts.toList ++ xs else xs
      walk { site with picked := extended site.picked, limits := extended site.limits } body
  if isSetBuilder term then return ← walkArgument site head #[] term
  let kinds := (← getFunInfoNArgs term.getAppFn term.getAppNumArgs).paramInfo
  let arguments := (term.getAppArgs.zipIdx.filter fun (_, index) => kinds[index]?.all (·.isExplicit)).map (·.1)
  arguments.forM (walkArgument site head arguments ·.consumeMData)
  if site.inside.length < deepestDefinition && (← isNearby head) then
    let value ← instantiateValueLevelParams (← getConstInfo head) term.getAppFn.constLevels!
    walk { site with inside := head :: site.inside } (value.beta term.getAppArgs)

end

/-- What `examine` finds anywhere, once for each of the keys that it gives. A glance enters only the terms that pass `atGlance`. -/
def findAll (statement : Expr) (atGlance : Expr → Bool)
    (examine : Site → Expr → (String → AuditM Bool) → AuditM (List Finding)) : AuditM (List Finding) := do
  let matters := if (← read).isGlance then atGlance else fun _ => true
  let (found, seen) := (← IO.mkRef ([] : List Finding), ← IO.mkRef ([] : List String))
  let isNew (key : String) : AuditM Bool := seen.modifyGet fun keys => (!keys.contains key, key :: keys)
  let visit (site : Site) (term : Expr) : AuditM Unit := do
    let more ← (bounded 20000 (examine site term isNew)).run
    found.modify (· ++ more.getD [])
  discard (bounded 50000 (walk visit matters {} statement)).run
  found.get

end Prove.Audit
