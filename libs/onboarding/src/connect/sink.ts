import type { Envelope } from '@weir/catalog';

/** What a connector does, in Weir's terms. The same holds for each of its tables. */
export class Sink {
  envelope?: Envelope;
  /** Deletes never reached the connector, or reached it as updates. */
  dropsDeletes = false;
  /** An untranslated transform may have masked or removed something. */
  hasUnknownSteps = false;
  /** Fields that were left out on purpose, by their last name. */
  readonly excluded = new Set<string>();
  /** If set, every field outside it was left out. */
  included?: Set<string>;
  /** Fields that were overwritten, and with what. Without a text, it was the zero of their type. */
  readonly masked = new Map<string, string | undefined>();
  /** The fields of the value that were made the message's key. */
  keyFields: string[] = [];
  /** What joins the names of nested fields, if they were flattened. */
  flattenedBy?: string;
  /** Applied to a topic's name before it goes into `table.name.format`. */
  readonly renames: ((topic: string) => string)[] = [];
  readonly columns = new Map<string, Record<string, unknown>>();
  readonly warnings: string[] = [];

  column(name: string, details: Record<string, unknown>): void {
    this.columns.set(name, { ...this.columns.get(name), ...details });
  }

  /** Adds a column whose value the connector made itself, and which earlier filters therefore never saw. */
  insert(name: string, details: Record<string, unknown>): void {
    this.column(name, details);
    this.excluded.delete(name);
    this.included?.add(name);
  }

  include(fields: string[]): void {
    if (fields.length > 0) this.included = new Set(fields.filter((field) => this.included?.has(field) ?? true));
  }

  rename(field: string, name: string, from: string): void {
    this.column(name, { ...(!this.columns.get(field)?.value && { from }), ...this.columns.get(field) });
    this.columns.delete(field);
    if (this.excluded.has(field)) this.excluded.add(name);
    if (this.included?.delete(field)) this.included.add(name);
    if (this.masked.has(field)) this.masked.set(name, this.masked.get(field));
  }

  get withholdsFields(): boolean {
    return this.hasUnknownSteps || this.included !== undefined || this.excluded.size + this.masked.size > 0;
  }
}
