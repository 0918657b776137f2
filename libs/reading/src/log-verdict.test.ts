import { cutRun, RunWriter } from '@weir/records';
import { recordBatch } from '../../../tests/support/record-batches';
import { followBacklog } from './backlog';
import { lastBatchDiffers, lastBatchOf } from './last-batch';
import { judgeLog, tombstonesAtRisk } from './log-verdict';
import { startOf } from './start';

const position = {
  connection: 'c',
  topic: 't',
  partition: 0,
  revision: 1,
  nextOffset: 500,
  clusterId: 'one',
  topicId: 'a',
  leaderEpoch: 3,
};
const log = { clusterId: 'one', topicId: 'a', leaderEpoch: 3, startOffset: 0, endOffset: 900, pastEnd: false };

it.each([
  ['another cluster', { clusterId: 'two' }, 'cluster_changed', 0],
  ['a new topic that has grown past the position', { topicId: 'b', startOffset: 7 }, 'topic_recreated', 7],
  [
    'a shorter log with no election and no topic id',
    { topicId: null, leaderEpoch: 0, endOffset: 20, pastEnd: true },
    'topic_recreated',
    0,
  ],
  [
    'an election that cut the log, which then grew again',
    { leaderEpoch: 4, epochEndOffset: 450 },
    'topic_truncated',
    450,
  ],
  ['a position past the end', { leaderEpoch: 4, endOffset: 480, pastEnd: true }, 'topic_truncated', 480],
  ['retention past the position', { startOffset: 501 }, 'topic_expired', 501],
])('halts for %s', (_, facts, code, resumeOffset) => {
  expect(judgeLog(position, { ...log, ...facts })).toMatchObject({ fault: { code }, resumeOffset });
});

it.each([
  ['a clean election', { leaderEpoch: 4, epochEndOffset: 500 }],
  ['retention up to the position', { startOffset: 500 }],
  ['a high watermark that lags after an election', { endOffset: 490 }],
])('goes on after %s', (_, facts) => {
  expect(judgeLog(position, { ...log, ...facts })).toBeUndefined();
});

it('fears for tombstones only past their retention', () => {
  expect(tombstonesAtRisk(position, 60_000, 60_000)).toBeUndefined();
  expect(tombstonesAtRisk(position, 60_001, 60_000)).toMatchObject({
    fault: { code: 'tombstones_expired' },
    resumeOffset: 500,
  });
});

describe('a backlog', () => {
  const HOUR = 3_600_000;
  /** Fetches once a minute. Returns the age of the backlog after each. */
  function ages(minutes, offsetsAt) {
    let backlog = { sinceMs: 0, ends: [] };
    return Array.from({ length: minutes }, (_, minute) => {
      backlog = followBacklog(backlog, { atMs: minute * 60_000, ...offsetsAt(minute) });
      expect(backlog.ends.length).toBeLessThan(70);
      return minute * 60_000 - backlog.sinceMs;
    });
  }

  it('is as old as the first load has run, however old the records are', () => {
    expect(ages(601, (minute) => ({ toOffset: minute, endOffset: 1e9 + minute })).at(-1)).toBe(10 * HOUR);
  });

  it('is as old as a steady lag, and at most a seventh more', () => {
    const steady = ages(3_000, (minute) => ({ toOffset: minute, endOffset: minute + 600 })).slice(600);
    expect(Math.min(...steady)).toBeGreaterThanOrEqual(10 * HOUR);
    expect(Math.max(...steady)).toBeLessThan((10 * HOUR * 8) / 7);
  });

  it('ends at the end of the log', () => {
    expect(followBacklog({ sinceMs: 0, ends: [] }, { atMs: HOUR, toOffset: 9, endOffset: 9 })).toBeNull();
  });
});

it.each([
  ['appeared under the pattern', 'shop.new', { kind: 'earliest' }],
  ['could not be opened at the time', 'shop.old', { kind: 'time', timeMs: 7 }],
  ['only a changed pattern matches', 'crm.old', { kind: 'latest' }],
])('starts a topic that %s', (_, topic, start) => {
  const applied = [{ pattern: '^(?:shop.*)$', topics: ['shop.old'], latest: true, appliedAtMs: 7 }];
  expect(startOf(topic, { kind: 'latest' }, applied)).toEqual(start);
});

it("tells another batch from the log cleaner's work", async () => {
  const runOf = async (values) => cutRun(await recordBatch(values), 0, []);
  const read = await runOf(['a', 'b']);
  const at = { nextOffset: 2, ...lastBatchOf(read, 2) };
  expect(lastBatchDiffers(read, at)).toBe(false);
  expect(lastBatchDiffers(await runOf(['c', 'd']), at)).toBe(true);

  const writer = new RunWriter();
  for (const offset of [0, 2]) writer.append({ offset, timestampMs: 0, value: 'a' });
  const thinned = writer.finish();
  expect(lastBatchDiffers(thinned, at)).toBe(false);
  expect(lastBatchOf(thinned, 2).lastChecksum).toBeNull();
  expect(lastBatchDiffers({ ...read, bytes: Buffer.alloc(0) }, at)).toBe(false);
});
