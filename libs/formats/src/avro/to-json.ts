import { WeirError } from '@weir/errors';
import { Bytes, Char, Kind, Value } from '@weir/fields';
import { appendComma, appendJson, appendKey, MAX_DEPTH } from '@weir/json';
import { AvroInput, isScalar } from './input';
import { AvroType, parseAvroSchema, Tag } from './schema';

const value = new Value();
const scratch = new Bytes();

/** Appends the next datum as plain JSON: unions unwrapped, times in ISO 8601, decimals as numbers, bytes in base64. */
export function appendDatum(input: AvroInput, declared: AvroType, out: Bytes | undefined, depth = 0): void {
  const type = input.resolve(declared);
  if (depth > MAX_DEPTH) input.fail(`it is nested more than ${MAX_DEPTH} levels deep`);
  if (input.failure) return;
  if (isScalar(type)) {
    scratch.length = 0;
    input.scalar(type, value, scratch);
    if (out) appendJson(out, value);
    return;
  }
  out?.appendByte(type.tag === Tag.Array ? Char.OpenBracket : Char.OpenBrace);
  if (type.tag !== Tag.Record) appendItems(input, type, out, depth + 1);
  for (let index = 0; index < type.names.length; index++) {
    if (out) appendKey(out, type.encodedNames[index]);
    appendDatum(input, type.parts[index], out, depth + 1);
  }
  out?.appendByte(type.tag === Tag.Array ? Char.CloseBracket : Char.CloseBrace);
}

/** Steps over the next datum. */
export const skipDatum = (input: AvroInput, type: AvroType): void => appendDatum(input, type, undefined);

function appendItems(input: AvroInput, type: AvroType, out: Bytes | undefined, depth: number): void {
  for (let left = input.blockLength(); left > 0 && !input.failure; left = left - 1 || input.blockLength()) {
    if (out) appendComma(out);
    if (type.tag === Tag.Map) {
      input.range(Kind.Text, input.count(), value);
      if (out) appendJson(out, value);
      out?.appendByte(Char.Colon);
    }
    appendDatum(input, type.parts[0], out, depth);
  }
}

/** Makes a function that appends a block of an Avro container file as NDJSON. Without `out` it only checks the block. */
export function avroToNdjson(schema: string): (block: Buffer, count: number, out?: Bytes) => void {
  const type = parseAvroSchema(schema);
  const input = new AvroInput();
  return (block, count, out) => {
    input.open(new Bytes(block), 0, block.length);
    for (let index = 0; index < count && !input.failure; index++) {
      appendDatum(input, type, out);
      out?.appendByte(Char.LineFeed);
    }
    if (input.at < input.end) input.fail('bytes are left over');
    if (input.failure) throw new WeirError('invalid_avro', `A block does not follow its schema: ${input.failure}.`);
  };
}
