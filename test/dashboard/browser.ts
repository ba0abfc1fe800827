import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = process.env.PROVE_CHROMIUM || onPath.find((path) => existsSync(path));

const ADVICE = "Put chromium on PATH, or set PROVE_CHROMIUM to the path of a Chromium or a Chrome.";

/** A user may have no browser. CI must. */
export const noBrowser = !executablePath && !process.env.CI;
if (noBrowser) console.warn(`The dashboard's browser tests are skipped. ${ADVICE}`);

export function launchBrowser() {
  if (!executablePath) throw new Error(`CI is set, and there is no browser. ${ADVICE}`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
