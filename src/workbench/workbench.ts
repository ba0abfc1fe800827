/** What anyone who works on a goal can ask of Lean. `edit` is a `check` of the edited text. */
import { deep, quick, refute, tested, type Toolbox } from "../auto/index.ts";
import type { Outcome, RequestOptions } from "../lean/checker.ts";
import { messageOf } from "../errors.ts";
import type { AtGoal, Checked, Methods, Share } from "../lean/protocol.ts";
import type { Library } from "../library/library.ts";
import { withFewLemmas } from "./relevance.ts";

export interface Question {
  /** `near` asks for the real names that are closest to an unknown one. */
  kind: "search" | "show" | "reduce" | "near";
  text: string;
}

/** A declaration as the user wrote it. `distance` counts the definitions between it and what was asked about. */
export interface UserSource {
  name: string;
  distance: number;
  source: string;
}

declare module "../lean/protocol.ts" {
  interface Methods {
    /** Answers `show` and `reduce`. A question that fails is answered with the reason, and an unknown name with null. */
    ask: { params: AtGoal & { questions: Question[] }; result: (string | null)[] };
    /** The user's types and definitions under the goal, or else under `names`, nearest first. */
    sources: { params: AtGoal & { names?: string[] }; result: UserSource[] };
  }
}

export type TacticResults = Methods["tryTactics"]["result"];

const RESULTS = { search: 10, near: 5, suggested: 8 };
const AUTOMATION_SECONDS = 10;
const COUNTEREXAMPLE_SECONDS = 5;

export class Workbench {
  /** Every request goes through the toolbox's checker, which applies the target's limits and counts its time. */
  constructor(
    readonly toolbox: Toolbox,
    private readonly options: { allowNative: boolean; auto: boolean },
    readonly library: Pick<Library, "search" | "suggest" | "premises">,
  ) {}

  /** Whether this toolchain's server has the modules behind `search`, `read` and `evaluate`. */
  get canAsk(): boolean {
    return ["ask", "librarySurvey"].every((method) => this.toolbox.methods.includes(method));
  }

  check(
    at: AtGoal,
    code: string,
    limits?: RequestOptions,
    share?: Share,
  ): Promise<Outcome<Methods["check"]["result"]>> {
    return this.toolbox.checker.request("check", { ...at, code, allowNative: this.options.allowNative, share }, limits);
  }

  async sources(at: AtGoal, names?: string[]): Promise<UserSource[]> {
    if (!this.toolbox.methods.includes("sources")) return [];
    return (await this.lookUp("sources", { ...at, lemmas: [], names })) ?? [];
  }

  /** `proofs` are by the keys of the sketch's holes. */
  assemble(
    at: AtGoal,
    sketch: string,
    proofs: Record<string, string>,
    limits: RequestOptions,
  ): Promise<Outcome<Checked>> {
    const params = { ...at, sketch, proofs, allowNative: this.options.allowNative };
    return this.toolbox.checker.request("assemble", params, limits);
  }

  async tryTactics(at: AtGoal, tactics: string[], code?: string): Promise<TacticResults> {
    const params = { ...at, tactics, code, allowNative: this.options.allowNative };
    const outcome = await this.toolbox.checker.request("tryTactics", params, { priority: 1 });
    return outcome.ok ? outcome.result : { error: outcome.message };
  }

  /** Automation's proof of the first `sorry` of `code`, or else of the goal. */
  async automate(at: AtGoal, code?: string): Promise<{ proof: string } | { error: string }> {
    if (!this.options.auto) return { error: "Automation is off in this run." };
    const checked = code === undefined ? null : await this.check(at, code);
    const sketch = checked?.ok && "sketch" in checked.result ? checked.result.sketch : null;
    const goal = checked ? sketch?.holes.find(({ line }) => line !== null) : at.goal;
    if (!goal) return { error: "The code must have a `sorry`, and no error." };
    const here = { ...withFewLemmas(at), goal };
    for (const candidates of [quick(this.toolbox, here), deep(this.toolbox, here, AUTOMATION_SECONDS)]) {
      for await (const candidate of candidates) {
        if (await this.proves(here, candidate.code, candidate.seconds)) return { proof: candidate.code };
      }
    }
    return { error: "Automation found no proof." };
  }

