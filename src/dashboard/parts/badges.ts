import type { Doubt, Status } from "../../results.ts";
import type { AttemptRow } from "../../store/read/attempts.ts";
import type { GoalState } from "../../store/read/blueprint.ts";
import type { Run } from "../../store/read/runs.ts";
import type { SketchRow } from "../../store/read/sketches.ts";
import { type Content, type Html, html, quiet } from "./html.ts";
import { withCode } from "./prose.ts";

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

export function warning(content: Content): Html {
  return html`<p class="warning">⚠ ${content}</p>`;
}

/** The audit's doubts about a statement. */
export function doubts(findings: Doubt[]): Content {
  return findings.map(({ message, certain }) => warning([withCode(message), certain && quiet(" (checked by Lean)")]));
}
