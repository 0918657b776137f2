import { spawn } from 'child_process';
import { randomBytes } from 'crypto';
import { once } from 'events';
import { mkdirSync, rmSync, writeFileSync } from 'fs';
import { dirname, join, relative } from 'path';
import { buildWeir, Demo, freePorts, runScript, say, startStack, WEIR_BIN, WORKSPACE } from '..';
import { showProgress } from '../demo/progress';
import { areFree } from '../servers/ports';

const ENV_FILE = join(WORKSPACE, '.local/env');
const USUAL_PORT = 8400;
const SERVICE_COUNT = 6;

async function choosePort(): Promise<string> {
  const usual = Array.from({ length: SERVICE_COUNT }, (_, index) => USUAL_PORT + index);
  return process.env.WEIR_PORT ?? `${(await areFree(usual)) ? USUAL_PORT : (await freePorts(SERVICE_COUNT))[0]}`;
}

/** Lets another terminal reach this demo. The file holds a password, so only its owner can read it. */
function shareEnvironment(env: Record<string, string>): void {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}='${value.replaceAll("'", "'\\''")}'\n`);
  mkdirSync(dirname(ENV_FILE), { recursive: true });
  writeFileSync(ENV_FILE, exports.join(''), { mode: 0o600 });
  process.once('exit', () => rmSync(ENV_FILE, { force: true }));
}

/** Resolves with the exit code of `weir up`, once it and the demo have stopped. */
async function runDemo(demo: Demo, stopping: AbortController): Promise<number> {
  const shared = { ...demo.env, WEIR_PORT: await choosePort() };
  const env = { WEIR_LOG_LEVEL: 'warn', ...process.env, ...shared };
  say("Sending the shop's past orders");
  await demo.prepare();
  if (stopping.signal.aborted) return 0;
  shareEnvironment(shared);

  const weir = spawn(process.execPath, [WEIR_BIN, 'up'], { env, stdio: 'inherit' });
  const exited = once(weir, 'exit');
  void once(stopping.signal, 'abort').then(() => weir.kill('SIGTERM'));
  weir.once('exit', () => stopping.abort());

  say(`
A tea shop and its vans are sending events. Watch them at http://127.0.0.1:${env.WEIR_PORT}/ or in another terminal:

  . ${relative(process.env.INIT_CWD ?? '.', ENV_FILE)}
  node ${relative(process.env.INIT_CWD ?? '.', WEIR_BIN)} status

Ctrl-C stops everything.\n`);
  try {
    await Promise.all([
      demo.sendLiveEvents(stopping.signal),
      demo.startMonitoring(stopping.signal),
      showProgress(demo.env.DATABASE_URL, stopping.signal),
    ]);
  } catch (error) {
    // Ctrl-C also reaches a `weir apply` that is under way, and fails it.
    if (!stopping.signal.aborted) throw error;
  } finally {
    stopping.abort();
    await exited;
  }
  return weir.exitCode ?? 0;
}

runScript(async () => {
  const [stack] = await Promise.all([
    startStack({ postgres: { password: randomBytes(12).toString('hex') } }),
    buildWeir(),
  ]);
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  const ownsServers = stack.kafka && stack.postgres;
  const demo = new Demo(stack.env, ownsServers ? 'demo' : `demo_${randomBytes(3).toString('hex')}`);
  try {
    return await runDemo(demo, stopping);
  } finally {
    if (!ownsServers) await demo.remove();
    await stack.close();
  }
});
