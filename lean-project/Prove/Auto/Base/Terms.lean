import Prove.Auto.Base.Context

/-! Reading goals and terms, and writing them as text. -/

namespace Prove.Auto
open Lean Meta

def joined (separator : String) (parts : Array String) : String := separator.intercalate parts.toList

def distinct [BEq α] (items : Array α) : Array α :=
  items.foldl (fun seen item => if seen.contains item then seen else seen.push item) #[]

/-- On one line. -/
def termText (e : Expr) : MetaM String := return (← ppExpr e).pretty (width := 100000)

/-- Bracketed unless it is one word or has brackets already. -/
def argumentText (e : Expr) : MetaM String := do
  let text ← termText e
  let closed := !text.any (fun c => c == ' ' || c == '-') || e.listLit?.isSome || e.isAppOf ``Prod.mk
  return if closed then text else s!"({text})"

/-- With its type and the types inside it, so that it reads back the same wherever it stands. -/
def typedText (e : Expr) : MetaM String :=
  withOptions (·.setBool `pp.coercions.types true |>.setBool `pp.funBinderTypes true) do
    if e.isFVar then termText e else return s!"({← termText e} : {← termText (← inferType e)})"

/-- The names in a text of ours. -/
def wordsOf (text : String) : List String := (text.map fun c => if isIdRest c || c == '.' then c else ' ').splitOn " "

/-- Those of the constants that the imports have, as text. Names come and go between releases of Mathlib. -/
def existing (names : List Name) : MetaM (Array String) := do
  let env ← getEnv
  return (names.toArray.filter env.contains).map toString

def termsText (terms : Array Expr) : MetaM String := joined " " <$> terms.mapM argumentText

def nameText (name : Name) : MetaM String := do
  let short ← unresolveNameGlobalAvoidingLocals name
  return toString (privateToUserName? short |>.getD short)

def typeOf (e : Expr) : MetaM Expr := return (← instantiateMVars (← inferType e)).cleanupAnnotations

/-- Such as `(x : Nat) (h : 0 < x)`. -/
def bindersText (xs : Array Expr) : MetaM String :=
  joined " " <$> xs.mapM fun x => return s!"({← termText x} : {← termText (← typeOf x)})"

def targetOf (goal : MVarId) : MetaM Expr := return (← instantiateMVars (← goal.getType)).cleanupAnnotations

def locals : MetaM (Array Expr) :=
  return (← getLCtx).foldl (fun all decl => if decl.isImplementationDetail then all else all.push decl.toExpr) #[]

/-- Without instances such as `[Finite α]`, which have no name to be called by. -/
def hypotheses : MetaM (Array Expr) := do
  let instances := (← getLocalInstances).map (·.fvar)
  (← locals).filterM fun h => pure (!instances.contains h) <&&> isProof h

/-- Neither a proof, a type nor an instance. -/
def isData (e : Expr) : MetaM Bool := do
  let type ← inferType e
  return !(type.isSort || (← isProp type) || (← isClass? type).isSome)

def dataVariables : MetaM (Array Expr) := do (← locals).filterM isData

/-- Those of the terms that have this type, and can be written outside their binders. -/
def ofType (type : Expr) (terms : Array Expr) : MetaM (Array Expr) :=
  terms.filterM fun t => pure !t.hasLooseBVars <&&> do withReducible (isDefEq (← inferType t) type)

/-- The target, then the hypotheses. -/
def formulas (goal : MVarId) : MetaM (Array Expr) := return #[← targetOf goal] ++ (← (← hypotheses).mapM typeOf)

/-- The goal as a closed proposition. -/
def statementOf (goal : MVarId) : MetaM Expr := goal.withContext do
  instantiateMVars (← mkForallFVars (← locals) (← goal.getType))

def mentions (e x : Expr) : Bool := e.containsFVar x.fvarId!

private partial def collect (found : Array Expr) (e : Expr) : Array Expr :=
  match e with
  | .forallE _ type body _ | .lam _ type body _ => collect (collect found type) body
  | .letE _ _ value body _ => collect (collect found value) body
  | .mdata _ inner | .proj _ _ inner => collect found inner
  | .app .. =>
    if found.contains e then found
    else if e.isAppOf ``OfNat.ofNat then found.push e
    else e.getAppArgs.foldl collect (found.push e)
  | .fvar _ | .const .. => if found.contains e then found else found.push e
  | _ => found

/-- Applications, variables and constants, outermost first. Those under a binder may have loose variables. -/
def subterms (terms : Array Expr) : Array Expr := terms.foldl collect #[]

def headName (e : Expr) : Name := e.getAppFn.constName?.getD .anonymous

/-- The inductive type or predicate at the head of `e`. -/
def inductiveOf? (e : Expr) : MetaM (Option InductiveVal) := do
  let some (.inductInfo info) := (← getEnv).find? (headName e) | return none
  return info

/-- Whether `p` is an instance of an inductive predicate with indices, other than equality. -/
def isDerivable (p : Expr) : MetaM Bool :=
  return (← inductiveOf? p).any fun info =>
    info.type.getForallBody.isProp && info.numIndices > 0 && info.name != ``Eq && info.name != ``HEq

