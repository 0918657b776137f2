import { ConnectionSpec, parseCatalog } from '@weir/catalog';
import { VerdictReader } from '@weir/event-time';
import { openFormat } from '@weir/formats';
import { cutRun, readRun } from '@weir/records';
import fc from 'fast-check';
import { recordBatch, recordsOf, withBody } from '../../../tests/support/record-batches';
import { idleMsOf, Sorted, Sorter } from '.';

const T0 = Date.UTC(2022, 5, 1);
const iso = (seconds) => new Date(T0 + seconds * 1000).toJSON();
const event = (value, rest = {}) => ({ value, timestampMs: T0, ...rest });
const ROUTES = { from: '$.type', routes: { order: 'orders', refund: 'refunds', 7: 'refunds' } };

function setUp(settings, tables = {}) {
  const catalog = parseCatalog({
    tables: { orders: {}, refunds: {}, rest: {}, ...tables },
    connections: { shop: { topic: 'shop', table: 'orders', ...settings } },
  });
  const connection = catalog.connections.get('shop') as ConnectionSpec;
  const newSorter = (clock?, keys?) =>
    new Sorter(connection, catalog, new Map(), { topic: 'shop', partition: 0 }, clock, keys);

  /** What became of each event, as Land would find it: `offset.index table outcome`. */
  async function outcomes({ blobs, drops }: Sorted) {
    const found = drops.map(({ offset, index, table, code }) => `${offset}.${index} ${table} ${code}`);
    for (const { table, run, split, verdicts, events: expected } of blobs) {
      const reader = new VerdictReader(verdicts);
      const before = found.length;
      for await (const records of readRun(run)) {
        const events = await openFormat(connection.format).events(records, { split });
        while (events.next()) {
          if (!reader.next()) continue;
          const time = reader.assignedUs === undefined ? '' : ` at ${(reader.assignedUs / 1000 - T0) / 1000}`;
          found.push(`${records.offset}.${reader.index ?? events.index} ${table} lands${time}`);
        }
      }
      expect(found.length - before).toBe(expected);
    }
    return found.sort();
  }

  async function sort(messages) {
    const sorted = await newSorter().sort(cutRun(await recordBatch(messages), 0, []));
    return { ...sorted, outcomes: await outcomes(sorted) };
  }
  return { connection, newSorter, outcomes, sort };
}

describe('a run for one table', () => {
  it('is counted from its headers when nothing in it matters', async () => {
    const batch = await recordBatch([event({}), event({}, { timestampMs: T0 + 5 })]);
    const run = cutRun(withBody(batch, 1, Buffer.from('no gzip, so reading it would fail')), 0, []);
    const sorted = await setUp({}).newSorter().sort(run);
    expect(sorted.blobs).toMatchObject([{ table: 'orders', events: 2, whole: true, run }]);
    expect(sorted).toMatchObject({ watermarkUs: (T0 + 5) * 1000, minArrivalMs: T0, maxArrivalMs: T0 + 5 });
  });

  it('stays whole when `where` skips some of it, and lets deletes through', async () => {
    const where = [
      { from: '$.state', is: ['paid', 'sent'] },
      { from: '$.amount', min: 10 },
      { from: '@headers.test', exists: false },
    ];
    const sorted = await setUp({ where }).sort([
      event({ state: 'paid', amount: 10 }),
      event({ state: 'open', amount: 10 }),
      event({ state: 'sent', amount: '9.5' }),
      event({ state: 'sent', amount: '' }),
      event({ state: 'sent', amount: 11 }, { headers: { test: 'yes' } }),
      event(null),
      event('{"state": '),
    ]);
    expect(sorted.outcomes).toEqual(['0.0 orders lands', '5.0 orders lands', '6.0 orders invalid_json']);
    expect(sorted).toMatchObject({ blobs: [{ whole: true }], skipped: [{ table: 'orders', events: 4 }] });
  });

  it('is not split again when its records hold one event each', async () => {
    const run = cutRun(await recordBatch([event({ records: [{}, {}] })]), 0, []);
    const { newSorter } = setUp({ format: { type: 'json', each: '$.records' } });
    expect((await newSorter().sort(run)).blobs).toMatchObject([{ events: 2, split: false }]);
    expect((await newSorter().sort(run, T0, { split: true })).blobs).toMatchObject([{ events: 1, split: true }]);
  });

  it.each([{}, { table: ROUTES }])('is cut into blobs of about 4 MB, with %j', async (settings) => {
    const messages = Array.from({ length: 50 }, () => event({ type: 'order', text: 'x'.repeat(10_000) }));
    const batches = await Promise.all(
      Array.from({ length: 20 }, (_, index) => recordBatch(messages, { baseOffset: 50 * index })),
    );
    const { blobs } = await setUp(settings)
      .newSorter()
      .sort(cutRun(Buffer.concat(batches), 0, []));
    expect(blobs.map(({ events }) => events)).toEqual([400, 400, 200]);
  });
});

