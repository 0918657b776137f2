import { quoteIdentifier, splitTableName } from '@weir/database';
import { Refusal, SqlState } from '../refusals/refusal';
import type { Part } from '../rows/part';
import type { Check, Constraints, DomainCheck, ForeignKey } from '../table/constraints';
import { Column, hasDefault, Target } from '../table/target';
import { baseType, comparedValue, stagedValue } from './staging';

/** A constraint that a row meets or fails whatever the table's other rows are, as a query can test it. */
export interface RowTest {
  columns: Column[];
  /** True if the staged row `s`, which has all the columns, would be refused. */
  fails: string;
  refusal: Omit<Refusal, 'ordinal'>;
}

/** What PostgreSQL would report, in its English wording. */
export function foreseen(
  target: Target,
  sqlState: string,
  message: string,
  culprit: Pick<Refusal, 'column' | 'constraint'>,
): Omit<Refusal, 'ordinal'> {
  const { schema, name } = splitTableName(target.spec.name);
  return { sqlState, message, schema, table: name, ...culprit };
}

/** Weir's own refusal to insert a keyed row with a value that only the stored row could have supplied. */
export function unavailableRefusal(target: Target, { unavailable = [] }: Part): Omit<Refusal, 'ordinal'> | undefined {
  if (target.key.length === 0 || unavailable.length === 0) return undefined;
  const message =
    'Debezium left this value out as unchanged, and no row is stored under the key. Set REPLICA IDENTITY FULL on the source table, and update the row there';
  return { sqlState: SqlState.nullValue, message, column: unavailable[0] };
}

/** The encoder drops explicit nulls, which leaves NOT NULL columns that a part has no field for. */
export function nullRefusal(target: Target, part: Part, inserts: boolean): Omit<Refusal, 'ordinal'> | undefined {
  const unavailable = inserts ? unavailableRefusal(target, part) : undefined;
  if (unavailable) return unavailable;
  const isListed = (columns: Column[], name: string): boolean => columns.some((column) => column.name === name);
  const column = target.shape.columns
    .filter((each) => each.notNull && !hasDefault(each))
    .find(({ name }) => (inserts ? !isListed(part.columns, name) : isListed(part.defaulted, name)))?.name;
  if (column === undefined) return undefined;
  return foreseen(target, SqlState.notNull, `null value in column "${column}" violates not-null constraint`, {
    column,
  });
}

/** Undefined unless events can feed them all. */
export function findColumns(target: Target, names: (string | null)[]): Column[] | undefined {
  const columns = names.flatMap((name) => (name === null ? [] : target.find(name) ?? []));
  return columns.length > 0 && columns.length === names.length ? columns : undefined;
}

function enumTest(column: Column): RowTest | undefined {
  if (!column.shape.isEnum) return undefined;
  return {
    columns: [column],
    fails: `s.c${column.index} <> all((select enum_range(null::${baseType(column)}))::text[])`,
    refusal: {
      sqlState: SqlState.invalidText,
      message: `invalid input value for enum ${column.shape.typeName}`,
      column: column.name,
    },
  };
}

function domainTest(target: Target, { name, column: columnName, expression }: DomainCheck): RowTest | undefined {
  const column = target.find(columnName);
  // Text has yet to be rounded to the domain's modifier.
  if (!column || (column.viaText && column.shape.typmod >= 0)) return undefined;
  const message = `value for domain ${column.shape.typeName} violates check constraint "${name}"`;
  return {
    columns: [column],
    fails: `(select not (${expression}) from (select ${stagedValue(column)} as value) candidate)`,
    refusal: { sqlState: SqlState.check, message, constraint: name, column: columnName },
  };
}

function checkTest(target: Target, { collations }: Constraints, check: Check): RowTest | undefined {
  const columns = findColumns(target, check.columns);
  if (!columns) return undefined;
  const collationOf = new Map(Object.entries(collations));
  const row = columns.map((column) => `${comparedValue(column, collationOf.get(column.name))} as ${column.sqlName}`);
  return {
    columns,
    fails: `(select not (${check.expression}) from (select ${row.join(', ')}) candidate)`,
    refusal: foreseen(target, SqlState.check, `new row violates check constraint "${check.name}"`, {
      constraint: check.name,
    }),
  };
}

function foreignKeyTest(
  target: Target,
  { name, parent, parts, predictable, toItself }: ForeignKey,
): RowTest | undefined {
  const columns = findColumns(
    target,
    parts.map((part) => part.column),
  );
  if (!columns || !predictable || toItself) return undefined;
  const matches = parts.map(
    (part, place) =>
      `p.${quoteIdentifier(part.parentColumn)} ${part.equals} ${comparedValue(columns[place], part.collation)}`,
  );
  return {
    columns,
    fails: `${allPresent(columns)} and not exists(select from ${parent} p where ${matches.join(' and ')})`,
    refusal: foreseen(target, SqlState.foreignKey, `new row violates foreign key constraint "${name}"`, {
      constraint: name,
    }),
  };
}

export const allPresent = (columns: Column[]): string =>
  `num_nulls(${columns.map(({ index }) => `s.c${index}`).join(', ')}) = 0`;

/** The tests that some of the parts can be put to, in the order in which PostgreSQL applies their constraints. */
export function rowTests(target: Target, constraints: Constraints, parts: Part[]): RowTest[] {
  const tests = [
    ...target.columns.map(enumTest),
    ...constraints.domainChecks.map((check) => domainTest(target, check)),
    ...constraints.checks.map((check) => checkTest(target, constraints, check)),
    ...constraints.foreignKeys.map((foreignKey) => foreignKeyTest(target, foreignKey)),
  ];
  return tests.filter(
    (test): test is RowTest => test !== undefined && parts.some((part) => hasAll(part, test.columns)),
  );
}

export const hasAll = (part: Part, columns: Column[]): boolean =>
  part.kind === 'rows' && columns.every((column) => part.columns.includes(column));

/** SQL for the number of the first test that the staged row `s` fails, or null. */
export function firstFailure(tests: RowTest[], parts: Part[]): string {
  const branches = tests.map((test, number) => {
    const able = parts.flatMap((part, partNumber) => (hasAll(part, test.columns) ? [partNumber] : []));
    const guard = able.length < parts.length ? `s.part in (${able.join(', ')}) and ` : '';
    return `when ${guard}${test.fails} then ${number}`;
  });
  return `case ${branches.join(' ')} end`;
}
