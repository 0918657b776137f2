import type { Backlog } from '@weir/ledger';

/** Ends are noted this share of the backlog's age apart. So they stay few, and `sinceMs` is early by no more than that. */
const SPACING = 1 / 8;
const MIN_SPACING_MS = 1_000;

/**
 * Follows how long the oldest unread record has waited, from where the log was seen to end. Records' own timestamps
 * would not do, since producers choose them. Null once the end is reached.
 */
export function followBacklog(
  { sinceMs, ends }: Backlog,
  fetch: { atMs: number; toOffset: number; endOffset: number },
): Backlog | null {
  const { atMs, toOffset, endOffset } = fetch;
  if (toOffset >= endOffset) return null;
  const passed = ends.filter(({ offset }) => offset <= toOffset);
  const ahead = ends.filter(({ offset }) => offset > toOffset && offset < endOffset);
  const waitingSinceMs = passed.at(-1)?.atMs ?? sinceMs;
  const spacingMs = Math.max((atMs - waitingSinceMs) * SPACING, MIN_SPACING_MS);
  if (atMs - (ahead.at(-1)?.atMs ?? -Infinity) >= spacingMs) ahead.push({ atMs, offset: endOffset });
  return { sinceMs: waitingSinceMs, ends: ahead };
}
