import { Injectable } from '@nestjs/common';
import { CatalogWatcher } from '@weir/catalog';
import { Database } from '@weir/database';
import { toWeirError } from '@weir/errors';
import type { Registries } from '@weir/formats';
import { Intake } from '@weir/intake';
import type { Fetched } from '@weir/kafka';
import { Advance, claimPositions, Halt, haltPartition, KafkaReference, partitionKey, stage } from '@weir/ledger';
import { NoticeParts, NoticeSorter } from '@weir/notices';
import { followBacklog, lastBatchOf } from '@weir/reading';
import { cutRun, readablePart } from '@weir/records';
import { Clusters, ServiceContext } from '@weir/service-kit';
import { SortedBlob, Sorter } from '@weir/sorting';
import { Stores } from '@weir/stores';
import { Logger, recordSpan } from '@weir/telemetry';
import { canStayInKafka } from './body-place';
import { GateService } from './gate.service';
import type { Claim, PartitionReader } from './partition-reader';
import { ReadMetrics } from './read.metrics';

export interface ReadAdvance extends Advance {
  reader: PartitionReader;
  claim: Claim;
  fetchedAtMs: number;
}

/** Of one Stage. They bound its memory, and how long a topic of garbage keeps a broker's other partitions waiting. */
const MAX_DROPS = 10_000;
const MAX_SORTED_BYTES = 64 * 1024 * 1024;

/** The data connection's side of the ledger: takes positions over, and turns fetched runs into staged blobs. */
@Injectable()
export class Stager {
  private readonly registries: Registries;
  private readonly notices: NoticeParts;

  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogWatcher,
    private readonly clusters: Clusters,
    private readonly gates: GateService,
    private readonly metrics: ReadMetrics,
    private readonly logger: Logger,
    context: ServiceContext,
  ) {
    this.registries = context.settings.registries;
    const intake = new Intake(database, catalog, () => clusters.prompts.send('blobs', {}));
    this.notices = { intake, stores: new Stores(context.settings.stores) };
  }

  async claim(readers: PartitionReader[]): Promise<void> {
    if (readers.length === 0) return;
    const claimed = await claimPositions(
      this.database,
      readers.map(({ id }) => id),
    );
    const positions = new Map(claimed.map((position) => [partitionKey(position), position]));
    for (const reader of readers) {
      const found = positions.get(reader.key);
      if (!found) continue;
      const { clock, keyClocks, stillForMs, backlog, ...position } = found;
      const { connection } = reader.placement;
      try {
        const sorter = connection.notices
          ? new NoticeSorter(this.notices, connection, reader.id, clock ?? undefined)
          : new Sorter(connection, this.catalog.current, this.registries, reader.id, clock ?? undefined, keyClocks);
        const readAtMs = stillForMs === null ? null : Date.now() - stillForMs;
        reader.claim = { connection, position, sorter, readAtMs, backlog };
      } catch (error) {
        reader.fail(toWeirError(error));
      }
    }
  }

  /** Sorts as much of a fetch as there is room for, which `sharers` partitions divide. The rest is fetched again. */
  async sort(
    reader: PartitionReader,
    claim: Claim,
    { run: fetched, lastStableOffset }: Fetched,
    fetchedAtMs: number,
    sharers: number,
  ): Promise<ReadAdvance> {
    const { format, envelope, eventTime } = claim.connection;
    const room = Math.max(Math.ceil(this.gates.roomOf(claim.connection) / sharers), 1);
    // Staged unopened, a batch that cannot be read would block its table for good. Here a seek can pass it.
    const run = readablePart(
      cutRun(fetched.bytes, fetched.fromOffset, fetched.aborted, Math.min(fetched.toOffset, fetched.fromOffset + room)),
    );
    const options = { maxDrops: MAX_DROPS / sharers, maxBytes: MAX_SORTED_BYTES / sharers, suspectsRegistry: true };
    const { blobs, ...sorted } = await claim.sorter.sort(run, Date.now(), options);
    const arrivedAtMs = sorted.minArrivalMs ?? undefined;
    const identity = { ...claim.position, ...claim.verified };
    const advance: ReadAdvance = {
      reader,
      claim,
      fetchedAtMs,
      from: claim.position,
      toOffset: sorted.toOffset,
      endOffset: lastStableOffset,
      backlog: followBacklog(claim.backlog ?? { sinceMs: claim.readAtMs ?? fetchedAtMs, ends: [] }, {
        atMs: fetchedAtMs,
        toOffset: sorted.toOffset,
        endOffset: lastStableOffset,
      }),
      identity: { clusterId: identity.clusterId, topicId: identity.topicId, ...lastBatchOf(run, sorted.toOffset) },
      reading: { format, envelope, eventTime },
      sorted,
      blobs: [],
    };
    for (const blob of blobs) {
      const { table, events, verdicts, split } = blob;
      const kafka = this.leaveInKafka(reader, blob, identity.topicId, fetchedAtMs - (arrivedAtMs ?? 0));
      const attributes = {
        'weir.stage': 'data_connection',
        'weir.connection': reader.id.connection,
        'weir.table': table,
        'weir.events': events,
      };
      const traceparent = recordSpan('read', { startMs: fetchedAtMs, attributes });
      const source = { format, envelope, eventTime, split, kafka };
      advance.blobs.push({
        table,
        events,
        verdicts,
        run: blob.run,
        source,
        arrivedAtMs,
        discoveredAtMs: fetchedAtMs,
        traceparent,
      });
    }
    return advance;
  }

  /** Every reader ends with a claim that matches the ledger, or with none. */
  async stage(advances: ReadAdvance[]): Promise<void> {
    const wanted = advances.filter(({ reader, claim }) => reader.claim === claim);
    if (wanted.length === 0) return;
    for (const { reader } of wanted) reader.claim = undefined;
    for (const advance of await stage(this.database, wanted)) {
      const { reader, claim, from, toOffset, backlog, identity, blobs, sorted } = advance;
      const position = { ...from, ...identity, revision: from.revision + 1, nextOffset: toOffset };
      reader.claim = Object.assign(claim, { position, backlog, readAtMs: Date.now() });
      this.gates.staged(claim.connection, {
        blobs: blobs.map(({ table, events, run }) => ({ table, events, bytes: run.bytes.length })),
        drops: sorted.drops,
      });
      this.metrics.staged(advance);
      if (sorted.drops.length > 0)
        this.logger.warn('Events became dead letters', {
          ...reader.id,
          events: sorted.drops.length,
          code: sorted.drops[0].code,
        });
    }
    if (wanted.some(({ blobs }) => blobs.length > 0))
      this.clusters.prompts.send('blobs', { partitions: wanted.length });
  }

  async halt(reader: PartitionReader, claim: Claim, halt: Halt): Promise<void> {
    reader.claim = reader.trouble = undefined;
    await haltPartition(this.database, claim.position, halt);
    this.gates.close(reader);
    this.logger.fault('A partition is paused', halt.fault, reader.id);
  }

  private leaveInKafka(
    { placement }: PartitionReader,
    { run, summary }: SortedBlob,
    topicId: string | null,
    ageMs: number,
  ): KafkaReference | undefined {
    if (!summary || !canStayInKafka({ bytes: run.bytes.length, ageMs }, placement.config)) return undefined;
    return {
      cluster: placement.connection.cluster,
      clusterId: placement.cluster.clusterId,
      topicId,
      fingerprint: summary.fingerprint,
    };
  }
}
