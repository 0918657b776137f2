import { parsed, readable } from '@weir/config';
import { parsePath } from '@weir/fields';
import type { FileOptions } from '@weir/files';
import type { Spelling } from '@weir/rows';
import { z } from 'zod';

export type ReadOptions = Omit<FileOptions, 'fields' | 'needsKnownField'> & Spelling;

const names = z.string().transform((text) => text.split(',').map((name) => name.trim()));

/** The options as a command line or a query spells them. */
export const readOptionsSchema = {
  each: readable(parsePath)
    .refine((path) => !/\[\d+]/.test(path), 'Expected a path of names, such as $.records')
    .optional(),
  delimiter: parsed('one character such as ; or the word tab', (text) =>
    text === 'tab' || text === '\\t' ? '\t' : /^[\t -!#-~]$/.test(text) ? text : undefined,
  ).optional(),
  columns: names.optional(),
  nulls: names.transform((words) => ['', ...words]).optional(),
  decimal: z.enum(['.', ',']).optional(),
  dates: z.enum(['dmy', 'mdy']).optional(),
};
