/** What a user can set, as a flag, a library option, an environment variable or a key of prove.toml. */
import { z } from "zod";
import { modelSettings } from "../model/settings.ts";
import { searchTable, STRATEGIES } from "./search.ts";

const UNITS: Record<string, number> = { s: 1, m: 60, h: 3600 };
/** Timers overflow a little above this. */
const MAX_SECONDS = 24 * 24 * 3600;
const TIME = "expected a time of up to 24 days, such as 90, 90s, 10m, 8h or 1h30m";

function secondsOf(time: string | number): number {
  const parts = [...String(time).matchAll(/(\d*\.?\d+)([smh]|$)/g)];
  if (parts.map(([part]) => part).join("") !== String(time)) return NaN;
  return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNITS[unit] ?? 1), 0);
}

const time = z
  .custom<string | number>((value) => {
    const seconds = typeof value === "string" || typeof value === "number" ? secondsOf(value) : NaN;
    return seconds > 0 && seconds <= MAX_SECONDS;
  }, TIME)
  .transform(secondsOf);

const text = z.string().min(1, "expected some text");
const texts = z.union([text.transform((one) => [one]), z.array(text)], "expected some text");

const lasting = {
  timeout: time,
  deadline: time,
  tagged: texts,
  strategy: z.enum(STRATEGIES),
  auto: z.boolean(),
  tidy: z.boolean(),
  allowNative: z.boolean(),
  jobs: z.int().min(1).max(1024),
  checker: z.enum(["auto", "core"]),
  redis: z.url({ protocol: /^rediss?$/, error: "expected an address that starts with redis:// or rediss://" }),
  db: text,
  out: text,
  lemmas: z
    .string()
    .regex(
      /^[\p{L}_][\p{L}\p{N}_]*(\.[\p{L}_][\p{L}\p{N}_]*)*$/u,
      "expected the name of a module, such as MyProject.Lemmas",
    ),
};

export const CONFIG = modelSettings.extend({ ...lasting, search: searchTable }).partial();

export const FLAGS = modelSettings
  .omit({ keyVariable: true, provider: true, parameters: true, roles: true, stall: true })
  .extend({ ...lasting, theorem: texts, hint: texts, plan: text, planOnly: z.boolean(), inPlace: z.boolean() })
  .partial();
