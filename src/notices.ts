/** Passes each line on the first time only. */
export function withoutRepeats(notify: (line: string) => void): (line: string) => void {
  const said = new Set<string>();
  return (line) => {
    if (!said.has(line)) notify(line);
    said.add(line);
  };
}
