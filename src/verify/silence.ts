/** The last resort against a linter: switching it off for the one declaration that it objects to. */
import type { Complaint, Edit } from "../lean/protocol.ts";

/**
 * `edits` with a `set_option … false in` above each command that has a complaint. A mere warning counts only in our own
 * text, and only if `warnings` is set. `solution` is the text that `edits` gave, which the complaints are about.
 */
export function silenced(solution: string, edits: Edit[], complaints: Complaint[], warnings: boolean): Edit[] {
  let shift = 0;
  const placed = edits.map((edit) => {
    const start = edit.start + shift;
    const text = Buffer.from(edit.text);
    shift += text.length - (edit.end - edit.start);
    return { edit, start, end: start + text.length, text };
  });
  const holderOf = (offset: number): (typeof placed)[number] | undefined =>
    placed.find(({ start, end }) => start <= offset && offset < end);

  const bytes = Buffer.from(solution);
  const lines = new Map<number, Set<string>>();
  for (const { option, command, offset, isError } of complaints) {
    if (!isError && !(warnings && holderOf(offset))) continue;
    const before = bytes.toString("utf8", bytes.lastIndexOf("\n", command) + 1, command);
    const line = `set_option ${option} false in${before.trim() === "" ? `\n${before}` : " "}`;
    lines.set(command, (lines.get(command) ?? new Set()).add(line));
  }
  if (lines.size === 0) return edits;

  // From the last on, so that the offsets before it still hold.
  for (const [command, options] of [...lines].toSorted(([a], [b]) => b - a)) {
    const text = Buffer.from([...options].join(""));
    const holder = holderOf(command);
    if (holder) {
      const at = command - holder.start;
      holder.text = Buffer.concat([holder.text.subarray(0, at), text, holder.text.subarray(at)]);
    } else {
      // The command is the user's, and the next edit is its proof.
      const index = placed.findIndex(({ start }) => start > command);
      const next = placed[index]!;
      const start = next.edit.start - (next.start - command);
      placed.splice(index, 0, { edit: { ...next.edit, start, end: start }, start: command, end: command, text });
    }
  }
  return placed.map(({ edit, text }) => ({ ...edit, text: text.toString() }));
}
