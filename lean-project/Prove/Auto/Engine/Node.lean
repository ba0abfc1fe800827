import Prove.Auto.Engine.Closing
import Prove.Auto.Engine.Statement

/-! The state of the search: goals, the choices for proving each, and the lemmas that they share. -/

namespace Prove.Auto
open Lean Meta

/-- What a goal inherits from the moves that led to it. -/
structure Inherited where
  /-- It may cite these, proved or not. -/
  lemmas : Array Lemma := #[]
  /-- Conjectures that it has to do without. -/
  banned : Array Expr := #[]
  played : Array Name := #[]
  inductions : Nat := 0
  splits : Nat := 0
  /-- The last move may have given `simp` something to do. -/
  needsSimp : Bool := false
  /-- A name has been unfolded since the last move. Closers, which get the definitions, have had a turn before that. -/
  unfolded : Bool := false
  deriving Inhabited

/-- A move that has been played. It needs its cases, and then those of `assumed` that their proofs cite. -/
structure Branch where
  move : Move
  cases : Array Case
  assumed : Array Expr := #[]
  banned : Array Expr := #[]

inductive Task
  | start
  | close (effort : Effort)
  /-- Tests a lemma harder than was done when it was conjectured. -/
  | test
  | propose (rule : Rule)
  | play (move : Move) (banned : Array Expr)
  | branch (branch : Branch)
  deriving Inhabited

structure Choice where
  task : Task
  cost : Float
  /-- Thousands of heartbeats since it last settled a goal. -/
  spent : Nat := 0
  /-- The goal that it waits for. -/
  next : Option MVarId := none
  /-- The part of its cost that comes from promising lemmas elsewhere. -/
  delay : Float := 0
  /-- It has let a competing branch go first. -/
  deferred : Bool := false
  deriving Inhabited

structure Node where
  inherited : Inherited
  choices : Array Choice := #[{ task := .start, cost := 0 }]
  /-- The least cost of a path from it to a task, when it was last worked on. -/
  distance : Float := 0
  proof : Option Script := none
  deriving Inhabited

/-- A conjecture that stands in the environment as an axiom, so that tactics can try it before it is proved. -/
structure Assumed extends Lemma, Stated where
  statement : Expr

structure Tree where
  strategy : Strategy
  nodes : IO.Ref (Std.HashMap MVarId Node)
  outcomes : Outcomes
  /-- None for a conjecture that cannot be printed, or has failed a test. -/
  conjectures : IO.Ref (Std.HashMap Expr (Option Assumed))
  /-- In the order of proof. -/
  proved : IO.Ref (Array Lemma)
  /-- The first goal with each statement and lemmas. -/
  firsts : IO.Ref (Std.HashMap (Expr × Array Name) MVarId)

namespace Tree

def new (strategy : Strategy) : AutoM Tree := do
  let without := (← read).without
  let kept (rules : Array Rule) := rules.filter (!without.contains ·.name)
  let strategy := { strategy with rules := kept strategy.rules, normalizations := kept strategy.normalizations }
  return ⟨strategy, ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef {}, ← IO.mkRef #[], ← IO.mkRef {}⟩

def node (tree : Tree) (goal : MVarId) : IO Node := return (← tree.nodes.get)[goal]!

def update (tree : Tree) (goal : MVarId) (change : Node → Node) : IO Unit := tree.nodes.modify (·.modify goal change)

def add (tree : Tree) (goal : MVarId) (node : Node) : IO Unit := tree.nodes.modify (·.insertIfNew goal node)

def isOpen (tree : Tree) (goal : MVarId) : IO Bool := return ((← tree.nodes.get)[goal]?.bind (·.proof)).isNone

/-- `omega` and others compute a closed power whatever its size, and one that is too large ends the process. -/
def hasHugePower (goal : MVarId) : AutoM Bool := do
  (subterms (← formulas goal)).anyM fun t => do
    let some (.pow, _, exponent) := operation? t | return false
    if exponent.hasFVar || exponent.hasLooseBVars then return false
    return (← evaluate (number exponent)).elim (operation? exponent).isSome (· > 4000000)

def close (tree : Tree) (goal : MVarId) (effort : Effort) : AutoM (Option Script) := goal.withContext do
  noteNumerals (subterms (← formulas goal))
  let closers := (← bounded 10000 (traced { kind := .propose, rule := `closers } (tree.strategy.closers goal effort))).getD #[]
  closeWith tree.outcomes goal (if ← hasHugePower goal then closers.filter (·.name == `norm_num) else closers)

/-- Makes a statement citable: by a lemma on offer that says the same, or else as an axiom with the name from `naming`. -/
def assumeAs (statement : Expr) (stated : Stated) (naming : AutoM Name) : AutoM Assumed := do
  if let some known ← (← read).lemmas.findM? fun item => return item.given && (← getConstInfo item.name).type == stated.type then
    return { stated, known with statement }
  let name := (← getCurrNamespace) ++ (← withLCtx {} #[] naming)
  let levelParams := (collectLevelParams {} stated.type).params.toList
  addDecl (.axiomDecl { name, levelParams, type := stated.type, isUnsafe := false })
  let conclusion := stated.type.getForallBody
  let left := conclusion.eq?.elim conclusion (·.2.1)
  let isCall := left.getAppFn.isConst && (operation? left).isNone && (comparison? left).isNone
  let isOwnInstance := conclusion.eq?.any fun (_, _, right) =>
    right.isAppOf ``Ordering.swap || left.getAppArgs.all (·.isBVar) && right.getUsedConstants.contains (headName left)
  return { stated with name, statement, rewrites := isCall && !left.isAppOf ``And && !isOwnInstance }

def assume (tree : Tree) (statement : Expr) : AutoM (Option Assumed) := do
  if let some known := (← tree.conjectures.get)[statement]? then return known
  let assumed ← (← state statement).mapM fun stated => assumeAs statement stated (lemmaName stated.type)
  unless ← expired do tree.conjectures.modify (·.insert statement assumed)
  return assumed

def lemmaAt (tree : Tree) (goal : MVarId) : IO (Option Assumed) :=
  return (← tree.conjectures.get).valuesArray.reduceOption.find? (·.root.goal == goal)

/-- The proof that a branch gives, once its cases have theirs. -/
def scriptOf (tree : Tree) (branch : Branch) : IO (Option Script) := do
  let proofs ← branch.cases.mapM fun case => return (← tree.node case.goal).proof.map (case, ·)
  return (proofs.mapM id).map (.step branch.move.text · branch.move.rule)

/-- The conjectures that a script names, but for those that are on offer already. -/
def citedBy (tree : Tree) (script : Script) : AutoM (Array Assumed) := do
  let words := script.words
  (← tree.conjectures.get).valuesArray.reduceOption.filterM fun item =>
    return !item.given && words.contains (← nameText item.name)

end Tree

end Prove.Auto
