import { z } from 'zod';
import * as types from './types';

type Options = typeof types[keyof typeof types]['options'];

/** Plain JSON, so that a blob or a dead letter can keep the format that it was read with. */
export type FormatSpec = z.output<Options>;

export const FORMAT_TYPES = new Map(Object.values(types).map((format) => [format.options.shape.type.value, format]));

const details = z.discriminatedUnion(
  'type',
  [...FORMAT_TYPES.values()].map(({ options }) => options) as [Options, Options, ...Options[]],
);

/** A connection's `format`: a name, or a `type` with its options. */
export const formatSchema = z
  .union([
    z.enum([...FORMAT_TYPES.keys()] as [string, ...string[]]).transform((type): FormatSpec => details.parse({ type })),
    details,
  ])
  // Assuming a header would silently take the first row of each message for one.
  .refine(
    (format) => format.type !== 'csv' || format.header || format.columns !== undefined,
    'Expected `{ type: csv, header: true }`, or `columns` to name the cells of messages without a header',
  );
