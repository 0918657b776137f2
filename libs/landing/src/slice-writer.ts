import type { Session } from '@weir/database';
import { settle } from './events/settle';
import { releaseSlice, Slice } from './events/slice';
import { upsert } from './keyed/upsert';
import { judgeRefusals } from './refusals/judge';
import type { Refusal } from './refusals/refusal';
import { extendStreak } from './refusals/streak';
import { filterParts, Part } from './rows/part';
import { RowIndex } from './rows/row-index';
import { Constraints, readConstraints } from './table/constraints';
import type { Streak, TableState } from './table/open';
import type { Target } from './table/target';
import { cover, secondsAsRanges } from './touched';
import type { LandOptions, TimeRange } from './types';
import { append } from './write/append';
import { hasLargeRows, preferLz4 } from './write/compression';
import type { Habits, WriteContext } from './write/context';
import type { PartitionMaker } from './write/partition-maker';
import { placeRows } from './write/placement';
import { Staging } from './write/staging';

/** Sifting a clean slice costs less than a COPY that fails, and leaves no dead rows. */
const SLICES_SIFTED_AFTER_REFUSAL = 8;

/** Writes the slices of one landing, one at a time, and accounts for every event in them. */
export class SliceWriter {
  rowCount = 0;
  streak: Streak | null;
  touched: TimeRange[] = [];
  private readonly contexts = new Map<Target, WriteContext>();
  private lz4: Promise<void> | undefined;

  constructor(
    private readonly session: Session,
    private readonly table: { state: TableState; habits: Habits; partitions: PartitionMaker },
    private readonly fed: ReadonlySet<string>,
    private readonly options: LandOptions,
  ) {
    this.streak = table.state.streak;
  }

  async write(slice: Slice): Promise<void> {
    const parts = await this.place(slice);
    if (parts.length > 0) {
      if (hasLargeRows(parts)) await (this.lz4 ??= preferLz4(this.session));
      const context = this.contextOf(slice.target);
      const written = await (slice.target.key.length > 0 ? upsert : append)(context, parts);
      this.rowCount += written.rowCount;
      this.touched = cover([...this.touched, ...slice.touched, ...secondsAsRanges(written.oldSeconds)]);
      slice.skipped = slice.skipped.concat(written.skipped);
      await this.judge(context, slice, parts, written.refusals);
    }
    await settle(slice, (drops) => this.options.onDrops(drops));
    releaseSlice(slice);
  }

  /** Makes the partitions that the rows need, and returns the rows that have one. */
  private async place(slice: Slice): Promise<Part[]> {
    const { periodsMs, drops } = placeRows(slice.target, slice.parts, Date.now());
    await this.table.partitions.ensure(periodsMs);
    for (const [ordinal, reason] of drops) slice.drops.set(ordinal, reason);
    return drops.size > 0 ? filterParts(slice.parts, (ordinal) => !drops.has(ordinal)) : slice.parts;
  }

  private async judge(context: WriteContext, slice: Slice, parts: Part[], refusals: Refusal[]): Promise<void> {
    if (refusals.length === 0) {
      this.table.habits.slicesToSift = Math.max(this.table.habits.slicesToSift - 1, 0);
      this.streak = null;
      return;
    }
    this.table.habits.slicesToSift = SLICES_SIFTED_AFTER_REFUSAL;
    const { spec, columns } = slice.target;
    const declared = spec.columns.filter(({ from }) => from?.length !== 0).map(({ name }) => name);
    const rows = new RowIndex(parts, columns.length);
    const reasons = await judgeRefusals(context, rows, refusals, {
      fed: new Set([...this.fed, ...declared]),
      graceIsOver: this.options.ageMs >= spec.foreignKeyGraceMs,
    });
    this.streak = this.options.acceptRefusals ? null : extendStreak(this.streak, rows.ordinals, refusals);
    for (const [ordinal, reason] of reasons) slice.drops.set(ordinal, reason);
  }

  private contextOf(target: Target): WriteContext {
    const { session } = this;
    const { habits, state } = this.table;
    let constraints: Promise<Constraints> | undefined;
    const context = this.contexts.get(target) ?? {
      session,
      target,
      habits,
      staging: new Staging(session, target),
      takesCopy: !target.shape.rowSecurity && !state.hasRules,
      constraints: () => (constraints ??= readConstraints(session, target.shape.oid)),
    };
    this.contexts.set(target, context);
    return context;
  }
}
