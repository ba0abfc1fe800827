import { dirname, resolve } from "node:path";
import type { Build } from "../toolchain/build.ts";
import { hashOf } from "../cache.ts";
import type { Imports, LeanFile } from "./context.ts";
import { readHeader } from "./header.ts";
import { type Host, memo } from "../host.ts";
import { requireImports } from "./imports.ts";
import { Lake } from "./lake.ts";
import { findProject, pinnedToolchain } from "./project.ts";
import type { Source } from "../protocol.ts";
import { findSandbox, type Sandbox } from "../sandbox.ts";
import { testedBuild } from "../toolchain/self-test.ts";
import { provideToolchain, type Toolchain } from "../toolchain/toolchain.ts";

/** Finds what each source is checked with. Whatever sources have in common is set up once. */
export class Workspace {
  readonly #toolchains = memo<Promise<Toolchain>>();
  readonly #builds = memo<Promise<Build>>();
  readonly #lakes = memo<Promise<Lake>>();
  readonly #imports = memo<Promise<Imports>>();
  /** By path and then by text, which spares every request a hash of the file. */
  readonly #files = memo<ReturnType<typeof memo<Promise<LeanFile>>>>();
  #sandbox: Promise<Sandbox> | undefined;

  constructor(
    readonly sources: string,
    readonly coreOnly: boolean,
    readonly host: Host,
  ) {}

  /** Throws a `UsageError` if there is no working Lean, and a `FileError` if the imports cannot be had. */
  open({ path, text }: Source): Promise<LeanFile> {
    return this.#files(path, memo)(text, () => this.#open({ path: resolve(path), text }));
  }

  async #open(source: Source): Promise<LeanFile> {
    const header = readHeader(source.text);
    const root = findProject(dirname(source.path));
    const pinned = pinnedToolchain(root ?? dirname(source.path));
    const sandbox = (this.#sandbox ??= findSandbox());
    const toolchain = await this.#toolchains(pinned ?? "", () => provideToolchain(pinned, this.host));
    const lake = root ? await this.#lakes(root, () => Lake.open(root, toolchain, this.host)) : null;
    const imports = await this.#imports(hashOf(root, header), async () => {
      requireImports(header, toolchain, lake);
      const setup = (await lake?.setUpImports(source.path, header)) ?? null;
      return { build: await this.#build(toolchain, await sandbox), sandbox: await sandbox, lake, header, setup };
    });
    const setup = (await lake?.setUpFile(source.path, header)) ?? null;
    return { ...source, id: hashOf(source), imports, setup };
  }

  #build(toolchain: Toolchain, sandbox: Sandbox): Promise<Build> {
    return this.#builds(toolchain.path, async () => {
      const built = await testedBuild(toolchain, sandbox, this.sources, this.coreOnly, this.host);
      const leftOut = built.leftOut.map(({ module }) => module).join(", ");
      if (leftOut) this.host.notify(`Left out with Lean ${toolchain.version}: ${leftOut}. \`prove doctor\` says why.`);
      return built;
    });
  }
}
