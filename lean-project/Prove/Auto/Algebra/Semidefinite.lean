import Prove.Auto.Base.Context

/-!
Semidefinite programming in floating point, by a primal-dual interior point method. It only chooses hints, so rounding
can cost a proof but never make one.
-/

namespace Prove.Auto.Semidefinite

/-- By rows. -/
abbrev Matrix := Array FloatArray

@[inline] private def sumTo (n : Nat) (f : Nat → Float) : Float := n.fold (fun i _ sum => sum + f i) 0

@[inline] def vector (n : Nat) (f : Nat → Float) : FloatArray := n.fold (fun i _ v => v.push (f i)) (.emptyWithCapacity n)

@[inline] def matrix (n : Nat) (f : Nat → Nat → Float) : Matrix := n.fold (fun i _ rows => rows.push (vector n (f i))) #[]

/-- Over the length of `a`. -/
private def dot (a b : FloatArray) : Float := sumTo a.size fun i => a[i]! * b[i]!

private def addScaled (a : Matrix) (scale : Float) (b : Matrix) : Matrix :=
  a.zipWith (fun a b => vector a.size fun j => a[j]! + scale * b[j]!) b

/-- `a` times the transpose of `b`. -/
private def times (a b : Matrix) : Matrix := a.map fun row => vector b.size fun j => dot row b[j]!

private def forward (lower : Matrix) (b : FloatArray) : FloatArray :=
  lower.foldl (fun x row => x.push ((b[x.size]! - dot x row) / row[x.size]!)) .empty

/-- Solves the equations whose Cholesky factor is `lower`. -/
private def solveWith (lower : Matrix) (b : FloatArray) : FloatArray :=
  lower.size.foldRev (init := forward lower b) fun i _ x =>
    x.set! i ((x[i]! - sumTo (x.size - i - 1) fun k => lower[i + 1 + k]![i]! * x[i + 1 + k]!) / lower[i]![i]!)

private def hugePivot : Float := 1e40

