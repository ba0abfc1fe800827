/** The command that a run was started with, whether it was typed or called. */
import { digestOf } from "../digest.ts";
import { shellWord } from "../format.ts";
import type { Flags } from "./flags.ts";
import { kebabCase } from "./validate.ts";

/** These say how the work gets done and not what it is, so they may differ when a run is resumed. */
const INCIDENTAL = ["baseUrl", "checker", "concurrency", "db", "jobs", "redis"];

export function signatureOf(patterns: string[], flags: Flags): string {
  const essential = Object.entries(flags).filter(([key, value]) => value !== undefined && !INCIDENTAL.includes(key));
  return digestOf([process.cwd(), patterns.toSorted(), essential.toSorted(([a], [b]) => (a < b ? -1 : 1))]);
}

/** For a shell, without secrets. */
export function commandLine(patterns: string[], flags: Flags): string {
  const words = Object.entries(flags).flatMap(([key, value]: [string, Flags[keyof Flags]]) => {
    const flag = `--${kebabCase(key)}`;
    if (key === "auto") return value === false ? ["--no-auto"] : [];
    if (value === undefined || typeof value === "boolean") return value ? [flag] : [];
    if (key === "baseUrl" || key === "redis") return [flag, withoutSecrets(String(value))];
    return (key === "price" ? [value] : [value].flat()).flatMap((one) => [flag, String(one)]);
  });
  return ["prove", ...patterns, ...words].map(shellWord).join(" ");
}

function withoutSecrets(address: string): string {
  const { protocol, host, pathname } = new URL(address);
  return `${protocol}//${host}${pathname}`;
}
