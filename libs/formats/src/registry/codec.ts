import { WeirError } from '@weir/errors';
import type { Fault } from '@weir/fields';
import type { RegistrySettings } from '@weir/settings';
import type { Codec, Piece, Read } from '../codec';
import { readPlainKey } from '../plain';
import { RegistryClient } from './client';
import { Decoders } from './decoders';

/** The `registries` of the settings. */
export type Registries = ReadonlyMap<string, RegistrySettings>;

/** A zero, then the schema's id in four bytes. */
const FRAME_BYTES = 5;

const NOT_FRAMED: Fault = {
  code: 'schema_unknown',
  message: "The message does not start with a zero byte and a schema id, as a registry's serializers write it.",
};

const decodersBySettings = new WeakMap<RegistrySettings, Decoders>();

/** Avro, Protobuf and JSON Schema. The registry says which of them an id is, so a key may differ from its value. */
export function registryCodec({ registry }: { registry?: string }, registries: Registries): Codec {
  const decoders = decodersOf(registry, registries);
  const read: Read = (table, piece) => {
    if (!isFramed(piece)) return NOT_FRAMED;
    const id = schemaId(piece);
    const decode = decoders.get(id);
    return decode ? decode(table, piece.bytes, piece.start + FRAME_BYTES, piece.end) : decoders.missing(id);
  };
  /** Of the last event that was read. Keys are no evidence: a plain binary one starts with a zero byte too. */
  let provenId: number | undefined;
  return {
    read(table, piece) {
      const fault = read(table, piece);
      if (fault) return isFramed(piece) ? { ...fault, schemaId: schemaId(piece) } : fault;
      if (schemaId(piece) !== provenId) decoders.noteRead((provenId = schemaId(piece)));
      return undefined;
    },
    allowDrops: (id, events) => decoders.allowDrops(id, events, { othersWereRead: provenId !== undefined }),
    readKey: (table, key) => (isFramed(key) ? read : readPlainKey)(table, key),
    prepare(visit) {
      const ids = new Set<number>();
      let latest = 0;
      visit((piece) => {
        if (isFramed(piece) && schemaId(piece) !== latest) ids.add((latest = schemaId(piece)));
      });
      return decoders.load(ids);
    },
  };
}

const isFramed = ({ bytes, start, end }: Piece): boolean => end - start >= FRAME_BYTES && bytes.buffer[start] === 0;
const schemaId = ({ bytes, start }: Piece): number => bytes.view.getInt32(start + 1);

function decodersOf(given: string | undefined, registries: Registries): Decoders {
  const name = given ?? (registries.size === 1 ? [...registries.keys()][0] : undefined);
  const settings = name === undefined ? undefined : registries.get(name);
  if (name === undefined || !settings) {
    const wanted = name ? `The settings have no registry ${name}` : 'The format must name its `registry`';
    throw new WeirError('registry_unavailable', `${wanted}; they list ${[...registries.keys()].join(', ') || 'none'}.`);
  }
  const decoders =
    decodersBySettings.get(settings) ?? new Decoders(new RegistryClient(name, settings), settings.lostIds);
  decodersBySettings.set(settings, decoders);
  return decoders;
}
