/** A file may be edited during a run. No more is spent on what it no longer says. */
import { Effort } from "../target/state.ts";
import { keyOf } from "../target/target.ts";
import type { Stage } from "./stage.ts";

export const stillCurrent: Stage = {
  name: "stillCurrent",
  step: "cache",
  effort: Effort.cache,
  immediate: true,
  isDue: (local) => {
    const { root, halted, search, task, currentSource } = local.target;
    return local === root && !halted && search.verifier.sourceOf(task) !== currentSource;
  },
  async run({ target, goal }) {
    const { search, task, workbench } = target;
    const source = search.verifier.sourceOf(task);
    const opened = source && (await workbench.toolbox.checker.request("open", { source, target: task.target.name }));
    if (opened?.ok === false) target.halted ??= { kind: "unopened", why: opened.message };
    else if (opened && keyOf(task, opened.result.goal) === goal.key) target.currentSource = source;
    else target.halted ??= { kind: "outdated" };
  },
};
