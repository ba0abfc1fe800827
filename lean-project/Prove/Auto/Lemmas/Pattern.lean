import Prove.Auto.Moves.Claim

/-! The functions that a goal is about, and the ways in which it nests them. -/

namespace Prove.Auto
open Lean Meta

private def withoutAliases (type : Expr) : MetaM Expr :=
  Meta.transform type.cleanupAnnotations (pre := fun t => do
    let .const name _ := t | return .continue
    if ← isReducible name <&&> isType t then return .visit (← whnfR t) else return .continue)

/-- Without the user's other names for types, so that equal types look alike. -/
def plainTypeOf (e : Expr) : MetaM Expr := do withoutAliases (← typeOf e)

/-- A function with its types and instances given. -/
structure Symbol where
  function : Expr
  domains : Array Expr
  range : Expr
  deriving BEq, Inhabited

/-- The function that `call` applies, if the rest of its arguments are plain data. -/
def Symbol.of (call : Expr) : MetaM (Option Symbol) := do
  unless call.getAppFn.isConst && call.int?.isNone do return none
  let parameters := (← getFunInfo call.getAppFn).paramInfo
  let given := parameters.zipIdx.foldl (fun last (p, i) => if !p.isExplicit || p.hasFwdDeps then i + 1 else last) 0
  if call.getAppNumArgs != parameters.size then return none
  let function := call.getAppPrefix given
  if function.hasLooseBVars || (← (collectFVars {} function).fvarIds.anyM (isData <| .fvar ·)) then return none
  forallBoundedTelescope (← inferType function) (parameters.size - given) fun xs range => do
    let (domains, range) := (← xs.mapM (plainTypeOf ·), ← withoutAliases range)
    if range.isSort && !range.isProp || (← isClass? range).isSome then return none
    if ← (domains.push range).anyM (isProp ·) then return none
    return some { function, domains, range }

/-- The top of a term. Its holes remember what stood there. -/
inductive Shape where
  | hole (type original : Expr)
  | node (function : Expr) (arguments : List Shape)
  deriving Inhabited

namespace Shape

