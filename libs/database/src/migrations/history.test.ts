import { createDatabase } from '../../../../tests/support/database';
import { MIGRATIONS } from '.';
import { droppedSizes } from './dropped-sizes';
import { historyTotals } from './history-totals';

it('keeps the earlier counts and history, and adds up its totals', async () => {
  const database = await createDatabase({ migrated: false });
  try {
    const all = Object.values(MIGRATIONS);
    await database.query(`
      create schema weir; ${all.slice(0, all.indexOf(droppedSizes)).join(';')};
      insert into weir.count_deltas (connection, table_name, dropped) values ('c', 't', 3);
      insert into weir.queue_history (step_s, at_s, table_name, open, open_age_ms) values (10, 0, 'a', 1, 50), (10, 0, 'b', 2, 70);
      insert into weir.flow_history (step_s, at_s, table_name, connection, discovery_ms) values (10, 0, 'a', 'c', 4), (10, 0, 'b', 'c', 5);
      ${droppedSizes}; ${historyTotals};
      delete from weir.count_deltas`);
    expect(await database.query('table weir.folded_deltas')).toMatchObject([{ dropped: 3, dropped_bytes: 0 }]);
    expect(await database.query('table weir.queue_totals')).toMatchObject([{ open: 3, open_age_ms: 70 }]);
    expect(await database.query('table weir.flow_totals')).toMatchObject([{ discovery_ms: 9 }]);
  } finally {
    await database.drop();
  }
});
