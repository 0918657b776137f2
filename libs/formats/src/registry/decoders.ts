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
export const MAX_UNREAD_EVENTS = 100;
/** Registries count their ids up from 1 or 100,001, so a larger one is most likely stray bytes. */
const MAX_LIKELY_ID = 2 ** 24;
const MAX_COUNTED_IDS = 10_000;

const unknown = (message: string): Fault => ({ code: 'schema_unknown', message });

/** The decoders of one registry's schemas. An id's schema never changes, so each is fetched once. */
export class Decoders {
  private readonly known = new Map<number, Decoder>();
  private readonly missingUntilMs = new Map<number, number>();
  /** The ids whose schemas have read an event, and so are the producer's. */
  private readonly proven = new Set<number>();
  private readonly dropsById = new Map<number, number>();

  constructor(private readonly client: RegistryClient, private readonly lostIds: number[] = []) {}

  get(id: number): Decoder | undefined {
    return this.known.get(id);
  }

  noteRead(id: number): void {
    this.proven.add(id);
  }

  /**
   * A wrong registry lacks the producer's id, or has another schema under it. So events that name a schema which has
   * never read one are dropped only while they are few, and only if the registry has served their source otherwise.
   */
  allowDrops(id: number, events: number, { othersWereRead }: { othersWereRead: boolean }): void {
    if (id <= 0 || this.proven.has(id) || this.lostIds.includes(id)) return;
    const drops = (this.dropsById.get(id) ?? 0) + events;
    if (drops >= MAX_UNREAD_EVENTS || (!othersWereRead && id <= MAX_LIKELY_ID)) {
      const what = this.known.has(id)
        ? `has a schema with the id ${id} that reads none of the events`
        : `has no schema with the id ${id}, for the events`;
      const extent = othersWereRead ? `They are ${MAX_UNREAD_EVENTS} or more` : 'No other event could be read either';
      throw new WeirError('schema_missing', `Registry ${this.client.name} ${what} that name it. ${extent}.`);
    }
    if (this.dropsById.size >= MAX_COUNTED_IDS) this.dropsById.clear();
    this.dropsById.set(id, drops);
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

/** A schema that cannot be compiled reads no event, like one that is missing. */
async function compile(id: number, schema: RegisteredSchema): Promise<Decoder> {
  try {
    if (!(schema.type in COMPILERS)) throw new Error(`its type is ${schema.type}`);
    return await COMPILERS[schema.type](schema);
  } catch (error) {
    const fault = unknown(`The schema with the id ${id} cannot be read: ${(error as Error).message}.`);
    return () => fault;
  }
}
