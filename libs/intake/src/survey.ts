import { Kind } from '@weir/fields';
import { checkFields, Chunk, OpenFile } from '@weir/files';
import { openFormat } from '@weir/formats';
import { readRun } from '@weir/records';
import { FieldReader, plainDate, plainNumber, spelledAs, Spelling } from '@weir/rows';
import { Ballot } from './ballot';
import type { Target } from './target';

type Mark = '.' | ',';

const TEXT_KINDS = new Set([Kind.Text, Kind.EscapedText, Kind.Untyped]);
/** How many events are looked at in any case. More are, while a question is open. */
const SAMPLE_EVENTS = 2_000;

/** Learns how a file spells numbers and dates from the texts that feed such columns. */
class Survey {
  private readonly marks = new Ballot<Mark>(
    'State the decimal mark: `--decimal .` or `--decimal ,` (`decimal` in a request or a format).',
  );
  private readonly orders = new Ballot<'dmy' | 'mdy'>(
    'State the order: `--dates dmy` or `--dates mdy` (`dates` in a request or a format).',
  );
  private readonly columns: { name: string; kind: ReturnType<typeof spelledAs>; from: string[] }[];
  /** Spreadsheets separate with semicolons where the comma is the decimal mark. */
  private readonly usualMark: Mark;
  private events = 0;

  constructor({ table, columns }: Target, private readonly file: OpenFile, private readonly given: Spelling) {
    this.usualMark = file.format.type === 'csv' && file.format.delimiter === ';' ? ',' : '.';
    this.columns = columns.flatMap((column) => {
      const { name } = column;
      const kind = spelledAs(column);
      const from = table.columns.find((spec) => spec.name === name)?.from?.filter((source) => source.startsWith('$'));
      const asked = kind && !column.isConstant && !(kind === 'date' ? given.dates : given.decimal);
      return asked && (from ? from.length > 0 : !/^[$@]/.test(name)) ? { name, kind, from: from ?? [name] } : [];
    });
    // In such a file a 1.000 far down must not pass for 1.
    if (this.usualMark === ',' && this.columns.some(({ kind }) => kind !== 'date')) this.marks.abstain();
  }

  async look({ run }: Chunk): Promise<void> {
    if (this.settled) return;
    const reader = new FieldReader(this.columns.map(({ from }) => from));
    const format = openFormat(this.file.format);
    for await (const records of readRun(run)) {
      for (const event = await format.events(records, { split: true }); !this.settled && event.next(); this.events++) {
        if (!reader.read(event)) this.lookAtEvent(reader, records.offset);
      }
    }
  }

  /** Throws if a value has two readings and nothing tells which is meant. */
  result(): Spelling {
    const { decimal = this.marks.result(this.usualMark), dates = this.orders.result('dmy') } = this.given;
    return { decimal, dates };
  }

  get settled(): boolean {
    return this.columns.length === 0 || (this.events >= SAMPLE_EVENTS && !this.marks.open && !this.orders.open);
  }

  private lookAtEvent(reader: FieldReader, place: number): void {
    this.columns.forEach(({ name, kind }, index) => {
      const text = TEXT_KINDS.has(reader.kind(index)) && reader.text(index)?.trim();
      if (!text) return;
      const describe = (one: string, other: string) => (): string =>
        `${this.file.unit === 'line' ? 'Line' : 'Row'} ${place}: ${JSON.stringify(
          text,
        )} for ${name} can mean ${one} or ${other}`;
      if (kind === 'date') this.lookAtDate(text, describe);
      else if (!/^-?\d+$/.test(text)) this.lookAtNumber(text, kind === 'integer', describe);
    });
  }

  private lookAtDate(text: string, describe: (one: string, other: string) => () => string): void {
    const dayFirst = plainDate(text, 'dmy');
    // Nobody who puts the month first separates with dots.
    const monthFirst = /^\d+\./.test(text) ? undefined : plainDate(text, 'mdy');
    if (!dayFirst || !monthFirst)
      return dayFirst || monthFirst ? this.orders.vote(dayFirst ? 'dmy' : 'mdy') : undefined;
    if (dayFirst === monthFirst) this.orders.abstain();
    else this.orders.doubt(describe(dayFirst, monthFirst));
  }

  private lookAtNumber(text: string, isInteger: boolean, describe: (one: string, other: string) => () => string): void {
    const [dot, comma] = [plainNumber(text, '.'), plainNumber(text, ',')];
    if (!dot || !comma) return dot || comma ? this.marks.vote(dot ? '.' : ',') : undefined;
    if (dot === comma) return this.marks.abstain();
    this.marks.doubt(describe(dot, comma));
    const [usual, other] = this.usualMark === '.' ? [dot, comma] : [comma, dot];
    const isPlain = this.usualMark === '.' && dot === text;
    const onlyUsualFits = isInteger && Number.isInteger(Number(usual)) && !Number.isInteger(Number(other));
    if (isPlain || onlyUsualFits) this.marks.vote(this.usualMark);
  }
}

/** Reads a whole file, so that damage or doubt is found before any of it is taken. */
export async function examine(target: Target, file: OpenFile, given: Spelling): Promise<Spelling> {
  const survey = new Survey(target, file, given);
  let unchecked = file.format.type === 'json' && target.header.needsKnownField;
  for await (const chunk of file.chunks) {
    if (unchecked) await checkFields(chunk, target.header.fields ?? []);
    unchecked = false;
    await survey.look(chunk);
    if (survey.settled) file.skim();
  }
  return survey.result();
}
