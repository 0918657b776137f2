import { defineCodes } from '../code';

export const kafkaCodes = defineCodes({
  kafka_unreachable: {
    recovery: 'retry',
    cause: 'A broker is down or out of reach, did not answer in time, or closed the connection.',
    cure: 'Check WEIR_KAFKA_BROKERS, that the addresses the brokers advertise can be reached from here, and that the TLS and SASL settings match the listener.',
  },
  kafka_tls_failed: {
    recovery: 'retry',
    cause:
      "The TLS handshake failed: the broker's certificate is not trusted or is for another name, or it refused Weir's.",
    cure: "Give the authority that signed the broker's certificate in the Kafka settings, and a client certificate if the listener demands one.",
  },
  kafka_login_failed: {
    recovery: 'retry',
    cause: 'The broker turned down the SASL login, or no OAuth token could be had.',
    cure: 'Correct the mechanism and the credentials in the Kafka settings.',
  },
  kafka_access_denied: {
    recovery: 'retry',
    cause: "Weir's principal lacks an ACL on a topic or a consumer group.",
    cure: 'Grant it. docs/security.md lists the least ACLs.',
  },
  kafka_leader_unavailable: {
    recovery: 'retry',
    cause: 'A partition or a consumer group has no leader, or is moving to another broker.',
    cure: 'This passes within seconds of a restart or an election. If it lasts, bring back the brokers that hold the replicas.',
  },
  kafka_unsupported: {
    recovery: 'retry',
    cause: 'The broker does not offer a request that Weir needs.',
    cure: 'Use Kafka 2.8 or later.',
  },
  kafka_error: {
    recovery: 'retry',
    cause: 'A broker refused a request.',
    cure: "Correct what the broker's message names.",
  },
  topic_missing: {
    recovery: 'retry',
    cause: 'The topic or the partition does not exist. Weir never creates a source topic.',
    cure: "Create the topic, or correct the connection's `topic` and run `weir apply`.",
  },
  topic_recreated: {
    recovery: 'pause',
    cause: 'The topic was deleted and made again, so the stored position belongs to another log.',
    cure: '`weir resume` reads the new topic from its start, and `weir seek` from elsewhere.',
  },
  topic_truncated: {
    recovery: 'pause',
    cause:
      'The log lost records that Weir had read, as after an unclean leader election. Their offsets will be reused.',
    cure: '`weir resume` goes on from where the logs diverge, and `weir seek` from elsewhere. Rows from the lost records stay in the table.',
  },
  topic_expired: {
    recovery: 'pause',
    cause: 'Kafka deleted records before Weir had landed them.',
    cure: "Accept the gap with `weir resume`, which goes on from the earliest record left, and lengthen the topic's retention.",
  },
  cluster_changed: {
    recovery: 'pause',
    cause: 'The brokers belong to another cluster than the one that the stored positions were read from.',
    cure: 'Point the settings back at the first cluster. To move to the new one, choose positions with `weir seek`, or read it from its start with `weir resume`.',
  },
  tombstones_expired: {
    recovery: 'pause',
    cause:
      "A keyed table stood still, or lagged, for longer than its topic's delete.retention.ms, so compaction may have removed deletes.",
    cure: 'Empty the table and `weir seek` to the earliest offset, or accept with `weir resume` that deleted rows may remain.',
  },
  group_active: {
    recovery: 'retry',
    cause: 'The consumer group that `start` takes over from still has members, so its offsets still move.',
    cure: 'Stop those consumers. Weir starts once the group is empty.',
  },
  record_corrupt: {
    recovery: 'retry',
    cause: 'A record batch fails its checksum or is not laid out as its header says.',
    cure: 'Damage in transit passes by itself. If it lasts, move leadership to a sound replica, or pass the batch with `weir seek`.',
  },
  record_format_unsupported: {
    recovery: 'pause',
    cause: 'The records are in a format from before Kafka 0.11, or in an unknown codec.',
    cure: "Remove the topic's message.format.version, then copy the old records to a new topic or pass them with `weir seek`.",
  },
  record_batch_too_large: {
    recovery: 'pause',
    cause: 'One compressed record batch holds more than 64 MiB.',
    cure: "Lower the producer's batch size and send those events again, then pass the batch with `weir seek`.",
  },
});
