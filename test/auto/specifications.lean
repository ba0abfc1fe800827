-- Specifications of small programs, each of which needs one thing of the search.

inductive Command | skip | repeatedly (body : Command)
inductive Runs : Command → Nat → Nat → Prop
  | skip {s} : Runs .skip s s
  | again {body s t u} : Runs body s t → Runs (.repeatedly body) t u → Runs (.repeatedly body) s u
theorem neverEnds (body : Command) (s t : Nat) : ¬Runs (.repeatedly body) s t := sorry

inductive Splits : Bool → List Nat → Prop
  | empty : Splits false []
  | parts (a : List Nat) (x : Nat) : Splits true (a ++ [x])
theorem noParts (h : Splits true []) : False := sorry

inductive Path (edge : Nat → Nat → Prop) : Nat → Nat → Prop
  | here a : Path edge a a
  | step {a b c} : edge a b → Path edge b c → Path edge a c
theorem twoSteps (edge : Nat → Nat → Prop) (a b c : Nat) (h : edge a b) (k : edge b c) : Path edge a c := sorry

class Joinable (α : Type) where
  join : α → α → α
  idempotent : ∀ a, join a a = a
theorem classLaws {α : Type} [Joinable α] (a : α) : Joinable.join a (Joinable.join a a) = a := sorry

inductive Rose | node (value : Nat) (children : List Rose)
mutual
def Rose.size : Rose → Nat | .node _ children => totalSize children + 1
def totalSize : List Rose → Nat | [] => 0 | t :: rest => t.size + totalSize rest
end
mutual
def Rose.values : Rose → List Nat | .node value children => value :: allValues children
def allValues : List Rose → List Nat | [] => [] | t :: rest => t.values ++ allValues rest
end
theorem nestedType (t : Rose) : t.values.length = t.size := sorry

theorem sameParity : Equivalence fun a b : Nat => a % 2 = b % 2 := sorry

structure Point where
  (x y : Int)
instance : Add Point := ⟨fun a b => ⟨a.x + b.x, a.y + b.y⟩⟩
instance : LE Point := ⟨fun a b => a.x ≤ b.x ∧ a.y ≤ b.y⟩
theorem ownSymbols (a b c : Point) (h : a ≤ b) : c + a ≤ b + c := sorry

theorem chainedWitness {α : Type} (f g : α → α) (h : ∀ b, ∃ a, f a = b) (k : ∀ b, ∃ a, g a = b) (c : α) : ∃ a, g (f a) = c := sorry

abbrev Key := Nat

structure Shelf where
  room : Nat
  keys : List Key

abbrev Stocking := Shelf → Key → Shelf

def stock : Stocking := fun shelf key => { shelf with keys := key :: shelf.keys.filter (· != key) }

def slotOf : Shelf → Key → Key := fun shelf key => key / (shelf.room + 1) * (shelf.room + 1)

structure Operations where
  stock : Stocking
  slotOf : Shelf → Key → Key

structure Store where
  operations : Operations

def reference : Store where
  operations := { stock, slotOf }

def KeepsRoom (store : Store) : Prop := ∀ shelf (keys : List Key), (keys.foldl store.operations.stock shelf).room = shelf.room

theorem bundle : KeepsRoom reference := sorry

def SlotsFit (store : Store) : Prop :=
  (∀ shelf key, store.operations.slotOf shelf key ≤ key) ∧ ∀ shelf key, key ≤ store.operations.slotOf shelf key + shelf.room

theorem division : SlotsFit reference := sorry

def widest (rows : List (List Nat)) (limit : Nat) : Nat × Nat :=
  rows.foldl (fun best row => row.foldl (fun (top, seen) x => if top < x ∧ x ≤ limit then (x, seen + 1) else (top, seen)) best) (0, 0)

theorem nestedFolds (rows : List (List Nat)) (limit top seen : Nat) (h : widest rows limit = (top, seen)) :
    seen ≤ top ∧ top ≤ limit := sorry

def tallied (text : String) : Nat × Nat := text.toList.foldl (fun (all, blank) c => (all + 1, if c = ' ' then blank + 1 else blank)) (0, 0)

theorem stringFold (text : String) : (tallied text).2 = text.toList.count ' ' := sorry

def affordable : List Nat → Nat → Nat → List Nat
  | [], _, _ => []
  | price :: rest, budget, spent => if spent + price ≤ budget then price :: affordable rest budget (spent + price) else []

theorem anyAccumulator (prices : List Nat) (budget : Nat) : affordable prices budget 0 <+: prices := sorry

