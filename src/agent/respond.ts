/** The answer to one reply: the result of each thing that it asks for. */
import type { Message } from "../model/model.ts";
import { type Action, actionsOf } from "./actions.ts";
import type { Answer, Conversation, Reader } from "./state.ts";
import { CUT_SHORT, feedback, gist, GO_ON, type Report, UNCLOSED } from "./feedback.ts";
import { correction, formatNamed } from "./formats.ts";
import { type Measure, measureCall } from "./progress.ts";
import { HOW_TO_EDIT, isWorthEditing } from "./text/edits.ts";
import { paragraphs, shortened } from "./text/markdown.ts";
import { answered } from "./text/questions.ts";
import { type Reading, readReply } from "./text/reply.ts";
import { explained, runTool, withDraft } from "./tools.ts";

/** One reply while it is being answered. */
interface Turn {
  conversation: Conversation;
  context: Reader;
  answer: Answer;
  reading: Reading;
  reports: Report[];
  results: Message[];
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
  const turn: Turn = { conversation, context, answer, reading, reports: [], results: [], code: null };
  conversation.lesson = reading.lesson ?? conversation.lesson;
  for (const action of await actionsOf(toolCalls, reading, context)) {
    const result = await perform(action, turn);
    if (result !== null) addResult(turn.results, action, result);
  }
  const messages = inFormat(turn);
  if (answer.truncated) messages.at(-1)!.content += `\n\n${CUT_SHORT}`;

  const lookUps = [...toolCalls.map((call) => [call.name, call.arguments]), ...reading.questions];
  const measure = measureCall(conversation.meter, turn.reports, lookUps);
  if (conversation.best === null || measure.gain !== "none") conversation.best = turn.code ?? conversation.best;
  return { messages, prose: reading.prose, measure };
}

async function perform(action: Action, turn: Turn): Promise<string | null> {
  const { conversation, context } = turn;
  const { workbench } = context;
  const check = async (code: string): Promise<string> => explain(turn, await submit(turn, code, true));
  switch (action.kind) {
    case "tool": {
      const shown = [...conversation.messages, ...turn.results].map(({ content }) => content).join("\n");
      return runTool(action.operation, { workbench, at: context.at(), drafts: draftsOf(conversation), shown, check });
    }
    case "mistake":
      return action.message;
    case "questions":
      return answered(action.questions, await workbench.ask(context.at(), action.questions));
    case "code":
      if (!action.isBesideCalls) return checkText(turn, action.code);
      return turn.reports.length > 0 ? null : `The proof in your text:\n${await check(action.code)}`;
    case "nothing":
      return refuse(turn);
  }
}

/** A call's result is a message of its own. Any other goes on where the last one ends. */
function addResult(results: Message[], { toolCallId }: Action, content: string): void {
  const last = results.at(-1);
  if (toolCallId !== undefined) results.push({ role: "tool", toolCallId, content });
  else if (last) last.content = paragraphs(last.content, content);
  else results.push({ role: "user", content });
}

/** A specialised prover hears of its errors in the one form that it was trained on. */
function inFormat({ conversation, reports: [report], results }: Turn): Message[] {
  if (!report || !formatNamed(conversation.brief.format) || results[0]!.role === "tool") return results;
  const corrected = { ...report, message: report.objection ?? report.message ?? feedback(report) };
  return [{ role: "user", content: correction(corrected, conversation.calls + 1) }];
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
