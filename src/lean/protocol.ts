/** The JSON-RPC methods of the core of the Lean server. Optional modules add theirs by extending `Methods`. */
import type { Doubt } from "../results.ts";

/** A file as Lean reads it: no byte order mark, and LF line ends. */
export interface Source {
  path: string;
  text: string;
}

/** Lean text for each answer slot, by the slot's id. */
export type Answers = Record<string, string>;

/** Where text is elaborated: just above a target, with the answer slots filled in. */
export interface Place {
  source: Source;
  target: string;
  answers?: Answers;
}

/** `answer(sorry)`, the value of a `_solution` abbreviation, or an EVOLVE-VALUE region. */
export interface Slot {
  id: string;
  /** The declaration that holds it. */
  owner: string;
  /** Its printed type. `Prop` takes `True` or `False`. */
  type: string;
}

/** A declaration with a hole. */
export interface Target {
  name: string;
  line: number;
  /** The UTF-8 byte offsets of its whole command, with docstring, attributes and `… in`. */
  start: number;
  end: number;
  /**
   * A `definition` has proofs among its holes, and has no negation. An `answer` is a definition that is only an answer
   * slot: it is never searched, and is settled with the theorems that use it.
   */
  kind: "theorem" | "definition" | "answer";
  statement: string;
  docstring: string | null;
  attributes: string;
  /** The user's types and definitions under its statement. An id is the same in every file of the project. */
  subjects: { id: string; imported: boolean }[];
  /** The slots that the statement holds or depends on. */
  slots: Slot[];
  /** Why it cannot be worked on. */
  obstacle: { status: "blocked" | "error"; reason: string } | null;
  /** What the audit sees at a glance, with no tactic. */
  findings: Doubt[];
}

/** A theorem, with or without a hole. */
export type Theorem = Pick<Target, "name" | "line" | "attributes">;

/** What a reader needs to compare a theorem with its docstring. */
export interface Reading {
  docstring: string | null;
  /** The file's imports. */
  header: string;
  /** The file's first module docstring. */
  introduction: string | null;
  /** The definitions under the statement that the user's other modules hold, as they are written. */
  imported: string[];
  /** Those of the file as they are written, among its `open`s, variables and notation. */
  definitions: string[];
  /** Both kinds with their types, as Lean reads them. Each comes after those that it uses. */
  elaborated: string[];
  /** The theorems that it is a variant of, or that its docstring names, up to their proofs. */
  related: string[];
  /** The declaration as it is written, up to its proof. */
  written: string;
  /** The statement, printed with its types. For `answer ↔ P` it is `P`, or `¬ P` if the answer is given as `False`. */
  claim: string;
  universes: string[];
  /** Whether it leaves open if the claim holds. */
  isQuestion: boolean;
  /** Whether it is tagged as an open problem. */
  isOpen: boolean;
}

/** One command of a file. Offsets count UTF-8 bytes. */
export interface Piece {
  start: number;
  end: number;
  /** A `proof` or a `definition` has no effect on text that does not need it. */
  kind: "proof" | "definition" | "other";
  /** Whether a tactic may use it without naming it. */
  isTagged: boolean;
  declares: string[];
  /** The indices of the earlier commands whose declarations it names or uses. */
  needs: number[];
  /** Its `open … in` and the like, without the `in`. */
  prefixes: string[];
  /** The scopes that are open behind it, innermost first. A section may have no name. */
  scopes: string[];
  /** Where the word `local` would keep a notation or a macro to its section. */
  localAt: number | null;
}

/** What is kept of a file for readers that have no Lean. */
export interface Layout {
  commands: Piece[];
  /** By name, a hash for each of the user's types and definitions that the file has or uses, with all that it rests on. */
  meanings: Record<string, string>;
}

/** A closed statement. The key is the same everywhere; the texts hold in the place that they came from. */
export interface Goal {
  key: string;
  name: string;
  /** The name that its header declares, as written. */
  id: string;
  /** The declaration up to its proof: `theorem name (n : Nat) : P n`. */
  header: string;
  /** Definitions from a blueprint that the header needs. */
  preamble: string;
  statement: string;
  /** Its docstring. */
  informal: string | null;
  /** Definitions of the user's project or the preamble that the statement depends on. */
  definitions: { name: string; recursive: boolean; imported: boolean }[];
  /** The header's binders that are data of an inductive type. */
  variables: { name: string; type: string }[];
}

