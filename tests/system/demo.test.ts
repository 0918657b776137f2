import { Demo } from '@weir/local';
import { apiClient } from '../support/api';
import { field, loaded, press, readTable, startBrowser } from '../support/browser';
import { unique } from '../support/names';
import { WeirProcess } from '../support/processes';
import { eventually } from '../support/wait';

const stopping = new AbortController();
let demo, weir, sending, api, browser, page;

const shows = (text) => page.waitForSelector(`text=${text}`);

async function visit(path) {
  await page.goto(path);
  await loaded(page);
}

async function applyReviewed() {
  await press(page, 'Apply');
  await page.waitForSelector('dialog', { state: 'detached' });
}

beforeAll(async () => {
  demo = new Demo(process.env, unique('demo'));
  await demo.prepare();
  weir = new WeirProcess(['up'], demo.env).start();
  sending = demo.sendLiveEvents(stopping.signal);
  [browser] = await Promise.all([startBrowser(), demo.startMonitoring(stopping.signal)]);
  const url = await weir.url('api');
  api = apiClient(url);
  page = await browser.open(url);
}, 240_000);

afterEach(() => {
  const problems = page.problems.splice(0);
  if (problems.length > 0) throw new Error(`The browser reported: ${problems.join('\n')}`);
});

afterAll(async () => {
  stopping.abort();
  await Promise.all([sending, browser?.close(), weir?.stop('SIGTERM')]);
  await demo?.remove();
});

describe('the demo of npm start', () => {
  it('fills every table, with bad events, late events and a new field', () =>
    eventually(async () => {
      const { tables } = await api.overview();
      expect(tables.map(({ stored, holds }) => stored > 0 && holds.length === 0)).toEqual(Array(5).fill(true));
      expect(tables.find(({ table }) => table === 'shop.orders')).toMatchObject({
        dropped: 5,
        newFields: [{ field: expect.stringContaining('coupon') }],
      });
      const { total } = await api.breakdown({ measures: ['early', 'late', 'outOfOrder', 'adjusted'] });
      expect(Math.min(...Object.values(total))).toBeGreaterThan(0);
    }));

  it('runs every window and probe, and finds the planted incidents', () =>
    eventually(async () => {
      const { windows } = await api.windows();
      expect(windows).toMatchObject(Array(2).fill({ writtenUntil: expect.any(String), fault: null }));
      const probes = (await api.targets()).targets.flatMap((target) => target.probes);
      expect(probes).toMatchObject(Array(7).fill({ lastRun: { errorCode: null } }));
      const breaches = (await api.breaches()).items.map(({ metric, groupKey }) => [metric, groupKey]);
      expect(breaches).toEqual(
        expect.arrayContaining([
          ['rows', { country: 'DE' }],
          ['email.invalid_ratio', {}],
          ['auc', {}],
        ]),
      );
    }));
});

