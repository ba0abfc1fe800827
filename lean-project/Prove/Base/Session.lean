import Prove.Base.Constants

/-! What one process knows about its imports. -/

namespace Prove
open Lean

structure Session where
  /-- The user's Lake project. -/
  root : Option System.FilePath
  cancel : IO.CancelToken
  projectModules : IO.Ref (NameMap Bool)
  /-- Of imported constants, which never change. -/
  digests : IO.Ref (NameMap UInt64)
  /-- Likewise. -/
  assumptions : IO.Ref (NameMap (Array Name))

def Session.new (root : Option System.FilePath) : IO Session :=
  return { root, cancel := ← IO.CancelToken.new, projectModules := ← IO.mkRef {}, digests := ← IO.mkRef {},
           assumptions := ← IO.mkRef {} }

abbrev SessionM := ReaderT Session IO

def moduleOf? (env : Environment) (name : Name) : Option Name := do
  return (← env.header.modules[(← env.getModuleIdxFor? name).toNat]?).module

/-- Whether the file is a module of a Lake library, which others may import. -/
def isInLibrary (env : Environment) : Bool := ![`_stdin, `_unknown].contains env.mainModule

/-- Whether a constant comes with Lean. -/
def isCore (env : Environment) (name : Name) : Bool :=
  (moduleOf? env name).any ([`Init, `Std, `Lean].contains ·.getRoot)

/-- Whether a constant is the user's: from the file or its project, and not from a dependency. -/
def Session.owns (session : Session) (env : Environment) (name : Name) : IO Bool := do
  let some module := moduleOf? env name | return true
  let some root := session.root | return false
  if let some known := (← session.projectModules.get).find? module then return known
  let owned ← (modToFilePath (root / ".lake" / "build" / "lib" / "lean") module "olean").pathExists
  session.projectModules.modify (·.insert module owned)
  return owned

/-- The user's constants that decide what `roots` mean. -/
def dependencies (session : Session) (env : Environment) (roots : Array Name) : IO (Array ConstantInfo) :=
  reach (fun name => return if ← session.owns env name then env.find? name else none) meaning roots

end Prove
