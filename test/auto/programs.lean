import Std.Data.HashMap

-- Programs with postconditions, each of which needs one thing of `Prove.Auto.Programs`.

def masked (s : String) : String := String.ofList (s.toList.map fun c => if c = ' ' then c else '*')

theorem strings (s : String) :
    (masked s).length = s.length ∧ ∀ i, i < s.length → s.toList[i]! = ' ' → (masked s).toList[i]! = ' ' := sorry

def HasNegative (a : Array Int) : Prop := ∃ i, i < a.size ∧ a[i]! < 0

def firstNegative (a : Array Int) (_ : HasNegative a) : Nat :=
  let rec go (i : Nat) : Nat := if i < a.size then if a[i]! < 0 then i else go (i + 1) else 0
  go 0

theorem searching (a : Array Int) (h : HasNegative a) :
    a[firstNegative a h]! < 0 ∧ ∀ k, k < firstNegative a h → 0 ≤ a[k]! := sorry

def differences (a : Array Int) : Array Int :=
  let rec go (i : Nat) (out : Array Int) : Array Int :=
    if i < a.size then go (i + 1) (out.push (a[i]! - a[i - 1]!)) else out
  go 1 #[]

theorem building (a : Array Int) (h : 0 < a.size) :
    (differences a).size = a.size - 1 ∧ ∀ k, k < (differences a).size → (differences a)[k]! = a[k + 1]! - a[k]! := sorry

def negateFrom (a : Array Int) (i : Nat) : Array Int :=
  if i < a.size then negateFrom (a.set! i (-a[i]!)) (i + 1) else a
termination_by a.size - i

def negated (a : Array Int) : Array Int := negateFrom a 0

theorem inPlace (a : Array Int) : (negated a).size = a.size ∧ ∀ k, k < a.size → (negated a)[k]! = -a[k]! := sorry

def largest (a : Array Int) : Int := a.foldl (fun best x => if best < x then x else best) a[0]!

theorem arrayFold (a : Array Int) (h : 0 < a.size) : a.all (· ≤ largest a) ∧ a.any (· = largest a) := sorry

def positives (l : List Int) : List Int := l.foldl (fun kept x => if 0 < x then x :: kept else kept) []

theorem listFold (l : List Int) : (positives l).length ≤ l.length ∧ ∀ x ∈ l, 0 < x → x ∈ positives l := sorry

def hasZero (a : Array Nat) : Bool := Id.run do
  let mut found := false
  for x in a do
    if x = 0 then found := true
  return found

theorem forLoop (a : Array Nat) : hasZero a = true ↔ ∃ i, i < a.size ∧ a[i]! = 0 := sorry

def tripled (a : Array Int) : Array Int := Id.run do
  let mut out := #[]
  for i in [0:a.size] do
    out := out.push (3 * a[i]!)
  return out

theorem rangeLoop (a : Array Int) : (tripled a).size = a.size ∧ ∀ i, i < a.size → (tripled a)[i]! = 3 * a[i]! := sorry

def mirrored (a : Array Nat) : Bool :=
  let rec go (low high : Nat) : Bool := if low < high then (if a[low]! = a[high]! then go (low + 1) (high - 1) else false) else true
  go 0 (a.size - 1)

theorem twoPointers (a : Array Nat) : mirrored a = true ↔ ∀ i, i < a.size → a[i]! = a[a.size - 1 - i]! := sorry

def flipFrom (a : Array Nat) (i : Nat) : Array Nat :=
  if i < a.size / 2 then flipFrom ((a.set! i a[a.size - 1 - i]!).set! (a.size - 1 - i) a[i]!) (i + 1) else a
termination_by a.size - i
decreasing_by simp; omega

def flipped (a : Array Nat) : Array Nat := flipFrom a 0

theorem swaps (a : Array Nat) : (flipped a).size = a.size ∧ ∀ k, k < a.size → (flipped a)[k]! = a[a.size - 1 - k]! := sorry

def leadingNonzero (a : Array Nat) : Nat := Id.run do
  let mut i := 0
  while i < a.size && a[i]! != 0 do
    i := i + 1
  return i

