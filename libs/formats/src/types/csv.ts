import { strict } from '@weir/config';
import type { FieldTable } from '@weir/fields';
import { z } from 'zod';
import type { Codec } from '../codec';
import { RowReader } from '../csv/row-reader';
import { RowSplitter } from '../csv/row-splitter';
import { memoize } from '../memoize';
import { gzip, name, spelling } from '../options';

const character = z.string().regex(/^(?![\r\n])\p{ASCII}$/u, 'Expected one ASCII character, such as ; or "\\t"');

export const options = strict({
  type: z.literal('csv'),
  delimiter: character.default(',').describe('Separates the values.'),
  ...spelling,
  gzip,
  header: z.boolean().default(false).describe("Each message's first line names the fields."),
  columns: z.array(name).optional().describe('The names of the fields, in order, when there is no header.'),
  quote: character.default('"').describe('Encloses a value that holds the delimiter or a line break.'),
  padded: z.boolean().optional().describe('Spaces after a delimiter are no part of the value.'),
  nulls: z.array(z.string()).default(['']).describe('Unquoted values that mean NULL.'),
});

export type CsvSpec = z.output<typeof options>;

/** RFC 4180 with any delimiter and quote. Lines end in LF or CRLF. */
export function open(spec: CsvSpec): Codec {
  const readerFor = memoize((table: FieldTable) => new RowReader(spec, table));
  return {
    read: (table, row) => readerFor(table).read(row),
    splitter: () => new RowSplitter(spec, { singleRow: false }),
    payloadSplitter: () => new RowSplitter(spec, { singleRow: true }),
  };
}
