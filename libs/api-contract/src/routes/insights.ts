import { z } from 'zod';
import { instant, limit, name, quotation, stage, time } from '../common';
import { Measure, MEASURES } from '../measures';
import { defineRoutes } from '../route';

const scope = z.object({
  from: instant.optional().describe('By default an hour before `to`, and at most 400 days before it.'),
  to: instant.optional().describe('By default now.'),
  schema: name.optional(),
  table: name.optional(),
  connection: name.optional().describe('Only for measures that are kept by connection.'),
});

const measured = scope.extend({
  measures: z
    .array(z.enum(Object.keys(MEASURES) as [Measure, ...Measure[]]))
    .min(1)
    .max(24),
  by: z.enum(['schema', 'table', 'connection']).optional(),
});

const covered = {
  fromMs: z.number().describe('The range that was used: the one asked for, widened to whole steps.'),
  toMs: z.number(),
};

const groupName = z.string().describe('Empty without `by`, and for events that were routed to no table.');
const figure = z.number().nullable();
const figures = z.record(figure).describe('By measure. Null where nothing was measured.');
const tolerance = z.number().nullable().describe('Null is off.');

const delays = z.object({
  counts: z.array(z.number()).describe('Events for each of `boundsMs`, and then those beyond the last.'),
  coveringMs: z.number().nullable().describe('The least bound that covers 99.9% of them. Null if none does.'),
});

export const insightRoutes = defineRoutes({
  series: {
    method: 'GET',
    path: '/api/insights/series',
    role: 'viewer',
    summary: 'Measures over time, at a step that suits the range',
    query: measured.extend({ limit: limit(8, 20).describe('With `by`: how many groups, by the first measure.') }),
    response: z.object({
      ...covered,
      stepMs: z.number(),
      timesMs: z.array(z.number()).describe('The start of each step. The last may still be under way.'),
      groups: z.array(z.object({ name: groupName, values: z.record(z.array(figure)).describe('By measure.') })),
      omittedGroups: z.number(),
    }),
  },
  breakdown: {
    method: 'GET',
    path: '/api/insights/breakdown',
    role: 'viewer',
    summary: 'Measures over a whole range: in total, and for each schema, table or connection',
    query: measured,
    response: z.object({
      ...covered,
      total: figures,
      groups: z.array(z.object({ name: groupName, values: figures })).describe('Greatest first, by the first measure.'),
    }),
  },
  failures: {
    method: 'GET',
    path: '/api/insights/failures',
    role: 'viewer',
    summary: 'Failures by table and code: dead letters that still wait, and attempts that failed',
    query: scope.extend({ kind: z.enum(['permanent', 'transient']).optional(), limit: limit(200, 1000) }),
    response: z.object({
      ...covered,
      groups: z.array(
        z.object({
          kind: z.enum(['permanent', 'transient']),
          stage,
          table: z.string().nullable(),
          connection: z.string().nullable(),
          code: z.string(),
          count: z.number().describe('Events if permanent, else attempts.'),
          firstAt: time,
          lastAt: time,
          sample: quotation,
          cause: z.string(),
          cure: z.string(),
        }),
      ),
      omittedGroups: z.number(),
    }),
  },
  eventTime: {
    method: 'GET',
    path: '/api/insights/event-time',
    role: 'viewer',
    summary: 'How late and how disordered events were, with the policies in force',
    query: scope,
    response: z.object({
      ...covered,
      boundsMs: z.array(z.number()).describe('The inclusive upper bound of each bucket.'),
      lateness: delays.describe('How far events trailed their arrival, which `late` limits.'),
      disorder: delays.describe('How far events trailed the newest before them, which `outOfOrder` limits.'),
      policies: z.array(
        z.object({
          connection: z.string(),
          tables: z.array(z.string()),
          configured: z.boolean().describe('False if it has no `eventTime`, and follows the defaults.'),
          from: z.array(z.string()).optional(),
          earlyMs: tolerance,
          lateMs: tolerance,
          outOfOrderMs: tolerance,
          action: z.enum(['keep', 'adjust', 'drop']),
          over: z.string().optional(),
        }),
      ),
    }),
  },
});
