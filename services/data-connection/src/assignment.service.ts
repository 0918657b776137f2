import { Injectable } from '@nestjs/common';
import { CatalogWatcher } from '@weir/catalog';
import { Database } from '@weir/database';
import { appliedStarts, partitionKey, StoredPosition, storedPositions } from '@weir/ledger';
import { Loop, Loops } from '@weir/service-kit';
import { GateService } from './gate.service';
import { HoldReporter } from './hold-reporter';
import { FETCH_WAIT_MS, Lane, LaneParts } from './lane';
import { LogInspector } from './log-inspector';
import { MirrorService } from './mirror.service';
import { PartitionReader } from './partition-reader';
import { openPositions, retirePositions } from './positions';
import { ReadMetrics } from './read.metrics';
import { ShareService } from './share.service';
import { MAX_SLOWING, slowingFor } from './slowing';
import { Source, SourceService } from './source.service';
import { Stager } from './stager';

const RECONCILE_EVERY_MS = 2_000;

/** Keeps this replica's readers and lanes in step with the catalog, Kafka, the other replicas and the ledger. */
@Injectable()
export class AssignmentService {
  private readers = new Map<string, PartitionReader>();
  private readonly lanes = new Map<string, { lane: Lane; loop: Loop }>();
  private readonly laneParts: LaneParts;

  constructor(
    private readonly database: Database,
    private readonly catalog: CatalogWatcher,
    private readonly sources: SourceService,
    private readonly share: ShareService,
    private readonly gates: GateService,
    private readonly holds: HoldReporter,
    private readonly mirror: MirrorService,
    private readonly metrics: ReadMetrics,
    private readonly loops: Loops,
    inspector: LogInspector,
    stager: Stager,
  ) {
    this.laneParts = { database, catalog, gates, inspector, stager };
    const loop = loops.every('assign partitions', RECONCILE_EVERY_MS * MAX_SLOWING, () => this.reconcile());
    sources.onChange(() => loop.wake());
    share.membership.onChange(() => loop.wake());
    gates.onOpen(() => this.lanes.forEach((lane) => lane.loop.wake()));
  }

  private async reconcile(): Promise<number> {
    this.share.membership.start();
    const { current: sources, listed } = this.sources;
    // Read first, since a start is stored with its positions: whichever start is seen, its positions are seen too.
    const starts = await appliedStarts(this.database);
    const stored = await this.readPositions();
    const { changed, faults } = await openPositions(this.database, listed, starts, stored);
    if (changed) return 0;

    this.assign(sources, stored);
    const readers = [...this.readers.values()];
    this.metrics.positions(readers, stored);
    this.mirror.show(readers, stored);
    if (readers.some(({ trouble }) => trouble)) this.sources.doubt();
    await this.holds.report(sources, faults, readers);
    await retirePositions(
      this.database,
      this.catalog.current,
      [...stored.values()].filter((position) => this.share.owns(position)),
      (position) => !this.readers.has(partitionKey(position)) && this.sources.lacks(position),
    );
    return RECONCILE_EVERY_MS * slowingFor(stored.size);
  }

  /** Also drops each claim that the ledger contradicts: after a seek, a takeover, or a failover that lost commits. */
  private async readPositions(): Promise<Map<string, StoredPosition>> {
    const before = [...this.readers.values()].map((reader) => ({ reader, position: reader.claim?.position }));
    const stored = new Map(
      (await storedPositions(this.database)).map((position) => [partitionKey(position), position]),
    );
    for (const { reader, position } of before) {
      if (!position || reader.claim?.position !== position) continue;
      const { revision, nextOffset } = stored.get(reader.key) ?? {};
      if (revision !== position.revision || nextOffset !== position.nextOffset) reader.claim = undefined;
    }
    return stored;
  }

  private assign(sources: Source[], stored: Map<string, StoredPosition>): void {
    const readers = new Map<string, PartitionReader>();
    const connectionsOfTopic = new Map<string, number>();
    for (const { lane } of this.lanes.values()) lane.readers = [];
    for (const { connection, topic, found } of sources) {
      if (!found) continue;
      const { cluster, description, config } = found;
      // One fetch can name a partition only once, so a topic's second connection takes lanes of its own.
      const repeat = connectionsOfTopic.get(topic) ?? 0;
      connectionsOfTopic.set(topic, repeat + 1);
      for (const { partition, leader, leaderEpoch } of description.partitions) {
        const id = { connection: connection.name, topic, partition };
        const key = partitionKey(id);
        if (!stored.has(key) || !this.share.owns(id)) continue;
        const placement = { connection, cluster, config, leaderEpoch, topicId: description.id ?? null };
        const reader = Object.assign(this.readers.get(key) ?? new PartitionReader(id, key, placement), { placement });
        readers.set(key, reader);
        // Loading a file can take long, and must keep no other connection waiting.
        const loader = connection.notices && connection.name;
        this.laneOf(JSON.stringify([connection.cluster, leader, repeat, loader]), reader).readers.push(reader);
      }
    }
    for (const [key, reader] of this.readers) if (!readers.has(key)) reader.claim = undefined;
    if ([...readers.keys()].some((key) => !this.readers.has(key))) this.lanes.forEach(({ loop }) => loop.wake());
    this.readers = readers;
  }

  private laneOf(name: string, { placement }: PartitionReader): Lane {
    const known = this.lanes.get(name);
    if (known) return known.lane;
    const lane = new Lane(placement.cluster, this.laneParts);
    this.lanes.set(name, { lane, loop: this.loops.every('read', FETCH_WAIT_MS, () => lane.round()) });
    return lane;
  }
}