def bitsOf : Nat → Nat → List Nat
  | 0, _ => []
  | fuel + 1, n => if n = 0 then [] else n % 2 :: bitsOf fuel (n / 2)

def valueOf : List Nat → Nat
  | [] => 0
  | bit :: rest => bit + 2 * valueOf rest

theorem enoughFuel (n : Nat) : valueOf (bitsOf n n) = n := sorry

def firstFree (taken : List Nat) (start : Nat) : Nat → Option Nat
  | 0 => none
  | fuel + 1 => if taken.contains start then firstFree taken (start + 1) fuel else some start

def nextPort (taken : List Nat) (last : Nat) : Option Nat := (firstFree taken (last + 1) 1000).map (· - 1)

theorem contract (taken : List Nat) (last port : Nat) (h : nextPort taken last = some port) :
    last ≤ port ∧ port + 1 ∉ taken := sorry

def assign (table : List (Nat × Nat)) (key value : Nat) := (key, value) :: table.filter (·.1 != key)

def fetch (table : List (Nat × Nat)) (key : Nat) : Option Nat := (table.find? (·.1 == key)).map (·.2)

theorem associations (table : List (Nat × Nat)) (key other value : Nat) (h : other ≠ key) :
    fetch (assign table key value) other = fetch table other := sorry

theorem uniqueQuotient (size a : Nat) (h : 0 < size) : (a / size * size + size - 1) / size = a / size := sorry

def opposed (a b : Int) : Bool := a * b < 0

theorem sign (a b : Int) : opposed a b = true ↔ a < 0 ∧ 0 < b ∨ 0 < a ∧ b < 0 := sorry

def oddSquares : Nat → Nat
  | 0 => 0
  | n + 1 => oddSquares n + (2 * n + 1) * (2 * n + 1)

theorem truncated (n : Nat) : oddSquares n = n * (2 * n - 1) * (2 * n + 1) / 3 := sorry

def powerModulo (base m : Nat) : Nat → Nat
  | 0 => 1 % m
  | n + 1 => (base % m) ^ 2 * powerModulo base m n % m

theorem modular (base m n : Nat) : powerModulo base m n = (base ^ 2) ^ n % m := sorry

def firstLarge (xs : List Nat) : Option Nat := (xs.zipIdx.find? fun (x, _) => 9 < x).map (·.2)

theorem pipeline (xs : List Nat) (i : Nat) (h : firstLarge xs = some i) :
    i < xs.length ∧ 9 < xs[i]! ∧ ∀ j, j < i → xs[j]! ≤ 9 := sorry

def firstHeavy (a : Array Nat) : Option Nat := Id.run do
  for i in [0:a.size] do
    if 9 < a[i]! then return some i
  return none

theorem earlyExit (a : Array Nat) (i : Nat) (h : firstHeavy a = some i) : 9 < a[i]! ∧ ∀ j, j < i → a[j]! ≤ 9 := sorry

theorem commonDivisor (n : Nat) : Nat.gcd (3 * n + 2) (n + 9) ≤ 25 := sorry

def priceOf (item : Nat) : List (Nat × Nat) → Nat
  | [] => 0
  | (key, price) :: rest => if key = item then price else priceOf item rest

def listedPrice (item : Nat) : List (Nat × Nat) → Nat
  | [] => 0
  | (key, price) :: rest => if key = item then price else listedPrice item rest

theorem ownCopy (items : List Nat) (table : List (Nat × Nat)) :
    items.map (priceOf · table) = items.map (listedPrice · table) := sorry

def rank : Option Nat → Nat
  | none => 0
  | some n => if n % 2 = 0 then n else n + 7

def outranks (a b : Option Nat) : Bool := match a, b with
  | none, _ => false
  | _, _ => if rank a = rank b then a.isSome else rank b < rank a

def leader (entries : List (Option Nat)) : Option (Option Nat) :=
  entries.foldl (fun best x => match best with | none => some x | some b => if outranks x b then some x else some b) none

theorem layers (entries : List (Option Nat)) : leader entries = none ↔ entries = [] := sorry

def withdraw (balance amount : Nat) (isOwner : Bool) : Except String (Nat × List Nat) := do
  unless isOwner do throw "not the owner"
  if amount > balance then throw "too much"
  return (balance - amount, [amount])

theorem mayFail (balance amount left : Nat) (isOwner : Bool) (paid : List Nat)
    (h : withdraw balance amount isOwner = .ok (left, paid)) : left + paid.sum = balance ∧ isOwner := sorry

