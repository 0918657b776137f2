import fc from 'fast-check';
import { createDatabase } from '../../../../tests/support/database';
import { encodeInto } from '../../../../tests/support/encoding';

let database;
beforeAll(async () => {
  database = await createDatabase({ migrated: false });
  await database.query(`
    create function cast_or_null(value text, type text) returns text language plpgsql as $$
    declare result text;
    begin
      execute format('select %L::%s::text', value, type) into result;
      return result;
    exception when data_exception then return null;
    end $$;
    create type mood as enum ('sad', 'glad');
    create domain price as numeric(6,2)`);
});
afterAll(() => database.drop());

/** What each JSON value becomes in a column: its text as PostgreSQL prints it, or the code of its drop. */
async function stored(type, jsonValues, column = {}) {
  const messages = jsonValues.map((json) => `{"v":${json}}`);
  const { results } = await encodeInto(database, `v ${type}`, messages, { table: { columns: { v: column } } });
  return results.map((result) => result.code ?? result.v);
}

/** PostgreSQL must read the same value from each text, or refuse it too. */
async function expectAsPostgres(
  type,
  texts,
  { column = {}, json = JSON.stringify, via = undefined, zone = 'UTC' } = {},
) {
  const ours = await stored(
    type,
    texts.map((text) => json(text)),
    column,
  );
  const theirs = await database.transaction(async (session) => {
    await session.query(`select set_config('timezone', $1, true)`, [zone]);
    const sql = 'select cast_or_null(text, $2) as v from unnest($1::text[]) text';
    const values = (await session.query(sql, [texts, via ? `${via}::${type}` : type])).map(({ v }) => v);
    await session.query(`set local timezone = 'UTC'`);
    return session.query(sql, [values, type]);
  });
  const pairs = texts.map((text, index) => [text, /^value_/.test(ours[index]) ? null : ours[index], theirs[index].v]);
  expect(pairs.filter(([, mine, postgres]) => mine !== postgres).slice(0, 5)).toEqual([]);
  expect(pairs.filter(([, mine]) => mine !== null).length).toBeGreaterThan(texts.length / 20);
}

const sample = (arbitrary, numRuns = 500) => fc.sample(arbitrary, { seed: 7, numRuns });
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const optional = (part) => fc.oneof(fc.constant(''), part);
const digits = (maxLength) =>
  fc.stringOf(fc.constantFrom(...'000123456789999'), { minLength: 1, maxLength, size: 'max' });
const decimals = (whole, fraction, exponent) =>
  joined(
    fc.constantFrom('', '-'),
    digits(whole).map((text) => text.replace(/^0+(?=.)/, '')),
    optional(digits(fraction).map((text) => `.${text}`)),
    optional(fc.integer({ min: -exponent, max: exponent }).map((power) => `e${power}`)),
  );
const asNumber = { json: String };

