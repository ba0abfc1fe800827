import Prove.Reply.Positions

/-! The well-known tactics that a file has, and what to say of one that it lacks. -/

namespace Prove
open Lean Parser

/-- Offered to automation and named in prompts, where the imports bring them. -/
def knownTactics : List String :=
  ["omega", "simp", "simp_all", "grind", "decide", "rfl", "ac_rfl", "lia", "grobner", "bv_omega", "norm_cast",
   "push_cast", "aesop", "norm_num", "linarith", "nlinarith", "positivity", "ring", "ring_nf", "field_simp", "tauto",
   "gcongr", "abel", "noncomm_ring", "fun_prop", "bound", "push_neg", "by_contra", "interval_cases x", "fin_cases x",
   "fun_induction f", "linear_combination h", "use x"]

private def parses (env : Environment) (tactic : String) : Bool := (runParserCategory env `tactic tactic).toBool

def tacticsIn (env : Environment) : List String := (knownTactics.filter (parses env)).map (·.splitOn.head!)

/-- Tactics of Mathlib and of Lean 3, with what may do their work. -/
private def substitutes : List (List String × List String) :=
  [(["linarith", "nlinarith", "positivity", "polyrith", "gcongr", "bound"], ["linarith", "omega", "grind"]),
   (["ring", "ring_nf", "abel", "field_simp", "linear_combination", "noncomm_ring"], ["ring", "grind", "ac_rfl"]),
   (["norm_num", "dec_trivial"], ["decide", "simp", "omega"]),
   (["aesop", "tauto", "itauto", "finish", "tidy", "cc"], ["aesop", "grind", "simp_all"]),
   (["use", "existsi"], ["refine ⟨w, ?_⟩", "exists w"]),
   (["by_contra", "contrapose"], ["false_or_by_contra", "refine Classical.byContradiction fun h => ?_"]),
   (["push_neg"], ["simp at h"]),
   (["interval_cases", "fin_cases"], ["obtain rfl | rfl : n = 0 ∨ n = 1 := by omega", "decide"]),
   (["set"], ["let x := e", "generalize h : e = x"]),
   (["induction'"], ["induction n with | zero => skip | succ n ih => skip"]),
   (["cases'"], ["rcases h with a | b", "obtain ⟨a, b⟩ := h"]),
   (["split_ifs"], ["split"]),
   (["simp_rw", "nth_rw", "nth_rewrite"], ["simp only [h]", "rw (occs := .pos [1]) [h]"]),
   (["exact_mod_cast", "zify", "qify"], ["norm_cast", "omega"]),
   (["library_search"], ["exact?"]),
   (["refl", "reflexivity"], ["rfl"]),
   (["assume"], ["intro h"])]

/-- The word that an error calls an unknown tactic. Lean puts the error just inside it. -/
private def unknownWord? (text : Text) (error : Message) : IO (Option Word) := do
  unless (← error.data.toString).startsWith "unknown tactic" do return none
  let line := error.pos.line
  let words := wordsOf (text.get ⟨text.offset ⟨line, 0⟩, text.offset ⟨line + 1, 0⟩⟩) ⟨line, 0⟩
  return (words.filter (·.start.lt error.pos)).back?

def isWellKnownTactic (word : String) : Bool := substitutes.any (·.1.contains word)

/-- Lean's message with the tactic's name and what the file has in its place, and the word that it is about. -/
def unknownTactic? (env : Environment) (text : Text) (error : Message) : IO (Option (String × Word)) := do
  let some word ← unknownWord? text error | return none
  let listed (tactics : List String) := ", ".intercalate (tactics.map (s!"`{·}`"))
  let stem := (word.text.splitOn "!").headD ""
  let similar := (substitutes.filter (·.1.contains stem)).flatMap (·.2.filter (parses env))
  let advice := if similar.isEmpty then "" else s!" In its place try {listed similar}."
  return some (s!"unknown tactic `{word.text}`: this file's imports do not have it.{advice} \
    Among their tactics are {listed (tacticsIn env)}.", word)

end Prove
