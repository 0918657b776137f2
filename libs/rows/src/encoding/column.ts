import { Bytes, Fault, Field, FieldTable, Kind, Value } from '@weir/fields';
import { schemalessWriter } from '../envelopes/schemaless';
import type { EventFields } from '../event-fields';
import type { ColumnPlan, RowSource } from '../plan';
import { describeValue, Problem } from '../problem';
import { writeText } from '../writers/text';
import { NULL_LENGTH, writeCell, Writer } from '../writers/writer';

const MISSING: Problem = { code: 'value_missing', reason: 'it needs a value' };

/** A column's plan, tied to the fields that feed it. */
export class Column {
  /** How many rows had a field for it since the last report. */
  fedCount = 0;
  private readonly refusesNull: boolean;
  /** A bit for each kind of value that is simply written as NULL. */
  private readonly nullKinds: number;
  /** The kind of value that is copied as it stands, if any. */
  private readonly textKind: number;
  private readonly firstField: Field;

  constructor(readonly plan: ColumnPlan, readonly fields: Field[], private readonly write: Writer) {
    this.refusesNull = plan.required || plan.shape.notNull;
    const absentIsNull = plan.whenAbsent?.view.getInt32(0) === NULL_LENGTH;
    this.nullKinds = this.refusesNull ? 0 : (1 << Kind.Null) | (absentIsNull ? 1 << Kind.Absent : 0);
    this.textKind = write === writeText ? Kind.Text : -1;
    this.firstField = fields[0] ?? new Field('');
  }

  /** Nearly every column has one field, and a loop over it would cost as much as writing a NULL. */
  valueIn(table: FieldTable): Value {
    return this.fields.length === 1 ? table.valueOf(this.firstField) : table.firstOf(this.fields);
  }

  /** Most cells are NULL or plain text, so those two are written without a call that V8 cannot inline. */
  appendCell(value: Value, out: Bytes): Problem | undefined {
    const { kind } = value;
    if ((this.nullKinds >> kind) & 1) out.appendInt32(NULL_LENGTH);
    else if (kind === this.textKind && value.clean) out.appendSized(value.bytes, value.start, value.end);
    else return this.appendOther(value, out);
    return undefined;
  }

  fault(value: Value, { code, reason }: Problem): Fault {
    const { name, shape } = this.plan;
    const subject = `Column ${name} (${shape.typeName})`;
    if (value.kind === Kind.Absent) return { code, column: name, message: `${subject} needs a field that is absent.` };
    return { code, column: name, message: `${subject} cannot take ${describeValue(value)}: ${reason}.` };
  }

  private appendOther(value: Value, out: Bytes): Problem | undefined {
    if (value.kind > Kind.Null) {
      const start = out.length;
      const problem = writeCell(this.write, value, out);
      // Programs that quote every CSV cell write "" for no value, which only a text column can take as it stands.
      if (problem === undefined || value.kind !== Kind.Untyped || value.start < value.end) return problem;
      out.length = start;
    } else if (value.kind === Kind.Absent) {
      const { whenAbsent, required } = this.plan;
      if (required || whenAbsent === undefined) return MISSING;
      out.append(whenAbsent, 0, whenAbsent.length);
      return undefined;
    }
    out.appendInt32(NULL_LENGTH);
    return this.refusesNull ? MISSING : undefined;
  }
}

/** `collected` is the field that holds the unknown fields as one object. */
export function bindColumn(plan: ColumnPlan, source: RowSource, event: EventFields, collected: Field): Column {
  const { name, from, write } = plan;
  const fields =
    from === 'name'
      ? event.table.wantByName(name)
      : from === 'unknown'
      ? [collected]
      : from.map((each) => event.want(each));
  // Avro carries Debezium's types in its own schema.
  const schemaless = source.envelope === 'debezium' && source.format.type !== 'avro' && schemalessWriter(plan);
  if (!schemaless) return new Column(plan, fields, write);
  return new Column(plan, fields, (value, out) => (event.hasSchema ? write : schemaless)(value, out));
}
