import Prove.Base.Text

/-! Finding things in a syntax tree. -/

namespace Prove
open Lean Parser

def spanOf (stx : Syntax) : Span :=
  let start := (stx.getPos?.map (·.byteIdx)).getD 0
  ⟨start, (stx.getTailPos?.map (·.byteIdx)).getD start⟩

/-- The outermost nodes that satisfy `wanted`, in order. -/
partial def nodes (wanted : Syntax → Bool) (stx : Syntax) (found : Array Syntax := #[]) : Array Syntax :=
  if wanted stx then found.push stx
  else if stx.isOfKind choiceKind then nodes wanted stx[0] found
  else stx.getArgs.foldl (fun found child => nodes wanted child found) found

def identifiers (stx : Syntax) : Array Syntax := nodes (fun stx => stx.isIdent && !stx.getId.isAnonymous) stx

/-- Equal for two texts that differ only in layout and comments. -/
def tokens (stx : Syntax) : Array String :=
  (nodes (fun stx => stx.isAtom || stx.isIdent || stx.isOfKind ``Command.docComment) stx).filterMap fun
    | .atom _ text => text
    | .ident _ _ name _ => toString name
    | _ => none

/-- The first token of a node. -/
partial def keywordOf : Syntax → String
  | .atom _ text => text
  | stx => ((stx.getArgs.find? (·.getPos?.isSome)).map keywordOf).getD ""

/-- The nodes from `root` down to the innermost one around `span`. -/
partial def pathTo (span : Span) (root : Syntax) : List Syntax :=
  let child := root.getArgs.find? fun child => child.getPos?.isSome && (spanOf child).contains span
  root :: (child.map (pathTo span)).getD []

/-- Whether a node starts with text that was written, and not made by a macro. -/
def isOriginal (stx : Syntax) : Bool := stx.getHeadInfo matches .original ..

/-- A hole as it is written, in any language of tactics. `Effect.hiddenHoles` finds those behind macros. -/
def isHole (stx : Syntax) : Bool :=
  stx.isOfKind ``Tactic.tacticStop_ ||
    stx.getNumArgs == 1 && !stx.isOfKind nullKind && ["sorry", "admit"].contains stx[0].getAtomVal

def holesIn (stx : Syntax) : Array Syntax :=
  if (stx.find? isHole).isNone then #[] else (nodes (fun stx => isHole stx || stx.isQuot) stx).filter isHole

def isSequence (stx : Syntax) : Bool := stx.isOfKind ``Tactic.tacticSeq1Indented

/-- The tactics of a sequence. -/
def stepsOf (sequence : Syntax) : Array Syntax := sequence[0].getSepArgs

/-- The command behind `… in`. -/
def wrapped? (command : Syntax) : Option Syntax :=
  let parts := command.getArgs
  if parts.size ≥ 3 && parts[parts.size - 2]!.getAtomVal == "in" then parts.back? else none

/-- What stands before each `in` of a command. -/
partial def wrappersOf (command : Syntax) : List Syntax :=
  match wrapped? command with
  | some inner => (if command.isOfKind ``Command.in then command[0] else command) :: wrappersOf inner
  | none => []

partial def unwrap (command : Syntax) : Syntax := ((wrapped? command).map unwrap).getD command

end Prove