describe('routing', () => {
  const messages = [{ type: 'order' }, { type: 7 }, { type: 'other' }, {}, '{'].map((value) => event(value));
  const routed = ['0.0 orders lands', '1.0 refunds lands'];
  const unreadable = '4.0 null invalid_json';

  it.each([
    ['drop', ['2.0 null route_missing', '3.0 null route_missing'], []],
    ['skip', [], [{ table: null, events: 2 }]],
    ['rest', ['2.0 rest lands', '3.0 rest lands'], []],
  ])('by field gives each event one route, else %s', async (otherwise, others, skipped) => {
    const sorted = await setUp({ table: { ...ROUTES, else: otherwise } }).sort(messages);
    expect(sorted).toMatchObject({ outcomes: [...routed, ...others, unreadable], skipped });
  });

  it('by header also serves tombstones, and by topic leaves the run whole', async () => {
    const byHeader = await setUp({ table: { ...ROUTES, from: '@headers.type' } }).sort([
      event(null, { headers: { type: 'refund' } }),
    ]);
    expect(byHeader.outcomes).toEqual(['0.0 refunds lands']);
    const byTopic = await setUp({ table: { from: '@topic', routes: { shop: 'refunds' } } }).sort(messages);
    expect(byTopic.blobs).toMatchObject([{ table: 'refunds', events: 5, whole: true }]);
    const nowhere = await setUp({ table: { from: '@topic', routes: { crm: 'refunds' } } }).sort([event({})]);
    expect(nowhere.outcomes).toEqual(['0.0 null route_missing']);
  });

  it.each([
    ['is a dead letter where it might have deleted a row', { key: 'id' }, undefined, ['0.0 null route_missing']],
    ['is skipped where no table has a key', {}, undefined, []],
    ["is skipped after Debezium's own delete", { key: 'id' }, 'debezium', []],
  ])('a tombstone, which has no field to go by, never takes `else`: it %s', async (_, orders, envelope, outcomes) => {
    const sorted = await setUp({ table: { ...ROUTES, else: 'rest' }, envelope }, { orders }).sort([event(null)]);
    expect(sorted).toMatchObject({ outcomes, skipped: outcomes.length > 0 ? [] : [{ table: null, events: 1 }] });
  });

  it("keeps each event's offset, index, timestamp, key and headers", async () => {
    const lines = '{"type":"refund"}\n{"type":"order"}\n{"type":"none"}\n{"type":"order","n":2}';
    const sorted = await setUp({ table: ROUTES, format: 'ndjson' }).sort([
      event(lines, { key: 'k', headers: { h: 'v' } }),
    ]);
    expect(sorted.outcomes).toEqual([
      '0.0 refunds lands',
      '0.1 orders lands',
      '0.2 null route_missing',
      '0.3 orders lands',
    ]);
    const source = { offset: 0, timestampMs: T0, key: 'k', headers: [{ name: 'h', value: 'v' }] };
    expect(await recordsOf(sorted.blobs.filter(({ table }) => table === 'orders')[0].run)).toEqual([
      { ...source, value: '{"type":"order"}' },
      { ...source, value: '{"type":"order","n":2}' },
    ]);
    expect(sorted.drops).toMatchObject([
      { payload: Buffer.from('{"type":"none"}'), message: expect.stringContaining('none') },
    ]);
  });
});

