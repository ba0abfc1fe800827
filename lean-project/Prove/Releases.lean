import Lean

/-! The calls whose form differs between releases of Lean. `first` takes the form that this one has. -/

namespace Prove
open Lean

/-- Since 4.33 the kernel also takes a limit on its depth of recursion. Zero is no limit. -/
def kernelAccepts (env : Environment) (declaration : Declaration) : Bool := by
  first
  | exact (env.toKernelEnv.addDeclCore 0 0 declaration none).toBool
  | exact (env.toKernelEnv.addDeclCore 0 declaration none).toBool

/-- Sends constants through the kernel. Since 4.34 that works on the kernel's own environment. -/
def replayIn (env : Environment) (constants : Std.HashMap Name ConstantInfo) : IO Environment := by
  first
  | exact Environment.ofKernelEnv <$> env.toKernelEnv.replay constants
  | exact env.replay constants

/-- Where a release does not record it, an elaborator that the environment lacks can only be Lean's own. -/
def mayBeBuiltin (entry : KeyedDeclsAttribute.AttributeEntry γ) : Bool := by
  first
  | exact entry.isBuiltin
  | exact true

/-- What a plain docstring says. Since 4.36 its body is a node, in which the closing mark is a token of its own. -/
def docstringText (docstring : Syntax) : String :=
  match docstring[1] with
  | .atom _ body => String.fromUTF8! (body.toUTF8.extract 0 (body.utf8ByteSize - "-/".length))
  | body => body[0].getAtomVal

/-- Ends the process without waiting for its other threads, where a release can. -/
def exitNow : IO Unit := by
  first
  | exact IO.Process.forceExit 0
  | exact IO.Process.exit 0

end Prove
