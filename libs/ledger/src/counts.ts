import type { Queryable } from '@weir/database';

export const COUNT_COLUMNS = [
  'received',
  'stored',
  'skipped',
  'dropped',
  'received_bytes',
  'received_blobs',
  'discovery_ms',
  'dropped_bytes',
  'dropped_blobs',
  'dead_letter_bytes',
  'early',
  'late',
  'out_of_order',
  'adjusted',
] as const;

export type Counts = Record<typeof COUNT_COLUMNS[number], number>;

export const HISTOGRAM_COLUMNS = ['lateness', 'disorder'] as const;

type Histograms = Partial<Record<typeof HISTOGRAM_COLUMNS[number], number[]>>;

interface Delta extends Counts, Histograms {
  connection: string;
  table_name: string;
}

/**
 * Gathers what one transaction adds to the books. It is appended, never added to a counter row, because shared rows
 * deadlock and slow down under an old snapshot. `foldCounts` sums the deltas later.
 */
export class CountDeltas {
  private readonly deltas = new Map<string, Delta>();

  /** `table` is null for unrouted events. */
  add(connection: string, table: string | null, counts: Partial<Counts> & Histograms): this {
    const delta = this.deltaOf(connection, table ?? '');
    for (const column of COUNT_COLUMNS) delta[column] += Math.round(counts[column] ?? 0);
    for (const column of HISTOGRAM_COLUMNS) {
      delta[column] = counts[column]?.map((events, bucket) => events + (delta[column]?.[bucket] ?? 0)) ?? delta[column];
    }
    return this;
  }

  async write(session: Queryable): Promise<void> {
    if (this.deltas.size === 0) return;
    const columns = ['connection', 'table_name', ...COUNT_COLUMNS, ...HISTOGRAM_COLUMNS].join(', ');
    await session.query(
      `insert into weir.count_deltas (${columns})
       select ${columns} from json_populate_recordset(null::weir.count_deltas, $1)`,
      [JSON.stringify([...this.deltas.values()])],
    );
  }

  private deltaOf(connection: string, table: string): Delta {
    const key = `${connection}\0${table}`;
    let delta = this.deltas.get(key);
    if (!delta) {
      const zeros = Object.fromEntries(COUNT_COLUMNS.map((column) => [column, 0])) as Counts;
      this.deltas.set(key, (delta = { connection, table_name: table, ...zeros }));
    }
    return delta;
  }
}
