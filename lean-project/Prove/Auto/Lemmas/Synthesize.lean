import Prove.Auto.Lemmas.Pattern
import Prove.Auto.Lemmas.Statement

/-! Right sides for a pattern: small terms over the goal's functions that take the same values. -/

namespace Prove.Auto
open Lean Meta

/-- The values of closed terms met so far. None where evaluation failed. -/
abbrev Values := IO.Ref (Std.HashMap Expr (Option Expr))

private def valueOf (values : Values) (type term : Expr) : AutoM (Option Expr) := do
  if let some known := (← values.get)[term]? then return known
  let value ← if type.isForall then pure (some term) else if !type.isProp then bounded 80 (normalForm term) else
    let truth ← truthOf term
    pure (if truth == 0 then none else some (mkConst (if truth > 0 then ``True else ``False)))
  values.modify (·.insert term value)
  return value

/-- Values for the types, instances and variables of a pattern. Numbers stay below `reach`. -/
def samplePoint (xs : Array Expr) (seed : Nat) (reach := 5) : AutoM (Option (Array Expr)) := do
  let mut point := #[]
  let mut types := #[]
  for x in xs do
    let type := substitute (← typeOf x) xs point
    let samples ← samplesOf type
    if samples.isEmpty then return none
    -- Unary numbers have few samples and grow fast under multiplication.
    let count := min samples.size (if isNumberType type then reach else if samples.size == 10 then 4 else 8 * reach)
    let rank := types.count type
    let index := if seed == 0 then count - 1 - (rank + if isNumberType type then 1 else 0) % count
      else pick (hash (seed, rank, type)) count
    point := point.push samples[index]!
    types := types.push type
  return point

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
    choices.toList.flatMap fun first => rests.filterMap fun (rest, uses) =>
      let uses := first.uses ++ uses
      if uses.length ≤ uses.eraseDups.length + 1 then some (first :: rest, uses) else none

/-- Whether `e` is an instance of the pattern, so that rewriting with the equation would not end. -/
private partial def instanceOf (xs : Array Expr) (pattern e : Expr) : Bool :=
  xs.contains pattern || pattern == e
    || (pattern.isApp && e.isApp && instanceOf xs pattern.appArg! e.appArg! && instanceOf xs pattern.appFn! e.appFn!)

/-- The simplest equation for `left`, whose variables are `xs`, and any that only reorders its arguments.
`context` holds the types and instances before them. -/
def synthesize (values : Values) (symbols : Array Symbol) (context xs : Array Expr) (left : Expr) :
    AutoM (Array Expr) := do
  let type ← typeOf left
  let all := context ++ xs
  let points ← (Array.range 12).filterMapM (samplePoint all ·)
  let targets ← points.filterMapM fun point => return (← valueOf values type (substitute left all point)).map (point, ·)
  if targets.size < 6 then return #[]
  let definitions := (← read).definitions
  let own ← definitionsIn #[left]
  -- A function is not explained by those that are built on it.
  let symbols ← symbols.filterM fun { function, .. } => do
    let name := headName function
    return !definitions.contains name || own.contains name || !(← definitionsIn #[function]).contains (headName left)
  let (first, wanted) := targets[0]!
  let leaves ← xs.mapIdxM fun i x => do
    let type ← typeOf x
    return ({ term := x, type, value := first[context.size + i]!, uses := if type.isForall then [] else [i] } : Term)
  let numerals := (distinct (leaves.map (·.type) |>.push type)).filter isNumberType |>.flatMap fun type =>
    #[0, 1, 2].map fun n => (numeral type n, type)
  let nullary := (symbols.filter (·.domains.isEmpty)).map fun s => (s.function, s.range)
  let constants := (numerals ++ nullary).map fun (term, type) =>
    ({ term, type, value := substitute term all first, uses := [] } : Term)
  let needed := (leaves.flatMap (·.uses.toArray)).size
  let flat := left.getAppArgs.all fun a => xs.contains a || !xs.any (mentions a)
  let inner := (subterms left.getAppArgs).filter fun t => t.isApp && xs.any (mentions t)
  let mut levels := #[leaves]
  let mut reordered := #[]
  let mut tests := 0
  for size in [0:4] do
    let mut level := if size == 0 then leaves ++ constants else #[]
    for symbol in symbols do
      if size == 0 || symbol.domains.isEmpty || size == 3 && symbol.range != type
        || symbol.range.isProp && !type.isProp then continue
      let function := substitute symbol.function all first
      let builds := (← getConstInfo (headName function)).isCtor
      let allowed := if builds then constants
        else if function.isAppOf ``HAdd.hAdd then constants.filter (·.term.nat? == some 1) else #[]
      for (arguments, uses) in argumentLists levels allowed symbol.domains.toList (size - 1) do
        if size == 3 && uses.eraseDups.length < needed || uses.isEmpty && !builds || level.size > 1500 then continue
        let term := mkAppN symbol.function (arguments.toArray.map (·.term))
        if instanceOf xs left term && (!flat || size > 1 || term == left) then continue
        if arguments.any (·.value.approxDepth > 24) then continue
        let some value ← valueOf values symbol.range (mkAppN function (arguments.toArray.map (·.value))) | continue
        level := level.push { term, type := symbol.range, value, uses }
    for candidate in level do
      unless candidate.type == type && candidate.value == wanted && tests < 6 do continue
      -- Nothing is gained by a term that is no smaller and keeps an inner call as it is.
      if size > inner.size && inner.any (·.occurs candidate.term) then continue
      let agrees ← targets.allM fun (point, value) =>
        return (← valueOf values type (substitute candidate.term all point)).all (· == value)
      unless agrees do continue
      tests := tests + 1
      let statement ← closeOver #[]
        (← if type.isProp then pure (mkIff left candidate.term) else mkEq left candidate.term)
      unless (← counterexamples statement 30).found.isEmpty do continue
      if !instanceOf xs left candidate.term then return #[statement] ++ reordered
      reordered := #[statement]
    if ← expired then break
    if size > 0 then levels := levels.push (level.filter (!instanceOf xs left ·.term))
  return reordered

end Prove.Auto
