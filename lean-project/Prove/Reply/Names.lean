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

/-- A declaration's tokens without its own name. Of a lemma, only the statement counts. -/
private def shapeOf (item : Item) : Array String :=
  let wrappers := (wrappersOf item.stx).toArray.flatMap tokens
  let own := if item.isLemma then tokens item.decl.signature else item.decls.flatMap (tokens ·.node)
  wrappers ++ own.map fun token => if item.ids.map toString == #[token] then "" else token

/-- Whether `item` adds nothing to `known`, which has the same name. -/
private def repeats (item known : Item) : Bool :=
  if item.isLemma && known.isLemma then
    item.decl.sameSignature known.decl && ((holesIn known.stx).isEmpty || !(holesIn item.stx).isEmpty)
  else item.decls.map (tokens ·.node) == known.decls.map (tokens ·.node)

structure Settled where
  items : Array Item := #[]
  /-- Those that were dropped, under the names that they now go by. -/
  repeated : Array Item := #[]
  user : Item

/--
Fits `items` in after `earlier`: those that repeat one are dropped, and those whose name is taken are renamed, also
where `user` cites them. With `merges`, one that repeats another under a different name is dropped too.
-/
def settle (place : Place) (earlier items : Array Item) (user : Item) (reserved : Name → Bool) (merges : Bool) :
    Settled := Id.run do
  let mut pending := items.push user
  let mut settled : Settled := { user }
  let twins := if merges then (earlier.filter (·.ids.size == 1)).map fun known => (shapeOf known, known) else #[]
  let renamed (pending : Array Item) (index : Nat) (old new : Name) :=
    pending.mapIdx fun later other => if later < index then other else rename place other old new
  for index in [0:items.size] do
    let known := earlier ++ settled.items
    let isRepeated (item : Item) := known.any fun known => known.ids == item.ids && repeats item known
    let isComing (name : Name) := (pending.extract index).any (·.ids.contains name)
    if let (#[id], false) := (pending[index]!.ids, twins.isEmpty || isRepeated pending[index]!) then
      let shape := shapeOf pending[index]!
      if let some (_, twin) := twins.find? fun (other, twin) => other == shape && !isComing twin.ids[0]! then
        pending := renamed pending index id twin.ids[0]!
    if isRepeated pending[index]! then
      settled := { settled with repeated := settled.repeated.push pending[index]! }
      continue
    let isTaken (id : Name) := place.isTaken id || reserved id || known.any (·.ids.contains id)
    for id in pending[index]!.ids.filter isTaken do
      pending := renamed pending index id (freshName id fun name => isTaken name || pending.any (·.ids.contains name))
    settled := { settled with items := settled.items.push pending[index]! }
  return { settled with user := pending.back! }

/-- `settle` for a check, in which a model must find its lemmas under the names that it gave them. -/
def settleNames (place : Place) (earlier items : Array Item) (user : Item) (reserved : Name → Bool) : Array Item × Item :=
  let settled := settle place earlier items user reserved (merges := false)
  (settled.items, settled.user)

end Prove
