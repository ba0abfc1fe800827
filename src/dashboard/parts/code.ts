import { diffLines } from "diff";
import type { Diagnostic } from "../../lean/protocol.ts";
import { type Token, tokenize } from "../../tokens.ts";
import { type Content, type Html, html } from "./html.ts";

const KEYWORDS = new Set(
  `abbrev at axiom by calc class decreasing_by def deriving do else end example from fun have if import in inductive
   instance lemma let match mutual namespace noncomputable obtain open private protected section set_option show
   structure suffices termination_by then theorem universe using variable where with ∀ ∃ λ`.split(/\s+/),
);

function classOf({ kind, text }: Token): string | null {
  if (kind !== "word" && kind !== "other") return kind;
  if (text === "sorry" || text === "admit") return "hole";
  return KEYWORDS.has(text) ? "keyword" : null;
}

function paint(token: Token, text = token.text): Content {
  const style = classOf(token);
  return style === null ? text : html`<span class="${style}">${text}</span>`;
}

function highlight(text: string): Content {
  return tokenize(text).map((token) => paint(token));
}

/** A statement or a term, within a line of text. */
export function formula(text: string): Html {
  return html`<code class="formula">${highlight(text)}</code>`;
}

export function plainBlock(content: Content): Html {
  return html`<pre tabindex="0"><code>${content}</code></pre>`;
}

export function leanBlock(text: string): Html {
  return plainBlock(highlight(text.trimEnd()));
}

export function copyable(block: Html, style = ""): Html {
  return html`<div class="copyable ${style}"><button type="button" data-copy>Copy</button>${block}</div>`;
}

/** A line breaks between words, never after the dashes of a flag. */
export function commandBlock(command: string): Html {
  const parts = command.split(/(?<= )(--[a-z-]{1,20})/);
  return copyable(
    plainBlock(parts.map((part, index) => (index % 2 === 0 ? part : html`<span class="unbroken">${part}</span>`))),
    "command",
  );
}

function diagnostic({ message, goal }: Pick<Diagnostic, "message" | "goal">): Html {
  const text = goal === null || message.includes(goal) ? message : `${message.trimEnd()}\n\n${goal}`;
  return html`<samp class="diagnostic">${text}</samp>`;
}

/** Numbered lines, with each error under its own. */
export function listing(text: string, errors: Diagnostic[]): Html {
  const lines: Content[][] = [[]];
  for (const token of tokenize(text.trimEnd())) {
    for (const [index, part] of token.text.split("\n").entries()) {
      if (index > 0) lines.push([]);
      lines.at(-1)!.push(paint(token, part));
    }
  }
  const numbered = lines.map((line, index) => {
    const here = errors.filter((error) => Math.min(Math.max(error.line, 1), lines.length) === index + 1);
    const marks = here.map((error) =>
      diagnostic({ ...error, message: `✗ ${error.line}:${error.column} ${error.message}` }),
    );
    return html`<span class="line ${here.length > 0 && "faulty"}" data-line="${index + 1}">${line}</span>${marks}`;
  });
  return plainBlock(numbered);
}

/** An attempt's text, with what was said against it. */
export function checkedText({
  text,
  errors,
  message,
}: {
  text: string;
  errors: Diagnostic[];
  message: string | null;
}): Content {
  return [text && listing(text, errors), errors.length === 0 && message && diagnostic({ message, goal: null })];
}

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 3;

export function difference(before: string, after: string): Html {
  const changes = diffLines(`${before.trimEnd()}\n`, `${after.trimEnd()}\n`, { maxEditLength: 2000 });
  if (!changes) return leanBlock(after);
  return plainBlock(
    changes.map(({ added, removed, value }) => {
      const lines = value.slice(0, -1).split("\n");
      if (added) return lines.map((line) => html`<ins class="line" data-line="+">${highlight(line)}</ins>`);
      if (removed) return lines.map((line) => html`<del class="line" data-line="−">${highlight(line)}</del>`);
      const hidden = lines.length - 2 * CONTEXT;
      const shown = hidden > 1 ? lines.toSpliced(CONTEXT, hidden, `-- ${hidden} unchanged lines`) : lines;
      return shown.map((line) => html`<span class="line">${highlight(line)}</span>`);
    }),
  );
}
