import { afterAwake, awakeMs } from "../../awake.ts";
import { LONGEST_TIMER_MS } from "../../signals.ts";
import type { Settlement } from "../../store/ledger.ts";
import type { Draft } from "../api/api.ts";
import type { Client } from "../client/client.ts";
import type { Exchanged, Watch } from "../client/exchange.ts";
import type { Failure } from "../client/failure.ts";
import type { PricedRequest } from "../client/request-builder.ts";
import { mendCalls } from "../client/tool-calls.ts";
import type { Call, Message, Reply } from "../model.ts";
import { NANOS, toNanos } from "../prices/price.ts";
import type { Budget, Cap } from "./budget.ts";

type Answer = Extract<Reply, { kind: "reply" }>;

export type Outcome =
  | { kind: "unsent"; obstacle: Cap | "later" }
  | { kind: "timeout" }
  | { kind: "failed"; failure: Failure; begun: boolean }
  /** `overcharge` says how the bill went past its reservation, if it did. */
  | { kind: "answered"; reply: Answer; draft: Draft; hadCallsInText: boolean; overcharge: string | null };

/** One try at a call: reserve its worst case, send it, and settle. */
export async function meteredCall(
  call: Call,
  request: PricedRequest,
  { client, budget, watch }: { client: Client; budget: Budget; watch: Watch },
): Promise<Outcome> {
  const { seconds: allowed = Infinity, targetId } = call;
  if (allowed <= 0) return { kind: "timeout" };
  const obstacle = budget.obstacle(targetId, request.nanos);
  if (obstacle) return { kind: "unsent", obstacle };

  const { model, address } = client.endpoint;
  const reservation = budget.reserve(call, model, request.nanos);
  const late = new AbortController();
  const stopTimer = afterAwake(Math.min(allowed * 1000, LONGEST_TIMER_MS), () => late.abort());
  const start = awakeMs();
  const exchanged = await client.send(request, { ...watch, signal: AbortSignal.any([watch.signal, late.signal]) });
  const seconds = (awakeMs() - start) / 1000;
  stopTimer();

  const { draft, failure } = exchanged;
  const { state, nanos } = charge(exchanged, request);
  if (failure) {
    const cutByUs = late.signal.aborted || watch.signal.aborted;
    budget.settle(reservation, { state: cutByUs ? "lost" : state, nanos, seconds, usage: draft.usage });
    if (late.signal.aborted) return { kind: "timeout" };
    return { kind: "failed", failure: { ...failure, free: nanos === 0 }, begun: draft.begun };
  }

  const hadCallsInText = mendCalls(draft, call.tools ?? []);
  const message: Message = { role: "assistant", content: draft.text };
  if (draft.toolCalls.length > 0) message.toolCalls = draft.toolCalls;
  if (draft.replay) message.replay = { model, data: draft.replay };
  const truncated = draft.ending === "truncated";
  budget.settle(reservation, { state, nanos, seconds, usage: draft.usage, reply: message, truncated });
  const costUsd = nanos / NANOS;
  return {
    kind: "answered",
    reply: { kind: "reply", callId: reservation.callId, message, truncated, costUsd, seconds },
    draft,
    hadCallsInText,
    overcharge:
      nanos > request.nanos
        ? `${address} billed $${costUsd} for a call that could cost $${request.nanos / NANOS} at most, so the budget cannot be kept there. Check that it obeys the output limit, and --price.`
        : null,
  };
}

/** Usage settles a call. Without it the reservation stands, unless the request was plainly refused. */
function charge({ draft, failure }: Exchanged, request: PricedRequest): Pick<Settlement, "state" | "nanos"> {
  const { usage, begun } = draft;
  if (failure?.free && !usage) return { state: "refused", nanos: 0 };
  const billed = usage && toNanos(usage.usd ?? request.price.usd(usage));
  if (!failure) return { state: "answered", nanos: billed ?? request.nanos };
  if (failure.kind === "declined" && billed !== null) return { state: "answered", nanos: billed };
  // Counts seen in a broken stream may not be the last.
  return { state: begun ? "lost" : "dropped", nanos: Math.max(billed ?? 0, request.nanos) };
}
