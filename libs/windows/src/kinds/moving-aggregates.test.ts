import { movingForm } from './moving-aggregates';

const formOf = (sql, having?) => movingForm({ select: [{ name: 'result', sql }], having });

it('takes plain aggregates out of arithmetic and conditions', () => {
  expect(formOf('round(SUM( "Amount" ) / count(*), 2)', 'max(a) > 1.5 and (result < 9)')).toEqual({
    aggregates: [
      { name: 'SUM', argument: '"Amount"' },
      { name: 'count', argument: '*' },
      { name: 'max', argument: 'a' },
    ],
    select: [{ name: 'result', sql: 'round(weir_moving_0 / weir_moving_1, 2)' }],
    having: 'weir_moving_2 > 1.5 and (result < 9)',
  });
});

it.each([
  'count(distinct a)',
  'sum(abs(a))',
  'sum(a order by b)',
  'sum(a -- )\n)',
  'stddev(a)',
  'count(*) filter (where odd(a))',
  'sum(a) over w',
  'finance.sum(a)',
  '"median"(a)',
  "'sum(a)'",
  'count(*) -- sum(a)',
  '(select count(*) from other)',
  'orders.count',
])('leaves %s to the general way', (sql) => {
  expect(formOf(sql)).toBeUndefined();
  expect(formOf('count(*)', sql)).toBeUndefined();
});
