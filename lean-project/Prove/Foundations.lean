import Prove.Base.Constants

/-! The judge's own walk to the axioms and the `sorry`s under a constant. -/

namespace Prove
open Lean

/-- For each constant, the axioms and the constants with a `sorry` that it rests on, itself included. -/
abbrev Foundations := Std.HashMap Name (Array Name)

/--
The foundations of `roots` in `env`. `known` has those of constants of `imports`, which `env` extends. The walk stops at
them, and returns `known` with the imported constants that it passed.
-/
def foundationsOf (imports env : Environment) (roots : Array Name) (known : Foundations) :
    Foundations × Foundations := Id.run do
  -- Constants can refer to one another in a circle, so each axiom is followed up to its users, not the other way.
  let mut users : Std.HashMap Name (List Name) := roots.foldl (·.insert · []) {}
  let mut bases := #[]
  let mut pending := roots.toList
  repeat
    let name :: rest := pending | break
    pending := rest
    let (used, isBase) : Array Name × Bool := match known[name]? with
      | some below => (below, below.contains name)
      | none =>
        let info? : Option ConstantInfo := env.toKernelEnv.find? name
        let used := (info?.map references).getD #[]
        (used, name != ``sorryAx && (info?.all (· matches .axiomInfo _) || used.contains ``sorryAx))
    if isBase then bases := bases.push name
    for other in used do
      let above := users[other]?
      if above.isNone then pending := other :: pending
      users := users.insert other (name :: above.getD [])
  let mut found : Foundations := {}
  for base in bases do
    pending := [base]
    repeat
      let name :: rest := pending | break
      pending := rest
      let below := found.getD name #[]
      unless below.back? == some base do
        found := found.insert name (below.push base)
        pending := users.getD name [] ++ pending
  let known := users.fold (init := known) fun known name _ =>
    (imports.toKernelEnv.find? name).elim known fun info => known.insert info.name (found.getD name #[])
  return (found, known)

end Prove
