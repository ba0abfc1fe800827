/** Mends the tool calls of a reply, where the model or the server has garbled them but their meaning is plain. */
import { jsonrepair } from "jsonrepair";
import { type Draft, isJsonObject, isObject, newCallId } from "../api/api.ts";
import type { Tool, ToolCall } from "../model.ts";

/** How models begin a call, as it shows when no parser has taken it out of the text. The group is the tool's name. */
const OPENINGS = [
  /<function=([\w.]+)>?/g,
  /<invoke name="([\w.]+)">/g,
  /<tool_call>\s*(\w+)\s*(?=<arg_key>)/g,
  /\[TOOL_CALLS\](\w+)(?:\[CALL_ID\]\w+)?(?:\[ARGS\])?/g,
  /\bto=(functions\.\w+)[^{]*/g,
  /<\|tool_call_begin\|>\s*([\w.:]+)[^{]*/g,
  /<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?(\w+)[^{]*/g,
];
const TAGGED_ARGUMENTS = [
  /<parameter(?:=| name=")(\w+)"?>\n?([^]*?)\n?<\/parameter>/g,
  /<arg_key>(\w+)<\/arg_key>\s*<arg_value>([^]*?)<\/arg_value>/g,
];
const JSON_CALL = /\{\s*(?:"type":\s*"function",\s*)?"(?:name|arguments)"\s*:/g;
/** A model that repeats itself can fill its reply with openings. */
const MOST_OPENINGS = 64;

/** Returns whether any call had been left in the text. */
export function mendCalls(draft: Draft, tools: Tool[]): boolean {
  // A repair would close what the limit cut off, and pass half a proof for a whole one.
  if (draft.ending === "truncated" || tools.length === 0) return false;
  const left = draft.toolCalls.length === 0 ? callsIn(draft.text).filter(({ name }) => toolNamed(name, tools)) : [];
  const given = draft.toolCalls.length;
  draft.toolCalls = [...draft.toolCalls, ...left].flatMap((call) => mended(call, tools));
  // The provider's own form of the turn lacks the new calls, and their results would be refused.
  if (draft.toolCalls.length > given && Array.isArray(draft.replay)) draft.replay = undefined;
  return left.length > 0;
}

/** Takes `functions.check`, `check:0` and `check<|channel|>commentary` for `check`. */
function toolNamed(written: string, tools: Tool[]): Tool | undefined {
  const words = written
    .toLowerCase()
    .replaceAll("-", "_")
    .split(/\W+|__/);
  return tools.find(({ name }) => words.includes(name));
}

/** Several calls, if a server has run their arguments together. */
function mended(call: ToolCall, tools: Tool[]): ToolCall[] {
  const tool = toolNamed(call.name, tools);
  if (!tool) return [call];
  const sets = argumentSets(call.arguments.trim());
  if (sets.length === 0 || !sets.every(isObject)) return [{ ...call, name: tool.name }];
  return sets.map((set, index) => {
    const text = JSON.stringify(fitted(set, tool));
    // What needs no repair stays as it was written, which is how the server's cache holds it.
    const isSound = isJsonObject(call.arguments) && text === JSON.stringify(set);
    return { id: index === 0 ? call.id : newCallId(), name: tool.name, arguments: isSound ? call.arguments : text };
  });
}

function argumentSets(text: string): unknown[] {
  if (isJsonObject(text)) return [JSON.parse(text)];
  // What breaks off in the middle of a string is not all that was meant.
  if (!/["}\]`]$/.test(text)) return [];
  const first = objectAtStart(text);
  const rest = text.slice(first.length).trimStart();
  return isJsonObject(first) && rest.startsWith("{") ? [first, rest].flatMap(argumentSets) : [decoded(text)].flat();
}

/** Takes arguments out of a wrapper, and makes a list of a text that stands for one. */
function fitted(set: Record<string, unknown>, tool: Tool): Record<string, unknown> {
  const inner = decoded(set.arguments ?? set.parameters);
  if (isObject(inner)) return fitted(inner, tool);
  const properties = (tool.parameters.properties ?? {}) as Record<string, { type?: string } | undefined>;
  const entries = Object.entries(set).map(([key, value]) => {
    if (properties[key]?.type !== "array" || typeof value !== "string") return [key, value];
    const list = value.trimStart().startsWith("[") && decoded(value);
    return [key, Array.isArray(list) ? list : [value]];
  });
  return Object.fromEntries(entries);
}

/** The value of JSON that may be malformed, or encoded twice. Anything else comes back as it is. */
function decoded(value: unknown, times = 2): unknown {
  if (typeof value !== "string" || times === 0) return value;
  try {
    return decoded(JSON.parse(jsonrepair(value)), times - 1);
  } catch {
    return value;
  }
}

function callsIn(whole: string): ToolCall[] {
  const text = whole.split("</think>").at(-1)!;
  for (const opening of OPENINGS) {
    const matches = [...text.matchAll(opening)];
    const calls = matches.map((match, index) => {
      const body = text.slice(match.index + match[0].length, matches[index + 1]?.index);
      return { id: newCallId(), name: match[1]!, arguments: argumentsIn(body) };
    });
    if (calls.length > 0) return calls;
  }
  return [...text.matchAll(JSON_CALL)].slice(0, MOST_OPENINGS).flatMap(({ index }) => {
    const call = decoded(objectAtStart(text.slice(index)));
    if (!isObject(call) || typeof call.name !== "string") return [];
    const given = call.arguments ?? call.parameters;
    return given ? { id: newCallId(), name: call.name, arguments: JSON.stringify(given) } : [];
  });
}

function argumentsIn(body: string): string {
  const tagged = TAGGED_ARGUMENTS.flatMap((pattern) => [...body.matchAll(pattern)]);
  if (tagged.length === 0) return objectAtStart(body.slice(Math.max(0, body.indexOf("{"))));
  return JSON.stringify(Object.fromEntries(tagged.map(([, key, value]) => [key, value])));
}

/** Up to the brace that closes the first, or else up to the last. */
function objectAtStart(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/gs)) {
    if (token === "{") depth++;
    if (token === "}" && --depth === 0) return text.slice(0, index + 1);
  }
  return text.slice(0, text.lastIndexOf("}") + 1);
}
