import { beginTransaction, createTopic, deleteRecords, eventually, produce, startWeir, unique } from '../support';

let weir;
beforeAll(async () => (weir = await startWeir({ settings: { stores: { here: { type: 'folder', path: '.' } } } })));
afterAll(() => weir.close());

const events = (from, to) => Array.from({ length: to - from }, (_, index) => ({ value: { id: from + index } }));
const ids = async (table) => (await weir.query(`select id from ${table} order by id`)).map(({ id }) => id);
const json = async (...args) => (await weir.weir([...args, '--json'])).json;

/** A table with a topic and a connection of its own. */
async function feed(messages, { table: spec = {}, config = {}, ...connection } = {}) {
  const [table, name, topic] = [unique('t'), unique('c'), await createTopic({ config })];
  await produce(topic, messages);
  const apply = (more = {}) =>
    weir.apply({
      tables: { [table]: { columns: { id: 'integer' }, ...spec } },
      connections: { [name]: { topic, table, ...connection, ...more } },
    });
  await apply();
  return { table, connection: name, topic, apply };
}

it('shows, replays once and purges dead letters, and the books and the audit follow', async () => {
  const big = { value: '{"id":3000000000}', key: 'k', headers: { from: 'app' } };
  const { table, topic } = await feed([...events(0, 2), big, Buffer.from([0xff, 0x1b])]);
  await weir.landed(table, 4);

  const groups = await json('dead-letters', '--table', table);
  expect(groups.map(({ events }) => events)).toEqual([1, 1]);
  const exported = (await weir.weir(['dead-letters', 'export', '--table', table])).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(exported).toMatchObject([
    {
      offset: 2,
      column: 'id',
      key: { text: 'k' },
      headers: [{ name: 'from', value: { text: 'app' } }],
      payload: { text: big.value },
    },
    { offset: 3, payload: { base64: '/xs=' } },
  ]);
  expect((await weir.weir(['dead-letters', 'show', String(exported[0].id)])).stdout).toContain(`${topic}:0:2`);
  expect(await json('trace', `${topic}:0:2`)).toMatchObject([{ fate: 'dropped' }]);

  await weir.query(`alter table ${table} alter id type bigint`);
  const replays = await Promise.all(
    [1, 2].map(() => json('dead-letters', 'replay', '--id', ...exported.map(({ id }) => String(id)))),
  );
  expect(replays[0].letters + replays[1].letters).toBe(2);
  expect(await weir.landed(table, 4)).toMatchObject({ stored: 3, dropped: 1 });
  expect(await ids(table)).toEqual([0, 1, 3_000_000_000]);
  expect(await json('trace', `${topic}:0:2`)).toMatchObject([
    {
      fate: 'stored',
      deadLetters: [{ replayedAt: expect.any(String) }],
      batches: [{ replay: false }, { replay: true, state: 'landed' }],
    },
  ]);

  expect((await weir.weir(['dead-letters', 'purge', '--table', table])).code).toBe(2);
  expect(await json('dead-letters', 'purge', '--table', table, '--yes')).toMatchObject({ letters: 1 });
  expect((await json('status', table)).tables).toMatchObject([{ dropped: 1, deadLetters: 0, lag: 0 }]);
  expect(await json('audit', '--table', table, '--recount')).toMatchObject({
    verdict: 'complete_with_drops',
    tables: [{ dropped: 1, recounts: [{ inKafka: 4, received: 4 }] }],
  });
});

it('replays by the format and the routes as they now stand', async () => {
  const lines = await feed(['{"id":1}\n{"id":2}']);
  const routed = await feed(['{"id":3,"type":"a"}\n{"id":4,"type":"b"}'], { format: 'ndjson' });
  const routes = (...types) => ({
    table: { from: '$.type', routes: Object.fromEntries(types.map((type) => [type, routed.table])) },
  });
  await Promise.all([weir.landed(lines.table, 1), weir.landed(routed.table, 2)]);
  await routed.apply(routes('a'));
  await json('seek', routed.connection, '--to', 'earliest', '--yes');
  await weir.landed(null, 1);

  await lines.apply({ format: 'ndjson' });
  await routed.apply(routes('a', 'b'));
  for (const { connection } of [lines, routed]) await json('dead-letters', 'replay', '--connection', connection);
  expect(await weir.landed(lines.table, 2)).toMatchObject({ stored: 2, dropped: 0 });
  await weir.landed(routed.table, 4);
  expect(await ids(routed.table)).toEqual([3, 3, 4, 4]);
  expect(await weir.account(null)).toMatchObject({ received: 0, dropped: 0 });
});

