def Prime (p : Nat) : Prop := 2 ≤ p ∧ ∀ d, d ∣ p → d = 1 ∨ d = p

def triangle : Nat → Nat
  | 0 => 0
  | n + 1 => triangle n + (n + 1)

def cubes : Nat → Nat
  | 0 => 0
  | n + 1 => cubes n + (n + 1) ^ 3

def interleave : List Nat → List Nat → List Nat
  | [], ys => ys
  | x :: xs, ys => x :: interleave ys xs
termination_by xs ys => xs.length + ys.length

inductive Tree (α : Type) where
  | leaf
  | node (left : Tree α) (value : α) (right : Tree α)

def Tree.toList {α : Type} : Tree α → List α
  | .leaf => []
  | .node l v r => l.toList ++ v :: r.toList

def Tree.onto {α : Type} : Tree α → List α → List α
  | .leaf, rest => rest
  | .node l v r, rest => l.onto (v :: r.onto rest)

inductive Reachable : Nat → Prop
  | start : Reachable 1
  | step {n} : Reachable n → Reachable (n + 3)

def spin : List Nat → List Nat
  | [] => []
  | x :: xs => spin xs ++ [x + 1]

def weight : List Nat → Nat
  | [] => 0
  | x :: xs => max x (weight xs)

def share (rest size count : Nat) : Nat × Nat :=
  if 0 < size ∧ size ≤ rest then share (rest - size) size (count + 1) else (count, rest)

def halve (n : Nat) : Nat := if n < 2 then 0 else halve (n / 2) + 1

def squaring : Nat → Nat
  | 0 => 3
  | n + 1 => squaring n * squaring n

theorem linear (a b : Nat) (h : a < b) : a + 1 ≤ 2 * b := sorry
theorem structural (n : Nat) : 2 * triangle n = n * (n + 1) := sorry
theorem functional (xs ys : List Nat) : (interleave xs ys).length = xs.length + ys.length := sorry
theorem derivation (n : Nat) (h : Reachable n) : n % 3 = 1 := sorry
theorem residues (n : Nat) : ∃ k, n * (n + 3) = 2 * k := sorry
theorem congruence (a b : Int) : (a ^ 2 + b ^ 4) % 8 ≠ 7 := sorry
theorem periodic (n : Nat) : 3 ^ n % 11 ≠ 2 := sorry
theorem coprime (n : Nat) : Nat.gcd (4 * n + 3) (7 * n + 5) = 1 := sorry
theorem quotient (a b : Int) (n : Nat) : a - b ∣ a ^ n - b ^ n := sorry
theorem implied_range (a b : Nat) : a ^ 2 + b ^ 3 ≠ 22 := sorry
theorem many_premises (a b : Nat) (ha : a < 9) (hb : b < 9) :
    1 ≤ a → 1 ≤ b → a ≠ b → a ≠ 2 * b → 2 ^ a % 11 ≠ 2 ^ b % 11 := sorry
theorem found_colouring : ∃ c : Nat → Bool, ∀ x y, 1 ≤ x → 1 ≤ y → x + y ≤ 4 → ¬(c x = c y ∧ c y = c (x + y)) := sorry
theorem searched_witness : ∃ n, 40 < n ∧ triangle n % 25 = 0 := sorry
theorem fitted_witness (n : Nat) : ∃ m, n * (n + 1) * (n + 2) * (n + 3) + 1 = m ^ 2 := sorry
theorem squares (a b : Int) : 4 * a * b ≤ a ^ 2 + 4 * b ^ 2 := sorry
theorem colouring (c : Nat → Bool) : ∃ i j, i < j ∧ j < 3 ∧ c i = c j := sorry
theorem finite_range : Prime 13 := sorry
theorem accumulator {α : Type} (t : Tree α) : t.onto [] = t.toList := sorry
theorem closed_form (n : Nat) : cubes n = triangle n ^ 2 := sorry
theorem nested (xs : List Nat) : weight (spin xs) ≤ weight xs + 1 := sorry
theorem loop (a b : Nat) : (share a b 0).1 * b + (share a b 0).2 = a := sorry
theorem combined_witness (n : Nat) : ∃ a b : Int, a ^ 2 + 2 * b ^ 2 = 3 ^ n := sorry
theorem explosive (n : Nat) : 0 < squaring n := sorry
theorem library (a b c : Nat) : Nat.gcd (a * b) (a * c) = a * Nat.gcd b c := sorry

theorem false_number (n : Nat) : Prime (n ^ 2 + n + 17) := sorry
theorem false_integer (a : Int) : a ≤ 2 * a := sorry
theorem false_list (xs ys : List Nat) : interleave xs ys = xs ++ ys := sorry
theorem false_tree (t : Tree Bool) : t.toList.length < 2 := sorry
theorem false_finite (i : Fin 5) (b : Bool) : i.val < 4 ∨ b = true := sorry
theorem false_far (n : Nat) : n * 2 / 2 ≠ 98765 := sorry
theorem false_loop (n : Nat) (h : halve n = 3) : n < 15 := sorry
theorem false_colouring (c : Nat → Fin 3) : ∃ i j, i < j ∧ j < 3 ∧ c i = c j := sorry
theorem false_function (f : Int → Int) (h : ∀ x, f x = 2 * x + 1) : f 1 = 5 := sorry
theorem false_closed : 7 * 6 = 43 := sorry

