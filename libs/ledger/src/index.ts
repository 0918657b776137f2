export * from './blobs';
export { takeBodies, unpackBody } from './bodies';
export { CountDeltas } from './counts';
export * from './dead-letters';
export * from './gates';
export * from './holds';
export * from './idleness';
export {
  claimPositions,
  createPositions,
  movePositions,
  partitionKey,
  setPositionsActive,
  storedPositions,
} from './positions';
export * from './starts';
export type {
  Backlog,
  Fence,
  LogIdentity,
  LogTrace,
  NewPosition,
  PartitionId,
  Position,
  StoredPosition,
} from './positions';
export { ageMs, fromMs, knownTimeMs, REPEATABLE_STEP, toMs } from './step';
export * from './steps/dispatch';
export * from './steps/frozen';
export { land } from './steps/land';
export type { Outcome } from './steps/land';
export * from './steps/leases';
export * from './steps/seal';
export * from './steps/stage';
export * from './steps/take-back';
export * from './upkeep';
