/** What a reply asks for, by tool calls or in its text, as one list. */
import type { Methods } from "../lean/protocol.ts";
import type { ToolCall } from "../model/model.ts";
import type { Reader } from "./state.ts";
import type { Reading } from "./text/reply.ts";
import { type Operation, readCall } from "./tools.ts";

const MOST_CALLS = 16;

export type Action = { toolCallId?: string } & (
  | { kind: "tool"; operation: Operation }
  | { kind: "mistake"; message: string }
  | { kind: "questions"; questions: Reading["questions"] }
  /** Lean in the text. Beside tool calls it counts only if none of them is a check. */
  | { kind: "code"; code: string; isBesideCalls: boolean }
  | { kind: "nothing" }
);

export async function actionsOf(toolCalls: ToolCall[], reading: Reading, reader: Reader): Promise<Action[]> {
  const isBesideCalls = toolCalls.length > 0;
  const { questions } = reading;
  const actions = toolCalls.map(actionOf);
  if (!isBesideCalls && questions.length > 0) actions.push({ kind: "questions", questions });
  const code = await (isBesideCalls ? proofIn(reading, reader) : codeIn(reading, reader));
  if (code) actions.push({ kind: "code", code, isBesideCalls });
  return actions.length > 0 ? actions : [{ kind: "nothing" }];
}

function actionOf(call: ToolCall, index: number): Action {
  const read = index < MOST_CALLS ? readCall(call) : `Not run: a reply may make ${MOST_CALLS} calls.`;
  const toolCallId = call.id;
  return typeof read === "string"
    ? { toolCallId, kind: "mistake", message: read }
    : { toolCallId, kind: "tool", operation: read };
}

async function codeIn({ blocks, prose, fault }: Reading, reader: Reader): Promise<string | null | undefined> {
  return fault ? undefined : (await choose(blocks, prose, reader))?.code;
}

/** Only a block that declares a target counts, since others beside a call are often just notes. */
async function proofIn({ blocks }: Reading, reader: Reader): Promise<string | null | undefined> {
  const chosen = blocks.length > 0 ? await choose(blocks, "", reader) : null;
  const targets = [reader.at().goal.id, ...reader.others()];
  return chosen?.declared.some((id) => targets.includes(id)) ? chosen.code : undefined;
}

function choose(blocks: string[], prose: string, reader: Reader): Promise<Methods["choose"]["result"] | null> {
  const at = reader.at();
  return reader.workbench.lookUp("choose", { ...at, name: at.goal.id, others: reader.others(), blocks, prose });
}
