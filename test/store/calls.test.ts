import { expect, test } from "vitest";
import type { Message } from "../../src/model/model.ts";
import { transcriptOf, unreadReplies } from "../../src/store/calls.ts";
import { Rig, user } from "../model/rig.ts";

test("a long conversation takes linear space, and is read back whole", async () => {
  const rig = await Rig.start(({ index }) => `reply ${index} ${"x".repeat(1000)}`);
  const messages: Message[] = [{ role: "system", content: "Be right." }];
  for (let turn = 0; turn < 30; turn++) {
    messages.push(user(`error ${turn}`));
    messages.push(((await rig.ask({ messages })) as { message: Message }).message);
  }
  expect(transcriptOf(rig.db, 30)).toEqual({ prompt: messages.slice(0, -1), reply: messages.at(-1) });
  const stored = rig.db.prepare("SELECT sum(length(prompt) + length(reply)) FROM transcripts").pluck().get();
  expect(stored).toBeLessThan(2.1 * JSON.stringify(messages).length);
});

test("a reply is unused until an attempt cites it", async () => {
  const rig = await Rig.start(({ index }) => `reply ${index}`);
  await rig.ask();
  await rig.ask();
  rig.db.pragma("foreign_keys = OFF");
  rig.db
    .exec(`INSERT INTO attempts (run_id, target_id, goal_key, call_id, role, step, verdict, text, seconds, created_at)
               VALUES (1, 1, 'k', 1, 'proposer', 'direct', 'rejected', '', 0, '')`);
  expect(unreadReplies(rig.db, "k")).toMatchObject([{ callId: 2, message: { content: "reply 1" }, truncated: false }]);
  expect(await rig.resume().sayAtOnce(2)).toEqual(["reply 0", "reply 1"]);
});
