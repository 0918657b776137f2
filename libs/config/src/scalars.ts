import { toWeirError } from '@weir/errors';
import { z } from 'zod';
import { parseDuration, parseSize } from './quantities';

type Parsed<Value> = z.ZodEffects<z.ZodString, Value, string>;

/** An object that refuses keys it does not know, so that a misspelt option is never ignored. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, 'strict'> {
  return z.object(shape).strict();
}

/** Text that `parse` turns into a value. `expected` completes the sentence "Expected ...". */
export function parsed<Value>(expected: string, parse: (text: string) => Value | undefined): Parsed<Value> {
  return z.string({ invalid_type_error: `Expected ${expected}` }).transform((text, context) => {
    const value = parse(text);
    if (value === undefined) context.addIssue({ code: 'custom', message: `Expected ${expected}`, fatal: true });
    return value as Value;
  });
}

/** One item or a list of them; always a list once parsed. */
export function listOf<Item extends z.ZodTypeAny>(
  item: Item,
): z.ZodType<z.output<Item>[], z.ZodTypeDef, z.input<Item> | z.input<Item>[]> {
  return z.union([item.transform((value) => [value]), z.array(item)]);
}

/** In milliseconds. */
export const duration = parsed('a duration such as 250ms, 30s, 5m, 2h or 90d', parseDuration);

/** In bytes. */
export const size = parsed('a size such as 512KB, 64MB or 2GB', parseSize);

export const zone = parsed('a time zone such as UTC or Europe/Paris', (name) => {
  // Building a formatter loads megabytes of zone data, which the default does not need.
  if (name === 'UTC') return name;
  try {
    new Intl.DateTimeFormat('en', { timeZone: name });
    return name;
  } catch {
    return undefined;
  }
});

export function url(...schemes: string[]): Parsed<string> {
  return parsed(`a URL that starts with ${schemes.map((scheme) => `${scheme}://`).join(' or ')}`, (text) => {
    try {
      return schemes.includes(new URL(text).protocol.slice(0, -1)) ? text : undefined;
    } catch {
      return undefined;
    }
  });
}

/** A whole number, also as the text that an environment variable holds. */
export function count(min: number, max: number): z.ZodEffects<z.ZodNumber, number, number> {
  const fromText = (value: unknown): unknown => (typeof value === 'string' && /^\d+$/.test(value) ? +value : value);
  return z.preprocess(fromText, z.number().int().min(min).max(max));
}

/** True or false, also as the text that an environment variable holds. */
export const flag = z.preprocess((value) => (value === 'true' ? true : value === 'false' ? false : value), z.boolean());

/** Text that `parse` accepts, kept as text. */
export function readable(parse: (text: string) => unknown): z.ZodEffects<z.ZodString> {
  return z.string().superRefine((text, context) => {
    try {
      parse(text);
    } catch (error) {
      const { message, cure } = toWeirError(error);
      context.addIssue({ code: 'custom', message, params: { cure } });
    }
  });
}
