import { strict } from '@weir/config';
import { Bytes, Char, isSpace } from '@weir/fields';
import { z } from 'zod';
import type { Codec, Piece, Splitter } from '../codec';
import { each, gzip, spelling } from '../options';
import { jsonCodec } from './json';

export const options = strict({ type: z.literal('ndjson'), gzip, each, ...spelling });

export const open = (): Codec => ({ read: jsonCodec.read, splitter: () => new LineSplitter() });

/** Gives the lines that are not blank, without the space around them. */
export class LineSplitter implements Splitter {
  private bytes = new Bytes();
  private at = 0;
  private end = 0;

  open(message: Piece): void {
    this.bytes = message.bytes;
    this.at = message.start;
    this.end = message.end;
  }

  next(event: Piece): boolean {
    const { bytes, end } = this;
    let start = this.at;
    while (start < end && isSpace(bytes.buffer[start])) start++;
    if (start >= end) return false;
    let lineEnd = (this.at = bytes.findEither(Char.LineFeed, Char.LineFeed, start, end));
    while (isSpace(bytes.buffer[lineEnd - 1])) lineEnd--;
    event.set(bytes, start, lineEnd);
    return true;
  }
}
