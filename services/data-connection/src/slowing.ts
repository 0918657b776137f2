const FEW_PARTITIONS = 250;
export const MAX_SLOWING = 4;

/**
 * A fetch or a look at the positions covers every partition, however few have news. With many partitions the waits
 * between them grow by this factor, so that their cost does not.
 */
export const slowingFor = (partitions: number): number =>
  Math.min(Math.max(Math.ceil(partitions / FEW_PARTITIONS), 1), MAX_SLOWING);
