import { COPIES } from "./copies.ts";
import { OUTLINES } from "./outlines.ts";

/** The SQL that takes a store from format 2 to format 3, in order. */
export const FORMAT_3: string[] = [OUTLINES, COPIES];
