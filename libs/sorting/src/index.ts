export { idleMsOf, tablesOf } from './connection';
export type { Sorted, SortedBlob, SortedDrop } from './sorted';
export { Sorter } from './sorter';
export { dropFrom } from './drop';
