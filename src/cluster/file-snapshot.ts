import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { hashOf } from "../lean/cache.ts";
import type { Checker } from "../lean/checker.ts";
import { modulePath, readHeader } from "../lean/project/header.ts";
import { findProject } from "../lean/project/project.ts";
import type { Source } from "../lean/protocol.ts";
import type { FileSnapshot } from "./messages.ts";

export function pack({ path, text }: Source, fingerprint: string): FileSnapshot {
  const root = findProject(dirname(resolve(path)));
  if (!root) return { path: basename(path), inProject: false, text, fingerprint, modules: {} };
  return { path: relative(root, path), inProject: true, text, fingerprint, modules: ownModules(root, text) };
}

/** The file in a worker's copy of the project, which is never written to. Throws if it would mean something else there. */
export async function unpack(snapshot: FileSnapshot, root: string | null, lean: Checker): Promise<Source> {
  const folder = snapshot.inProject ? root : tmpdir();
  if (!folder) throw new Error("it was not started in a Lake project");
  const source = { path: resolve(folder, snapshot.path), text: snapshot.text };
  if (!source.path.startsWith(join(folder, sep))) throw new Error("the file lies outside its project");

  const modules = snapshot.inProject ? ownModules(folder, snapshot.text) : {};
  const differing = Object.keys({ ...snapshot.modules, ...modules }).find(
    (file) => modules[file] !== snapshot.modules[file],
  );
  if (differing) throw new Error(`its copy of ${differing} differs`);
  const { fingerprint, version } = await lean.environment(source);
  if (fingerprint !== snapshot.fingerprint) throw new Error(`it has another environment for it, with Lean ${version}`);
  return source;
}

/** Follows the imports through the sources that lie in the project itself. */
function ownModules(root: string, text: string): Record<string, string> {
  const hashes: Record<string, string> = {};
  const texts = [text];
  for (const importer of texts) {
    for (const { module } of readHeader(importer).imports) {
      const file = `${modulePath(module)}.lean`;
      if (file in hashes || !existsSync(join(root, file))) continue;
      const imported = readFileSync(join(root, file), "utf8").replaceAll("\r\n", "\n");
      hashes[file] = hashOf(imported);
      texts.push(imported);
    }
  }
  return hashes;
}
