import { readFileSync } from 'fs';
import { join } from 'path';
import { parse } from 'yaml';
import {
  createTopic,
  describeWithShared,
  eventually,
  kafka,
  produce,
  sharedLines,
  startWeir,
  unique,
} from '../support';

let weir;
beforeAll(async () => (weir = await startWeir()));
afterAll(() => weir?.close());

async function topicOf(messages, options = {}) {
  const topic = await createTopic(options);
  await produce(topic, messages);
  return topic;
}

async function succeed(...args) {
  const result = await weir.weir(args);
  expect(result).toMatchObject({ code: 0 });
  return result;
}

async function init(topic, table) {
  const file = join(weir.folder, `${table}.yaml`);
  const { stderr } = await succeed('init', '--topic', topic, '--table', table, '--output', file);
  return { file, stderr, text: readFileSync(file, 'utf8') };
}

describeWithShared('data')('from weir init to exact rows', () => {
  const asJson = (lines) => ({ messages: lines, events: lines });
  // No cell of these files is quoted. Each is sent in another of the ways that CSV reaches a topic.
  const asCsv =
    (send) =>
    ([header, ...rows]) => ({
      messages: send(header, rows),
      events: rows.map((row) => {
        const cells = row.split(',').map((cell) => (cell === '' || cell === 'NA' ? null : cell));
        return JSON.stringify(Object.fromEntries(header.split(',').map((name, index) => [name, cells[index]])));
      }),
    });
  const lineByLine = asCsv((header, rows) => [header, ...rows]);
  const inFiles = asCsv((header, rows) =>
    Array.from({ length: Math.ceil(rows.length / 100) }, (_, n) =>
      [header, ...rows.slice(n * 100, n * 100 + 100)].join('\r\n'),
    ),
  );

  const leavesOf = (value, path = []) =>
    value?.constructor === Object
      ? Object.entries(value).flatMap(([name, member]) => leavesOf(member, [...path, name]))
      : [path];

  it.each([
    [
      'wikipedia-edits/edits.ndjson.gz',
      asJson,
      'time',
      { time: 'timestamp with time zone', is_robot: 'boolean', delta: 'bigint' },
    ],
    [
      'earthquakes/earthquakes.ndjson.gz',
      asJson,
      'properties_time',
      {
        properties_updated: 'timestamp with time zone',
        properties_mag: 'numeric',
        properties_code: 'text',
        geometry_coordinates: 'jsonb',
      },
    ],
    ['flights/flights.ndjson.gz', asJson, 'date', { date: 'timestamp with time zone', delay: 'bigint' }],
    ['airport-weather/weather.csv.gz', lineByLine, 'time_hour', { wind_gust: 'numeric', wind_dir: 'bigint' }],
    [
      'bird-strikes/bird-strikes.csv.gz',
      inFiles,
      'flight_date',
      { flight_date: 'date', cost_total: 'bigint', effect_amount_of_damage: 'text' },
    ],
    [
      'nab/realTweets/Twitter_volume_AAPL.csv.gz',
      inFiles,
      'timestamp',
      { timestamp: 'timestamp with time zone', value: 'bigint' },
    ],
  ])('%s', async (path, prepare, metricTime, someTypes) => {
    const { messages, events } = prepare(sharedLines(`data/${path}`));
    const table = unique('set');
    const { text } = await init(await topicOf(messages, { partitions: 2 }), table);
    expect(parse(text).tables[table].metricTime).toBe(metricTime);
    await weir.apply(text);
    const isLineByLine = prepare === lineByLine;
    expect(await weir.landed(table, events.length + Number(isLineByLine))).toMatchObject({
      stored: events.length,
      dropped: 0,
    });

    const columns = await weir.query(
      'select column_name as name, data_type as type from information_schema.columns where table_name = $1 order by ordinal_position',
      [table],
    );
    expect(Object.fromEntries(columns.map(({ name, type }) => [name, type]))).toMatchObject(someTypes);

    // PostgreSQL reads every field of the same lines, in their order, and the two must agree as multisets.
    const leaves = leavesOf(JSON.parse(events[0]));
    expect(columns).toHaveLength(leaves.length);
    const expected = leaves.map((leaf, index) => {
      const [{ type }, cell] = [columns[index], `event #>> array['${leaf.join("','")}']`];
      const isEpoch = type.startsWith('timestamp') && path.startsWith('earthquakes');
      return isEpoch ? `timestamptz 'epoch' + (${cell})::bigint * interval '1 ms'` : `(${cell})::${type}`;
    });
    const missing = await weir.database.transaction(
      (session) =>
        session.query(`select ${expected} from unnest($1::jsonb[]) event except all table ${table} limit 1`, [events]),
      { settings: { timezone: 'UTC' } },
    );
    expect(missing).toEqual([]);
    expect(await weir.query(`select count(*) from ${table}`)).toEqual([{ count: events.length }]);
  });
});

