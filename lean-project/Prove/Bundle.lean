import Prove.Bundle.Slice
import Prove.Channel

/-! The methods that cut a theorem out of its project, and check what they have cut. -/

namespace Prove.Bundle
open Lean

/-- The file's constants that go by these names. -/
private def constantsNamed (document : Document) (names : Array String) : Array Name :=
  ((constantsOfFile document.final.env).map (·.name)).filter fun constant =>
    names.any fun name => toString (userName constant) == name || userName constant == name.toName

private def slice (file : File) (params : Json) : GateM Json := do
  let document := file.document
  let named (key : String) : IO (Array Name) := constantsNamed document <$> field params key
  let (roots, isGenerous) : Array Name × Bool := (← named "roots", ← field params "isGenerous")
  let source := Source.of document (← named "challenge")[0]?
  let needs ← source.closure roots isGenerous
  let imported := needs.imported.toArray.map fun name =>
    json% { module: $(toString ((moduleOf? document.final.env name).getD .anonymous)), name: $(toString (userName name)) }
  let kept := needs.steps.toArray.flatMap fun index => (source.made.getD index #[]).map (·.name)
  return json% {
    text: $(← source.textOf needs (← named "axioms") isGenerous),
    imported: $imported,
    declared: $(kept.map (toString <| userName ·)) }

private def mend (file : File) (_ : Json) : GateM Json :=
  let text := file.document.text
  return toJson (text.edited text.all (mending file.document))

private def inspect (file : File) (params : Json) : GateM Json := do
  let document := file.document
  let env := document.final.env
  let roots := constantsNamed document (← field params "roots")
  let own (roots : Array Name) := Id.run (reach (fun name => if isImported env name then none else env.find? name) references roots)
  let stated := roots.filterMap env.find? |>.map (·.type)
  let parts := (own (stated.flatMap (·.getUsedConstants))).map fun info => s!"{info.name} {info.type.hash} {(valueOf? info).map (·.hash)}"
  let axioms ← liftM <| runMeta (α := Array Name) document.final (roots.flatMapM collectAxioms)
  return json% {
    errors: $(← (document.steps.flatMap (·.errors)).mapM (describeError ·)),
    axioms: $(axioms.map toString),
    holes: $(((own roots).filter hasSorry).map (toString <| ownerOf ·.name)),
    terms: $((stated.map (toString ·.hash) ++ parts).qsort (· < ·)) }

def methods : List FileMethod := [⟨"slice", slice⟩, ⟨"mend", mend⟩, ⟨"inspect", inspect⟩]

end Prove.Bundle
