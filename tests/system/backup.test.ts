import { dirname, join } from 'path';
import { findProgram, run } from '@weir/local';
import { createDatabase, eventually, produce, STAGES, startWeir } from '../support';
import { connectTable, events, idsIn, range } from '../support/streams';

it('goes on from a pg_dump with nothing lost or doubled', async () => {
  const programs = dirname(await findProgram('postgres'));
  const [weir, restored] = await Promise.all([startWeir(), createDatabase({ migrated: false })]);
  try {
    const { table, topic } = await connectTable(weir);
    await produce(topic, [...events(0, 100), 'garbage']);
    await weir.landed(table, 101);

    // The dump holds landed rows, a dead letter, a body in the ledger and one that is left in Kafka.
    await weir.services['storage-engine'].stop('SIGKILL');
    for (const [from, to] of [
      [100, 110],
      [110, 1_110],
    ]) {
      await produce(topic, events(from, to, { padding: 'x'.repeat(200) }));
      await eventually(async () => expect(await weir.account(table)).toMatchObject({ in_flight: to - 100 }));
    }
    expect(await weir.query('select distinct body_bytes is null from weir.blobs')).toHaveLength(2);
    const dump = join(weir.folder, 'dump');
    await run(join(programs, 'pg_dump'), ['--format=custom', `--file=${dump}`, weir.database.url]);

    // The original reads on, and is then lost.
    await produce(topic, events(1_110, 1_200));
    await eventually(async () => expect(await weir.account(table)).toMatchObject({ received: 1_201 }));
    await Promise.all(STAGES.map((stage) => weir.services[stage].stop('SIGKILL')));

    await run(join(programs, 'pg_restore'), ['--exit-on-error', `--dbname=${restored.url}`, dump]);
    await Promise.all(STAGES.map((stage) => weir.run(stage, { DATABASE_URL: restored.url })));
    await produce(topic, events(1_200, 1_210));
    await eventually(async () =>
      expect(await restored.query('select received, stored, dropped, in_flight from weir.accounts')).toEqual([
        { received: 1_211, stored: 1_210, dropped: 1, in_flight: 0 },
      ]),
    );
    expect(await idsIn(restored, table)).toEqual(range(0, 1_210));
  } finally {
    await weir.close();
    await restored.drop();
  }
});
