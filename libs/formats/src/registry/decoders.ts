import { WeirError } from '@weir/errors';
import { Fault } from '@weir/fields';
import { readJson } from '@weir/json';
import { avroDecoder } from '../avro/decoder';
import { protobufDecoder } from '../protobuf/decoder';
import type { RegisteredSchema, RegistryClient } from './client';
import type { Decoder } from './decoder';

/** By the registry's `schemaType`. A JSON Schema is not validated: the columns decide what fits. */
const COMPILERS: Record<string, (schema: RegisteredSchema) => Promise<Decoder>> = {
  AVRO: async ({ text, references }) => avroDecoder(text, references),
  PROTOBUF: async ({ text, references }) => protobufDecoder(text, references),
  JSON: async () => readJson,
};

const MAX_PARALLEL_REQUESTS = 8;
/** An id that the registry lacks is asked for again after this long, in case it is being restored or replicated. */
const MISSING_FOR_MS = 5000;
/** Stray bytes can look like an id. This many events with the same one come from a producer whose schema is elsewhere. */
const MAX_EVENTS_OF_MISSING_ID = 100;
const MAX_COUNTED_IDS = 10_000;

const unknown = (message: string): Fault => ({ code: 'schema_unknown', message });

/** The decoders of one registry's schemas. An id's schema never changes, so each is fetched once. */
export class Decoders {
  private readonly known = new Map<number, Decoder>();
  private readonly missingUntilMs = new Map<number, number>();
  private readonly eventsByMissingId = new Map<number, number>();

  constructor(private readonly client: RegistryClient, private readonly lostIds: number[] = []) {}

  get(id: number): Decoder | undefined {
    return this.known.get(id);
  }

  /** Counts an event whose id the registry lacks, and throws once the set-up is the likelier cause. */
  countMissing(id: number): void {
    if (id <= 0 || this.lostIds.includes(id)) return;
    if (this.eventsByMissingId.size >= MAX_COUNTED_IDS) this.eventsByMissingId.clear();
    const events = (this.eventsByMissingId.get(id) ?? 0) + 1;
    this.eventsByMissingId.set(id, events);
    if (events < MAX_EVENTS_OF_MISSING_ID) return;
    const message = `Registry ${this.client.name} has no schema with the id ${id}, which ${MAX_EVENTS_OF_MISSING_ID} or more events name.`;
    throw new WeirError('schema_missing', message);
  }

  missing(id: number): Fault {
    return unknown(`Registry ${this.client.name} has no schema with the id ${id}.`);
  }

  async load(ids: Iterable<number>): Promise<void> {
    for (const [id, untilMs] of this.missingUntilMs) if (untilMs < Date.now()) this.missingUntilMs.delete(id);
    const needed = [...ids].filter((id) => id > 0 && !this.known.has(id) && !this.missingUntilMs.has(id));
    for (let at = 0; at < needed.length; at += MAX_PARALLEL_REQUESTS) {
      await Promise.all(needed.slice(at, at + MAX_PARALLEL_REQUESTS).map((id) => this.loadOne(id)));
    }
  }

  private async loadOne(id: number): Promise<void> {
    const schema = await this.client.schemaById(id);
    if (schema) this.known.set(id, await compile(id, schema));
    else this.missingUntilMs.set(id, Date.now() + MISSING_FOR_MS);
  }
}

/** Waiting would never cure a schema that cannot be read, so its events are dropped, and can be replayed. */
async function compile(id: number, schema: RegisteredSchema): Promise<Decoder> {
  try {
    if (!(schema.type in COMPILERS)) throw new Error(`its type is ${schema.type}`);
    return await COMPILERS[schema.type](schema);
  } catch (error) {
    const fault = unknown(`The schema with the id ${id} cannot be read: ${(error as Error).message}.`);
    return () => fault;
  }
}
