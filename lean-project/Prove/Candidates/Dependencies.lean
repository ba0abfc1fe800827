import Prove.Base.Elaborate

/-! What a proof rests on besides the standard axioms. This steers the search: the judge walks the axioms again. -/

namespace Prove
open Lean

private def union (names more : Array Name) : Array Name := names ++ more.filter (!names.contains ·)

/-- The axioms and the declarations with a `sorry` that a constant rests on, itself included. -/
private partial def assumptionsOf (name : Name) :
    StateRefT (NameMap (Array Name)) (ReaderT Session CoreM) (Array Name) := do
  let env ← getEnv
  if isCore env name then return if isNativeAxiom name then #[name] else #[]
  let imported := (← readThe Session).assumptions
  if let some known := (← get).find? name <|> (← imported.get).find? name then return known
  let some info := env.find? name | return #[]
  modify (·.insert name #[])
  let isClean ← pure (isImported env name) <&&> return (← collectAxioms name).all standardAxioms.contains
  let mut found := #[]
  unless isClean do
    if info matches .axiomInfo _ || hasSorry info then found := #[ownerOf name]
    for used in references info do found := union found (← assumptionsOf used)
  if isImported env name then imported.modify (·.insert name found) else modify (·.insert name found)
  return found

/-- A constant with its `references`, which take milliseconds to collect from a large proof. -/
structure Added where
  info : ConstantInfo
  uses : Array Name

def Added.hasSorry (added : Added) : Bool := added.uses.contains ``sorryAx

def Added.owner (added : Added) : Name := ownerOf added.info.name

structure Dependencies where
  /-- The constants under the proof that `base` lacks. -/
  added : Array Added
  /-- Of the user's file and imports. -/
  assumes : Array String

def dependenciesOf (base after : State) (roots : Array Name) : SessionM Dependencies := do
  let session ← read
  let find (name : Name) : Option Added :=
    if base.env.contains name then none else (after.env.find? name).map fun info => ⟨info, references info⟩
  let added := Id.run (reach find (·.uses) roots)
  let cited := (added.flatMap (·.uses)).filter fun name => base.env.contains name && !isCore base.env name
  let assumes ← if cited.isEmpty then pure #[] else runMeta base <| (do
    cited.foldlM (fun found name => union found <$> assumptionsOf name) #[]).run' {} |>.run session
  return { added, assumes := assumes.map toString }

end Prove
