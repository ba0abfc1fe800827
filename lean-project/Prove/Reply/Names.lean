import Prove.Reply.Items

/-! Which declarations cite which, and giving them names that are free. -/

namespace Prove
open Lean

/-- The parts of the names in syntax. -/
def namesIn (stx : Syntax) : NameSet :=
  (identifiers stx).foldl (fun names ident => ident.getId.components.foldl (·.insert ·) names) {}

/-- Whether names with these parts may refer to `id`: through a namespace, a field or dot notation. -/
def mayCite (names : NameSet) (id : Name) : Bool := id.componentsRev.head?.any names.contains

def cites (stx : Syntax) (item : Parsed) : Bool :=
  let lasts := item.ids.filterMap (·.componentsRev.head?)
  (stx.find? fun part => part.isIdent && lasts.any part.getId.components.contains).isSome

/-- For each of `items`, whether `user`, which follows them, needs it. `isKept` are needed without being cited. -/
def neededBy (user : Syntax) (items : Array Item) (isKept : Item → Bool := (·.isAmbient)) : Array Bool := Id.run do
  if items.isEmpty then return #[]
  let mut names := namesIn user
  let mut needed := #[]
  for item in items.reverse do
    let isNeeded := isKept item || item.ids.any (mayCite names)
    needed := needed.push isNeeded
    if isNeeded then names := (namesIn item.stx).foldl (·.insert ·) names
  return needed.reverse

def keepNeeded (user : Syntax) (items : Array Item) (isKept : Item → Bool := (·.isAmbient)) : Array Item :=
  ((items.zip (neededBy user items isKept)).filter (·.2)).map (·.1)

partial def freshName (id : Name) (isTaken : Name → Bool) (number := 1) : Name :=
  let name := id.appendIndexAfter number
  if isTaken name then freshName id isTaken (number + 1) else name

/-- The identifiers that name a constant by themselves, unlike a field after a dot. -/
private partial def mentions (stx : Syntax) : Array Syntax :=
  let isField (stx : Syntax) := stx.isOfKind ``Parser.Term.proj || stx.isOfKind ``Parser.Term.dotIdent
  (nodes (fun stx => stx.isIdent || isField stx) stx).flatMap fun stx => if stx.isIdent then #[stx] else mentions stx[0]

def rename (place : Place) (item : Item) (old new : Name) : Item :=
  let space := (scopeOf place.state).currNamespace
  let edits := (mentions item.stx).filterMap fun ident =>
    [(old, new), (space ++ old, space ++ new)].findSome? fun (old, new) =>
      if old.isPrefixOf ident.getId then some ⟨spanOf ident, toString (ident.getId.replacePrefix old new)⟩ else none
  item.edited place edits

/-- Whether `item` adds nothing to `known`, which has the same name. -/
private def repeats (item known : Item) : Bool :=
  if item.isLemma && known.isLemma then
    item.decl.sameSignature known.decl && ((holesIn known.stx).isEmpty || !(holesIn item.stx).isEmpty)
  else item.decls.map (tokens ·.node) == known.decls.map (tokens ·.node)

/--
Fits `items` in after `earlier`: those that repeat one are dropped, and those whose name is taken are renamed, also
where `user` cites them.
-/
def settleNames (place : Place) (earlier items : Array Item) (user : Item) (reserved : Name → Bool) :
    Array Item × Item := Id.run do
  let mut pending := items.push user
  let mut settled : Array Item := #[]
  for index in [0:items.size] do
    let item := pending[index]!
    if (earlier ++ settled).any fun known => known.ids == item.ids && repeats item known then continue
    let isTaken (id : Name) := place.isTaken id || reserved id || (earlier ++ settled).any (·.ids.contains id)
    for id in item.ids.filter isTaken do
      let fresh := freshName id fun name => isTaken name || pending.any (·.ids.contains name)
      pending := pending.mapIdx fun later other => if later < index then other else rename place other id fresh
    settled := settled.push pending[index]!
  return (settled, pending.back!)

end Prove