export type Statement = Pick<Goal, "header" | "preamble">;

export interface Hole extends Goal {
  /** False for a lemma that the sketch does not cite. A later lemma's proof may. */
  needed: boolean;
  /** False for a `sorry` inside a proof, whose name and header are made up. */
  stated: boolean;
  /** The keys of the earlier holes that its docstring names. */
  mentions: string[];
  /** Of its `sorry` in the code that was sent. Null for an offered lemma. */
  line: number | null;
  /** The goal at that `sorry`, as Lean's infoview prints it. */
  state: string;
}

/**
 * Self-contained Lean text: helpers, then the goal's own declaration. `check` takes it back as `code` anywhere. A finished
 * proof has only the helpers that it needs, and a plan all that have no error.
 */
export interface Sketch {
  text: string;
  /** In the order of the text. */
  holes: Hole[];
  /** The user's own `sorry`s and axioms that it rests on. */
  assumes: string[];
}

export interface Diagnostic {
  /** From 1, in the code as it was sent. */
  line: number;
  /** From 0, in code points. */
  column: number;
  endLine: number;
  endColumn: number;
  message: string;
  /** The goal at the failing step. */
  goal: string | null;
  unknownName: string | null;
}

export type FailureKind = "format" | "unknown_name" | "failed_step" | "wrong_plan" | "resource_limit";

/** A helper lemma that Lean accepted with no `sorry` of its own, cited or not, whatever became of the rest. */
export interface VerifiedLemma {
  goal: Goal;
  text: string;
  assumes: string[];
  /** The open or offered lemmas that it rests on. They stand as `sorry` in `text`. */
  holes: Hole[];
}

/** A definition of a reply that Lean accepted. `preamble` ends with its `code`, and has all that it needs. */
export interface Definition {
  id: string;
  code: string;
  preamble: string;
}

/** How code that proves several targets is read for one of them. */
export interface Share {
  /** The names of the others. One that stands above is cited there, and not proved again. */
  others: string[];
  /** Whether this check is also for the lemmas that the goal does not need. */
  takesRest: boolean;
}

export type Checked =
  /** A `proof` has no holes. */
  | { verdict: "proof" | "sketch"; sketch: Sketch; verified: VerifiedLemma[] }
  /** Lean accepts the code, but no declaration in it has the goal's name or states it. */
  | { verdict: "lemmas"; verified: VerifiedLemma[]; holes: Hole[] }
  | {
      verdict: "rejected";
      failure: FailureKind;
      /** The code as it was sent. */
      text: string;
      errors: Diagnostic[];
      verified: VerifiedLemma[];
      /** The declarations with their broken steps turned into holes, not yet checked. */
      salvage: string | null;
    }
  | { verdict: "refused"; reason: string };

/** What every request about a goal carries. */
export interface AtGoal extends Place {
  goal: Goal;
  /**
   * All lemmas that may be cited by name, open or proved. Those that are cited come back as holes. A declaration in the
   * code hides one of its name, and of two with one name the later counts. An optional method elaborates them all. An
   * entry with no header offers only the definitions of its preamble.
   */
  lemmas?: Statement[];
}

/** What settles a target: the `text` of a sketch for its goal or for its negation. */
export interface Finding {
  target: string;
  kind: "proof" | "disproof";
  text: string;
  answers: Answers;
  /** Lemmas in `text` that a person's plan marks as assumed, and that keep their `sorry`. */
  assumed: string[];
  /** The names that tidying has given to lemmas, by the names that they had. */
  renamed?: Record<string, string>;
}

/** Replaces the UTF-8 bytes from `start` up to `end` of a source's text. */
export interface Edit {
  start: number;
  end: number;
  text: string;
  /** Whose finding made it. */
  target: string;
  /** The lemmas of that finding that had to take another name, by the name that they had. */
  renamed?: Record<string, string>;
}

/** A tactic has closed its goal if it leaves no goals and no error. */
export interface TacticResult {
  goals: string[];
  error: string | null;
  /** What `exact?` and its kin found. */
  suggestions: string[];
}

