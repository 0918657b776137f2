export { followBacklog } from './backlog';
export { blockage, roomInEvents } from './blockage';
export { Clusters } from './clusters';
export { lastBatchDiffers, lastBatchOf } from './last-batch';
export { judgeLog, rewrittenLog, tombstonesAtRisk } from './log-verdict';
export type { LogFacts } from './log-verdict';
export { mirrorGroup, readersGroup } from './groups';
export { offsetsAt, resolveStart, startOf } from './start';
export { topicsOf } from './topics';
