import { Fault, FieldTable, Kind } from '@weir/fields';
import type { EventCursor } from '@weir/formats';
import { ChunkBuilder, RowChunk } from './chunk';
import { bindColumn, Column } from './column';
import { DeletedKeys } from './deleted-keys';
import { EventFields, Origin } from '../event-fields';
import { lacking } from '../envelopes/unavailable';
import { EventTime } from './event-time';
import { Layout, Layouts } from './layouts';
import { MetricTime } from './metric-time';
import type { RowPlan } from '../plan';
import { describeValue } from '../problem';
import type { TouchedRange } from './touched';
import { UnknownField, UnknownFields } from './unknown-fields';

export type Outcome = 'row' | 'delete' | 'skipped' | 'dropped';

export interface FieldStatistics {
  /** How many events became rows. */
  rows: number;
  /** For each column that can be fed, how many of those events had its field. */
  fed: Map<string, number>;
  unknown: Map<string, UnknownField>;
}

export interface EncodedRows {
  /** In the order of their first rows. Their buffers are the caller's to keep or return. */
  chunks: RowChunk[];
  /** Covers the rows' `metricTime`. */
  touched: TouchedRange[];
  statistics: FieldStatistics;
}

const FEEDS_NOTHING: Fault = { code: 'value_missing', message: 'The event has no field that any column takes.' };

const SMALL_CHUNK_BYTES = 256;

/** Turns events into binary COPY data. It makes no object, string or promise for an event that fits. */
export class RowEncoder {
  /** Why the last `dropped` event was dropped. */
  drop: Fault = FEEDS_NOTHING;
  /** The size of the rows that wait to be taken. */
  byteLength = 0;

  private readonly fields: EventFields;
  private readonly table: FieldTable;
  private readonly columns: Column[];
  private readonly unknown: UnknownFields;
  private readonly metricTime: MetricTime;
  private readonly eventTime: EventTime | undefined;
  private readonly deletes: Layout;
  private readonly deletedKeys: DeletedKeys;
  private readonly needsObject: boolean;
  private readonly reportsUnknown: boolean;
  private layouts: Layouts;
  private started: Layout[] = [];
  private nextChunkBytes = SMALL_CHUNK_BYTES;
  private ordinal = -1;
  private rows = 0;

  /** `fed` names the columns that events have fed before. Others stay out of COPY until an event carries them. */
  constructor(readonly plan: RowPlan, { fed = [] }: { fed?: Iterable<string> } = {}) {
    const { table, source } = plan;
    this.fields = new EventFields(source.envelope, { readsUnknown: typeof table.unknownFields === 'object' });
    this.table = this.fields.table;
    this.unknown = new UnknownFields(this.table);
    this.columns = plan.columns.map((each) => bindColumn(each, source, this.fields, this.unknown.collected));
    this.metricTime = new MetricTime(plan, this.columns);
    this.eventTime = EventTime.isNeededBy(plan) ? new EventTime(plan, this.fields) : undefined;
    this.table.shareDeclaredSpellings();

    const { root, members } = this.table;
    const unstructured = source.format.type === 'text' || source.format.type === 'bytes';
    this.needsObject = members.used().length > 0 && !root.wanted && !root.elements && !unstructured;
    this.reportsUnknown = !root.wanted || table.unknownFields !== 'report';
    const fedBefore = new Set(fed);
    this.layouts = new Layouts(plan, this.columns, (column) => fedBefore.has(column.plan.name));
    const keyColumns = this.columns.filter((column) => column.plan.isKey);
    this.deletes = new Layout(plan.table.onDelete === 'skip' ? [] : keyColumns, 'deletes');
    this.deletedKeys = new DeletedKeys(keyColumns, source.envelope);
  }

  /** Makes room in the next chunk, which mostly gets all the rows. Growing it step by step would copy it twice. */
  expect(bytes: number): void {
    this.nextChunkBytes = bytes;
  }

  /** Says where the following events come from. */
  begin(origin: Origin): void {
    this.fields.begin(origin);
  }

  /** `assignedUs` is the event's `@timestamp`, when the time policy has adjusted it. */
  encode(event: EventCursor, assignedUs?: number): Outcome {
    this.ordinal++;
    let fault = this.fields.read(event);
    const { change } = this.fields;
    if (fault === undefined) {
      if (change === 'upsert') fault = this.eventTime?.assign(assignedUs) ?? this.admit() ?? this.appendRow();
      else if (change === 'delete' && this.deletes.columns.length > 0) fault = this.appendDelete(event);
      else return 'skipped';
    }
    if (fault === undefined) return change === 'upsert' ? 'row' : 'delete';
    this.drop = fault;
    return 'dropped';
  }

