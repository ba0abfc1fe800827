/** What a user would do without us: the same model with one shell tool, in a scratch copy of the project. */
import { cpSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { execa } from "execa";
import OpenAI from "openai";
import { shortened } from "../../src/agent/text/markdown.ts";
import { STANDARD_AXIOMS } from "../../src/bundle/texts.ts";

export interface PlainSetting {
  root: string;
  files: string[];
  copy: string;
  model: string;
  baseUrl: string;
  /** Dollars per million tokens: in, out and cached. */
  price: number[];
  budget: number;
}

export interface Usage {
  costUsd: number;
  modelCalls: number;
  inputTokens: number;
  outputTokens: number;
  cachedTokens: number;
}

const COMMAND_MS = 600_000;
const REPLY_MS = 3_600_000;
const OUTPUT_LIMIT = 60_000;

const SHELL: OpenAI.ChatCompletionTool = {
  type: "function",
  function: {
    name: "shell",
    description: "Run a bash command in the project's folder, and get its output.",
    parameters: { type: "object", properties: { command: { type: "string" } }, required: ["command"] },
  },
};

/** The model's commands run with the user's rights, and with no variable but `PATH` and `HOME`. */
export async function runPlainAgent({
  root,
  files,
  copy,
  model,
  baseUrl,
  price,
  budget,
}: PlainSetting): Promise<Usage> {
  cpSync(root, copy, { recursive: true, preserveTimestamps: true });
  const names = files.map((file) => relative(root, file));
  const task = `This is a Lean 4 project, built with \`lake\`. Replace each \`sorry\` in ${names.join(", ")} by a proof. Put your lemmas into the same file, and change no statement, import or other file. Use no axiom and no \`native_decide\`. Reply without a tool call when you are done.`;
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: task }];
  const client = new OpenAI({ baseURL: baseUrl, apiKey: process.env.PROVE_API_KEY ?? "none", timeout: REPLY_MS });
  const used: Usage = { costUsd: 0, modelCalls: 0, inputTokens: 0, outputTokens: 0, cachedTokens: 0 };

  while (used.costUsd < budget) {
    const { choices, usage } = await client.chat.completions.create({ model, messages, tools: [SHELL] });
    count(used, usage!, price);
    const { message } = choices[0]!;
    messages.push(message);
    if (!message.tool_calls?.length) break;
    for (const call of message.tool_calls.filter((one) => one.type === "function"))
      messages.push({ role: "tool", tool_call_id: call.id, content: await shell(call.function.arguments, copy) });
  }
  return used;
}

function count(used: Usage, usage: OpenAI.CompletionUsage, [input = 0, output = 0, cached = input]: number[]): void {
  const cachedTokens = usage.prompt_tokens_details?.cached_tokens ?? 0;
  used.modelCalls++;
  used.inputTokens += usage.prompt_tokens;
  used.outputTokens += usage.completion_tokens;
  used.cachedTokens += cachedTokens;
  used.costUsd +=
    ((usage.prompt_tokens - cachedTokens) * input + cachedTokens * cached + usage.completion_tokens * output) / 1e6;
}

async function shell(args: string, cwd: string): Promise<string> {
  const { command = "" } = JSON.parse(args) as { command?: string };
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const options = {
    cwd,
    env,
    extendEnv: false,
    all: true,
    reject: false,
    timeout: COMMAND_MS,
    stdin: "ignore",
  } as const;
  const { all, exitCode } = await execa("bash", ["-c", command], options);
  return `${shortened(all, OUTPUT_LIMIT)}\nExit status: ${exitCode}`;
}

/** Where the agent's version of a file is. */
export function copyOf(file: string, { root, copy }: PlainSetting): string {
  return join(copy, relative(root, file));
}

/** Our gate would refuse honest notation, so only the axioms are asked for. That is generous to the agent. */
export async function provedIn(file: string, names: string[], setting: PlainSetting): Promise<string[]> {
  const questions = names.map((name) => `#print axioms ${name}`);
  const input = [readFileSync(copyOf(file, setting), "utf8"), ...questions].join("\n");
  const { stdout } = await execa("lake", ["env", "lean", "--stdin"], { cwd: setting.copy, input, reject: false });
  const answers = [...stdout.matchAll(/^'(.+)' (?:does not depend on any axioms|depends on axioms: \[([^\]]*)\])/gm)];
  const isSound = (axioms = ""): boolean =>
    (axioms.match(/[^\s,]+/g) ?? []).every((one) => STANDARD_AXIOMS.includes(one));
  return names.filter((name) => answers.some(([, proved, axioms]) => proved === name && isSound(axioms)));
}
