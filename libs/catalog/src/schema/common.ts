import { duration, readable, zone } from '@weir/config';
import { parseSource } from '@weir/fields';
import { z } from 'zod';

/** PostgreSQL silently cuts longer names, which could make two of them one. */
export const MAX_NAME_BYTES = 63;

export const SYSTEM_COLUMNS = ['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'];

/** How a field is read as a time. */
export interface TimeReading {
  unit?: TimeUnit;
  format?: string;
  zone: string;
}

const timeUnit = z.enum(['s', 'ms', 'us', 'ns']);
export type TimeUnit = z.output<typeof timeUnit>;

export const timeReading = {
  unit: timeUnit.optional().describe('Reads a number as a time since 1970, in this unit.'),
  format: z.string().optional().describe('Reads text that is not ISO 8601, in Luxon tokens: `dd/MM/yyyy HH:mm`.'),
  zone: zone.default('UTC').describe('The zone of a time that states none.'),
};

/** Where a value comes from: a path into the event, or something that Kafka or Weir knows of it. */
export const source = readable(parseSource);

export const constant = z.union([z.string(), z.number(), z.boolean()]);
export type Constant = z.output<typeof constant>;

export const name = z.string().min(1, 'Expected a name');

export const positiveDuration = duration.refine((ms) => ms > 0, 'Expected a duration above zero');

/** Lets `orders:` with nothing after it mean `orders: {}`. */
export function orEmpty<Schema extends z.ZodTypeAny>(schema: Schema): z.ZodEffects<Schema> {
  return z.preprocess((value) => value ?? {}, schema);
}
