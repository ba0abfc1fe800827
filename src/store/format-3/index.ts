import { CAUSES } from "./causes.ts";
import { COPIES } from "./copies.ts";
import { DEFINITIONS } from "./definitions.ts";
import { EPISODES } from "./episodes.ts";
import { FINDINGS } from "./findings.ts";
import { LOADS } from "./loads.ts";
import { OUTLINES } from "./outlines.ts";
import { PARTS } from "./parts.ts";
import { PASSES } from "./passes.ts";
import { SPENDING } from "./spending.ts";

/** The SQL that takes a store from format 2 to format 3, in order. */
export const FORMAT_3: string[] = [
  OUTLINES,
  COPIES,
  EPISODES,
  CAUSES,
  SPENDING,
  DEFINITIONS,
  PARTS,
  FINDINGS,
  PASSES,
  LOADS,
];
