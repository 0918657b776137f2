import { createDatabase } from '../../../../tests/support/database';
import { MIGRATIONS } from '.';
import { droppedSizes } from './dropped-sizes';

it('keeps earlier counts, and still hands folded ones to the history', async () => {
  const database = await createDatabase({ migrated: false });
  try {
    const all = Object.values(MIGRATIONS);
    await database.query(`create schema weir; ${all.slice(0, all.indexOf(droppedSizes)).join(';')}`);
    await database.query(`insert into weir.count_deltas (connection, table_name, dropped) values ('c', 't', 3)`);
    await database.query(`${droppedSizes}; delete from weir.count_deltas`);
    expect(await database.query('table weir.folded_deltas')).toMatchObject([{ dropped: 3, dropped_bytes: 0 }]);
  } finally {
    await database.drop();
  }
});
