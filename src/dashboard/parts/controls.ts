/** The forms that steer a run. A report has none. The script sends them, and puts the answer in their `output`. */
import { isLive, type Run } from "../../store/read/runs.ts";
import type { SentCommand } from "../../store/read/steering.ts";
import type { Site } from "../page.ts";
import { type Content, folded, type Html, html, section, table, when } from "./html.ts";

type Fields = Record<string, string | number>;

function form(key: string, fields: Fields, controls: Content): Html {
  const hidden = Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
  );
  return html`<form class="controls" data-key="${key}">${hidden}${controls}<output></output></form>`;
}

function button(kind: string, label: string): Html {
  return html`<button name="kind" value="${kind}">${label}</button>`;
}

function textBox(label: string, placeholder: string): Html {
  return html`<textarea name="text" rows="3" required aria-label="${label}" placeholder="${placeholder}"></textarea>`;
}

export function runControls(site: Site, run: Run): Content {
  if (!site.served || !isLive(run)) return null;
  const { id: runId, model, budgetUsd } = run;
  const cap = html`<input
    type="number"
    name="usd"
    min="0"
    step="any"
    required
    aria-label="Budget in dollars"
    placeholder="${budgetUsd}"
  />`;
  return html`<div class="toolbar" data-key="controls">
    ${model !== null && form("budget", { runId }, [cap, button("budget", "Set the budget")])}
    ${form("stop", { runId }, button("stop", "Stop the run"))}
  </div>`;
}

/** `goal` has a `targetId`, and for a lemma also a `goalKey`. */
export function goalControls(site: Site, goal: Fields, isHeld: boolean, sent: SentCommand[]): Content {
  if (!site.served) return null;
  const history = table(
    sent,
    [
      { title: "Sent", style: "minor", cell: ({ createdAt }) => when(createdAt) },
      { title: "Command", cell: ({ kind }) => kind },
      {
        title: "Text and outcome",
        style: "wide",
        cell: ({ excerpt, outcome }) => [html`<p class="remark two-lines">${excerpt}</p>`, outcome],
      },
    ],
    ({ id }) => id,
  );
  return section(
    "Steer",
    [
      form("hint", goal, [textBox("Hint", "An informal proof, or advice"), button("hint", "Send the hint")]),
      form("hold", goal, [isHeld ? button("resume", "Resume") : button("pause", "Pause"), button("drop", "Drop")]),
      folded(
        "Hand it a plan",
        form("plan", goal, [textBox("Plan", "A blueprint in Lean"), button("plan", "Send the plan")]),
      ),
      sent.length > 0 && history,
    ],
    "With no live run, a command is kept for the next",
  );
}
