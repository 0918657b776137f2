import type { Message } from 'kafkajs';
import { between, oneIn, oneOf, skewed, times, wholeBetween } from './chance';
import { DAY_MS, MARKETS, oddOrders, ordersBetween, pastOrders, PRODUCTS } from './orders';

/** The messages of one topic. */
export interface Stream {
  topic: string;
  partitions: number;
  /** What is waiting when Weir starts. */
  backlog(nowMs: number): Message[];
  live(fromMs: number, toMs: number): Message[];
}

const CUSTOMERS = 800;
const VANS = 12;

export const asMessage = (event: object): Message => ({ value: JSON.stringify(event) });

/** A rate that swells and ebbs over a few minutes, so that the charts have a shape. */
const countAt = (perSecond: number, fromMs: number, toMs: number): number =>
  ((perSecond * (toMs - fromMs)) / 1000) * (1 + 0.4 * Math.sin(toMs / 45_000)) * between(0.9, 1.1);

function customer(id: number, nowMs: number): Message {
  const fields = {
    id,
    email: oneIn(25) ? null : `customer${id}@example.com`,
    country: oneOf(MARKETS).country,
    tier: oneOf(['free', 'free', 'free', 'plus', 'plus', 'connoisseur']),
    updated_at: new Date(nowMs).toISOString(),
  };
  return { key: JSON.stringify({ id }), ...asMessage(fields) };
}

function visit(nowMs: number): Message {
  const common = { at: new Date(nowMs).toISOString(), visitor: wholeBetween(1, 5000) };
  if (oneIn(50)) return asMessage({ type: 'heartbeat', ...common });
  if (oneIn(6)) return asMessage({ type: 'search', ...common, term: oneOf(PRODUCTS), results: wholeBetween(0, 40) });
  const path = `/shop/${oneOf(PRODUCTS).replace(' ', '-')}`;
  return asMessage({ type: 'view', ...common, path, load_ms: oneIn(5000) ? 'slow' : Math.round(skewed(240, 0.3)) });
}

/** Vans report over a mobile network: most within a second or two, and a few long after leaving a tunnel. */
function reading(nowMs: number, delayMs = skewed(900, 0.7)): Message {
  const van = `van-${String(wholeBetween(1, VANS)).padStart(2, '0')}`;
  const speed = Math.round(between(0, 700)) / 10;
  return {
    key: van,
    ...asMessage({ van, ts: Math.round(nowMs - delayMs), speed_kmh: speed, battery: wholeBetween(20, 100) }),
  };
}

const review = (id: number, nowMs: number): Message =>
  asMessage({
    id,
    written_at: new Date(nowMs - between(0, DAY_MS)).toISOString(),
    product: oneOf(PRODUCTS),
    stars: oneOf([2, 3, 4, 4, 5, 5]),
    author: { country: oneOf(MARKETS).country, verified: !oneIn(5) },
  });

const ARCHIVE: Stream = {
  topic: 'order-archive',
  partitions: 1,
  backlog: (nowMs) => pastOrders(nowMs).map(asMessage),
  live: () => [],
};

export const CHECKOUT: Stream = {
  topic: 'orders',
  partitions: 2,
  backlog: (nowMs) => oddOrders(nowMs).map(asMessage),
  live: (fromMs, toMs) => ordersBetween(fromMs, toMs).map(asMessage),
};

export const STREAMS: Stream[] = [
  ARCHIVE,
  CHECKOUT,
  // No connection reads this one, so that there is a topic to try "New connection" on.
  {
    topic: 'reviews',
    partitions: 1,
    backlog: (nowMs) => times(200, (index) => review(index + 1, nowMs)),
    live: () => [],
  },
  {
    topic: 'customers',
    partitions: 2,
    backlog: (nowMs) => times(CUSTOMERS, (index) => customer(index + 1, nowMs)),
    live: (fromMs, toMs) => times(countAt(2, fromMs, toMs), () => customer(wholeBetween(1, 2 * CUSTOMERS), toMs)),
  },
  {
    topic: 'website',
    partitions: 2,
    backlog: (nowMs) => [...times(500, () => visit(nowMs)), { value: '{"type": "view", "path": "/shop/ket' }],
    live: (fromMs, toMs) => times(countAt(80, fromMs, toMs), () => visit(toMs)),
  },
  {
    topic: 'vans',
    partitions: 1,
    // Three are from a van whose clock is ten minutes fast.
    backlog: (nowMs) => [...times(1000, () => reading(nowMs)), ...times(3, () => reading(nowMs, -600_000))],
    live: (fromMs, toMs) => times(countAt(25, fromMs, toMs), () => reading(toMs)),
  },
];
