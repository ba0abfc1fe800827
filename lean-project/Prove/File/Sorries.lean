import Prove.File.Document

/-! Where a file has a `sorry`, by Lean's account: in the constants that it made, and in text that it could not parse. -/

namespace Prove
open Lean Parser

def constantsOfFile (env : Environment) : Array ConstantInfo :=
  env.toKernelEnv.constants.foldStage2 (fun all _ info => all.push info) #[]

/-- The index of the command that made a constant. -/
def Document.makerOf (document : Document) (name : Name) : Nat :=
  let rec between (low high : Nat) : Nat :=
    if low < high then
      let middle := (low + high) / 2
      if document.steps[middle]?.all (·.after.env.contains name) then between low middle else between (middle + 1) high
    else low
  termination_by high - low
  between 0 document.steps.size

/-- The constants with a `sorry`, by the index of the command that made them. -/
def Document.admitted (document : Document) : Std.HashMap Nat (Array ConstantInfo) :=
  ((constantsOfFile document.final.env).filter hasSorry).groupByKey (document.makerOf ·.name)

/-- The tokens in a stretch of text. -/
private def wordsIn (text : Text) (env : Environment) (span : Span) : Array String := Id.run do
  let mut words := #[]
  let mut offset := span.start
  while offset < span.stop do
    let start := (mkParserState text.source).setPos ⟨offset⟩
    let state := (andthenFn whitespace (tokenFn [])).run text.input { env, options := {} } (getTokenTable env) start
    if !state.hasError && state.pos.byteIdx > offset then
      let token := state.stxStack.back
      if (spanOf token).start < span.stop then words := words.push token.getAtomVal
      offset := state.pos.byteIdx
    else
      -- On to the next character: its first byte is not of the form 10xxxxxx.
      offset := offset + 1
      while offset < text.size && text.bytes[offset]! / 64 == 2 do offset := offset + 1
  return words

def isHoleWord (word : String) : Bool := ["sorry", "admit", "stop"].contains word

/-- The command with an index. Past the last step, it is the end of the file or `#exit`. -/
private def Document.commandAt (document : Document) (index : Nat) : Parsed :=
  match document.steps[index]?, document.steps.back? with
  | some step, _ => step.toParsed
  | none, some last => (parseNext document.text last.after (parseNext document.text last.before last.parser).2).1
  | none, none => (parseNext document.text document.start.2 document.start.1).1

/-- The tokens that Lean passed over after a command that does not parse. -/
def Document.skippedAfter (document : Document) (index : Nat) : Array String :=
  match document.steps[index]?.filter (!·.syntaxErrors.isEmpty) with
  | some step =>
    wordsIn document.text step.before.env ⟨(spanOf step.stx).stop, (spanOf (document.commandAt (index + 1)).stx).start⟩
  | none => #[]

/-- The error for text above a command that is no command, if that text has a hole. -/
def Document.strayErrorAbove (document : Document) (index : Nat) : Option Message := do
  let command := document.commandAt index
  let error ← (document.steps[index]?.map (·.original.strayError)).getD command.strayErrors[0]?
  let span : Span := ⟨document.text.offset error.pos, (spanOf command.stx).start⟩
  guard ((wordsIn document.text document.final.env span).any isHoleWord)
  return error

/-- Stands for a command where a hole has none. It spans one line, and declares nothing. -/
def Document.lineAsStep (document : Document) (line : Nat) : Step :=
  let text := document.text
  let info := SourceInfo.synthetic ⟨text.offset ⟨line, 0⟩⟩ ⟨text.offset ⟨line + 1, 0⟩⟩
  { text, stx := .atom info "", decls := #[], syntaxErrors := #[], parser := {}, before := document.final,
    after := document.final, errors := #[], constants := #[], declared := #[], closed := #[], hasUnnamedHole := false,
    original := { position := ⟨line, 0⟩, hasHole := true, strayError := none } }

end Prove
