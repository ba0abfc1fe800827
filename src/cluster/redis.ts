import { Queue } from "bullmq";
import { Redis, type RedisOptions } from "ioredis";
import { messageOf, UsageError } from "../errors.ts";
import { type Task, PREFIX } from "./messages.ts";

const RECONNECT_MS = 500;

/** The address without its password. */
export function shownAddress(url: string): string {
  const { protocol, host } = new URL(url);
  return `${protocol}//${host}`;
}

/** The first try must succeed. After that the connection comes back by itself, however long it takes. */
export async function connect(url: string, options: RedisOptions = {}): Promise<Redis> {
  const usual = { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => RECONNECT_MS };
  let redis: Redis | undefined;
  let cause: unknown;
  try {
    redis = new Redis(url, { ...usual, ...options }).on("error", (error) => (cause ??= error));
    await redis.connect();
    return redis;
  } catch (error) {
    redis?.disconnect();
    throw new UsageError(`The server at ${shownAddress(url)} cannot be used: ${messageOf(cause ?? error)}`);
  }
}

/** A connection that only listens. */
export async function subscribe(url: string, channel: string, onMessage: (message: string) => void): Promise<Redis> {
  const redis = await connect(url);
  await redis.on("message", (_, message: string) => onMessage(message)).subscribe(channel);
  return redis;
}

/** A job leaves nothing behind, since its reply travels over a channel. */
export function queueOf(worker: string, connection: Redis): Queue<Task> {
  const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
  const options = { connection, prefix: PREFIX, defaultJobOptions, streams: { events: { maxLen: 10 } } };
  return new Queue<Task>(worker, { ...options, skipVersionCheck: true, skipWaitingForReady: true }).on("error", ignore);
}

/** For a command that may fail while the server is away: all of them are repeated or made up for. */
export function ignore(): void {}
