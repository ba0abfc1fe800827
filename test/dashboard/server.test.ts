import { readFileSync } from "node:fs";
import { get, request as send } from "node:http";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { fill } from "../../bench/dashboard/fill.ts";
import { type Dashboard, serveDashboard } from "../../src/dashboard/server.ts";
import { openDatabase } from "../../src/store/database.ts";
import { storedNight } from "../store/fixture.ts";

const workspace = storedNight();
const dashboard = await serveDashboard(workspace.path("runs/prove.db"), 0);
const { url } = dashboard;
afterAll(() => dashboard.close());

const withToken = { "x-prove-token": dashboard.token };

function request(path: string, { method = "GET", headers = {} } = {}) {
  return fetch(new URL(path, url), { method, headers: { ...withToken, ...headers } });
}

async function json(path: string) {
  return (await (await request(path)).json()) as any;
}

function statusAs(host: string) {
  const headers = { ...withToken, host };
  return new Promise((resolve) => get(url, { headers }, (response) => resolve(response.resume().statusCode)));
}

async function cookieOf({ url, token }: Dashboard) {
  return (await fetch(`${url}?token=${token}`)).headers.get("set-cookie")!.split(";")[0]!;
}

test.each(["", "index.json", "runs/1", "lemmas.json", "lemmas.lean?key=none", "nothing"])(
  "/%s tells nothing without the token",
  async (path) => {
    const address = new URL(path, url);
    const cookie = await cookieOf(dashboard);
    const refusals = [await fetch(address), await fetch(address, { headers: { cookie: `${cookie}x` } })];
    address.searchParams.set("token", dashboard.token.slice(1));
    for (const response of [...refusals, await fetch(address)]) {
      expect([response.status, response.headers.get("set-cookie")]).toEqual([403, null]);
      expect(await response.text()).not.toContain("gauss");
    }
  },
);

test("the token in an address sets a cookie for that dashboard, and neither it nor the page holds the token", async () => {
  const first = await fetch(`${url}lemmas?sort=cost&token=${dashboard.token}`);
  expect(first.status).toBe(200);
  expect(first.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Strict/);
  expect(first.headers.get("set-cookie") + (await first.text())).not.toContain(dashboard.token);

  const other = await serveDashboard(workspace.path("runs/prove.db"), 0);
  onTestFinished(() => other.close());
  const [own, others] = await Promise.all([cookieOf(dashboard), cookieOf(other)]);
  expect((await fetch(`${url}index.json`, { headers: { cookie: `${others}; ${own}` } })).status).toBe(200);
  expect((await fetch(`${url}index.json`, { headers: { cookie: others } })).status).toBe(403);
});

test("it answers only to the names of loopback", async () => {
  expect(new URL(url).hostname).toBe("127.0.0.1");
  for (const host of ["localhost:8000", "127.0.0.1"]) expect(await statusAs(host), host).toBe(200);
  for (const host of ["site.example", "localhost.site.example", "127.0.0.1.example:80"]) {
    expect(await statusAs(host), host).toBe(403);
  }
});

test("reading changes nothing, and lets a page load nothing", async () => {
  const before = readFileSync(workspace.path("runs/prove.db"));
  for (const method of ["POST", "PUT", "DELETE"]) expect((await request("/runs/1", { method })).status).toBe(405);
  const policy = (await request("/")).headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'/);
  expect(policy).not.toMatch(/unsafe|\*/);
  expect(readFileSync(workspace.path("runs/prove.db")).equals(before)).toBe(true);
});

