import { Browser, chromium, Page } from 'playwright-core';
import { findProgram } from '@weir/local';

const TABLE = 'schema7.table7';
const PATIENCE_MS = 20_000;

/** A page that asks the API for nothing of its own. */
const BLANK_PATH = '/nowhere';

export const pagesOf = (topic: string): Record<string, string> => ({
  overview: '/?range=30d',
  'data connection': '/stages/data-connection?range=30d',
  'batching manager': '/stages/batching-manager?range=30d',
  'ingestion manager': '/stages/ingestion-manager?range=30d',
  'storage engine': '/stages/storage-engine?range=30d',
  tables: '/tables',
  table: `/tables/${TABLE}?range=30d`,
  failures: '/failures?range=30d',
  'dead letters': '/dead-letters',
  trace: `/trace?topic=${topic}&partition=0&offset=0`,
  time: '/time?range=30d',
  windows: '/time/windows',
  data: '/data',
  'data of a table': `/data/table/${TABLE}?range=30d`,
  breaches: '/breaches',
  connections: '/connections',
  'change log': '/changes',
});

/**
 * Runs in the browser, and follows a link as the router does. The screen is ready when no placeholder is in view, and
 * the time is that of the frame which shows it.
 */
const followLink = (path: string): string => `new Promise((resolve) => requestIdleCallback(() => {
  const startedMs = performance.now();
  const blank = document.querySelector('h1');
  const isInView = (element) => element.getBoundingClientRect().top < innerHeight;
  const observer = new MutationObserver(() => requestAnimationFrame(() => {
    if (blank.isConnected || [...document.querySelectorAll('.skeleton')].some(isInView)) return;
    observer.disconnect();
    setTimeout(() => resolve(performance.now() - startedMs));
  }));
  observer.observe(document.body, { childList: true, subtree: true });
  history.pushState(null, '', ${JSON.stringify(path)});
  dispatchEvent(new PopStateEvent('popstate'));
  setTimeout(resolve, ${PATIENCE_MS}, null);
}))`;

/** The console in Chromium, in a window of 1440 by 900. */
export class ConsoleWindow {
  private readonly refusals: string[] = [];

  private constructor(private readonly browser: Browser, private readonly page: Page) {
    page.on('response', (response) => {
      if (response.status() >= 400) this.refusals.push(`${response.url()} answered ${response.status()}`);
    });
    page.on('pageerror', (error) => this.refusals.push(error.message));
  }

  static async open(baseURL: string): Promise<ConsoleWindow> {
    const browser = await chromium.launch({ executablePath: await findProgram('chromium'), args: ['--disable-gpu'] });
    const viewport = { width: 1440, height: 900 };
    return new ConsoleWindow(browser, await browser.newPage({ baseURL, viewport, reducedMotion: 'reduce' }));
  }

  /** From a click until the screen is filled. The console is reloaded first, so it has kept none of the page's data. */
  async showMs(path: string): Promise<number> {
    const { page } = this;
    await Promise.all([page.waitForResponse('**/api/overview'), page.goto(BLANK_PATH)]);
    await page.waitForSelector('nav .badge');
    const tookMs = await page.evaluate<number | null>(followLink(path));
    const [refusal] = this.refusals.splice(0);
    if (refusal) throw new Error(refusal);
    if (tookMs === null) throw new Error(`${path} did not show within ${PATIENCE_MS} ms`);
    return tookMs;
  }

  close(): Promise<void> {
    return this.browser.close();
  }
}
