/** Targets that rest on the same definitions of the user's are proved in one conversation. */
import type { Conversation } from "../../agent/state.ts";

export interface Team<Member> {
  /** In the order of their files, also those that are finished. */
  members: Member[];
  /** The ids of the definitions that they rest on. */
  subjects: Set<string>;
  /** Whether all its members have come, and have had their free pass. The scheduler keeps it. */
  isReady: boolean;
  /** Whether a conversation has ended without settling its goal. The members are then worked on side by side. */
  hasStalled: boolean;
  /** The members whose proofs its conversation has written, right or wrong. */
  written: Set<Member>;
  /** A conversation that has proved its own goal and has lemmas or errors for the other members. */
  unfinished: Conversation | null;
}

export function newTeam<Member>(): Team<Member> {
  return { members: [], subjects: new Set(), isReady: false, hasStalled: false, written: new Set(), unfinished: null };
}
