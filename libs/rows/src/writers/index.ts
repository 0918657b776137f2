import type { ColumnShape, TypeShape } from '@weir/tables';
import { arrayLiteralWriter, arrayWriter } from './array';
import { writeBoolean } from './boolean';
import { writeBytea } from './bytea';
import { floatWriter } from './float';
import { writeInet } from './inet';
import { integerWriter } from './integer';
import { jsonWriter } from './json';
import { LOSSY_PARSERS } from './lossy';
import { numericWriter } from './numeric';
import { boundedTextWriter, writeText } from './text';
import { dateWriter, timeOfDayWriter, timestampWriter } from './time';
import { writeUuid } from './uuid';
import type { Writer, WriterOptions } from './writer';

/** By the name of the type beneath any domains. A domain's own checks stay with PostgreSQL. */
const WRITERS = new Map<string, (options: WriterOptions) => Writer>([
  ['int2', (options) => integerWriter(2, options)],
  ['int4', (options) => integerWriter(4, options)],
  ['int8', (options) => integerWriter(8, options)],
  ['numeric', numericWriter],
  ['float4', () => floatWriter(4)],
  ['float8', () => floatWriter(8)],
  ['bool', () => writeBoolean],
  ['text', () => writeText],
  ['varchar', ({ typmod }) => boundedTextWriter(typmod - 4)],
  ['bpchar', ({ typmod }) => boundedTextWriter(typmod - 4)],
  ['uuid', () => writeUuid],
  ['date', dateWriter],
  ['time', timeOfDayWriter],
  ['timestamp', (options) => timestampWriter('timestamp', options)],
  ['timestamptz', (options) => timestampWriter('timestamptz', options)],
  ['json', () => jsonWriter('json')],
  ['jsonb', () => jsonWriter('jsonb')],
  ['bytea', () => writeBytea],
  ['inet', () => writeInet],
]);

type ColumnOptions = Omit<WriterOptions, 'typmod'>;

/** `viaText` means that the writer gives text, which PostgreSQL must then cast to the column's type. */
export function writerFor(column: ColumnShape, options: ColumnOptions): { write: Writer; viaText: boolean } {
  const { element } = column;
  const write = binaryWriter(element ?? column, options);
  if (!write) {
    const writeItem = LOSSY_PARSERS.get((element ?? column).baseType)?.(options) ?? writeText;
    return { write: element ? arrayLiteralWriter(writeItem) : writeItem, viaText: true };
  }
  if (!element) return { write, viaText: false };
  return { write: arrayWriter(element.typeOid, write, /^jsonb?$/.test(element.baseType)), viaText: false };
}

function binaryWriter({ baseType, typmod, isEnum }: TypeShape, options: ColumnOptions): Writer | undefined {
  // An enum's binary form is its label.
  return isEnum ? writeText : WRITERS.get(baseType)?.({ ...options, typmod });
}
