/** From 0 to 1: the share of pairs of neighbouring words and symbols that two texts have in common. */
export function similarity(a: string, b: string): number {
  const [first, second] = [pairsOf(a), pairsOf(b)];
  const shared = [...first].filter((pair) => second.has(pair)).length;
  return shared / Math.max(1, first.size + second.size - shared);
}

function pairsOf(text: string): Set<string> {
  const tokens = text.match(/[\p{L}\p{N}_.']+|\S/gu) ?? [];
  return new Set(tokens.map((token, index) => `${tokens[index - 1] ?? ""} ${token}`));
}
