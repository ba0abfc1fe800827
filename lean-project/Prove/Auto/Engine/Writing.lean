import Prove.Auto.Engine.Tree

/-! What a search has found, as text: a proof with its lemmas, or a sketch. -/

namespace Prove.Auto
open Lean Meta

/-- What the methods answer with. -/
structure Found where
  code : String
  method : String
  /-- Those that the proof and its lemmas come from. -/
  rules : Array Name := #[]
  deriving ToJson

/-- A method that looks for a proof. Its answer holds the trace too. -/
def searchMethod (name : String) (run : GoalRequest → AutoM (Option Found)) : Method :=
  method name fun request => do
    let found ← run request
    return json% { found: $found, trace: $((← (← read).trace.mapM (·.get)).getD #[]) }

namespace Tree

/-- A proof of `goal` apart from its lemmas, or else its likeliest induction, with holes for its open cases. -/
partial def sketch (tree : Tree) (goal : MVarId) (top := true) : AutoM (Option Script) := do
  let { proof, choices, .. } ← tree.node goal
  if proof.isSome then return proof
  let branches := choices.filterMap fun choice => if let .branch branch := choice.task then some branch else none
  if let some script ← branches.findSomeM? (tree.scriptOf ·) then return script
  let leads (branch : Branch) := branch.move.kind == .normalization || top && branch.move.kind == .induction
  let some { move, cases, .. } := branches.find? leads | return none
  let parts ← cases.mapM fun case => do
    if move.kind == .induction then discard (tree.solve case.goal 0)
    tree.sketch case.goal (top && move.kind != .induction)
  if parts.all (·.isNone) then return none
  return some (.step move.text (cases.zip (parts.map (·.getD .hole))) move.rule)

def minimized (tree : Tree) (root : Case) (script : Script) : AutoM Script :=
  return .step "" #[(root, ← minimize tree.outcomes root.goal script)]

/-- Adds the declarations of the lemmas that a script cites, each after its own. One that is open is a hole. -/
private partial def declare (tree : Tree) (done : Array (Assumed × Script)) (script : Script) :
    AutoM (Array (Assumed × Script)) := do
  (← tree.citedBy script).foldlM (init := done) fun done item => do
    if done.any (·.1.name == item.name) then return done
    let proof ← tree.minimized item.root (((← tree.nodes.get)[item.root.goal]?.bind (·.proof)).getD .hole)
    return (← tree.declare done proof).push (item, proof)

/-- Minimising has a short time of its own. -/
def write (tree : Tree) (header : String) (root : Case) (script : Script) : AutoM Found := do
  forMs (min 1000 ((← remainingMs) + 200)) do
    let main ← tree.minimized root script
    let lemmas ← tree.declare #[] main
    let rules := distinct (main.rules ++ lemmas.flatMap (·.2.rules))
    if lemmas.isEmpty then return { code := main.text, method := main.method, rules }
    let texts ← lemmas.mapM fun (item, proof) =>
      return s!"theorem {← nameText item.name}{item.signature} := by\n{indented proof.text}"
    return { code := joined "\n\n" (texts.push s!"{header} := by\n{indented main.text}"), method := "lemmas", rules }

end Tree

end Prove.Auto
