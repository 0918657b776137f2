import { VerdictReader } from '@weir/event-time';
import type { EventCursor, Format } from '@weir/formats';
import { readRun, RecordCursor } from '@weir/records';
import type { Drop, DropReason, Parcel } from '../types';

/** Steps through those events of a parcel that are to land, passing over what Stage has skipped or dropped. */
export class EventWalk {
  /** How many events have been stepped onto. */
  count = 0;
  readonly verdicts: VerdictReader;
  private readonly cursors: AsyncIterator<RecordCursor>;
  private events?: EventCursor;

  constructor(readonly parcel: Parcel, private readonly format: Format) {
    this.verdicts = new VerdictReader(parcel.verdicts);
    this.cursors = readRun(parcel.run)[Symbol.asyncIterator]();
  }

  /** The next event, or undefined when `refill` must be awaited. No promise is made per event. */
  step(): EventCursor | undefined {
    const { events, verdicts } = this;
    while (events?.next()) {
      if (!verdicts.next()) continue;
      this.count++;
      return events;
    }
    return (this.events = undefined);
  }

  /** False at the end of the parcel. */
  async refill(): Promise<boolean> {
    const records = await this.cursors.next();
    if (records.done) return false;
    this.events = await this.format.events(records.value, { split: this.parcel.split });
    return true;
  }

  /** Steps on until `count` events have been seen. */
  async advanceTo(count: number): Promise<void> {
    while (this.count < count) {
      if (!this.step() && !(await this.refill())) throw new RangeError('A parcel had fewer events when read again');
    }
  }

  /** The current event as a dead letter. Its bytes are copies, which pin no decompressed batch. */
  drop(reason: DropReason): Drop {
    const event = this.events as EventCursor;
    const { record } = event;
    return {
      ...reason,
      parcel: this.parcel,
      offset: record.offset,
      index: this.verdicts.index ?? event.index,
      timestampMs: record.timestampMs,
      key: copy(record.key()),
      headers: record.headers().map(({ name, value }) => ({ name, value: copy(value) })),
      payload: event.tombstone ? null : copy(event.payload()),
      assignedUs: this.verdicts.assignedUs,
    };
  }
}

const copy = (bytes: Buffer | null): Buffer | null => bytes && Buffer.from(bytes);
