import Prove.Tidy.Steps

/-! Our own lemmas: those that repeat another or the library, their idle hypotheses, and those too small to keep. -/

namespace Prove.Tidy
open Lean Meta Elab Parser

/-- A proved lemma of ours that acts only where it is named. -/
def isPlainLemma (part : Elaborated) : Bool :=
  !part.isMain && part.item.isLemma && !part.item.isAmbient && part.holes.isEmpty && part.constant?.isSome

/-- Runs `action` on each such lemma that is still there, as it reads by then. -/
def forLemmas (action : Elaborated → TidyM Unit) : TidyM Unit := do
  for id in ((← get).parts.filter isPlainLemma).map (·.decl.id) do
    ((← get).parts.find? fun part => isPlainLemma part && part.decl.id == id).forM action

structure Use where
  part : Elaborated
  ident : Syntax
  /-- The nodes around the identifier, innermost first. -/
  above : List Syntax

def Use.arguments (use : Use) : Array Syntax :=
  ((use.above.head?.filter (·.isOfKind ``Term.app)).map (·[1].getArgs)).getD #[]

def usesOf (lemma : Elaborated) : TidyM (Array Use) :=
  return ((← get).parts.filter (·.index > lemma.index)).flatMap fun part =>
    (identifiers part.item.stx).filterMap fun ident => do
      guard (lemma.decl.id.isPrefixOf ident.getId && (editable part).contains (spanOf ident))
      return ⟨part, ident, (pathTo (spanOf ident) part.item.stx).reverse.dropWhile (!·.isIdent) |>.drop 1⟩

/-- Cites `name` wherever the lemma is cited. The check then leaves the lemma out. -/
def citingInstead (lemma : Elaborated) (name : Name) : TidyM Change :=
  return (← usesOf lemma).map fun use =>
    (use.part.index, ⟨spanOf use.ident, toString (use.ident.getId.replacePrefix lemma.decl.id name)⟩)

/-- Each binder that takes an argument, with each of its names. -/
private def parameters (lemma : Elaborated) : Array (Syntax × Syntax) :=
  (lemma.decl.signature[0].getArgs.filter (·.isOfKind ``Term.explicitBinder)).flatMap fun binder =>
    (namesOfBinder binder).map (binder, ·)

private def withProof (lemma : Elaborated) (proof : String) : Change :=
  .of lemma #[⟨⟨lemma.decl.headerStop, lemma.span.stop⟩, s!" := {proof}"⟩]

/-- Gives a lemma to a tactic that would have found it by its attribute. -/
private def handing (name : Name) (tactic : Syntax) : Option Edit := do
  guard (["simp", "simp_all", "simpa", "dsimp", "norm_num", "grind"].contains tactic[0].getAtomVal)
  guard (!(tokens tactic).contains "only")
  if let some list := (listsIn tactic)[0]? then
    return ⟨⟨(spanOf list).start + 1, (spanOf list).start + 1⟩, s!"{name}, "⟩
  let options := (tactic.find? (·.isOfKind ``Tactic.optConfig)).filter (·.getPos?.isSome)
  let stop := (spanOf (options.getD tactic[0])).stop
  return ⟨⟨stop, stop⟩, s!" [{name}]"⟩

/-- An attribute such as `@[simp]` would go on acting in the user's proofs below ours. -/
def dropAttributes : TidyM Unit := do
  for id in ((← get).parts.filter fun part => !part.isMain && part.item.isLemma && part.item.isAmbient).map (·.decl.id) do
    let some lemma := (← get).parts.find? fun part => !part.isMain && part.decl.id == id | continue
    let next := (nodes (·.isAtom) lemma.decl.whole).find? fun atom => (spanOf atom).start ≥ (spanOf lemma.decl.attributes).stop
    let plain := Change.of lemma #[⟨⟨(spanOf lemma.decl.attributes).start, (next.elim lemma.decl.span spanOf).start⟩, ""⟩]
    let handed := ((← get).parts.filter (·.index > lemma.index)).flatMap fun part =>
      Change.of part (((allNodes part.item.stx).filterMap (handing id)).filter ((editable part).contains ·.span))
    applyFirst #[plain, plain ++ handed] fun _ => pure true

