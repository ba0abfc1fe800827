/**
 * One conversation about one goal. Its prompt only grows at the end, so that the provider's cache pays for most of it.
 * It ends when the goal needs no more work, when it hands over a plan, or when it stops making progress.
 */
import { digestOf } from "../digest.ts";
import { ASK_LESSON } from "./feedback.ts";
import { formatNamed, formatted } from "./formats.ts";
import { hasStalled, WASTED } from "./progress.ts";
import { respond } from "./respond.ts";
import { budgetLeft, listed, mayHelp, opening, quotedHint } from "./situation.ts";
import type { Answer, Context, Conversation } from "./state.ts";
import { ASK_NOTES, isFull, summary } from "./summary.ts";
import { paragraphs } from "./text/markdown.ts";
import { TOOLS } from "./tools.ts";

const CALLS_PER_BUDGET_LINE = 5;

/** Goes on for as long as it is wanted. One from another night is opened anew if the file or the model has changed. */
export async function converse(conversation: Conversation, context: Context): Promise<void> {
  while (!conversation.over && (await context.isWanted())) {
    const isOutdated = (conversation.setting ?? context.setting) !== context.setting;
    if (conversation.messages.length === 0 || isOutdated)
      await begin(conversation, context, summary(conversation, null));
    else if (!(await exchange(conversation, context))) return;
    context.save();
  }
}

/** Replaces the messages by an opening, which after a summary ends with `recap`. */
async function begin(conversation: Conversation, context: Context, recap: string | null): Promise<void> {
  const { brief, hasTools } = conversation;
  context.leave();
  const situation = await context.situation();
  const format = formatNamed(brief.format);
  // A team's statements are about the user's own definitions, of which the library knows nothing.
  const suggested =
    format || conversation.calls > 0 || situation.teammates.length > 0
      ? []
      : await context.workbench.suggest(context.at());
  conversation.messages = format
    ? formatted(format, situation)
    : opening(situation, paragraphs(mayHelp(suggested), brief.task, recap), hasTools);
  conversation.known = situation.citable.filter(({ proved }) => proved).map(({ id }) => id);
  conversation.hints = situation.hints.map(digestOf);
  conversation.setting = context.setting;
  conversation.callId = null;
  conversation.askedForNotes = false;
}

/** One call and the answer to it. False if the call was denied. */
async function exchange(conversation: Conversation, context: Context): Promise<boolean> {
  const { brief, messages, hasTools } = conversation;
  const { role, step, difficulty } = brief;
  const reply = await context.ask({ role, step, difficulty, messages, tools: hasTools ? TOOLS : undefined });
  const canShorten = conversation.callId !== null;
  const shorten = (): Promise<void> => begin(conversation, context, summary(conversation, null));
  switch (reply.kind) {
    case "reply":
      await goOn(conversation, context, reply);
      break;
    case "no-tools":
      conversation.hasTools = false;
      await shorten();
      break;
    case "overflow":
      context.count(WASTED);
      if (canShorten) await shorten();
      else conversation.over = true;
      break;
    case "denied":
      if (canShorten && (reply.limit === "budget" || reply.limit === "target-budget"))
        return exchangeShortened(conversation, context);
      context.deny(reply.limit);
      return false;
  }
  return true;
}

/** What is left may still pay for a shorter prompt. If it does not, the whole one is kept for the next night. */
async function exchangeShortened(conversation: Conversation, context: Context): Promise<boolean> {
  const whole = { ...conversation };
  await begin(conversation, context, summary(conversation, null));
  const isAnswered = await exchange(conversation, context);
  if (!isAnswered) Object.assign(conversation, whole);
  return isAnswered;
}

async function goOn(conversation: Conversation, context: Context, answer: Answer): Promise<void> {
  const { brief, meter, askedForNotes } = conversation;
  const { turns, contextTokens } = context.options;
  const { messages, prose, measure } = await respond(conversation, context, answer);
  context.count(measure);
  const format = formatNamed(brief.format);
  conversation.calls++;
  // A hint that has just come deserves a try.
  if (context.hints().some((hint) => !conversation.hints.includes(digestOf(hint))))
    Object.assign(meter, { idle: 0, lookedUp: 0 });
  conversation.over ||= hasStalled(meter, turns) || conversation.calls >= (format?.turns ?? Infinity);
  if (answer.truncated) brief.difficulty = Math.min(1, brief.difficulty + 0.35);
  if (askedForNotes && !conversation.over) {
    const results = messages.map(({ content }) => content);
    return begin(conversation, context, summary(conversation, { prose, results }));
  }

  conversation.askedForNotes =
    !format &&
    isFull([...conversation.messages, answer.message, ...messages], context.tokensOf(answer.callId), contextTokens);
  const last = messages.at(-1)!;
  if (!format) {
    last.content = paragraphs(
      last.content,
      news(conversation, context),
      hasStalled(meter, turns, 1) && ASK_LESSON,
      conversation.askedForNotes && ASK_NOTES,
    );
  }
  conversation.messages = [...conversation.messages, answer.message, ...messages];
  conversation.callId = answer.callId;
}

/** What has changed outside the conversation. */
function news(conversation: Conversation, context: Context): string {
  const lemmas = context.citable().filter(({ proved, id }) => proved && !conversation.known.includes(id));
  conversation.known.push(...lemmas.map(({ id }) => id));
  const hints = context.hints().filter((hint) => !conversation.hints.includes(digestOf(hint)));
  conversation.hints.push(...hints.map(digestOf));
  return paragraphs(
    ...hints.map(quotedHint),
    lemmas.length > 0 && `Proved meanwhile, and free to cite:\n${listed(lemmas)}`,
    conversation.calls % CALLS_PER_BUDGET_LINE === 0 && budgetLeft(context.budget()),
  );
}
