import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Lemmas.Redundancy

/-! Right sides for a pattern: small terms over the goal's functions that take the same values. -/

namespace Prove.Auto
open Lean Meta

private structure Term where
  term : Expr
  type : Expr
  /-- At the first point. -/
  value : Expr
  /-- The indices of its variables, with repeats. -/
  uses : List Nat

/-- The ways to choose arguments of these types, with `size` functions among them and at most one variable twice. -/
private def argumentLists (levels : Array (Array Term)) (constants : Array Term) :
    List Expr → Nat → List (List Term × List Nat)
  | [], size => if size == 0 then [([], [])] else []
  | type :: types, size => (List.range (size + 1)).flatMap fun own =>
    let rests := argumentLists levels constants types (size - own)
    let choices := if rests.isEmpty then #[] else
      (levels[own]! ++ if own == 0 then constants else #[]).filter (·.type == type)
    -- Nothing could interrupt this, and a function of five numbers has billions.
    let rests := rests.take (10000 / choices.size)
    choices.toList.flatMap fun first => rests.filterMap fun (rest, uses) =>
      let uses := first.uses ++ uses
      if uses.length ≤ uses.eraseDups.length + 1 then some (first :: rest, uses) else none

/-- What right sides for `left` are built from. -/
private structure Parts where
  left : Expr
  /-- The variables of `left`. -/
  xs : Array Expr
  symbols : Array Symbol
  /-- The variables, and the functions that `left` has written out. -/
  leaves : Array Term
  constants : Array Term
  /-- Puts in the values of the first point. -/
  atFirst : Expr → Expr

private def Parts.of (symbols : Array Symbol) (xs : Array Expr) (left : Expr) (atFirst : Expr → Expr) :
    AutoM Parts := do
  let leaf (uses : List Nat) (term : Expr) : MetaM Term := do
    let type ← typeOf term
    return { term, type, value := atFirst term, uses := if type.isForall then [] else uses }
  let written ← (distinct ((subterms #[left]).flatMap (·.getAppArgs))).filterM fun term =>
    pure (!term.hasLooseBVars && !term.isFVar) <&&> (·.isForall) <$> typeOf term <&&> isData term
  let leaves := (← xs.mapIdxM fun index x => leaf [index] x) ++ (← written.mapM (leaf [] ·))
  let applied ← xs.filterMapM fun x => do
    let some (domain, range) := (← typeOf x).arrow? | return none
    return if range.isForall then none else some ({ function := x, domains := #[domain], range } : Symbol)
  let own ← definitionsIn #[left]
  let above := (← builtOn (headName left)).filter (!own.contains ·)
  let usable := symbols.filter fun symbol => !above.contains (headName symbol.function)
  let (nullary, symbols) := usable.partition (·.domains.isEmpty)
  let numerals := ((distinct ((leaves.map (·.type)).push (← plainTypeOf left))).filter isNumberType).flatMap fun type =>
    #[0, 1, 2].map (numeral type)
  let constants ← (numerals ++ nullary.map (·.function)).mapM (leaf [] ·)
  return { left, xs, symbols := symbols ++ applied, leaves, constants, atFirst }

/-- The terms with one function more than the last of `levels`. The largest have to use all the variables. -/
private def Parts.next (parts : Parts) (values : Values) (levels : Array (Array Term)) (isLast : Bool) :
    AutoM (Array Term) := do
  let { left, xs, constants, .. } := parts
  let type ← plainTypeOf left
  let needed := (parts.leaves.flatMap (·.uses.toArray)).size
  let flat := left.getAppArgs.all fun a => xs.contains a || !xs.any (mentions a)
  let mut level := #[]
  for symbol in parts.symbols do
    if isLast && symbol.range != type || symbol.range.isProp && !type.isProp then continue
    let function := parts.atFirst symbol.function
    let builds := (← getEnv).find? (headName symbol.function) matches some (.ctorInfo _)
    let allowed := if builds then constants
      else if function.isAppOf ``HAdd.hAdd then constants.filter (·.term.nat? == some 1) else #[]
    for (arguments, uses) in argumentLists levels allowed symbol.domains.toList (levels.size - 1) do
      if isLast && uses.eraseDups.length < needed || uses.isEmpty && !builds || level.size > 1500 then continue
      let term := mkAppN symbol.function (arguments.toArray.map (·.term))
      if instanceOf xs left term && (!flat || levels.size > 1 || term == left) then continue
      if arguments.any (·.value.approxDepth > 24) then continue
      let some value ← valueOf values symbol.range (mkAppN function (arguments.toArray.map (·.value))) | continue
      level := level.push { term, type := symbol.range, value, uses }
  return level

/--
The simplest equation for `left`, and any that only reorders its arguments. `binders` are its variables and then its
premises, and `context` holds the types and instances before them.
-/
def synthesize (values : Values) (symbols : Array Symbol) (context binders : Array Expr) (left : Expr) :
    AutoM (Array Expr) := do
  let type ← plainTypeOf left
  let all := context ++ binders
  let premises ← (← binders.filterM (isProof ·)).mapM (typeOf ·)
  let xs := binders.extract 0 (binders.size - premises.size)
  let drawn ← (Array.range (if premises.isEmpty then 12 else 60)).filterMapM (samplePoint all ·)
  let points := (distinct drawn).extract 0 12
  let targetAt (point : Array Expr) : AutoM (Option (Array Expr × Expr)) :=
    return (← valueOf values type (substitute left all point)).map (point, ·)
  let mut targets ← points.filterMapM targetAt
  if targets.size < 6 then return #[]
  let (first, wanted) := targets[0]!
  let parts ← Parts.of symbols xs left (substitute · all first)
  let mut (levels, reordered, tests) := (#[parts.leaves], #[], 0)
  for size in [0:4] do
    let level ← if size == 0 then pure (parts.leaves ++ parts.constants) else parts.next values levels (size == 3)
    for { term := right, .. } in level.filter fun term => term.type == type && term.value == wanted do
      let agrees := targets.allM fun (point, value) =>
        return (← valueOf values type (substitute right all point)).all (· == value)
      if tests ≥ 10 || !(← agrees) then continue
      if ← isRedundant xs left right size <||> haveEqualArguments values all points left right then continue
      tests := tests + 1
      let claim ← if type.isProp then pure (mkIff left right) else mkEq left right
      -- A point that tells this candidate apart is likely to do so for others.
      if let some (point, _) := (← solutions all #[mkNot claim] 36).found[0]? then
        targets := (← targetAt point).toArray ++ targets
        continue
      let statement ← closeOver premises claim
      if !instanceOf xs left right then return #[statement] ++ reordered
      reordered := #[statement]
    if ← expired then return #[]
    if size > 0 then levels := levels.push (level.filter (!instanceOf xs left ·.term))
  return reordered

end Prove.Auto
