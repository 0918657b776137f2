import type { EventTimeSpec } from '@weir/catalog';
import { formatDuration } from '@weir/config';
import { EARLY, EventClock, LATE, TimeCounts, TimeSource } from '@weir/event-time';
import type { Fault } from '@weir/fields';
import { FieldReader, TimeReader, WantedSource } from '@weir/rows';

/** Gives a source its place among those that the reader looks for. */
export type FieldIndex = (source: WantedSource) => number;

/** Reads the time of one table's events and puts it to the partition's clock. */
export class Timing {
  /** After an event was accepted: its new time, or NaN if it keeps its own. */
  adjustedUs = NaN;
  private readonly timeField: number;
  private readonly keyField: number;
  private readonly times: TimeReader;
  /** Otherwise the time is only a column's value, and the column decides whether an event can do without. */
  private readonly demandsTime: boolean;

  constructor(
    private readonly source: TimeSource,
    private readonly spec: EventTimeSpec | undefined,
    private readonly clock: EventClock,
    fieldIndex: FieldIndex,
  ) {
    this.timeField = fieldIndex(source.from);
    this.keyField = spec?.over ? fieldIndex(spec.over) : -1;
    this.demandsTime = spec !== undefined && (spec.from !== undefined || spec.action !== 'keep');
    this.times = new TimeReader(source);
  }

  judge(fields: FieldReader, arrivalMs: number, counts: TimeCounts): Fault | undefined {
    const { clock, spec, timeField, keyField } = this;
    this.adjustedUs = NaN;
    const eventUs = fields.has(timeField) ? fields.timeUs(timeField, this.times) : NaN;
    if (Number.isNaN(eventUs)) return this.demandsTime ? this.timeless(fields) : undefined;
    if (keyField >= 0 && !fields.has(keyField)) {
      return { code: 'event_key_missing', message: `The event has no ${spec?.over}` };
    }

    // A record without a timestamp can be neither early nor late.
    const arrivalUs = arrivalMs < 0 ? eventUs : arrivalMs * 1000;
    if (!clock.judge(eventUs, arrivalUs, counts, keyField < 0 ? '' : fields.text(keyField))) {
      return this.refusal(eventUs, arrivalUs);
    }
    if (clock.assignedUs !== eventUs) this.adjustedUs = clock.assignedUs;
    return undefined;
  }

  private timeless(fields: FieldReader): Fault {
    const { source, timeField, times } = this;
    if (!fields.has(timeField)) return { code: 'event_time_missing', message: `The event has no ${source.name}` };
    const reason = times.read(fields.value(timeField))?.reason;
    return {
      code: 'event_time_unreadable',
      message: `${source.name} cannot be ${fields.describe(timeField)}: ${reason}`,
    };
  }

  private refusal(eventUs: number, arrivalUs: number): Fault {
    const time = `The event's time, ${new Date(eventUs / 1000).toJSON()}, is`;
    const distanceMs = Math.ceil(Math.abs(eventUs - arrivalUs) / 1000);
    const distance = formatDuration(distanceMs < 10_000 ? distanceMs : Math.ceil(distanceMs / 1000) * 1000);
    if (this.clock.violations & EARLY) return { code: 'event_early', message: `${time} ${distance} after its arrival` };
    if (this.clock.violations & LATE) return { code: 'event_late', message: `${time} ${distance} before its arrival` };
    return { code: 'event_out_of_order', message: `${time} behind the watermark` };
  }
}
