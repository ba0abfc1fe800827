import Lean

/-! The files through which the client, the fresh compile and the judge speak. They lie in the folder `PROVE_JOB`. -/

namespace Prove
open Lean

structure Obstacle where
  status : String
  reason : String
  deriving ToJson, FromJson

inductive TargetKind | «theorem» | definition | answer
  deriving BEq, ToJson, FromJson, Inhabited

/-- `job.json` -/
structure Job where
  path : String
  original : String
  solution : String
  setup : Option ModuleSetup
  root : Option String
  allowNative : Bool
  assumed : Array String
  deriving FromJson

/-- A target of the original. -/
structure Claim where
  target : String
  /-- Its place among the constants of `original.olean`. -/
  constant : Option Nat
  kind : TargetKind
  obstacle : Option Obstacle
  /-- What the compile has against it. -/
  objection : Option String
  answer : Option String
  /-- The targets that hold its slots. -/
  owners : Array String
  deriving ToJson, FromJson

/-- `claims.json` -/
structure Claims where
  faults : Array String
  claims : Array Claim
  deriving ToJson, FromJson

def jobFile (name : String) : IO System.FilePath := do
  let some folder ← IO.getEnv "PROVE_JOB" | throw (.userError "PROVE_JOB is not set")
  return (folder : System.FilePath) / name

def readJobFile [FromJson α] (name : String) : IO α := do
  IO.ofExcept (Json.parse (← IO.FS.readFile (← jobFile name)) >>= fromJson?)

def writeJobFile [ToJson α] (name : String) (value : α) : IO Unit := do
  IO.FS.writeFile (← jobFile name) (toJson value).compress

end Prove
