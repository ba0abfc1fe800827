/** How figures are worded, in the terminal and on the dashboard alike. */

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (seconds < 10) return `${Number(seconds.toFixed(1))}s`;
  if (whole < 60) return `${whole}s`;
  const pair = (amount: number, large: string, small: string): string =>
    `${Math.floor(amount / 60)}${large}${amount % 60 === 0 ? "" : ` ${amount % 60}${small}`}`;
  return whole < 3600 ? pair(whole, "m", "s") : pair(Math.round(whole / 60), "h", "m");
}

export function figure(amount: number): string {
  return amount.toLocaleString("en-US");
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${figure(amount)} ${amount === 1 ? noun : plural}`;
}

/** A stored time on the local clock, such as `2026-03-01 07:30`. */
export function moment(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

/** One word of a command, quoted if a shell would otherwise change it. */
export function shellWord(word: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
