import { formatSize } from '@weir/config';
import type { WeirError } from '@weir/errors';
import { Bytes, Char, parsePath, Path } from '@weir/fields';
import { LineSplitter } from '@weir/formats';
import { Tokenizer } from '@weir/json';
import { Chunk, CHUNK_BYTES, ChunkWriter, FileFormat, MAX_EVENT_BYTES, FileEvents, unreadable } from '../chunk';
import type { Window } from '../window';
import { lineChunks } from './lines';

export const JSON_EVENTS: FileFormat = { type: 'json', gzip: false };

/** One event a line, so a damaged line costs only itself. */
export function openNdjson(window: Window, writer: ChunkWriter): FileEvents {
  return { format: JSON_EVENTS, unit: 'line', chunks: lineChunks(window, writer, new LineSplitter()) };
}

/** Objects, or arrays of them, one after another. With `each`, every value is a wrapper that has the events there. */
export function openJson(window: Window, writer: ChunkWriter, each = '$'): FileEvents {
  return { format: JSON_EVENTS, unit: 'row', chunks: itemChunks(new Document(window, each), writer) };
}

async function* itemChunks(document: Document, writer: ChunkWriter): AsyncGenerator<Chunk> {
  while (!document.done) {
    if (document.isWrapped) await document.enterWrapper();
    const inArray = document.take(Char.OpenBracket);
    if (!inArray || !document.take(Char.CloseBracket)) {
      do {
        document.copyValue(writer);
        if (writer.full) yield* writer.take();
        if (document.spent) await document.advance();
      } while (inArray && document.take(Char.Comma));
      if (inArray) document.expect(Char.CloseBracket, 'a comma or ]');
    }
    if (document.isWrapped) await document.leaveWrapper();
    if (document.spent) await document.advance();
  }
  yield* writer.take();
}

/** A place in JSON of any length. Only single values have to fit in the window. */
class Document {
  private readonly tokens = new Tokenizer();
  private readonly path: Path;
  private at = 0;
  private rows = 0;

  constructor(private readonly window: Window, private readonly each: string) {
    this.path = parsePath(each);
    this.open();
  }

  get isWrapped(): boolean {
    return this.path.length > 0;
  }

  get done(): boolean {
    return this.at >= this.tokens.end;
  }

  get spent(): boolean {
    return this.at >= CHUNK_BYTES;
  }

  async advance(): Promise<void> {
    while (this.spent) {
      await this.window.advance(this.at);
      this.open();
    }
  }

  take(byte: number): boolean {
    if (this.tokens.peek(this.at) !== byte) return false;
    this.at = this.tokens.skipSpace(this.at + 1);
    return true;
  }

  expect(byte: number, what: string): void {
    if (!this.take(byte)) throw this.damage(this.at, `expected ${what}`);
  }

  copyValue(writer: ChunkWriter): void {
    const start = this.at;
    writer.add(++this.rows, this.window.buffer, start, this.skipValue());
  }

  async enterWrapper(): Promise<void> {
    for (const name of this.path) {
      if (!this.take(Char.OpenBrace) || this.take(Char.CloseBrace)) throw this.noArray();
      while (this.readName() !== name) {
        this.skipValue();
        await this.advance();
        if (!this.take(Char.Comma)) throw this.noArray();
      }
    }
  }

  async leaveWrapper(): Promise<void> {
    for (let depth = this.path.length; depth > 0; depth--) {
      while (this.take(Char.Comma)) {
        this.readName();
        this.skipValue();
        await this.advance();
      }
      this.expect(Char.CloseBrace, 'a comma or }');
    }
  }

  private open(): void {
    this.tokens.open(new Bytes(this.window.buffer), this.window.buffer.length);
    this.at = this.tokens.skipSpace(0);
  }

  private readName(): string {
    const start = this.at;
    const name = this.window.buffer.toString('utf8', start, this.step(this.tokens.skipName(start)));
    this.expect(Char.Colon, 'a colon');
    return JSON.parse(name);
  }

  private skipValue(): number {
    return this.step(this.tokens.skipValue(this.at, 0));
  }

  /** Moves past a token that ends at `end`, which is negative if the tokenizer failed. */
  private step(end: number): number {
    const { tokens } = this;
    if ((end < 0 ? tokens.failedAt : end) - this.at > MAX_EVENT_BYTES) {
      throw unreadable(
        `The value on line ${this.window.lineAt(this.at)} is over ${formatSize(
          MAX_EVENT_BYTES,
        )}, the most for one event`,
        'If it is a wrapper, name the array of events in `each`, as in $.records.',
      );
    }
    if (end < 0) throw this.damage(tokens.failedAt, tokens.failure);
    this.at = tokens.skipSpace(end);
    return end;
  }

  private damage(at: number, failure: string): WeirError {
    const found = this.window.buffer.toString('utf8', at, at + 24);
    const place = found ? `at ${JSON.stringify(found)}` : 'but the text ends';
    return unreadable(`Line ${this.window.lineAt(at)} is not JSON: ${failure} ${place}`);
  }

  private noArray(): WeirError {
    return unreadable(
      `The value before line ${this.window.lineAt(this.at)} has nothing at ${this.each}`,
      'Correct `each`.',
    );
  }
}
