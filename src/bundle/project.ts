/** The files that make a bundle a Lake project, over the same Lean and the same dependencies. */
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { MANIFEST } from "../lean/project/project.ts";

interface Package {
  name: string;
  inherited?: boolean;
  /** Of one from git. */
  url?: string;
  rev?: string;
  subDir?: string | null;
  /** Of one that is required by its path. */
  dir?: string;
}

const NAME = "bundle";

/** `root` is the user's project, if the bundle imports any of its dependencies. */
export function projectFiles(root: string | null, toolchain: string): Record<string, string> {
  const original = root && existsSync(join(root, MANIFEST)) && readFileSync(join(root, MANIFEST), "utf8");
  const manifest = (original ? JSON.parse(original) : { version: "1.1.0", packages: [] }) as { packages: Package[] };
  const packages = manifest.packages.map((one) => (one.dir ? { ...one, dir: resolve(root!, one.dir) } : one));
  const require = packages.filter(({ inherited }) => !inherited).map(requirement);
  const libraries = ["Challenge", "Solution"];
  const lakefile = {
    name: NAME,
    defaultTargets: libraries,
    ...(require.length > 0 && { require }),
    lean_lib: libraries.map((name) => ({ name })),
  };
  return {
    "lean-toolchain": `${toolchain}\n`,
    "lakefile.toml": stringify(lakefile),
    [MANIFEST]: `${JSON.stringify({ ...manifest, name: NAME, lakeDir: ".lake", packagesDir: ".lake/packages", packages }, null, 2)}\n`,
    ".gitignore": ".lake\n",
  };
}

function requirement({
  name: quoted,
  url,
  rev,
  subDir,
  dir,
  inputRev,
}: Package & { inputRev?: string | null }): object {
  const name = quoted.replaceAll(/[«»]/g, "");
  // Lake warns if the lakefile names another revision than the manifest has recorded. The manifest pins the commit.
  const revision = inputRev === undefined ? rev : inputRev;
  return dir ? { name, path: dir } : { name, git: url, ...(revision && { rev: revision }), ...(subDir && { subDir }) };
}
