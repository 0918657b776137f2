import type { RecordCursor } from '@weir/records';
import type { Codec } from './codec';
import { eachOf } from './each';
import { EventCursor } from './event-cursor';
import type { Registries } from './registry/codec';
import { FORMAT_TYPES, FormatSpec } from './spec';

export interface Format extends Pick<Codec, 'allowDrops'> {
  /** If so, events can be counted from batch headers alone. */
  oneEventPerRecord: boolean;
  /**
   * Waits for any schemas that the records name, and throws a `retry` fault if the registry cannot answer.
   * `split` says that each record already holds exactly one event's `payload()`.
   */
  events(records: RecordCursor, options: { split: boolean }): Promise<EventCursor>;
}

export function openFormat(spec: FormatSpec, registries: Registries = new Map()): Format {
  const { open } = FORMAT_TYPES.get(spec.type) as { open(spec: FormatSpec, registries: Registries): Codec };
  const whole = open(spec, registries);
  const codec = 'each' in spec && spec.each ? eachOf(whole, spec.each) : whole;
  const oneEventPerRecord = codec.splitter === undefined;
  return {
    oneEventPerRecord,
    allowDrops: codec.allowDrops,
    async events(records, { split }) {
      const splitter = split ? codec.payloadSplitter?.() : codec.splitter?.();
      // Events that were cut out of a message were unpacked first.
      const cursor = new EventCursor(records, codec, splitter, spec.gzip && (oneEventPerRecord || !split));
      await cursor.prepare();
      return cursor;
    },
  };
}

const WHOLE_MESSAGE_FAULTS = ['events_not_found', 'invalid_gzip', 'schema_unknown', 'invalid_avro', 'invalid_protobuf'];

/**
 * Whether a dead letter holds a message that has yet to be split, and not one event's payload. Reading it with
 * `split: true` would take the wrapper of some events for an event.
 */
export const holdsWholeMessage = (code: string): boolean => WHOLE_MESSAGE_FAULTS.includes(code);