test("a write needs the token, which no page holds, and the dashboard's own Origin and Host", async () => {
  const { origin, port } = new URL(url);
  const [{ id } = { id: 0 }] = workspace.sql<{ id: number }>("SELECT id FROM targets WHERE name = 'Sums.stubborn'");
  const right = { origin, "x-prove-token": dashboard.token };
  const post = (headers: Record<string, string>, body = JSON.stringify({ kind: "pause", targetId: id })) =>
    new Promise((resolve) =>
      send(`${url}steer`, { method: "POST", headers }, (response) => resolve(response.resume().statusCode)).end(body),
    );
  const hold = async () => (await json(`/targets/${id}.json`)).hold;
  const refused: Record<string, string>[] = [
    { origin },
    { origin, cookie: await cookieOf(dashboard) },
    { ...right, "x-prove-token": "0".repeat(dashboard.token.length) },
    { "x-prove-token": dashboard.token },
    { ...right, origin: "http://site.example" },
    { ...right, origin: `http://site.example:${port}`, host: `site.example:${port}` },
  ];
  for (const headers of refused) expect(await post(headers), JSON.stringify(headers)).toBe(403);
  const malformed = [
    "{",
    '{"kind":"pause","targetId":999}',
    `{"kind":"hint","targetId":${id},"text":" "}`,
    '{"kind":"stop","runId":1}',
  ];
  for (const body of malformed) expect(await post(right, body), body).toBe(400);
  expect(await hold()).toBeNull();
  expect([await post(right), await hold()]).toEqual([200, "paused"]);
  expect(await (await request(`/targets/${id}`)).text()).not.toContain(dashboard.token);
});

test.each([
  ["/runs/99", 404],
  ["/runs/1e0", 404],
  ["/runs/1/targets?status=constructor", 404],
  ["/targets/x", 404],
  ["/goals/%E0%A4%A", 404],
  ["/compare?a=1", 404],
  ["/attempts", 404],
  ["/nothing.json", 404],
  ["/lemmas.lean?key=none", 400],
  ["/lemmas?sort=constructor&after=x&q=%25'%22%5C", 200],
])("%s answers %i", async (path, status) => {
  expect((await request(path)).status).toBe(status);
});

test("a page is sent again only when its JSON twin has changed", async () => {
  const headers = { "If-None-Match": (await request("/runs/1")).headers.get("etag")! };
  workspace.sql("UPDATE runs SET model = 'elsewhere' WHERE id = 2");
  expect((await request("/runs/1", { headers })).status).toBe(304);
  workspace.sql("UPDATE runs SET model = 'here' WHERE id = 1");
  expect((await request("/runs/1", { headers })).status).toBe(200);
  expect((await json("/runs/1.json")).run.model).toBe("here");
});

test("a run that has no ending is running until it falls silent", async () => {
  const stateAt = async (age: number) => {
    workspace.sql(
      "UPDATE runs SET stopped = NULL, updated_at = ? WHERE id = 2",
      new Date(Date.now() - age).toISOString(),
    );
    return (await json("/runs/2.json")).run.state;
  };
  expect(await stateAt(-3_600_000)).toBe("running");
  expect(await stateAt(3_600_000)).toBe("killed");
});

test("paging visits every row once, in order", async () => {
  const db = openDatabase(workspace.path("large.db"));
  fill(db, 3);
  const large = await serveDashboard(db.name, 0);
  onTestFinished(() => large.close());
  const lists = {
    "lemmas.json?sort=cost": "SELECT rowid FROM lemmas ORDER BY cost_nanos DESC, rowid DESC",
    "lemmas.json?sort=reuse&order=asc": "SELECT rowid FROM lemmas ORDER BY times_reused, rowid",
    "lemmas.json?sort=name&q=step_1":
      "SELECT lemmas.rowid FROM lemmas JOIN goals ON key = goal_key WHERE instr(name, 'step_1') ORDER BY name",
    "attempts.json?target=5": "SELECT id FROM attempts WHERE target_id = 5 ORDER BY id DESC",
  };
  for (const [path, sql] of Object.entries(lists)) {
    const address = `${large.url}${path}&token=${large.token}`;
    const pages = [await json(address)];
    while (pages.at(-1).next !== null) pages.push(await json(`${address}&after=${pages.at(-1).next}`));
    expect(pages.length, path).toBeGreaterThan(1);
    expect(
      pages.flatMap(({ items }) => items.map(({ id }: { id: number }) => id)),
      path,
    ).toEqual(db.prepare(sql).pluck().all());
  }
});