describe('a table that exists', () => {
  let topic, proposed;
  beforeAll(async () => {
    await weir.query(
      `create table fitted (seq serial, id bigint primary key, qty int check (qty > 0), os text, placed_at timestamptz, coupon text)`,
    );
    const event = (id, qty) => JSON.stringify({ id, qty, device: { os: 'x' }, placedAt: 1655283723456, extra: 1 });
    topic = await topicOf([event(1, 2), event(2, -4), event(3, 'many'), '{"id":', event(4, 1)]);
    proposed = await init(topic, 'fitted');
  });

  it('gets only the mapping that names cannot give, and a word on the rest', () => {
    expect(parse(proposed.text).tables).toEqual({
      fitted: { columns: { os: { from: '$.device.os' }, placed_at: { unit: 'ms' } } },
    });
    expect(proposed.stderr).toMatch(/1 sampled events cannot be read[^]*feeds coupon[^]*takes \$\.extra/);
  });

  it('is previewed against its constraints, and stays as it was', async () => {
    const [{ events, tables }] = JSON.parse((await succeed('preview', proposed.file, '--json')).stdout);
    expect(events).toBe(5);
    expect(tables).toMatchObject([{ stored: 2, emptyColumns: ['coupon'] }]);
    expect(tables[0].rows.map(([, id, qty, os]) => [id, qty, os])).toEqual([
      ['1', '2', 'x'],
      ['4', '1', 'x'],
    ]);
    expect(tables[0].failures.map(({ offset }) => offset).sort()).toEqual([1, 2, 3]);
    expect(
      await weir.query(`select 1 from fitted union all select 1 from weir.catalog_entries where name = 'fitted'`),
    ).toEqual([]);
  });

  it('is never written over by a second init', async () => {
    expect(await weir.weir(['init', '--topic', topic, '--output', proposed.file])).toMatchObject({ code: 2 });
    expect(readFileSync(proposed.file, 'utf8')).toBe(proposed.text);
  });
});

it("takes over a JDBC sink's table at its group's offset", async () => {
  const schema = { type: 'struct', fields: [{ field: 'id', type: 'int32' }] };
  const topic = await topicOf([1, 2, 3].map((id) => JSON.stringify({ schema, payload: { id } })));
  await weir.query('create table moved as select generate_series(1, 2) as id');
  await kafka.cluster.commitOffsets(`connect-${topic}`, [{ topic, partition: 0, offset: 2 }]);
  const sink = `name=${topic}\nconnector.class=JdbcSinkConnector\ntopics=${topic}\ntable.name.format=moved`;
  await weir.apply((await succeed('init', '--from-connect', weir.file(sink, 'sink.properties'), '-o', '-')).stdout);
  await weir.landed('moved', 1);
  expect(await weir.query('select id from moved order by id')).toEqual([{ id: 1 }, { id: 2 }, { id: 3 }]);
});

