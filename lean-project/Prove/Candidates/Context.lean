import Prove.Base.Resume
import Prove.Reply.Names

/-! A goal at its place, with the lemmas that a proof of it may cite. -/

namespace Prove
open Lean

/-- A lemma that may be cited by name, or with no header a definition. Only its names are known until it is. -/
structure Offer extends Statement where
  id : Name
  /-- What its preamble declares. -/
  definitions : Array Name

/-- The names that each text declares. The same hundreds of lemmas are offered with every check. -/
abbrev DeclaredNames := IO.Ref (Std.HashMap String (Array Name))

private def mostDeclaredNames := 20000

def Offer.of (known : DeclaredNames) (place : Place) (statement : Statement) : SessionM Offer := do
  let namesIn (code : String) : SessionM (Array Name) := do
    if code.isEmpty then return #[]
    if let some names := (← known.get)[code]? then return names
    let names := (← commandsIn place.parsing code).flatMap (·.ids)
    known.modify fun known => (if known.size < mostDeclaredNames then known else {}).insert code names
    return names
  return { statement with
    id := (← namesIn statement.header).back?.getD .anonymous, definitions := ← namesIn statement.preamble }

/-- How code that proves several targets is read for one of them. -/
structure Share where
  /-- The full names of the others. Each has a check of its own. -/
  others : Array String
  /-- Whether this check is also for the lemmas that the goal does not need. -/
  takesRest : Bool
  deriving FromJson

/-- A lemma that has been run, with the environment that it was run in. -/
structure KnownLemma where
  name : Name
  before : Environment
  trace : Trace
  /-- Its theorem, after those that its tactics have made. -/
  own : Array TheoremVal
  /-- The constants of the file and of other helpers that give its proof a meaning. -/
  grounds : Array ConstantInfo

abbrev KnownLemmas := IO.Ref (Std.HashMap UInt64 KnownLemma)

structure CheckContext where
  place : Place
  goal : Goal
  policy : Policy
  /-- Its header, as a declaration with a hole. -/
  stub : Parsed
  preamble : Array Item
  offers : Array Offer := #[]
  share : Option Share := none
  /-- The code as it was sent, which positions count. -/
  reply : Text := .of ""
  /-- What an earlier request ran from the same state, to resume from. -/
  earlier : Array Trace := #[]
  known : Option KnownLemmas := none
  /-- The theorems just above the target, as far up as they act only where they are named. -/
  inertAbove : Thunk (Array Parsed)

def CheckContext.isRoot (context : CheckContext) : Bool := context.goal.name == context.place.target.name

def CheckContext.id (context : CheckContext) : Name := context.stub.decl.id

private def itemsBeside (place : Place) (policy : Policy) (code : String) (keeps : Decl → Bool := fun _ => false) :
    GateM (Array Item) := do
  if code.isEmpty then return #[]
  return (← itemsOf place policy code keeps).map ({ · with origin := .other })

/-- A statement's definitions, and its lemma with a hole for a proof. -/
def Statement.read (statement : Statement) (place : Place) (policy : Policy) : GateM (Array Item × Item) := do
  let #[lemma] ← itemsBeside place policy s!"{statement.header} := by\n  sorry" fun _ => true
    | refuse "it is not one header"
  unless lemma.isOpen && lemma.syntaxErrors.isEmpty do refuse "it is not a lemma's header"
  return (← itemsBeside place policy statement.preamble, lemma)

def CheckContext.of (place : Place) (goal : Goal) (allowNative : Bool) : GateM CheckContext := do
  let policy := { allowNative, trusted := place.step.stx }
  let goal := if goal.name == place.target.name then { goal with header := place.header } else goal
  let stub := parseOne s!"{goal.header} := by sorry" place.parsing
  unless stub.decls.size == 1 && stub.syntaxErrors.isEmpty do
    refuse s!"the statement of {goal.name} does not parse here"
  let inertAbove : Thunk (Array Parsed) := .mk fun _ =>
    let above := (place.document.steps.extract 0 place.target.step).map (·.toParsed)
    above.reverse.takeWhile fun command => command.isLemma && !command.isAmbient
  return { place, goal, policy, stub, inertAbove, preamble := ← itemsBeside place policy goal.preamble }

def unlessRefused (action : GateM α) : SessionM (Option α) := (·.toOption) <$> action.run

/-- The offered definitions and lemmas whose names are wanted. Of two with one name, the later counts. -/
def CheckContext.offered (context : CheckContext) (isWanted : Name → Bool) : SessionM (Array Item × Array Item) := do
  let place := context.place
  let mut definitions : Array Item := #[]
  let mut lemmas : Array Item := #[]
  for offer in context.offers.reverse do
    let lacks (id : Name) :=
      isWanted id && id != context.id && ![context.preamble, definitions, lemmas].any (·.any (·.ids.contains id))
    let wantsLemma := !offer.header.isEmpty && lacks offer.id
    unless wantsLemma || offer.definitions.any lacks do continue
    let read := if offer.header.isEmpty then (·, { toParsed := context.stub }) <$> itemsBeside place context.policy offer.preamble
      else offer.read place context.policy
    let some (preamble, lemma) ← unlessRefused read | continue
    let (added, lemma) := settleNames place (context.preamble ++ definitions) preamble lemma (· == context.id)
    definitions := definitions ++ added
    if wantsLemma then lemmas := lemmas.push lemma
  return (definitions, lemmas.reverse)

end Prove