describe('numbers', () => {
  const edges = [15n, 31n, 32n, 53n, 62n, 63n, 64n].flatMap((bits) =>
    [-1n, 0n, 1n].flatMap((step) => [String(2n ** bits + step), String(-(2n ** bits) + step)]),
  );

  it.each(['smallint', 'integer', 'bigint'])('go into %s as PostgreSQL rounds them', async (type) => {
    const texts = [
      ...edges,
      ...sample(decimals(6, 3, 3)),
      ...sample(decimals(20, 3, 5)),
      ...sample(fc.bigIntN(64).map(String)),
    ];
    await expectAsPostgres(type, texts, { ...asNumber, column: { round: true }, via: 'numeric' });
  });

  it.each(['numeric', 'numeric(12,2)', 'numeric(5,5)', 'numeric(38,0)', 'price'])('go into %s', async (type) => {
    const texts = [...sample(decimals(3, 8, 8)), ...sample(decimals(40, 30, 40))];
    await expectAsPostgres(type, texts, { ...asNumber, column: { round: true } });
  });

  it.each(['real', 'double precision'])('take the nearest %s', async (type) => {
    const ties = [
      '1.00000005960464477539062500001',
      '1.000000059604644775390625',
      '1.00000017881393432617187499',
      '16777217',
    ];
    const limits = [
      '3.4028235677973366e38',
      '3.4028235677973367e38',
      '7.0064923216240854e-46',
      '7.0064923216240853e-46',
    ];
    const doubles = ['9007199254740993', '9007199254740993.001', '4.9e-324', '2e-324', '1.8e308', '-0', '1e23'];
    const printed = sample(fc.tuple(fc.nat(), fc.nat()), 3000).map(([a, b]) => String((a + 1) / (b + 1)));
    const texts = [
      ...ties,
      ...limits,
      ...doubles,
      ...printed,
      ...sample(decimals(10, 12, 12), 3000),
      ...sample(decimals(25, 25, 330)),
    ];
    await expectAsPostgres(type, texts, asNumber);
  });

  it('are converted only when nothing is lost', async () => {
    expect(await stored('bigint', ['"12"', '12.0', '1.2e1', '" +012 "', '7205759403792793601', '-0.0'])).toEqual([
      '12',
      '12',
      '12',
      '12',
      '7205759403792793601',
      '0',
    ]);
    expect(
      await stored('integer', [
        '2.7',
        '3000000000',
        '1e999999999999',
        '1e-999999999999',
        '"many"',
        '""',
        '"."',
        'true',
        '[1]',
      ]),
    ).toEqual([
      'value_inexact',
      'value_out_of_range',
      'value_out_of_range',
      'value_inexact',
      ...Array(5).fill('value_wrong_type'),
    ]);
    expect(
      await stored('numeric(20,2)', ['1234567890123456.78', '1.500', '1.005', '1e18', '"NaN"', '"+DE="', '"1,5"']),
    ).toEqual([
      '1234567890123456.78',
      '1.50',
      'value_inexact',
      'value_out_of_range',
      ...Array(3).fill('value_wrong_type'),
    ]);
    expect(await stored('float8', ['"NaN"', '"-Infinity"', '"1.5"'])).toEqual(['NaN', '-Infinity', '1.5']);
  });
});

describe('text', () => {
  it.each(['text', 'varchar', 'bpchar(40)'])('goes into %s unchanged', async (type) => {
    const strings = sample(fc.oneof(fc.asciiString(), fc.fullUnicodeString())).filter((text) => !text.includes('\0'));
    await expectAsPostgres(type, strings);
  });

  it('keeps the empty string, NULL, \\N and line breaks apart', async () => {
    expect(await stored('text', ['""', 'null', '"\\\\N"', '"a\\tb\\r\\nc"'])).toEqual(['', null, '\\N', 'a\tb\r\nc']);
  });

  it('takes other values as they were written', async () => {
    expect(await stored('text', ['1.50', 'true', '{"a": [1]}'])).toEqual(['1.50', 'true', '{"a": [1]}']);
  });

  it('is measured in characters, and never shortened', async () => {
    expect(await stored('varchar(3)', ['"日本🌊"', '"abcd"', '"abc "'])).toEqual([
      '日本🌊',
      'value_too_long',
      'value_too_long',
    ]);
  });

  it('is dropped where PostgreSQL cannot hold it', async () => {
    const values = ['"ab\\u0000cd"', '{"t":"hi \\ud83c"}', '"\\udf0a\\ud83c"', '{"t":"\\ud83c\\udf0a"}', '"\\\\u0000"'];
    const dropped = 'value_unstorable_text';
    expect(await stored('text', values)).toEqual([dropped, values[1], dropped, values[3], '\\u0000']);
    expect(await stored('jsonb', values)).toEqual([dropped, dropped, dropped, '{"t": "🌊"}', values[4]]);
    expect(await stored('json', values)).toEqual(values);
  });
});

