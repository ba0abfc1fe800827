import Prove.Auto.Moves.Move

/-! The functions that a goal is about, and the ways in which it nests them. -/

namespace Prove.Auto
open Lean Meta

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
  forallTelescope (← inferType function) fun xs range => do
    let domains ← xs.mapM (typeOf ·)
    if range.isSort && !range.isProp || (← isProp range) || (← isClass? range).isSome || (← domains.anyM (isProp ·)) then
      return none
    return some { function, domains, range := range.cleanupAnnotations }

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
  let some symbol := (← Symbol.of e).filter fun _ => limit > 0 | return [(hole type e, 0)]
  let arguments := (e.getBoundedAppArgs symbol.domains.size).zip symbol.domains
  let combinations ← arguments.foldrM (init := [([], 1)]) fun (argument, type) rest => do
    return (← cuts argument type (limit - 1)).flatMap fun (shape, size) =>
      rest.filterMap fun (shapes, total) => if size + total ≤ limit then some (shape :: shapes, size + total) else none
  return (hole type e, 0) :: combinations.map fun (shapes, size) => (node symbol.function shapes, size)

private partial def holes : Shape → List (Expr × Expr)
  | hole type original => [(type, original)]
  | node _ arguments => arguments.flatMap holes

private partial def fill : Shape → StateM (List Expr) Expr
  | hole .. => modifyGet fun xs => (xs.head!, xs.tail)
  | node function arguments => return mkAppN function (← arguments.mapM fill).toArray

/-- As a function of its holes. With `shared`, and always for functions, equal holes get one variable. -/
private def toLambda (shape : Shape) (shared : Bool) : MetaM Expr := do
  let keys := shape.holes.zipIdx.map fun ((type, original), i) =>
    (type, original, if shared || type.isForall then 0 else i)
  let unique := distinct keys.toArray
  withLocalDeclsDND (unique.map (`x, ·.1)) fun xs =>
    mkLambdaFVars xs (shape.fill.run' (keys.map (xs[unique.idxOf ·]!))).run

end Shape

/-- Left sides for conjectures, as functions of their variables, the simplest first. -/
def patternsIn (formulas : Array Expr) : AutoM (Array Expr) := do
  let definitions := (← read).definitions
  let found ← (subterms formulas).flatMapM fun call => do
    let some symbol ← Symbol.of call | return #[]
    let logical := symbol.range.isProp && !definitions.contains (headName call) && !call.isAppOf ``Membership.mem
    if logical || (operation? call).isSome || (← isConstructorApp call) then return #[]
    (← Shape.cuts call symbol.range 3).toArray.flatMapM fun (shape, size) =>
      #[false, true].mapM fun shared => do
        let pattern ← shape.toLambda shared
        -- What is proved of the functions that others call helps with those others.
        return (pattern, 2 * size + (← definitionsIn #[pattern]).size + if shared then 4 else 0)
  let ranked := (found.insertionSort (·.2 < ·.2)).map (·.1)
  return distinct <| ranked.filter fun pattern =>
    pattern.isLambda && pattern.getNumHeadLambdas ≤ 5 && pattern.getLambdaBody.getAppFn.isConst
      && pattern.getLambdaBody.getUsedConstants.any definitions.contains

/-- The library's everyday functions on a type, and its constructors. -/
private def basicSymbols (type : Expr) : AutoM (Array Symbol) := withLocalDeclD `x type fun x => do
  let binary (name : Name) := mkAppM name #[x, x]
  let mut calls : Array (AutoM Expr) := #[]
  if isNumberType type then calls := #[binary ``HAdd.hAdd, binary ``HMul.hMul]
  else if type.isProp then calls := #[binary ``Or, binary ``And]
  else if type.isConstOf ``Bool then calls := #[binary ``or, binary ``and, mkAppM ``not #[x]]
  else if type.isAppOf ``List then
    calls := #[binary ``HAppend.hAppend, mkAppM ``List.reverse #[x], mkAppM ``List.length #[x]]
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
      || [``Eq, ``Membership.mem, ``LE.le].contains (headName function)
  let basic ← (distinct types).flatMapM basicSymbols
  let (constructors, library) :=
    (← basic.mapM fun s => return (s, (← getConstInfo (headName s.function)).isCtor)).partition (·.2)
  return distinct (constructors.map (·.1) ++ library.map (·.1) ++ wanted)

end Prove.Auto
