/** The flags that several commands share. Their values are checked by `resolveSettings`. */
import { Option } from "commander";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Text that is no number stays text, so that the error can show it. */
export function numeric(text: string): number | string {
  return /^-?\$?\d*\.?\d+(e-?\d+)?$/.test(text) ? Number(text.replace("$", "")) : text;
}

export function dbOption(): Option {
  return new Option("--db <file>", "the store (default: runs/prove.db)");
}

export function jsonOption(): Option {
  return new Option("--json", "print one JSON document on stdout");
}

export function checkerOption(): Option {
  return new Option("--checker <name>", "auto, or core for no optional Lean modules (PROVE_CHECKER)");
}

export function jobsOption(): Option {
  return new Option("--jobs <n>", "Lean workers (default: by cores and memory)").argParser(numeric);
}

export function theoremOption(description: string): Option {
  return new Option("--theorem <name>", `${description}; repeatable; * matches any text`).argParser(collect);
}

export function allowNativeOption(): Option {
  return new Option("--allow-native", "admit native_decide and its kin, which trust Lean's compiler");
}

export function modelOptions(): Option[] {
  return [
    new Option("--model <name>", "the model for every role (PROVE_MODEL); without one, nothing is spent"),
    new Option("--agent <command>", "your coding agent as the model, over the Agent Client Protocol; unpriced"),
    new Option("--base-url <url>", "an OpenAI-compatible endpoint (OPENAI_BASE_URL; key in OPENAI_API_KEY)"),
    new Option("--price <in,out[,cached]>", "dollars per million tokens (default: the price table)"),
    new Option("--prices-url <url>", "where the price table is refreshed from, or off (PROVE_PRICES_URL)"),
  ];
}
