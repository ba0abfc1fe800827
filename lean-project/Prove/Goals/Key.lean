import Prove.Base.Session

/-!
A goal's key: a hash of its statement and of all that gives it meaning. Binder names, binder kinds, the names of
universes and of auxiliary constants, and proofs do not count. A collision could mislead the search, never the judge.
-/

namespace Prove
open Lean

private def mix (tag : String) (parts : Array UInt64) : UInt64 := hash (parts.foldl (s!"{·} {·}") tag)

private structure Digests where
  terms : Std.HashMap Expr UInt64 := {}
  constants : NameMap UInt64 := {}

private def withNumberedLevels (term : Expr) : Expr :=
  let used := (collectLevelParams {} term).params.toList
  term.instantiateLevelParams used (used.mapIdx fun index _ => .param (.num `u index))

private abbrev DigestM := StateRefT Digests SessionM

mutual

/-- `group` are the constants being defined, which stand for themselves. -/
private partial def digestTerm (env : Environment) (group : List Name) (term : Expr) : DigestM UInt64 := do
  if let some known := (← get).terms[term]? then return known
  let node tag (children : Array Expr) : DigestM UInt64 := mix tag <$> children.mapM (digestTerm env group)
  let digest ← match term with
    | .mdata _ inner => digestTerm env group inner
    | .const name levels =>
      if group.contains name then return hash (userName name)
      pure (mix (toString levels) #[← digestConstant env name])
    | .app .. => node "app" (term.getAppArgs.push term.getAppFn)
    | .lam _ type body _ => node "fun" #[type, body]
    | .forallE _ type body _ => node "all" #[type, body]
    | .letE _ type value body _ => node "let" #[type, value, body]
    | .proj _ index inner => node s!"field {index}" #[inner]
    | leaf => pure (hash (toString leaf))
  if group.isEmpty then modify fun digests => { digests with terms := digests.terms.insert term digest }
  return digest

private partial def digestConstant (env : Environment) (name : Name) : DigestM UInt64 := do
  if isCore env name then return hash name
  let imported := (← read).digests
  if let some known := (← get).constants.find? name <|> (← imported.get).find? name then return known
  let tag := if isAuxiliary name then "auxiliary" else toString (userName name)
  -- A library is large, so Lean's own short hash stands for the shape of its terms.
  let parts (group : List Name) (terms : List Expr) : DigestM UInt64 := mix tag <$> terms.toArray.mapM fun term => do
    if !isImported env name then digestTerm env group (withNumberedLevels term)
    else mix (toString term.hash) <$> (term.getUsedConstants.filter (!group.contains ·)).mapM (digestConstant env)
  let digest ← match env.find? name with
    | some (.inductInfo info) =>
      parts info.all <| info.all.flatMap fun member => match env.find? member with
        | some (.inductInfo member) => member.type :: member.ctors.filterMap (env.find? · |>.map (·.type))
        | _ => []
    | some (.ctorInfo info) => pure (mix s!"{tag} {info.cidx}" #[← digestConstant env info.induct])
    | some (.recInfo info) => mix tag <$> info.all.toArray.mapM (digestConstant env)
    | some (.defnInfo info) => parts (if info.safety matches .safe then [] else info.all) [info.type, info.value]
    | some (.thmInfo _) => pure (hash "proof")
    | some info => parts [] [info.type]
    | none => pure (hash name)
  if isImported env name then imported.modify (·.insert name digest)
  else modify fun digests => { digests with constants := digests.constants.insert name digest }
  return digest

end

def keyOf (env : Environment) (statement : Expr) : SessionM String := do
  let digest ← (digestTerm env [] (withNumberedLevels statement)).run' {}
  return (mix githash #[digest]).toBitVec.toHex

end Prove
