import type { Run } from "../../store/read/runs.ts";
import { type Content, html, when } from "./html.ts";

/** What a run is waiting for, and the provider's last error if no reply has come since. */
export function providerState({ waiting, providerError }: Pick<Run, "waiting" | "providerError">): Content {
  return [
    waiting && html`<p class="notice">Waiting since ${when(waiting.since)} for ${waiting.for}</p>`,
    providerError && html`<p class="notice">The provider’s error: ${providerError}</p>`,
  ];
}
