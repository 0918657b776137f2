import { ByteMap, Bytes, FieldTable, Kind } from '@weir/fields';
import { ChunkBuilder, ChunkHeading, RowChunk } from './chunk';
import type { Column } from './column';
import { isUnavailable } from '../envelopes/unavailable';
import type { RowPlan } from '../plan';

/** One column list, and the rows that have it. */
export class Layout {
  private readonly heading: ChunkHeading;
  private builder: ChunkBuilder | undefined = undefined;

  constructor(
    readonly columns: Column[],
    kind: RowChunk['kind'],
    defaulted: string[] = [],
    readonly unavailable: string[] = [],
  ) {
    const listed = columns.map(({ plan: { name, viaText } }) => ({ name, viaText }));
    this.heading = { kind, columns: listed, defaulted, unavailable };
  }

  open(expectedBytes: number): ChunkBuilder {
    return (this.builder ??= new ChunkBuilder(this.heading, expectedBytes));
  }

  finish(): RowChunk {
    const chunk = this.open(0).finish();
    this.builder = undefined;
    return chunk;
  }
}

/** Why a fed column is left out of one row. */
enum Omission {
  None,
  Defaulted,
  Kept,
  Unavailable,
}

/**
 * Chooses each row's column list, given which columns events have fed so far. A column joins from the first event that
 * carries it and then stays, so one that others maintain is never touched, wherever a batch is cut.
 */
export class Layouts {
  private readonly fed: Column[];
  private readonly unfed: Column[];
  /** The fed columns that a row can leave out. */
  private readonly optional: Column[];
  private readonly keepsAbsent: boolean;
  private readonly expectsPlaceholders: boolean;
  private readonly complete: Layout;
  private partial = new ByteMap<Layout>();
  private readonly omissions = new Bytes();

  constructor(private readonly plan: RowPlan, private readonly columns: Column[], isFed: (column: Column) => boolean) {
    const keyed = plan.table.key.length > 0;
    this.keepsAbsent = keyed && plan.table.keepAbsent;
    this.expectsPlaceholders = keyed || plan.source.envelope === 'debezium';
    this.fed = columns.filter((column) => column.plan.required || column.plan.isConstant || isFed(column));
    const fed = new Set(this.fed);
    this.unfed = columns.filter((column) => !fed.has(column));
    this.optional = this.fed.filter(
      ({ plan: { isKey, isConstant, whenAbsent } }) =>
        !isKey && !isConstant && (this.expectsPlaceholders || !whenAbsent),
    );
    this.complete = this.layoutOf(() => Omission.None);
  }

  /** These layouts, or wider ones if the current event is the first to carry some column. */
  widenedFor(table: FieldTable): Layouts {
    const { unfed } = this;
    for (let index = 0; index < unfed.length; index++) {
      if (table.firstOf(unfed[index].fields).kind !== Kind.Absent) return this.widen(table);
    }
    return this;
  }

  choose(table: FieldTable): Layout {
    const { optional, omissions } = this;
    omissions.length = 0;
    for (let index = 0; index < optional.length; index++) {
      const omission = this.omissionOf(optional[index], table);
      if (omission !== Omission.None) omissions.appendInt16(index * 4 + omission);
    }
    return omissions.length === 0 ? this.complete : this.partial.get(omissions, 0, omissions.length) ?? this.add(table);
  }

  /** Sparse events can have any number of column lists, so they are remembered only until their rows are taken. */
  forgetPartial(): void {
    this.partial = new ByteMap();
  }

  private widen(table: FieldTable): Layouts {
    const fed = new Set(this.fed);
    const isFed = (column: Column): boolean => fed.has(column) || table.firstOf(column.fields).kind !== Kind.Absent;
    return new Layouts(this.plan, this.columns, isFed);
  }

  private add(table: FieldTable): Layout {
    const layout = this.layoutOf((column) => this.omissionOf(column, table));
    this.partial.add(Bytes.of(this.omissions.buffer.subarray(0, this.omissions.length)), layout);
    return layout;
  }

  private omissionOf(column: Column, table: FieldTable): Omission {
    const { plan } = column;
    const value = column.valueIn(table);
    if (value.kind !== Kind.Absent) {
      return this.expectsPlaceholders && isUnavailable(value) ? Omission.Unavailable : Omission.None;
    }
    if (plan.required) return Omission.None;
    if (this.keepsAbsent) return Omission.Kept;
    return plan.whenAbsent ? Omission.None : Omission.Defaulted;
  }

  private layoutOf(omissionOf: (column: Column) => Omission): Layout {
    const listed: Column[] = [];
    const defaulted: string[] = [];
    const unavailable: string[] = [];
    let nextOptional = 0;
    for (const column of this.fed) {
      const isOptional = column === this.optional[nextOptional];
      if (isOptional) nextOptional++;
      const omission = isOptional ? omissionOf(column) : Omission.None;
      if (omission === Omission.None) listed.push(column);
      else if (omission === Omission.Defaulted) defaulted.push(column.plan.name);
      else if (omission === Omission.Unavailable) unavailable.push(column.plan.name);
    }
    // COPY needs at least one column, so a row of nothing but defaults spells one of them out.
    const columns = listed.length > 0 ? listed : this.unfed.filter(({ plan }) => plan.whenAbsent).slice(0, 1);
    return new Layout(columns, 'rows', defaulted, unavailable);
  }
}