it('opens a wrapper again on replay, and never stores it as an event', async () => {
  const { table, apply } = await feed(['{"rows":[{"id":1},{"id":2}]}'], {
    format: { type: 'json', each: '$.records' },
  });
  await weir.landed(table, 1);
  await json('dead-letters', 'replay', '--table', table);
  expect(await weir.landed(table, 1)).toMatchObject({ stored: 0, dropped: 1 });
  await apply({ format: { type: 'json', each: '$.rows' } });
  await json('dead-letters', 'replay', '--table', table);
  await weir.landed(table, 2);
  expect(await ids(table)).toEqual([1, 2]);
});

it('replays messages that hold more bad events than one sort takes', async () => {
  const { table, apply } = await feed(Array(3).fill('x\n'.repeat(3_000)));
  await weir.landed(table, 3);
  await apply({ format: 'ndjson', where: { from: '$.id', is: 1 } });
  await json('dead-letters', 'replay', '--table', table);
  expect(await weir.account(table)).toMatchObject({ received: 9_000, dropped: 9_000 });
});

it('loads the file of a replayed notice', async () => {
  const notice = {
    Records: [{ eventName: 'ObjectCreated:Put', s3: { bucket: { name: 'any' }, object: { key: 'late.csv' } } }],
  };
  const { table } = await feed([{ value: notice }], { notices: { store: 'here' } });
  expect(await weir.landed(table, 1)).toMatchObject({ dropped: 1 });
  weir.file('id\n1\n2\n', 'late.csv');
  await json('dead-letters', 'replay', '--table', table);
  expect(await weir.landed(table, 2)).toMatchObject({ stored: 2, dropped: 0 });
});

it('refuses to replay over the newer rows of a keyed table', async () => {
  const { table } = await feed(['{"id":"x"}'], { table: { key: ['id'] } });
  await weir.landed(table, 1);
  expect(await weir.weir(['dead-letters', 'replay', '--table', table])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--overwrite'),
  });
  expect(await json('dead-letters', 'replay', '--table', table, '--overwrite')).toMatchObject({ letters: 1 });
});

it('replays a tombstone as a delete, but only on demand, since no version holds it back', async () => {
  const columns = { id: 'integer', at: 'integer' };
  const { table } = await feed([{ key: '3000000000', value: null }], {
    table: { columns, key: ['id'], version: 'at' },
  });
  await weir.landed(table, 1);
  expect(await weir.weir(['dead-letters', 'replay', '--table', table])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('replayed delete'),
  });
  await weir.query(`alter table ${table} alter id type bigint; insert into ${table} values (3000000000, 1)`);
  await json('dead-letters', 'replay', '--table', table, '--overwrite');
  expect(await weir.landed(table, 1)).toMatchObject({ stored: 1, dropped: 0 });
  expect(await ids(table)).toEqual([]);
});

it('pauses, says why and how long that can last, seeks, and resumes', async () => {
  const { table, connection, topic } = await feed(events(0, 3), { config: { 'retention.ms': 7_200_000 } });
  await weir.landed(table, 3);
  await json('pause', connection, '--reason', 'index \x1b[2J rebuild');
  await json('pause', table);
  await json('seek', connection, '--to', '3', '--yes');
  await eventually(async () =>
    expect(
      await weir.query('select from weir.positions where connection = $1 and read_at is null', [connection]),
    ).toHaveLength(1),
  );
  const [{ revision }] = await weir.query('select revision from weir.positions where connection = $1', [connection]);
  await produce(topic, events(3, 8));

  const check = await weir.weir(['status', table, '--check']);
  expect(check).toMatchObject({ code: 1, stdout: expect.stringMatching(/paused\s+\d+\s+5/) });
  const explained = await json('why', table);
  expect(explained).toMatchObject({ state: 'paused', slowestPartitions: [{ topic, lag: 5 }] });
  expect(explained.expiresInMs / 7_200_000).toBeCloseTo(1, 1);
  expect((await weir.weir(['why', table])).stdout).toContain('index \\u001b[2J rebuild');
  expect(await weir.weir(['audit', '--table', table])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining('3 to 7'),
  });
  expect(await weir.query('select revision from weir.positions where connection = $1', [connection])).toEqual([
    { revision },
  ]);

  expect((await json('seek', connection, '--to', 'earliest', '--dry-run')).moves).toMatchObject([
    { from: 3, offset: 0, skipped: 0, doubled: 3 },
  ]);
  expect((await json('seek', connection, '--to', '7', '--yes')).moves).toMatchObject([{ skipped: 4, doubled: 0 }]);
  expect((await json('seek', connection, '--to', '5', '--yes')).moves).toMatchObject([{ skipped: 0, doubled: 0 }]);
  await json('resume', table);
  await weir.landed(table, 6);
  expect(await ids(table)).toEqual([0, 1, 2, 5, 6, 7]);
  const audited = await weir.weir(['audit', '--table', table, '--day', 'today', '--json']);
  expect(audited).toMatchObject({
    code: 4,
    json: { tables: [{ partitions: [{ gaps: [{ fromOffset: 3, toOffset: 5 }], doubled: [] }] }] },
  });
  expect(await json('trace', `${topic}:0:4`)).toMatchObject([{ fate: 'lost' }]);
});

