const MEBIBYTE = 1024 * 1024;
const USUAL_BYTES = 4 * MEBIBYTE;
const USUAL_HELD_BYTES = 6 * MEBIBYTE;
/** The landings of a process share this, while their keys repeat. */
const FOLDING_BYTES = 8 * MEBIBYTE;
/** Events take up to this many times the room of their rows. */
const HELD_PER_BYTE = 2.5;

export interface SliceSize {
  /** Of its rows. */
  maxBytes: number;
  /** Of its parcels, which it holds on to in case PostgreSQL refuses a row. */
  maxHeldBytes: number;
}

/** The first slice is small, since PostgreSQL has nothing to do until it is encoded. */
export function sliceSize(slicesBefore: number, keysRepeat: boolean, landings: number): SliceSize {
  // Each slice takes a subtransaction. Past 64 of those every snapshot on the server slows down, so slices grow.
  const usual = Math.min((1 + (slicesBefore >> 3)) * MEBIBYTE, USUAL_BYTES);
  // A key is written once for each slice that has it, and the more keys there are, the more of them share a page.
  const folding = keysRepeat ? Math.floor(Math.min(3 ** slicesBefore * MEBIBYTE, FOLDING_BYTES / landings)) : 0;
  return { maxBytes: Math.max(usual, folding), maxHeldBytes: Math.max(USUAL_HELD_BYTES, folding * HELD_PER_BYTE) };
}
