import type { Measure } from '@weir/api-contract';
import { groupBy } from '@weir/collections';
import { Database, Queryable, quoteLiteral } from '@weir/database';
import { WeirError } from '@weir/errors';
import { Family, mergeSql, SLOT, sourceSql, totalsOf } from './families';
import { FORMULAS, Merged } from './formulas';
import { AskedRange, chooseRange, cover, readTiers, Stretch, Tiers } from './tiers';

export type Dimension = 'schema' | 'table' | 'connection';

export type Scope = AskedRange & Partial<Record<Dimension, string>>;

/** How to cut up the range. */
export interface Split {
  by?: Dimension;
  /** Only these groups. */
  names?: string[];
  stepped?: boolean;
}

/** Measures by group and step. Without a split, the only group is '' and the only step is at 0. */
export interface Figures {
  names: string[];
  get(measure: Measure, name?: string, atS?: number): number | null;
}

export interface MergedRow extends Record<string, Merged> {
  name: string;
  at_s: number;
}

const DIMENSION_SQL: Record<Dimension, string> = {
  schema: `case when table_name = '' or table_name like '%.%' then split_part(table_name, '.', 1) else 'public' end`,
  table: 'table_name',
  connection: 'connection',
};

const EVERY_ROW = 'true';

/** SQL for the rows in a scope, whatever their time. */
export function scopeSql(scope: Scope): string {
  const conditions = Object.entries(DIMENSION_SQL).flatMap(([dimension, sql]) => {
    const name = scope[dimension as Dimension];
    return name === undefined ? [] : `${sql} = ${quoteLiteral(name)}`;
  });
  return conditions.join(' and ') || EVERY_ROW;
}

/** Reads one range of the history, and the ledger's rows that it does not hold yet, in one snapshot. */
export class HistoryReader {
  readonly range: Stretch;

  private constructor(readonly session: Queryable, private readonly kept: Tiers, private readonly scope: Scope) {
    this.range = chooseRange(kept, scope);
  }

  static open<Result>(
    database: Database,
    scope: Scope,
    read: (reader: HistoryReader) => Promise<Result>,
  ): Promise<Result> {
    return database.transaction(async (session) => read(new HistoryReader(session, await readTiers(session), scope)), {
      isolation: 'repeatable read',
      readOnly: true,
      // Compiling a query or starting workers for it takes longer than these queries do.
      settings: { jit: 'off', max_parallel_workers_per_gather: 0, work_mem: '32MB', statement_timeout: '20s' },
    });
  }

  get covered(): { fromMs: number; toMs: number } {
    return { fromMs: this.range.fromS * 1000, toMs: this.range.toS * 1000 };
  }

  async measure(measures: Measure[], split: Split = {}): Promise<Figures> {
    if (split.by === 'connection' || this.scope.connection !== undefined) measures.forEach(requireByConnection);
    const needs = measures.flatMap((measure) => FORMULAS[measure].needs);
    const cells = new Map<Family, Map<string, MergedRow>>();
    const names = new Set<string>();
    for (const [family, needed] of groupBy(needs, ([each]) => each)) {
      const rows = await this.merge(family, [...new Set(needed.map(([, column]) => column))], split);
      cells.set(family, new Map(rows.map((row) => [`${row.at_s} ${row.name}`, row])));
      if (family !== SLOT) for (const { name } of rows) names.add(name);
    }
    const sampleMs = this.kept.tiers[0].stepS * 1000;
    const get: Figures['get'] = (measure, name = '', atS = 0) => {
      const { needs, value } = FORMULAS[measure];
      const cell = (family: Family): MergedRow | undefined =>
        cells.get(family)?.get(`${atS} ${family === SLOT ? '' : name}`);
      return value(
        needs.map(([family, column]) => cell(family)?.[column]),
        sampleMs,
      );
    };
    return { names: [...names], get };
  }

  /** Slots belong to the whole installation, so no scope or group narrows them. */
  merge(family: Family, columns: string[], split: Split = {}): Promise<MergedRow[]> {
    const { stepS } = this.range;
    const name = split.by && family !== SLOT ? DIMENSION_SQL[split.by] : `''::text`;
    const chosen = split.names ? `${name} = any(array[${split.names.map(quoteLiteral)}]::text[])` : 'true';
    const merged = columns.map((column) => `${mergeSql(family, column)} as ${column}`);
    const isOfAll = !split.by && scopeSql(this.scope) === EVERY_ROW;
    const source = (isOfAll && totalsOf(family)) || family;
    return this.session.query<MergedRow>(
      `select ${name} as name, ${split.stepped ? `at_s / ${stepS} * ${stepS}` : '0::bigint'} as at_s, ${merged}
       from (${this.rowsSql(source, columns, split)}) measured
       where ${family === SLOT ? 'true' : `${scopeSql(this.scope)} and ${chosen}`} group by 1, 2`,
    );
  }

  private rowsSql(family: Family, columns: string[], { stepped }: Split): string {
    const { fromS, toS, stepS } = this.range;
    const tiers = this.kept.tiers.filter((tier) => !stepped || tier.stepS <= stepS);
    const selects = (family.table ? cover(tiers, fromS, toS) : []).map(
      (stretch) => `select ${['at_s', ...Object.keys(family.keys), ...columns]} from ${family.table}
        where step_s = ${stretch.stepS} and at_s >= ${stretch.fromS} and at_s < ${stretch.toS}`,
    );
    if (family.pending) {
      const inRange = `${family.time} >= to_timestamp(${fromS}) and ${family.time} < to_timestamp(${toS})`;
      const pending = family.pending(`to_timestamp(${tiers[0].rolledUntilS})`);
      selects.push(sourceSql(family, `${pending} where ${inRange}`, columns));
    }
    return selects.join(' union all ');
  }
}

function requireByConnection(measure: Measure): void {
  if (FORMULAS[measure].needs.every(([family]) => 'connection' in family.keys)) return;
  throw new WeirError('request_invalid', `The measure ${measure} is not kept by connection`, {
    cure: 'Ask for it by table or schema.',
  });
}
