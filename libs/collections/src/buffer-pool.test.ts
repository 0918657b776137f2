import fc from 'fast-check';
import { borrowBuffer, returnBuffer } from '.';

const MEBIBYTE = 1024 * 1024;

it('lends a returned buffer again, and only once', () => {
  const first = borrowBuffer(MEBIBYTE);
  returnBuffer(first.subarray(10, 20));
  returnBuffer(first);
  expect(borrowBuffer(MEBIBYTE + 100).buffer).toBe(first.buffer);
  expect(borrowBuffer(MEBIBYTE).buffer === first.buffer).toBe(false);
});

it('does not take a buffer that it never lent', () => {
  const own = Buffer.alloc(4 * MEBIBYTE);
  returnBuffer(own);
  expect(borrowBuffer(4 * MEBIBYTE).buffer === own.buffer).toBe(false);
});

it('never lends memory that is still in use', () => {
  const steps = fc.array(fc.record({ bytes: fc.integer({ min: 100_000, max: 600_000 }), returns: fc.boolean() }));
  const property = fc.property(steps, (all) => {
    const held = [];
    for (const { bytes, returns } of all) {
      if (returns && held.length > 0) returnBuffer(held.splice(bytes % held.length, 1)[0]);
      const buffer = borrowBuffer(bytes);
      expect(buffer.length).toBe(bytes);
      expect(held.some((other) => other.buffer === buffer.buffer)).toBe(false);
      held.push(buffer);
    }
  });
  fc.assert(property, { seed: 1 });
});
