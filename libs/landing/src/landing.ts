import type { Session } from '@weir/database';
import { RegistrySuspicion } from '@weir/formats';
import { createHash } from 'crypto';
import { columnsToAdd, widenTable } from './drift/add-columns';
import { FieldCounts } from './drift/field-counts';
import { ParcelQueue } from './events/parcel-queue';
import type { Slice } from './events/slice';
import { sliceSize } from './events/slice-size';
import { Slicer } from './events/slicer';
import { prepareUpsert } from './keyed/upsert';
import { saveStreak } from './refusals/streak';
import { SliceWriter } from './slice-writer';
import type { Mappings } from './table/mappings';
import type { TableState } from './table/open';
import type { Drop, Landed, LandOptions, Parcel } from './types';
import type { Habits } from './write/context';
import type { PartitionMaker } from './write/partition-maker';

/** A table that the landing's transaction has locked. */
export interface LockedTable {
  state: TableState;
  habits: Habits;
  partitions: PartitionMaker;
  mappings: Mappings;
  /** How many batches this process is landing just now. */
  countLandings(): number;
  /** Reads the table's shape again, after this transaction has changed it. */
  remap(): Promise<Mappings>;
}

/** One batch on its way into a table. The next slice is encoded while PostgreSQL takes the last. */
export class Landing {
  private readonly queue: ParcelQueue;
  private readonly counts: FieldCounts;
  private readonly slicer: Slicer;
  private readonly writer: SliceWriter;
  private readonly suspicion = new RegistrySuspicion();
  private mappings: Mappings;
  /** Has the session to itself until it settles. */
  private writing: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly table: LockedTable,
    parcels: AsyncIterable<Parcel>,
    private readonly options: LandOptions,
  ) {
    this.mappings = table.mappings;
    this.queue = new ParcelQueue(parcels);
    this.counts = new FieldCounts(this.mappings.spec.name, table.state.fed);
    this.writer = new SliceWriter(session, table, this.counts.fed, {
      ...options,
      onDrops: (drops) => this.drop(drops),
    });
    this.slicer = new Slicer({
      nextParcel: () => this.queue.shift(this.writing),
      mappingOf: (parcel) => this.mappings.of(parcel),
      fed: this.counts.fed,
      sizeOf: (slicesBefore) => sliceSize(slicesBefore, table.habits.keysRepeat, table.countLandings()),
    });
  }

  async run(): Promise<Landed> {
    try {
      await this.writeSlices();
    } finally {
      // Whatever failed, the caller must get the session back idle.
      await Promise.allSettled([this.writing]);
      await this.queue.close();
    }
    this.suspicion.settle();
    const { session, writer } = this;
    const { spec, shape } = this.mappings;
    const columnNames = shape.columns.map(({ name }) => name);
    const mapping = createHash('sha256').update(JSON.stringify([columnNames, spec.columns, spec.unknownFields]));
    await this.counts.save(session, mapping.digest('base64').slice(0, 12), columnNames);
    await saveStreak(session, spec.name, this.table.state.streak, writer.streak);
    return { tallies: this.slicer.tallies, rowCount: writer.rowCount, touched: writer.touched };
  }

  private async writeSlices(): Promise<void> {
    for (let slice = await this.slicer.next(); slice; slice = await this.slicer.next()) {
      if (this.table.habits.keysRepeat) prepareUpsert(slice.target, slice.parts);
      await this.writing;
      if (await this.widenFor(slice)) continue;
      this.counts.add(slice.statistics);
      await this.queue.fill();
      this.writing = this.writer.write(slice);
      // Its failure is met at the next `await this.writing`, and must not count as unhandled until then.
      this.writing.catch(() => undefined);
    }
    await this.writing;
  }

  private drop(drops: Drop[]): Promise<void> {
    for (const drop of this.options.acceptRefusals ? [] : drops) {
      // A replay is all bad events, and says nothing of the registry.
      if (drop.schemaId !== undefined && !drop.parcel.replay)
        this.suspicion.note(this.mappings.of(drop.parcel).format, drop);
    }
    return this.options.onDrops(drops);
  }

  /** True if columns were added for the slice's unknown fields. It is then put back, so that they get its values. */
  private async widenFor(slice: Slice): Promise<boolean> {
    const { spec, shape } = this.mappings;
    const columns = spec.unknownFields === 'add' ? columnsToAdd(shape, slice.statistics.unknown) : [];
    if (columns.length === 0) return false;
    await widenTable(this.session, spec.name, columns);
    this.table.partitions.stayInTransaction();
    this.mappings = await this.table.remap();
    await this.slicer.putBack(slice);
    return true;
  }
}
