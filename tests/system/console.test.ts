import { readFileSync } from 'fs';
import { createTopic, eventually, produce, STAGES, startWeir } from '../support';
import { field, loaded, press, readTable, startBrowser, tileValue } from '../support/browser';

const TOKENS = { operator: 'operator-0123456789', viewer: 'viewer-0123456789', sender: 'sender-0123456789' };
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>';
const ORDERS = 1500;

let weir, browser, url, page, topic;

const order = (id, amount: unknown = 5) => JSON.stringify({ id, amount });
const orders = (from, count) => Array.from({ length: count }, (_, index) => order(from + index));
const digits = (count) => count.toLocaleString('en-US');
const shows = (text, tab = page) => tab.waitForSelector(`text=${text}`);

async function visit(path) {
  await page.goto(path);
  await loaded(page);
}

beforeAll(async () => {
  topic = await createTopic();
  [weir, browser] = await Promise.all([
    startWeir({
      services: [...STAGES, 'api'],
      settings: { tokens: TOKENS },
      catalog: {
        tables: { 'shop.orders': { columns: { id: 'bigint', amount: 'integer' } } },
        connections: { checkout: { topic, table: 'shop.orders' } },
      },
    }),
    startBrowser(),
  ]);
  await produce(topic, [...orders(0, ORDERS), order(9001, 1.5), order(9002, 2.5), order(9003, MARKUP)]);
  await weir.landed('shop.orders', ORDERS + 3);
  url = await weir.services.api.url();
  page = await browser.open(url, { token: TOKENS.operator });
  await shows('Every table is keeping up');
});

afterEach(() => {
  const problems = page.problems.splice(0);
  if (problems.length > 0) throw new Error(`The browser reported: ${problems.join('\n')}`);
});

afterAll(() => Promise.all([browser?.close(), weir?.close()]));

it("shows the ledger's numbers", async () => {
  const books = await weir.account('shop.orders');
  expect(books).toMatchObject({ stored: ORDERS, dropped: 3 });
  await eventually(async () => {
    expect(await tileValue(page, 'Successes')).toBe(digits(books.stored));
    expect(await tileValue(page, 'Failures')).toBe(digits(books.dropped));
  });
  expect(await readTable(page, 'Tables')).toMatchObject([
    { Table: 'shop.orders', Stored: digits(books.stored), 'Dead letters': '3', Lag: '0' },
  ]);

  await page.click('[data-tile=Successes]');
  await press(page, 'By schema');
  await page.waitForSelector('th:has-text("Schema")');
  expect(await readTable(page, 'Successes by schema')).toMatchObject([
    { Schema: 'shop', Received: digits(books.received), 'Success rate': '99.8%' },
  ]);

  await press(page, 'shop.orders');
  const accounts = {
    Received: 'received',
    Stored: 'stored',
    Skipped: 'skipped',
    Dropped: 'dropped',
    'In flight': 'in_flight',
  };
  for (const [label, account] of Object.entries(accounts)) {
    expect(await page.innerText(`[data-share="${label}"] strong`)).toBe(digits(books[account]));
  }
  await press(page, 'Audit');
  await shows('Complete with drops');

  await visit('/stages/storage-engine');
  const [{ bytes }] = await weir.query('select sum(length(payload))::integer as bytes from weir.dead_letters');
  expect(await tileValue(page, 'Events dropped')).toBe('3');
  expect(await tileValue(page, 'Bytes dropped')).toBe(`${bytes} B`);
});

it('keeps a dragged time range and the filters in the address, and explains figures on request', async () => {
  await visit('/stages/storage-engine');
  await page.selectOption('[aria-label=Table]', 'shop.orders');
  // The filter replaces the chart, and a drag that began on the old one selects nothing.
  await eventually(async () => {
    const { x, y, width } = await page.locator('.u-over').first().boundingBox();
    await page.mouse.move(x + width * 0.1, y + 40);
    await page.mouse.down();
    await page.mouse.move(x + width * 0.5, y + 40, { steps: 3 });
    await page.mouse.up();
    await page.waitForURL(/table=shop.orders&from=.*&to=/, { timeout: 5_000 });
  });

  // The events came in the last seconds, which the chosen part of the quarter of an hour leaves out.
  await page.reload();
  await loaded(page);
  expect(await tileValue(page, 'Events processed')).toBe('0');
  await page.click('[aria-label="Reset zoom"]');
  await eventually(async () => expect(await tileValue(page, 'Events processed')).toBe(digits(ORDERS)));

  expect(await page.locator('.help').count()).toBe(0);
  await page.check('[role=switch]');
  await shows('Events that took effect in their table.');
  await page.uncheck('[role=switch]');
});