/-- Every top of `e` with at most `limit` functions, and how many it has. -/
private partial def cuts (e type : Expr) (limit : Nat) : MetaM (List (Shape × Nat)) := do
  let e := e.consumeMData
  if e.int?.isSome then return [(hole type e, 0), (node e [], 0)]
  if type.isForall && !e.isFVar && !e.hasLooseBVars then
    -- A function that is written out stays as it is, with holes for its variables.
    let xs ← (← variablesOf #[] e).filterM isData
    let holes ← xs.toList.mapM fun x => return hole (← typeOf x) x
    return [(node (← mkLambdaFVars xs e) holes, 0)] ++ if e.isLambda then [(hole type e, 0)] else []
  let some symbol := (← Symbol.of e).filter fun _ => limit > 0 | return [(hole type e, 0)]
  let arguments := (e.getBoundedAppArgs symbol.domains.size).zip symbol.domains
  let combinations ← arguments.foldrM (init := [([], 1)]) fun (argument, type) rest => do
    return (← cuts argument type (limit - 1)).flatMap fun (shape, size) =>
      rest.filterMap fun (shapes, total) => if size + total ≤ limit then some (shape :: shapes, size + total) else none
  return (hole type e, 0) :: combinations.map fun (shapes, size) => (node symbol.function shapes, size)

private partial def holes : Shape → List (Expr × Expr)
  | hole type original => [(type, original)]
  | node _ arguments => arguments.flatMap holes

private partial def numerals : Shape → Nat
  | hole .. => 0
  | node function arguments => function.int?.isSome.toNat + (arguments.map numerals).sum

/-- Whether it has arithmetic other than sums, about which there is seldom a lemma. -/
private partial def multiplies : Shape → Bool
  | hole .. => false
  | node function arguments =>
    [``HMul.hMul, ``HSub.hSub, ``HDiv.hDiv, ``HMod.hMod, ``HPow.hPow].contains (headName function)
      || arguments.any multiplies

private partial def fill : Shape → StateM (List Expr) Expr
  | hole .. => modifyGet fun xs => (xs.head!, xs.tail)
  | node function arguments => do
    let values := (← arguments.mapM fill).toArray
    return if values.isEmpty then function else function.beta values

/--
As a function of its holes. With `shared`, and always for functions, equal holes get one variable. It also takes proofs
of those `premises` that speak of nothing but its holes.
-/
private def toLambda (shape : Shape) (shared : Bool) (premises : Array Expr := #[]) : MetaM Expr := do
  let keys := shape.holes.zipIdx.map fun ((type, original), i) =>
    (type, original, if shared || type.isForall then 0 else i)
  let unique := distinct keys.toArray
  withLocalDeclsDND (unique.map (`x, ·.1)) fun xs => do
    let general := premises.map (·.replace fun t => (unique.findIdx? fun key => t.hasFVar && key.2.1 == t).map (xs[·]!))
    let own ← general.filterM fun p =>
      return p.hasFVar && (← (← variablesOf #[] p).allM fun x => return xs.contains x || !(← isData x))
    withLocalDeclsDND (own.map (`h, ·)) fun proofs =>
      mkLambdaFVars (xs ++ proofs) (shape.fill.run' (keys.map (xs[unique.idxOf ·]!))).run

end Shape

/-- The left side of a conjecture, as a function of its variables and its premises. -/
structure Pattern where
  lambda : Expr
  /-- How many functions it has. A numeral and a repeated variable count as one. -/
  size : Nat
  deriving BEq

/--
The simplest first. With `premises`, only those that take some of them. A call that stands in `covered` is one that a
hypothesis speaks of, so only its function is of interest.
-/
def patternsIn (formulas covered : Array Expr) (premises : Array Expr := #[]) : AutoM (Array Pattern) := do
  let definitions := (← read).definitions
  let found ← (subterms formulas).flatMapM fun call => do
    let some symbol ← Symbol.of call | return #[]
    let logical := symbol.range.isProp && !definitions.contains (headName call) && !call.isAppOf ``Membership.mem
    let isOperator := (operation? call).isSome
      || [``Max.max, ``Min.min, ``HAppend.hAppend, ``or, ``and, ``not, ``BEq.beq].contains (headName call)
    if logical || isOperator || (← isConstructorApp call) then return #[]
    -- An equivalence would only restate the goal.
    let isWhole := call == formulas[0]! && !call.isAppOf ``Membership.mem
    let limit := if isWhole || covered.any call.occurs then 1 else 3
    (← Shape.cuts call symbol.range limit).toArray.flatMapM fun (shape, size) => do
      let (apart, shared) := (← shape.toLambda false, ← shape.toLambda true)
      if shape.multiplies then return #[]
      let size := size + shape.numerals
      if premises.isEmpty then return #[Pattern.mk apart size] ++ if apart == shared then #[] else #[⟨shared, size + 1⟩]
      let guarded ← shape.toLambda true premises
      return if guarded == shared then #[] else #[⟨guarded, size⟩]
  let useful := (distinct found).filter fun { lambda, .. } =>
    let body := lambda.getLambdaBody
    lambda.isLambda && lambda.getNumHeadLambdas ≤ 6 && body.getAppFn.isConst
      && (body.getUsedConstants.any definitions.contains || body.getAppArgs.any (·.isLambda))
  -- What is proved of the functions that others call helps with those others.
  let ranked ← useful.mapM fun pattern => return (pattern, 8 * pattern.size + (← definitionsIn #[pattern.lambda]).size)
  return (ranked.insertionSort (·.2 < ·.2)).map (·.1)

/-- The library's everyday functions on a type, and its constructors. -/
private def basicSymbols (type : Expr) : AutoM (Array Symbol) := withLocalDeclD `x type fun x => do
  let binary (name : Name) := mkAppM name #[x, x]
  let mut calls : Array (AutoM Expr) := #[]
  if isNumberType type then calls := #[binary ``HAdd.hAdd, binary ``HMul.hMul]
  else if type.isProp then calls := #[binary ``Or, binary ``And]
  else if type.isConstOf ``Bool then
    calls := #[binary ``or, binary ``and, mkAppM ``not #[x], binary ``BEq.beq, mkAppM ``Bool.toNat #[x]]
  else if type.isAppOf ``List then
    calls := #[binary ``HAppend.hAppend, mkAppM ``List.reverse #[x], mkAppM ``List.length #[x]]
    if isNumberType type.appArg! then calls := calls.push (mkAppM ``List.sum #[x])
  let functions ← calls.filterMapM fun call => do (← bounded 200 call).bindM (Symbol.of ·)
  let some (.inductInfo info) := (← getEnv).find? (headName type) | return functions
  if isNumberType type then return functions
  let constructors ← info.ctors.toArray.filterMapM fun name => do
    let constructor := mkAppN (.const name type.getAppFn.constLevels!) type.getAppArgs
    forallTelescope (← inferType constructor) fun xs _ => Symbol.of (mkAppN constructor xs)
  return constructors ++ functions

/-- The functions of the terms and of the definitions behind them, with the basic ones of `types`. -/
partial def symbolsIn (terms types : Array Expr) : AutoM (Array Symbol) := do
  let definitions := (← read).definitions
  let rec visit (found : Array Symbol) (e : Expr) : MetaM (Array Symbol) :=
    (subterms #[e]).foldlM (init := found) fun found call => do
      let some symbol ← Symbol.of call | return found
      if found.contains symbol || found.size ≥ 24 || (← isConstructorApp call) then return found
      unless definitions.contains (headName call) do return found.push symbol
      let parameters := (← getConstInfo (headName call)).levelParams
      let body := (← writtenBody (headName call)).instantiateLevelParams parameters call.getAppFn.constLevels!
      visit (found.push symbol) (body.beta symbol.function.getAppArgs)
  let present ← terms.foldlM (visit · ·) #[]
  let wanted := present.filter fun { function, range, .. } =>
    !range.isProp || definitions.contains (headName function)
      || [``Eq, ``Membership.mem, ``LE.le, ``LT.lt].contains (headName function)
  let basic ← (distinct types).flatMapM basicSymbols
  let (constructors, library) :=
    (← basic.mapM fun s => return (s, (← getConstInfo (headName s.function)).isCtor)).partition (·.2)
  return distinct (constructors.map (·.1) ++ library.map (·.1) ++ wanted)

end Prove.Auto