it('previews beside a sink that is writing the same keys, and shows only its own rows', async () => {
  await weir.query(`create table contested (id int primary key, v text); insert into contested values (1, 'old')`);
  const topic = await topicOf(['{"id":1,"v":"new"}']);
  const file = weir.file({
    tables: { contested: { key: ['id'] } },
    connections: { contested: { topic, table: 'contested', start: 'latest' } },
  });
  let preview;
  await weir.database.transaction(async (session) => {
    await session.query(`update contested set v = 'other'`);
    preview = succeed('preview', file, '--json');
    const waiting = `select from pg_stat_activity where datname = current_database() and wait_event = 'transactionid'`;
    await eventually(async () => expect(await weir.query(waiting)).toHaveLength(1));
    await weir.query(`insert into contested values (2, 'other')`);
  });
  expect((await preview).json[0].tables[0].rows).toEqual([['1', 'new']]);
});

it('proposes probes without losing the mapping of a table that it feeds', async () => {
  const columns = { at: { type: 'timestamptz', from: '$.meta.ts', unit: 'ms' } };
  await weir.apply({ tables: { probed: { columns } } });
  const { stdout } = await succeed('init', '--probes', 'probed', '-o', '-');
  expect(parse(stdout).tables).toEqual({ probed: { columns, metricTime: 'at' } });
  expect((await weir.apply(stdout, { dryRun: true })).catalog.probes.size).toBeGreaterThan(0);
});

describe('weir doctor', () => {
  const doctor = async (args, env = {}) => {
    const { code, stdout } = await weir.weir(['doctor', ...args, '--json'], { env });
    return { code, findings: JSON.parse(stdout) };
  };

  it("names a missing topic, a wrong format, a group with no offsets and the producer's timestamp", async () => {
    const topic = await topicOf(['not json']);
    const file = weir.file({
      tables: { planned: { columns: { id: 'int' } } },
      connections: {
        missing: { topic: unique('nothing'), table: 'planned' },
        wrong: { topic, table: 'planned', eventTime: { from: '$.at' }, start: { group: unique('group') } },
      },
    });
    const { code, findings } = await doctor([file]);
    const about = (subject) =>
      findings.filter((each) => each.subject === subject).map(({ status, message }) => `${status} ${message}`);
    expect(code).toBe(1);
    expect(about('table planned')).toEqual(['ok will be created']);
    expect(about('connection missing')).toEqual([expect.stringMatching(/^error There is no topic/)]);
    expect(about('connection wrong')).toEqual([
      expect.stringMatching(/^error 1 of 1 events .* cannot be read/),
      expect.stringMatching(/^warning .*producer's timestamp/),
      expect.stringMatching(/^error .*has no offsets/),
    ]);
  });

  it('rejects a query login that can act as Weir', async () => {
    const { findings } = await doctor([], { WEIR_QUERY_DATABASE_URL: weir.database.url });
    expect(findings.filter(({ subject }) => subject === 'query login')).toMatchObject([
      { status: 'error', message: expect.stringContaining('more than read') },
    ]);
  });

  it('prints grants that cure what it found', async () => {
    const role = unique('loader');
    const topic = await createTopic();
    await weir.query(`create role ${role} login password 'test'; grant all on schema weir to ${role}; grant select on all tables in schema weir to ${role};
      create schema guarded; create table guarded.t (seq serial, id int primary key)`);
    await weir.apply(
      { tables: { 'guarded.t': { key: ['id'] } }, connections: { guarded: { topic, table: 'guarded.t' } } },
      { prune: true },
    );
    const env = { DATABASE_URL: Object.assign(new URL(weir.database.url), { username: role, password: 'test' }).href };
    try {
      const errors = (await doctor([], env)).findings.filter(({ status }) => status === 'error');
      expect(errors).toMatchObject([
        {
          subject: 'table guarded.t',
          cure: expect.stringMatching(/schema guarded.*insert, select, update, delete.*sequence/),
        },
      ]);
      await weir.query(errors[0].cure);
      expect(await doctor([], env)).toMatchObject({ code: 0 });
    } finally {
      await weir.query(`drop owned by ${role}; drop role ${role}`);
    }
  });
});
