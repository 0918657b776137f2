import { strict } from '@weir/config';
import { Kind } from '@weir/fields';
import { z } from 'zod';
import type { Codec } from '../codec';
import { gzip } from '../options';
import { readAs } from '../plain';

export const options = strict({ type: z.literal('text'), gzip });

const codec: Codec = { read: readAs(Kind.Untyped) };

export const open = (): Codec => codec;
