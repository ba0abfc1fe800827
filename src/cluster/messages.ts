/** What coordinators and workers send to each other, and under which names on the server. */
import { z } from "zod";
import { checkerRelease } from "../release.ts";

/** Raised whenever these messages change. */
const PROTOCOL = 2;
/** Workers and coordinators work together only if this is the same. */
export const RELEASE = `${PROTOCOL} ${checkerRelease()}`;
export const HEARTBEAT_MS = 1000;
/** A worker that has been silent this long is taken for dead. */
export const SILENCE_MS = 8000;

/** BullMQ's prefix. Each worker has a queue of its own, named by its id, so that work can go where its file is warm. */
export const PREFIX = "prove";
export const WORKER_IDS = "prove-workers";
export const infoKey = (worker: string): string => `prove-worker:${worker}`;
export const cancelChannel = (worker: string): string => `prove-cancel:${worker}`;

export const infoSchema = z.object({
  release: z.string(),
  jobs: z.int().min(1).max(4096),
  version: z.string(),
  fingerprint: z.string(),
  dependencies: z.record(z.string(), z.string()),
  methods: z.array(z.string()),
});

/** What a worker publishes about itself at each heartbeat. */
export type WorkerInfo = z.infer<typeof infoSchema>;

/** A problem file, in a form that means the same on every machine. */
export interface FileSnapshot {
  /** From the root of its Lake project. Outside a project, only its name. */
  path: string;
  inProject: boolean;
  text: string;
  fingerprint: string;
  /** A hash of each of the project's own files that it imports. */
  modules: Record<string, string>;
}

export interface Task {
  method: string;
  /** Without `source`. */
  params: object;
  snapshotId: string;
  /** Sent to each worker once. */
  snapshot?: FileSnapshot;
  seconds?: number;
  priority?: number;
  /** The channel for the reply. */
  replyTo: string;
}

const seconds = z.number().nonnegative();
const outcome = z.discriminatedUnion("ok", [
  z.object({ ok: z.literal(true), result: z.unknown(), seconds }),
  z.object({ ok: z.literal(false), cause: z.enum(["time", "memory", "crash"]), message: z.string(), seconds }),
]);

const replySchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("done"), outcome }),
  /** This worker cannot check this file. */
  z.object({ kind: z.literal("unable"), reason: z.string() }),
  /** It was not done, and is to be sent again. */
  z.object({ kind: z.literal("lost") }),
]);

export type Reply = z.infer<typeof replySchema>;

export const envelopeSchema = z.object({ job: z.string(), reply: replySchema });

/** Null for text that is not such a message. */
export function decode<Schema extends z.ZodType>(schema: Schema, text: string | null): z.output<Schema> | null {
  try {
    return schema.parse(JSON.parse(text ?? ""));
  } catch {
    return null;
  }
}
