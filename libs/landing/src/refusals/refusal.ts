import { serverError } from '@weir/database';

/** PostgreSQL's report on one row. Only its fields are read, never its wording, which follows `lc_messages`. */
export interface Refusal {
  ordinal: number;
  sqlState: string;
  message: string;
  schema?: string;
  table?: string;
  constraint?: string;
  column?: string;
}

export const SqlState = {
  nullValue: '22004',
  sequenceExhausted: '2200H',
  invalidText: '22P02',
  restrict: '23001',
  notNull: '23502',
  foreignKey: '23503',
  unique: '23505',
  check: '23514',
  exclusion: '23P01',
  privilege: '42501',
  viewCheck: '44000',
  raised: 'P0001',
} as const;

/**
 * The SQLSTATEs that one row can cause, by class or in full. Input functions also report bad text as a syntax error
 * (`tsquery`, `ltree`) or an internal one (PostGIS). Being listed here earns a closer look, not yet a dead letter.
 */
export const ROW_SQL_STATES = ['22000', '23000', '42601', '44000', '54000', 'P0001', 'XX000'];

/** Our own binary data is malformed. */
const ENCODING_FAULTS = ['22P03', '22P04'];

export function mayBeOneRow(error: unknown): boolean {
  const sqlState = serverError(error)?.code;
  if (sqlState === undefined || ENCODING_FAULTS.includes(sqlState)) return false;
  return ROW_SQL_STATES.includes(sqlState) || ROW_SQL_STATES.includes(`${sqlState.slice(0, 2)}000`);
}
