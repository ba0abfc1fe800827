import Prove.Reply.Items

/-! Finding the Lean in a model's reply. A wrong guess costs one check. -/

namespace Prove
open Lean Parser

private def mostBlocks := 50
/-- Of prose, counted from its end. Each is parsed from, so a comment that never ends takes quadratic time. -/
private def mostLines := 2000

private structure Block where
  code : String
  commands : Array Parsed
  deriving Inhabited

private def Block.decls (block : Block) : Array Decl := block.commands.flatMap (·.decls)

private def lastPart (name : Name) : Name := name.componentsRev.headD .anonymous

private def Block.names (block : Block) : Array Name := (block.commands.flatMap (·.ids)).map lastPart

/-- The last block that is an answer, after the lemmas of other blocks that it cites and their proofs of `others`. -/
private def chooseBlocks (blocks : Array Block) (id : Name) (others : Array Name) : Array Block := Id.run do
  let isGoal (block : Block) := block.names.contains (lastPart id)
  let isFinished (block : Block) := !block.decls.back?.any (·.bareHole?.isSome)
  let onlyLooks (block : Block) :=
    !block.commands.isEmpty && block.commands.all fun command => (keywordOf command.stx).startsWith "#"
  let some main := (blocks.filter fun block => isGoal block && isFinished block).back? <|>
    (blocks.filter (!onlyLooks ·)).back? <|> blocks.back? | return #[]
  let mut chosen := #[main]
  let isOther (name : Name) := others.any (lastPart · == name)
  if isGoal main || main.names.any isOther then
    for other in blocks.reverse do
      let isDeclared (name : Name) := chosen.any (·.names.contains name)
      let isCited (name : Name) := chosen.any fun block => (block.code.splitOn (toString name)).length > 1
      if !other.names.any isDeclared && other.names.any (fun name => isCited name || isOther name) then
        chosen := #[other] ++ chosen
  return if chosen.any (·.names.any isOther) then blocks.filter fun block => chosen.any (·.code == block.code) else chosen

/-- Prose that may hold Lean with no fence around it. Lines count from 0. -/
private structure Prose where
  state : State
  text : Text
  lines : Array String

private def Prose.of (state : State) (lines : Array String) : Prose :=
  let text := Text.of (withKnownKeywords state (withPlainSpaces state ("\n".intercalate lines.toList)))
  { state, text, lines := (text.source.splitOn "\n").toArray }

/-- Whether a line looks like the start of a sentence or of markup. This is asked only of one that Lean cannot read. -/
private def Prose.isSentence (prose : Prose) (line : Nat) : Bool :=
  prose.lines[line]!.toList.head?.any fun char =>
    char.isUpper || "`~*#>".contains char || char.isLower && isBlank prose.lines[line - 1]!

/-- What a parser reads from the start of a line. -/
private structure Reading where
  stx : Syntax
  /-- The line after it. Broken code reaches to the next sentence. -/
  stop : Nat
  /-- Whether it reads more than its first line, or all of that. -/
  isPlausible : Bool

private def Prose.read (prose : Prose) (parser : Parser) (line : Nat) : Reading :=
  let text := prose.text
  let result := parseAt prose.state text (andthenFn whitespace (withPosition parser).fn) (text.offset ⟨line + 1, 0⟩)
  let stx := if result.stxStack.isEmpty then .missing else result.stxStack.back
  let offset := ((result.allErrors[0]?.map (·.1)).getD result.pos).byteIdx
  let next := (text.position offset).line - 1
  let isWhole := result.allErrors.isEmpty &&
    (isBlank (text.lineBefore offset) || text.bytes[offset]?.all (·.toNat == '`'.toNat))
  if isWhole then { stx, stop := (text.position (spanOf stx).stop).line, isPlausible := stx.getPos?.isSome } else
    let later := List.range' (max next (line + 1)) (prose.lines.size - max next (line + 1))
    let first := (text.position (spanOf stx).start).line - 1
    { stx, stop := (later.find? prose.isSentence).getD prose.lines.size
      isPlausible := stx.getPos?.isSome && next > first }

