import { COMMANDS } from "./commands.ts";
import { DISPROOFS } from "./disproofs.ts";
import { FOLDER } from "./folder.ts";
import { GRAPH } from "./graph.ts";
import { TIDYING } from "./tidying.ts";
import { WAITING } from "./waiting.ts";

/** The SQL that takes a store from format 1 to format 2, in order. */
export const FORMAT_2: string[] = [GRAPH, COMMANDS, FOLDER, WAITING, DISPROOFS, TIDYING];
