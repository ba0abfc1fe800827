import { basename } from "node:path";
import { expect, test } from "vitest";
import { resolveSettings } from "../../src/config/settings.ts";
import { narrow } from "../../src/run/narrow.ts";
import { countTags } from "../../src/run/tags.ts";
import { openDatabase } from "../../src/store/database.ts";
import { workspace } from "../support/system.ts";

const FILES = {
  tagged: "@[category research\n  open, AMS 5] theorem N.first : True := sorry",
  plain: "theorem second : True := sorry",
  unnamed: "instance : Nonempty ℕ := sorry",
  unreadable: "\0",
};

test.each([
  [{ tagged: "research open" }, ["tagged"]],
  [{ tagged: ["textbook", "AMS 5, open"] }, ["tagged"]],
  [{ tagged: "AMS 5, textbook" }, []],
  [{ theorem: ["M.N.first", "second"] }, ["tagged", "plain"]],
  [{ theorem: "second", tagged: "open" }, ["plain"]],
  [{ theorem: "instNonemptyNat" }, ["unnamed"]],
  [{ theorem: "*Nat" }, ["unnamed"]],
  [{ theorem: "command@1" }, ["tagged", "plain", "unnamed"]],
])("%j leaves %j, and what cannot be read", (flags, left) => {
  const space = workspace(FILES);
  const paths = Object.keys(FILES).map((name) => space.path(name));
  const kept = narrow(paths, resolveSettings(flags), openDatabase(":memory:"));
  expect(kept.map((path) => basename(path))).toEqual([...left, "unreadable"]);
});

test("a comma in a string, a bracket or a comment starts no tag", () => {
  const attributes = '@[proof at "a, b", -- one, two\n aesop safe (rule_sets := [A, B]), AMS  5 11]';
  const tags = countTags([{ attributes, status: "open" }]).map(({ tag }) => tag);
  expect(tags).toEqual(["aesop safe", "AMS 5 11", "proof at"]);
});
