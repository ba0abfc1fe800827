import { BaseSequencer, type TestSpecification } from "vitest/node";

/** The files that take longest, the longest last. Their text is short, which is all that Vitest knows on a first run. */
const LONG = ["auto/", "cluster/command", "e2e/", "lean/files", "lean/soundness", "setup/"];

/** Starts those first, so that no core idles at the end. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => LONG.findIndex((name) => moduleId.includes(`/test/${name}`));
    return (await super.sort(files)).toSorted((a, b) => rank(b) - rank(a));
  }
}