theorem whileLoop (a : Array Nat) : leadingNonzero a ≤ a.size ∧ ∀ k < leadingNonzero a, a[k]! ≠ 0 := sorry

def frequencies (l : List Nat) : Std.HashMap Nat Nat := l.foldl (fun table x => table.insert x (table.getD x 0 + 1)) {}

theorem hashMap (l : List Nat) (x : Nat) : (frequencies l).getD x 0 = l.count x := sorry

def meet (a b : Array Nat) : Bool := Id.run do
  for i in [0:a.size] do
    for j in [0:b.size] do
      if a[i]! = b[j]! then return true
  return false

theorem nestedReturn (a b : Array Nat) : meet a b = false → ∀ i < a.size, ∀ j < b.size, a[i]! ≠ b[j]! := sorry

def occursFrom (b : Array Nat) (x j : Nat) : Bool := if j < b.size then if b[j]! = x then true else occursFrom b x (j + 1) else false

def apartFrom (a b : Array Nat) (i : Nat) : Bool :=
  if i < a.size then if occursFrom b a[i]! 0 then false else apartFrom a b (i + 1) else true

theorem innerHelper (a b : Array Nat) : apartFrom a b 0 = true → ∀ i < a.size, ∀ j < b.size, a[i]! ≠ b[j]! := sorry

def endOfData (a : Array Nat) : Nat → Nat
  | 0 => 0
  | i + 1 => if a[i]! = 0 then endOfData a i else i + 1

theorem suffix (a : Array Nat) : (a.toList.drop (endOfData a a.size)).all (· = 0) := sorry

def countBoth (a b : List Nat) : Nat := Id.run do
  let mut n := 0
  for _ in a do n := n + 1
  for _ in b do n := n + 1
  return n

theorem twoLoops (a b : List Nat) : countBoth a b = a.length + b.length := sorry

def sums : List Int → List Int → List Int
  | x :: xs, y :: ys => (x + y) :: sums xs ys
  | _, _ => []

def added (a b : List Int) : List Int := sums a b

theorem recursion (a b : List Int) :
    (added a b).length = min a.length b.length ∧ ∀ i, i < (added a b).length → (added a b)[i]! = a[i]! + b[i]! := sorry

def lastEven (l : List Nat) : Nat := (l.foldl (fun found x => if x % 2 = 0 then some x else found) none).getD 0

theorem visits (l : List Nat) : lastEven l % 2 = 0 := sorry

-- Each conjunct needs a lemma that Lean's library lacks.
def Lacking (l m : List Int) (a : Array Int) (t : Std.HashMap Int Nat) (x y : Int) (i : Nat) (c : Char) : Prop :=
  (l.filter (· ≠ x)).count x = 0 ∧
  (l.drop i).count x + (l.take i).count x = l.count x ∧ (x ≠ y → l.count x + l.count y ≤ l.length) ∧
  (l.drop i).sum + (l.take i).sum = l.sum ∧ (l.Perm m → l.sum = m.sum) ∧ (l.drop i = x :: m → l.drop (i + 1) = m) ∧
  (x ∈ l.takeWhile (0 < ·) → 0 < x) ∧ (i < l.length → l[i]! = x → l.idxOf x ≤ i) ∧
  (x ∈ l → (l ++ [x]).eraseDups = l.eraseDups) ∧ l.eraseDups.Nodup ∧ (a.swapIfInBounds i 0).toList.Perm a.toList ∧
  (t[x]? = some i → x ∈ t → t.toList ≠ []) ∧ (Char.ofNat (i % 9)).toNat < 9 ∧ c.toUpper.toNat ≤ c.toLower.toNat

theorem supplement (l m : List Int) (a : Array Int) (t : Std.HashMap Int Nat) (x y : Int) (i : Nat) (c : Char) :
    Lacking l m a t x y i c := sorry

def placed (x : Nat) : List Nat → List Nat
  | [] => [x]
  | y :: rest => if x ≤ y then x :: y :: rest else y :: placed x rest

def withTwo (x y : Nat) (l : List Nat) : List Nat := placed x (placed y l)

theorem helpers (x y : Nat) (l : List Nat) : (withTwo x y l).length = l.length + 2 ∧ y ∈ withTwo x y l := sorry
