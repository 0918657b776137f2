import { randomUUID } from 'crypto';
import type { CatalogWatcher } from '@weir/catalog';
import { returnBuffer } from '@weir/collections';
import type { Database } from '@weir/database';
import { toWeirError } from '@weir/errors';
import { Fetched, KafkaCluster, orThrow } from '@weir/kafka';
import { confirmIdleness, IdlePartition, markIdle, partitionKey } from '@weir/ledger';
import { idleMsOf, tablesOf } from '@weir/sorting';
import type { GateService } from './gate.service';
import { Answer, hasRecords, LogInspector } from './log-inspector';
import type { PartitionReader } from './partition-reader';
import { slowingFor } from './slowing';
import type { ReadAdvance, Stager } from './stager';

/** Also how long a partition that has been resumed can wait for its first fetch. */
export const FETCH_WAIT_MS = 250;
const FETCH_BYTES = 8 * 1024 * 1024;
/** Runs that stay in Kafka take no more memory than their fetch, and a round's own cost is then most of the work. */
const PASSING_FETCH_BYTES = 16 * 1024 * 1024;
const PARTITION_BYTES = 4 * 1024 * 1024;
const LINGER_MS = 50;
const IDLENESS_EVERY_MS = 500;

export interface LaneParts {
  database: Database;
  catalog: CatalogWatcher;
  gates: GateService;
  inspector: LogInspector;
  stager: Stager;
}

/** Reads the partitions that one broker leads, a fetch at a time. A quiet or dead broker so delays no other. */
export class Lane {
  readers: PartitionReader[] = [];
  private readonly id = randomUUID();
  /** The idle partitions as the ledger has them. Undefined while that is in doubt. */
  private recorded?: { signature: string; marking: string };
  private recordedAtMs = 0;
  /** Whether all that the last round read stays in Kafka. */
  private passing = false;

  constructor(private readonly cluster: KafkaCluster, private readonly parts: LaneParts) {}

  /** Returns how soon the next round is due. */
  async round(): Promise<number> {
    const due = this.readers.filter((reader) => reader.isDue(Date.now()) && this.parts.gates.isOpen(reader));
    for (const reader of due) reader.fetching = true;
    try {
      return await this.read(due);
    } catch (error) {
      // Sorters may have moved their clocks over events that were never staged.
      for (const reader of due) reader.claim = undefined;
      throw error;
    } finally {
      for (const reader of due) reader.fetching = false;
    }
  }

  /** A waiting fetch still returns as soon as a record arrives. */
  private get slowing(): number {
    return slowingFor(this.readers.length);
  }

  private async read(due: PartitionReader[]): Promise<number> {
    const { stager } = this.parts;
    await stager.claim(due.filter(({ claim, placement }) => claim?.connection !== placement.connection));
    const claimed = due.flatMap((reader) => (reader.claim ? { reader, claim: reader.claim } : []));
    if (claimed.length === 0) return FETCH_WAIT_MS;

    const startedAtMs = Date.now();
    const wants = claimed.map(({ claim: { position } }) => ({
      topic: position.topic,
      partition: position.partition,
      offset: position.nextOffset,
      maxBytes: PARTITION_BYTES,
    }));
    const outcomes = await this.cluster.fetch(wants, {
      maxWaitMs: FETCH_WAIT_MS * this.slowing,
      maxBytes: this.passing ? PASSING_FETCH_BYTES : FETCH_BYTES,
    });
    // A fetch waits, and meanwhile a partition may have been paused, moved or given away.
    const answers = claimed
      .map((each, index) => ({ ...each, outcome: outcomes[index] }))
      .filter(({ reader, claim }) => reader.claim === claim && this.parts.gates.isOpen(reader));
    const advances = await this.sort(answers);
    await stager.stage(advances);
    const blobs = advances.flatMap((advance) => advance.blobs);
    this.passing = blobs.length > 0 && blobs.every(({ source }) => source.kafka);
    for (const outcome of outcomes) if ('run' in outcome) returnBuffer(outcome.run.bytes);
    await this.recordIdleness(answers, startedAtMs);
    return this.lingerMs(advances) - (Date.now() - startedAtMs);
  }

  private async sort(answers: Answer[]): Promise<ReadAdvance[]> {
    const { inspector, stager } = this.parts;
    const fetchedAtMs = Date.now();
    const topics = await inspector.describe(this.cluster, answers);
    const advances: ReadAdvance[] = [];
    const sharers = answers.filter(hasRecords).length;
    for (const answer of answers) {
      const { reader, claim } = answer;
      try {
        const halt = await inspector.inspect(answer, topics);
        if (halt) {
          await stager.halt(reader, claim, halt);
          continue;
        }
        const fetched = orThrow<Fetched>(answer.outcome);
        reader.endOffset = fetched.lastStableOffset;
        if (hasRecords(answer)) advances.push(await stager.sort(reader, claim, fetched, fetchedAtMs, sharers));
        else if (fetched.run.toOffset >= fetched.lastStableOffset)
          Object.assign(claim, { readAtMs: fetchedAtMs, backlog: null });
        reader.trouble = undefined;
      } catch (error) {
        const fault = toWeirError(error);
        reader.fail(fault);
        // A sort that failed halfway has moved the sorter's clock.
        if ('run' in answer.outcome) reader.claim = undefined;
        if (fault.recovery === 'pause') await stager.halt(reader, claim, { fault });
      }
    }
    return advances;
  }

  /** A partition is idle only at the high watermark: at the last stable offset, a transaction may still be open. */
  private async recordIdleness(answers: Answer[], startedAtMs: number): Promise<void> {
    if (startedAtMs - this.recordedAtMs < IDLENESS_EVERY_MS) return;
    const idle = answers.flatMap(({ reader, claim, outcome }): IdlePartition[] =>
      reader.claim === claim && 'run' in outcome && claim.position.nextOffset === outcome.highWatermark
        ? [{ ...claim.position, idleMs: idleMsOf(claim.connection) }]
        : [],
    );
    const signature = idle.map((position) => partitionKey(position) + '\0' + position.revision).join();
    const { database } = this.parts;
    const unchanged = this.recorded?.signature === signature ? this.recorded : undefined;
    if (unchanged && idle.length === 0) return;
    this.recorded = undefined;
    this.recorded =
      unchanged && (await confirmIdleness(database, this.id, unchanged.marking, startedAtMs))
        ? unchanged
        : { signature, marking: await markIdle(database, this.id, idle, startedAtMs) };
    this.recordedAtMs = startedAtMs;
  }

  /** At the end of the log, a short rest gathers a trickle into fewer blobs. It is a small part of the batching time. */
  private lingerMs(advances: ReadAdvance[]): number {
    if (advances.length === 0 || advances.some(({ toOffset, endOffset }) => toOffset < endOffset)) return 0;
    const { tables } = this.parts.catalog.current;
    const timesMs = advances.flatMap(({ claim }) =>
      tablesOf(claim.connection).map((name) => tables.get(name)?.batching.maxTimeMs ?? 0),
    );
    return Math.min(LINGER_MS * this.slowing, Math.min(...timesMs) / 4);
  }
}
