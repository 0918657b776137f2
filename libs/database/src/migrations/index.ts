import { catalog } from './catalog';
import { ledger } from './ledger';
import { landing } from './landing';
import { sources } from './sources';
import { windows } from './windows';
import { probes } from './probes';
import { alerts } from './alerts';
import { insights } from './insights';
import { droppedSizes } from './dropped-sizes';
import { starts } from './starts';
import { exactValues } from './exact-values';
import { fileSizes } from './file-sizes';
import { historyTotals } from './history-totals';

/** SQL by migration name. TypeORM orders them by the 13 digits that end each name. A released one never changes. */
export const MIGRATIONS: Record<string, string> = {
  Catalog1000000000001: catalog,
  Ledger1000000000002: ledger,
  Landing1000000000003: landing,
  Sources1000000000004: sources,
  Windows1000000000005: windows,
  Probes1000000000006: probes,
  Alerts1000000000007: alerts,
  Insights1000000000008: insights,
  DroppedSizes1000000000009: droppedSizes,
  HistoryTotals1000000000010: historyTotals,
  Starts1000000000020: starts,
  ExactValues1000000000021: exactValues,
  FileSizes1000000000022: fileSizes,
};
