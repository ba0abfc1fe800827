import Prove.Auto.Engine.Tree
import Prove.Auto.Lemmas.Generalize
import Prove.Auto.Lemmas.Numeric

/-!
Lemma discovery. Where an induction is stuck, conjectures are drawn from the stuck case and proved in the same way.
A lemma is used only once it is proved, so no argument can be circular.
-/

namespace Prove.Auto
open Lean Meta

structure Proved where
  name : Name
  stated : Stated
  proof : Script

structure Explorer where
  tree : Tree
  values : Values
  /-- The conjectures drawn from each pattern or stuck statement. -/
  drawn : IO.Ref (Std.HashMap Expr (Array Expr))
  /-- None for a conjecture that is done with: proved, obvious, or not printable. -/
  pending : IO.Ref (Std.HashMap Expr (Option Stated))
  /-- In the order of proof. -/
  proved : IO.Ref (Array Proved)

namespace Explorer

def new : IO Explorer := return ⟨← Tree.new, ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef #[]⟩

private def draw (explorer : Explorer) (source : Expr) (conjecture : AutoM (Array Expr)) : AutoM (Array Expr) := do
  if let some known := (← explorer.drawn.get)[source]? then return known
  let statements := (← bounded 15000 conjecture).getD #[]
  unless ← expired do explorer.drawn.modify (·.insert source statements)
  return statements

private def aboutPattern (explorer : Explorer) (formulas : Array Expr) (pattern : Expr) : AutoM (Array Expr) := do
  let context ← (← locals).filterM fun x => return !(← isData x) && !(← isProof x)
  explorer.draw (← mkLambdaFVars context pattern (usedOnly := true)) <| lambdaTelescope pattern fun xs left => do
    let type ← typeOf left
    let symbols ← symbolsIn formulas (#[type] ++ (← xs.mapM (typeOf ·)))
    let equations ← synthesize explorer.values symbols context xs left
    let nested := left.getAppArgs.any fun a => a.isApp && a.hasFVar && (operation? a).isNone
    if !equations.isEmpty || !isNumberType type || nested then return equations
    if let some equation ← closedForm symbols context xs left then return #[equation]
    unless left.getAppArgs.all (·.isFVar) do return #[]
    (· ++ ·) <$> vanishing xs left <*> if formulas[0]!.isEq then pure #[] else bounds xs left

/-- The goal, and the last open case of each induction that has been tried on it. -/
private def frontier (explorer : Explorer) (goal : MVarId) : IO (Array MVarId) := do
  let (goal, _) ← explorer.tree.tidied goal
  let cases ← (← explorer.tree.inductions goal).filterMapM fun (_, cases) => do
    let some case ← cases.findRevM? fun case => return (← explorer.tree.node case.goal).proof.isNone | return none
    return some (← explorer.tree.tidied case.goal).1
  return #[goal] ++ cases.extract 0 3

/-- Adds a proved conjecture to the environment and to the hints of the closers. -/
private def adopt (explorer : Explorer) (stated : Stated) (proof : Script) : AutoM Unit := do
  let name := (← getCurrNamespace) ++ (← withLCtx {} #[] (lemmaName stated.type))
  let levelParams := (collectLevelParams {} stated.type).params.toList
  addDecl (.axiomDecl { name, levelParams, type := stated.type, isUnsafe := false })
  let conclusion := stated.type.getForallBody
  let left := conclusion.eq?.elim conclusion (·.2.1)
  (← read).lemmas.modify (·.push { name, rewrites := left.getAppFn.isConst && (operation? left).isNone })
  explorer.proved.modify (·.push { name, stated, proof })

/-- Commutativity and the like. These are hard to prove and seldom needed, so they come late. -/
private def reorders (statement : Expr) : Bool :=
  statement.getForallBody.eq?.any fun (_, left, right) =>
    left.getAppFn == right.getAppFn && right.getAppArgs.all left.getAppArgs.contains

/-- How far a search may go: the levels of lemmas below it, the budget for moves, and the goals that it serves. -/
structure Reach where
  depth : Nat
  budget : Nat
  above : List Expr := []

mutual

partial def establish (explorer : Explorer) (goal : MVarId) (reach : Reach) : AutoM (Option Script) := do
  if let some proof ← explorer.tree.deepen goal (List.range (reach.budget + 1)) then return proof
  if reach.depth == 0 then return none
  let below := { reach with depth := reach.depth - 1, above := (← statementOf goal) :: reach.above }
  if ← (← explorer.frontier goal).anyM (explorer.free · below) then explorer.establish goal reach else return none

/-- Proves lemmas for a stuck goal until it falls. False if they run out first. -/
private partial def free (explorer : Explorer) (goal : MVarId) (reach : Reach) : AutoM Bool := do
  let learn (statements : Array Expr) := statements.anyM (explorer.learn · reach)
  let learnt ← (← normalized goal).anyM fun branch => branch.withContext do
    let formulas ← formulas branch
    let about (patterns : Array Expr) (reordering := false) := patterns.anyM fun pattern => do
      learn ((← explorer.aboutPattern formulas pattern).filter (reorders · == reordering))
    let patterns ← patternsIn #[formulas[0]!]
    let (flat, nested) := patterns.partition (·.getLambdaBody.getAppArgs.all fun a => a.isBVar || !a.hasLooseBVars)
    about flat <||> about (nested.extract 0 3)
      <||> (do learn (← explorer.draw (← statementOf branch) (generalizations branch)))
      <||> about (nested.extract 3 12) <||> about flat (reordering := true)
        <||> (do about ((← patternsIn formulas).extract 0 12))
  if !learnt then return false
  if (← explorer.tree.deepen goal [0, 1]).isSome then return true
  explorer.free goal reach

/-- Whether the conjecture has become a new lemma. It gets at most a third of the time left. -/
private partial def learn (explorer : Explorer) (statement : Expr) (reach : Reach) : AutoM Bool := do
  if reach.above.contains statement || (← expired) then return false
  let record (stated : Option Stated) := explorer.pending.modify (·.insert statement stated)
  let some stated ← (← explorer.pending.get)[statement]?.getDM (state statement) | record none; return false
  record stated
  if (← close explorer.tree.outcomes stated.root.goal .normal).isSome then record none; return false
  let reach := { reach with above := statement :: reach.above }
  let some proof ← forMs ((← remainingMs) / 3) (explorer.establish stated.root.goal reach) | return false
  record none
  explorer.adopt stated proof
  return true

end

/-- The lemmas that the proof needs, then the goal's declaration. -/
def write (explorer : Explorer) (header : String) (root : Case) (proof : Script) : AutoM Found := forMs 2500 do
  let main ← explorer.tree.write root proof
  let mut declarations := #[]
  let mut cited := main.hints
  for { name, stated, proof } in (← explorer.proved.get).reverse do
    let name ← nameText name
    unless cited.contains name do continue
    let script ← explorer.tree.write stated.root proof
    cited := cited ++ script.hints
    declarations := declarations.push s!"theorem {name}{stated.signature} := by\n{indented script.text}"
  if declarations.isEmpty then return main.found
  return ⟨joined "\n\n" (declarations.reverse.push s!"{header} := by\n{indented main.text}"), "lemmas"⟩

end Explorer

end Prove.Auto
