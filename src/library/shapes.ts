/** The form of a statement. */
import type { Shape } from "./protocol.ts";

const ORDERS = new Set(["LE.le", "LT.lt", "HasSubset.Subset", "HasSSubset.SSubset", "Dvd.dvd"]);

/** Empty for a variable. */
export function headOf(shape: Shape): string {
  return typeof shape === "number" ? "" : shape[0];
}

export function argumentsOf(shape: Shape): Shape[] {
  return typeof shape === "number" ? [] : (shape.slice(1) as Shape[]);
}

/** Its operations and variables, each operation before its arguments. */
function symbolsOf(shape: Shape): string[] {
  return String(shape).split(",");
}

/** Without numbers. */
export function operationsOf(shape: Shape): string[] {
  return [...new Set(symbolsOf(shape))].filter((symbol) => !/^\d+$/.test(symbol));
}

export function split(statement: Shape): { hypotheses: Shape[]; conclusion: Shape } {
  if (headOf(statement) !== "implies") return { hypotheses: [], conclusion: statement };
  const [first, rest] = argumentsOf(statement);
  const { hypotheses, conclusion } = split(rest!);
  return { hypotheses: [first!, ...hypotheses], conclusion };
}

/** What names call a statement of this form, whether or not its own name does. */
export function traitsOf(statement: Shape): string[] {
  const { hypotheses, conclusion } = split(statement);
  if (headOf(conclusion) === "Not") return traitsOf(argumentsOf(conclusion)[0]!).filter((trait) => trait === "self");
  const [left, right] = argumentsOf(conclusion);
  if (left === undefined || right === undefined) return [];
  const relation = headOf(conclusion);
  const isEquation = relation === "Eq" || relation === "Iff";
  const isAlike = headOf(left) !== "" && headOf(left) === headOf(right);
  const eitherWay = (test: (from: Shape, to: Shape) => boolean): boolean => test(left, right) || test(right, left);
  const [before, after] = [symbolsOf(left), symbolsOf(right)];
  const traits = {
    self: eitherWay(holds),
    comm: isEquation && isAlike && String(before.toSorted()) === String(after.toSorted()),
    distrib: isEquation && eitherWay(passesUnder),
    invariant: isEquation && isAlike && before.length !== after.length,
    mono: ORDERS.has(relation) && isAlike,
    cancel: eitherWay(strips) || hypotheses.some((hypothesis) => strips(hypothesis, conclusion)),
  };
  return Object.entries(traits).flatMap(([trait, isTrue]) => (isTrue ? trait : []));
}

/** As `a * b / b` holds `a`. A number does not count. */
function holds(whole: Shape, part: Shape): boolean {
  const isConstant = typeof part !== "number" && part.length === 1;
  return !isConstant && `,${String(whole)},`.includes(`,${String(part)},`);
}

/** As `f` does from `f (a + b)` to `f a + f b`. */
function passesUnder(from: Shape, to: Shape): boolean {
  const isCompound = argumentsOf(from).some((one) => argumentsOf(one).length > 0);
  return isCompound && headOf(from) !== headOf(to) && argumentsOf(to).some((one) => headOf(one) === headOf(from));
}

/** As from `a + c ≤ b + c` to `a ≤ b`. */
function strips(from: Shape, to: Shape): boolean {
  const sides = argumentsOf(to);
  const outer = argumentsOf(from);
  const isBelow = (side: Shape, index: number): boolean => argumentsOf(outer[index] ?? 0).includes(side);
  return headOf(from) === headOf(to) && sides.length === 2 && sides.every(isBelow);
}
