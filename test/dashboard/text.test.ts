import fc from "fast-check";
import { expect, test } from "vitest";
import { leanBlock, listing } from "../../src/dashboard/parts/code.ts";
import { html, printable } from "../../src/dashboard/parts/html.ts";
import { prose } from "../../src/dashboard/parts/prose.ts";
import { transcriptSections } from "../../src/dashboard/parts/transcript.ts";
import { namesIn } from "../../src/dashboard/downloads/passages.ts";
import { tokenize } from "../../src/tokens.ts";

const PIECES = [
  "/-",
  "-/",
  "--",
  '"',
  "'",
  "\\",
  "\n",
  " ",
  "«",
  "»",
  "𝔽",
  "x",
  "1",
  "$",
  "`",
  "{",
  "}",
  "<img>",
  "\\text{<img>}",
];
const awkward = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(""));

test("tokens join to the text that they came from, and no view lets a tag through", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(
        tokenize(text)
          .map((token) => token.text)
          .join(""),
      ).toBe(text);
      for (const markup of [leanBlock(text), listing(text, []), prose(text)])
        expect(markup.toString()).not.toContain("<img");
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("LaTeX is set as mathematics, but not prices, broken formulas or links", () => {
  expect(prose("For $n \\in \\mathbb{N}$.").toString()).toMatch(/<math>.*ℕ.*<\/math>/);
  for (const text of ["He offered $500, later $1000.", "$\\frac{1$", "$\\href{javascript:alert(1)}{x}$"]) {
    expect(prose(text).toString()).toContain(`<p>${text}</p>`);
  }
});

test("a variant of a theorem does not cite it by being named after it", () => {
  expect(namesIn("/-- See other. -/ theorem erdos_10.variants.two : P := helper.mp h")).toEqual({
    declares: ["two"],
    mentions: ["theorem", "P", "helper", "mp", "h"],
  });
});

test("control characters reach a page as visible signs", () => {
  expect(printable(html`${"a\u001b[2J\0\r\n\tb\u009b\u202e"}`)).toBe("a␛[2J␀\n\tb\ufffd\ufffd");
});

test("a transcript has each tool call with its arguments, also malformed ones, and each result under its tool", () => {
  const call = (id: string, name: string, text: string) => ({ id, name, arguments: text });
  const transcript = transcriptSections({
    prompt: [
      {
        role: "assistant",
        content: "",
        toolCalls: [call("1", "search", '{"query":"gcd"}'), call("2", "read", "{<b>")],
      },
      { role: "tool", toolCallId: "1", content: "Nat.gcd_comm" },
    ],
    reply: { role: "assistant", content: "", toolCalls: [call("3", "try_tactics", '{"tactics":["omega","simp"]}')] },
  });
  const text = html`${transcript}`
    .toString()
    .replace(/<[^>]*>/g, " ")
    .replace(/ +/g, " ");
  expect(text).toMatch(
    /search\s+query\s+gcd[^]*read\s+\{&lt;b&gt;[^]*result of search[^]*Nat\.gcd_comm[^]*Reply[^]*try_tactics[^]*omega\nsimp/,
  );
});
