import type Sqlite from "better-sqlite3";
import { explainFaults } from "./faults.ts";

export type Database = Sqlite.Database;

/** The SQLite connection behind a `Database`. It is replaced when the store has to move to a new file. */
export interface Connection {
  sqlite: Sqlite.Database;
  /** The store's path as the user knows it, also where `sqlite` reads a copy. */
  path: string;
}

/**
 * The `Database` that the program uses. The disk can fill under any statement, so every way of running one explains its
 * faults. It follows `connection`, and so do the statements and transactions that were prepared on it.
 */
export function databaseOn(connection: Connection): Database {
  const guard = <T>(work: () => T): T => explainFaults(connection.path, work);

  /** Stands for what `make` gives on the current connection. A call that returns its receiver sets a mode, as `pluck` does. */
  function follow<T extends object>(make: (sqlite: Sqlite.Database) => T, own: object = {}): T {
    let made = connection.sqlite;
    let target = make(made);
    const modes = new Map<string | symbol, unknown[]>();
    const call = (key: string | symbol, args: unknown[]): unknown =>
      guard(() => Reflect.apply(Reflect.get(target, key) as () => unknown, target, args));
    const proxy = new Proxy(own, {
      get(_, key) {
        if (Object.hasOwn(own, key)) return Reflect.get(own, key);
        if (made !== connection.sqlite) {
          made = connection.sqlite;
          target = make(made);
          for (const [mode, args] of modes) call(mode, args);
        }
        const value = Reflect.get(target, key);
        if (typeof value !== "function") return value;
        return (...args: unknown[]) => {
          const result = call(key, args);
          if (result !== target) return result;
          if (key !== "exec" && key !== "close") modes.set(key, args);
          return proxy;
        };
      },
    }) as T;
    return proxy;
  }

  return follow((sqlite) => sqlite, {
    get name() {
      return connection.path;
    },
    prepare: (sql: string) => follow((sqlite) => guard(() => sqlite.prepare(sql))),
    transaction(work: (...args: unknown[]) => unknown) {
      // A writer takes its lock at the start: one that reads first would fail if another run wrote meanwhile.
      const mode = connection.sqlite.readonly ? "deferred" : "immediate";
      const run = (...args: unknown[]): unknown => guard(() => connection.sqlite.transaction(work)[mode](...args));
      return Object.assign(run, { immediate: run });
    },
  });
}
