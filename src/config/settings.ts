import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, resolve } from "node:path";
import type { z } from "zod";
import { shellWord } from "../format.ts";
import type { EndpointSettings } from "../model/settings.ts";
import { type Config, nearestConfig, readConfig } from "./config.ts";
import type { Flags } from "./flags.ts";
import { FLAGS } from "./schema.ts";
import { validate } from "./validate.ts";

type Given = z.output<typeof FLAGS>;

const VARIABLES = {
  model: "PROVE_MODEL",
  baseUrl: "OPENAI_BASE_URL",
  pricesUrl: "PROVE_PRICES_URL",
  checker: "PROVE_CHECKER",
};

const DEFAULTS = {
  strategy: "evolve",
  auto: true,
  tidy: true,
  allowNative: false,
  checker: "auto",
  theorem: [],
  tagged: [],
  hint: [],
  planOnly: false,
  inPlace: false,
  db: "runs/prove.db",
  out: "runs/solved",
} satisfies Given;

export type Settings = Config &
  Given &
  Required<Pick<Given, keyof typeof DEFAULTS>> & {
    /** The folder of prove.toml, or else the working folder. */
    root: string;
    configFile: string | null;
  };

/** A flag beats the environment, which beats the nearest prove.toml. `db` and `out` come back absolute. */
export function resolveSettings(flags: Flags): Settings {
  const typed = validate(FLAGS, flags, (key) => `--${key}`);
  const given = { ...readEnvironment(), ...anchored(typed, process.cwd()) };
  const file = nearestConfig(process.cwd());
  const root = file ? dirname(file) : process.cwd();
  const config = file ? yielding(withAgents(readConfig(file), root, typed), given) : {};
  const chosen = { ...DEFAULTS, ...config, ...given };
  const path = (key: "db" | "out"): string =>
    resolve(given[key] ? process.cwd() : root, chosen[key].replace(/^~(?=\/)/, homedir));
  return { ...chosen, root, configFile: file, db: path("db"), out: path("out") };
}

/** A target's own working time, in seconds. */
export function timeoutOf({ timeout }: Settings, withModel: boolean): number {
  return timeout ?? (withModel ? Infinity : 20);
}

function readEnvironment(): Given {
  const settings = Object.entries(VARIABLES).map(([option, variable]) =>
    validate(FLAGS, { [option]: process.env[variable] || undefined }, () => variable),
  );
  return Object.assign({}, ...settings);
}

/** `--model` sets the file's agents aside. A model from the environment does not, since that would start to spend. */
function withAgents(config: Config, root: string, { model }: Given): Config {
  const own = <T extends EndpointSettings>(settings: T): Partial<T> =>
    model ? without(settings, ["agent"]) : anchored(settings, root);
  const roles = Object.entries(config.roles ?? {}).map(([name, role]) => [name, own(role)]);
  return { ...own(config), roles: Object.fromEntries(roles) };
}

/** An agent starts in an empty folder, so the words of its command that name files in `folder` become absolute. */
function anchored<T extends { agent?: string | undefined }>(settings: T, folder: string): T {
  const agent = settings.agent?.replace(/(?:'[^']*'|"[^"]*"|\S)+/g, (word) => {
    const path = word.replace(/^(["'])(.*)\1$/, "$2");
    const isFile = /[./]/.test(path) && !isAbsolute(path) && !/^\.+$/.test(path) && existsSync(resolve(folder, path));
    return isFile ? shellWord(resolve(folder, path)) : word;
  });
  return agent ? { ...settings, agent } : settings;
}

/** Takes out of `config` what `given` beats, with all that was written for it: a model's price, an endpoint's key. */
function yielding(config: Config, given: Given): Config {
  const replaces = (key: "model" | "baseUrl"): boolean =>
    given[key] !== undefined && config[key] !== undefined && given[key] !== config[key];
  const role = (own: EndpointSettings): EndpointSettings =>
    given.model && own.model && !own.agent && own.model !== given.model
      ? {}
      : without(own, [given.price && "price", given.effort && "effort", given.maxTokens && "maxTokens"]);
  return {
    ...without(config, [replaces("model") && "price", ...(replaces("baseUrl") ? ["keyVariable", "provider"] : [])]),
    roles: Object.fromEntries(Object.entries(config.roles ?? {}).map(([name, own]) => [name, role(own)])),
  };
}

function without<T extends object>(settings: T, keys: unknown[]): Partial<T> {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !keys.includes(key))) as Partial<T>;
}