  /** Hands over all that was encoded since the last call. */
  take(): EncodedRows {
    const chunks = this.started.map((layout) => layout.finish());
    const fed = new Map(this.columns.map(({ plan, fedCount }) => [plan.name, plan.isConstant ? this.rows : fedCount]));
    const statistics = { rows: this.rows, fed, unknown: this.unknown.take() };
    for (const column of this.columns) column.fedCount = 0;
    this.layouts.forgetPartial();
    this.started = [];
    this.ordinal = -1;
    this.rows = this.byteLength = 0;
    return { chunks, touched: this.metricTime.touched.take(), statistics };
  }

  /** Applies the rules that concern the event as a whole. */
  private admit(): Fault | undefined {
    const { table } = this;
    const whole = table.root.value;
    if (this.needsObject && whole.kind !== Kind.Object) {
      const hint = whole.kind === Kind.Array ? ' An array of events needs `each: $` in the format.' : '';
      return { code: 'not_an_object', message: `The event is ${describeValue(whole)}, not an object.${hint}` };
    }
    if (table.unknownCount === 0) return undefined;
    if (table.readsUnknown) this.unknown.collect();
    return this.plan.table.unknownFields === 'drop' ? this.unknown.refuse() : undefined;
  }

  private appendRow(): Fault | undefined {
    const { table, metricTime } = this;
    const layouts = this.layouts.widenedFor(table);
    const layout = layouts.choose(table);
    const { columns } = layout;
    if (columns.length === 0) {
      // Under `unknownFields: add`, its fields get columns and it is encoded again.
      this.unknown.count();
      return FEEDS_NOTHING;
    }
    if (layout.unavailable.length > 0 && this.plan.table.key.length === 0) return lacking(layout.unavailable[0]);
    const builder = layout.open(this.nextChunkBytes);
    // Even if this event is dropped: a flood of bad events can bring a new layout each.
    this.nextChunkBytes = SMALL_CHUNK_BYTES;
    const { out } = builder;
    const start = out.length;
    out.appendInt16(columns.length);
    const timeColumn = metricTime.column;
    let timeAt = -1;
    for (let index = 0; index < columns.length; index++) {
      const column = columns[index];
      const value = column.valueIn(table);
      if (column === timeColumn) timeAt = out.length;
      const problem = column.appendCell(value, out);
      if (problem !== undefined) {
        out.length = start;
        this.uncount(columns, index);
        return column.fault(value, problem);
      }
      if (value.kind !== Kind.Absent) column.fedCount++;
    }
    this.layouts = layouts;
    this.rows++;
    if (timeAt >= 0) metricTime.noteCell(out, timeAt);
    else if (this.plan.table.metricTime !== undefined) metricTime.noteDefault(this.fields.processedAtMs);
    if (this.reportsUnknown) this.unknown.count();
    this.accept(layout, builder, start);
    return undefined;
  }

  private appendDelete(event: EventCursor): Fault | undefined {
    const { deletes, deletedKeys, table } = this;
    const keyFault = deletedKeys.read(event);
    const builder = deletes.open(SMALL_CHUNK_BYTES);
    const { out } = builder;
    const start = out.length;
    out.appendInt16(deletes.columns.length);
    for (const column of deletes.columns) {
      const own = table.firstOf(column.fields);
      const value = own.kind > Kind.Null || keyFault ? own : deletedKeys.valueOf(column);
      const problem = column.appendCell(value, out);
      if (problem === undefined) continue;
      out.length = start;
      if (value.kind > Kind.Null) return column.fault(value, problem);
      const { name } = column.plan;
      return keyFault ?? { code: 'value_missing', column: name, message: `A delete's message key lacks ${name}.` };
    }
    this.accept(deletes, builder, start);
    return undefined;
  }

  private accept(layout: Layout, builder: ChunkBuilder, start: number): void {
    if (builder.rowCount === 0) this.noteFirstRow(layout);
    builder.addRow(start, this.ordinal);
    this.byteLength += builder.out.length - start;
  }

  /** Apart from `accept`, so that what is rare does not make V8 compile the whole encoder again. */
  private noteFirstRow(layout: Layout): void {
    this.started.push(layout);
  }

  /** A dropped event has fed nothing, though the columns before the one that refused it were counted. */
  private uncount(columns: Column[], count: number): void {
    for (let index = 0; index < count; index++) {
      if (this.table.firstOf(columns[index].fields).kind !== Kind.Absent) columns[index].fedCount--;
    }
  }
}
