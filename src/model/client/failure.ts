/** Why an exchange gave no reply. */
export interface Failure {
  kind:
    | "busy" // wait as long as asked, and slow down
    | "outage" // try again later
    | "overflow" // the conversation is too long
    | "rejected" // something in this request
    | "declined" // a policy bars this prompt or its reply
    | "garbled" // the server could not parse the model's tool call
    | "crashed" // an agent's process ended, hung or gave an error
    | "price" // no provider is as cheap as the request demands
    | "key"
    | "model"
    | "credit";
  /** The provider's words. */
  message: string;
  /** The request field that the provider blames. */
  field?: string | undefined;
  /** What the model wrote, where a server refuses it as a tool call. */
  written?: string | undefined;
  retryMs?: number | undefined;
  /** Whether it is certain that nothing was billed. */
  free: boolean;
}

const CREDIT =
  /insufficient_quota|credit_balance_exhausted|(spend|usage)_limit_(exceeded|reached)|spend(ing)? (cap|limit)|credits are depleted|monthly API usage|billing_(hard_limit|not_active|error)|credit balance is too low|insufficient (balance|credits)|specified .*usage limits|PerDay|limit: 0\b/i;
const OVERFLOW =
  /context[ _](length|window|size)|prompt is too long|input token count.*exceeds|maximum (prompt|model) length|exceed context limit|request_too_large|request too large/i;
/** Reasoning that was sent back is no longer accepted, as after a change of key. Only a new conversation helps. */
const STALE_REASONING = /invalid .?signature.? in .?thinking|invalid_encrypted_content|thought.signature/i;
const KEY =
  /invalid_api_key|api[ _]key[ _](not valid|invalid|expired)|(incorrect|invalid) api key|authentication_error/i;
const MODEL =
  /model_not_found|model not exist|not a valid model|unknown model|model\b.{0,100}(does not exist|not found)/i;
const REQUEST = /invalid_request|invalid_prompt|data_residency_mismatch|unsupported_(parameter|value)/i;
const POLICY =
  /[a-z]_policy(_violation)?"|content_filter|content (management|filtering) policy|usage polic|for safety reasons|moderation|flagged/i;
const GARBLED = /tool_use_failed|output_parse_failed|error parsing tool call|failed to parse (tool call|input at pos)/i;

const NO_TOOLS = new RegExp(
  [
    "not support (tools?|function.call)",
    "(tools|tool.(use|calls?|calling)|function.call(s|ing))\\W* (with \\w+ )?(is|are) (not (supported|enabled)|unsupported)",
    "tool.choice\\W* requires", // vLLM
    "tools param requires|unsupported param: tools|cannot use tools|failed to parse grammar", // llama.cpp
    "endpoints found that support tool", // OpenRouter
  ].join("|"),
  "i",
);

/** A gateway that timed out may have left the model working. */
const GATEWAY_TIMEOUTS = [504, 524];

/** Reads a response that is no reply. */
export function diagnoseResponse({ ok, status, headers }: Response, body: string): Failure {
  if (ok) return { kind: "rejected", message: "it answers with a web page, not as an API", free: true };
  return diagnose(status, headers.has("location") ? `moved to ${headers.get("location")}` : parsed(body), headers);
}

/** Whether the failure of a request that offered tools is about them. Servers give it as a 400, a 404 or a 500. */
export function refusesTools({ kind, message, field }: Failure): boolean {
  return NO_TOOLS.test(message) || (kind === "rejected" && /\btools\b/.test(field || message));
}

/** Reads an error response, or with no `status` an error that came inside a 200. */
export function diagnose(status: number | null, body: unknown, headers?: Headers): Failure {
  const error = innermost(body);
  const text = JSON.stringify(body) ?? "";
  const code = status ?? (typeof error.code === "number" && error.code >= 400 ? error.code : null);
  const retryMs = retryDelay(text, headers);
  // OpenRouter puts the error of the provider behind it in `metadata.raw`.
  const raw = error.metadata?.raw;
  const cause = raw ? innermost(typeof raw === "string" ? parsed(raw) : raw) : null;
  const words = [wordsOf(error), ...(cause ? [wordsOf(cause)] : [])].join(": ");
  const field = cause?.param ?? error.param;
  const written = cause?.failed_generation ?? error.failed_generation;
  const kind = kindOf(code, text, retryMs !== undefined);
  const policy = kind === "declined" && typeof error.code === "string" && `${error.code}:`;
  return {
    kind,
    message: [code, policy, words].filter(Boolean).join(" "),
    written: typeof written === "string" ? written : /raw='([^]*)', err=/.exec(words)?.[1],
    field: typeof field === "string" ? field : undefined,
    retryMs,
    free: !GATEWAY_TIMEOUTS.includes(code ?? 0),
  };
}

function kindOf(code: number | null, text: string, asksToRetry: boolean): Failure["kind"] {
  // This comes first, since the error may quote whatever the model wrote.
  if (GARBLED.test(text)) return "garbled";
  if (CREDIT.test(text)) return "credit";
  if (code === 402) return asksToRetry ? "busy" : "credit";
  if (STALE_REASONING.test(text)) return "overflow";
  if (code === 429) return /request too large/i.test(text) ? "overflow" : "busy";
  if (code === 413 || OVERFLOW.test(text)) return "overflow";
  if (code === 408 || code === 409 || (code ?? 0) >= 500) return "outage";
  if (code !== 401 && POLICY.test(text)) return "declined";
  if (/satisfy the max price/i.test(text)) return "price";
  if (/no endpoints found (that|matching|for the request)/i.test(text)) return "rejected";
  if (code === 404 || MODEL.test(text)) return "model";
  if (code === 401 || code === 403 || KEY.test(text)) return "key";
  if (code !== null || REQUEST.test(text)) return "rejected";
  return /rate.?limit/i.test(text) ? "busy" : "outage";
}

interface ErrorBody {
  message?: unknown;
  code?: unknown;
  param?: unknown;
  failed_generation?: unknown;
  metadata?: { raw?: unknown };
}

function wordsOf(error: ErrorBody): string {
  return typeof error.message === "string" ? error.message : JSON.stringify(error);
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Errors come bare, under `error`, in a list, or as plain text. */
function innermost(body: unknown): ErrorBody {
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