/-- The Cholesky factor. A row that depends on earlier ones gets a huge pivot, so that its unknown stays zero. -/
private def cholesky (a : Matrix) : Matrix :=
  a.foldl (init := #[]) fun lower row =>
    let solved := forward lower row
    let pivot := row[lower.size]! - dot solved solved
    lower.push (solved.push (if pivot > 1e-14 * row[lower.size]!.abs then pivot.sqrt else hugePivot))

private def isDefinite (a : Matrix) : Bool := (cholesky a).all fun row => row[row.size - 1]! < hugePivot

private def identity (n : Nat) : Matrix := matrix n fun i j => if i == j then 1 else 0

structure Entry where
  (row column : Nat)
  value : Float
  deriving Inhabited

/-- An unknown symmetric matrix, and for each equation in which it occurs the index and its symmetric coefficients. -/
structure Block where
  size : Nat
  equations : Array (Nat × Array Entry)
  deriving Inhabited

private def inner (entries : Array Entry) (x : Matrix) : Float :=
  entries.foldl (fun sum e => sum + e.value * x[e.row]![e.column]!) 0

private def addAt (v : FloatArray) (i : Nat) (x : Float) : FloatArray := v.set! i (v[i]! + x)

/-- The left sides of the equations. -/
private def leftSides (count : Nat) (blocks : Array Block) (xs : Array Matrix) : FloatArray :=
  (blocks.zip xs).foldl (init := vector count fun _ => 0) fun sums (block, x) =>
    block.equations.foldl (fun sums (i, entries) => addAt sums i (inner entries x)) sums

private def Block.combination (block : Block) (weights : FloatArray) : Matrix :=
  block.equations.foldl (init := matrix block.size fun _ _ => 0) fun sum (i, entries) =>
    entries.foldl (fun sum e => sum.modify e.row (addAt · e.column (weights[i]! * e.value))) sum

/-- Adds a block's part to the lower half of the matrix of Newton's equations. -/
private def Block.addSchur (block : Block) (x inverse schur : Matrix) : Matrix :=
  block.equations.foldl (init := schur) fun schur (i, entries) =>
    let product := x.map fun left => entries.foldl (init := vector block.size fun _ => 0) fun sum e =>
      let (factor, right) := (e.value * left[e.row]!, inverse[e.column]!)
      vector block.size fun j => sum[j]! + factor * right[j]!
    schur.modify i fun row =>
      block.equations.foldl (fun row (j, others) => if j ≤ i then addAt row j (inner others product) else row) row

/-- A step of at most 1 that keeps the matrices well inside the cone. -/
private def stepLength (xs changes : Array Matrix) : Float :=
  (xs.zip changes).foldl (init := 1) fun length (x, change) => Id.run do
    let mut length := length
    while length > 1e-4 && !isDefinite (addScaled x (length / 0.95) change) do length := 0.8 * length
    return length

/-- About how many multiplications a step takes. -/
def work (count : Nat) (blocks : Array Block) : Nat :=
  blocks.foldl (init := count ^ 3 / 6) fun sum { size, equations } =>
    sum + 8 * size ^ 3 + (equations.map (·.2.size)).sum * (size ^ 2 + equations.size / 2)

/--
Positive semidefinite matrices that make the left sides of `count` equations zero. Their diagonals average 1, and their
ranks are as high as can be. It starts from identity matrices, and minimises the share of their error that is left.
-/
def solve (count : Nat) (blocks : Array Block) : AutoM (Option (Array Matrix)) := do
  let errors := leftSides count blocks (blocks.map (identity ·.size))
  let share : Block := ⟨1, (Array.range count).map fun i => (i, #[⟨0, 0, -errors[i]!⟩])⟩
  let withTrace (block : Block) : Block :=
    { block with equations := block.equations.push (count, (Array.range block.size).map fun i => ⟨i, i, 1⟩) }
  let trace := (blocks.map Block.size).sum.toFloat
  let blocks : Array Block := (blocks.map withTrace).push share
  let mut primal : Array Matrix := blocks.map (identity ·.size)
  let mut dual := primal
  let mut lowerBound := -trace
  let mut centering : Float := 0.2
  for _ in [0:45] do
    if lowerBound > 1e-6 || (← expired) then return none
    let gap := (primal.zipWith (fun (x s : Matrix) => sumTo x.size fun i => dot x[i]! s[i]!) dual).foldl (· + ·) 0 / (trace + 1)
    if gap < 1e-10 then break
    let aim := centering * gap
    let inverses := dual.map fun s => (identity s.size).map (solveWith (cholesky s))
    let schur := blocks.size.fold (init := matrix (count + 1) fun _ _ => 0) fun k _ => blocks[k]!.addSchur primal[k]! inverses[k]!
    let pull := leftSides (count + 1) blocks inverses
    let weights := solveWith (cholesky schur) (vector (count + 1) fun i => aim * pull[i]! - if i == count then trace else 0)
    let dualChange := blocks.map (·.combination weights)
    let primalChange := primal.mapIdx fun k x =>
      let turn := times (times x dualChange[k]!) inverses[k]!
      matrix x.size fun i j => aim * inverses[k]![i]![j]! - x[i]![j]! - (turn[i]![j]! + turn[j]![i]!) / 2
    let (primalStep, dualStep) := (stepLength primal primalChange, stepLength dual dualChange)
    let shorter := min primalStep dualStep
    if shorter < 1e-3 then break
    primal := primal.zipWith (addScaled · primalStep ·) primalChange
    dual := dual.zipWith (addScaled · dualStep ·) dualChange
    lowerBound := lowerBound - dualStep * weights[count]! * trace
    centering := max 0.1 (0.6 * (1 - shorter))
  return if primal.back![0]![0]! < 1e-5 then some primal.pop else none

end Prove.Auto.Semidefinite