it('shows markup in an event as text, to a keyboard user', async () => {
  await visit('/dead-letters?code=value_wrong_type');
  await page.locator('[aria-label=Events] tbody tr').press('Enter');
  expect(await page.innerText('dialog pre')).toBe(order(9003, MARKUP));
  expect(await page.locator(':is(main, dialog) :is(img, b)').count()).toBe(0);

  await page.keyboard.press('Escape');
  await page.waitForSelector('dialog', { state: 'detached' });
  expect(await page.getAttribute(':focus', 'class')).toBe('selectable');

  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Export')]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(MARKUP);
});

it('lets a viewer look, without payloads or actions', async () => {
  const viewer = await browser.open(`${url}/dead-letters?code=value_wrong_type`, { token: TOKENS.sender });
  await shows('This token can only send events', viewer);
  await field(viewer, 'Token').fill(TOKENS.viewer);
  await press(viewer, 'Sign in');
  await viewer.click('[aria-label=Events] tbody tr');
  await shows("Payloads need an operator's token", viewer);
  expect(await viewer.innerText('body')).not.toContain('onerror');
  expect(await viewer.isDisabled('dialog button:text-is("Replay")')).toBe(true);
  expect(viewer.problems).toEqual([]);
  await viewer.close();
});

it('leads from a failure to its cause, its cure and its replay', async () => {
  await visit('/');
  await page.click('[data-tile=Failures]');
  const [failure] = await readTable(page, 'Failures');
  expect(failure).toMatchObject({ Kind: 'Permanent', Code: 'value_inexact', Count: '2' });
  expect(failure['Sample and cure']).toContain('amount');
  await press(page, 'See events');

  await press(page, 'Edit table');
  const definition = field(page, 'Definition');
  await definition.fill(
    (await definition.inputValue()).replace('amount: integer', 'amount: { type: integer, round: true }'),
  );
  await press(page, 'Review');
  await shows('round: true');
  await press(page, 'Apply');
  await shows('Saved as version');

  await page.click('[aria-label=Events] tbody tr');
  await press(page, 'Replay');
  await shows('Replay 1 dead letter');
  await press(page, 'Replay');
  await page.waitForSelector('dialog', { state: 'detached' });
  await eventually(async () => expect(await readTable(page, 'Causes')).toMatchObject([{ Events: '1' }]));
  await press(page, 'Replay');
  await press(page, 'Replay');
  await shows('No dead letters wait');
  expect(await weir.landed('shop.orders', ORDERS + 3)).toMatchObject({ stored: ORDERS + 2, dropped: 1 });

  await press(page, 'Trace');
  await field(page, 'Topic').fill(topic);
  await field(page, 'Offset').fill(`${ORDERS}`);
  await page.keyboard.press('Enter');
  await shows('Replayed in a batch');
});

it('marks the slow stage, and names what holds it', async () => {
  await weir.query('alter table shop.orders rename to moved');
  await produce(topic, orders(10_000, 10));
  await weir.held('shop.orders', 'table_missing');
  await visit('/');
  expect(await page.getAttribute('[data-stage]:has-text("Slow stage")', 'data-stage')).toBe('storage_engine');
  await press(page, 'See the slow stage');
  await shows('This is the slow stage');
  expect(await page.innerText('h1')).toBe('Storage engine');
  await press(page, 'Failures');
  await press(page, 'Transient');
  await press(page, 'See table');
  await page.waitForSelector('[role=alert]:has-text("table_missing")');

  await weir.query('alter table shop.moved rename to orders');
  await weir.landed('shop.orders', ORDERS + 13);
});

it('pauses, resumes, changes the batching policy, flushes, and logs the change', async () => {
  await visit('/tables/shop.orders');
  await press(page, 'Pause');
  await field(page, 'Reason').fill('Reindexing');
  await page.keyboard.press('Enter');
  await page.waitForSelector('.notice:has-text("Reindexing")');
  await press(page, 'Resume');
  await press(page, 'Resume');
  await shows('Resumed shop.orders');
  expect(await weir.query('select * from weir.holds')).toEqual([]);

  await press(page, 'Batching');
  await field(page, 'Time').fill('soon');
  await press(page, 'Review');
  await page.waitForSelector('[role=alert]:has-text("maxTime")');
  expect(page.problems.splice(0)).toEqual([expect.stringContaining('/api/catalog')]);
  await field(page, 'Time').fill('10m');
  await press(page, 'Review');
  await press(page, 'Apply');
  await shows('10 min, 500 blobs or 64 MB');

  // A running one could seal by the old policy for another second.
  await weir.services['batching-manager'].stop();
  await weir.run('batching-manager');
  await produce(topic, orders(20_000, 7));
  await eventually(async () => expect(await page.innerText('[data-share="In flight"] strong')).toBe('7'));
  await press(page, 'Flush');
  await weir.landed('shop.orders', ORDERS + 20);
  await press(page, 'Batches');
  expect((await readTable(page, 'Batches'))[0]).toMatchObject({ 'Sealed by': 'Flush', Events: '7' });

  await press(page, 'Change log');
  await page.click('[aria-label=Changes] tbody tr');
  expect(await page.innerText('dialog ins')).toContain('10m');
  await page.keyboard.press('Escape');
});

