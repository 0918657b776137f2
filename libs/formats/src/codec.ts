import { Bytes, Fault, FieldTable } from '@weir/fields';

/** A message, or one event within it. */
export class Piece {
  bytes = new Bytes();
  start = 0;
  end = 0;
  /** The line that names a CSV row's cells. It is empty for other formats. */
  headerStart = 0;
  headerEnd = 0;
  /** Set when the piece is known to be unreadable. It still counts as one event. */
  fault: Fault | undefined = undefined;

  set(bytes: Bytes, start: number, end: number, fault?: Fault): void {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    this.fault = fault;
  }
}

/** Finds the events in a message. The result may depend on the message's bytes alone, since it is split twice. */
export interface Splitter {
  open(message: Piece): void;
  /** Points `event` at the next one, if there is one. */
  next(event: Piece): boolean;
}

export type Read = (table: FieldTable, piece: Piece) => Fault | undefined;

/** What a format has to provide. */
export interface Codec {
  /** Starts a new event in the table and fills it. */
  read: Read;
  /** For a format whose messages can hold several events. */
  splitter?(): Splitter;
  /** For when a message holds one event's payload, and that is more than the event. */
  payloadSplitter?(): Splitter;
  /** For a format that must fetch something before it can read. `visit` shows it every message and key. */
  prepare?: (visit: (look: (piece: Piece) => void) => void) => Promise<void>;
  /** For a format whose message keys can be something other than plain text or JSON. */
  readKey?: Read;
  /** For a format with a registry. Throws if that is likelier to be at fault than so many events which name this schema. */
  allowDrops?: (schemaId: number, events: number) => void;
}

/** Takes each message as one event. */
export class WholeMessage implements Splitter {
  private message: Piece | undefined = undefined;

  open(message: Piece): void {
    this.message = message;
  }

  next(event: Piece): boolean {
    if (this.message === undefined) return false;
    event.set(this.message.bytes, this.message.start, this.message.end);
    this.message = undefined;
    return true;
  }
}
