import type { Parcel } from '../types';

const READ_AHEAD_BYTES = 1024 * 1024;

/**
 * Parcels read ahead of need. Fetching one may use the session, which must then be idle; having some at hand lets
 * encoding go on while rows are written.
 */
export class ParcelQueue {
  private readonly source: AsyncIterator<Parcel>;
  private readonly parcels: Parcel[] = [];
  private bytes = 0;
  private ended = false;
  private nextIsFree = false;

  constructor(parcels: AsyncIterable<Parcel>) {
    this.source = parcels[Symbol.asyncIterator]();
  }

  /** The session must be idle. */
  async fill(): Promise<void> {
    while (!this.ended && this.bytes < READ_AHEAD_BYTES) await this.fetch();
  }

  /** `sessionIdle` is awaited only if a parcel must be fetched through the session. */
  async shift(sessionIdle: Promise<void>): Promise<Parcel | undefined> {
    if (this.parcels.length === 0 && !this.ended)
      await (this.nextIsFree ? this.fetch() : sessionIdle.then(() => this.fill()));
    const parcel = this.parcels.shift();
    this.bytes -= parcel?.run.bytes.length ?? 0;
    return parcel;
  }

  /** Lets the source clean up after a landing that ends early. */
  async close(): Promise<void> {
    if (!this.ended) await this.source.return?.();
  }

  private async fetch(): Promise<void> {
    const next = await this.source.next();
    this.ended = next.done === true;
    if (next.done) return;
    this.parcels.push(next.value);
    this.bytes += next.value.run.bytes.length;
    this.nextIsFree = next.value.nextIsFree ?? false;
  }
}
