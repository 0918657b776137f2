import { count, listOf, parsed, strict } from '@weir/config';
import { formatSchema, FormatSpec } from '@weir/formats';
import { z } from 'zod';
import { name } from './common';
import { eventTimeSchema, EventTimeSpec } from './event-time';
import { conditionSchema, ConditionSpec, routingSchema, RoutingSpec } from './routing';

/** A pattern is anchored: it matches whole names. */
export type TopicsSpec = { kind: 'list'; names: string[] } | { kind: 'pattern'; pattern: RegExp };

export type StartSpec =
  | { kind: 'earliest' | 'latest' }
  | { kind: 'time'; timeMs: number }
  | { kind: 'offsets'; offsets: { topic?: string; partition: number; offset: number }[] }
  | { kind: 'group'; group: string };

export type Envelope = 'debezium' | 'connect';

export interface ConnectionSpec {
  name: string;
  /** One of the settings' `clusters`; undefined is the default cluster. */
  cluster?: string;
  topics: TopicsSpec;
  routing: RoutingSpec;
  /** An event must pass them all, or is skipped. */
  where: ConditionSpec[];
  format: FormatSpec;
  envelope?: Envelope;
  start: StartSpec;
  /** Undefined follows `DEFAULT_EVENT_TIME`. */
  eventTime?: EventTimeSpec;
  /** The topic carries notices of files, which hold the events. */
  notices?: { store: string; prefix: string; suffix: string };
}

const topicName = parsed('a topic name of letters, digits, dots, dashes and underscores', (text) =>
  /^[\w.-]{1,249}$/.test(text) ? text : undefined,
);

const pattern = parsed('a regular expression such as shop\\..*', (text) => {
  try {
    return new RegExp(`^(?:${new RegExp(text).source})$`);
  } catch {
    return undefined;
  }
});

const topics = z.union([
  listOf(topicName)
    .refine((names) => names.length > 0, 'Expected at least one topic')
    .transform((names): TopicsSpec => ({ kind: 'list', names: [...new Set(names)] })),
  strict({ pattern: pattern.describe('Matches whole topic names, also of topics created later.') }).transform(
    (topic): TopicsSpec => ({ kind: 'pattern', ...topic }),
  ),
]);

const instant = parsed('a date, or a time with its zone, such as 2022-06-01T09:00:00Z', (text) => {
  const [, date] = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/.exec(text) ?? [];
  // Date.parse rolls 30 February over into March.
  return date && new Date(date).toJSON()?.startsWith(date) && !isNaN(Date.parse(text)) ? Date.parse(text) : undefined;
});

const byPartition = z
  .record(z.string().regex(/^\d+$/, 'Expected a partition number'), count(0, Number.MAX_SAFE_INTEGER))
  .transform((offsets) => Object.entries(offsets).map(([partition, offset]) => ({ partition: +partition, offset })));

const byTopic = z
  .record(byPartition)
  .transform((all) => Object.entries(all).flatMap(([topic, offsets]) => offsets.map((each) => ({ topic, ...each }))));

export const startSchema = z.union([
  z.enum(['earliest', 'latest']).transform((kind): StartSpec => ({ kind })),
  strict({ time: instant.describe('Starts at the first record stamped at or after this time.') }).transform(
    ({ time }): StartSpec => ({ kind: 'time', timeMs: time }),
  ),
  strict({
    offsets: z
      .union([byPartition, byTopic])
      .describe('The first offset to read: `{ 0: 1500 }` or `{ TOPIC: { 0: 1500 } }`.'),
  }).transform(({ offsets }): StartSpec => ({ kind: 'offsets', offsets })),
  strict({ group: name.describe('Takes over from this consumer group, which must have stopped.') }).transform(
    ({ group }): StartSpec => ({ kind: 'group', group }),
  ),
]);

export const connectionSchema = strict({
  topic: topics.describe('A topic, a list of topics or `{ pattern: ... }`.'),
  cluster: name
    .optional()
    .describe('One of the `clusters` in the settings. By default, the one in WEIR_KAFKA_BROKERS.'),
  table: routingSchema.describe('A table listed under `tables`, or routes to several.'),
  where: listOf(conditionSchema)
    .default([])
    .describe('Conditions that an event must all pass. Others count as skipped.'),
  format: formatSchema.default('json').describe('How a message holds events.'),
  envelope: z.enum(['debezium', 'connect']).optional().describe("Unwraps Debezium's changes or Kafka Connect's JSON."),
  start: startSchema.default('earliest').describe('Where to begin. It applies once; later, use `weir seek`.'),
  eventTime: eventTimeSchema.optional().describe('Where an event has its time, and what to do when that is off.'),
  notices: strict({
    store: name.describe('One of the `stores` in the settings. Files are read from nowhere else.'),
    prefix: z.string().default('').describe('Loads only files whose path in the store starts so.'),
    suffix: z.string().default('').describe('Loads only files whose path ends so.'),
  })
    .optional()
    .describe('The topic carries S3 or Event Grid notices, and the events are in the files that they name.'),
})
  .refine(
    ({ notices, table, where, eventTime }) => !notices || (table.kind === 'table' && where.length === 0 && !eventTime),
    'Files from `notices` go whole to one table, with no routes, `where` or `eventTime`. Choose them by `prefix` and `suffix`',
  )
  .transform(({ topic, table, ...rest }): Omit<ConnectionSpec, 'name'> => ({ ...rest, topics: topic, routing: table }));
