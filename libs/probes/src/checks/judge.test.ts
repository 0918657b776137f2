import { judge } from './judge';

it.each([
  [0.11235955056179775, { max: 0.05 }, '0.1124 is above 0.05, the maximum'],
  [120, { min: 201.38271604938 }, '120 is below 201.4, the minimum'],
  [1048.36, { max: 100 }, '1048.36 is above 100, the maximum'],
  [1234567.891, { max: 1e6 }, '1234568 is above 1000000, the maximum'],
  [100.00002, { max: 100 }, '100.00002 is above 100, the maximum'],
  [1.00001, { in: [1] }, '1.00001 is not among [1]'],
])('rounds %p for people, but never onto its bound', (value, error, message) => {
  expect(judge({ error }, `${value}`).message).toBe(message);
});