partial def conjuncts (p : Expr) : Array Expr :=
  match p.cleanupAnnotations.and? with
  | some (a, b) => conjuncts a ++ conjuncts b
  | none => #[p.cleanupAnnotations]

/-- Opens the leading `∃`s, and gives their variables and the conjuncts of the body. -/
partial def existsTelescope (p : Expr) (k : Array Expr → Array Expr → AutoM α) (xs : Array Expr := #[]) : AutoM α :=
  match p.cleanupAnnotations.app2? ``Exists with
  | some (type, body) => do
    withLocalDeclD (← mkFreshUserName `w) type fun x => existsTelescope (body.beta #[x]) k (xs.push x)
  | none => k xs (conjuncts p)

/-- The collection and the element. -/
def membership? (p : Expr) : Option (Expr × Expr) :=
  if p.isAppOfArity ``Membership.mem 5 then some (p.getArg! 3, p.appArg!) else none

def isNatType (type : Expr) : Bool := type.isConstOf ``Nat

def isNumberType (type : Expr) : Bool := isNatType type || type.isConstOf ``Int

def isOrderedField (type : Expr) : Bool := type.isConstOf `Rat || type.isConstOf `Real

def isField (type : Expr) : Bool := isOrderedField type || type.isConstOf `Complex

inductive Operator | add | sub | mul | div | mod | pow
  deriving BEq

/-- An arithmetic operation on a type that `accepts` holds of. -/
def operationOn? (accepts : Expr → Bool) : Expr → Option (Operator × Expr × Expr)
  | mkApp6 (.const name _) type _ _ _ a b => do
    guard (accepts type)
    let operator ← match name with
      | ``HAdd.hAdd => some .add | ``HSub.hSub => some .sub | ``HMul.hMul => some .mul
      | ``HDiv.hDiv => some .div | ``HMod.hMod => some .mod | ``HPow.hPow => some .pow
      | _ => none
    return (operator, a, b)
  | .app (.const ``Nat.succ _) a => if accepts (mkConst ``Nat) then some (.add, a, mkNatLit 1) else none
  | _ => none

def operation? : Expr → Option (Operator × Expr × Expr) := operationOn? isNumberType

/-- A whole number as a term and the numeral that is added to it. -/
def splitOffset (e : Expr) : Expr × Nat :=
  match operation? e with
  | some (.add, n, c) => c.nat?.elim (e, 0) (n, ·)
  | _ => (e, 0)

def isNatSubtraction (e : Expr) : Bool := e.isAppOfArity ``HSub.hSub 6 && isNatType (e.getArg! 0)

/-- The natural number inside a cast to `Int`. -/
def cast? : Expr → Option Expr
  | mkApp3 (.const ``Nat.cast _) (.const ``Int _) _ n | .app (.const ``Int.ofNat _) n => some n
  | _ => none

inductive Relation | eq | ne | le | lt | dvd
  deriving BEq

/-- A relation on a type that `accepts` holds of, with `≥`, `>` and negations turned round. -/
partial def comparisonOn? (accepts : Expr → Bool) : Expr → Option (Relation × Expr × Expr)
  | .mdata _ p => comparisonOn? accepts p
  | mkApp3 (.const name _) type a b => do
    guard (accepts type)
    match name with | ``Eq => some (.eq, a, b) | ``Ne => some (.ne, a, b) | _ => none
  | mkApp4 (.const name _) type _ a b => do
    guard (accepts type)
    match name with
    | ``LE.le => some (.le, a, b) | ``LT.lt => some (.lt, a, b) | ``Dvd.dvd => some (.dvd, a, b)
    | ``GE.ge => some (.le, b, a) | ``GT.gt => some (.lt, b, a)
    | _ => none
  | .app (.const ``Not _) p => do
    match ← comparisonOn? accepts p with
    | (.eq, a, b) => some (.ne, a, b) | (.ne, a, b) => some (.eq, a, b)
    | (.le, a, b) => some (.lt, b, a) | (.lt, a, b) => some (.le, b, a)
    | _ => none
  | _ => none

def comparison? : Expr → Option (Relation × Expr × Expr) := comparisonOn? isNumberType

/-- The number inside a cast from `Nat`, `Int`, `Rat` or `Real`. -/
def anyCast? (e : Expr) : Option Expr :=
  if [`Nat.cast, `Int.cast, `Rat.cast].any (e.isAppOfArity · 3) || e.isAppOfArity `Complex.ofReal 1 then e.appArg!
  else none

def isBigOperator (e : Expr) : Bool := e.isAppOfArity `Finset.sum 5 || e.isAppOfArity `Finset.prod 5

/-- A name that no local and no visible constant has. -/
def freshName (base : String) (taken : Array Name := #[]) : MetaM Name := do
  let context ← getLCtx
  for index in [0:1000] do
    let name := Name.mkSimple (if index == 0 then base else s!"{base}{index}")
    unless context.usesUserName name || taken.contains name || !(← resolveGlobalName name).isEmpty do return name
  throwError "no name is free"

/-- One for each base, and no two the same. -/
def freshNames (bases : Array String) (taken : Array Name := #[]) : MetaM (Array Name) :=
  bases.foldlM (fun names base => return names.push (← freshName base (taken ++ names))) #[]

end Prove.Auto