/-- A lemma that says `x = x` goes from lists of rewrite rules, and is `rfl` elsewhere. -/
def dropIdentities : TidyM Unit := forLemmas fun lemma => do
  let some claim := lemma.constant?.map (·.type.getForallBody) | return
  let some (left, right, proof) := claim.eq?.map (fun (_, a, b) => (a, b, "rfl")) <|> claim.iff?.map fun (a, b) => (a, b, "Iff.rfl")
    | return
  unless left == right do return
  let uses ← usesOf lemma
  let callOf (use : Use) := spanOf (if use.arguments.isEmpty then use.ident else use.above.head!)
  let unlisted (use : Use) : Option Edit := do
    let list ← (use.above.flatMap (listsIn · |>.toList)).find? fun list => (spanOf list).contains (callOf use)
    return listEdit use.part.item.text list (list[1].getSepArgs.filter (spanOf · != callOf use))
  let replaced (edit : Use → Option Edit) : Change := uses.map fun use => (use.part.index, (edit use).getD ⟨callOf use, proof⟩)
  applyFirst #[replaced unlisted, replaced fun _ => none] fun _ => pure true

def mergeLemmas : TidyM Unit := forLemmas fun lemma => do
  let some info := lemma.constant? | return
  let earlier := (← get).parts.filter fun part => isPlainLemma part && part.index < lemma.index
  let some (some same) ← untilDeadline <| runMeta lemma.effect.after <| earlier.findM? fun part =>
    part.constant?.elim (pure false) fun other => withReducible (isDefEq other.type info.type) | return
  -- The two may differ in which arguments are implicit.
  let blanks := String.join (List.replicate ((parameters same).size - (parameters lemma).size) " _")
  let applied := (← usesOf lemma).map fun use => (use.part.index, ⟨spanOf use.ident, s!"({same.decl.id}{blanks})"⟩)
  applyFirst #[← citingInstead lemma same.decl.id, applied, withProof lemma s!"by apply {same.decl.id} <;> assumption"]

/-- The theorem that a proof applies to its variables and does no more with, apart from turning it round. -/
private partial def restated? (proof : Expr) : MetaM (Option Name) := do
  let some name := proof.getAppFn.constName? | return none
  let proofs ← proof.getAppArgs.filterM fun argument => pure !argument.isFVar <&&> isProof argument <&&>
    return (← isClass? (← inferType argument)).isNone
  if proofs.isEmpty then return name
  let #[inner] := proofs | return none
  if [``Eq.symm, ``Iff.symm, ``Iff.mp, ``Iff.mpr].contains name then restated? inner else return none

