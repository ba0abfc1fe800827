import Prove.Tidy.Block

/-! Removing the steps and the arguments that a block can do without, and joining those that can be one. -/

namespace Prove.Tidy
open Lean Parser

/-- A term in the place of a name is bracketed where an argument stands, unless it is one word. -/
def asArgument (term : String) : String :=
  if term.any (· == ' ') && !(term.startsWith "⟨" && term.endsWith "⟩") then s!"({term})" else term

/-- Whether the node at `span` is an argument or has a field, so that only a word or brackets can stand there. -/
def needsBrackets (root : Syntax) (span : Span) : Bool :=
  let above := (pathTo span root).reverse.dropWhile fun node => spanOf node == span || node.isOfKind nullKind
  above.head?.all fun parent => parent.isOfKind ``Term.app || parent.isOfKind ``Term.proj ||
    (spanOf parent).start == span.start && !parent.isOfKind ``Tactic.rwRule && !parent.isOfKind ``Tactic.simpLemma

/-- Puts `term` where an identifier, or its first part, names `name`. -/
def replaceName (root ident : Syntax) (name : Name) (term : String) : Edit :=
  let fields := ident.getId.replacePrefix name .anonymous
  ⟨spanOf ident, if !fields.isAnonymous then s!"{asArgument term}.{fields}"
    else if needsBrackets root (spanOf ident) then asArgument term else term⟩

/-- A tactic's own lists in square brackets, without those of its terms and inner blocks. -/
partial def listsIn (stx : Syntax) : Array Syntax :=
  let isList := stx.getNumArgs == 3 && stx[0].getAtomVal == "[" && stx[2].getAtomVal == "]"
  if isSequence stx || stx.getKind.getPrefix == ``Term || stx.isOfKind ``«term[_]» then #[]
  else if isList then #[stx]
  else stx.getArgs.flatMap listsIn

/-- Leaves only `kept` in a list. An empty one goes, unless it follows `only`. -/
def listEdit (text : Text) (list : Syntax) (kept : Array Syntax) : Edit :=
  let span := spanOf list
  let before := text.get ⟨0, span.start⟩
  if kept.isEmpty then ⟨⟨(trimEnd before).utf8ByteSize, span.stop⟩, ""⟩
  else ⟨span, s!"[{", ".intercalate (kept.map (text.get <| spanOf ·)).toList}]"⟩

