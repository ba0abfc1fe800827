import type { Status } from "../../results.ts";
import type { AttemptRow } from "../data/attempts.ts";
import type { GoalState } from "../data/blueprint.ts";
import type { Run } from "../data/runs.ts";
import type { SketchRow } from "../data/sketches.ts";
import { type Content, type Html, html } from "./html.ts";

type State = Status | GoalState | Run["state"] | AttemptRow["verdict"] | SketchRow["state"] | "stale";

/** Each state has a sign and a word beside its colour. */
const LOOKS: Record<State, [sign: string, tone: string, label?: string]> = {
  proved: ["✓", "good"],
  disproved: ["¬", "false"],
  conditional: ["◐", "doubt"],
  open: ["○", "open"],
  blocked: ["⊘", "plain"],
  error: ["✗", "bad"],

  verified: ["✓", "good"],
  refuted: ["¬", "false"],
  assumed: ["◐", "doubt"],
  running: ["▸", "open"],
  planned: ["◇", "good"],
  unsolved: ["✗", "bad"],
  ready: ["○", "open"],
  paused: ["‖", "doubt"],
  dropped: ["⊘", "plain"],
  stale: ["↻", "doubt"],

  finished: ["■", "plain"],
  budget: ["■", "doubt", "budget spent"],
  deadline: ["■", "doubt", "deadline reached"],
  interrupted: ["■", "doubt"],
  provider: ["✗", "bad", "stopped by the provider"],
  killed: ["✗", "bad", "cut short"],

  proof: ["✓", "good"],
  sketch: ["◇", "open"],
  rejected: ["✗", "bad"],
  refused: ["⊘", "doubt"],
  aborted: ["■", "plain"],

  alive: ["○", "open"],
  solved: ["✓", "good"],
  dead: ["✗", "plain"],
};

export function caption(state: State): string {
  const [sign, , label = state] = LOOKS[state];
  return `${sign} ${label}`;
}

export function badge(state: State): Html {
  return html`<span class="badge ${LOOKS[state][1]}">${caption(state)}</span>`;
}

export function warnings(texts: string[]): Content {
  return texts.map((text) => html`<p class="warning">⚠ ${text}</p>`);
}
