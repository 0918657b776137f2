import { Database } from '@weir/database';
import {
  addPartitions,
  createTopic,
  deleteRecords,
  deleteTopic,
  eventually,
  produce,
  startWeir,
  unique,
} from '../support';
import { connectTable, events, idsIn, range } from '../support/streams';

// No superuser, so that privileges count.
const role = unique('weir');
const server = new Database({ url: process.env.DATABASE_URL });
let weir;
let bystander;
let bystanderEvents = 0;

beforeAll(async () => {
  await server.query(`create role ${role} login createdb password '${role}'`);
  weir = await startWeir({
    serverUrl: Object.assign(new URL(process.env.DATABASE_URL), { username: role, password: role }).href,
  });
  bystander = await connectTable(weir);
});

afterAll(async () => {
  await weir.close();
  await server.query(`drop role ${role}`);
  await server.close();
});

async function expectOthersGoOn() {
  const id = bystanderEvents++;
  await produce(bystander.topic, events(id, id + 1));
  await eventually(async () => expect(await idsIn(weir, bystander.table)).toContain(id));
}

const gapsOf = (table) =>
  weir.query('select from_offset, to_offset, code from weir.gaps where connection = $1 order by id', [table]);

async function resume(table) {
  expect(await weir.weir(['resume', table])).toMatchObject({ code: 0 });
}

describe('a fault that passes once it is cured', () => {
  it.concurrent.each([
    ['table_missing', /TABLE/, 'alter table TABLE rename to TABLE_away', 'alter table TABLE_away rename to TABLE'],
    ['mapping_invalid', /no column id/, 'alter table TABLE rename id to other', 'alter table TABLE rename other to id'],
    ['privilege_missing', /permission/, `revoke insert on TABLE from ${role}`, `grant insert on TABLE to ${role}`],
    [
      'column_unfed',
      /region/,
      `alter table TABLE add region text not null default 'eu'; alter table TABLE alter region drop default`,
      `alter table TABLE alter region set default 'eu'`,
    ],
    [
      'partition_missing',
      /partition/,
      'alter table TABLE detach partition TABLE_later',
      'alter table TABLE attach partition TABLE_later default',
    ],
  ])('%s holds its table alone, says why, and drops nothing', async (code, cause, breakage, cure) => {
    const { table, topic } = await connectTable(weir, {
      sql: `create table TABLE (id bigint) partition by range (id);
        create table TABLE_first partition of TABLE for values from (0) to (10);
        create table TABLE_later partition of TABLE default`,
    });
    await produce(topic, events(0, 10));
    await weir.landed(table, 10);
    await weir.query(breakage.replaceAll('TABLE', table));
    await produce(topic, events(10, 20));

    const hold = await weir.held(table, code);
    expect(hold).toMatchObject({ stage: 'storage_engine', needs_command: false });
    expect(hold.message.replace(table, 'TABLE')).toMatch(cause);
    await expectOthersGoOn();
    await weir.query(cure.replaceAll('TABLE', table));
    expect(await weir.landed(table, 20)).toMatchObject({ stored: 20, dropped: 0 });
    expect(await idsIn(weir, table)).toEqual(range(0, 20));
    expect(await weir.query('select * from weir.holds where table_name = $1', [table])).toEqual([]);
  });

  it.concurrent("someone else's lock holds only that table", async () => {
    const { table, topic } = await connectTable(weir);
    await weir.database.transaction(async (session) => {
      await session.query(`lock table ${table}`);
      await produce(topic, events(0, 10));
      await weir.held(table, 'database_busy');
      await expectOthersGoOn();
    });
    expect(await weir.landed(table, 10)).toMatchObject({ stored: 10 });
  });

  it.concurrent('a topic that does not exist yet is read from its start once it does', async () => {
    const topic = unique('topic');
    const { table } = await connectTable(weir, { connection: { topic, start: 'latest' } });
    await weir.held(table, 'topic_missing');
    await produce(await createTopic({ name: topic }), events(0, 10));
    expect(await weir.landed(table, 10)).toMatchObject({ stored: 10 });
  });

  it.concurrent('`latest` skips nothing of the first topic that a pattern comes to match', async () => {
    const topic = unique('topic');
    const { table } = await connectTable(weir, { connection: { topic: { pattern: `${topic}.*` }, start: 'latest' } });
    await eventually(async () =>
      expect(await weir.query('select from weir.starts where connection = $1', [table])).toHaveLength(1),
    );
    await produce(await createTopic({ name: topic }), events(0, 10));
    expect(await weir.landed(table, 10)).toMatchObject({ stored: 10 });
  });

  it.concurrent('a column that is added by hand is fed without a restart', async () => {
    const { table, topic } = await connectTable(weir, {
      sql: 'create table TABLE (id bigint)',
      table: { columns: undefined },
    });
    await produce(topic, ['{"id":1}']);
    await weir.landed(table, 1);
    await weir.query(`alter table ${table} add coupon text`);
    await produce(topic, ['{"id":2,"coupon":"Z"}', '{"id":3,"extra":1}']);
    await weir.landed(table, 3);
    expect(await weir.query(`select * from ${table} order by id`)).toEqual([
      { id: 1, coupon: null },
      { id: 2, coupon: 'Z' },
      { id: 3, coupon: null },
    ]);
  });
});

