import { Stage } from '@weir/api-contract';
import { Database, DownloadCloud, Icon, Layers, Shuffle } from 'react-feather';

interface StageInfo {
  name: string;
  icon: Icon;
  job: string;
  /** What its queue holds, in one word. */
  queue: string;
}

export const STAGE_INFO: Record<Stage, StageInfo> = {
  data_connection: {
    name: 'Data connection',
    icon: DownloadCloud,
    queue: 'Unread',
    job: 'Reads the topics, routes events to tables, applies the time policy and makes blobs.',
  },
  batching_manager: {
    name: 'Batching manager',
    icon: Layers,
    queue: 'Open',
    job: "Groups each table's blobs into a batch, and seals it at the first limit that it meets.",
  },
  ingestion_manager: {
    name: 'Ingestion manager',
    icon: Shuffle,
    queue: 'Queued',
    job: 'Gives sealed batches a slot, fairly and in order, and retries those that fail.',
  },
  storage_engine: {
    name: 'Storage engine',
    icon: Database,
    queue: 'Landing',
    job: 'Maps events to rows and commits them, together with the dead letters and the counts.',
  },
};

export const stageAddress = (stage: Stage): string => `/stages/${stage.replace('_', '-')}`;
