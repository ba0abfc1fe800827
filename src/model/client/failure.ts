/** Why an exchange gave no reply. */
export interface Failure {
  kind:
    | "busy" // wait as long as asked, and slow down
    | "outage" // try again later
    | "overflow" // the conversation is too long
    | "rejected" // something in this request
    | "key"
    | "model"
    | "credit";
  /** The provider's words. */
  message: string;
  /** The request field that the provider blames. */
  field?: string | undefined;
  retryMs?: number | undefined;
  /** Whether it is certain that nothing was billed. */
  free: boolean;
}

const CREDIT =
  /insufficient_quota|credit_balance_exhausted|_(spend|usage)_limit_exceeded|billing_(hard_limit|not_active|error)|credit balance is too low|insufficient (balance|credits)|specified .*usage limits|PerDay|limit: 0\b/i;
const OVERFLOW =
  /context[ _](length|window|size)|prompt is too long|input token count.*exceeds|maximum (prompt|model) length|request_too_large|request too large/i;
const KEY =
  /invalid_api_key|api[ _]key[ _](not valid|invalid|expired)|(incorrect|invalid) api key|authentication_error/i;
const MODEL =
  /model_not_found|model not exist|not a valid model|unknown model|model\b.{0,100}(does not exist|not found)/i;
const REQUEST = /invalid_request|invalid_prompt|unsupported_(parameter|value)/i;

/** A gateway that timed out may have left the model working. */
const GATEWAY_TIMEOUTS = [504, 524];

/** Reads an error response, or with no `status` an error that came inside a 200. */
export function diagnose(status: number | null, body: unknown, headers?: Headers): Failure {
  const error = innermost(body);
  const text = JSON.stringify(body) ?? "";
  const code = status ?? (typeof error.code === "number" && error.code >= 400 ? error.code : null);
  const retryMs = retryDelay(text, headers);
  const words = typeof error.message === "string" ? error.message : text;
  return {
    kind: kindOf(code, text, retryMs !== undefined),
    message: [code, words].filter(Boolean).join(" "),
    field: typeof error.param === "string" ? error.param : undefined,
    retryMs,
    free: !GATEWAY_TIMEOUTS.includes(code ?? 0),
  };
}

function kindOf(code: number | null, text: string, asksToRetry: boolean): Failure["kind"] {
  if (CREDIT.test(text)) return "credit";
  if (code === 402) return asksToRetry ? "busy" : "credit";
  if (code === 429) return /request too large/i.test(text) ? "rejected" : "busy";
  if (code === 413 || OVERFLOW.test(text)) return "overflow";
  if (code === 408 || code === 409 || (code ?? 0) >= 500) return "outage";
  if (code === 403 && /moderation|flagged/i.test(text)) return "rejected";
  if (code === 404 || MODEL.test(text)) return "model";
  if (code === 401 || code === 403 || KEY.test(text)) return "key";
  if (code !== null || REQUEST.test(text)) return "rejected";
  return /rate.?limit/i.test(text) ? "busy" : "outage";
}

/** Errors come bare, under `error`, in a list, or as plain text. */
function innermost(body: unknown): { message?: unknown; code?: unknown; param?: unknown } {
  if (Array.isArray(body)) return innermost(body[0]);
  if (typeof body !== "object" || body === null) return { message: body };
  return "error" in body && body.error ? innermost(body.error) : body;
}

function retryDelay(text: string, headers?: Headers): number | undefined {
  const after = headers?.get("retry-after") ?? /"retryDelay":"([\d.]+)s"/.exec(text)?.[1] ?? "";
  const delays = [
    parseFloat(headers?.get("retry-after-ms") ?? ""),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  return delays.find((ms) => ms >= 0);
}

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|^ERR_(SSL|TLS)|^UNABLE_TO/;

/** Reads an exception of the network. Only one from before the connection was made is surely free. */
export function diagnoseNetwork(error: unknown): Failure {
  let root = error as NodeJS.ErrnoException;
  for (
    let next: unknown = root;
    next instanceof Error;
    next = next instanceof AggregateError ? next.errors[0] : next.cause
  ) {
    root = next;
  }
  // The HTTP client will not use the ports of other protocols.
  if (root.message === "bad port") return { kind: "rejected", message: "HTTP is barred from this port", free: true };
  const free = root.syscall === "connect" || NEVER_SENT.test(String(root.code));
  return { kind: "outage", message: root.message, free };
}
