import { Field, FieldTable, Kind, parsePath } from '@weir/fields';
import { JsonItems } from '@weir/json';
import { Codec, Piece, Splitter, WholeMessage } from './codec';
import { jsonCodec } from './types/json';

/** Turns a codec of wrappers into one of the items at `path` in them. The items are JSON whatever the wrapper was. */
export function eachOf(wrapper: Codec, path: string): Codec {
  return {
    prepare: wrapper.prepare,
    readKey: wrapper.readKey,
    allowDrops: wrapper.allowDrops,
    read: jsonCodec.read,
    splitter: () => new ItemSplitter(wrapper, path),
  };
}

class ItemSplitter implements Splitter {
  private readonly table = new FieldTable();
  private readonly list: Field;
  private readonly wrappers: Splitter;
  private readonly items = new JsonItems();
  private inList = false;

  constructor(private readonly codec: Codec, private readonly path: string) {
    this.list = this.table.want(parsePath(path));
    this.wrappers = codec.splitter?.() ?? new WholeMessage();
  }

  open(message: Piece): void {
    this.wrappers.open(message);
    this.inList = false;
  }

  next(event: Piece): boolean {
    const { items, table } = this;
    while (!this.inList || !items.next()) {
      this.inList = false;
      if (!this.wrappers.next(event)) return false;
      event.fault ??= this.codec.read(table, event);
      if (event.fault) return true;
      const list = table.valueOf(this.list);
      if (list.kind !== Kind.Array) {
        // Producers that send lists often send a single event bare.
        if (list.kind === Kind.Object) event.set(list.bytes, list.start, list.end);
        else event.fault = { code: 'events_not_found', message: `The message has no array at ${this.path}.` };
        return true;
      }
      items.open(list);
      this.inList = true;
    }
    event.set(items.bytes, items.start, items.end);
    return true;
  }
}
