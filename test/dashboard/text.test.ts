import fc from "fast-check";
import { expect, test } from "vitest";
import { leanBlock, listing } from "../../src/dashboard/parts/code.ts";
import { html, printable } from "../../src/dashboard/parts/html.ts";
import { prose } from "../../src/dashboard/parts/prose.ts";
import { transcriptSections } from "../../src/dashboard/parts/transcript.ts";
import {
  changedDefinitions,
  cited,
  closed,
  commandsOf,
  declared,
  feedsTactics,
  kindOf,
  splitHeader,
  underPrefixOf,
} from "../../src/dashboard/source/outline.ts";
import { tokenize } from "../../src/dashboard/source/tokens.ts";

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

test("open scopes are closed, whatever comments and strings say", () => {
  const text =
    'namespace A.B\n/- end A.B /- nested -/\nend -/\nnoncomputable section\nmutual\ndef s := "\nend"\nend\nsection C\nend C';
  expect(closed(text)).toBe(`${text}\n\nend\n\nend B\n\nend A\n`);
});

test("a variant of a theorem does not cite it by being named after it", () => {
  const text = "/-- See other. -/ theorem erdos_10.variants.two : P := helper.mp h";
  expect(declared(text)).toEqual(["two"]);
  expect(cited(text)).toEqual(["theorem", "P", "helper", "mp", "h"]);
});

test("a header gives its imports and keeps its licence", () => {
  expect(splitHeader("/- Licence -/\nmodule\npublic import A.B\nimport all C\n\ndef imported := 1")).toEqual({
    imports: ["A.B", "C"],
    body: "/- Licence -/\ndef imported := 1",
  });
});

test("a lemma stands under the prefixes of its target", () => {
  const command = "open Nat in\nset_option maxRecDepth 99 in\n/-- in -/ theorem t : ∑ i in s, i = 0 := sorry";
  expect(underPrefixOf(command, "lemma")).toBe("section\nopen Nat\nset_option maxRecDepth 99\nlemma\nend");
  expect(underPrefixOf("theorem t : open Nat in True := sorry", "lemma")).toBe("lemma");
});

test("only some attributes hand a theorem to tactics", () => {
  expect(feedsTactics("@[local simp] theorem t : p := sorry")).toBe(true);
  expect(feedsTactics("/-- @[simp] -/ @[category research open] theorem t : p := by simp")).toBe(false);
});

test("text is cut only where a command begins, and what is in doubt is never taken for a plain declaration", () => {
  const commands = {
    "import A\n\n": "other",
    "/-- Doc. -/\n@[inline]\nprivate def f : Nat → Nat\n| _ => 0\n": "other",
    "def g := (1 +\n\n": "definition",
    "theorem t : ∑ i in s, i = 0 := by\n-- A step.\n  simp\n": "proof",
    "open Nat in\ntheorem u : p := q\n": "other",
    "mutual\ndef a := b\ndef b := a\nend\n": "other",
    "theorem v : p := q\nhome_made_command x\n": "other",
    "#print axioms t": "proof",
  };
  expect(commandsOf(Object.keys(commands).join("")).map((text) => [text, kindOf(text)])).toEqual(
    Object.entries(commands),
  );
});

test("an edit changes a definition and those that use it, and a comment or a new neighbour changes none", () => {
  const before = "def a := 1\ndef b := a + 1\ndef c := 3\n";
  expect([...changedDefinitions(before, before.replace("1", "2"))]).toEqual(["a", "b"]);
  expect([...changedDefinitions(before, `/-- One. -/\n${before}@[simp] private theorem t : c = 3 := rfl`)]).toEqual([]);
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
