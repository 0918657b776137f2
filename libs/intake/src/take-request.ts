import { createHash, randomUUID } from 'crypto';
import type { TableSpec } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { checkFields, Chunk, inMemory, OpenFile, openFile } from '@weir/files';
import type { Intake } from './intake';
import { findLoad, HTTP_CONNECTION, Load, LoadKey, lockLoad } from './loads';
import type { ReadOptions } from './read-options';
import { examine } from './survey';
import { describeTarget } from './target';

export interface EventsRequest {
  table: TableSpec;
  body: Buffer;
  options: ReadOptions;
  idempotencyKey?: string;
  /** Lands without waiting for the batch to fill. */
  flush: boolean;
}

export interface Receipt {
  id: string;
  events: number;
  /** An earlier request with the same key brought these events, and this one added nothing. */
  repeated: boolean;
}

const MAX_EVENTS = 1_000_000;
const ARRAY_OF_OBJECTS = /:\s*\[\s*{/;
const WRAPPER_HEAD_BYTES = 4096;

/** Puts all of a request's events in flight in one durable transaction, or none. */
export async function takeRequest(intake: Intake, request: EventsRequest): Promise<Receipt> {
  const { table, idempotencyKey, flush } = request;
  const place = { table: table.name, connection: HTTP_CONNECTION };
  const key = idempotencyKey === undefined ? undefined : { ...place, key: idempotencyKey, version: digestOf(request) };
  const cap = await intake.blockage(place);
  if (cap) {
    // A repeat adds nothing, and its sender must learn that the events are safe.
    const earlier = key && (await findLoad(intake.database, key));
    if (key && earlier) return repeatOf(earlier, key);
    throw cap;
  }
  const file = await open(intake, request);
  const chunks: Chunk[] = [];
  let events = 0;
  for await (const chunk of file.chunks) {
    if ((events += chunk.events) > MAX_EVENTS) {
      throw new WeirError('request_too_large', `A request may hold ${MAX_EVENTS.toLocaleString('en')} events`);
    }
    chunks.push(chunk);
  }
  // A lone event may be a wrapper. Only such a one is worth a look at the table.
  if (
    events === 1 &&
    file.format.type === 'json' &&
    ARRAY_OF_OBJECTS.test(request.body.toString('latin1', 0, WRAPPER_HEAD_BYTES))
  ) {
    const { fields = [], needsKnownField } = (await describeTarget(intake.database, table)).header;
    if (needsKnownField) await checkFields(chunks[0], fields);
  }
  return intake.commit({ ...place, flush }, async (session, stage) => {
    const load = key && (await lockLoad(session, key, { events }));
    if (key && load && !load.isNew) return repeatOf(load, key);
    // Blobs land in the order of their ids, and two requests must not interleave theirs.
    if (table.key.length > 0)
      await session.query(`select pg_advisory_xact_lock(hashtext('weir.intake'), hashtext($1))`, [table.name]);
    const id = load?.id ?? randomUUID();
    await stage({ format: file.format, load: id }, chunks);
    return { id, events, repeated: false };
  });
}

/** Programs write JSON, so only CSV is examined for its header and spelling. */
async function open(intake: Intake, { table, body, options }: EventsRequest): Promise<OpenFile> {
  const bytes = inMemory('', body);
  const target = options.type === 'csv' ? await describeTarget(intake.database, table) : undefined;
  const read = (): Promise<OpenFile> => openFile(bytes, { ...options, ...target?.header });
  const { decimal, dates } = target ? await examine(target, await read(), options) : options;
  const file = await read();
  return { ...file, format: { ...file.format, decimal, dates } };
}

function digestOf({ body, options }: EventsRequest): string {
  return createHash('sha256').update(JSON.stringify(options)).update(body).digest('hex');
}

function repeatOf({ id, events, version }: Load, key: LoadKey): Receipt {
  if (version === key.version) return { id, events, repeated: true };
  throw new WeirError(
    'idempotency_key_reused',
    `The Idempotency-Key ${JSON.stringify(key.key)} was used for another request`,
  );
}
