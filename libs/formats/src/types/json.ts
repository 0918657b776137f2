import { strict } from '@weir/config';
import { readJson } from '@weir/json';
import { z } from 'zod';
import type { Codec } from '../codec';
import { each, gzip, spelling } from '../options';

export const options = strict({ type: z.literal('json'), gzip, each, ...spelling });

export const jsonCodec: Codec = {
  read: (table, { bytes, start, end }) => readJson(table, bytes, start, end),
};

export const open = (): Codec => jsonCodec;
