import type { Catalog, ConnectionSpec } from '@weir/catalog';
import type { Fault } from '@weir/fields';
import type { EventCursor } from '@weir/formats';
import { ByteMap, FieldReader } from '@weir/rows';
import { tablesOf } from './connection';
import type { FieldIndex } from './timing';

/** The way to a table, or what happens to an event that has none. */
export type Route<Lane> = Lane | 'drop' | 'skip';

/** Gives each event of one topic its one route. */
export class Router<Lane> {
  /** Of each table that the topic can feed. */
  readonly lanes = new Map<string, Lane>();
  /** Undefined when the route does not depend on the event. */
  private readonly routes?: ByteMap<Lane>;
  private readonly otherwise: Route<Lane>;
  private readonly field: number = -1;
  private readonly from: string = '@topic';
  private readonly feedsKeyedTable: boolean;

  constructor(
    private readonly connection: ConnectionSpec,
    catalog: Pick<Catalog, 'tables'>,
    private readonly topic: string,
    fieldIndex: FieldIndex,
    newLane: (table: string, whole: boolean) => Lane,
  ) {
    const { routing } = connection;
    const whole = routing.kind === 'table' || routing.from === '@topic';
    const laneOf = (table: string): Lane => {
      const lane = this.lanes.get(table) ?? newLane(table, whole);
      this.lanes.set(table, lane);
      return lane;
    };
    this.feedsKeyedTable = tablesOf(connection).some((table) => catalog.tables.get(table)?.key.length);
    if (routing.kind === 'table') {
      this.otherwise = laneOf(routing.table);
      return;
    }
    const ownTable = whole ? routing.routes.get(topic) : undefined;
    const otherwise = ownTable === undefined ? routing.else : { table: ownTable };
    this.otherwise = typeof otherwise === 'string' ? otherwise : laneOf(otherwise.table);
    if (whole) return;
    this.from = routing.from;
    this.field = fieldIndex(routing.from);
    this.routes = new ByteMap([...routing.routes].map(([value, table]): [string, Lane] => [value, laneOf(table)]));
  }

  /** `fields` has read the event, unless nothing was asked of it. */
  route(event: EventCursor, fields: FieldReader | undefined, unreadable: boolean): Route<Lane> {
    if (!this.routes || !fields) return this.otherwise;
    const lane = fields.lookup(this.field, this.routes);
    if (lane) return lane;
    if (unreadable) return 'drop';
    if (fields.change === 'upsert' || fields.has(this.field) || this.from[0] !== '$') return this.otherwise;
    // A delete without the field may be meant for any table, so `else` could lose it or apply it to the wrong one.
    // Debezium's tombstone only repeats the delete before it.
    const matters = fields.change === 'delete' && !(event.tombstone && this.connection.envelope === 'debezium');
    return matters && this.feedsKeyedTable ? 'drop' : 'skip';
  }

  /** Why the event last read was dropped. */
  refusal(fields: FieldReader | undefined): Fault {
    return { code: 'route_missing', message: this.explain(fields) };
  }

  private explain(fields: FieldReader | undefined): string {
    if (!this.routes || !fields) return `No route for topic ${this.topic}`;
    if (fields.has(this.field)) return `No route for ${this.from} = ${fields.describe(this.field)}`;
    if (fields.change !== 'delete') return `The event has no ${this.from} to route by`;
    return `The delete has no ${this.from} to route by. Deletes need a header, the key or the topic to name their table`;
  }
}
