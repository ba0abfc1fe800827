import type { Api, Draft } from "../api/api.ts";
import { diagnose, diagnoseNetwork, type Failure } from "./failure.ts";
import { payloadsOf, type Post, type Request } from "./http.ts";
import type { Provider } from "../providers.ts";

/** Some providers send nothing while the model reasons. Text, once begun, flows. */
const SILENCE_SECONDS = { reasoning: 30 * 60, writing: 60 };
/** Ends a call that only keep-alives hold open. */
const LONGEST_SECONDS = 3 * 3600;

export interface Line {
  post: Post;
  api: Api;
  provider: Provider;
  /** Replaces the usual limits on silence. */
  stall: number | null;
}

export interface Watch {
  signal: AbortSignal;
  /** Called once the model is seen at work. */
  begun?: () => void;
}

export interface Exchanged {
  draft: Draft;
  failure: Failure | null;
}

/** One request and its reply. Never throws: whatever goes wrong is a failure beside what had arrived. */
export async function exchange(line: Line, request: Request, watch: Watch): Promise<Exchanged> {
  const draft: Draft = { begun: false, text: "", replay: undefined, ending: null, usage: null, error: undefined };
  const hangUp = new AbortController();
  const deadline = Date.now() + LONGEST_SECONDS * 1000;
  let timer: NodeJS.Timeout | undefined;
  const alive = (): void => {
    const seconds = line.stall ?? SILENCE_SECONDS[draft.text ? "writing" : "reasoning"];
    clearTimeout(timer);
    timer = setTimeout(() => hangUp.abort(), Math.min(seconds * 1000, deadline - Date.now()));
  };

  let failure: Failure | null = { kind: "outage", message: "the reply was cut short", free: false };
  try {
    alive();
    const response = await line.post(request, AbortSignal.any([watch.signal, hangUp.signal]));
    const refusal = await refusalIn(response);
    if (refusal) return { draft, failure: refusal };
    for await (const payload of payloadsOf(response, alive)) {
      if (payload === "[DONE]") {
        if (draft.text) draft.ending ??= "complete";
        break;
      }
      const { begun } = draft;
      const event = JSON.parse(payload);
      draft.error ??= [event].flat()[0]?.error || undefined;
      line.api.absorb(draft, event as never, line.provider);
      if (draft.error) break;
      if (draft.begun && !begun) watch.begun?.();
      alive();
    }
  } catch (error) {
    failure = hangUp.signal.aborted ? { ...failure, message: "the stream stalled" } : diagnoseNetwork(error);
  } finally {
    clearTimeout(timer);
    // Also frees the client's listener, which would keep the request in memory for the whole run.
    hangUp.abort();
  }

  if (!draft.error) return { draft, failure: draft.ending ? null : failure };
  failure = diagnose(null, draft.error);
  return { draft, failure: { ...failure, free: failure.free && !draft.begun } };
}

async function refusalIn(response: Response): Promise<Failure | null> {
  const { ok, status, headers } = response;
  if (ok && !headers.get("content-type")?.includes("text/html")) return null;
  const text = await response.text().catch(() => "");
  if (ok) return { kind: "rejected", message: "it answers with a web page, not as an API", free: true };
  return diagnose(status, headers.has("location") ? `moved to ${headers.get("location")}` : parsed(text), headers);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
