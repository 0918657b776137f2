import type { TableSpec } from '@weir/catalog';
import { Database, serverError, Session } from '@weir/database';
import { WeirError } from '@weir/errors';
import type { Registries } from '@weir/formats';
import { describeTable } from '@weir/tables';
import { isDeepStrictEqual } from 'util';
import { sumFieldCounts } from './drift/field-counts';
import { Landing } from './landing';
import { SqlState } from './refusals/refusal';
import { Mappings } from './table/mappings';
import { openTable } from './table/open';
import type { Landed, LandOptions, Parcel } from './types';
import type { Habits } from './write/context';
import { PartitionMaker } from './write/partition-maker';

const LANDINGS_PER_SUM = 50;

/** What is kept about a table from one landing to the next. All of it only saves time. */
interface Memory {
  mappings?: Mappings;
  habits: Habits;
  landings: number;
}

/** Turns a batch's blobs into rows of the user's table. One serves a whole process. */
export class Lander {
  private readonly memories = new Map<string, Memory>();
  private running = 0;

  /**
   * Partitions are made through `partitionDatabase`, a pool that landings do not use, and so outlast a failed batch.
   * Without it they are made inside the landing's transaction, as a preview needs.
   */
  constructor(private readonly registries: Registries, private readonly partitionDatabase?: Database) {}

  /**
   * Runs inside the caller's transaction, which must be rolled back if this throws: a fault of the set-up drops nothing.
   * The caller lands a keyed table one batch at a time, in order. `parcels` is advanced only while the session is idle
   * and outside any savepoint, so it may use the session, except after a parcel with `nextIsFree`.
   */
  async land(session: Session, spec: TableSpec, parcels: AsyncIterable<Parcel>, options: LandOptions): Promise<Landed> {
    const memory = this.memories.get(spec.name) ?? { habits: { slicesToSift: 0, keysRepeat: false }, landings: 0 };
    this.memories.set(spec.name, memory);
    const state = await openTable(session, spec.name);
    const remap = (): Promise<Mappings> => this.map(session, spec, memory);
    const partitions = new PartitionMaker(session, spec, this.partitionDatabase);
    const table = {
      state,
      habits: memory.habits,
      partitions,
      mappings: await remap(),
      remap,
      countLandings: () => this.running,
    };
    this.running++;
    const landed = await new Landing(session, table, parcels, options)
      .run()
      .catch(nameRowSecurity)
      .finally(() => this.running--);
    if (memory.landings++ % LANDINGS_PER_SUM === 0) await sumFieldCounts(session, spec.name);
    return landed;
  }

  private async map(session: Session, spec: TableSpec, memory: Memory): Promise<Mappings> {
    const known = memory.mappings;
    const shape = await describeTable(session, spec.name, known?.shape);
    const unchanged = known?.shape === shape && isDeepStrictEqual(known.spec, spec);
    return (memory.mappings = unchanged ? known : new Mappings(spec, shape, this.registries));
  }
}

/** A policy's refusal has the SQLSTATE of a missing grant, but another cure. */
function nameRowSecurity(error: Error): never {
  const cause = serverError(error);
  if (cause?.code !== SqlState.privilege || cause.routine !== 'ExecWithCheckOptions') throw error;
  throw new WeirError('row_security_refused', error.message, { cause });
}
