/** The dashboard's one write: a command to a run. */
import type { Context } from "hono";
import { z } from "zod";
import { UsageError } from "../errors.ts";
import { steer, type SteerRequest } from "../run/steer.ts";
import { type Database, readDatabase } from "../store/database.ts";
import { findGoal } from "../store/read/goals.ts";
import { findTarget } from "../store/read/targets.ts";
import { showsToken } from "./token.ts";

const id = z.coerce.number().int();
const goal = { targetId: id, goalKey: z.string().optional() };

/** The fields of the forms in `parts/controls.ts`. */
const FORM = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["hint", "plan"]), ...goal, text: z.string() }),
  z.object({ kind: z.enum(["pause", "resume", "drop"]), ...goal }),
  z.object({ kind: z.literal("budget"), runId: id, usd: z.string().trim().min(1).transform(Number) }),
  z.object({ kind: z.literal("stop"), runId: id }),
]);

/** The cookie is not enough for a write, since servers on other ports are sent it too. */
export async function handleSteering(c: Context, path: string, token: string): Promise<Response> {
  if (c.req.header("Origin") !== `http://${c.req.header("Host")}`) {
    return c.json({ error: "Only the dashboard's own pages may steer a run." }, 403);
  }
  if (!showsToken(c, token)) {
    return c.json(
      { error: "To steer, open the address that the dashboard printed when it started, with its token." },
      403,
    );
  }
  try {
    const form = FORM.safeParse(await c.req.json().catch(() => null));
    if (!form.success) throw new UsageError(`This is no command: ${z.prettifyError(form.error)}`);
    return c.json({
      message: steer(
        path,
        readDatabase(path, (db) => requestOf(db, form.data)),
      ),
    });
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return c.json({ error: error.message }, 400);
  }
}

function requestOf(db: Database, form: z.output<typeof FORM>): SteerRequest {
  if (!("targetId" in form)) return form;
  const { targetId, goalKey = null } = form;
  const name = (goalKey === null ? findTarget(db, targetId) : findGoal(db, goalKey))?.name;
  if (name === undefined) throw new UsageError("The store holds no such target or lemma.");
  return { ...form, goal: { kind: goalKey === null ? "target" : "lemma", name, targetId, goalKey } };
}
