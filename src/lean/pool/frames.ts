import { Transform } from "node:stream";

const LENGTH = /^Content-Length: (\d+)/;
const HEADER_END = "\r\n\r\n";

/**
 * Passes on the JSON-RPC frames that start with `mark`, without it, and hands all else to `onStray`. A tactic can print
 * to the server's real stdout, and one stray byte would break the channel for good.
 */
export function markedFrames(mark: string, onStray: (text: string) => void): Transform {
  let pending: Buffer = Buffer.alloc(0);
  /** The bytes of the current frame that are still to come. */
  let owed = 0;
  const take = (length: number): Buffer => {
    const taken = pending.subarray(0, length);
    pending = pending.subarray(taken.length);
    return taken;
  };
  const findFrame = (): boolean => {
    const start = pending.indexOf(mark);
    const stray = take(start < 0 ? Math.max(0, pending.length - mark.length) : start);
    if (stray.length > 0) onStray(stray.toString());
    const headerEnd = start < 0 ? -1 : pending.indexOf(HEADER_END);
    if (headerEnd < 0) return false;
    const length = LENGTH.exec(pending.toString("latin1", mark.length, headerEnd))?.[1];
    take(mark.length);
    if (length) owed = headerEnd - mark.length + HEADER_END.length + Number(length);
    return true;
  };
  return new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      pending = pending.length === 0 ? chunk : Buffer.concat([pending, chunk]);
      while (pending.length > 0 && (owed > 0 || findFrame())) {
        const part = take(owed);
        owed -= part.length;
        if (part.length > 0) this.push(part);
      }
      done();
    },
  });
}
