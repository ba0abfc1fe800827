/** A declaration put into words: what its name says, and what its statement does. */
import type { Entry, Shape } from "./protocol.ts";
import { argumentsOf, headOf, split, traitsOf } from "./shapes.ts";
import { PLAIN_WORDS } from "./vocabulary.ts";
import { stem, wordsOf } from "./words.ts";

export type Role = "name" | "namespace" | "filler" | "conclusion" | "hypothesis" | "unspoken";

/** A word of a name, or an operation of a statement. */
export interface Part {
  /** Any of them mentions it. */
  words: string[];
  role: Role;
}

export interface Reading {
  name: Part[];
  statement: Part[];
  doc: string[];
  /** The words of its statement, with those of its types and classes and for its form as a whole. */
  formal: string[];
  /** All of these. */
  words: Set<string>;
}

const DOC_CHARACTERS = 1000;
/** Nobody describes more of a statement than this. */
const MOST_OPERATIONS = 40;
/** Words of names that a description need not have. */
const FILLERS = new Set(
  wordsOf("of eq iff is to has left right self cancel comm distrib mono inj def apply at i s bi h"),
);
/** The namespaces that go without saying. */
const EVERYDAY = new Set(["Nat", "Int", "Real", "Set", "Finset", "List", "Function", "Filter", "Std"]);

/** The operations whose own names do not say what they are. Those with no words are passed over. */
const OPERATIONS = new Map(
  Object.entries({
    implies: "",
    apply: "",
    autoParam: "",
    "DFunLike.coe": "",
    "SetLike.coe": "",
    "Subtype.val": "",
    "Set.Elem": "",
    "SummationFilter.unconditional": "",
    "0": "zero",
    "1": "one",
    "2": "two",
    "3": "three",
    "4": "four",
    "LE.le": "le subset",
    "LT.lt": "lt ssubset",
    Ne: "ne not eq",
    "List.nil": "nil empty",
    "Max.max": "max sup",
    "Min.min": "min inf",
    "Nat.succ": "succ add one",
    "EmptyCollection.emptyCollection": "empty",
  }).map(([head, words]) => [head, wordsOf(words)]),
);
/** Those that a description may well leave out. */
const UNSPOKEN = new Set(["Eq", "Iff", "And", "Nat.cast", "Int.cast", "Finset.univ", "nhds", "Filter.atTop"]);

/** An operation with a constant often has a word of its own. `_` is anything. */
const IDIOMS = new Map(
  Object.entries({
    "LT.lt 0 _": "pos lt zero",
    "LE.le 0 _": "nonneg le zero",
    "LT.lt _ 0": "neg lt zero",
    "LE.le _ 0": "nonpos le zero",
    "HPow.hPow _ 2": "sq pow two",
    "HAdd.hAdd _ 1": "succ add one",
    "HSub.hSub _ 1": "pred sub one",
    "HDiv.hDiv 1 _": "inv div one",
    "List.toArray List.nil _": "empty nil",
  }).map(([idiom, words]) => [idiom, wordsOf(words)]),
);

const readings = new WeakMap<Entry, Reading>();
const spelled = new Map<string, string[][]>();
const spoken = new Map<string, string[]>();

export function readingOf(entry: Entry): Reading {
  if (!readings.has(entry)) {
    const name = nameParts(entry.name);
    const statement = entry.isTheorem ? statementParts(entry.shape) : [];
    const doc = wordsOf(entry.doc.slice(0, DOC_CHARACTERS));
    const formal = formalWords(entry, statement);
    readings.set(entry, { name, statement, doc, formal, words: new Set(formal.concat(wordsIn(name), doc)) });
  }
  return readings.get(entry)!;
}

/** The columns of the index: name, statement and docstring. */
export function columnsOf(entry: Entry): string[] {
  const { name, formal, doc } = readingOf(entry);
  return [wordsIn(name), [...new Set(formal)], doc].map((words) => words.join(" "));
}

function wordsIn(parts: Part[]): string[] {
  return parts.flatMap(({ words }) => words);
}

function formalWords({ constants, shape, isTheorem }: Entry, statement: Part[]): string[] {
  const traits = isTheorem && statement.length < MOST_OPERATIONS ? traitsOf(shape).map(stem) : [];
  return wordsIn(statement).concat(...constants.map(searchable), traits);
}

/** Each word of the text, with its plain form, and with the whole in camel case as people type it in lower case. */
function spellings(text: string): string[][] {
  return (text.match(/[A-Za-z\d]+/g) ?? []).flatMap((piece) => {
    if (!spelled.has(piece)) {
      const words = wordsOf(piece);
      const whole = words.length > 1 ? [stem(piece.toLowerCase())] : [];
      spelled.set(
        piece,
        words.map((word) => [word].concat(whole, PLAIN_WORDS.get(word) ?? [])),
      );
    }
    return spelled.get(piece)!;
  });
}

function searchable(constant: string): string[] {
  if (!spoken.has(constant)) spoken.set(constant, [...new Set(spellings(constant).flat())]);
  return spoken.get(constant)!;
}

function nameParts(name: string): Part[] {
  return name.split(".").flatMap((component, index, { length }) => {
    const role = index === length - 1 ? "name" : EVERYDAY.has(component) ? "filler" : "namespace";
    return spellings(component).map((words): Part => ({ words, role: FILLERS.has(words[0]!) ? "filler" : role }));
  });
}

function statementParts(statement: Shape): Part[] {
  const parts: Part[] = [];
  const read = (shape: Shape, role: Role): void => {
    if (typeof shape === "number" || parts.length >= MOST_OPERATIONS) return;
    const { words, args } = spokenOf(shape);
    if (words.length > 0) parts.push({ words, role: UNSPOKEN.has(shape[0]) ? "unspoken" : role });
    for (const arg of args) read(arg, role);
  };
  const { hypotheses, conclusion } = split(statement);
  read(conclusion, "conclusion");
  for (const hypothesis of hypotheses) read(hypothesis, "hypothesis");
  return parts;
}

/** The words for an operation, and the arguments that they do not cover. */
function spokenOf(shape: Shape): { words: string[]; args: Shape[] } {
  const [head, args] = [headOf(shape), argumentsOf(shape)];
  const [left = 0, right = 0] = args;
  const onLeft = IDIOMS.get(`${head} ${headOf(left)} _`);
  if (onLeft) return { words: onLeft, args: [right] };
  const onRight = IDIOMS.get(`${head} _ ${headOf(right)}`);
  if (onRight) return { words: onRight, args: [left] };
  return { words: OPERATIONS.get(head) ?? searchable(head.slice(head.lastIndexOf(".") + 1)), args };
}