def pay (amount : Nat) : StateT Nat (Except String) Unit := do
  if amount > (← get) then throw "too much"
  modify (· - amount)

theorem withState (amount before after : Nat) (h : (pay amount).run before = .ok ((), after)) : after + amount = before := sorry

def spend (prices : List Nat) (limit : Nat) : Nat := Id.run do
  let mut total := 0
  for price in prices do
    if total + price > limit then break
    total := total + price
  return total

theorem breakingLoop (prices : List Nat) (limit : Nat) : spend prices limit ≤ limit := sorry

theorem nibbles (high low : UInt8) : (high <<< 4 ||| (low &&& 15)) &&& 15 = low &&& 15 := sorry

theorem distances (a b c : UInt32) (h : a ≤ b) (k : b ≤ c) : (c - a).toNat = (b - a).toNat + (c - b).toNat := sorry

def ascending (xs : List Nat) : List Nat := xs.eraseDups.mergeSort (· ≤ ·)

theorem arranged (xs : List Nat) : (ascending xs).Pairwise (· ≤ ·) := sorry

def bump {α : Type} [DecidableEq α] (key : α) : List (α × Nat) → List (α × Nat)
  | [] => [(key, 1)]
  | (other, n) :: rest => if key = other then (key, n + 1) :: rest else (other, n) :: bump key rest

theorem anyKeys {α : Type} [DecidableEq α] (a b c : α) (n : Nat) (table : List (α × Nat))
    (h : (c, n) ∈ bump a (bump b table)) : c = a ∨ c = b ∨ (c, n) ∈ table := sorry

def euclid (a b : Nat) : Nat := if _ : b = 0 then a else euclid b (a % b)
decreasing_by exact Nat.mod_lt _ (by omega)

structure Arithmetic where
  gcd : Nat → Nat → Nat

def textbook : Arithmetic := ⟨euclid⟩

def DividesBoth (arithmetic : Arithmetic) : Prop := ∀ a b, arithmetic.gcd a b ∣ a ∧ arithmetic.gcd a b ∣ b

theorem dividesBoth : DividesBoth textbook := by
  intro a b
  dsimp only [textbook]
  fun_induction euclid a b with
  | case1 => simp
  | case2 a b _ ih => exact ⟨(Nat.dvd_mod_iff ih.1).1 ih.2, ih.1⟩

def DividesNeighbour (arithmetic : Arithmetic) : Prop := ∀ a, arithmetic.gcd (a + 1) a ∣ a

theorem corollary : DividesNeighbour textbook := sorry

def quickSorted (xs : List Nat) := (xs.toArray.qsort (· < ·)).toList

theorem closedRun : quickSorted [3, 1, 2] = [1, 2, 3] := sorry

theorem withinBudget (prices : List Nat) (budget : Nat) : (affordable prices budget 0).sum ≤ budget := sorry

def timesIn (x : Nat) : List Nat → Nat
  | [] => 0
  | y :: rest => if y = x then timesIn x rest + 1 else timesIn x rest

theorem writtenOut (x : Nat) (a b : List Nat) (h : a.Perm b.reverse) : timesIn x a = timesIn x b := sorry

def spread (steps : List Nat) (seen : List Nat) : List Nat := steps.foldl (fun all s => if all.contains s then all else s :: all) seen

def rounds (steps : List Nat) : Nat → List Nat → List Nat
  | 0, seen => seen
  | n + 1, seen => rounds steps n (spread steps seen)

theorem keptThrough (steps seen : List Nat) (n x : Nat) (h : x ∈ seen) : x ∈ rounds steps n seen := sorry

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + 2 * n + 1

theorem bothBounds (n : Nat) : triangle n - n * n = 0 ∧ n * n ≤ triangle n := sorry

def remainderChain : Nat → Nat → Nat → Nat
  | 0, a, _ => a
  | fuel + 1, a, b => if b = 0 then a else remainderChain fuel b (a % b)

def commonMeasure (a b : Nat) : Nat := remainderChain (b + 1) a b

theorem knownFunction (a b : Nat) : commonMeasure a b = commonMeasure b a := sorry

def batches (size : Nat) : List Nat → List Nat → List (List Nat)
  | [], open_ => [open_.reverse]
  | x :: rest, open_ => if open_.length < size then batches size rest (x :: open_) else open_.reverse :: batches size rest [x]

theorem countedAccumulator (size : Nat) (items : List Nat) : (batches size items []).flatten = items := sorry

