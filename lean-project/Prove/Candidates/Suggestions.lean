import Prove.Base.Elaborate

/-! What search tactics such as `exact?` found. -/

namespace Prove
open Lean

private def isSearch (stx : Syntax) : Bool :=
  let word := stx[0].getAtomVal
  word == "hint" || word.endsWith "?" && word.length > 2 && word.all (fun c => c.isAlpha || c == '_' || c == '?') &&
    (stx.getKind.components.any (["Tactic", "Aesop", "Mathlib"].contains ·.toString))

def searchesIn (stx : Syntax) : Array Syntax := if (stx.find? isSearch).isNone then #[] else nodes isSearch stx

def spanOfMessage (text : Text) (message : Message) : Span :=
  ⟨text.offset message.pos, text.offset (message.endPos.getD message.pos)⟩

/-- What a message proposes after "Try this:" or "Try these:", with the comments on the goals that are left. -/
def suggestionsIn (message : Message) : IO (List String) := do
  let text ← message.data.toString
  unless text.startsWith "Try th" do return []
  let pieces := (["[apply] ", "Try this: ", "\n• "].map (text.splitOn ·)).find? (·.length > 1)
  return ((pieces.getD []).drop 1).map (trim <| dedent 1000 ·)

/-- The suggestions of one search tactic, by message: there is one for each goal that it ran on. -/
def suggestionsAt (text : Text) (effect : Effect) (search : Syntax) : IO (List (List String)) :=
  (effect.messages.toList.filter fun message => (spanOf search).contains (spanOfMessage text message)).mapM
    (suggestionsIn ·)

/-- The edit that puts a search tactic's result in its place. -/
def writtenOut (text : Text) (effect : Effect) (search : Syntax) : IO (Option Edit) := do
  let withoutComments (code : String) :=
    "\n".intercalate ((code.splitOn "\n").filter fun line => !(trim line).startsWith "--")
  let found := ((← suggestionsAt text effect search).filterMap (·.head?)).map withoutComments
  let code? := match found.eraseDups with
    | [] => none
    | [one] => some (if lineCount one == 1 then one else s!"({hang 1 one})")
    | many => some ("first" ++ String.join (many.map (s!" | ({hang 4 ·})")))
  return code?.map fun code => ⟨spanOf search, hang (text.position (spanOf search).start).column code⟩

end Prove
