import Prove.Auto.Testing.Rational

/-! Test values of any type, small ones first. -/

namespace Prove.Auto
open Lean Meta

/-- A choice that looks random and is the same in every run. -/
def pick (seed : UInt64) (choices : Nat) : Nat := (mixHash seed 0x9e3779b9 >>> 8).toNat % choices

private def remembered (key : Expr × Nat) (compute : AutoM (Array Expr)) : AutoM (Array Expr) := do
  let table := (← read).samples
  if let some known := (← table.get)[key]? then return known
  let values ← compute
  table.modify (·.insert key values)
  return values

private def largestSize := 9

mutual

/-- Some values of one size: all of them while they are few. -/
private partial def ofSize (type : Expr) (size : Nat) : AutoM (Array Expr) := remembered (type, size) do
  if isField type then return ← (smallRationals.extract size (size + 1)).mapM (rationalTerm type ·)
  if let some element := type.app1? `Finset then return ← finsets type element size
  if hashTables.any (← whnfR type).isAppOf then return ← tables (← whnfR type) size
  if (← isClass? type).isSome then return (← synthInstance? type).toArray.extract size 1
  let type ← whnfD type
  if isNatType type then return #[mkNatLit size]
  if type.isConstOf ``Int then return distinct #[toExpr (size : Int), toExpr (-size : Int)]
  if type.isConstOf ``Char then return ("abc A0z9Z.é".toList.toArray.extract size (if size < largestSize then size + 1 else 11)).map toExpr
  if type.isConstOf ``String then return (#["", "a", "b", "ab", "ba", " ", "A", "0", "a b", "10"].extract size (size + 1)).map toExpr
  if type.isProp then return if size == 0 then #[mkConst ``False, mkConst ``True] else #[]
  if type.isSort then return if size == 0 then #[mkConst ``Nat] else #[]
  if let .forallE _ domain range _ := type then
    return ← if range.hasLooseBVars then pure #[] else functions domain range size
  if let some bound := type.app1? ``Fin then
    return ← if size < (← number bound) then return #[← mkNumeral type size] else pure #[]
  let some info ← inductiveOf? type | return #[]
  if info.numIndices > 0 then return #[]
  let constructors := info.ctors.toArray.map fun name => mkAppN (.const name type.getAppFn.constLevels!) type.getAppArgs
  let (constants, others) := (← constructors.mapM fun c => return (c, ← inferType c)).partition (!·.2.isForall)
  if size == 0 then return constants.map (·.1)
  if others.isEmpty then return #[]
  let draws := Array.range (min (8 * size + 2 * others.size) 24)
  distinct <$> draws.filterMapM fun draw =>
    let (constructor, type) := others[draw % others.size]!
    fill constructor type (size - 1) (hash (size, draw))

/-- The subsets of the first few values, by the binary digits of their number. -/
private partial def finsets (type element : Expr) (size : Nat) : AutoM (Array Expr) := do
  let values : Array Expr ← (Array.range 6).flatMapM (ofSize element)
  (Array.range' (4 * size) 4).mapM fun digits => do
    let chosen : Array Expr := (values.zipIdx.filter (digits.testBit ·.2)).map (·.1)
    let some last := chosen.back? | mkAppOptM ``EmptyCollection.emptyCollection #[type, none]
    let singleton ← mkAppOptM ``Singleton.singleton #[element, type, none, some last]
    chosen.pop.foldrM (fun x rest => mkAppM ``Insert.insert #[x, rest]) singleton

/-- Hash maps or hash sets, with the entries of a list. -/
private partial def tables (type : Expr) (size : Nat) : AutoM (Array Expr) := do
  let isMap := type.getAppNumArgs == 4
  let entry ← if isMap then mkAppM ``Prod (type.getAppArgs.extract 0 2) else pure (type.getArg! 0)
  let empty ← mkAppOptM ``EmptyCollection.emptyCollection #[type, none]
  let add (table entry : Expr) := mkAppM (headName type ++ `insert) (#[table] ++ if isMap then entry.getAppArgs.extract 2 else #[entry])
  (← ofSize (← mkAppM ``List #[entry]) size).mapM fun list => do (← elementsOf list).foldlM (add · ·) empty

/-- Gives a constructor its remaining fields, which share `size` among them. -/
private partial def fill (value type : Expr) (size : Nat) (seed : UInt64) : AutoM (Option Expr) := do
  let .forallE _ field rest _ := type | return value
  if ← isProp field then
    let some proof ← bounded 100 (mkDecideProof field) | return none
    unless (← verdictOf field (← mkDecide field).appArg!) == some true do return none
    return ← fill (value.app proof) (rest.instantiate1 proof) size seed
  let share := if rest.isForall then pick seed (size + 1) else size
  for used in (List.range (share + 1)).reverse do
    let choices ← ofSize field used
    if choices.isEmpty then continue
    let choice := choices[pick (seed + 1) choices.size]!
    return ← fill (value.app choice) (rest.instantiate1 choice) (size - used) (mixHash seed 7)
  return none

/-- Constant functions, a few familiar ones, those that differ at one point, and two-colourings of small numbers. -/
private partial def functions (domain range : Expr) (size : Nat) : AutoM (Array Expr) :=
  withLocalDeclD `x domain fun x => do
    let results := (← (Array.range (size + 1)).flatMapM (ofSize range)).extract 0 4
    let mut bodies ← if size ≤ 1 then ofSize range size else pure #[]
    if size == 1 && domain == range then bodies := bodies.push x
    -- A relation is most often asked to be an order.
    if let some (other, verdict) := range.arrow?.filter fun _ => size == 0 && isNumberType domain then
      if other == domain && (verdict.isProp || verdict.isConstOf ``Bool) then
        bodies := bodies.push (← withLocalDeclD `y domain fun y => do
          mkLambdaFVars #[y] (← if verdict.isProp then mkLE x y else mkDecide (← mkLE x y)))
    if size == 2 && isNatType domain && range.isConstOf ``Int then bodies := bodies.push (mkApp (mkConst ``Int.ofNat) x)
    if size == 2 && isNumberType domain && domain == range then
      bodies := bodies ++ #[← mkAdd x (numeral domain 1), ← mkMul x x]
    if size == 2 && isField domain && domain == range then
      bodies := bodies ++ #[← mkAdd x (← mkNumeral domain 1), ← mkMul x x, ← mkAppM ``Neg.neg #[x]]
    if size > 0 && results.size > 1 then
      let mut conditions ← ((← ofSize domain (size - 1)).extract 0 2).mapM (mkEq x ·)
      if size == 2 && isNumberType domain then
        conditions := conditions.push (← mkEq (← mkAppM ``HMod.hMod #[x, numeral domain 2]) (numeral domain 0))
      for condition in conditions do
        for (yes, no) in [(results.back!, results[0]!), (results[0]!, results[1]!)] do
          bodies := bodies ++ (← bounded 100 (mkAppM ``ite #[condition, yes, no])).toArray
    if size > 2 && isNatType domain && range.isConstOf ``Bool then
      bodies := bodies ++ (Array.range 8).map fun i =>
        mkApp2 (mkConst ``Nat.testBit) (mkNatLit (16 * (size - 3) + 2 * i)) x
    bodies.mapM (mkLambdaFVars #[x] ·)

end

/-- The numerals of a type that has them, such as `UInt8`, `ℚ` or `ZMod 7`. -/
private def numerals (type : Expr) : AutoM (Array Expr) := do
  if isField type then return ← smallRationals.mapM (rationalTerm type ·)
  if let some modulus := (type.app1? `ZMod).bind (·.nat?.filter (· > 0)) then
    return ← (Array.range (min modulus 300)).mapM (mkNumeral type ·)
  if type.isAppOf ``Fin || type.isAppOf `Finset || type.isForall || (← bounded 200 (mkNumeral type 2)).isNone then return #[]
  (Array.range 12 ++ #[127, 128, 255, 256, 2 ^ 31, 2 ^ 32 - 1, 2 ^ 63, 2 ^ 64 - 1]).filterMapM fun n =>
    bounded 200 (mkNumeral type n)

private def naturals : Array Expr := (Array.range 2100).map mkNatLit

private def integers : Array Expr :=
  (Array.range 1000).map fun (n : Nat) => toExpr (if n % 2 == 1 then (n + 1) / 2 else -(n / 2) : Int)

/-- Test values of a closed type, by size. -/
def samplesOf (type : Expr) : AutoM (Array Expr) := remembered (type, largestSize + 1) do
  let type ← whnfR type
  if isNatType type then return naturals
  if type.isConstOf ``Int then return integers
  let numerals ← numerals type
  if !numerals.isEmpty then return numerals
  let bySize ← bounded 5000 ((Array.range (largestSize + 1)).flatMapM (ofSize type))
  return distinct (bySize.getD #[])

mutual

/-- A value that is at most `depth` deep. The samples hold few of the many shapes of a tree, and few long lists in a record. -/
partial def randomOf (type : Expr) (depth : Nat) (seed : UInt64) : AutoM (Option Expr) := do
  let type ← whnfR type
  let samples ← samplesOf type
  let sample := samples[pick seed (min samples.size (if isNumberType type then 5 else 30))]?
  if samples[0]?.any (·.isAppOf ``OfNat.ofNat) || (← isClass? type).isSome then return sample
  let some info := (← inductiveOf? type).filter (·.numIndices == 0) | return sample
  return (← constructed type info depth seed) <|> if info.isRec then none else sample

/-- One of the constructors, with its fields at random. -/
private partial def constructed (type : Expr) (info : InductiveVal) (depth : Nat) (seed : UInt64) : AutoM (Option Expr) := do
  let constructors ← info.ctors.toArray.mapM fun name => do
    let constructor := mkAppN (.const name type.getAppFn.constLevels!) type.getAppArgs
    return (constructor, ← forallTelescope (← inferType constructor) fun xs _ => xs.mapM (typeOf ·))
  let choices := constructors.filter fun (_, fields) => !info.isRec || fields.contains type == (depth > 0)
  let some (constructor, fields) := choices[pick seed choices.size]? | return none
  if fields.any (·.hasFVar) || depth == 0 && fields.any type.occurs then return none
  let branching := fields.count type > 1
  let values ← fields.mapIdxM fun index field =>
    let seed := mixHash seed (hash index)
    let deeper := if !info.isRec then depth - pick (seed + 1) (min fields.size 3)
      else if branching || field != type then pick (seed + 1) (min depth 4) else depth - 1
    randomOf field deeper seed
  return (values.mapM id).map (mkAppN constructor)

end

/-- Whether the samples are all the values there are. -/
def isSmallType (type : Expr) : AutoM Bool := do
  if let some bound := type.app1? ``Fin then return bound.nat?.any (· ≤ largestSize)
  if let some modulus := type.app1? `ZMod then return modulus.nat?.any fun n => 0 < n && n ≤ 300
  if let .const name _ := type then isEnumType name else return type.isProp

end Prove.Auto
