import { setFlagsFromString } from 'v8';

/** V8 reads each of these when it needs it, so they work after start-up, however the process was launched. */
const FLAGS = [
  // V8 counts buffers towards the limit at which it collects the whole heap, and sets that limit low for a program that
  // makes few objects. A backlog then costs a full collection for every 20 MB that passes through, a third of the
  // storage engine's CPU. With this much room, V8's fixed bound of 64 MB of new buffers sets the pace.
  '--heap-growing-percent=200',
  // The encoder is made of small functions. With about twice the usual budget for inlining, it takes an eighth less.
  '--max-inlined-bytecode-size=800',
  '--max-inlined-bytecode-size-cumulative=2000',
  // Otherwise V8 knows nothing of the branches that only a first row took, and compiles again when each next comes.
  '--no-lazy-feedback-allocation',
];

export function tuneV8(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
}
