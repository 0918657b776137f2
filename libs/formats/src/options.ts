import { readable } from '@weir/config';
import { parsePath } from '@weir/fields';
import { z } from 'zod';

export const gzip = z
  .boolean()
  .default(false)
  .describe('Each message is gzip-compressed by its producer, apart from Kafka.');

export const each = readable(parsePath)
  .optional()
  .describe('An array whose items are the events: `$.records`, or `$` for a bare array.');

export const name = z.string().min(1, 'Expected a name');

export const registry = name.optional().describe('A registry in the settings. Optional when they have only one.');

export const spelling = {
  decimal: z
    .enum(['.', ','])
    .optional()
    .describe('The decimal mark of numbers in text, whose thousands may then be separated.'),
  dates: z.enum(['dmy', 'mdy']).optional().describe('The order of day and month in dates such as 01/02/2022.'),
};
