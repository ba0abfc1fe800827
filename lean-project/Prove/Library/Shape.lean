import Lean

/-! A statement as a reader sees it: without implicit arguments, instances and proofs. So a pattern fits every type. -/

namespace Prove.Library
open Lean

inductive Shape where
  /-- An anonymous one stands for anything. -/
  | var (id : Name)
  | node (head : Name) (args : Array Shape)
  deriving BEq, Inhabited

private def explicitArguments (type : Expr) (args : Array Expr) : Array Expr :=
  (·.2) <| args.foldl (init := (type, #[])) fun (type, kept) arg => match type with
    | .forallE _ _ body info => (body, if info.isExplicit then kept.push arg else kept)
    | _ => (type, kept.push arg)

/-- `binders` counts those above the term. A shared subterm is visited each time, so the depth is limited. -/
partial def Shape.of (env : Environment) (term : Expr) (binders := 0) (fuel := 14) : Shape :=
  let part (term : Expr) := Shape.of env term binders (fuel - 1)
  let under (body : Expr) := Shape.of env body (binders + 1) fuel
  if fuel == 0 then .var .anonymous else
  match term with
  | .mdata _ inner => part inner
  | .bvar index => .var (.num .anonymous (binders - index))
  | .fvar id => .var id.name
  | .mvar id => .var id.name
  | .lit (.natVal number) => .node (.num .anonymous number) #[]
  | .lam _ _ body _ | .letE _ _ _ body _ => under body
  | .forallE _ domain body info =>
    if body.hasLooseBVar 0 || !info.isExplicit then under body else .node `implies #[part domain, under body]
  | _ => match term.getAppFn.constName?.bind env.find? with
    | some (.thmInfo _) => .var .anonymous
    | some info => match info.name, (explicitArguments info.type term.getAppArgs).map part with
      | ``OfNat.ofNat, #[number] => number
      | ``GE.ge, args => .node ``LE.le args.reverse
      | ``GT.gt, args => .node ``LT.lt args.reverse
      | head, args => .node head args
    | none => if term.isApp && !term.getAppFn.isMVar then .node `apply (term.getAppArgs.map part) else .var .anonymous

def Shape.conclusion : Shape → Shape
  | .node `implies #[_, body] => body.conclusion
  | shape => shape

private def isSymmetric (head : Name) : Bool := head == ``Eq || head == ``Iff

/-- Hashes of each operation, and of each operation with one directly below it. -/
partial def Shape.features (shape : Shape) (found : Array UInt64 := #[]) : Array UInt64 :=
  match shape with
  | .var _ => found
  | .node `implies args | .node `apply args => args.foldl (fun found arg => arg.features found) found
  | .node head args => args.zipIdx.foldl (init := found.push (hash head)) fun found (arg, index) =>
    arg.features <| match arg with
      | .node below _ => found.push (hash (head, if isSymmetric head then 0 else index, below))
      | .var _ => found

/-- A variable that the pattern repeats stands for one term. The pattern may leave out a function's last arguments. -/
private partial def bind (pattern term : Shape) (bound : List (Name × Shape)) : Option (List (Name × Shape)) :=
  match pattern, term with
  | .var .anonymous, _ => bound
  | .var id, _ => (bound.lookup id).elim (some ((id, term) :: bound)) fun known => if known == term then bound else none
  | .node head patterns, .node other args =>
    let inOrder (args : Array Shape) := (patterns.zip args).foldlM (fun bound (one, arg) => bind one arg bound) bound
    if head != other || patterns.size > args.size then none
    else inOrder args <|> if isSymmetric head then inOrder args.reverse else none
  | _, _ => none

def Shape.fits (pattern term : Shape) : Bool := (bind pattern term []).isSome

partial def Shape.occursIn (pattern term : Shape) : Bool :=
  pattern.fits term || match term with
    | .node _ args => args.any pattern.occursIn
    | .var _ => false

end Prove.Library
