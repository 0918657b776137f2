import type { Queryable } from '@weir/database';
import { WeirError } from '@weir/errors';
import type { Settings } from '@weir/settings';
import { findTable } from '@weir/tables';
import { readSource } from '../init/read-source';
import type { Proposal } from '../proposal';
import { sampleTopic, withCluster } from '../sample';
import { translateConnector } from './translate';

const RECORDS_TO_READ = 400;
/** Not yet there, or in a registry that the settings have yet to name. */
const UNKNOWN_FOR_NOW = ['topic_missing', 'settings_invalid'];

/** Translates a JDBC sink's configuration with a look at its topics and tables. */
export function proposeForConnector(settings: Settings, database: Queryable, text: string): Promise<Proposal> {
  return withCluster(settings, undefined, (cluster) =>
    translateConnector(text, {
      listTopics: () => cluster.listTopics(),
      findTable: (name) => findTable(database, name),
      async readTopic(name) {
        try {
          const reading = await readSource(await sampleTopic(cluster, name, RECORDS_TO_READ), settings);
          return reading.survey.events > 0 ? reading : undefined;
        } catch (error) {
          if (error instanceof WeirError && UNKNOWN_FOR_NOW.includes(error.code)) return undefined;
          throw error;
        }
      },
    }),
  );
}
