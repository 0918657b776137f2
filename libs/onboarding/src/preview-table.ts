import type { TableSpec } from '@weir/catalog';
import { sum } from '@weir/collections';
import { quoteIdentifier, quoteTable, serverError, Session } from '@weir/database';
import type { DropReason, Lander, Parcel } from '@weir/landing';
import { describeTable } from '@weir/tables';

export interface Failure extends DropReason {
  topic: string;
  partition: number;
  offset: number;
}

export interface TablePreview {
  table: string;
  stored: number;
  skipped: number;
  failures: Failure[];
  columns: string[];
  /** As PostgreSQL prints them. Undefined if they cannot be read back, for want of the privilege or of time. */
  rows?: (string | null)[][];
  /** Columns that are NULL in every row written, as after a misspelt `from`. */
  emptyColumns: string[];
}

const READ_BACK_TIMEOUT = '3s';
/** The ids of a transaction's savepoints follow its own. */
const MAX_SUBTRANSACTIONS = 1_000_000;

/** A timeout, no privilege, or a frozen row whose id has come round again. */
const UNREADABLE = ['57014', '42501', '22023'];

/** Lands the parcels in the caller's transaction, and reads back what that wrote. */
export async function previewTable(
  session: Session,
  lander: Lander,
  table: TableSpec,
  parcels: Parcel[],
): Promise<TablePreview> {
  const failures: Failure[] = [];
  async function* feed(): AsyncIterable<Parcel> {
    yield* parcels;
  }
  const { tallies } = await lander.land(session, table, feed(), {
    ageMs: table.foreignKeyGraceMs + 1,
    acceptRefusals: true,
    async onDrops(drops) {
      for (const { parcel, offset, code, message, column } of drops) {
        failures.push({ topic: parcel.topic, partition: parcel.partition, offset, code, message, column });
      }
    },
  });
  const columns = (await describeTable(session, table.name)).columns.map(({ name }) => name);
  const rows = await readOwnRows(session, table.name, columns);
  return {
    table: table.name,
    stored: sum(tallies, ({ stored }) => stored),
    skipped: sum(tallies, ({ skipped }) => skipped),
    failures,
    columns,
    rows,
    emptyColumns: rows?.length ? columns.filter((_, index) => rows.every((row) => row[index] === null)) : [],
  };
}

/** A visible row whose transaction is still under way is this one's own. */
async function readOwnRows(session: Session, table: string, columns: string[]): Promise<TablePreview['rows']> {
  await session.query(`savepoint read_back; set local statement_timeout = '${READ_BACK_TIMEOUT}'`);
  try {
    const rows = await session.query<{ cells: (string | null)[] }>(
      `select array[${columns.map((name) => `${quoteIdentifier(name)}::text`).join(', ')}] as cells
       from ${quoteTable(table)}
       where case when age(xmin) between -${MAX_SUBTRANSACTIONS} and 0
         then pg_xact_status((pg_current_xact_id()::text::bigint - age(xmin))::text::xid8) = 'in progress' end`,
    );
    return rows.map(({ cells }) => cells);
  } catch (error) {
    if (!UNREADABLE.includes(serverError(error)?.code ?? '')) throw error;
    return undefined;
  } finally {
    await session.query('rollback to read_back');
  }
}
