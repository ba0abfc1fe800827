import Prove.Auto.Mathlib.Shape

/-!
Claims about the remainders of products and powers. These depend only on the residues of the variables, so the kernel can
list which of the claims hold together. What is left is linear.
-/

namespace Prove.Auto
open Lean Meta

/-- A term, written with the residues of its variables. -/
private structure Reduced where
  /-- Given a text for each residue. -/
  text : Array String → String
  value : Array Int → Int
  /-- That the two are congruent, given the modulus of each variable. None if that takes linear arithmetic. -/
  proof : Array Nat → Option String
  deriving Inhabited

private structure Reading where
  variables : Array Expr
  /-- What the modulus of each variable has to be a multiple of. -/
  moduli : Array Nat
  /-- The products and powers, each with its modulus. -/
  links : Array (Expr × Nat × Reduced) := #[]

private abbrev ReadM := StateT Reading (OptionT AutoM)

private def symbolOf : Operator → String
  | .add => "+" | .sub => "-" | _ => "*"

/-- `base ^ e`, where the powers of `base` repeat from the start. -/
private def exponential (type : String) (base modulus : Nat) (exponent : Nat → ReadM Reduced) : ReadM Reduced := do
  let some period := (List.range' 1 modulus).find? (base ^ · % modulus == 1) | failure
  let inner ← exponent period
  let key := s!"(fun e => by
  rw [← Nat.div_add_mod e {period}, pow_add, pow_mul, Nat.div_add_mod]
  exact (({type}.ModEq.pow _ (by decide +kernel : {type}.ModEq {modulus} (_ ^ {period}) 1)).mul_right _).trans (by rw [one_pow, one_mul]) :
  ∀ e, {type}.ModEq {modulus} ({base} ^ e) ({base} ^ (e % {period})))"
  return {
    text := fun names => s!"{base} ^ ({inner.text names} % {period})"
    value := fun point => (base ^ (inner.value point % period).toNat : Nat)
    proof := fun moduli => (inner.proof moduli).map (s!"(({key} _).trans (congrArg ({base} ^ · % {modulus}) {·}))") }

/-- A term modulo `modulus`. Inside a product, with `exact`, there has to be a proof. -/
private partial def reduce (exact : Bool) (modulus : Nat) (e : Expr) : ReadM Reduced := do
  let type := toString (← typeOf e)
  if let some n := e.int? then return ⟨fun _ => s!"({n})", fun _ => n, fun _ => s!"({type}.ModEq.refl _)"⟩
  if let some i := (← get).variables.idxOf? e then
    modify fun reading => { reading with moduli := reading.moduli.modify i (Nat.lcm modulus) }
    let name ← termText e
    let divides := s!"(by decide : ({modulus} : {type}) ∣ _)"
    return ⟨(·[i]!), (·[i]!), fun moduli => s!"({type}.ModEq.of_dvd {divides} ({type}.mod_modEq {name} {moduli[i]!}).symm)"⟩
  let some (operator, a, b) := operation? e | failure
  let isLink := !exact && (operator == .pow || isNonlinear e)
  let part := reduce (exact || isLink) modulus
  let reduced : Reduced ← match operator, a.nat?, b.nat? with
    | .pow, _, some n =>
      let base ← part a
      guard (n ≤ 64)
      pure ⟨fun names => s!"({base.text names} ^ {n})", (base.value · ^ n), fun moduli => (base.proof moduli).map (s!"({·}.pow {n})")⟩
    | .pow, some base, none => exponential type base modulus (reduce true · b)
    | .add, _, _ | .sub, _, _ | .mul, _, _ =>
      let (x, y) := (← part a, ← part b)
      guard !(exact && isNatSubtraction e)
      let symbol := if isNatSubtraction e then s!"+ {modulus - 1} *" else symbolOf operator
      let (law, apply) : String × (Int → Int → Int) :=
        match operator with | .add => ("add", (· + ·)) | .sub => ("sub", (· - ·)) | _ => ("mul", (· * ·))
      pure ⟨fun names => s!"({x.text names} {symbol} {y.text names})", fun point => apply (x.value point) (y.value point),
        fun moduli => return s!"({← x.proof moduli}.{law} {← y.proof moduli})"⟩
    | _, _, _ => failure
  if isLink then modify fun reading => { reading with links := reading.links.push (e, modulus, reduced) }
  return reduced

