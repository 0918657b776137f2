// Bundles each service and the command line into one file under dist/. Packages stay outside the bundles.
// Whatever an `import()` of our own code reaches is initialised lazily, into variables that V8 cannot treat as constant.
// That costs the JSON scanner a tenth of its speed, so on the services' hot paths only packages are imported that way.
const { existsSync, readdirSync } = require('fs');
const { readFile } = require('fs/promises');
const { join } = require('path');
const swc = require('@swc/core');
const esbuild = require('esbuild');
const { dependencies } = require('../package.json');

const root = join(__dirname, '..');

/** Nest injects by the type metadata of decorated classes, which SWC emits and esbuild cannot. */
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      if (!/^\s*@[A-Z]\w*\(/m.test(source)) return undefined;
      const { code } = await swc.transform(source, { filename: path, sourceMaps: 'inline' });
      return { contents: code };
    });
  },
};

const entryPoints = Object.fromEntries(
  readdirSync(join(root, 'services'))
    .map((service) => [service === 'cli' ? 'weir' : service, join(root, 'services', service, 'src/main.ts')])
    .filter(([, main]) => existsSync(main)),
);

esbuild
  .build({
    entryPoints,
    outdir: join(root, 'dist'),
    bundle: true,
    platform: 'node',
    target: 'node16.14',
    supported: { 'dynamic-import': false },
    external: Object.keys(dependencies),
    sourcemap: true,
    sourcesContent: false,
    plugins: [decoratorMetadata],
  })
  .catch(() => process.exit(1));
