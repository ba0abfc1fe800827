import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fenced } from "../../src/agent/text/markdown.ts";
import { CODE_LIMIT, readReply, REPLY_LIMIT } from "../../src/agent/text/reply.ts";

const PROOF = "theorem goal : 1 = 1 := by\n  rfl";
const codeOf = (reply: string, draft: string | null = null) => readReply(reply, draft).blocks.at(-1) ?? null;

describe("the code of a reply", () => {
  test.each([
    ["a lean4 fence", `\`\`\`lean4\n${PROOF}\n\`\`\``],
    ["a capital letter and a title", `\`\`\`Lean title="a"\n${PROOF}\n\`\`\``],
    ["no language", `\`\`\`\n${PROOF}\n\`\`\``],
    ["the tag of plain text", fenced(PROOF, "text")],
    ...["tactics", "tactic", "lean-tactic", "proof", "mathlib", "coq", "haskell"].map((tag) => [
      `the tag ${tag}`,
      fenced(PROOF, tag),
    ]),
    [
      "a statement in a block of Lean above its tactics",
      `${fenced("theorem goal : 1 = 1")}\n${fenced(PROOF, "tactics")}`,
    ],
    ["a quotation", fenced(PROOF).replaceAll(/^/gm, "> ")],
    ["code on the line of the fence", `\`\`\`lean ${PROOF}\`\`\``],
    ["tildes", `~~~lean\n${PROOF}\n~~~`],
    ["no closing fence", `\`\`\`lean\n${PROOF}`],
    ["a closing fence on the last line of code", `\`\`\`lean\n${PROOF}\`\`\``],
    ["an opening fence after words", `Here it is: \`\`\`lean\n${PROOF}\n\`\`\``],
    ["a list item", `1. So:\n${fenced(PROOF).replaceAll(/^/gm, "   ")}`],
    ["an earlier draft", `${fenced("theorem goal : 1 = 1 := by\n  simp")}\nBetter:\n${fenced(PROOF)}`],
    ["a later block of output", `${fenced(PROOF)}\n${fenced("no goals", "")}`],
    ["a thought that the template opened", `${fenced("by simp")}\n</think>\n${fenced(PROOF)}`],
    ["a thought with an open fence", `<think>\n\`\`\`lean\nby simp\n</think>${fenced(PROOF)}`],
  ])("is found despite %s", (_, reply) => expect(codeOf(reply)).toBe(PROOF));

  test("is left to Lean to find in the prose when no fence opens it", () => {
    expect(readReply(`${PROOF}\n\`\`\`\nDone.`)).toMatchObject({ blocks: [], prose: `${PROOF}\n\nDone.` });
  });

  test("keeps fences and think tags that stand in its comments", () => {
    const code = `/-- Use:\n\`\`\`\ngoal\n\`\`\`\n-/\n-- <think> "\n${PROOF}`;
    expect(codeOf(`\`\`\`lean\n${code}\n\`\`\`\nDone.`)).toBe(code);
  });

  test.each([
    ["far from the end of the block", `/--\n\`\`\`\ngoal\n\`\`\`\n-/\n${"def a := 1\n".repeat(500)}${PROOF}`],
    ["far from the end of the comment", `/--\n\`\`\`\ngoal\n\`\`\`\n${"Words.\n".repeat(500)}-/\n${PROOF}`],
  ])("keeps a fence in a comment that is %s", (_, code) => {
    expect(codeOf(`\`\`\`lean\n${code}\n\`\`\`\nDone.`)).toBe(code);
    expect(readReply(`\`\`\`lean\n${code}`)).toMatchObject({ blocks: [code], unclosed: true });
  });

  test.each(["", "I cannot prove this.", `<think>${fenced(PROOF)}`, fenced("print(1)", "python")])(
    "is missing from %j",
    (reply) => expect(codeOf(reply)).toBeNull(),
  );

  test.each([
    ["comments that never end", "```lean\n/-\n```\n".repeat(20_000)],
    ["a line of backticks", `\`\`\`lean\n${"`".repeat(150_000)}x\`\`\``],
    ["one long name", fenced(`theorem ${"a".repeat(150_000)}.b`)],
  ])("is still read from %s", (_, reply) => expect(codeOf(reply)).not.toBeNull());

  test("is refused past the limits", () => {
    expect(readReply("x".repeat(REPLY_LIMIT + 1)).fault).toContain("2,000,000");
    expect(readReply(fenced("x".repeat(CODE_LIMIT + 1))).fault).toContain("200,000");
  });
});

describe("edits", () => {
  const edit = (from: string, to: string) => `<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE`;

  test("apply to the last text, inside a fence or not", () => {
    expect(codeOf(edit("  rfl", "  simp $&"), PROOF)).toBe("theorem goal : 1 = 1 := by\n  simp $&");
    expect(codeOf(fenced(`${edit("rfl", "omega")}\n${edit("1 = 1", "2 = 2")}`), PROOF)).toBe(
      "theorem goal : 2 = 2 := by\n  omega",
    );
  });

  test("are refused as a whole unless each fits once", () => {
    expect(readReply(edit("1", "2"), PROOF).fault).toContain("more than once");
    expect(readReply(edit("omega", "simp"), PROOF).fault).toContain("does not occur");
    expect(readReply(edit("rfl", "simp")).fault).toContain("no earlier text");
  });
});

test("questions and a lesson are read beside the code", () => {
  const reply = `**Lesson:** avoid simp\n${fenced("search dvd gcd -- why\nrun rm\nreduce 1 + 1", "ask")}\n${fenced(PROOF)}`;
  expect(readReply(reply)).toMatchObject({
    blocks: [PROOF],
    lesson: "avoid simp",
    questions: [
      { kind: "search", text: "dvd gcd" },
      { kind: "reduce", text: "1 + 1" },
    ],
  });
});

describe("properties", () => {
  const seeded = { seed: 7, numRuns: 300 };
  const words = (pieces: string[], joint: string) => fc.array(fc.constantFrom(...pieces)).map((all) => all.join(joint));
  const code = words(
    ["  simp", "  exact ⟨x, h⟩", "", "-- ```", "/- <think> -/", '  exact "/-"', "/-\n```\n-/", "  · 𝔽"],
    "\n",
  ).map((body) => `theorem goal : P := by\n${body}\n  done`);
  const prose = words(["Hence", "`x`", "\n", "a ~ b", "/-", "# Proof", "sorry"], " ");
  const noise = words(
    ["```", "```lean", "~~~", "\n", "\r", "<think>", "</think>", "/-", "-/", "x", "<<<<<<< SEARCH\n", "=======\n"],
    "",
  );

  test("the last block comes back byte for byte, whatever the prose, the thoughts and the line ends", () => {
    const property = fc.property(code, prose, prose, noise, fc.boolean(), (wanted, before, after, thought, crlf) => {
      const reply = `<think>${thought.replaceAll("</think>", "")}</think>${before}\n${fenced(wanted)}\n${after}`;
      expect(codeOf(crlf ? reply.replaceAll("\n", "\r\n") : reply)).toBe(wanted);
    });
    fc.assert(property, seeded);
  });

  test("a draft inside a thought is never the answer", () => {
    const property = fc.property(code, prose, fc.boolean(), (draft, after, closed) => {
      expect(codeOf(`<think>\n${fenced(draft)}\n${closed ? "</think>" : ""}${after}`)).toBeNull();
    });
    fc.assert(property, seeded);
  });

  test("any text gives only code made of its own lines", () => {
    const property = fc.property(fc.oneof(noise, fc.string({ unit: "binary" })), (reply) => {
      for (const line of readReply(reply).blocks.flatMap((block) => block.split("\n"))) expect(reply).toContain(line);
    });
    fc.assert(property, seeded);
  });
});
