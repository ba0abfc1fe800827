/**
 * The user's coding agent in the place of a model. Each of its tool calls is a reply, and waits until the conversation's
 * next prompt brings the result. So caps, the ledger, the gate and the judge treat it as they treat any model.
 */
import { SilenceTimer } from "../../awake.ts";
import { anyOf } from "../../signals.ts";
import { promptDigest } from "../../store/calls.ts";
import { Client } from "../client/client.ts";
import { emptyDraft, type Exchanged, type Watch } from "../client/exchange.ts";
import type { Failure } from "../client/failure.ts";
import type { PricedRequest } from "../client/request-builder.ts";
import type { Endpoint } from "../endpoint.ts";
import type { Message } from "../model.ts";
import { openingOf } from "./prompt.ts";
import type { Move, Session } from "./session.ts";

/** A session whose move is being answered. */
interface Parked {
  /** Of the prompt that the move replied to. */
  digest: string;
  move: Move;
  timer: NodeJS.Timeout;
}

/** `npx` may have to download the agent, and an agent may reason in silence. */
const SILENCE_SECONDS = { starting: 180, working: 20 * 60 };
const LONGEST_MOVE_MS = 3600_000;
/** A conversation that comes back later, or finds its place taken, goes on in a new session. */
const PARKED = { ms: 10 * 60_000, perCall: 3 };
/** Where no reset is named the wait doubles. The least is also added to a named one, since clocks differ. */
const LIMIT_WAIT_MS = { least: 4000, most: 15 * 60_000 };

export class AgentClient extends Client {
  private readonly parked = new Map<Session, Parked>();
  private readonly closing = new Set<Promise<void>>();
  private limitWaitMs = LIMIT_WAIT_MS.least;

  constructor(
    endpoint: Endpoint,
    private readonly stall: number | null,
    private readonly concurrency: number,
  ) {
    super(endpoint, stall);
  }

  override async send({ messages, tools }: PricedRequest, watch: Watch): Promise<Exchanged> {
    // The protocols' SDKs are slow to load, and a run on an API has no use for them.
    const [{ Session }, { failureIn }] = await Promise.all([import("./session.ts"), import("./trouble.ts")]);
    let session = this.unpark(messages);
    if (session) session.tell(sinceLastReply(messages));
    else {
      session = new Session(this.endpoint.agent!, tools);
      session.start(openingOf(messages, tools.length > 0));
    }
    const move = await this.awaitMove(session, watch);
    const draft = { ...emptyDraft(), begun: session.hasStarted, text: move.text };
    const failure = failureIn(move);
    if (failure) {
      this.end(session);
      return { draft: { ...draft, begun: draft.begun && !failure.free }, failure: this.withWait(failure) };
    }

    this.answers++;
    this.limitWaitMs = LIMIT_WAIT_MS.least;
    // A call with no tools is seldom followed up.
    if (tools.length > 0) this.park(session, messages, move);
    else this.end(session);
    const ending = move.kind === "end" && move.reason === "max_tokens" ? "truncated" : "complete";
    return { draft: { ...draft, toolCalls: move.kind === "call" ? [move.call] : [], ending }, failure: null };
  }

  override leave(messages: Message[]): void {
    // A conversation that was called off lacks the last reply.
    const digest = promptDigest(messages);
    const session = this.unpark(messages) ?? [...this.parked].find(([, parked]) => parked.digest === digest)?.[0];
    if (session) this.end(session, sinceLastReply(messages));
  }

  override async close(): Promise<void> {
    for (const session of this.parked.keys()) this.end(session);
    await Promise.all(this.closing);
  }

  override explain({ kind, message }: Failure): string {
    const agent = `The agent \`${this.endpoint.address}\``;
    if (kind === "key")
      return `${agent} is not logged in (${message}). Log in with its own program, and run this again.`;
    if (kind === "busy") return `${agent} has reached a usage limit (${message}).`;
    if (kind === "declined") return `${agent} declines to answer.`;
    const advice = this.answers === 0 ? " Check that this command starts it in Agent Client Protocol mode." : "";
    return `${agent} failed (${message}).${advice}`;
  }

  private async awaitMove(session: Session, watch: Watch): Promise<Move> {
    const hung = new AbortController();
    // A short `stall` is no reason to give up on a program that is still loading.
    const allowedSeconds = (): number =>
      session.hasStarted ? (this.stall ?? SILENCE_SECONDS.working) : this.startingSeconds();
    const timer = new SilenceTimer(allowedSeconds, LONGEST_MOVE_MS, () => hung.abort());
    session.onHeard = () => {
      timer.restart();
      watch.onEvent?.();
    };
    try {
      return await session.nextMove(anyOf(watch.signal, hung.signal));
    } catch {
      return { kind: "fault", text: "", error: new Error("it hangs") };
    } finally {
      session.onHeard = () => {};
      timer.stop();
    }
  }

  private startingSeconds(): number {
    return Math.min(SILENCE_SECONDS.starting, 10 * (this.stall ?? Infinity));
  }

  private withWait(failure: Failure): Failure {
    if (failure.kind !== "busy") return failure;
    const { least, most } = LIMIT_WAIT_MS;
    const retryMs = failure.retryMs === undefined ? this.limitWaitMs : failure.retryMs + least;
    this.limitWaitMs = Math.min(2 * this.limitWaitMs, most);
    const until = new Date(Date.now() + retryMs).toString().slice(0, "Sat Jan 02 2027 00:00:00".length);
    return { ...failure, retryMs, message: `usage limit, waiting until ${until}: ${failure.message}` };
  }

  private park(session: Session, messages: Message[], move: Move): void {
    const timer = setTimeout(() => this.end(session), PARKED.ms);
    this.parked.set(session, { digest: promptDigest(messages), move, timer });
    const [oldest] = this.parked.keys();
    if (this.parked.size > PARKED.perCall * this.concurrency) this.end(oldest!);
  }

  /** The session whose move is the last reply among these messages. */
  private unpark(messages: Message[]): Session | null {
    const index = messages.findLastIndex(({ role }) => role === "assistant");
    if (index < 0) return null;
    const { content, toolCalls } = messages[index]!;
    const digest = promptDigest(messages.slice(0, index));
    for (const [session, { move, timer, ...parked }] of this.parked) {
      const isLast = move.kind === "call" ? move.call.id === toolCalls?.[0]?.id : move.text === content;
      if (!isLast || parked.digest !== digest) continue;
      clearTimeout(timer);
      this.parked.delete(session);
      return session;
    }
    return null;
  }

  private end(session: Session, last: Message[] = []): void {
    clearTimeout(this.parked.get(session)?.timer);
    this.parked.delete(session);
    const closed: Promise<void> = session
      .close(last)
      .catch(() => {})
      .finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}

function sinceLastReply(messages: Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
}