describe('event time', () => {
  const messages = [{ placedAt: iso(-1) }, {}, { placedAt: null }, { placedAt: 'soon' }].map((value) => event(value));

  it("follows `metricTime` by default, and leaves an event without one to the column's rules", async () => {
    const sorted = await setUp({}, { orders: { metricTime: 'placed_at' } }).sort(messages);
    expect(sorted).toMatchObject({ blobs: [{ events: 4, verdicts: undefined }], watermarkUs: (T0 - 1000) * 1000 });
  });

  it('has codes for a missing time, an unreadable time and a missing key', async () => {
    const sorted = await setUp({ eventTime: { from: '$.placedAt', over: '$.device' } }).sort(messages);
    expect(sorted.drops.map(({ code }) => code)).toEqual([
      'event_key_missing',
      'event_time_missing',
      'event_time_missing',
      'event_time_unreadable',
    ]);
  });

  it('says what is wrong with an unreadable time', async () => {
    const { drops } = await setUp({ eventTime: { from: '$.at' } }).sort([event({ at: T0 })]);
    expect(drops[0].message).toBe(`$.at cannot be ${T0}: a number is a time only with a \`unit\``);
  });

  it('falls back on arrival time where `from` lists it', async () => {
    const sorted = await setUp({ eventTime: { from: ['$.at', '@arrivalTime'] } }).sort([event({})]);
    expect(sorted).toMatchObject({ outcomes: ['0.0 orders lands'], watermarkUs: T0 * 1000 });
  });

  it.each([
    ['keep', ['lands', 'lands', 'lands', 'lands']],
    ['adjust', ['lands at -5', 'lands', 'lands at 0', 'event_early']],
    ['drop', ['event_late', 'lands', 'event_out_of_order', 'event_early']],
  ])('under %s counts alike', async (action, expected) => {
    const sorted = await setUp({ eventTime: { from: '$.at', action } }).sort(
      [-60, 0, -2, 301].map((second) => event({ at: iso(second) })),
    );
    expect(sorted.outcomes).toEqual(expected.map((outcome, offset) => `${offset}.0 orders ${outcome}`));
    expect(sorted.timeCounts.get('orders')).toMatchObject({ early: 1, late: 1, outOfOrder: 1, skewMs: 301_000 });
  });

  it('gives the same verdicts and clocks wherever runs are cut and sorters replaced', async () => {
    const policies = fc.record({
      action: fc.constantFrom('keep', 'adjust', 'drop'),
      late: fc.constantFrom('5s', '1m', 'off'),
      outOfOrder: fc.constantFrom('0s', '10s'),
      over: fc.constantFrom(undefined, '$.device'),
    });
    const events = fc.array(
      fc.record({
        type: fc.constantFrom('order', 'refund', 'other'),
        device: fc.nat(8),
        delay: fc.integer({ min: -30, max: 90 }),
        clockError: fc.oneof(
          { weight: 20, arbitrary: fc.constant(0) },
          { weight: 1, arbitrary: fc.constantFrom(-9_000, 9_000) },
        ),
      }),
      { minLength: 80, maxLength: 80 },
    );
    const property = fc.asyncProperty(
      policies,
      fc.boolean(),
      events,
      fc.uniqueArray(fc.nat(79)),
      async (policy, routed, sequence, cuts) => {
        const { newSorter, outcomes } = setUp({
          table: routed ? ROUTES : 'orders',
          eventTime: { from: '$.at', maxKeys: 4, ...policy },
        });
        const bytes = await recordBatch(
          sequence.map(({ delay, clockError, ...fields }, second) =>
            event(
              { ...fields, at: iso(second + clockError - delay) },
              { timestampMs: T0 + (second + clockError) * 1000 },
            ),
          ),
        );
        async function read(ends) {
          const result = { outcomes: [] as string[], clock: undefined, keys: new Map(), late: 0, outOfOrder: 0 };
          for (const [index, end] of ends.entries()) {
            const sorted = await newSorter(result.clock, result.keys).sort(
              cutRun(bytes, ends[index - 1] ?? 0, [], end),
            );
            result.outcomes = [...result.outcomes, ...(await outcomes(sorted))].sort();
            result.clock = JSON.parse(JSON.stringify(sorted.clock));
            sorted.changedKeyClocks.forEach((timeUs, key) =>
              timeUs === null ? result.keys.delete(key) : result.keys.set(key, timeUs),
            );
            for (const counts of sorted.timeCounts.values()) {
              result.late += counts.late;
              result.outOfOrder += counts.outOfOrder;
            }
          }
          return result;
        }
        const whole = await read([80]);
        expect(whole.outcomes).toHaveLength(80);
        expect(whole.keys.size).toBeLessThanOrEqual(4);
        expect(await read([...cuts.sort((a, b) => a - b), 80])).toEqual(whole);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 40 });
  });

  it.each([
    [undefined, 5_000],
    [{ late: 'off', outOfOrder: '1m' }, 60_000],
    [{ late: '1h', idle: '2s' }, 2_000],
  ])('with %j lets a quiet partition trail the clock by %d ms', (eventTime, idleMs) => {
    expect(idleMsOf(setUp({ eventTime }).connection)).toBe(idleMs);
  });
});

