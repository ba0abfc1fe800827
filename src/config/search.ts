import { z } from "zod";
import { kebabCase } from "./validate.ts";

const count = (fallback: number, least = 1): z.ZodDefault<z.ZodInt> => z.int().min(least).default(fallback);

const format = z.union([z.enum(["chat", "deepseek", "goedel", "kimina"]), z.string().includes("{file}")], {
  error: 'expected "chat", "deepseek", "goedel", "kimina", or a template that holds {file}',
});

/** The `[search]` table of `prove.toml`. */
export const searchTable = z.strictObject({
  /** Calls without progress after which a conversation ends. It is also the allowance of a first episode. */
  turns: count(6),
  /** The size at which a conversation is summarised. */
  contextTokens: count(100_000),
  /** Calls in a row that bring nothing new, after which a target is left open. */
  patience: count(36),
  /** The share of a target's money that goes to its negation. */
  negationShare: z.number().min(0).max(1).default(0.1),
  /** Strategies asked for at once, each with first steps that Lean tries out. */
  breadth: z.int().min(0).max(4).default(3),
  /** Turn the broken steps of a failed proof into goals. */
  salvage: z.boolean().default(true),
  /** Ask a reviewer before paying for a blueprint's lemmas. */
  review: z.boolean().default(true),
  /** How deep blueprints may nest. */
  depth: count(3),
  /** Proposers in one generation. */
  proposers: count(3),
  /** Let a critic choose which of a generation's sketches is paid for. */
  critic: z.boolean().default(false),
  /** Sketches that a goal keeps. */
  population: count(64, 2),
  /** The best sketches, from which parents are drawn. */
  elite: count(16),
  /** The weight of exploration in P-UCB. */
  exploration: z.number().min(0).default(0.2),
  /** The limit on one check. */
  checkSeconds: z.number().positive().default(60),
  /** The prompt that a specialised prover was trained on. */
  formats: z.strictObject({ proposer: format.optional(), expert: format.optional() }).default({}),
  /** These two are read and ignored, so that a file for an earlier release still works. */
  lemmaCalls: z.int().optional(),
  replans: z.int().optional(),
});

type SearchTable = z.infer<typeof searchTable>;

/** The keys in the table that have no effect, as the user writes them. */
export function retiredKeys(table?: SearchTable): string[] {
  return (["lemmaCalls", "replans"] as const).filter((key) => table?.[key] !== undefined).map(kebabCase);
}

export const STRATEGIES = ["direct", "blueprint", "evolve"] as const;

/** The table, and the flags that bear on the search. */
export interface SearchOptions extends SearchTable {
  strategy: (typeof STRATEGIES)[number];
  auto: boolean;
  allowNative: boolean;
  planOnly: boolean;
  timeoutSeconds: number;
}
