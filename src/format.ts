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

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en-US")} ${noun}${amount === 1 ? "" : "s"}`;
}