private def boundName (declaration : Syntax) : Name := ((identifiers declaration[0])[0]?.map (·.getId)).getD `this

/-- The name and the value of a `have` with no binders. -/
def have? (step : Syntax) : Option (Name × Syntax) := do
  guard (keywordOf step == "have")
  let declaration ← step.find? (·.getKind.toString.endsWith "Decl") >>= (·.find? (·.isOfKind ``Term.letIdDecl))
  guard (declaration[1].getNumArgs == 0)
  return (boundName declaration, declaration[4])

private def longestMoved := 40

namespace Block

def removal (block : Block) (index : Nat) : Edit := ⟨⟨block.start index, block.start (index + 1)⟩, ""⟩

/-- Removes each `have` that the proof term does not hold. It runs nothing, so a long proof has the time for it too. -/
def withoutUnused (block : Block) : Array Edit := (Array.range (block.steps.size - 1)).filterMap fun index => do
  let #[(context, goal :: _)] := block.states[index + 1]! | none
  guard ((have? block.steps[index]!).isSome)
  let fact ← (context.mctx.getDecl goal).lctx.lastDecl
  let proof := (instantiateMVarsCore block.final (.mvar goal)).1
  guard (!proof.hasExprMVar && !proof.containsFVar fact.fvarId)
  return block.removal index

/-- Removes the steps at the end that have no goal to work on, such as `done`. -/
def withoutIdleEnd (block : Block) : Array Edit :=
  let needed := (block.states.popWhile (·.all (·.2.isEmpty))).size
  if needed == 0 || needed == block.steps.size then #[] else #[⟨⟨(spanOf block.steps[needed - 1]!).stop, block.stop⟩, ""⟩]

private def mentions (block : Block) (index : Nat) (name : Name) : Array Syntax :=
  (identifiers (mkNullNode (block.steps.extract (index + 1)))).filter (name.isPrefixOf ·.getId)

/-- Moves the short proof of a `have` to the one place that uses it. -/
private def inlining? (block : Block) (index : Nat) : Option (Array Edit) := do
  let (name, value) ← have? block.steps[index]!
  let proof := block.text.get (spanOf value)
  guard (proof.length ≤ longestMoved && lineCount proof == 1)
  match block.mentions index name with
  | #[use] => return #[block.removal index, replaceName block.part.item.stx use name proof]
  | #[] =>
    let next := block.steps[index + 1]!
    guard (next.getAtomVal.isEmpty && ["linarith", "nlinarith"].contains (keywordOf next) && !proof.startsWith "by ")
    let stop := (spanOf next).stop
    return #[block.removal index,
      if (listsIn next).isEmpty then ⟨⟨stop, stop⟩, s!" [{proof}]"⟩ else ⟨⟨stop - 1, stop - 1⟩, s!", {proof}"⟩]
  | _ => none

/-- Drops the statement of a `have` whose proof is a lemma with its arguments, which says the same. -/
private def untyping? (block : Block) (index : Nat) : Option (Array Edit) := do
  let (_, value) ← have? block.steps[index]!
  let declaration ← block.steps[index]!.find? (·.isOfKind ``Term.letIdDecl)
  guard (declaration[2].getNumArgs > 0 && value.isOfKind ``Term.app && lineCount (block.text.get (spanOf value)) == 1)
  return #[⟨⟨(spanOf declaration[2]).start, (spanOf value).start⟩, ":= "⟩]

/-- Joins two calls of `intro` or of `rw`, or a step that only prepares the hypothesis which the last one uses. -/
private def joining? (block : Block) (index : Nat) : Option (Array Edit) := do
  let (first, second) := (block.steps[index]!, block.steps[index + 1]!)
  let (one, other) := (spanOf first, spanOf second)
  let location (step : Syntax) := step.find? (·.isOfKind ``Tactic.location)
  match keywordOf first, keywordOf second, (listsIn first)[0]?, (listsIn second)[0]? with
  | "intro", "intro", _, _ => return #[⟨⟨one.stop, (spanOf second[0]).stop⟩, ""⟩]
  | "rw", "rw", some left, some right =>
    guard ((location first).map tokens == (location second).map tokens)
    return #[⟨⟨(spanOf left).stop - 1, (spanOf right).start + 1⟩, ", "⟩]
  | "rw", "exact", _, _ | "rw", "assumption", _, _ =>
    guard ((tokens second).size ≤ 2)
    return #[⟨spanOf first[0], "rwa"⟩, ⟨⟨one.stop, other.stop⟩, ""⟩]
  | "simp", "exact", _, _ =>
    let place := ((location first).map fun place => (spanOf place).start - 1).getD one.stop
    return #[⟨spanOf first[0], "simpa"⟩, ⟨⟨place, (spanOf second[0]).stop⟩, " using"⟩]
  | _, _, _, _ => none

/-- From the last step to the first, so that each edit is tried with those below it. -/
def pruned (block : Block) : TidyM (Array Edit) := do
  if block.steps.size == 1 && (listsIn block.steps[0]!).isEmpty then return #[]
  let some cost ← block.baseline? 0 | return #[]
  let mut edits : Array Edit := #[]
  for index in (List.range block.steps.size).reverse do
    let step := block.steps[index]!
    let works (done more : Array Edit) : TidyM Bool := do
      if more.any (done.any <| overlaps ·) then return false
      return (← block.cost? index (done ++ more) (withTolerance cost)).isSome
    if index + 1 < block.steps.size then
      let isCited := (have? step).any fun (name, _) => !(block.mentions index name).isEmpty
      let ways := #[if isCited then none else some #[block.removal index], block.inlining? index, block.joining? index,
        block.untyping? index]
      edits := edits ++ ((← ways.reduceOption.findM? (works edits)).getD #[])
    for list in listsIn step do
      let all := list[1].getSepArgs
      let mut kept := all
      for item in all do
        let fewer := kept.filter (spanOf · != spanOf item)
        if ← works edits #[listEdit block.text list fewer] then kept := fewer
      if kept.size < all.size then edits := edits.push (listEdit block.text list kept)
  return edits

end Block

/-- Removes each `have` or `let` of a term whose body does not name it. -/
def dropTermHaves : TidyM Unit := do
  applyAll <| (← get).parts.flatMap fun part => (allNodes part.item.stx).filterMap fun node => do
    guard ([``Term.have, ``Term.let].contains node.getKind && (editable part).contains (spanOf node))
    let name := boundName (← node.find? (·.isOfKind ``Term.letIdDecl))
    let body ← node.getArgs.back?
    guard (!(identifiers body).any (name.isPrefixOf ·.getId))
    return Change.of part #[⟨⟨(spanOf node).start, (spanOf body).start⟩, ""⟩]

/-- Writes `by exact e` as `e`, and `by rfl` as `rfl`. -/
def unwrapExact : TidyM Unit := do
  applyAll <| (← get).parts.flatMap fun part =>
    let isWrapper (stx : Syntax) := stx.isOfKind ``Term.byTactic && (editable part).contains (spanOf stx) &&
      (stepsOf stx[1][0]).size == 1 && ["exact", "rfl"].contains (keywordOf stx[1])
    -- The `by` of a target is the user's.
    ((nodes isWrapper part.item.stx).filter fun stx => !part.isMain || part.decl.term?.all (spanOf · != spanOf stx)).map
      fun stx => .of part #[⟨⟨(spanOf stx).start, (spanOf (stepsOf stx[1][0])[0]!.getArgs.back!).start⟩, ""⟩]

end Prove.Tidy
