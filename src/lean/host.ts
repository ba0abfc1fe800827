/** What the slow steps of setting up get from the program around them. */
export interface Host {
  /** Tells the user, in one line, what is going on. */
  notify: (line: string) => void;
  signal: AbortSignal;
}

/** Remembers each key's result, so that work asked for twice, even at once, is done once. */
export function memo<Value>(): (key: string, make: () => Value) => Value {
  const values = new Map<string, Value>();
  return (key, make) => {
    const value = values.get(key) ?? make();
    values.set(key, value);
    return value;
  };
}
