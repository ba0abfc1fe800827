import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { markedFrames } from "../../src/lean/pool/frames.ts";

const MARK = "7f3a-mark ";
const frame = (body: string) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;

test("passes on exactly the marked frames, however the bytes are cut", async () => {
  const unicode = fc.string({ unit: "grapheme" });
  const stray = fc.oneof(unicode, unicode.map(frame), fc.constant(MARK.slice(0, -1)));
  const body = fc.oneof(unicode, fc.constant(MARK + frame("inner"))).map((value) => JSON.stringify(value));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(stray, body)),
    fc.integer({ min: 1, max: 200 }),
    async (pairs, size) => {
      const bytes = Buffer.from(pairs.map(([before, message]) => before + MARK + frame(message)).join(""));
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const passed = await text(Readable.from(chunks).pipe(markedFrames(MARK, () => {})));
      expect(passed).toBe(pairs.map(([, message]) => frame(message)).join(""));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