def searchLibrary (statement : Expr) (limit : Nat) : TermElabM (Option (Name × String)) :=
  forallTelescope statement fun _ conclusion => do
    let goal ← mkFreshExprSyntheticOpaqueMVar conclusion
    let some _ ← closingCost [goal.mvarId!] "exact?" limit | return none
    let proof := (← instantiateMVars goal).headBeta
    (← restated? proof).mapM fun name => do
      let text ← Lean.withOptions (·.setBool `pp.proofs true) (ppExpr proof)
      return (userName (← unresolveNameGlobal name), text.pretty (width := 1000))

private def libraryHeartbeats := 2000 * 1000

def useLibrary (deadline : Nat) : TidyM Unit := forLemmas fun lemma => do
  let some info := lemma.constant? | return
  if ← isRepeated lemma then return
  let some (some (name, proof)) ← withReader ({ · with deadline }) <| untilDeadline do
    runMeta (← withOpens lemma.before lemma.item.opens) (searchLibrary info.type libraryHeartbeats) | return
  let length := (← get).length
  let isByDefinition := (tokens lemma.decl.value).all [":=", "by", "rfl"].contains
  applyFirst #[← citingInstead lemma name, if isByDefinition then #[] else withProof lemma proof] fun draft =>
    pure (draft.length ≤ length + (parameters lemma).size) <&&> isNoSlower draft

/-- The names of the variables that neither the proof nor the rest of the statement has. -/
private def idleVariables (type : Expr) : Expr → List Name
  | .lam name _ body _ =>
    (if body.hasLooseBVar 0 || type.bindingBody!.hasLooseBVar 0 then [] else [name]) ++
      if type.bindingBody!.isForall then idleVariables type.bindingBody! body else []
  | _ => []

/-- One at a time, since a variable may be idle only once its hypothesis is gone. -/
partial def dropHypotheses : TidyM Unit := forLemmas go
where go (lemma : Elaborated) : TidyM Unit := do
  let some (.thmInfo { type, value, .. }) := lemma.constant? | return
  let idle := if type.isForall then idleVariables type value else []
  let uses ← usesOf lemma
  let without (part : Elaborated) (node : Syntax) : Nat × Edit :=
    (part.index, ⟨⟨(trimEnd (part.item.text.get ⟨0, (spanOf node).start⟩)).utf8ByteSize, (spanOf node).stop⟩, ""⟩)
  let implicit := (lemma.decl.signature[0].getArgs.filter (·.isOfKind ``Term.implicitBinder)).flatMap fun binder =>
    (namesOfBinder binder).map (binder, ·)
  let removal (binder name : Syntax) : Nat × Edit :=
    if (namesOfBinder binder).size == 1 then without lemma binder
    else if spanOf (namesOfBinder binder)[0]! != spanOf name then without lemma name
    else (lemma.index, ⟨⟨(spanOf name).start, (spanOf (namesOfBinder binder)[1]!).start⟩, ""⟩)
  let count (name node : Syntax) := ((identifiers node).filter (name.getId.isPrefixOf ·.getId)).size
  let changes := (parameters lemma).zipIdx.filterMap fun ((binder, name), position) => do
    guard (idle.contains name.getId || !name.isIdent)
    -- An implicit variable that only this binder has could no longer be inferred.
    let orphans := implicit.filter fun (_, other) => count other binder + 1 == count other lemma.decl.signature
    return #[removal binder name] ++ orphans.map (fun (binder, other) => removal binder other) ++ uses.filterMap fun use =>
      let (named, positional) := use.arguments.partition (·.isOfKind ``Term.namedArgument)
      (named.find? (·[1].getId == name.getId) <|> positional[position]?).map (without use.part)
  applyFirst changes
  let after := (← get).parts.find? fun part => !part.isMain && part.decl.id == lemma.decl.id
  (after.filter (·.code != lemma.code)).forM go

private def longestInlined := 60

/-- The edit that puts a one-line proof in the place of a use. With `typed`, the statement comes too. -/
private def inlined? (lemma : Elaborated) (proof : Syntax) (typed : Bool) (use : Use) : Option (Nat × Edit) := do
  let (text, root) := (use.part.item.text, use.part.item.stx)
  let values := ((parameters lemma).map (·.2.getId)).zip (use.arguments.map (text.get <| spanOf ·))
  let instantiate (node : Syntax) := lemma.item.text.edited (spanOf node) <| (identifiers node).filterMap fun ident =>
    values.findSome? fun (name, value) => do
      guard (name.isPrefixOf ident.getId)
      let fields := ident.getId.replacePrefix name .anonymous
      return ⟨spanOf ident, if fields.isAnonymous then value else s!"{value}.{fields}"⟩
  let call := if use.arguments.isEmpty then spanOf use.ident else spanOf use.above.head!
  let parent ← use.above.find? (spanOf · != call)
  let isTactic := proof.isOfKind ``Term.byTactic
  guard (use.ident.getId == lemma.decl.id && values.size == use.arguments.size)
  if isTactic && ["exact", "apply"].contains (keywordOf parent) then return (use.part.index, ⟨spanOf parent, instantiate proof[1]⟩)
  guard (values.size == (parameters lemma).size)
  let statement := instantiate lemma.decl.signature[1][1]
  if typed && parent.isOfKind ``Term.letIdDecl && parent[2].getNumArgs == 0 then
    return (use.part.index, ⟨⟨(spanOf parent[3]).start, call.stop⟩, s!": {statement} := {instantiate proof}"⟩)
  guard (!typed || statement.length ≤ longestInlined)
  let term := if typed then s!"show {statement} {if isTactic then "" else "from "}{instantiate proof}" else instantiate proof
  return (use.part.index, ⟨call, if needsBrackets root call then asArgument term else term⟩)

/-- A lemma with a one-line proof goes if it only applies another, or if it is used once. -/
def inlineLemmas : TidyM Unit := forLemmas fun lemma => do
  let some proof := lemma.decl.term? | return
  let code := lemma.item.text.get (spanOf proof)
  let uses ← usesOf lemma
  let head := if proof.isOfKind ``Term.app then proof[0] else proof
  unless lineCount code == 1 && code.length ≤ longestInlined && (head.isIdent || uses.size == 1) do return
  let renamed ← if head.isIdent then citingInstead lemma head.getId else pure #[]
  let inlined := #[false, true].filterMap fun typed => uses.mapM (inlined? lemma proof typed)
  let length := (← get).length
  applyFirst (#[renamed] ++ inlined) fun draft => pure (draft.length < length) <&&> isNoSlower draft

end Prove.Tidy
