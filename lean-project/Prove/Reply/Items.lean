import Prove.File.Place
import Prove.Reply.Tactics

/-! Untrusted code, split into declarations that each stand alone. Nothing but `open` is elaborated here. -/

namespace Prove
open Lean Parser

/-- One command with the `… in` prefixes that it needs, parsed from exactly its own text. -/
structure Item extends Parsed where
  origin : Origin := .other
  deriving Inhabited

def Item.parse (place : Place) (code : String) (origin : Origin := .other) : Item :=
  { toParsed := parseOne code place.parsing, origin }

def Item.edited (item : Item) (place : Place) (edits : Array Edit) : Item :=
  if edits.isEmpty then item else .parse place (item.text.edited item.text.all edits) item.origin

namespace Parsed

def code (item : Parsed) : String := item.text.source

def ids (item : Parsed) : Array Name := (item.decls.map (·.id)).filter (!·.isAnonymous)

def decl (item : Parsed) : Decl := item.decls[0]!

def isLemma (item : Parsed) : Bool := item.decls.size == 1 && item.decl.isTheorem

/-- Whether it is a lemma whose whole proof is a hole. -/
def isOpen (item : Parsed) : Bool := item.isLemma && item.decl.bareHole?.isSome

/-- The text of its value, with the space before it. -/
def value (item : Parsed) : String := item.text.get ⟨item.decl.headerStop, item.text.size⟩

/-- Its proof as a block of tactics at the left margin, unless it has equations, `where` or a termination hint. -/
def asTactics? (item : Parsed) : Option String := do
  let block (stx : Syntax) := item.text.block (spanOf stx)
  let term ← item.decl.term?
  if let some tactics := item.decl.tactics? then return block tactics
  if keywordOf term == "calc" then return block term
  -- Lines that stand under the first are read by their columns, so `exact` must not push that one aside.
  let column := (item.text.position (spanOf term).start).column
  let later := ((item.text.get (spanOf term)).splitOn "\n").tail.filter (!isBlank ·)
  let isAligned := !later.isEmpty && later.all (indentOf · ≥ column)
  return hang 2 (if isAligned then s!"exact\n{block term}" else s!"exact {block term}")

/-- A lemma up to its proof, without docstring or attributes. -/
def header (item : Parsed) : String :=
  let privacy := if (tokens item.decl.modifiers).contains "private" then "private " else ""
  item.text.get ⟨0, (spanOf item.decl.whole).start⟩ ++ privacy ++
    item.text.get ⟨item.decl.span.start, item.decl.headerStop⟩

/-- Whether it acts on what follows without being named there. -/
def isAmbient (item : Parsed) : Bool :=
  item.decls.any fun decl => decl.attributes.getNumArgs > 0 || (tokens decl.node[0]).contains "instance" ||
    decl.node[1].getAtomVal == "instance"

end Parsed

