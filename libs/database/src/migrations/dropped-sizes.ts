const COUNTED = ['count_deltas', 'folded_deltas', 'counts', 'count_history'];

/** What was dropped before this migration counts as events only. */
export const droppedSizes = `
${COUNTED.map(
  (table) =>
    `alter table weir.${table} add dropped_bytes bigint not null default 0, add dropped_blobs bigint not null default 0;`,
).join('\n')}
alter table weir.flow_history add bytes_dropped_on_read float8, add bytes_dropped_on_landing float8, add dropped_blobs float8;
`;
