import Lean

/-! What the client asks of a compile, and what the compile leaves for the judge. -/

namespace Prove
open Lean

structure Obstacle where
  status : String
  reason : String
  deriving ToJson, FromJson

inductive TargetKind | «theorem» | definition | answer
  deriving BEq, ToJson, FromJson, Inhabited

/-- A target of the original. -/
structure Claim where
  target : String
  /-- The index of its command. -/
  step : Nat
  /-- Its place among the constants of `original.olean`. -/
  constant : Option Nat
  /-- What its `where` and `let rec` declare in the solution. They count with it, also where it does not use them. -/
  parts : Array String := #[]
  kind : TargetKind
  obstacle : Option Obstacle
  /-- The first error or refusal in its command of the solution. -/
  error : Option String
  answer : Option String
  /-- Why that answer does not do. -/
  answerRefusal : Option String
  /-- The targets that hold its slots. -/
  owners : Array String
  /-- Why the proof does not do, though it has no error. -/
  objection : Option String := none
  /-- Whether its constant's type is known to be all that the user would have had to prove. -/
  isRefutable : Bool := false
  /-- A target of the same `mutual` block that the solution leaves open, though it fills this one. -/
  openSibling : Option String := none
  /-- Whether the solution has left it out, or has changed more of it than proofs. -/
  isAltered : Bool := false
  deriving ToJson, FromJson

/-- What a linter has against a command that the solution adds or changes. Offsets count the solution's bytes. -/
structure Complaint where
  /-- The option that switches the linter off. -/
  option : String
  command : Nat
  offset : Nat
  isError : Bool
  deriving ToJson, FromJson

/-- `claims.json` -/
structure Claims where
  faults : Array String
  claims : Array Claim
  /-- The indices of the original's commands at which the solution has an error, whether or not that counts. -/
  failing : Array Nat := #[]
  /-- The user's other declarations that the solution does not keep as they were. -/
  alterations : Array String := #[]
  complaints : Array Complaint := #[]
  deriving ToJson, FromJson

structure Baseline where
  claims : Claims
  /-- The path of its `original.olean`. -/
  original : String
  deriving FromJson

structure Job where
  path : String
  original : String
  solution : String
  setup : Option ModuleSetup
  allowNative : Bool
  /-- Where the results go. -/
  folder : String
  /-- Whether `outline.json` is wanted, with what the server's `load` says of the original. -/
  outline : Bool
  /-- Where solved copies stand in for imports: what the same job gave with the original imports. -/
  baseline : Option Baseline
  deriving FromJson

def Job.file (job : Job) (name : String) : System.FilePath := (job.folder : System.FilePath) / name

def Job.write [ToJson α] (job : Job) (name : String) (value : α) : IO Unit :=
  IO.FS.writeFile (job.file name) (toJson value).compress

end Prove
