import { afterAll } from "vitest";
import { Workspace } from "../support/cli.ts";

/** A folder whose store is the one that the first release made in test/dashboard/night.ts. Call it outside the tests. */
export function storedNight(): Workspace {
  const workspace = new Workspace().copy("test/store/fixtures/format-1.db", "runs/prove.db");
  afterAll(() => workspace.remove());
  return workspace;
}
