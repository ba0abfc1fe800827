/** The flags of `prove FILES…`, in camel case. One that is left out comes from the environment or prove.toml. */
export interface Flags {
  /** The model for every role. With none, nothing is spent. */
  model?: string;
  /** The command that starts a coding agent which speaks the Agent Client Protocol. It plays the model. */
  agent?: string;
  /** An OpenAI-compatible endpoint. Its key is read from `OPENAI_API_KEY`. */
  baseUrl?: string;
  /** Dollars per million tokens: input, output and, if it differs, cached input. */
  price?: string | number[];
  /** Where the price table is refreshed from, or `off`. */
  pricesUrl?: string;
  /** The hard cap for the run, in dollars. */
  budget?: number;
  targetBudget?: number;
  /** Model calls per target. */
  maxCalls?: number;
  /** Output tokens per call. */
  maxTokens?: number;
  effort?: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
  /** Model calls in flight. */
  concurrency?: number;
  /** A target's own working time: seconds, or text such as `10m`. */
  timeout?: number | string;
  /** The time for the whole run. */
  deadline?: number | string;
  /** Only these targets or stored lemmas. `*` matches any text. */
  theorem?: string | string[];
  /** Only targets whose attributes hold one of these texts. A text with commas needs all its parts. */
  tagged?: string | string[];
  /** The kinds of episode that are allowed. */
  strategy?: "direct" | "blueprint" | "evolve";
  /** False turns off the built-in proving and refuting. */
  auto?: boolean;
  /** False writes proofs as they were found. */
  tidy?: boolean;
  /** Admits `native_decide` and its kin, which trust Lean's compiler. */
  allowNative?: boolean;
  /** Paths of informal proofs, papers or advice, as text. */
  hint?: string | string[];
  /** The path of a blueprint to start from. */
  plan?: string;
  /** Writes checked blueprints, and stops before paying for lemmas. */
  planOnly?: boolean;
  /** Lean workers. */
  jobs?: number;
  /** `core` leaves out the optional Lean modules. */
  checker?: "auto" | "core";
  /** Sends checks to the workers of this server. */
  redis?: string;
  /** The path of the store. */
  db?: string;
  /** The folder of the solved copies. */
  out?: string;
  /** The module of the project that added lemmas and definitions go to. */
  lemmas?: string;
  /** Writes proofs into the input, unless it changed meanwhile. */
  inPlace?: boolean;
}
