import { afterAll } from "vitest";
import { Workspace } from "../support/cli.ts";

/** A folder whose store is the one that an earlier release made in test/dashboard/night.ts. Call it outside the tests. */
export function storedNight(format = 1): Workspace {
  const workspace = new Workspace().copy(`test/store/fixtures/format-${format}.db`, "runs/prove.db");
  afterAll(() => workspace.remove());
  return workspace;
}
