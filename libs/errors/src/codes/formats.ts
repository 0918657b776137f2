import { defineCodes } from '../code';

export const formatCodes = defineCodes({
  invalid_json: {
    recovery: 'drop',
    cause: 'An event is not valid JSON in UTF-8, or is nested more than 1,000 levels deep.',
    cure: "Correct the producer or the connection's `format`, then replay the dead letters.",
  },
  invalid_csv: {
    recovery: 'drop',
    cause: 'A CSV row has a stray quote or another number of cells than its header.',
    cure: "Check the format's `delimiter`, `quote` and `header`, then replay the dead letters.",
  },
  invalid_avro: {
    recovery: 'drop',
    cause: 'An event does not follow the Avro schema that it names.',
    cure: 'Check that the producer and the connection use the same registry, then replay the dead letters.',
  },
  invalid_protobuf: {
    recovery: 'drop',
    cause: 'An event does not follow the Protobuf schema that it names.',
    cure: 'Check that the producer and the connection use the same registry, then replay the dead letters.',
  },
  invalid_gzip: {
    recovery: 'drop',
    cause: 'A gzip payload is damaged, or unpacks to more than 64 MB.',
    cure: 'Correct the producer, or have it send smaller messages.',
  },
  events_not_found: {
    recovery: 'drop',
    cause: "A message has no array at the format's `each` path.",
    cure: 'Check `each` against a message of the topic.',
  },
  schema_unknown: {
    recovery: 'drop',
    cause: 'An event names no schema, or one that the registry does not hold or that is of another format.',
    cure: "Check the connection's `format` and registry against the producer's, then replay the dead letters.",
  },
  schema_missing: {
    recovery: 'retry',
    cause:
      'Events name a schema that the registry does not hold or that cannot read them, and they are many or the only ones. Their producer probably uses another registry.',
    cure: "Give the settings the producer's registry, or restore the schema, and reading resumes by itself. If the events are at fault, `weir resume TABLE --accept-refusals` drops those that wait to land. If the schema is gone for good, list its id under the registry's `lostIds`.",
  },
  registry_unavailable: {
    recovery: 'retry',
    cause: 'The schema registry cannot be reached, refuses the credentials or is not in the settings.',
    cure: "Check the registry's address and credentials in the settings. Nothing is dropped, and landing resumes by itself.",
  },
});
