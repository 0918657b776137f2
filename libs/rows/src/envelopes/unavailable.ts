import { ByteMap, Fault, Kind, Value } from '@weir/fields';

const PLACEHOLDER = '__debezium_unavailable_value';

/** As text, as bytes in base64, and in the forms that Debezium gives it for arrays and hstore. */
const SPELLINGS = [
  PLACEHOLDER,
  Buffer.from(PLACEHOLDER).toString('base64'),
  JSON.stringify([PLACEHOLDER]),
  JSON.stringify([...Buffer.from(PLACEHOLDER)]),
  JSON.stringify({ [PLACEHOLDER]: PLACEHOLDER }),
];
const FORMS = new ByteMap(SPELLINGS.map((form) => [form, true] as const));
const FORM_BYTES = new Set(SPELLINGS.map((form) => form.length));

/** Whether this is what Debezium sends for a large value that an update left unchanged. */
export function isUnavailable({ kind, bytes, start, end }: Value): boolean {
  if (kind < Kind.Text || kind > Kind.Binary) return false;
  return end - start >= PLACEHOLDER.length && FORM_BYTES.has(end - start) && FORMS.get(bytes, start, end) !== undefined;
}

/** For an append-only table, which has no stored row to take the value from. */
export const lacking = (column: string): Fault => ({
  code: 'value_missing',
  column,
  message: `Debezium left the value of ${column} out as unchanged. Set REPLICA IDENTITY FULL on the source table, or give this table a key.`,
});