describe('times', () => {
  const two = (max) => fc.nat(max).map((number) => String(number).padStart(2, '0'));
  const date = (min, max) =>
    joined(
      fc.integer({ min, max }).map((year) => `${year}`.padStart(4, '0')),
      fc.constant('-'),
      two(13),
      fc.constant('-'),
      two(32),
    );
  const clock = joined(
    two(23),
    fc.constant(':'),
    two(59),
    optional(joined(fc.constant(':'), two(59), optional(digits(6).map((text) => `.${text}`)))),
  );
  const offset = fc.oneof(
    fc.constantFrom('', 'Z', ' UTC'),
    joined(fc.constantFrom('+', '-'), two(14), fc.constantFrom('', '30', ':45')),
  );

  it('are read as PostgreSQL reads ISO 8601', async () => {
    await expectAsPostgres(
      'timestamptz',
      sample(joined(date(1, 9999), fc.constantFrom('T', ' '), clock, offset), 2000),
    );
    await expectAsPostgres('timestamp', sample(joined(date(1900, 2100), fc.constant('T'), clock)));
    await expectAsPostgres('date', [...sample(date(1, 9999)), '1900-02-29', '2000-02-29', 'infinity', '-infinity']);
    await expectAsPostgres('time', [...sample(clock), '24:00:00', '24:00:01', '12:60']);
  });

  it.each(['Europe/Berlin', 'America/New_York', 'Australia/Lord_Howe'])('follow the clocks of %s', async (zone) => {
    const halfHours = Array.from({ length: 10 }, (_, index) => `0${index >> 1}:${index % 2 ? '30' : '00'}`);
    const changes = ['03-14', '03-28', '04-04', '10-03', '10-31', '11-07'].flatMap((day) =>
      halfHours.map((time) => `2021-${day} ${time}`),
    );
    const texts = [...changes, ...sample(joined(date(1990, 2021), fc.constant(' '), clock), 200)];
    await expectAsPostgres('timestamptz', texts, { zone, column: { zone } });
    await expectAsPostgres(
      'timestamp',
      texts.map((text) => `${text}Z`),
      { zone, column: { zone }, via: 'timestamptz' },
    );
  });

  it('take every spelling that can mean only one thing', async () => {
    const spellings = [
      '2022-03-27T02:30:00.000+05:45',
      '2022-03-26t20:45:00z',
      '2022/3/26 20:45',
      '20220326T204500Z',
      '2022-03-26 8:45 PM',
      '2022-03-26T21:45:00+01:00[Europe/Paris]',
      'Sat, 26 Mar 2022 20:45:00 GMT',
      'March 26, 2022, 8:45 pm',
      '26/Mar/2022:13:45:00 -0700',
      '2022-03-26 20:45:00,0000009',
    ];
    expect(
      await stored(
        'timestamptz',
        spellings.map((text) => `"${text}"`),
      ),
    ).toEqual(spellings.map(() => '2022-03-26 20:45:00+00'));
    const doubtful = [
      '"03/04/2022"',
      '"now"',
      '"2022-03-26 20:45 UTC+3"',
      '"2022-03-26 20:45 EST"',
      '"20220326"',
      '1655283723',
      '""',
    ];
    expect(await stored('timestamptz', doubtful)).toEqual(doubtful.map(() => 'value_wrong_type'));
  });

  it.each([
    ['s', '1655283723.456789', '2022-06-15 09:02:03.456789+00'],
    ['s', '1.655283723e9', '2022-06-15 09:02:03+00'],
    ['s', '1655283723456', 'value_out_of_range'],
    ['ms', '"1655283723456"', '2022-06-15 09:02:03.456+00'],
    ['ms', '-1', '1969-12-31 23:59:59.999+00'],
    ['ms', '0', '1970-01-01 00:00:00+00'],
    ['ms', '"2022-06-15"', '2022-06-15 00:00:00+00'],
    ['us', '1655283723456789', '2022-06-15 09:02:03.456789+00'],
    ['ns', '1655283723456789999', '2022-06-15 09:02:03.456789+00'],
    ['ns', '-1', '1969-12-31 23:59:59.999999+00'],
  ])('count in %s from %s', async (unit, json, expected) => {
    expect(await stored('timestamptz', [json], { unit })).toEqual([expected]);
  });

  it.each([
    ['dd/MM/yyyy HH:mm', '"03/04/2022 12:30"', '2022-04-03 10:30:00+00'],
    ['MM/dd/yy h:mm:ss.SSS a', '"3/4/22 12:30:01.250 AM"', '2022-03-03 23:30:01.25+00'],
    ["EEE d MMMM yyyy 'at' HH:mm ZZ", '"Sun 3 april 2022 at 12:30 -02:00"', '2022-04-03 14:30:00+00'],
    ['yyyyMMdd', '20220103', '2022-01-02 23:00:00+00'],
    ['yyyyMMdd', '2022013', 'value_wrong_type'],
    ['dd/MM/yyyy', '"31/04/2022"', 'value_wrong_type'],
  ])('follow the format %s for %s', async (format, json, expected) => {
    expect(await stored('timestamptz', [json], { format, zone: 'Europe/Berlin' })).toEqual([expected]);
  });

  it.each(['YYYY-MM-DD', 'HH:mm', 'yyyy-MM-dd hh:mm'])('refuse the format %s', async (format) => {
    await expect(stored('timestamptz', ['1'], { format })).rejects.toThrow(/format/);
  });

  it('are cut and never rounded, and lose a time of day only when asked to', async () => {
    expect(await stored('timestamp(0)', ['"2022-12-31T23:59:59.9"'])).toEqual(['2022-12-31 23:59:59']);
    expect(await stored('date', ['"2022-06-15T00:00:00Z"', '"2022-06-15T09:00:00Z"'])).toEqual([
      '2022-06-15',
      'value_inexact',
    ]);
    expect(await stored('date', ['"2022-06-15T23:00:00Z"'], { round: true, zone: 'Asia/Tokyo' })).toEqual([
      '2022-06-16',
    ]);
    expect(await stored('time', ['3723500', '86400001', '"09:00Z"'], { unit: 'ms' })).toEqual([
      '01:02:03.5',
      'value_wrong_type',
      'value_wrong_type',
    ]);
  });
});

