import Lean

/-!
The gate's lists. Each entry is a whole keyword of Lean's own syntax or the full name of a declaration.

No list may admit more because a release renames something. One of what is allowed then only refuses more. In one of
what is refused, Lean checks a name in double backticks, and `Trials` checks the rest.
-/

namespace Prove.Gate
open Lean Parser

/-- Keywords that run their input, or act on the process. -/
def runsCode : List String := ["run_tac", "by_elab", "include_str", "idbg", "dbg_trace", "sleep"]

def runsNatively : List String := ["native_decide", "bv_decide", "bv_decide?", "bv_check"]

/-- `autoParam` runs a constant as a tactic. Lean's own `unsafe` constants are refused too. -/
def forbiddenConstants : List Name := [``sorryAx, ``autoParam]

/-- Lean has none of them since 4.35. -/
def nativeConstants : List Name :=
  [`Lean.ofReduceBool, `Lean.ofReduceNat, `Lean.reduceBool, `Lean.reduceNat, `Lean.trustCompiler]

def declarations : List Name :=
  [``Command.theorem, ``Command.example, ``Command.definition, ``Command.abbrev, ``Command.instance,
   ``Command.inductive, ``Command.classInductive, ``Command.structure]

def modifiers : List Name :=
  [``Term.unsafe, ``Command.unsafe, ``Command.partial, `Lean.Parser.Command.meta, ``Command.computedFields]

/-- The commands that open or close a scope. They cannot stand before `in`. -/
def brackets : List Name := [``Command.section, ``Command.namespace, ``Command.end]

def scopeCommands : List Name :=
  [``Command.open, ``Command.set_option, ``Command.variable, ``Command.universe, ``Command.include, ``Command.omit,
   ``Command.attribute, `Lean.Parser.commandUnseal__] ++ brackets

/--
The parts of a docstring that hold only words, by the last part of their names: 4.36 moved them to other namespaces.
Inline code is not among them, since Lean elaborates it to suggest a role.
-/
def prose : List Name :=
  [nullKind, `commentBody, `versoCommentBody, `document, `para, `text, `versoText, strLitKind, `linebreak, `emph,
   `emphDelimiter, `bold, `boldDelimiter, `ul, `ol, `li, `item, `listMarker, numLitKind, `blockquote, `header,
   `headerMarker]

def attributes : List String :=
  ["simp", "grind", "grind!", "ext", "reducible", "semireducible", "irreducible", "implicit_reducible", "inline",
   "expose", "instance", "elab_as_elim", "match_pattern", "norm_cast", "push_cast", "refl", "symm", "trans", "congr",
   "gcongr", "mono", "simps", "aesop", "bound", "fun_prop", "continuity", "measurability", "nontriviality", "push",
   "category", "AMS"]

/-- Options, and Lean's groups of options. -/
def options : List Name :=
  [`maxRecDepth, `maxHeartbeats, `synthInstance, `maxSynthPendingDepth, `exponentiation.threshold, `linter, `pp,
   `autoImplicit, `relaxedAutoImplicit, `tactic.hygienic, `smartUnfolding, `backward, `grind.warning, `mvcgen.warning,
   `cbv.warning, `shiftLeft.threshold, `experimental.vcgen]

/-- The forms `(option := value)`, whose value may be compiled and run. -/
def valueSettings : List Name := [``Tactic.valConfigItem, ``Tactic.config, `Lean.Parser.Term.valConfigItem]

/-- Aesop's own such forms. -/
def aesopSettings : List Name :=
  [`Aesop.Frontend.Parser.«tactic_clause(Config:=_)», `Aesop.Frontend.Parser.«tactic_clause(Simp_config:=_)»]

/-- The forms `+option`. -/
def flagSettings : List Name := [``Tactic.posConfigItem, `Lean.Parser.Term.posConfigItem]

/-- The words that count as literals in a setting. -/
def literals : List Name :=
  [`true, `false, `none, `some, `pos, `neg, `all, `default, `reducible, `instances, `nonDependentFirst,
   `nonDependentOnly, `notClasses, `raw, `SOP, `fourierMotzkin, `simplexAlgorithmDense, `simplexAlgorithmSparse]

/-- What an elaborator calls to run a term, or text, that it was given. -/
def evaluators : List Name :=
  [``Meta.evalExpr, ``Meta.evalExpr', ``Meta.evalExprCore, ``Elab.Term.evalTerm, ``evalConst, ``evalConstCheck,
   ``Environment.evalConst, ``Environment.evalConstCheck, `Lean.Meta.nativeEqTrue, ``Elab.Command.elabCommand,
   ``Elab.Command.elabCommandTopLevel, ``Elab.IO.processCommands, ``Elab.process, ``Elab.runFrontend,
   ``runParserCategory, ``ParserFn.run]

/-- What it calls to reach outside the process. Lean's network library counts as a whole. -/
def systemCalls : List Name :=
  [``IO.Process.spawn, ``IO.Process.output, ``IO.Process.run, ``IO.Process.exit, ``IO.FS.Handle.mk, ``IO.FS.withFile,
   ``IO.FS.readFile, ``IO.FS.readBinFile, ``IO.FS.lines, ``IO.FS.writeFile, ``IO.FS.writeBinFile, ``IO.FS.removeFile,
   ``IO.FS.removeDir, ``IO.FS.removeDirAll, ``IO.FS.createDir, ``IO.FS.createDirAll, ``IO.FS.rename,
   `IO.FS.renameIfNew, ``IO.FS.createTempFile, ``System.FilePath.readDir, ``IO.setAccessRights, ``loadDynlib,
   ``loadPlugin]

def networkModules : List Name := [`Std.Internal.UV, `Std.Internal.Async, `Std.Async, `Std.Http]

/--
What `declare_config_elab` calls in releases where it evaluates the settings. A function that calls it is not inspected
further, since `valueSettings` covers its input.
-/
def settingsReader : Name := `Lean.Elab.Tactic.mkConfigItemViews

/--
Libraries whose code is not inspected. Aesop evaluates its two settings, which `aesopSettings` covers unless they have
been renamed, and rules that are constants, which `programTypes` covers.
-/
def reviewedLibraries (env : Environment) : List Name := if aesopSettings.all env.contains then [`Aesop] else []

/-- A definition that has to do with one of these types could be run by name. -/
def programTypes : List Name :=
  [``IO, ``EIO, ``BaseIO, ``ST, `EST, ``Syntax, ``TSyntax, ``ParserDescr, ``TrailingParserDescr, ``Macro, ``MacroM,
   ``Tactic.DecideConfig]

end Prove.Gate
