import Prove.Auto.Moves.Move

/-! Statements about remainders of polynomials. They hold if they hold for all residues, which the kernel can try. -/

namespace Prove.Auto
open Lean Meta

private def mostResidues := 3000

/-- The terms whose remainders the proposition speaks of, with their moduli, if it speaks of nothing else. -/
private partial def remainders? (p : Expr) : Option (Array (Expr × Nat)) :=
  match p.cleanupAnnotations, comparison? p with
  | _, some (.dvd, m, e) => m.nat?.map fun m => #[(e, m)]
  | _, some (_, a, b) => #[a, b].flatMapM fun side => do
    if side.int?.isSome then return #[]
    let (.mod, e, m) ← operation? side | none
    return #[(e, ← m.nat?)]
  | .app (.const ``Not _) a, _ => remainders? a
  | .const ``False _, _ => some #[]
  | mkApp2 (.const ``And _) a b, _ | mkApp2 (.const ``Or _) a b, _ | mkApp2 (.const ``Iff _) a b, _ =>
    #[a, b].flatMapM remainders?
  | .forallE _ a b _, _ => if b.hasLooseBVars then none else #[a, b].flatMapM remainders?
  | _, _ => none

/-- The equations that move `% m` down to the unknowns of `e`. The state gathers those, each with its modulus. -/
private partial def inwards (m : Nat) (e : Expr) : StateT (Array (Expr × Nat)) MetaM (Array String) := do
  if !e.hasFVar then return #[]
  let natural := isNatType (← typeOf e)
  let step (name : String) (a b : Expr) (parts : Array Expr) : StateT (Array (Expr × Nat)) MetaM (Array String) := do
    let equation := if natural then s!"Nat.{name}_mod" else if name == "pow" then "pow_emod" else s!"Int.{name}_emod"
    return #[s!"{equation} {← termsText #[a, b]}"] ++ (← parts.flatMapM (inwards m))
  match operation? e with
  | some (.add, a, b) => return ← step "add" a b #[a, b]
  | some (.mul, a, b) => return ← step "mul" a b #[a, b]
  | some (.sub, a, b) => if !natural then return ← step "sub" a b #[a, b]
  | some (.pow, a, b) => if b.nat?.isSome then return ← step "pow" a b #[a]
  | _ => pure ()
  modify (·.push (e, m))
  return #[]

/-- Lean's library has this for `Nat` only. -/
private def powerOfInteger := "have pow_emod (a : Int) (n : Nat) (m : Int) : a ^ n % m = (a % m) ^ n % m := by
  induction n with
  | zero => simp
  | succ n ih => rw [Int.pow_succ, Int.pow_succ, Int.mul_emod, ih, Int.mul_emod (_ ^ n) (a % m), Int.emod_emod]"

def congruence : Rule where
  name := `congruence
  moves goal := do
    let some own := remainders? (← targetOf goal) | return #[]
    let premises ← (← hypotheses).filterMapM fun h => return (remainders? (← typeOf h)).map (h, ·)
    let remainders := own ++ premises.flatMap (·.2)
    let (equations, leaves) ← (remainders.flatMapM fun (e, m) => inwards m e).run #[]
    let unknowns := (distinct (leaves.map (·.1))).map fun t => (t, distinct ((leaves.filter (·.1 == t)).map (·.2)))
    let residues := unknowns.foldl (fun product (_, moduli) => product * moduli.foldl Nat.lcm 1) 1
    if residues ≤ 1 || residues > mostResidues then return #[]
    let claim := (← premises.mapM (typeOf ·.1)).foldr (mkForall `h .default) (← targetOf goal)
    let terms := unknowns.map (·.1)
    let general ← withLocalDeclsDND (← terms.mapM fun t => return (`x, ← typeOf t)) fun xs =>
      mkForallFVars xs (claim.replace fun t => (terms.idxOf? t).map (xs[·]!))
    if general.hasFVar || !(← passesTests general 30) then return #[]
    let mut lines := if equations.any (·.startsWith "pow_emod") then #[powerOfInteger] else #[]
    unless premises.isEmpty do lines := lines.push s!"revert {← termsText (premises.map (·.1))}"
    let divisibility := (subterms #[claim]).filterMap fun t => if !t.isAppOf ``Dvd.dvd then none else
      some (if isNatType (t.getArg! 0) then "Nat.dvd_iff_mod_eq_zero" else "Int.dvd_iff_emod_eq_zero")
    let equations := distinct (divisibility ++ equations)
    unless equations.isEmpty do lines := lines.push s!"simp only{bracketed equations}"
    let mut names := #[]
    for (t, moduli) in unknowns do
      let (r, h) := (← freshName "r" names, ← freshName "same")
      names := names.push r
      let (text, period) := (← argumentText t, moduli.foldl Nat.lcm 1)
      let claims := joined " ∧ " (moduli.map fun m => s!"{text} % {m} = {r} % {m}")
      let value := if isNatType (← typeOf t) then s!"{text} % {period}" else s!"({text} % {period}).toNat"
      lines := lines ++ #[s!"obtain ⟨{r}, _, {h}⟩ : ∃ {r} : Nat, {r} < {period} ∧ {claims} := ⟨{value}, by omega⟩",
        s!"simp only [{h}]", s!"clear {h}"]
    lines := lines.push s!"revert {joined " " (names.map toString)}"
    if remainders.size > 4 then lines := lines.push "set_option synthInstance.maxSize 2000 in"
    return #[.plain (joined "\n" (lines.push "decide +kernel")) 0]

end Prove.Auto
