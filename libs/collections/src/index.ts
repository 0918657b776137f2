export { borrowBuffer, returnBuffer } from './buffer-pool';
export { groupBy, sum } from './iterables';