describe('the console', () => {
  it('draws a learned band, and explains a revised point', async () => {
    await visit('/data/table/shop.orders');
    await page.waitForSelector('[aria-label="orders-hourly"] .legend >> text=Expected');
    await page.locator('table[aria-label="Notable points of basket"] tr:has-text("Revised")').first().press('Enter');
    await page.waitForSelector('table[aria-label="Revisions"]');
    expect((await readTable(page, 'Revisions')).map((row) => row.Revision).slice(-2)).toEqual(['2', '1']);
  });

  it('keeps the choice of metrics in the address', async () => {
    await visit('/data/table/shop.orders?view=tiles');
    await page.click('button:has-text("11 of 11 metrics")');
    await press(page, 'Hide all');
    await page.locator('dialog label:has-text("amount.p95") input').press('Space');
    await visit(page.url());
    expect(await page.locator('.tile-label').allInnerTexts()).toEqual(['amount.p95']);
  });

  it('chooses a metric time, runs a probe, and fills in its past', async () => {
    await visit('/data/table/shop.customers');
    await field(page, 'Metric time').selectOption('updated_at');
    await applyReviewed();
    expect((await api.catalog()).document.tables['shop.customers']).toMatchObject({ metricTime: 'updated_at' });
    await press(page, 'Run probes');
    await shows('Computed 4 points');

    const [from, to] = [8, 7].map((daysAgo) => new Date(Date.now() - daysAgo * 86_400_000).toISOString().slice(0, 10));
    await visit('/data/table/shop.orders?view=probes');
    await page.click('[aria-label="History of orders-hourly"]');
    await field(page, 'Fill in the past from').fill(from);
    await field(page, 'Until (UTC), or now').fill(to);
    await press(page, 'Compute');
    await page.waitForSelector('[aria-label=Runs] tr:has-text("Backfill")');
    const backfill = (await readTable(page, 'Runs')).find((run) => run.Cause === 'Backfill');
    expect(Number(backfill.Points)).toBeGreaterThanOrEqual(24 * 3);
  });

  it('sets up a probe, shows the rows behind its breach, and mutes and accepts it', async () => {
    await visit('/data/table/shop.customers');
    await press(page, 'New probe');
    await field(page, 'Name').fill('reachable');
    await field(page, 'Metric').fill('email.nulls');
    await field(page, 'Error above').fill('0');
    await press(page, 'Review');
    await applyReviewed();
    expect((await api.catalog()).document.probes.reachable).toEqual({
      table: 'shop.customers',
      metrics: { 'email.nulls': { max: 0 } },
    });

    await page.waitForSelector('[data-tile="email.nulls"].tone-bad');
    await page.click('.page-title a:has-text("breach")');
    await press(page, 'email.nulls');
    await press(page, 'Show offending rows');
    await page.waitForSelector('table[aria-label="Offending rows"]');
    expect(new Set((await readTable(page, 'Offending rows')).map(({ email }) => email))).toEqual(new Set(['NULL']));

    const id = Number(page.url().split('/').pop());
    await press(page, 'Mute');
    await press(page, 'Mute');
    await shows('Unmute');
    expect(await api.breach({ id })).toMatchObject({ probe: 'reachable', mutedUntil: expect.any(String) });
    await press(page, 'Accept');
    await press(page, 'Accept');
    await page.waitForSelector('.badge:text-is("Accepted")');
    expect(await api.breach({ id })).toMatchObject({ resolution: 'accepted' });
  });

  it('draws a tolerance as it is typed, and changes nothing else of the connection', async () => {
    const before = (await api.catalog()).document.connections.vans;
    await visit('/time?connection=vans');
    await page.fill('[aria-label="Late tolerance"]', '2');
    await page.selectOption('[aria-label="Late unit"]', 'm');
    await shows('Tolerance 2 min');
    await press(page, 'Review change');
    await applyReviewed();
    expect((await api.catalog()).document.connections.vans).toEqual({
      ...before,
      eventTime: { ...before.eventTime, late: '2m' },
    });
  });

  it('tries a window on real rows, reports its mistake, and saves it', async () => {
    await visit('/time/new-window');
    await field(page, 'Name').fill('units');
    await field(page, 'Table').selectOption('shop.orders');
    await field(page, 'Size').fill('1d');
    await press(page, 'product');
    await page.fill('[aria-label="SQL of column 1"]', 'sum(quantty)');
    await press(page, 'Try on real rows');
    await page.waitForSelector('[role=alert]:has-text("quantty")');
    expect(page.problems.splice(0)).toEqual([expect.stringContaining('/api/windows/try')]);

    await page.fill('[aria-label="SQL of column 1"]', 'sum(quantity)');
    await page.keyboard.press('Enter');
    await page.waitForSelector('table[aria-label="Result"]');
    expect((await readTable(page, 'Result'))[0]).toMatchObject({
      product: expect.any(String),
      events: expect.stringMatching(/^\d+$/),
    });
    await press(page, 'Save');
    await applyReviewed();
    await page.waitForSelector('tr:has-text("units"):has-text("Running")');
    expect((await api.catalog()).document.windows.units).toEqual({
      table: 'shop.orders',
      tumbling: '1d',
      groupBy: ['product'],
      select: { events: 'sum(quantity)' },
      into: 'units',
    });
  });
});
