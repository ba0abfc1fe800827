export type { Progress, Result } from "./results.ts";
export { prove, type ProveOptions } from "./run/prove.ts";
export { type Verification, verify, type VerifyOptions } from "./run/verify.ts";
