// A fresh buffer of megabytes costs a page fault for every 4 kB, and V8 collects its whole heap for every 64 MB of them.
// Using the same few again spares both. Returning one is optional: the garbage collector takes what is kept.

/** Smaller buffers come cheaply from malloc's own lists. */
const MIN_POOLED_BYTES = 128 * 1024;
/** Lets a buffer serve a somewhat larger need next time. Pages that are never written take no memory. */
const HEADROOM = 1.125;
const MAX_IDLE_BUFFERS = 32;

const lent = new WeakSet<ArrayBufferLike>();
/** Held weakly, so that a process that falls idle gives the memory back. The last to return is first. */
let idle: WeakRef<ArrayBufferLike>[] = [];

/** As `Buffer.allocUnsafe`. */
export function borrowBuffer(bytes: number): Buffer {
  if (bytes < MIN_POOLED_BYTES) return Buffer.allocUnsafe(bytes);
  const memory = takeIdle(bytes) ?? Buffer.allocUnsafeSlow(Math.ceil(bytes * HEADROOM)).buffer;
  lent.add(memory);
  return Buffer.from(memory, 0, bytes);
}

/** Takes back the whole buffer that `part` is a view of, if it was borrowed. Nobody may look at any view of it again. */
export function returnBuffer(part: Buffer): void {
  if (lent.delete(part.buffer)) idle = [new WeakRef(part.buffer), ...idle.slice(0, MAX_IDLE_BUFFERS - 1)];
}

function takeIdle(bytes: number): ArrayBufferLike | undefined {
  const place = idle.findIndex((reference) => {
    const size = reference.deref()?.byteLength ?? 0;
    return size >= bytes && size <= 2 * bytes;
  });
  return place < 0 ? undefined : idle.splice(place, 1)[0].deref();
}