/-- The stretches of lines that `read` takes, which gives the line after each. -/
private def Prose.stretches (prose : Prose) (read : Nat → Option Nat) : Array (Nat × Nat) := Id.run do
  let mut found : Array (Nat × Nat) := #[]
  for line in [0:prose.lines.size] do
    if isBlank prose.lines[line]! || found.back?.any (line < ·.2) then continue
    if let some stop := read line then found := found.push (line, stop)
  return found

/-- The declarations with the commands that set their scope, or else the longest bare proof. -/
private def Prose.code (prose : Prose) : Array (Nat × Nat) :=
  let command (line : Nat) := prose.read commandParser line
  let declares (reading : Reading) := (declsOf reading.stx).any (·.hasValue)
  let commands := prose.stretches fun line =>
    let reading := command line
    let setsScope := reading.isPlausible && Gate.scopeCommands.contains reading.stx.getKind
    if declares reading || setsScope then some reading.stop else none
  if commands.any fun (line, _) => declares (command line) then commands else
    let proofs := prose.stretches fun line =>
      let opening := ((wordsOf prose.lines[line]!)[0]?.map (·.text)).getD ""
      let parser := if opening == ":" then Command.declValSimple
        else if ["by", "fun", "λ", "⟨"].contains opening then termParser else Tactic.tacticSeq
      let reading := prose.read parser line
      if reading.isPlausible then some reading.stop else none
    let longer (best other : Nat × Nat) := if other.2 - other.1 ≥ best.2 - best.1 then other else best
    if proofs.isEmpty then #[] else #[proofs.foldl longer (0, 0)]

private def withoutFence (code : String) : String :=
  let code := trimEnd code
  trimEnd (slice code.toUTF8 0 (code.utf8ByteSize - (code.toList.reverse.takeWhile (· == '`')).length))

private def codeInLines (state : State) (prose : String) : Option String := do
  let lines := ((withPlainBreaks prose).splitOn "\n").toArray
  let lines := lines.extract (lines.size - mostLines) lines.size
  let stretches := (Prose.of state lines).code
  guard (!stretches.isEmpty)
  return paragraphs <| stretches.map fun (start, stop) =>
    withoutFence ("\n".intercalate (lines.extract start stop).toList)

/-- Inside a sentence, only a whole proof counts: a tactic there is often one that the sentence talks about. -/
private def codeInProse (state : State) (prose : String) : Option String :=
  let isProof (code : String) := ["by", "theorem", "lemma"].contains ((code.splitOn " ").headD "")
  codeInLines state prose <|> (prose.splitOn "`").zipIdx.reverse.findSome? fun (code, index) =>
    if index % 2 == 1 && isProof code then codeInLines state code else none

def choose (place : Place) (id : Name) (others : Array Name) (blocks : Array String) (prose : String) : SessionM Json := do
  let state := place.parsing
  let read (code : String) : SessionM Block :=
    return { code, commands := ← commandsIn state (withPlainSpaces state code) }
  let blocks := blocks.filter (!isBlank ·)
  let mut chosen := chooseBlocks (← (blocks.extract (blocks.size - mostBlocks) blocks.size).mapM read) id others
  -- After code with only a closing fence, the words that follow look like a block.
  let isWords (block : Block) :=
    let word := (block.code.splitOn " ").headD ""
    block.decls.isEmpty && word.all Char.isAlpha && word.any Char.isUpper && (codeInLines state block.code).isNone
  if chosen.all isWords then
    if let some code := codeInProse state prose then chosen := #[← read code]
  let code := if chosen.isEmpty then none else some (paragraphs (chosen.map (·.code)))
  let declared := chosen.flatMap fun block => (block.commands.flatMap (·.ids)).map (spell state.env)
  let unproved := chosen.flatMap fun block => ((block.commands.filter (·.isOpen)).flatMap (·.ids)).map (spell state.env)
  return Json.mkObj [("code", toJson code), ("declared", toJson declared), ("unproved", toJson unproved)]

end Prove