/-- Commands that have no use once each declaration stands alone. -/
private def isNoise (command : Syntax) : Bool :=
  [``Command.namespace, ``Command.section, ``Command.end, ``Command.moduleDoc].contains command.getKind ||
    Gate.isInspection command || command.isOfKind ``Command.set_option &&
      ([`linter, `pp].contains command[1].getId.getRoot || tokens command == #["set_option", "maxHeartbeats", "0"])

/-- Models often write `lemma`, which is a keyword only in Mathlib. -/
def withKnownKeywords (state : State) (code : String) : String :=
  if (code.splitOn "lemma ").length == 1 || ((getTokenTable state.env).find? "lemma").isSome then code else
    let replace code lead := code.replace s!"{lead}lemma " s!"{lead}theorem "
    dropBytes (["\n", "\nprivate ", "\n@[simp] ", "-/ "].foldl replace ("\n" ++ code)) 1

/-- `open` with the namespaces that exist here, and the state after it. -/
private def opening (command : Parsed) (state : State) : SessionM (Option String × State) := do
  let words := tokens command.stx
  let isList := command.stx[1].isOfKind ``Command.openSimple || command.stx[1].isOfKind ``Command.openScoped
  let keyword := if words[1]? == some "scoped" then "open scoped" else "open"
  let choices :=
    if isList then (identifiers command.stx).map (toString ·.getId) else #[command.text.get (spanOf command.stx[1])]
  let mut state := state
  let mut known := #[]
  for choice in choices do
    let effect ← elaborate (parseOne s!"{keyword} {choice}" state) state
    if effect.errors.isEmpty then (state, known) := (effect.after, known.push choice)
  return (if known.isEmpty then none else " ".intercalate (keyword :: known.toList), state)

/-- Where the commands of code start. Its imports are passed over: the user's file has settled those. -/
private def afterImports (text : Text) : IO ModuleParserState := do
  let mayHaveHeader := ["import", "module"].any fun word => (text.source.splitOn word).length > 1
  if mayHaveHeader then return (← Parser.parseHeader text.input).2.1 else return {}

/-- Each command up to the end. A broken one reaches to the next that is whole. -/
private partial def commandsOf (text : Text) (parser : ModuleParserState) (state : State)
    (found : Array (Parsed × Option String) := #[]) : SessionM (Array (Parsed × Option String)) := do
  let (command, next) := parseNext text state parser
  if command.isEnd then return found
  let isOpening := command.stx.isOfKind ``Command.open && command.syntaxErrors.isEmpty
  let (opened, state) ← if isOpening then opening command state else pure (none, state)
  let isDebris := parser.recovering && command.decls.isEmpty && !isOpening || command.stx.isOfKind ``Command.import
  commandsOf text next state (if isDebris then found else found.push (command, opened))

/-- The commands of code, whole or broken. -/
def commandsIn (state : State) (code : String) : SessionM (Array Parsed) := do
  let text := Text.of (withKnownKeywords state code)
  return (← commandsOf text (← afterImports text) state).map (·.1)

/-- The declarations of `code`, without what it repeats of the user's file unless `keeps` wants it. -/
def itemsOf (place : Place) (policy : Policy) (code : String) (keeps : Decl → Bool := fun _ => false) :
    GateM (Array Item) := do
  let state := place.parsing
  let text := Text.of (withKnownKeywords state code)
  let commands ← commandsOf text (← afterImports text) state
  let mut prefixes := place.step.opens
  let mut prefixLines := #[]
  let mut items := #[]
  for ((command, opened), index) in commands.zipIdx do
    let stx := command.stx
    if isNoise (unwrap stx) || !command.decls.any keeps && place.file.fingerprints.contains (fingerprint stx) then
      continue
    let isBroken := !command.syntaxErrors.isEmpty
    let stop :=
      if isBroken then (commands[index + 1]?.map (spanOf ·.1.stx |>.start)).getD text.size else (spanOf stx).stop
    let code := trimEnd (text.block ⟨(spanOf stx).start, stop⟩)
    let first := (text.position (spanOf stx).start).line
    let lines := (first, first + lineCount code - 1)
    if command.decls.isEmpty then
      if isBroken && Gate.scopeCommands.contains stx.getKind then continue
      gateCommand policy state stx
      let some prefix_ := if stx.isOfKind ``Command.open then opened else code | continue
      unless prefixes.contains prefix_ do (prefixes, prefixLines) := (prefixes.push prefix_, prefixLines.push lines)
    else
      let own := (wrappersOf stx).map (text.get <| spanOf ·)
      let code := withPrefixes (prefixes.filter (!own.contains ·)) code
      items := items.push (.parse place code (.reply (prefixLines.push lines)))
  return items

/-- Whether code begins with a command and not with a proof, as `open Nat in simp` does. -/
def startsWithCommand (state : State) (code : String) : IO Bool := do
  let text := Text.of (withKnownKeywords state code)
  let (command, _) := parseNext text state (← afterImports text)
  let isFirst := command.syntaxErrors.all fun error => text.offset error.pos > (spanOf command.stx).start
  return !command.isEnd && isFirst && (command.syntaxErrors.isEmpty || !command.decls.isEmpty)

/-- The code with its tactics indented, if some stand at the left margin below a `by`. Lean does not read those. -/
def withTacticsIndented? (state : State) (code : String) : IO (Option String) := do
  let lines := code.splitOn "\n"
  let isCommand (line : String) := pure (indentOf line == 0) <&&> startsWithCommand state line
  let isLost : String × String → IO Bool := fun (line, next) =>
    pure ((trimEnd line).endsWith " by" && indentOf next == 0 && !isBlank next) <&&> not <$> isCommand next
  unless ← (lines.zip (lines.drop 1)).anyM isLost <&&> startsWithCommand state code do return none
  return "\n".intercalate (← lines.mapM fun line => return if isBlank line || (← isCommand line) then line else s!"  {line}")

/-- Bare tactics with the later lines moved under the first, if that may have lost its indentation. -/
def withTacticsAligned? (state : State) (code : String) : Option String := do
  let first :: _ :: _ := code.splitOn "\n" | none
  guard (indentOf first == 0 && dedent 1 code != code && (parseOne s!"example : True := by {first}" state).syntaxErrors.isEmpty)
  return dedent code.length code

/-- A bare proof as the value of a declaration. It may be tactics, a term, or start at `by`, `:=` or `|`. -/
def bareValue (state : State) (code : String) : String :=
  let lines := (code.splitOn "\n").dropWhile isBlank
  let code := trim (dedent (indentOf (lines.headD "")) ("\n".intercalate lines))
  let asTactics := s!" := by\n  {hang 2 code}"
  -- A block after `by` brings its own indentation, if it has any.
  let indented := if dedent 1 code == code then hang 2 code else code
  let startsWithBy := code.startsWith "by " || code.startsWith "by\n"
  -- A term with several lines at the margin has to keep them under one another.
  let asTerm := if indented == code || startsWithBy then s!" := {indented}" else s!" :=\n  {indented}"
  let readings := [asTactics, asTerm, s!" {indented}", s!"\n  {hang 2 code}", s!" := {code}"]
  let distance (value : String) : Nat :=
    let command := parseOne s!"example : True{value}" state
    (command.syntaxErrors[0]?.map fun error => command.text.size - command.text.offset error.pos + 1).getD 0
  -- Tactics of which one is unknown often read as a term too, such as a name applied to the lines below it.
  let isTactics :=
    (code.splitOn "\n").any (fun line => indentOf line == 0 && (wordsOf line)[0]?.any (isWellKnownTactic ·.text)) ||
      indented != code && distance s!" := by {trim (lines.headD "")}" == 0 &&
        (parseOne s!"example : True{asTerm}" state).decl.term?.any (·.isOfKind ``Term.app)
  if startsWithBy then (readings.find? (distance · == 0)).getD asTerm
  else if code.startsWith ":=" then readings[2]!
  else if distance asTactics == 0 || isTactics then asTactics
  else (readings.find? (distance · == 0)).getD asTactics

end Prove
