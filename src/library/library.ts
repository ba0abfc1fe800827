/** Library search: keeps the index up to date with each file's imports, and answers queries from it. */
import type { Checker } from "../lean/checker.ts";
import type { AtGoal, Methods, Source } from "../lean/protocol.ts";
import { latch } from "../signals.ts";
import { byGoal, byPattern } from "./by-features.ts";
import { aboutTheUsers, byTopics, byTopicsAndLikeness } from "./by-topics.ts";
import { absentWords, byWords } from "./by-words.ts";
import { IndexFile, isDamage, removeIndex } from "./index-file.ts";
import type { Entry, Module, SearchResult, Survey } from "./protocol.ts";
import { distinct, Scope } from "./scope.ts";

/** In the cache folder. The number changes with what is indexed, and how. */
export const INDEX_FILE = "library-4.db";
export const QUERY_LIMIT = 1000;
/** The constants of one request. Few enough that a check never waits long for the worker. */
const BATCH = 4000;
const PREMISES = 64;
const REQUEST_SECONDS = 300;
const PROGRESS_MS = 10_000;

export interface Found {
  results: SearchResult[];
  /** Why a query that looks like a pattern was taken as words. */
  fault: string | null;
  /** The words of the query that no declaration has. */
  absent: string[];
}

export class Library {
  #file: IndexFile | undefined;
  /** The ids of each source's modules, once they are all in the index. */
  #modules = new WeakMap<Source, Promise<number[]>>();
  /** One source is indexed at a time, so that two with the same imports read them once. */
  #lastUpdate: Promise<unknown> = Promise.resolve();
  /** Open while modules are being indexed. */
  #indexing = latch();
  readonly #closing = new AbortController();

  constructor(
    private readonly path: string,
    private readonly checker: Pick<Checker, "request">,
    private readonly notify: (line: string) => void = () => {},
  ) {}

  /** An empty query asks for what may help the goal. The first search waits for the index. */
  async search(at: AtGoal, text: string, limit: number): Promise<Found> {
    const query = text.trim();
    if (query.length > QUERY_LIMIT) throw new Error(`A query may have ${QUERY_LIMIT} characters.`);
    const survey = await this.#request("librarySurvey", { ...at, pattern: mayBePattern(query) ? query : null });
    const rank = (ranking: (scope: Scope) => Entry[]): Promise<string[]> =>
      this.inScope(at, survey.own, (scope) => ranking(scope).map(({ name }) => name));
    const print = (names: string[], pattern: string | null): Promise<SearchResult[]> =>
      this.#request("libraryResults", { ...at, names, pattern, limit });

    const { pattern, namespaces } = survey;
    const matches = pattern?.length ? await print(await rank((scope) => byPattern(scope, pattern)), query) : [];
    if (matches.length > 0) return { results: matches, fault: null, absent: [] };
    const names = await rank((scope) =>
      query ? byWords(scope, query, namespaces) : byTopicsAndLikeness(scope, survey),
    );
    const absent = await this.inScope(at, survey.own, (scope) => absentWords(scope, query));
    return { results: await print(names, null), fault: faultOf(query, survey), absent };
  }

  /** The imported theorems that are surely about the goal. If the index is not ready, it starts the indexing and does not wait. */
  async suggest(at: AtGoal, limit: number): Promise<SearchResult[]> {
    const isReady = await Promise.race([this.inScope(at, [], () => true), this.#indexing.opened]);
    if (!isReady) return [];
    const survey = await this.#request("librarySurvey", { ...at, pattern: null });
    const ranked = await this.inScope(at, [], (scope) => byTopics(scope, survey));
    return this.#request("libraryResults", { ...at, names: ranked.map(({ name }) => name), pattern: null, limit });
  }

  /** The names of the theorems that a proof of the goal is likeliest to cite. It waits for the index. */
  async premises(at: AtGoal): Promise<string[]> {
    const survey = await this.#request("librarySurvey", { ...at, lemmas: [], pattern: null });
    const ranked = await this.inScope(at, survey.own, (scope) =>
      distinct([...aboutTheUsers(scope, survey), ...byGoal(scope, survey.features)]),
    );
    return ranked.slice(0, PREMISES).map(({ name }) => name);
  }

  /** Lends what the file can see of the index. A damaged index is built again. */
  async inScope<Result>(at: AtGoal, own: Entry[], use: (scope: Scope) => Result): Promise<Result> {
    const attempt = async (): Promise<Result> => {
      const modules = await this.#modulesOf(at);
      return use(new Scope(this.#index(), modules, own));
    };
    const modules = this.#modules;
    return attempt().catch((error: unknown) => {
      if (!isDamage(error)) throw error;
      if (modules === this.#modules) this.#discard();
      return attempt();
    });
  }

  close(): void {
    this.#closing.abort();
    this.#file?.close();
  }

  #index(): IndexFile {
    this.#closing.signal.throwIfAborted();
    return (this.#file ??= new IndexFile(this.path));
  }

  #discard(): void {
    this.notify("The library index is damaged, and is built again.");
    this.#file?.close();
    this.#file = undefined;
    this.#modules = new WeakMap();
    removeIndex(this.path);
  }

  #modulesOf(at: AtGoal): Promise<number[]> {
    const known = this.#modules.get(at.source);
    if (known) return known;
    const updating = this.#lastUpdate.then(() => this.#update({ ...at, lemmas: [] }));
    this.#modules.set(at.source, updating);
    this.#lastUpdate = updating.catch(() => this.#modules.delete(at.source)).then(() => (this.#indexing = latch()));
    return updating;
  }

  async #update(at: AtGoal): Promise<number[]> {
    const modules = await this.#request("libraryModules", at);
    const missing = (): Module[] => modules.filter((module) => this.#index().idOf(module) === undefined);
    let reportAt = Date.now() + PROGRESS_MS / 5;
    for (let left = missing(); left.length > 0; left = missing()) {
      this.#indexing.open();
      if (Date.now() >= reportAt) {
        this.notify(`Indexing the library: ${modules.length - left.length} of ${modules.length} modules.`);
        reportAt = Date.now() + PROGRESS_MS;
      }
      let constants = 0;
      const batch = left.filter(({ size }, index) => (constants += size) <= BATCH || index === 0);
      const entries = await this.#request("libraryEntries", { ...at, modules: batch.map(({ name }) => name) });
      this.#index().add(batch, entries);
    }
    return modules.map((module) => this.#index().idOf(module)!);
  }

  async #request<Method extends keyof Methods>(
    method: Method,
    params: Methods[Method]["params"],
  ): Promise<Methods[Method]["result"]> {
    const priority = method === "libraryEntries" ? 0 : 1;
    const options = { seconds: REQUEST_SECONDS, priority, signal: this.#closing.signal };
    const outcome = await this.checker.request(method, params, options);
    if (!outcome.ok) throw new Error(outcome.message);
    return outcome.result;
  }
}

/** Anything but one name is tried as a pattern first. Words do not elaborate. */
function mayBePattern(query: string): boolean {
  return /[^\p{L}\p{N}_.'?!]/u.test(query);
}

/** Only a query with a placeholder was surely meant as a pattern. */
function faultOf(query: string, { pattern, fault }: Survey): string | null {
  if (pattern?.length) return "No statement holds this pattern.";
  return fault && /(^|[\s(])(_|\?\w)/.test(query) ? `The pattern does not elaborate: ${fault}` : null;
}
