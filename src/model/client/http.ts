import { Agent, type Dispatcher, EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { LONGEST_TIMER_MS } from "../../signals.ts";
import type { Api } from "../api/api.ts";
import type { Endpoint } from "../endpoint.ts";
import { isLoopback } from "../providers.ts";

// A reasoning call outlasts the default timeouts. A reused connection can be reset with the call's fate unknown.
const CONNECTIONS = { headersTimeout: 0, bodyTimeout: 0, pipelining: 0 };
const MAX_RESPONSE_BYTES = 128 * 2 ** 20;
/** The SDKs fill other headers from OPENAI_* and ANTHROPIC_* variables, whatever the host. */
const SDK_HEADERS = ["content-type", "anthropic-version"];
const END_OF_STREAM = "[DONE]";

export interface Request {
  body: Record<string, unknown>;
  headers: Record<string, string>;
}

/** A response that is no reply: an error status, a redirect or a web page. */
export class HttpError extends Error {
  constructor(
    readonly response: Response,
    readonly body: string,
  ) {
    super(`status ${response.status}`);
  }
}

/** Sends requests to one endpoint through its API's SDK. None is sent twice, since a retry is spending too. */
export class Transport {
  private readonly dispatcher: Dispatcher;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly api: Api,
  ) {
    this.dispatcher = isLoopback(endpoint.url) ? new Agent(CONNECTIONS) : new EnvHttpProxyAgent(CONNECTIONS);
  }

  /** Asks for the list of models, which is free. Any status will do: it rejects only if no response comes. */
  async ping(signal: AbortSignal): Promise<void> {
    const { address, url, key } = this.endpoint;
    const options = { headers: key ? this.api.keyHeaders(key) : {}, dispatcher: this.dispatcher, signal };
    const response = await fetch(`${address}/models${url.search}`, { ...options, redirect: "manual" });
    await response.body?.cancel();
  }

  /**
   * Passes on each event of the response, or its whole body if the server does not stream. Keep-alives reach only
   * `onBytes`. Resolves to whether the stream ended with its end marker.
   */
  async post(
    { body, headers }: Request,
    { signal, onBytes, onEvent }: { signal: AbortSignal; onBytes: () => void; onEvent: (event: unknown) => void },
  ): Promise<boolean> {
    const { address, url, key } = this.endpoint;
    // The SDKs drop a body that is no event stream, and an error's body that has another provider's shape.
    const copy = new BodyCopy(onBytes);
    let response: Response | undefined;

    const send: typeof globalThis.fetch = async (target, init) => {
      const kept = [...new Headers(init?.headers)].filter(([name]) => SDK_HEADERS.includes(name));
      const own = { ...Object.fromEntries(kept), ...headers, ...(key && this.api.keyHeaders(key)) };
      const options = { ...(init as RequestInit), headers: own, dispatcher: this.dispatcher };
      // A redirect is not followed, since the key would go with it.
      response = (await fetch(target as string, { ...options, redirect: "manual" })) as unknown as Response;
      return new Response(response.body && copy.of(response.body), response);
    };
    const sdk = (await this.api.loadSdk())({
      baseURL: address,
      defaultQuery: Object.fromEntries(url.searchParams),
      apiKey: "unused",
      maxRetries: 0,
      timeout: LONGEST_TIMER_MS,
      logLevel: "off",
      fetch: send,
    });

    let isStream = false;
    try {
      const events = (await sdk.post(this.api.path, { body, stream: true, signal })) as AsyncIterable<unknown>;
      for await (const event of events) {
        isStream = true;
        copy.text = copy.text.slice(-2 * END_OF_STREAM.length);
        onEvent(event);
      }
    } catch (error) {
      throw response?.ok === false ? new HttpError(response, copy.text) : error;
    }
    // The SDKs end an aborted stream as if it were whole.
    signal.throwIfAborted();
    if (isStream) return copy.text.trimEnd().endsWith(END_OF_STREAM);
    if (response?.headers.get("content-type")?.includes("text/html")) throw new HttpError(response, copy.text);
    if (copy.text.trim()) onEvent(JSON.parse(copy.text));
    return false;
  }
}

/** Keeps the text of a body while the SDK reads it. */
class BodyCopy {
  text = "";
  private bytes = 0;

  constructor(private readonly onBytes: () => void) {}

  of(body: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
    const decoder = new TextDecoder();
    const transform = (chunk: Uint8Array, output: TransformStreamDefaultController<Uint8Array>): void => {
      this.onBytes();
      this.bytes += chunk.length;
      if (this.bytes > MAX_RESPONSE_BYTES) throw new Error(`the response is longer than ${MAX_RESPONSE_BYTES} bytes`);
      this.text += decoder.decode(chunk, { stream: true });
      output.enqueue(chunk);
    };
    return body.pipeThrough(new TransformStream({ transform }));
  }
}
