import { existsSync, readdirSync, readFileSync } from 'fs';
import { dirname, join } from 'path';
import { catalogSchema, parseCatalog } from '@weir/catalog';
import { readYaml, validate } from '@weir/config';
import { settingsSchema } from '@weir/settings';
import { createProgram } from '../../services/cli/src/program';

const ROOT = join(__dirname, '../..');

const pages = ['.', 'docs', 'docs/reference']
  .flatMap((folder) => readdirSync(join(ROOT, folder)).map((name) => join(folder, name)))
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: readFileSync(join(ROOT, page), 'utf8') }));

const blocks = (language) =>
  pages.flatMap(({ page, text }) =>
    [...text.matchAll(new RegExp(`^ *\`\`\`(?:${language})\\n([^]*?)^ *\`\`\``, 'gm'))].map(([, body]) => ({
      page,
      body,
    })),
  );

/** Stands in for `{ env: NAME }` and `{ file: PATH }`, with a value that suits any setting that an example hides. */
const reveal = (_key, value) => (value?.env || value?.file ? 'https://example.com/a-long-secret' : value);

it.each(blocks('yaml'))('the YAML in $page is valid (%#)', ({ body }) => {
  const { value, problems } = readYaml(body);
  const { columns, ...document } = JSON.parse(JSON.stringify(value), reveal);
  const part = (isOfCatalog) =>
    Object.fromEntries(
      Object.entries(document).filter(([key]) => key in catalogSchema.parse({ batching: {} }) === isOfCatalog),
    );
  expect([...problems, ...validate(settingsSchema, part(false)).problems]).toEqual([]);
  expect(() => parseCatalog({ ...part(true), ...(columns && { tables: { example: { columns } } }) })).not.toThrow();
});

function withoutActions(command) {
  command.configureOutput({ writeOut: () => undefined, writeErr: () => undefined }).allowExcessArguments(false);
  if (command.commands.length === 0) command.action(() => undefined);
  command.commands.forEach(withoutActions);
  return command;
}

it('every command in an example is one that weir takes', () => {
  const commands = blocks('sh|console|text').flatMap(({ page, body }) =>
    [...body.matchAll(/(?:^(?:\$ | {2})?|&& )(?:[A-Z_]+=\S+ )*weir ([^#|&>\n]+)/gm)].map(([, line]) => ({
      page,
      line,
    })),
  );
  const refused = commands.filter(({ line }) => {
    const words = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, ''));
    try {
      withoutActions(createProgram()).parse(words, { from: 'user' });
      return false;
    } catch (error) {
      return error.exitCode !== 0;
    }
  });
  expect(commands.length).toBeGreaterThan(50);
  expect(refused).toEqual([]);
});

it('every link leads to a file, and to a heading that it has', () => {
  const anchorsOf = (text) =>
    [...text.matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap(({ page, text }) =>
    [...text.matchAll(/]\((?!\w+:)([^)#\s]*)(?:#([^)]*))?\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(ROOT, dirname(page), path) : join(ROOT, page);
      const isWhole = existsSync(target) && (!anchor || anchorsOf(readFileSync(target, 'utf8')).includes(anchor));
      return isWhole ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
