import { join } from "node:path";
import { searchPathOf } from "./search-path.ts";
import { type Header, modulePath } from "./header.ts";
import type { Lake } from "./lake.ts";
import { configurationOf } from "./project.ts";
import { type SourceModule, stampOf } from "./sources.ts";

/** What a header's imports were made from. A verdict holds only while the disk still agrees with it. */
export class Snapshot {
  /** The imported modules whose text no commit fixes. */
  readonly modules: SourceModule[];
  /** The compiled files of those and of what they import directly, each with its stamp. Empty until they are built. */
  #build: [file: string, stamp: string][] = [];

  constructor(
    readonly header: Header,
    private readonly lake: Lake | null,
  ) {
    this.modules = lake?.sources.editableImports(header) ?? [];
  }

  /** How the compiled files stand now. */
  readBuild(): [file: string, stamp: string][] {
    const folders = searchPathOf({ lake: this.lake });
    const headers = [this.header, ...this.modules.map(({ header }) => header)];
    const names = new Set(headers.flatMap(({ imports }) => imports.map(({ module }) => module)));
    return [...names].flatMap((name) => {
      const files = folders.map((folder) => join(folder, `${modulePath(name)}.olean`));
      const stamped = files.map((file): [string, string] => [file, stampOf(file)]);
      const found = stamped.find(([, stamp]) => stamp !== "");
      return found ? [found] : stamped;
    });
  }

  /** To be called when Lake has had its say. */
  keepBuild(): void {
    this.#build = this.readBuild();
  }

  /** `solved` are the paths of files whose holes we have filled in place. They mean what they did, and may be built again. */
  isOutdated(solved: string[] = []): boolean {
    const { lake, modules } = this;
    if (lake && lake.configuration !== configurationOf(lake.root)) return true;
    const others = modules.filter(({ path }) => !solved.includes(path));
    if (others.some(({ name, hash }) => lake?.sources.find(name)?.hash !== hash)) return true;
    return others.length === modules.length && this.#build.some(([file, stamp]) => stampOf(file) !== stamp);
  }
}
