import { expect, test, vi } from "vitest";
import { printJson, safe, table } from "../../src/cli/terminal.ts";

const HOSTILE = "a\u001b[2J\u001b]0;title\u0007b\r\u009b1m\u202ec\n\t∀";

test("text cannot drive the terminal", () => {
  expect(safe(HOSTILE)).toBe("abc\n\t∀");
});

test("JSON keeps such text whole, but escaped", () => {
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  printJson({ text: HOSTILE });
  const printed = String(write.mock.calls[0]?.[0]);
  write.mockRestore();
  expect(JSON.parse(printed)).toEqual({ text: HOSTILE });
  expect(safe(printed)).toBe(printed);
});

test("a table keeps each row on one line", () => {
  expect(
    table([
      ["a\nb", "1"],
      ["c", "2"],
    ]),
  ).toBe("a b  1\nc    2");
});
