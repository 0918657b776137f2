import { parseCatalog } from '@weir/catalog';
import { Lander } from '@weir/landing';
import { RunWriter } from '@weir/records';
import { unique } from './names';

export const landerWith = (registries) => new Lander(registries);

const text = (value) =>
  value === null || typeof value === 'string' || Buffer.isBuffer(value) ? value : JSON.stringify(value);

/** A message with a key, or with a null value a tombstone. Any other message is its value: text, or an object to print. */
export const keyed = (key, value) => new KeyedMessage(text(key), value);

class KeyedMessage {
  constructor(readonly key, readonly value) {}
}

export function parcelOf(messages, { firstOffset = 0, ...overrides } = {}) {
  const writer = new RunWriter();
  messages.forEach((message, place) => {
    const { key, value } = message instanceof KeyedMessage ? message : { key: null, value: message };
    writer.append({ offset: firstOffset + place, timestampMs: 1_655_000_000_000, key, value: text(value) });
  });
  const { format } = parseCatalog({
    tables: { t: {} },
    connections: { c: { topic: 'events', table: 't' } },
  }).connections.get('c');
  return { connection: 'c', topic: 'events', partition: 0, format, split: false, run: writer.finish(), ...overrides };
}

/**
 * Creates a table and lands messages in it as the storage engine would, without Kafka or the ledger.
 * `definition` is what follows the name in CREATE TABLE; there and in `sql`, TABLE_NAME stands for the name.
 */
export async function landingRig(database, definition, entry = {}, lander = new Lander({})) {
  const name = unique('t');
  const sql = (statement) => database.query(statement.replaceAll('TABLE_NAME', name));
  await sql(`create table TABLE_NAME ${definition}`);
  const spec = parseCatalog({ tables: { [name]: entry } }).tables.get(name);

  async function landOn(session, parcels, options = {}) {
    const drops = [];
    const source = (async function* () {
      yield* parcels;
    })();
    const onDrops = async (group) => void drops.push(...group);
    const landed = await lander.land(session, spec, source, { ageMs: 0, onDrops, ...options });
    const sum = (key) => landed.tallies.reduce((total, tally) => total + tally[key], 0);
    return { ...landed, drops, stored: sum('stored'), skipped: sum('skipped'), dropped: sum('dropped') };
  }
  const landParcels = (parcels, { via = database, ...options } = {}) =>
    via.transaction((session) => landOn(session, parcels, options));

  return {
    name,
    spec,
    sql,
    landOn,
    landParcels,
    land: (messages, options = {}) => landParcels([parcelOf(messages)], options),
    rows: (columns = '*', order = '1') => sql(`select ${columns} from TABLE_NAME order by ${order}`),
    count: async () => (await sql('select count(*) from TABLE_NAME'))[0].count,
  };
}

export const dropsOf = ({ drops }) => drops.map(({ offset, code, column }) => [offset, code, column]);

export const range = (length, make) => Array.from({ length }, (_, index) => make(index));
