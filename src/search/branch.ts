import { lastPart } from "../agents/reply.ts";
import type { Sketch } from "../lean/protocol.ts";
import { countHint } from "../store/graph/opinions.ts";
import { type StoredSketch, updateSketch } from "../store/graph/sketches.ts";
import { Node } from "./node.ts";
import { harvest, note, resultOf, sketchOf } from "./record.ts";
import { controllerBelow } from "../signals.ts";

/** A sketch under way: an AND node. It assembles itself as its holes are proved, and dies when one is refuted. */
export class Branch {
  /** The node of each hole. That of a cited sibling belongs to another branch. */
  readonly children: Node[] = [];
  readonly needed: Node[] = [];
  death: string | null = null;
  solved = false;
  /** The holes that a model has been put to work on. */
  paidFor: Node[] = [];
  private readonly controller: AbortController;
  private assembling: Promise<unknown> = Promise.resolve();
  private assembledWith = "{}";

  constructor(
    readonly node: Node,
    readonly sketch: Sketch,
    readonly stored: StoredSketch,
    private readonly hintId?: number,
  ) {
    this.controller = controllerBelow(node.signal);
    const above = node.position.siblings ?? [];
    let siblings = above;
    for (const hole of sketch.holes) {
      const partOf = stored.step === "partial" && !hole.stated ? node : undefined;
      const child =
        [...above, ...this.children].find(({ goal }) => goal.key === hole.key) ??
        new Node(node.site, hole, { signal: this.signal, parent: node, siblings, partOf });
      if (hole.stated && !siblings.includes(child)) siblings = [...siblings, child];
      this.children.push(child);
      if (hole.needed && !node.job.assumed.has(hole.key)) this.needed.push(child);
      child.watch(() => this.hear(child, hole.stated));
    }
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get tried(): boolean {
    return this.paidFor.length > 0;
  }

  get alive(): boolean {
    return !this.signal.aborted;
  }

  /** The needed holes that have no proof. */
  get left(): Node[] {
    return this.needed.filter(({ proof, fallback }) => !proof && !fallback);
  }

  /**
   * The needed holes, and the lemmas that their docstrings say their proofs will cite. Any other lemma is worked on
   * only once a proof does cite it.
   */
  get expected(): Node[] {
    const expected = new Set(this.needed);
    for (const child of this.children.toReversed()) {
      const name = lastPart(child.goal.name);
      const cites = ({ goal, open }: Node): boolean =>
        open && (goal.informal?.split(/[^\p{L}\p{N}_'?!]+/u).includes(name) ?? false);
      if ([...expected].some(cites)) expected.add(child);
    }
    return this.children.filter((child) => expected.has(child));
  }

  /** Whether it came from somebody's reasoning, and not from tactics or the remains of a failed proof. */
  get isPlan(): boolean {
    return !["automation", "partial", "salvage", "lookahead"].includes(this.stored.step);
  }

  /** Its goal is proved as soon as the siblings that it cites are, so the goal needs no more work of its own. */
  get waitsForSiblings(): boolean {
    const { left, node } = this;
    return this.alive && left.length > 0 && left.every((child) => node.position.siblings?.includes(child));
  }

  /** Does `work` on each of `children` at once, and assembles what comes of it. */
  async pursue(work: (child: Node) => Promise<unknown>, children = this.needed): Promise<void> {
    if (!this.alive) return;
    const { batch, assumed } = this.node.job;
    const open = children.filter((child) => child.open && !assumed.has(child.goal.key));
    await Promise.all(open.map((child) => batch.race(work(child), child.signal)));
    await this.assembled();
  }

  /** A sibling that it cites may have been settled before the branch was there to hear it. */
  async assembled(): Promise<void> {
    for (const child of this.needed) this.hear(child, false);
    await this.assembling;
  }

  kill(death: string): void {
    if (!this.alive) return;
    this.death = death;
    updateSketch(this.node.job.db, this.stored.id, { state: "dead", death });
    this.controller.abort();
  }

  private hear(child: Node, stated: boolean): void {
    const { job } = this.node;
    const { proof, refutation, goal } = child;
    if (job.signal.aborted) return;
    if (stated && proof?.assumed.length === 0) job.verified.set(goal.key, goal);
    if (refutation && this.needed.includes(child)) {
      const at = refutation.counterexample ? ` Counterexample: ${refutation.counterexample}` : "";
      this.kill(`\`${goal.name} : ${goal.statement}\` is false.${at}`);
    }
    if (this.tried) this.reportLemmas();
    this.assembling = job.batch.detach(this.assembling.then(() => this.assemble()));
  }

  /** The target's lemmas are the holes of the branches that are being paid for. */
  reportLemmas(): void {
    const below = ({ branches }: Node): Node[] =>
      branches.findLast(({ tried, death }) => tried && !death)?.paidFor.flatMap((each) => [each, ...below(each)]) ?? [];
    const lemmas = [...new Set(below(this.node.lineage[0] ?? this.node))];
    const lemmasSolved = lemmas.filter(({ proof }) => proof).length;
    this.node.job.report({ lemmasSolved, lemmasTotal: lemmas.length });
  }

  /** With holes left, this only brings the draft that `prove plan` prints up to date. */
  private async assemble(): Promise<void> {
    const { node, sketch, stored } = this;
    const { job } = node;
    const whole = this.left.length === 0;
    const proofs = Object.fromEntries(
      this.children.flatMap(({ goal, proof, fallback }) => {
        const best = proof ?? fallback;
        return best ? [[goal.key, best.text]] : [];
      }),
    );
    const signature = JSON.stringify(proofs);
    if (!this.alive || signature === this.assembledWith || !(whole || this.isPlan)) return;
    this.assembledWith = signature;
    const params = { ...node.at(), sketch: sketch.text, proofs, allowNative: job.options.allowNative };
    const seconds = job.options.checkSeconds * (1 + this.children.length);
    const outcome = await job.request("assemble", params, { seconds, signal: this.signal, priority: 1 });
    // A part that was false would make a sound sketch look broken.
    await job.sure;
    if (!this.alive) return;
    const assembled = sketchOf(outcome);
    if (assembled && this.isPlan) updateSketch(job.db, stored.id, { draft: draftOf(node, assembled) });
    if (!whole) return;
    const author = { role: "assembly", step: stored.step };
    const result = resultOf(node, sketch.text, outcome);
    const id = note(node, author, result, outcome.seconds);
    // A limit that was hit says nothing about the sketch, which a later run may take up again.
    if (result.verdict === "aborted") return this.controller.abort();
    if (result.verdict !== "proof")
      return this.kill(`Its proofs do not fit together: ${result.message ?? "a hole is left."}`);
    this.solved = true;
    updateSketch(job.db, stored.id, { state: "solved", death: null });
    if (this.hintId) countHint(job.db, this.hintId, { wins: 1 });
    harvest(node, author, id, result, outcome);
  }
}

/** A sketch as a Lean file. */
export function draftOf({ site }: Node, { text }: Sketch): string {
  return `${site.context.trimEnd()}\n\n${text.trim()}\n`.trimStart();
}
