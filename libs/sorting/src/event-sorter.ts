import type { Catalog, ConnectionSpec } from '@weir/catalog';
import { EventClock, eventTimeSource } from '@weir/event-time';
import type { Fault } from '@weir/fields';
import type { EventCursor } from '@weir/formats';
import type { Run, RunSummary } from '@weir/records';
import { FieldReader, WantedSource } from '@weir/rows';
import { dropFrom } from './drop';
import { Condition } from './filter';
import { Outlet, RepackingOutlet, WholeOutlet } from './outlet';
import { Router } from './router';
import type { Sorted, SortedDrop } from './sorted';
import { FieldIndex, Timing } from './timing';

export interface Origin {
  topic: string;
  partition: number;
}

export type Shares = Pick<Sorted, 'blobs' | 'drops' | 'skipped' | 'timeCounts'>;

/** The way to one table. */
interface Lane {
  outlet: Outlet;
  newOutlet(): Outlet;
  /** Undefined when the table's events have no time but their arrival. */
  timing?: Timing;
}

/** Takes each event through its route, then `where`, then the time policy. */
export class EventSorter {
  /** Set when every record is one event for this table, whatever it holds. */
  readonly tableOfEveryRecord?: string;

  private readonly router: Router<Lane>;
  private readonly conditions: Condition[];
  private readonly fields?: FieldReader;
  private drops: SortedDrop[] = [];
  private unroutedSkips = 0;

  constructor(
    connection: ConnectionSpec,
    catalog: Pick<Catalog, 'tables'>,
    origin: Origin,
    private readonly clock: EventClock,
    oneEventPerRecord: boolean,
  ) {
    const { eventTime } = connection;
    const sources = new Map<string, WantedSource>();
    const fieldIndex: FieldIndex = (source) => {
      const key = JSON.stringify([source].flat());
      return [...sources.set(key, source).keys()].indexOf(key);
    };

    this.router = new Router(connection, catalog, origin.topic, fieldIndex, (name, whole) => {
      const table = catalog.tables.get(name);
      const source = table && eventTimeSource(eventTime, table);
      const newOutlet = (): Outlet => (whole ? new WholeOutlet(name) : new RepackingOutlet(name, oneEventPerRecord));
      return { outlet: newOutlet(), newOutlet, timing: source && new Timing(source, eventTime, clock, fieldIndex) };
    });
    this.conditions = connection.where.map((condition) => new Condition(condition, fieldIndex(condition.from)));

    if (sources.size > 0) {
      this.fields = new FieldReader([...sources.values()], connection.envelope);
      this.fields.begin(origin);
    } else if (oneEventPerRecord) [this.tableOfEveryRecord] = this.router.lanes.keys();
  }

  /** Stops before the first record that it meets with `maxDrops` drops in hand, and returns that record's offset. */
  sort(events: EventCursor, maxDrops: number): number | undefined {
    while (events.next()) {
      if (this.drops.length >= maxDrops && events.index === 0) return events.record.offset;
      this.sortEvent(events);
    }
    return undefined;
  }

  endPiece(piece: Run, summary: RunSummary): void {
    for (const { outlet } of this.router.lanes.values()) outlet.endPiece(piece, summary);
  }

  /** All that was sorted since the last call. */
  take(): Shares {
    const shares: Shares = { blobs: [], drops: this.drops, skipped: [], timeCounts: new Map() };
    for (const [table, lane] of this.router.lanes) {
      const { blobs, skipped, timeCounts } = lane.outlet;
      shares.blobs.push(...blobs);
      if (skipped > 0) shares.skipped.push({ table, events: skipped });
      if (timeCounts.early > 0 || timeCounts.lateness.some(Boolean)) shares.timeCounts.set(table, timeCounts);
      lane.outlet = lane.newOutlet();
    }
    if (this.unroutedSkips > 0) shares.skipped.push({ table: null, events: this.unroutedSkips });
    this.drops = [];
    this.unroutedSkips = 0;
    return shares;
  }

  private sortEvent(event: EventCursor): void {
    const { fields, router } = this;
    const fault = fields?.read(event) ?? event.fault;
    const lane = router.route(event, fields, fault !== undefined);
    if (lane === 'skip') return void this.unroutedSkips++;
    if (lane === 'drop') return this.drop(event, null, fault ?? router.refusal(fields));

    const { outlet, timing } = lane;
    if (fault) {
      outlet.passOver();
      return this.drop(event, outlet.table, fault);
    }
    // A delete often carries nothing but its key. Filtered or dropped for that, it would leave its row behind.
    if (event.tombstone || (fields && fields.change !== 'upsert')) return outlet.accept(event, NaN);
    if (fields && !this.passes(fields)) {
      outlet.skipped++;
      return outlet.passOver();
    }

    const arrivalMs = event.record.timestampMs;
    if (!fields || !timing) {
      if (arrivalMs >= 0) this.clock.pass(arrivalMs * 1000);
      return outlet.accept(event, NaN);
    }
    const refusal = timing.judge(fields, arrivalMs, outlet.timeCounts);
    if (!refusal) return outlet.accept(event, timing.adjustedUs);
    outlet.passOver();
    this.drop(event, outlet.table, refusal);
  }

  private passes(fields: FieldReader): boolean {
    for (const condition of this.conditions) if (!condition.passes(fields)) return false;
    return true;
  }

  private drop(event: EventCursor, table: string | null, fault: Fault): void {
    const payload = event.tombstone ? null : event.payload();
    this.drops.push(dropFrom(event.record, { ...fault, table, index: event.index, payload }));
  }
}