it('makes a connection from a sampled topic, with a preview of its rows', async () => {
  const visits = await createTopic();
  await produce(
    visits,
    Array.from({ length: 20 }, (_, id) => JSON.stringify({ id, path: MARKUP })),
  );
  await visit('/connections/new');
  await field(page, 'Topic').fill(visits);
  await field(page, 'Table').fill('visits');
  await press(page, 'Sample');
  expect((await readTable(page, 'Preview of visits'))[0]).toMatchObject({ path: MARKUP });
  expect(await weir.query("select to_regclass('visits') as made")).toEqual([{ made: null }]);
  await press(page, 'Create');
  await press(page, 'Apply');
  expect(await weir.landed('visits', 20)).toMatchObject({ stored: 20 });

  await page.click('tr:has-text("checkout") button:text-is("Pause")');
  await press(page, 'Pause');
  await page.waitForSelector('tr:has-text("checkout"):has-text("Paused")');
  expect(await weir.query('select connection from weir.holds')).toEqual([{ connection: 'checkout' }]);
});

it('accepts a run of refused rows, replays into a keyed table only with consent, and deletes the rest', async () => {
  const stock = await createTopic();
  await weir.query('create table stock (id bigint primary key, amount integer constraint positive check (amount > 0))');
  await weir.apply({
    tables: { stock: { key: ['id'], batching: { maxTime: '100ms' } } },
    connections: { stock: { topic: stock, table: 'stock' } },
  });
  await produce(
    stock,
    Array.from({ length: 120 }, (_, id) => order(id, -1)),
  );
  await weir.held('stock', 'refusals_in_a_row');
  await visit('/tables/stock');
  await press(page, 'Drop refused rows');
  await press(page, 'Drop them');
  expect(await weir.landed('stock', 120)).toMatchObject({ dropped: 120 });
  await visit('/stages/storage-engine?table=stock');
  expect(await tileValue(page, 'Blobs dropped')).toBe(await tileValue(page, 'Blobs received'));

  await weir.query('alter table stock drop constraint positive');
  await visit('/dead-letters?table=stock');
  await page.click('[aria-label=Events] tbody tr');
  await press(page, 'Replay');
  await press(page, 'Replay');
  await page.check('text=Overwrite newer rows');
  expect(page.problems.splice(0)).toEqual([expect.stringContaining('/replay')]);
  await press(page, 'Replay');
  await shows('Replayed 1 dead letter');
  expect(await weir.landed('stock', 120)).toMatchObject({ stored: 1 });

  await press(page, 'Delete');
  await press(page, 'Delete for good');
  await shows('Deleted 119 dead letters');
  expect(await weir.query('select table_name from weir.dead_letters')).toEqual([{ table_name: 'shop.orders' }]);
});

it('fits each page on a phone', async () => {
  await page.setViewportSize({ width: 375, height: 700 });
  for (const entry of [
    'Overview',
    'Stages',
    'Tables',
    'Failures',
    'Dead letters',
    'Trace',
    'Change log',
    'Connections',
  ]) {
    await page.click('[aria-label=Menu]');
    await page.click(`nav a:has-text("${entry}")`);
    await loaded(page);
    expect([entry, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([entry, 375]);
  }
});

it('says once that the database is down, and carries on when it is back', async () => {
  const error = { code: 'database_unreachable', message: 'PostgreSQL does not answer', cure: 'Start it.' };
  const routes = /api.(overview|insights)/;
  await page.route(routes, (route) => route.fulfill({ status: 503, body: JSON.stringify({ error }) }));
  await page.goto('/stages/storage-engine');
  await shows('This page keeps trying');
  expect(await page.locator('[role=alert]').count()).toBe(1);
  await page.unroute(routes);
  await shows('Where the time goes');
  expect(page.problems.splice(0)).not.toEqual([]);
});

it('says so when the API stops answering, so that old figures cannot pass for live', async () => {
  await weir.services.api.stop('SIGKILL');
  await shows("Weir's API does not answer");
  expect(page.problems.splice(0)).not.toEqual([]);
  await page.close();
});