def falling (n : Nat) : Nat := (List.range n).foldl (fun total i => total + i * (i - 1)) 0

theorem twiceTruncated (n : Nat) : falling n = n * (n - 1) * (n - 2) / 3 := sorry

theorem squaredQuotient (n : Nat) : (n * (n + 1) / 2) ^ 2 + (n + 1) ^ 3 = ((n + 1) * (n + 2) / 2) ^ 2 := sorry

abbrev Step := Nat → Nat

def twice : Step
  | 0 => 0
  | n + 1 => twice n + 2

theorem namedType (a b : Nat) : twice (a * b) = twice a * b := sorry

def drain : Nat → Nat → Nat → Nat → Nat → Nat
  | 0, a, b, c, d => a + b + c + d
  | n + 1, a, b, c, d => drain n b c d a + 1

theorem manyArguments (n a : Nat) : drain (n * n) a a n n = (n + 2) * n + 2 * a := sorry

theorem countedMeasure (prices : List Nat) (budget : Nat) (h : prices.sum ≤ budget) : affordable prices budget 0 = prices := sorry

def clashes : List (Nat × Nat) → List Nat → Nat
  | [], _ => 0
  | (a, b) :: rest, chosen => (if chosen.contains a && chosen.contains b then 1 else 0) + clashes rest chosen

theorem sameValue (pairs : List (Nat × Nat)) (chosen : List Nat) (h : ∀ p ∈ pairs, p.1 ∈ chosen ∧ p.2 ∈ chosen) :
    100 / clashes pairs chosen ≤ 100 / pairs.length := sorry

theorem sameSteps (f g : Nat → Nat) (n : Nat) (h : ∀ i < n, f i = g i) :
    ((List.range n).map fun i => f i * i).foldl max 0 = ((List.range n).map fun i => i * g i).foldl max 0 := sorry

def daysBefore (y : Nat) := 365 * y + y / 4 - y / 100 + y / 400

def isLeap (y : Nat) := y % 4 == 0 && (y % 100 != 0 || y % 400 == 0)

theorem calendar (y : Nat) : daysBefore (y + 1) = daysBefore y + if isLeap (y + 1) then 366 else 365 := sorry

def blockStart (address bits : Nat) := address / 2 ^ bits * 2 ^ bits

theorem aligned (address bits : Nat) : blockStart (blockStart address bits) bits = blockStart address bits := sorry

def halvings : Nat → Nat → Nat
  | 0, _ => 0
  | fuel + 1, n => if n = 0 then 0 else halvings fuel (n / 2) + 1

theorem moreFuel (n : Nat) (h : 0 < n) : halvings (2 * n) (2 * n) = halvings n n + 1 := sorry

def enter (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: ys => if x < y then x :: y :: ys else if x = y then y :: ys else y :: enter x ys

theorem rising (l : List Nat) : (l.foldr enter []).Nodup := sorry

theorem sameContext (l : List Nat) (c : Nat) : (l.foldr (fun x a => max (x + c) a) c).repr = (l.foldr max 0 + c).repr := sorry

theorem unchanged (l : List Nat) (n : Nat) (h : ∀ x ∈ l, x < n) : (l.map (min · n)).eraseDups = l.eraseDups := sorry

def fields (comma : Nat) : List Nat → List Nat → List (List Nat)
  | [], field => [field.reverse]
  | x :: rest, field => if x = comma then field.reverse :: fields comma rest [] else fields comma rest (x :: field)

theorem eachPart (comma : Nat) (l : List Nat) : ∀ field ∈ fields comma l [], comma ∉ field := sorry

def numerals (base : Nat) : Nat → Nat → List Nat → List Nat
  | 0, _, written => written
  | fuel + 1, n, written => if n = 0 then written else numerals base fuel (n / base) (n % base :: written)

theorem atTheEnd (base n : Nat) (h : 2 ≤ base) : (numerals base n n []).head? ≠ some 0 := sorry

theorem laterFold (l m : List Nat) (k : Nat) (h : k ∣ l.foldl (fun a x => a * x + k) 0) :
    k ∣ (l ++ m).foldl (fun a x => a * x + k) 0 := sorry

theorem eachCharacter (s : String) (h : ∀ c ∈ s.toList, c ≠ 'a') :
    s.toList.flatMap (fun c => if c = 'a' then [c, c] else [c]) = s.toList := sorry

theorem givenResult (l m : List Nat) (h : l.mapM (fun n => if 0 < n then some (n - 1) else none) = some m) : m.map (· + 1) = l := sorry