  /** The answers in the order of the questions: `search`, `read`, and the value of a term. */
  async ask(at: AtGoal, questions: Question[]): Promise<string[]> {
    if (!this.canAsk) return questions.map(() => "This toolchain's checker answers no questions.");
    const answers: string[] = [];
    for (const question of questions) answers.push(await this.answer(withFewLemmas(at, question.text), question));
    return answers;
  }

  /** The statements of library lemmas that may help the goal. A prompt does without them if the search fails. */
  async suggest(at: AtGoal): Promise<string[]> {
    const results = this.canAsk
      ? await this.library.suggest({ ...at, lemmas: [] }, RESULTS.suggested).catch(() => [])
      : [];
    return results.map(({ statement }) => statement);
  }

  private async answer(at: AtGoal, { kind, text }: Question): Promise<string> {
    if (kind === "search" || kind === "near") return this.search(at, text, RESULTS[kind]);
    const outcome = await this.toolbox.checker.request("ask", { ...at, questions: [{ kind, text }] }, { priority: 1 });
    if (!outcome.ok) return `Lean could not answer: ${outcome.message}`;
    return outcome.result[0] ?? `There is no ${text}. Near it:\n${await this.search(at, text, RESULTS.near)}`;
  }

  private async search(at: AtGoal, query: string, limit: number): Promise<string> {
    try {
      const { results, fault, absent } = await this.library.search(at, query, limit);
      const listing = results.map(({ statement }) => statement).join("\n") || "Nothing was found.";
      const miss = absent.length > 0 && `No declaration here has the word ${absent.join(" or ")}.`;
      return [fault && `${fault}\nTaken as words:`, miss, listing].filter(Boolean).join("\n");
    } catch (error) {
      return `The search failed: ${messageOf(error)}`;
    }
  }

  /** A closed term's value, or a counterexample to a proposition. */
  async evaluate(at: AtGoal, term: string): Promise<string> {
    const statement = {
      header: `theorem evaluated :\n    ${term.replaceAll("\n", "\n    ")}`,
      preamble: at.goal.preamble,
    };
    const [goal] = (await this.lookUp("state", { ...at, lemmas: [statement] })) ?? [];
    const negation = goal && (await this.lookUp("negate", { ...at, goal }));
    if (goal && negation) {
      const claim = { ...at, goal, lemmas: [] };
      for await (const found of refute(this.toolbox, claim, negation, COUNTEREXAMPLE_SECONDS)) {
        if (!(await this.proves({ ...claim, goal: negation }, found.code, found.seconds))) continue;
        return found.counterexample ? `false. Counterexample: ${found.counterexample}` : "false";
      }
    }
    const [value = ""] = await this.ask(at, [{ kind: "reduce", text: term }]);
    if (!goal || value === "true" || value === "false") return value;
    return `${await tested(this.toolbox, { ...at, goal, lemmas: [] })}\n${value}`;
  }

  /** Null if the request fails. */
  async lookUp<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
  ): Promise<Methods[Method]["result"] | null> {
    const outcome = await this.toolbox.checker.request(method, params);
    return outcome.ok ? outcome.result : null;
  }

  /** From the lemmas on offer, and from no `sorry` that is to be avoided. */
  private async proves(at: AtGoal, code: string, seconds: number): Promise<boolean> {
    const outcome = await this.check(at, code, { seconds });
    if (!outcome.ok || !("sketch" in outcome.result)) return false;
    const { holes, assumes } = outcome.result.sketch;
    return assumes.length === 0 && holes.every(({ line }) => line === null);
  }
}
