import { SilenceTimer } from "../../awake.ts";
import type { Api, Draft } from "../api/api.ts";
import { diagnose, diagnoseNetwork, diagnoseResponse, type Failure } from "./failure.ts";
import { HttpError, type Request, type Transport } from "./http.ts";

/** Ends a call that only keep-alives hold open. */
const LONGEST_SECONDS = 3 * 3600;

export const STALLED = "the stream stalled";

export interface Connection {
  transport: Transport;
  api: Api;
  /** The seconds of silence after which a call is given up: in the middle of its text, and at any other time. */
  silence: { writing: number; reasoning: number };
}

export interface Watch {
  signal: AbortSignal;
  /** Called for each event of the reply. */
  onEvent?: () => void;
  /** Called once the model is seen at work. */
  onBegun?: () => void;
}

export interface Exchanged {
  draft: Draft;
  failure: Failure | null;
}

/** One request and its reply. Never throws: whatever goes wrong is a failure beside what had arrived. */
export async function exchange(connection: Connection, request: Request, watch: Watch): Promise<Exchanged> {
  const { transport, api, silence } = connection;
  const draft = emptyDraft();
  const read = api.reader(draft, { hasTools: "tools" in request.body });
  const hangUp = new AbortController();
  const allowedSeconds = (): number => (draft.writing ? silence.writing : silence.reasoning);
  const timer = new SilenceTimer(allowedSeconds, LONGEST_SECONDS * 1000, () => hangUp.abort());

  const onEvent = (event: unknown): void => {
    const { begun } = draft;
    draft.error ??= errorIn([event].flat()[0]);
    read(event as never);
    if (draft.error) return hangUp.abort();
    if (draft.begun && !begun) watch.onBegun?.();
    watch.onEvent?.();
    timer.restart();
  };

  let failure: Failure = { kind: "outage", message: "the reply was cut short", free: false };
  try {
    const signal = AbortSignal.any([watch.signal, hangUp.signal]);
    const hasEndMarker = await transport.post(request, { signal, onBytes: () => timer.restart(), onEvent });
    if (hasEndMarker && (draft.text || draft.toolCalls.length > 0)) draft.ending ??= "complete";
  } catch (error) {
    if (error instanceof HttpError) return failed(draft, diagnoseResponse(error.response, error.body));
    // The SDKs throw an error event, with the provider's words under `error`.
    draft.error ??= errorIn(error);
    failure = hangUp.signal.aborted ? { ...failure, message: STALLED } : diagnoseNetwork(error);
  } finally {
    timer.stop();
    // Also frees the SDK's listener, which would keep the request in memory for the whole run.
    hangUp.abort();
  }

  if (draft.declined !== null) return { draft, failure: { kind: "declined", message: draft.declined, free: false } };
  if (!draft.error) return { draft, failure: draft.ending ? null : failure };
  failure = diagnose(null, draft.error);
  return failed(draft, { ...failure, free: failure.free && !draft.begun });
}

/** A call that the server could not parse is the model's reply all the same, and may have been billed. */
function failed(draft: Draft, failure: Failure): Exchanged {
  if (failure.kind !== "garbled") return { draft, failure };
  const text = failure.written ?? draft.text;
  return { draft: { ...draft, text, toolCalls: [], replay: undefined, ending: "complete" }, failure: null };
}

export function emptyDraft(): Draft {
  const nothing = { replay: undefined, ending: null, declined: null, usage: null, error: undefined };
  return { begun: false, writing: false, dropsMessages: false, text: "", toolCalls: [], ...nothing };
}

function errorIn(value: unknown): unknown {
  return (value as { error?: unknown } | null | undefined)?.error || undefined;
}
