/** The answer to one reply: the results of its tool calls, or else the verdict on the Lean in its text. */
import type { Message, ToolCall } from "../model/model.ts";
import type { Answer, Conversation, Reader } from "./state.ts";
import { CUT_SHORT, feedback, gist, GO_ON, type Report, UNCLOSED } from "./feedback.ts";
import { correction, formatNamed } from "./formats.ts";
import { type Measure, measureCall } from "./progress.ts";
import { HOW_TO_EDIT, isWorthEditing } from "./text/edits.ts";
import { paragraphs, shortened } from "./text/markdown.ts";
import { answered } from "./text/questions.ts";
import { type Reading, readReply } from "./text/reply.ts";
import { explained, readCall, runTool, withDraft } from "./tools.ts";

const MOST_CALLS = 16;

/** One reply while it is being answered. */
interface Turn {
  conversation: Conversation;
  context: Reader;
  answer: Answer;
  reading: Reading;
  reports: Report[];
  /** The latest code in it that is meant for the goal itself. */
  code: string | null;
}

export async function respond(
  conversation: Conversation,
  context: Reader,
  answer: Answer,
): Promise<{ messages: Message[]; prose: string; measure: Measure }> {
  const { content, toolCalls = [] } = answer.message;
  const reading = readReply(content, conversation.draft);
  const turn: Turn = { conversation, context, answer, reading, reports: [], code: null };
  conversation.lesson = reading.lesson ?? conversation.lesson;
  const messages = toolCalls.length > 0 ? await runCalls(turn, toolCalls) : [await answerText(turn)];
  if (answer.truncated) messages.at(-1)!.content += `\n\n${CUT_SHORT}`;

  const lookUps = [...toolCalls.map((call) => [call.name, call.arguments]), ...reading.questions];
  const measure = measureCall(conversation.meter, turn.reports, lookUps);
  if (conversation.best === null || measure.gain !== "none") conversation.best = turn.code ?? conversation.best;
  return { messages, prose: reading.prose, measure };
}

async function runCalls(turn: Turn, calls: ToolCall[]): Promise<Message[]> {
  const { conversation, context } = turn;
  const run = async (call: ToolCall, index: number): Promise<string> => {
    if (index >= MOST_CALLS) return `Not run: a reply may make ${MOST_CALLS} calls.`;
    const operation = readCall(call);
    if (typeof operation === "string") return operation;
    const check = async (code: string): Promise<string> => explain(turn, await submit(turn, code, true));
    const shown = [...conversation.messages, ...messages].map(({ content }) => content).join("\n");
    return runTool(operation, {
      workbench: context.workbench,
      at: context.at(),
      drafts: draftsOf(conversation),
      shown,
      check,
    });
  };
  const messages: Message[] = [];
  for (const [index, call] of calls.entries()) {
    messages.push({ role: "tool", toolCallId: call.id, content: await run(call, index) });
  }
  const proof = turn.reports.length === 0 && (await proofBesideCalls(turn));
  if (proof)
    messages.at(-1)!.content += `\n\nThe proof in your text:\n${await explain(turn, await submit(turn, proof, true))}`;
  return messages;
}

/** Only a block that declares a target counts, since others beside a call are often just notes. */
async function proofBesideCalls({ context, reading: { blocks } }: Turn): Promise<string | null> {
  if (blocks.length === 0) return null;
  const at = context.at();
  const others = context.others();
  const chosen = await context.workbench.lookUp("choose", { ...at, name: at.goal.id, others, blocks, prose: "" });
  return chosen?.declared.some((id) => [at.goal.id, ...others].includes(id)) ? chosen.code : null;
}

async function answerText(turn: Turn): Promise<Message> {
  const { conversation, context, reading } = turn;
  const { blocks, prose, questions, fault } = reading;
  const at = context.at();
  const chosen = fault
    ? null
    : await context.workbench.lookUp("choose", { ...at, name: at.goal.id, others: context.others(), blocks, prose });
  const answers = questions.length > 0 && answered(questions, await context.workbench.ask(at, questions));
  const verdict = chosen?.code ? await checkText(turn, chosen.code) : !answers && refuse(turn);
  const format = formatNamed(conversation.brief.format);
  const [report] = turn.reports;
  if (format && report) {
    const corrected = { ...report, message: report.objection ?? report.message ?? feedback(report) };
    return { role: "user", content: correction(corrected, conversation.calls + 1) };
  }
  return { role: "user", content: paragraphs(answers, verdict) };
}

async function checkText(turn: Turn, code: string): Promise<string> {
  const { conversation, reading, answer } = turn;
  const report = await submit(turn, code, false);
  const knowsEdits =
    conversation.hasTools || conversation.messages.some(({ content }) => content.includes(HOW_TO_EDIT));
  return paragraphs(
    await explain(turn, report),
    report.failure && reading.unclosed && !answer.truncated && UNCLOSED,
    report.failure
      ? "Send the corrected code."
      : "Send it again with every `sorry` proved, or go on with the next lemma.",
    isWorthEditing(code) && !knowsEdits && HOW_TO_EDIT,
  );
}

/** A reply with no Lean. It ends the conversation where the brief allows that or there is a plan, and is otherwise told to go on. */
function refuse({ conversation, context, reading, answer, reports }: Turn): string {
  const { prose, givesUp } = reading;
  const { mayStop } = conversation.brief;
  const fault = reading.fault ?? "The reply holds no Lean code.";
  reports.push(context.refuse(prose, fault, answer.callId));
  conversation.gaveUp = mayStop === "give-up" && givesUp !== null;
  conversation.over ||= conversation.gaveUp || mayStop === "decline" || conversation.sketchId !== null;
  if (conversation.gaveUp) conversation.lesson = `The prover gave up: ${givesUp}`;
  else if (prose) conversation.lesson ??= `The prover said: ${shortened(prose, 600)}`;
  conversation.lastError ??= fault;
  const how = conversation.hasTools ? "Use the tools." : "End your reply with your best try in a Lean block.";
  return `${fault} ${GO_ON} ${how}`;
}

async function submit(turn: Turn, code: string, byTool: boolean): Promise<Report> {
  const { conversation, context, answer, reading } = turn;
  const handsOver = !byTool || conversation.brief.wantsPlan === true;
  const report = await context.check(code, {
    callId: answer.callId,
    counterexample: reading.counterexample,
    handsOver,
  });
  turn.reports.push(report);
  if (!report.onlyLemmas) turn.code = code;
  conversation.drafts = withDraft(draftsOf(conversation), code);
  conversation.draft = code;
  conversation.known.push(...report.kept);
  conversation.attemptId = report.attemptId ?? conversation.attemptId;
  conversation.sketchId = report.sketchId ?? conversation.sketchId;
  // A plan that is checked a second time is all that its author has.
  conversation.over ||= (handsOver || report.repeated) && report.sketchId !== null;
  if (report.failure) conversation.lastError = gist(report);
  return report;
}

/** A conversation may begin with a text that it has not checked. */
function draftsOf({ draft, drafts }: Conversation): string[] {
  return drafts ?? (draft === null ? [] : [draft]);
}

async function explain({ conversation, context }: Turn, report: Report): Promise<string> {
  return formatNamed(conversation.brief.format) ? "" : explained(report, context.workbench, context.at());
}
