import Prove.Auto.Engine.Supplement

/-!
The rules for loops, as lemmas that a proof declares before it. `mvcgen` has such rules, but needs an import that most
files lack. Each takes an equation that names the loop's result, so that the goal need not be written out.
-/

namespace Prove.Auto.Programs
open Lean Meta

def overList : Principle where
  name := "forIn_invariant"
  binders := "{α β : Type _} {l : List α} {init r : β} {f : α → β → Id (ForInStep β)} {goal : Prop}
    (loop : (forIn l init f).run = r) (inv : List α → List α → β → Prop) (finish : inv l [] r → goal) (start : inv [] l init)
    (pass : ∀ seen x rest b s, l = seen ++ x :: rest → x ∈ l ∧ l[seen.length]? = some x → inv seen (x :: rest) b →
      (f x b).run = s → s.casesOn (· = r → goal) (inv (seen ++ [x]) rest))"
  conclusion := "goal"
  proof := "suffices ∀ rest seen b, l = seen ++ rest → inv seen rest b → (forIn rest b f).run = r → goal from
  this l [] init rfl start loop
intro rest
induction rest with intro seen b parts holds
| nil => rintro rfl; exact finish (by simpa [parts] using holds)
| cons x rest ih =>
  have next := pass seen x rest b _ parts (by simp [parts]) holds rfl
  rw [List.forIn_cons, Id.run_bind]
  generalize (f x b).run = s at next
  cases s
  · exact next
  · exact ih _ _ (by simp [parts]) next"

def overRange : Principle where
  name := "range_invariant"
  binders := "{β : Type _} {a n : Nat} {init r : β} {f : Nat → β → Id (ForInStep β)} {goal : Prop}
    (loop : (forIn (List.range' a n) init f).run = r) (inv : Nat → β → Prop) (finish : inv (a + n) r → goal) (start : inv a init)
    (pass : ∀ i b s, a ≤ i → i < a + n → inv i b → (f i b).run = s → s.casesOn (· = r → goal) (inv (i + 1)))"
  conclusion := "goal"
  proof := "induction n generalizing a init with
| zero => exact finish (loop ▸ start)
| succ n ih =>
  have next := pass a init _ (by omega) (by omega) start rfl
  rw [List.range'_succ, List.forIn_cons, Id.run_bind] at loop
  generalize (f a init).run = s at next loop
  cases s
  · exact next loop
  · exact ih loop (by rwa [Nat.add_right_comm]) next fun i b s _ _ => pass i b s (by omega) (by omega)"

def untilDone : Principle where
  name := "while_invariant"
  binders := "{β : Type _} {init r : β} {f : Unit → β → Id (ForInStep β)} {goal : Prop}
    (loop : (forIn Lean.Loop.mk init f).run = r) (inv : β → Prop) (size : β → Nat) (start : inv init)
    (pass : ∀ b s, inv b → (f () b).run = s → s.casesOn (· = r → goal) fun c => size c < size b ∧ inv c)"
  conclusion := "goal"
  proof := "induction h : size init using Nat.strongRecOn generalizing init with | _ n ih
have next := pass init _ start rfl
rw [show forIn _ init f = _ from Lean.Loop.forIn_eq_of_monadTail, Id.run_bind] at loop
generalize (f () init).run = s at next loop
cases s
· exact next loop
· exact ih _ (h ▸ next.1) loop next.2 rfl"

def foldAsLoop : Principle where
  name := "foldl_as_forIn"
  binders := "{α β : Type _} {l : List α} {init r : β} {f : β → α → β} (loop : l.foldl f init = r)"
  conclusion := "(forIn l init fun x b => pure (.yield (f b x)) : Id β).run = r"
  proof := "simpa using loop"

def intervalAsRange : Principle where
  name := "forIn_interval"
  binders := "{β : Type _} (a b : Nat) (init : β) (f : Nat → β → Id (ForInStep β))"
  conclusion := "forIn (a...b) init f = forIn (List.range' a (b - a)) init f"
  proof := "rw [← show (a...b).toList = List.range' a (b - a) from List.ext_getElem (by simp) (by simp)]
exact Std.Rco.forIn'_eq_forIn'_toList"

def inSuffix : Principle where
  name := "forall_mem_drop"
  binders := "{α : Type _} {l : List α} {n : Nat} {P : α → Prop}"
  conclusion := "(∀ x ∈ l.drop n, P x) ↔ ∀ i (_ : i < l.length), n ≤ i → P l[i]"
  proof := "simp only [List.mem_drop_iff_getElem]
exact ⟨fun h i _ _ => h _ ⟨i - n, by omega, by congr 1; omega⟩, fun h _ ⟨_, _, e⟩ => e ▸ h _ _ (by omega)⟩"

def inSlice : Principle where
  name := "forall_mem_extract"
  binders := "{α : Type _} {a : Array α} {m n : Nat} {P : α → Prop}"
  conclusion := "(∀ x ∈ a.extract m n, P x) ↔ ∀ i (_ : i < a.size), m ≤ i → i < n → P a[i]"
  proof := "simp only [Array.mem_extract_iff_getElem]
exact ⟨fun h i _ _ _ => h _ ⟨i - m, by omega, by congr 1; omega⟩, fun h _ ⟨_, _, e⟩ => e ▸ h _ _ (by omega) (by omega)⟩"

end Prove.Auto.Programs
