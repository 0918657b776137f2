import { strict } from '@weir/config';
import { z } from 'zod';
import { each, gzip, registry } from '../options';

export const options = strict({ type: z.literal('protobuf'), gzip, each, registry });

export { registryCodec as open } from '../registry/codec';
