import type { CatalogWatcher, TableSpec } from '@weir/catalog';
import { suggest } from '@weir/config';
import type { Database, Queryable, Session } from '@weir/database';
import { WeirError } from '@weir/errors';
import type { Chunk } from '@weir/files';
import {
  addIntake,
  countReceived,
  CountDeltas,
  insertBlobs,
  NewBlob,
  ReadGates,
  readGates,
  Reading,
} from '@weir/ledger';
import { blockage } from '@weir/reading';

/** Where events go. */
export interface Consignment {
  table: string;
  connection: string;
  /** Where the table's `complete_until` must stay while they wait, if that is earlier than the clock less 5 s. */
  completeBeforeMs?: number;
  flush?: boolean;
}

const GATES_FRESH_MS = 200;
/** How far `complete_until` trails the clock for a table that no topic feeds. */
const CLOCK_DELAY = `interval '5 seconds'`;

/** These events have no other copy, so the commit waits for the disk whatever the server's default. */
const OPENING = `
  select case when current_setting('synchronous_commit') = 'off' then set_config('synchronous_commit', 'on', true) end,
    to_json(least(now() - ${CLOCK_DELAY}, to_timestamp($1::float8))) as "completeBefore"`;

/** Puts chunks in flight, one blob each, and on the books. */
export type Stage = (reading: Omit<Reading, 'split'>, chunks: Chunk[]) => Promise<void>;

/** The way into the ledger for events that no topic carries. */
export class Intake {
  private gates?: { atMs: number; read: Promise<ReadGates> };

  /** `onStaged` is the place to prompt the batching manager. */
  constructor(
    readonly database: Database,
    private readonly catalog: Pick<CatalogWatcher, 'current' | 'refresh'>,
    private readonly onStaged?: (flush: boolean) => void,
  ) {}

  async table(name: string): Promise<TableSpec> {
    const find = ({ tables } = this.catalog.current): TableSpec | undefined =>
      tables.get(name) ?? tables.get(name.replace(/^public\./, ''));
    const table = find() ?? find(await this.catalog.refresh());
    if (table) return table;
    throw new WeirError('not_found', `The catalog has no table ${JSON.stringify(name)}`, {
      cure: suggest(
        name,
        this.catalog.current.tables.keys(),
        'List it under `tables` in a file, and run `weir apply`.',
      ),
    });
  }

  /** The cap that the table has reached, if any. */
  async blockage({ table, connection }: Consignment): Promise<WeirError | undefined> {
    if (!this.gates || Date.now() - this.gates.atMs > GATES_FRESH_MS) {
      this.gates = { atMs: Date.now(), read: readGates(this.database) };
    }
    const gates = await this.gates.read;
    return blockage({ name: connection, routing: { kind: 'table', table } }, this.catalog.current, gates);
  }

  /** Runs `work` in a durable transaction. */
  async commit<Result>(
    consignment: Consignment,
    work: (session: Session, stage: Stage) => Promise<Result>,
  ): Promise<Result> {
    const { table, connection, completeBeforeMs = Infinity, flush } = consignment;
    const settings = { idle_in_transaction_session_timeout: '30s', lock_timeout: '30s' };
    const result = await this.database.transaction(
      async (session) => {
        const [{ completeBefore }] = await session.query<{ completeBefore: string }>(OPENING, [
          completeBeforeMs / 1000,
        ]);
        const nowMs = Date.now();
        const common = {
          table,
          connection,
          topic: null,
          partition: null,
          completeBefore,
          flush,
          arrivedAtMs: nowMs,
          discoveredAtMs: nowMs,
        };
        return work(session, (reading, chunks) =>
          this.stage(
            session,
            connection,
            chunks.map((chunk) => ({ ...common, ...chunk, source: { ...reading, split: true } })),
          ),
        );
      },
      { settings },
    );
    this.onStaged?.(flush ?? false);
    return result;
  }

  private async stage(session: Queryable, connection: string, blobs: NewBlob[]): Promise<void> {
    await insertBlobs(session, blobs);
    const counts = new CountDeltas();
    countReceived(counts, connection, { drops: [], skipped: [], timeCounts: new Map() }, blobs);
    await counts.write(session);
    // Counted at once, or a fast sender would pass the cap between two looks at the ledger.
    const sizes = blobs.map(({ table, events, run }) => ({ table, events, bytes: run.bytes.length }));
    this.gates?.read.then(
      (gates) => addIntake(gates, { connection, blobs: sizes, drops: [] }),
      () => undefined,
    );
  }
}
