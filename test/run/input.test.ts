import fc from "fast-check";
import { afterAll, describe, expect, test } from "vitest";
import { MAX_FILE_BYTES } from "../../src/files/disk.ts";
import { applyEdits, decode, readInput } from "../../src/files/input.ts";
import { Workspace } from "../support/cli.ts";
import { plainLean } from "../support/lean.ts";

const workspace = new Workspace();
afterAll(() => workspace.remove());

const BOM = Buffer.from("\ufeff");
const latin1 = (text: string) => Buffer.from(text, "latin1");

/** A piece of a file, and what Lean reads there. */
const piece = fc.oneof(
  fc
    .constantFrom("a", " ", "sorry", "∀", "𝔽", "é", "\ufffd", "\n", "\rx")
    .map((text) => ({ bytes: Buffer.from(text), text })),
  fc.constant({ bytes: latin1("\r\n"), text: "\n" }),
  fc
    .constantFrom("\xe9", "\xff", "\xe2\x82", "\xc0\x80", "\xed\xa0\x80")
    .map((raw) => ({ bytes: latin1(raw), text: "\ufffd" })),
);
const replacement = fc.option(fc.constantFrom("", "by\n  omega", "⟨1, rfl⟩", "\n\n"), { freq: 2 });

describe("splicing into the user's bytes", () => {
  test("changes the edited text, and not one byte beside it", () => {
    const parts = fc.array(fc.record({ pieces: fc.array(piece, { minLength: 1, maxLength: 4 }), replacement }));
    const property = fc.property(fc.boolean(), parts, (bom, parts) => {
      const head = bom ? [BOM] : [];
      const regions = parts.map(({ pieces, replacement }) => ({
        bytes: Buffer.concat(pieces.map(({ bytes }) => bytes)),
        text: pieces.map(({ text }) => text).join(""),
        replacement,
      }));
      const bytes = Buffer.concat([...head, ...regions.map((region) => region.bytes)]);
      expect(decode(bytes)).toBe(regions.map(({ text }) => text).join(""));

      let end = 0;
      const edits = regions.flatMap(({ text, replacement }) => {
        const start = end;
        end += Buffer.byteLength(text);
        return replacement === null ? [] : [{ start, end, text: replacement, target: "t" }];
      });
      const solved = applyEdits(bytes, edits);
      expect(decode(solved)).toBe(regions.map(({ text, replacement }) => replacement ?? text).join(""));

      const exactly = (kept: Buffer) => kept.toString("hex");
      const inserted = (text: string) =>
        text
          .split("\n")
          .map((line) => exactly(Buffer.from(line)))
          .join("(0d)?0a");
      const shape = regions.map(({ bytes, replacement }) =>
        replacement === null ? exactly(bytes) : inserted(replacement),
      );
      expect(solved.toString("hex")).toMatch(new RegExp(`^${head.map(exactly).join("")}${shape.join("")}$`));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("ends new lines as the line that they are put into", () => {
    const edits = [0, 2, 4].map((start) => ({ start, end: start + 1, text: "x\ny", target: "t" }));
    expect(applyEdits(latin1("a\nb\r\nc"), edits).toString()).toBe("x\ny\nx\r\ny\r\nx\r\ny");
  });
});

test("invalid UTF-8 is read exactly as Lean reads it", async () => {
  const raw = latin1("a\xe9b\xe2\x82c\x80\x80d\xc0\x80e\xed\xa0\x80f\xf4\x90\x80\x80g\xc3\xa9\xa9\xff\xffh");
  workspace.write("bytes.lean", Buffer.concat([latin1('#eval "'), raw, Buffer.from('".toList.map (·.toNat)')]));
  const { output } = await plainLean(workspace.path("bytes.lean"));
  expect(JSON.parse(output)).toEqual(Array.from(decode(raw), (character) => character.codePointAt(0)));
});

test.each([
  ["UTF-16", Buffer.from("\ufefftheorem", "utf16le"), /save it as UTF-8/],
  ["UTF-16 with no mark", Buffer.from("theorem", "utf16le"), /save it as UTF-8/],
  ["lone carriage returns", latin1("a\rb\r"), /LF or CRLF/],
  ["doubled carriage returns", latin1("a\nb\r\r\n"), /two carriage returns at the end of line 2/],
  ["more than the limit", Buffer.alloc(MAX_FILE_BYTES + 1, " "), /limit of 16 MiB/],
])("a file of %s is refused with the cause", (_, bytes, cause) => {
  workspace.write("bad.lean", bytes);
  expect(() => readInput(workspace.path("bad.lean"))).toThrow(cause);
});
