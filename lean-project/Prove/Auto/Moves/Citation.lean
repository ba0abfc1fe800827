import Prove.Auto.Moves.Matching
import Prove.Auto.Moves.Rewriting

/-! Moves with the lemmas that the search was given. -/

namespace Prove.Auto
open Lean Meta

private def givenLemmas (goal : MVarId) : AutoM (Array Name) := do
  unless (← read).lemmas.any (·.given) do return #[]
  return ((← vocabulary (← formulas goal)).2.filter (·.given)).map (·.name)

/-- Applies a lemma whose conclusion is the target, or rewrites with one whose side occurs in it. -/
def applications : Rule where
  name := `applications
  conjectures := true
  moves goal := do
    let target ← targetOf goal
    let terms := (subterms #[target]).filter (!·.hasLooseBVars)
    (← givenLemmas goal).flatMapM fun name => sandboxed do
      let (_, _, conclusion) ← forallMetaTelescope (← inferType (← mkConstWithFreshMVarLevels name))
      let fits (pattern term : Expr) : AutoM Bool := sandboxed do
        pure (headName pattern == headName term) <&&> withReducibleAndInstances (isDefEq pattern term)
      let text ← nameText name
      let mut moves := #[]
      if ← fits conclusion target then
        moves := #[.plain s!"apply {text} <;> assumption" 0, .plain s!"apply {text}" 0]
      if let some (left, right) := conclusion.eq?.map (·.2) <|> conclusion.iff? then
        if left.isApp && (← terms.anyM (fits left)) then moves := moves.push (.plain s!"rw [{text}]" 1)
        if right.isApp && (← terms.anyM (fits right)) then moves := moves.push (.plain s!"rw [← {text}]" 2)
      return moves

/-- States instances of the lemmas, for the decision procedures. With `guessing`, also those at the goal's variables. -/
def lemmaInstances (guessing : Bool) : Rule where
  name := if guessing then `guessedLemmaInstances else `lemmaInstances
  least := guessing.toNat
  conjectures := true
  moves goal := do
    let lemmas ← givenLemmas goal
    if lemmas.isEmpty then return #[]
    let terms ← callsIn (← formulas goal)
    let facts ← lemmas.flatMapM fun name => do
      let proof ← mkConstWithFreshMVarLevels name
      let matched ← instancesOf proof terms (fun _ => pure #[]) 4
      let guessed ← if guessing then instancesOf proof #[] variablesOfType 9 else pure #[]
      (matched ++ guessed).filterMapM fun found => do found.text (← nameText name) (← getConstInfo name).type
    if facts.isEmpty then return #[]
    return #[.plain (← statements ((distinct facts).extract 0 40 |>.map (":= " ++ ·))) guessing.toNat]

end Prove.Auto
