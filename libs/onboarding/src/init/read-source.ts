import { Envelope, formatSchema } from '@weir/catalog';
import { WeirError } from '@weir/errors';
import { Registries, RegistryClient } from '@weir/formats';
import { readRun } from '@weir/records';
import type { Settings } from '@weir/settings';
import type { Sample } from '../sample';
import { detectFormat, GuessedFormat } from './detect-format';
import { inferType } from './infer-type';
import { FieldProfile, Survey, survey } from './survey';

/** How a topic is to be read, and what its events then hold. */
export interface Reading {
  format: GuessedFormat;
  envelope?: Envelope;
  /** The cells of a CSV header that is a message of its own. */
  headerRow?: string[];
  survey: Survey;
}

const MESSAGES_TO_DETECT = 200;
const FORMAT_OF_SCHEMA: Record<string, string> = { AVRO: 'avro', PROTOBUF: 'protobuf', JSON: 'json-schema' };
export const NULL_MARKERS = ['NA', 'N/A', 'n/a', 'NULL', 'null', '\\N', '#N/A'];

export async function readSource(samples: Sample[], settings: Pick<Settings, 'registries'>): Promise<Reading> {
  const { headerRow, ...guess } = detectFormat(await firstMessages(samples));
  const registries: Registries = settings.registries;
  const look = (format: GuessedFormat, envelope?: Envelope): Promise<Survey> =>
    survey({ samples, format: formatSchema.parse(format), envelope, registries });

  const { format, bare } =
    guess.type === 'registry'
      ? await findInRegistries(guess, registries, look)
      : { format: guess, bare: await look(guess) };
  if (format.type === 'csv') {
    const header = headerRow ? (format.columns as string[]) : undefined;
    header?.forEach((name) => bare.fields.find(({ path }) => path[0] === name)?.texts.delete(name));
    const nulls = takeNullMarkers(bare.fields);
    return {
      format: { ...format, ...(nulls.length > 0 && { nulls: ['', ...nulls] }) },
      headerRow: header,
      survey: bare,
    };
  }
  const envelope = detectEnvelope(bare.fields);
  return { format, envelope, survey: envelope ? await look(format, envelope) : bare };
}

/** The first of each partition, where a header would be. */
async function firstMessages(samples: Sample[]): Promise<Buffer[]> {
  const messages: Buffer[] = [];
  for (const { run } of samples) {
    const full = messages.length + Math.ceil(MESSAGES_TO_DETECT / samples.length);
    for await (const record of readRun(run)) {
      while (messages.length < full && record.next()) {
        const value = record.value();
        if (value?.length) messages.push(value);
      }
    }
  }
  return messages;
}

/** Avro, Protobuf and JSON Schema look alike on the wire, and each registry counts its ids from 1. So each is asked and tried. */
async function findInRegistries(
  guess: GuessedFormat,
  registries: Registries,
  look: (format: GuessedFormat) => Promise<Survey>,
): Promise<{ format: GuessedFormat; bare: Survey }> {
  const { schemaId, ...options } = guess;
  const reasons: string[] = [];
  for (const [registry, settings] of registries) {
    try {
      const type =
        FORMAT_OF_SCHEMA[(await new RegistryClient(registry, settings).schemaById(Number(schemaId)))?.type ?? ''];
      const format = { ...options, type, registry };
      const bare = type ? await look(format) : undefined;
      if (bare && bare.events > bare.unreadable) return { format, bare };
      reasons.push(bare?.firstFault ?? `${registry} has no such schema.`);
    } catch (error) {
      if (!(error instanceof WeirError)) throw error;
      reasons.push(error.message);
    }
  }
  const reason = reasons.join(' ') || 'The settings name no registry.';
  throw new WeirError('settings_invalid', `The messages refer to schema ${schemaId} of a registry. ${reason}`, {
    cure: 'Add `registries: { main: { url: URL } }` to the file that WEIR_SETTINGS names, with the registry of these producers.',
  });
}

/** Finds the words that mean NULL in CSV, and takes them out of the fields' values. */
export function takeNullMarkers(fields: FieldProfile[]): string[] {
  const nulls = NULL_MARKERS.filter((marker) => meansNull(marker, fields));
  for (const field of fields)
    for (const marker of nulls) field.sometimesMissing = field.texts.delete(marker) || field.sometimesMissing;
  return nulls;
}

/** `NA` is also Namibia. A marker means null only if it stands among numbers or times, and never among such codes. */
function meansNull(marker: string, fields: FieldProfile[]): boolean {
  const others = fields
    .filter(({ texts }) => texts.has(marker))
    .map((field) => ({ ...field, texts: new Set([...field.texts].filter((text) => !NULL_MARKERS.includes(text))) }))
    .filter(({ texts }) => texts.size > 0);
  const isAlike = (text: string): boolean =>
    text.length === marker.length && text === text.toUpperCase() && /\p{L}/u.test(text);
  return (
    others.some((field) => inferType(field).type !== 'text') && !others.some(({ texts }) => [...texts].some(isAlike))
  );
}

function detectEnvelope(fields: FieldProfile[]): Envelope | undefined {
  const has = (...prefix: string[]): boolean =>
    fields.some(({ path }) => prefix.every((step, index) => path[index] === step));
  const isChange = (...within: string[]): boolean =>
    has(...within, 'op') && has(...within, 'after') && (has(...within, 'before') || has(...within, 'source'));
  if (isChange() || isChange('payload')) return 'debezium';
  return has('schema', 'type') && has('payload') ? 'connect' : undefined;
}
