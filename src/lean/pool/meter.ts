import { awakeMs } from "../../awake.ts";
import { type Usage, usageOf } from "./usage.ts";

/**
 * Splits a process's time and memory between loading and working. Imports, files and indexes are loaded once and serve
 * many requests, so no request is charged for them.
 */
export class Meter {
  /** Loading can nest: a file may build an index. */
  #depth = 0;
  #loadBegan = 0;
  #loadEnded = 0;
  #pastLoadsMs = 0;
  #usage: Usage = { bytes: 0, time: 0 };
  #bloat = 0;

  constructor(readonly pid: number) {}

  get isLoading(): boolean {
    return this.#depth > 0;
  }

  get currentLoadMs(): number {
    return this.isLoading ? awakeMs() - this.#loadBegan : 0;
  }

  get loadingMs(): number {
    return this.#pastLoadsMs + this.currentLoadMs;
  }

  /** A clock that stands still during loading. */
  get workingMs(): number {
    return (this.isLoading ? this.#loadBegan : awakeMs()) - this.#pastLoadsMs;
  }

  get bytes(): number {
    this.#measure();
    return this.#usage.bytes;
  }

  /** What it has gained outside loading. Lean seldom gives memory back. */
  get bloat(): number {
    this.#measure();
    return this.#bloat;
  }

  beginLoading(): void {
    this.#measure();
    if (this.#depth++ === 0) this.#loadBegan = awakeMs();
  }

  endLoading(): void {
    if (--this.#depth > 0) return;
    this.#loadEnded = performance.now();
    this.#pastLoadsMs += awakeMs() - this.#loadBegan;
    this.#measure();
  }

  #measure(): void {
    const usage = usageOf(this.pid);
    if (!this.isLoading && this.#usage.time >= this.#loadEnded) this.#bloat += usage.bytes - this.#usage.bytes;
    this.#usage = usage;
  }
}
