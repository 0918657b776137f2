import { gzipSync } from 'zlib';
import { request } from 'undici';
import { eventually, startWeir } from '../support';

const TOKENS = {
  WEIR_API_TOKEN: 'operator-token-0123',
  WEIR_VIEWER_TOKEN: 'viewer-token-012345',
  WEIR_SENDER_TOKEN: 'sender-token-012345',
};
const NDJSON = { 'content-type': 'application/x-ndjson' };
const columns = { id: 'bigint', amount: 'numeric(12,2)' };

let weir, url;

beforeAll(async () => {
  const tables = Object.fromEntries(['formats', 'drops', 'refused', 'repeats'].map((name) => [name, { columns }]));
  weir = await startWeir({
    catalog: { tables: { ...tables, keyed: { columns, key: ['id'] }, capped: { columns, maxWaiting: '8KB' } } },
    services: ['api', 'batching-manager', 'ingestion-manager', 'storage-engine'],
    env: TOKENS,
  });
  url = await weir.services.api.url();
});
afterAll(() => weir.close());

async function post(table, body, headers = {}, query = '') {
  const answer = await request(`${url}/api/tables/${table}/events${query}`, {
    method: 'POST',
    body,
    headers: { authorization: `Bearer ${TOKENS.WEIR_SENDER_TOKEN}`, 'content-type': 'application/json', ...headers },
  });
  return { status: answer.statusCode, retryAfter: answer.headers['retry-after'], ...(await answer.body.json()) };
}

const rows = async (table) =>
  (await weir.query(`select t::text as row from ${table} t order by id`)).map(({ row }) => row);

it('takes JSON, NDJSON, CSV and gzip, with exact values', async () => {
  const answers = await Promise.all([
    post('formats', '{"id":9007199254740993}', {}, '?wait=true'),
    post('formats', '[{"id":1},{"id":2,"amount":0.1}]', {}, '?wait=true'),
    post('formats', gzipSync('{"id":3}\n{"id":4}\n'), { ...NDJSON, 'content-encoding': 'gzip' }, '?wait=1m'),
    post('formats', 'ID;Amount\r\n5;1.234,50\r\n', { 'content-type': 'text/csv; charset=UTF-8' }, '?wait'),
  ]);
  expect(answers).toMatchObject([1, 2, 2, 1].map((events) => ({ status: 200, events, landed: true, dropped: 0 })));
  expect(await rows('formats')).toEqual(['(1,)', '(2,0.10)', '(3,)', '(4,)', '(5,1234.50)', '(9007199254740993,)']);
});

it('reports drops by line, and keeps their bytes', async () => {
  const { drops } = await post('drops', '{"id":1}\n\n{"id":"x"}\n{oops\n', NDJSON, '?wait=true');
  expect(drops).toMatchObject([{ position: 3, column: 'id' }, { position: 4 }]);
  const letters = await weir.query(
    `select payload from weir.dead_letters where table_name = 'drops' order by "offset"`,
  );
  expect(letters.map(({ payload }) => String(payload))).toEqual(['{"id":"x"}', '{oops']);
  expect(await weir.account('drops')).toMatchObject({ received: 3, stored: 1, dropped: 2 });
});

it.each([
  ['JSON that breaks after its first blob', () => `[${`{"id":1,"pad":"${'x'.repeat(999)}"},`.repeat(3000)}{`, {}, 400],
  ['a wrapper without `each`', () => '{"records":[{"id":1}]}', {}, 400],
  ['a body over the limit', () => Buffer.alloc(33 * 2 ** 20, ' '), {}, 413],
  ['a gzip bomb', () => Buffer.concat(Array(500).fill(gzipSync(Buffer.alloc(2 ** 23, ' ')))), {}, 413],
  ['plain text', () => '{"id":1}', { 'content-type': 'text/plain' }, 415],
  ['a form', () => 'id=1', { 'content-type': 'application/x-www-form-urlencoded' }, 415],
  ['no token', () => '{"id":1}', { authorization: '' }, 401],
  ["a viewer's token", () => '{"id":1}', { authorization: `Bearer ${TOKENS.WEIR_VIEWER_TOKEN}` }, 403],
  ["another site's page", () => '{"id":1}', { origin: 'https://other.example' }, 403],
  ['a rebound name', () => '{"id":1}', { host: 'other.example' }, 403],
])('takes nothing of %s', async (_, body, headers, status) => {
  expect(await post('refused', body(), headers)).toMatchObject({ status, error: { cure: expect.any(String) } });
  expect((await weir.account('refused')).received).toBe(0);
});

it('takes concurrent repeats of a key once, and refuses the key for another body', async () => {
  const key = { 'idempotency-key': 'order-1' };
  const answers = await Promise.all(Array.from({ length: 16 }, () => post('repeats', '{"id":1}', key)));
  expect(answers.filter(({ repeated }) => !repeated)).toMatchObject([{ status: 202 }]);
  expect(new Set(answers.map(({ id }) => id)).size).toBe(1);
  expect((await post('repeats', '{"id":2}', key)).error.code).toBe('idempotency_key_reused');
  expect(await weir.landed('repeats', 1)).toMatchObject({ stored: 1 });
});

it('keeps the order of requests to a keyed table', async () => {
  for (let amount = 0; amount < 20; amount += 2)
    await post(
      'keyed',
      JSON.stringify([
        { id: 1, amount },
        { id: 1, amount: amount + 1 },
      ]),
    );
  await weir.landed('keyed', 20);
  expect(await rows('keyed')).toEqual(['(1,19.00)']);
});

it('holds complete_until while events wait, and answers 429 at the cap', async () => {
  await weir.query(`insert into weir.table_pauses values ('capped', 'test')`);
  const key = { 'idempotency-key': 'first' };
  expect(await post('capped', '{"id":1}', key, '?wait=100ms')).toMatchObject({ status: 202, landed: false });
  await post('capped', '{"id":2}');
  expect(await post('capped', '{"id":3}')).toMatchObject({
    status: 429,
    retryAfter: '1',
    error: { code: 'waiting_full' },
  });
  expect(await post('capped', '{"id":1}', key)).toMatchObject({ status: 202, repeated: true });
  const held = `select complete_until <= min(staged_at) - interval '5 s' as held
    from weir.watermarks join weir.blobs using (table_name) where table_name = 'capped' group by complete_until`;
  expect(await weir.query(held)).toEqual([{ held: true }]);
  await weir.query('delete from weir.table_pauses');
  await eventually(async () => expect((await post('capped', '{"id":3}')).status).toBe(202));
  expect(await weir.landed('capped', 3)).toMatchObject({ stored: 3 });
});

it('lets `weir ingest` work beside the services', async () => {
  const { code } = await weir.weir(['ingest', weir.file('id,amount\n2,5\n2,6\n', 'keyed.csv'), '--table', 'keyed']);
  expect([code, await rows('keyed')]).toEqual([0, ['(1,19.00)', '(2,6.00)']]);
});

it('refuses to start beyond loopback without a token', async () => {
  const env = { WEIR_HOST: '192.0.2.1', WEIR_API_TOKEN: '', WEIR_VIEWER_TOKEN: '', WEIR_SENDER_TOKEN: '' };
  expect(await weir.weir(['run', 'api'], { env })).toMatchObject({
    code: 78,
    stderr: expect.stringContaining('no token'),
  });
});
