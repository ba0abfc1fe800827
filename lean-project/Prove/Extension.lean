import Lean

/-! What an optional module gives the server, and what it gets from it. -/

namespace Prove
open Lean Elab

/-- A request about a goal, as the core hands it over. -/
structure GoalRequest where
  params : Json
  /-- The goal with its header's binders introduced, as a proof that starts with `by` meets it. -/
  goal : MVarId
  /-- The declaration up to its proof. -/
  header : String
  name : Name
  /-- Definitions of the user's project or of a blueprint that the statement depends on. -/
  definitions : Array Name
  /-- Lemmas that may be cited although they stand as `sorry` here. -/
  lemmas : Array Name
  /-- Whether a constant is of the file or its project. -/
  isTheUsers : Name → IO Bool
  /-- Parses untrusted text as a term, and throws if the gate refuses it. -/
  parseTerm : String → TermElabM Syntax

/--
A JSON-RPC method. It runs in the scope of the target, in an environment that does not hold the target, with the
request's cancellation token and no limit on heartbeats: it sets its own for each step.
-/
structure Method where
  name : String
  run : GoalRequest → TermElabM Json

end Prove
