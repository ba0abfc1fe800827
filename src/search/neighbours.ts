/** How long a target waits for the other targets that its proof rests on. With no time limit, they may never end. */
import { worthAt } from "./policy/chance.ts";
import { waitsForNeighbours } from "./target/effort.ts";
import { bestProof, subjectOf, unproved } from "./target/goals.ts";
import type { Search, TargetSearch } from "./target/state.ts";

/** Those whose own next episode promises more than that of a target which they wait for, with all that it would settle. */
export function waitingInVain({ targets, options }: Search): TargetSearch[] {
  const waiting = [...targets].filter(({ root, avoid }) => root && avoid.size > 0 && waitsForNeighbours(root));
  if (waiting.every(({ waitsInVain }) => waitsInVain)) return [];

  const named = new Map([...targets].map((one) => [`${one.task.location} ${one.task.target.name}`, one]));
  const waiters = new Map<TargetSearch, TargetSearch[]>();
  for (const target of waiting) {
    const files = [target.task.location, ...target.task.environment.importedFiles];
    for (const name of unproved(target, bestProof(subjectOf(target.root!))!.assumes)) {
      const [awaited] = files.flatMap((file) => named.get(`${file} ${name}`) ?? []);
      if (awaited?.group) waiters.set(awaited, [...(waiters.get(awaited) ?? []), target]);
    }
  }

  const worthOf = ({ group }: TargetSearch): number => worthAt(group!.chance, group!.depth, options.turns);
  return [...waiters].flatMap(([awaited, all]) =>
    all.filter((one) => !one.waitsInVain && worthOf(one) > worthOf(awaited) * (1 + all.length)),
  );
}
