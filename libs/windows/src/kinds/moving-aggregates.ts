import type { WindowSpec } from '@weir/catalog';

/** One aggregate of a plain expression, or `count(*)`. */
export interface MovingAggregate {
  name: string;
  /** As SQL. */
  argument: string;
  /** The condition of its FILTER clause. */
  filter?: string;
}

export interface MovingForm {
  aggregates: MovingAggregate[];
  /** With `movingColumn(index)` in the place of each aggregate. */
  select: WindowSpec['select'];
  having?: string;
}

/** Names, numbers, simple texts, operators and CASE, but no call, comment, DISTINCT or ORDER BY. */
const PLAIN = /(?:(?!--|\/\*|\b(?:distinct|all|order|select|variadic)\b)[\w\s.:+*/%<>=!-]|"\w+"|'[\w -]*')+/.source;
const PLAIN_AGGREGATE = new RegExp(
  String.raw`\b(count|sum|avg|min|max)\s*\((${PLAIN})\)(?:\s*filter\s*\(\s*where\b(${PLAIN})\))?`,
  'gi',
);
const HARMLESS_CALL = /\b(round|abs|coalesce|nullif|greatest|least|and|or|not|in)\s*\(/gi;
/** Any other call, a subquery, a qualified name, a comment, or a character that could begin a literal. */
const ANYTHING_ELSE =
  /\w\s*\(|\b(select|over|table|values)\b|\.\s*[a-z_]|[a-z_]\w*\s*\.|--|\/\*|[^\w\s().,:+*/%<>=!-]/i;

export const movingColumn = (index: number): string => `weir_moving_${index}`;

/**
 * Rewrites a definition whose aggregates can each be put together from those of two parts of a window.
 * This does not parse SQL, so it gives up on everything but arithmetic over plain aggregates.
 */
export function movingForm({ select, having }: Pick<WindowSpec, 'select' | 'having'>): MovingForm | undefined {
  const aggregates: MovingAggregate[] = [];
  const rewrite = (sql: string): string =>
    sql.replace(PLAIN_AGGREGATE, (_, name, argument, filter) =>
      movingColumn(aggregates.push({ name, argument: argument.trim(), filter }) - 1),
    );
  const form = {
    aggregates,
    select: select.map(({ name, sql }) => ({ name, sql: rewrite(sql) })),
    having: having && rewrite(having),
  };
  const rest = [...form.select.map(({ sql }) => sql), form.having ?? ''];
  return rest.some((sql) => ANYTHING_ELSE.test(sql.replace(HARMLESS_CALL, ',('))) ? undefined : form;
}

/** What the parts of an aggregate are taken over. */
export function inputOf({ name, argument, filter }: MovingAggregate): string {
  if (filter) return `case when ${filter} then ${inputOf({ name, argument })} end`;
  if (argument === '*') return '1';
  // Only its being null matters, and its type may have no order.
  if (name.toLowerCase() === 'count') return `nullif(num_nonnulls(${argument}), 0)`;
  // `avg` adds `real` values as doubles, which `sum` does not.
  return name.toLowerCase() === 'avg' ? `(${argument}) * 1::bigint` : `(${argument})`;
}

/**
 * An aggregate of a window's two rows, its head and its tail, with the type that it would have had over the events.
 * `partOf` names the column that holds an aggregate of each part.
 */
export function combine(name: string, partOf: (name: string) => string): string {
  const lowerName = name.toLowerCase();
  if (lowerName === 'avg') return `${combine('sum', partOf)} / nullif(${combine('count', partOf)}, 0)::numeric`;
  const part = partOf(lowerName);
  if (lowerName === 'min' || lowerName === 'max') return `${lowerName}(${part})`;
  // `sum` would widen the type again.
  return `case when count(${part}) = 2 then min(${part}) + max(${part}) else max(${part}) end`;
}
