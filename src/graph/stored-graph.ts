import type { GraphEvent, SketchNode } from "../store/graph/events.ts";
import type { Origin } from "../store/graph/journal.ts";
import type { SearchStore } from "../store/search-store.ts";
import { apply, emptyGraph, type GoalNode, type Graph } from "./graph.ts";

/** The graph of the whole store. A goal is read when it is first met, and every change is written at once. */
export class StoredGraph {
  readonly loaded: Graph = emptyGraph();

  constructor(
    private readonly store: SearchStore,
    private readonly onEvent: (event: GraphEvent, graph: StoredGraph) => void = () => {},
  ) {}

  find(key: string): GoalNode | undefined {
    if (!this.loaded.goals.has(key)) this.reload(key);
    return this.loaded.goals.get(key);
  }

  /** For a key that an event or an edge has named. */
  goal(key: string): GoalNode {
    return this.find(key)!;
  }

  sketch(id: number): SketchNode {
    return this.loaded.sketches.get(id)!;
  }

  sketchesOf(key: string): SketchNode[] {
    return this.goal(key).sketchIds.map((id) => this.sketch(id));
  }

  /** Takes in what another run on the same store has found meanwhile. */
  reload(key: string): void {
    this.loaded.goals.delete(key);
    for (const event of this.store.readEvents(key)) apply(this.loaded, event);
  }

  record(event: GraphEvent, origin: Origin): void {
    if (event.kind === "goal") this.find(event.goal.key);
    this.store.atomically(() => this.store.writeEvent(event, origin));
    apply(this.loaded, event);
    this.onEvent(event, this);
  }
}
