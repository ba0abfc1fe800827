import Prove.File.Method

/-!
What a constant says, as text that is the same in any file. Proofs, privacy, and the names of binders and of auxiliary
constants are left out. Other constants stand by name, and are compared in their turn.
-/

namespace Prove.Bundle
open Lean Meta

/-- Each distinct subterm is one line, which names its parts by the numbers of their lines. -/
private structure Table where
  lines : Array String := #[]
  numbers : Std.HashMap String Nat := {}
  known : Std.HashMap Expr Nat := {}

private def withoutProofs (term : Expr) : MetaM Expr :=
  Meta.transform term fun part => do
    if ← isProof part then return .done (mkApp (mkConst ``lcProof) (← inferType part)) else return .continue

private partial def lineOf (term : Expr) : StateRefT Table MetaM Nat := do
  if let some number := (← get).known[term]? then return number
  let node (tag : String) (parts : List Expr) : StateRefT Table MetaM String := return s!"{tag} {← parts.mapM lineOf}"
  let line ← match term with
    | .mdata _ inner => return ← lineOf inner
    | .app (.const ``lcProof _) _ => pure "proof"
    | .const name levels =>
      match (← getEnv).find? name |>.filter fun _ => isAuxiliary name with
      | some (.defnInfo info) =>
        node "auxiliary" [← withoutProofs (info.value.instantiateLevelParams info.levelParams levels)]
      | _ => pure s!"{userName name} {levels}"
    | .app function argument => node "app" [function, argument]
    | .lam _ type body _ => node "fun" [type, body]
    | .forallE _ type body _ => node "all" [type, body]
    | .letE _ type value body _ => node "let" [type, value, body]
    | .proj _ index inner => node s!"field {index}" [inner]
    | leaf => pure (toString leaf)
  modifyGet fun table =>
    let number := table.numbers.getD line table.lines.size
    let lines := if number == table.lines.size then table.lines.push line else table.lines
    (number, { lines, numbers := table.numbers.insert line number, known := table.known.insert term number })

private def meaningOf (info : ConstantInfo) : MetaM String := do
  let value := if info matches .thmInfo _ then none else valueOf? info
  let terms ← (info.type :: value.toList).mapM withoutProofs
  let (roots, table) ← (terms.mapM lineOf).run {}
  let constructors := if let .inductInfo info := info then info.ctors.map userName else []
  return "\n".intercalate (s!"{roots} {constructors}" :: table.lines.toList)

/-- By name, for the file's own constants that decide what `roots` say. -/
def meaningsUnder (document : Document) (roots : Array Name) : SessionM Json := do
  let env := document.final.env
  let own := Id.run (reach (fun name => if isImported env name then none else env.find? name) meaning roots)
  let named := own.filter fun info => !isAuxiliary info.name && (roots.contains info.name || !(info matches .thmInfo _))
  runMeta document.final <| withoutExporting do
    return Json.mkObj (← named.toList.mapM fun info => return (toString (userName info.name), toJson (← meaningOf info)))

/-- The file's constants that go by these names. -/
def constantsNamed (document : Document) (names : Array String) : Array Name :=
  ((constantsOfFile document.final.env).map (·.name)).filter fun constant =>
    names.any fun name => toString (userName constant) == name || userName constant == name.toName

end Prove.Bundle
