import Prove.Ask.Sources
import Prove.Audit.Subject

/-! What a reader needs to compare a statement with its docstring. -/

namespace Prove.Audit
open Lean Meta

/-- With the types of its variables, numerals and casts, which the text leaves to Lean. -/
private def explicitly (print : MetaM Format) : MetaM String := do
  let shown (options : Options) := [`pp.funBinderTypes, `pp.coercions.types, `pp.numericTypes].foldl (·.setBool · true) options
  return (← MonadWithOptions.withOptions shown print).pretty 120

/-- A recursive definition reads better as it is written. -/
private def elaborated (name : Name) : AuditM (Option String) := OptionT.run do
  let value ← OptionT.mk (definitionOf? name)
  guard !(← isRecursiveDefinition name)
  lambdaTelescope value fun xs body => do
    let binders ← xs.toList.mapM fun x => do
      let type ← inferType x
      let text ← explicitly (ppExpr type)
      if (← isClass? type).isSome then return s!" [{text}]" else return s!" ({← ppExpr x} : {text})"
    return s!"def {userName name}{String.join binders} : {← ppExpr (← inferType body)} :=\n  {← explicitly (ppExpr body)}"

/-- The declaration up to its proof. -/
private def Subject.written (subject : Subject) : String :=
  subject.step.text.get ⟨(spanOf subject.decl.whole).start, subject.decl.headerStop⟩

/-- A variant, such as `p.variants.weak`, is put in the words of its main problem. So is one whose docstring names it. -/
private def Subject.refersTo (subject other : Subject) : Bool :=
  let isNamed := subject.decl.docstring?.any fun docstring => (docstring.splitOn s!"`{other.decl.id}`").length > 1
  other.name != subject.name && (isNamed || subject.name.startsWith s!"{other.name}.")

private def sceneKeywords := ["open", "variable", "universe", "local", "scoped", "notation", "namespace"]

def reading (file : File) (params : Json) : GateM Json := do
  let subject ← subjectNamed file params
  let { step, decl, info, .. } := subject
  let env := step.after.env
  let used := (← dependencies (← readThe Session) env info.type.getUsedConstants).map (·.name)
  let textOf (step : Step) := step.text.get (spanOf step.stx)
  let setsScene (other : Step) := (spanOf other.stx).start < (spanOf step.stx).start && sceneKeywords.contains (keywordOf other.stx)
  let own := file.document.steps.filter fun other =>
    setsScene other || other.decls.any (!·.isTheorem) && other.constants.any used.contains
  let introduction := file.document.steps.find? (·.stx.isOfKind ``Parser.Command.moduleDoc)
  liftM <| subject.run (α := Json) fun claim => do
    let isWritten (name : Name) : MetaM Bool := pure (!isAuxiliary name && !isAuxRecursor env name && !wasOriginallyTheorem env name) <&&>
      not <$> (isProjectionFn name <||> isInstance name <||> pure (env.find? name matches some (.ctorInfo _) | some (.recInfo _)))
    let definitions ← used.filterM (isWritten ·)
    let stated ← explicitly (ppExpr claim.statement)
    let hasAnswer := (claim.statement.find? (annotation? `answer · |>.any (·.isSorry))).isSome
    return json% {
      docstring: $(decl.docstring?),
      header: $(step.text.get (spanOf file.document.header)),
      introduction: $(introduction.map textOf),
      imported: $(← (definitions.filter (isImported env)).filterMapM (Ask.sourceOf ·)),
      definitions: $(own.map textOf),
      elaborated: $(← definitions.filterMapM elaborated),
      related: $(((subjectsOf file).filter subject.refersTo).map (·.written)),
      written: $(subject.written),
      claim: $(if hasAnswer then stated.replace "sorry" "answer(sorry)" else stated),
      universes: $(info.levelParams.map toString),
      isQuestion: $(claim.isQuestion),
      isOpen: $(claim.isTaggedOpen) }

end Prove.Audit