describe('a log that has lost records', () => {
  /** Runs `work` while the connection is not read. */
  async function unread(table, work) {
    await weir.query(`insert into weir.read_holds values ($1, '', -1, true, 'paused', '', '')`, [table]);
    await eventually(async () => {
      const [{ still }] = await weir.query(
        `select max(read_at) < now() - interval '2 seconds' as still from weir.position_times where connection = $1`,
        [table],
      );
      expect(still).toBe(true);
    });
    await work();
    await weir.query(`delete from weir.read_holds where connection = $1 and code = 'paused'`, [table]);
  }

  it.concurrent.each([20, 600])('pauses when its topic is made again, and then holds %i events', async (count) => {
    const { table, topic } = await connectTable(weir);
    await produce(topic, events(0, 500));
    await weir.landed(table, 500);
    await unread(table, async () => {
      await deleteTopic(topic);
      await produce(await createTopic({ name: topic }), events(500, 500 + count));
    });

    const hold = await weir.held(table, 'topic_recreated');
    expect(hold).toMatchObject({ needs_command: true, message: expect.stringMatching(`offset 500.* 0 to ${count}$`) });
    await expectOthersGoOn();
    expect(await weir.account(table)).toMatchObject({ received: 500 });
    await resume(table);
    await weir.landed(table, 500 + count);
    expect(await idsIn(weir, table)).toEqual(range(0, 500 + count));
    expect(await gapsOf(table)).toEqual([{ from_offset: 500, to_offset: null, code: 'topic_recreated' }]);
  });

  it.concurrent('pauses only the partition that retention overtook, and resumes at the first record left', async () => {
    const { table, topic } = await connectTable(weir);
    await produce(topic, events(0, 100));
    await weir.landed(table, 100);
    await unread(table, async () => {
      await produce(topic, events(100, 300));
      await deleteRecords(topic, 250);
    });

    expect((await weir.held(table, 'topic_expired')).message).toContain('100 to 249');
    await addPartitions(topic, 2);
    await produce(topic, events(300, 310), { partition: 1 });
    await weir.landed(table, 110);
    await resume(table);
    await weir.landed(table, 160);
    expect(await idsIn(weir, table)).toEqual([...range(0, 100), ...range(250, 310)]);
    expect(await gapsOf(table)).toEqual([{ from_offset: 100, to_offset: 250, code: 'topic_expired' }]);
  });

  it.concurrent.each([
    ['expires wholly', (topic) => deleteRecords(topic, 1_000), 1_000, 'topic_expired'],
    ['expires partly', (topic) => deleteRecords(topic, 450), 450, 'topic_expired'],
    ['goes with its topic', (name) => deleteTopic(name).then(() => createTopic({ name })), 1_000, 'topic_recreated'],
  ])('takes back a waiting blob that %s', async (_, lose, lostUntil, code) => {
    const topic = await createTopic();
    await produce(topic, events(0, 1_000, { padding: 'x'.repeat(200) }), { batchRecords: 300 });
    const { table } = await connectTable(weir, {
      table: { batching: { maxTime: '1h' } },
      // The filter gives the blob verdicts, which its remnant has to keep.
      connection: { topic, where: [{ from: '$.id', isNot: ['10', '900'] }] },
    });
    await eventually(async () =>
      expect(await weir.query('select events, body_bytes from weir.blobs where table_name = $1', [table])).toEqual([
        { events: 998, body_bytes: null },
      ]),
    );
    await lose(topic);
    await weir.apply({ tables: { [table]: { columns: { id: 'bigint' } } } });

    const kept = range(lostUntil, 1_000).filter((id) => id !== 900);
    expect(await weir.landed(table, kept.length + 2)).toMatchObject({ stored: kept.length, skipped: 2 });
    expect(await idsIn(weir, table)).toEqual(kept);
    expect(await gapsOf(table)).toContainEqual({ from_offset: 0, to_offset: lostUntil, code });
    expect(await weir.held(table, code)).toMatchObject({ needs_command: true });
    // The position in a log that has gone is a gap of its own.
    const gaps = code === 'topic_recreated' ? 2 : 1;
    await eventually(async () => expect(await gapsOf(table)).toHaveLength(gaps));
    await resume(table);
    await produce(topic, events(1_000, 1_001));
    await eventually(async () => expect(await idsIn(weir, table)).toEqual([...kept, 1_000]));
  });

  it.concurrent('pauses a keyed table that stood still for longer than tombstones are kept', async () => {
    const topic = await createTopic({ config: { 'cleanup.policy': 'compact', 'delete.retention.ms': 8_000 } });
    const { table } = await connectTable(weir, { table: { key: ['id'] }, connection: { topic } });
    await produce(
      topic,
      [1, 2].map((id) => ({ key: `${id}`, value: { id } })),
    );
    await weir.landed(table, 2);
    await unread(table, async () => {
      await produce(topic, [{ key: '1', value: null }]);
      const still = `select from weir.position_times where connection = $1 and read_at < now() - interval '9 seconds'`;
      await eventually(async () => expect(await weir.query(still, [table])).toHaveLength(1));
    });

    expect(await weir.held(table, 'tombstones_expired')).toMatchObject({ needs_command: true });
    await resume(table);
    await weir.landed(table, 3);
    expect(await idsIn(weir, table)).toEqual([2]);
  });

  it.concurrent('pauses a keyed table that keeps moving, once it lags by more than that', async () => {
    const topic = await createTopic({ config: { 'cleanup.policy': 'compact', 'delete.retention.ms': 6_000 } });
    const records = range(0, 2_400).map((id) => ({
      key: `${id}`,
      value: { id, padding: 'x'.repeat(10_000) },
      timestampMs: 1,
    }));
    await produce(topic, records, { batchRecords: 50 });
    const slow = { key: ['id'], maxRate: 250, maxWaiting: '1MB' };
    const { table } = await connectTable(weir, { table: slow, connection: { topic } });

    expect(await weir.held(table, 'tombstones_expired')).toMatchObject({ needs_command: true });
    // Old records alone did not stop it, and nor did standing still.
    const moved = `select next_offset > 0 and read_at > since - interval '6 seconds' as lately
      from weir.positions join weir.read_holds using (connection, topic, partition) where connection = $1`;
    expect(await weir.query(moved, [table])).toEqual([{ lately: true }]);
  });
});

it.concurrent('says in its log why prompts fail', async () => {
  // Kafka refuses a topic whose name differs from another's only in a dot for an underscore.
  const namespace = unique('weir');
  await createTopic({ name: `${namespace}_blobs` });
  const replica = await weir.run('batching-manager', { WEIR_NAMESPACE: namespace });
  expect(await replica.logged('Prompts fail, so each stage may wait a second longer')).toMatchObject({
    channel: 'blobs',
  });
});