it('routes, filters and times by the last value of a repeated name, which is the one that columns take', async () => {
  const routed = await setUp({ table: ROUTES }).sort([event('{"type":"order","type":"refund"}')]);
  expect(routed.outcomes).toEqual(['0.0 refunds lands']);
  const filtered = await setUp({ where: { from: '$.test', is: 'no' } }).sort([event('{"test":"no","test":"yes"}')]);
  expect(filtered.skipped).toEqual([{ table: 'orders', events: 1 }]);
  const timed = await setUp({ eventTime: { from: '$.at', action: 'drop' } }).sort([
    event(`{"at":"${iso(-60)}","at":"${iso(0)}"}`),
    event(`{"at":"${iso(0)}","n":1,"\\u0061t":"${iso(-60)}"}`),
  ]);
  expect(timed.outcomes).toEqual(['0.0 orders lands', '1.0 orders event_late']);
});

it.each([
  ['whole', { eventTime: { from: '$.at', action: 'drop' } }],
  ['routed', { table: ROUTES, eventTime: { from: '$.at', action: 'drop' } }],
])('gives a %s run the same outcomes when a limit on drops makes it take several sorts', async (_, settings) => {
  const { newSorter, outcomes, sort } = setUp(settings);
  const messages = Array.from({ length: 30 }, (_, index) =>
    event(index % 4 === 0 ? 'garbage' : { type: 'order', at: iso(index % 7 === 0 ? 0 : index) }),
  );
  const bytes = await recordBatch(messages);
  const found: string[] = [];
  for (let offset = 0, clock; offset < messages.length; ) {
    const sorted = await newSorter(clock).sort(cutRun(bytes, offset, []), Date.now(), { maxDrops: 2 });
    expect(sorted.drops.length).toBeLessThanOrEqual(2);
    found.push(...(await outcomes(sorted)));
    ({ toOffset: offset, clock } = sorted);
  }
  expect(found.sort()).toEqual((await sort(messages)).outcomes);
});

it.each([
  [{ min: 1e18 }, ['1000000000000000000', '1.0e18', '1000000000000000001'], ['999999999999999999', '"many"']],
  [{ max: -0.1 }, ['-0.10', '-0.10000000000000000001'], ['-0.09999999999999999999']],
  [{ max: 0 }, ['-0.0', '-1e-400'], ['1e-400']],
])('compares numbers with %j by all their digits', async (bound, passing, failing) => {
  const { sort } = setUp({ where: { from: '$.n', ...bound } });
  const { outcomes } = await sort([...passing, ...failing].map((n) => event(`{"n":${n}}`)));
  expect(outcomes).toEqual(passing.map((_, offset) => `${offset}.0 orders lands`));
});