it('audits a day in its zone', async () => {
  const at = (time, id) => ({ value: { id }, timestampMs: Date.parse(time) });
  const config = { 'retention.ms': -1 };
  const { table } = await feed(
    [
      at('2022-03-26T22:59Z', 1),
      at('2022-03-26T23:00Z', 2),
      at('2022-03-27T21:59Z', 3),
      at('2022-03-27T22:00Z', 'bad'),
    ],
    { config },
  );
  await weir.landed(table, 4);
  const day = (date) => json('audit', '--table', table, '--day', date, '--zone', 'Europe/Paris');
  expect(await day('2022-03-27')).toMatchObject({
    verdict: 'complete',
    tables: [{ partitions: [{ fromOffset: 1, toOffset: 3 }] }],
  });
  expect(await day('2022-03-28')).toMatchObject({ verdict: 'complete_with_drops' });

  await weir.query(
    'insert into weir.count_deltas (connection, table_name, received, stored) select connection, table_name, 1, 1 from weir.accounts where table_name = $1',
    [table],
  );
  expect(await json('audit', '--table', table, '--recount')).toMatchObject({
    verdict: 'gap',
    tables: [{ recounts: [{ inKafka: 4, received: 5 }] }],
  });
});

it('names the backend whose lock holds a table', async () => {
  const { table, topic } = await feed([]);
  await weir.database.transaction(async (session) => {
    const [{ pid }] = await session.query(`lock table ${table}; select pg_backend_pid() as pid`);
    await produce(topic, events(0, 1));
    await weir.held(table, 'database_busy');
    expect(await json('why', table)).toMatchObject({
      state: 'retrying',
      blockers: [{ pid, lock: 'AccessExclusiveLock' }],
    });
  });
  await weir.landed(table, 1);
  expect(await ids(table)).toEqual([0]);
});

it('flushes, and traces a record from before it is read until Kafka has forgotten it', async () => {
  const { table, topic } = await feed([...events(0, 1), null], { table: { batching: { maxTime: '1h' } } });
  const transaction = await beginTransaction();
  await transaction.send(topic, events(2, 3));
  await transaction.abort();
  await eventually(async () =>
    expect(await weir.query('select next_offset from weir.positions where topic = $1', [topic])).toEqual([
      { next_offset: 4 },
    ]),
  );
  const fate = async (offset) => (await json('trace', `${topic}:0:${offset}`))[0].fate;
  expect(await fate(0)).toBe('in_flight');

  expect(await json('flush', table)).toEqual([{ table, events: 2 }]);
  await weir.landed(table, 2);
  expect(await json('trace', `${topic}:0:0`)).toMatchObject([{ fate: 'stored', batches: [{ sealReason: 'flush' }] }]);
  expect(await Promise.all([1, 2, 9].map(fate))).toEqual(['skipped', 'no_record', 'not_read_yet']);
  await deleteRecords(topic, 1);
  expect(await fate(0)).toBe('passed');
});

it('watches, and says which service is missing', async () => {
  const { table, topic } = await feed([]);
  await weir.services['storage-engine'].stop();
  await produce(topic, events(0, 1));
  const watching = weir.spawn(['status', table, '--watch', '--json']);
  await eventually(() =>
    expect(watching.logs.at(-1).tables).toMatchObject([
      { state: 'stalled', lag: 1, holds: [{ stage: 'storage_engine' }] },
    ]),
  );
});

it('suggests the name that was meant', async () => {
  const { table } = await feed([]);
  expect(await weir.weir(['why', `${table}x`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Did you mean \`${table}\``),
  });
});