describe('other types', () => {
  it('agree with PostgreSQL', async () => {
    const uuids = sample(fc.uuid(), 50).flatMap((id) => [
      id,
      id.toUpperCase(),
      `{${id}}`,
      id.replaceAll('-', ''),
      id.replace(/.$/, 'g'),
      id.slice(1),
    ]);
    await expectAsPostgres('uuid', uuids);
    const prefix = optional(fc.nat(140).map((bits) => `/${bits}`));
    await expectAsPostgres('inet', [
      ...sample(joined(fc.oneof(fc.ipV4(), fc.ipV6()), prefix)),
      '::',
      '1.2.3.256',
      '1.2.3.4.5',
      'host',
    ]);
    await expectAsPostgres('boolean', ['true', 'F', 'Yes', 'oFF', ' 1 ', '0', '2', 'maybe', '']);
    await expectAsPostgres('jsonb', sample(fc.json().filter((json) => json !== 'null')), { json: String });
    await expectAsPostgres('mood', ['sad', 'glad']);
  });

  it('decode bytes from base64 or hex, and from nothing else', async () => {
    expect(await stored('bytea', ['"AP8="', '"\\\\x00ff"', '""', '"hello"', '12'])).toEqual([
      '\\x00ff',
      '\\x00ff',
      '\\x',
      'value_wrong_type',
      'value_wrong_type',
    ]);
  });

  it('make arrays of any of them', async () => {
    expect(
      await stored('int[]', [
        '[1, null,"3"]',
        '[]',
        '[[1,2],[3,4]]',
        '[[],[]]',
        '"{1, 2}"',
        '"[5]"',
        '[[1],[2,3]]',
        '[1,[2]]',
        '[1.5]',
        '7',
      ]),
    ).toEqual([
      '{1,NULL,3}',
      '{}',
      '{{1,2},{3,4}}',
      '{}',
      '{1,2}',
      '{5}',
      'value_wrong_type',
      'value_wrong_type',
      'value_inexact',
      'value_wrong_type',
    ]);
    await expectAsPostgres('text[]', ['{a b , "c,\\"d", NULL,"NULL"}', '{{a},{b}}', '{a', '{}']);
    expect(await stored('jsonb[]', ['[[1],{"a":2},"x"]'])).toEqual(['{[1],"{\\"a\\": 2}","\\"x\\""}']);
    expect(await stored('mood[]', ['["glad"]'])).toEqual(['{glad}']);
    expect(await stored('price[]', ['[1.5]', '[1.555]'])).toEqual(['{1.50}', 'value_inexact']);
    expect(await stored('timestamptz[]', ['[0]'], { unit: 's' })).toEqual(['{"1970-01-01 00:00:00+00"}']);
  });
});

it.each([
  ['money', '1.250', '1.255', 'value_inexact'],
  ['name', JSON.stringify('é'.repeat(31)), JSON.stringify('é'.repeat(32)), 'value_too_long'],
  ['"char"', '"a"', '"ab"', 'value_too_long'],
  ['money[]', '[1.25, null]', '[1.25, 1.255]', 'value_inexact'],
  ['"char"[]', '"{a,b}"', '"{a,bc}"', 'value_too_long'],
])('does not let the parser of %s round or cut', async (type, fits, loses, code) => {
  expect(await stored(type, [fits, loses])).toEqual([expect.not.stringMatching(/^value_/), code]);
});