/-- A claim about residues. -/
private structure Claim where
  text : Array String → String
  holds : Array Int → Bool

/-- A comparison of remainders and numerals. An equation of other terms gives a congruence modulo `modulus`. -/
private def claimOf (modulus : Nat) (p : Expr) : ReadM Claim := do
  let some (relation, a, b) := comparison? p | failure
  let type ← termText (← typeOf a)
  let remainder (e : Expr) (m : Nat) : ReadM Reduced := do
    let inner ← reduce false m e
    return { inner with text := fun names => s!"({inner.text names} % {m} : {type})", value := (inner.value · % m) }
  let side (e : Expr) : ReadM Reduced := if e.int?.isSome then reduce false 1 e else do
    let some (inner, m) := remainderOf? e | failure
    remainder inner m
  let comparing (relation : Relation) (x y : Reduced) : Claim :=
    ⟨fun names => s!"{x.text names} {relation.symbol} {y.text names}", fun point => relation.holds (x.value point) (y.value point)⟩
  if let some (e, m) := remainderOf? p then return comparing .eq (← remainder e m) (← side (mkNatLit 0))
  (return comparing relation (← side a) (← side b)) <|> do
    guard (relation == .eq && (subterms #[p]).any isNonlinear)
    return comparing .eq (← remainder a modulus) (← remainder b modulus)

private def pointsBelow (moduli : Array Nat) : Array (Array Int) :=
  moduli.foldl (init := #[#[]]) fun points m => points.flatMap fun point => (Array.range m).map fun (r : Nat) => point.push r

private def mostPoints := 1500

def congruences : Rule where
  name := `congruences
  moves goal := Option.toArray <$> OptionT.run do
    let (terms, variables) := (← closedSubterms goal, ← numberVariables goal)
    let modulus := ((terms.filterMap remainderOf?).map (·.2)).foldl Nat.lcm 1
    guard (modulus > 1)
    let reading : ReadM (Array Claim) := (terms.filter (·.hasFVar)).filterMapM (optional <| claimOf modulus ·)
    let (claims, { moduli, links, .. }) ← reading.run { variables, moduli := variables.map fun _ => 1 }
    guard (!links.isEmpty && moduli.foldl (· * ·) 1 ≤ mostPoints)
    let patterns := distinct ((pointsBelow moduli).map fun point => claims.map (·.holds point))
    guard (patterns.size < 2 ^ claims.size && patterns.size ≤ 32)
    let (names, types) := (← variables.mapM (termText ·), ← variables.mapM fun x => do termText (← typeOf x))
    let used := (Array.range variables.size).filter (moduli[·]! > 1)
    let cases := patterns.map fun pattern =>
      joined " ∧ " (claims.zipWith (fun claim holds => if holds then claim.text names else s!"¬{claim.text names}") pattern)
    let binders := used.map fun i => s!"∀ {names[i]!} ∈ Finset.Ico (0 : {types[i]!}) {moduli[i]!}, "
    let residues := names.zipWith (s!"({·} % {·})") moduli
    let facts ← links.mapM fun (t, m, reduced) => do
      let proof ← OptionT.mk (pure (reduced.proof moduli))
      return s!"have : {← typedText t} % {m} = {reduced.text residues} % {m} := {proof}"
    let target ← targetOf goal
    let cost := if target.isConstOf ``False || (subterms #[target]).any (remainderOf? · |>.isSome) then 0 else 1
    let table ← freshName "residues"
    return .plain s!"have {table} : {joined "" binders}{joined " ∨ " cases} := by
  set_option synthInstance.maxSize 2000 in decide +kernel
specialize {table} {joined " " (used.map (s!"{residues[·]!} (Finset.mem_Ico.2 (by omega))"))}
{joined "\n" (distinct facts)}" cost

end Prove.Auto
