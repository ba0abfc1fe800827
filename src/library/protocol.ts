/** The methods of `Prove/Library.lean`. */
import type { AtGoal } from "../lean/protocol.ts";

/** An imported module. Its key changes with its content, and is the same in every project. */
export interface Module {
  name: string;
  key: string;
  /** The number of its constants. */
  size: number;
}

/** A statement without its types: a variable's number, or an operation with its explicit arguments. */
export type Shape = number | [string, ...Shape[]];

export interface Entry {
  name: string;
  isTheorem: boolean;
  doc: string;
  /** Null unless it is deprecated. Empty if nothing is named in its place. */
  successor: string | null;
  /** Those of its statement, without instances. */
  constants: string[];
  shape: Shape;
  /** Hashes of the statement's constants, and of how they are nested. */
  features: number[];
  /** The features of its left side, or else of its conclusion. */
  trigger: number[];
  /** The theorems that its proof cites. */
  premises: string[];
}

export interface Topic {
  name: string;
  feature: number;
  isTheUsers: boolean;
}

/** What a query needs to know of the place where it is asked. */
export interface Survey {
  /** The file's own declarations, and the lemmas on offer. */
  own: Entry[];
  /** Those of them whose proof is `sorry`, and that are not on offer. */
  unproved: string[];
  /** The constants of the goal, and of the user's definitions in it. */
  topics: Topic[];
  /** The goal's. */
  features: number[];
  /** The current one, and those of the goal's constants. */
  namespaces: string[];
  /** The pattern's features, or else why it does not elaborate. */
  pattern: number[] | null;
  fault: string | null;
}

export interface SearchResult {
  name: string;
  statement: string;
  /** Null for the file's own. */
  module: string | null;
  doc: string | null;
}

declare module "../lean/protocol.ts" {
  interface Methods {
    libraryModules: { params: AtGoal; result: Module[] };
    libraryEntries: { params: AtGoal & { modules: string[] }; result: Entry[][] };
    librarySurvey: { params: AtGoal & { pattern: string | null }; result: Survey };
    /** Prints the first `limit` of `names` that the file can see, and that hold the pattern. */
    libraryResults: {
      params: AtGoal & { names: string[]; pattern: string | null; limit: number };
      result: SearchResult[];
    };
  }
}