export interface Methods {
  load: {
    params: { source: Source };
    result: {
      targets: Target[];
      /** Those of the well-known tactics that parse in this file. */
      tactics: string[];
      layout: Layout;
    };
  };
  /** With slots, the goals mean something only once `answers` fills them all. */
  open: {
    params: Place;
    result: {
      goal: Goal;
      /** Null for a definition, and where the statement cannot be printed faithfully. */
      negation: Goal | null;
      /** The user's partial proof, as `code` to check. Null if the proof is one bare `sorry`. */
      partial: string | null;
      /** The file above the target as a model may see it: no comments that could leak an answer. */
      context: string;
      /** Why `answers` is not acceptable: it does not elaborate, or it restates the question. */
      refusal: string | null;
    };
  };
  /** Picks the code for the goal whose id is `name` and for `others` from a reply's Lean blocks, or else finds it in the prose. */
  choose: {
    params: Place & { name: string; others?: string[]; blocks: string[]; prose: string };
    /** `declared` are the names that `code` declares, as written, in order. The `unproved` ones end in `sorry`. */
    result: { code: string | null; declared: string[]; unproved?: string[] };
  };
  /** The goal of each statement here, renamed if its name is taken. Null if it is refused or does not elaborate. */
  state: { params: Place & { lemmas: Statement[] }; result: (Goal | null)[] };
  /** Runs each tactic by itself at the first `sorry` of `code`, or else at the goal. */
  tryTactics: {
    params: AtGoal & { code?: string; tactics: string[]; allowNative?: boolean };
    result: { goal: string; results: TacticResult[] } | { error: string };
  };
  /** Reads `code` (a whole file, a theorem with its lemmas, or a bare proof), gates it and elaborates it. */
  check: {
    params: AtGoal & { code: string; allowNative?: boolean; share?: Share };
    /** `spareErrors` are those of lemmas that accepted code does not need. */
    result: Checked & { definitions?: Definition[]; spareErrors?: Diagnostic[] };
  };
  /**
   * Fills a sketch's holes with proofs, given by goal key, and checks the whole. A hole with no proof stays.
   * `verified` is empty.
   */
  assemble: {
    params: AtGoal & { sketch: string; proofs: Record<string, string>; allowNative?: boolean };
    result: Checked;
  };
  /** The goal `NAME.disproof`. Null where the statement cannot be printed faithfully. */
  negate: { params: AtGoal; result: Goal | null };
  /** The first of `ancestors` that the goal only rewords, by its index. */
  restates: { params: AtGoal & { ancestors: Goal[] }; result: number | null };
  /** The values that `code` gives to the target's slots. */
  answers: { params: Place & { code: string }; result: Answers };
  /** The edits, in order and not overlapping, that turn the source into its solved copy. */
  splice: { params: { source: Source; findings: Finding[] }; result: Edit[] };
  /** The same, with the lemmas that need nothing of the source `moved` to the end of a module whose text is `theory`. */
  spliceApart: {
    params: { source: Source; findings: Finding[]; theory: string };
    result: { edits: Edit[]; moved: string; usesTheory: boolean };
  };

  // These are of the optional module `Prove.Audit`.
  /** `errors` are those of the commands that could not be read. */
  theorems: { params: { source: Source }; result: { theorems: Theorem[]; errors: string[] } };
  audit: {
    params: { source: Source; theorems: string[]; seconds: number; isProved?: boolean };
    result: { name: string; findings: Doubt[] }[];
  };
  reading: { params: { source: Source; theorem: string }; result: Reading };
  /** Gates tactics, and runs them on a theorem's claim or its negation. Null if they prove it, and otherwise why not. */
  evidence: { params: { source: Source; theorem: string; code: string; refutes: boolean }; result: string | null };
}

/** The judge's word on one target of the original. */
export interface Verdict {
  target: string;
  status: "proved" | "disproved" | "conditional" | "open" | "blocked" | "error";
  /** Why it is neither proved nor disproved. */
  reason: string | null;
  axioms: string[];
  assumes: string[];
  answer: string | null;
  /** Whether the solution has left the target out, or has changed more of it than proofs. */
  isAltered: boolean;
}

/** What a linter has against a command that the solution adds or changes. */
export interface Complaint {
  /** The option that switches the linter off. */
  option: string;
  /** The UTF-8 byte offsets in the solution of that command, and of the place that is meant. */
  command: number;
  offset: number;
  isError: boolean;
}

export interface Judgement {
  /** What is wrong with the solution as a whole: a refused command, a new error, or a change outside the targets. */
  faults: string[];
  complaints: Complaint[];
  verdicts: Verdict[];
}
