/** Small values as Lean text, for when Lean cannot be asked to search for them. */

const NUMERALS = Array.from({ length: 16 }, (_, n) => String(n));

/** By the printed type. Empty where none are known. */
export function smallValues(type: string): string[] {
  if (type === "Prop") return ["True", "False"];
  if (type === "Bool") return ["false", "true"];
  if (type === "Nat" || type === "ℕ") return NUMERALS;
  if (["Int", "ℤ", "Rat", "ℚ", "ℝ"].includes(type)) return NUMERALS.flatMap((n) => (n === "0" ? n : [n, `(-${n})`]));
  const [a, b] = type.startsWith("List ") ? smallValues(type.slice("List ".length)) : [];
  return a && b ? ["[]", `[${a}]`, `[${b}]`, `[${a}, ${b}]`, `[${b}, ${a}]`, `[${a}, ${a}]`] : [];
}

function* withIndexSum(choices: string[][], sum: number): Generator<string[]> {
  const [first, ...others] = choices;
  if (!first) return yield* sum === 0 ? [[]] : [];
  for (const [index, value] of first.slice(0, sum + 1).entries()) {
    for (const rest of withIndexSum(others, sum - index)) yield [value, ...rest];
  }
}

/** The first `limit` ways to pick one of each, those of early choices first. */
export function tuples(choices: string[][], limit: number): string[][] {
  const found: string[][] = [];
  for (let sum = 0; sum < limit && found.length < limit; sum++) found.push(...withIndexSum(choices, sum));
  return found.slice(0, limit);
}
