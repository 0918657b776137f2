import 'reflect-metadata';
import type { AddressInfo } from 'net';
import type { Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { Database } from '@weir/database';
import { WeirError } from '@weir/errors';
import { loadSettings, requireKafka, Settings, tuneV8 } from '@weir/settings';
import { Logger, Metrics, startTracing } from '@weir/telemetry';
import { version } from '../../../package.json';
import { dropIdleSocketsOnClose } from './idle-sockets';
import { Lifecycle } from './lifecycle';
import { Loops } from './loops';
import { ServiceContext } from './service-context';
import { ServiceModule } from './service.module';

export interface ServiceDefinition {
  name: string;
  module: Type;
  needsKafka: boolean;
  /** By default 4. */
  maxConnections?(settings: Settings): number;
  /** Cuts a database call that takes longer. By default none is cut. */
  databaseDeadlineMs?: number;
  /** Runs before the service listens. What it throws ends the start. */
  configure?(app: NestExpressApplication, settings: Settings): void | Promise<void>;
}

/** Shorter than Kubernetes' default grace period. Stopping hard is as safe as stopping cleanly, only slower to recover. */
const SHUTDOWN_DEADLINE_MS = 20_000;

/** Runs a service until it is told to stop. Rejects if it cannot start. */
export async function runService(service: ServiceDefinition): Promise<void> {
  const stopAsked = new Promise<string>((resolve) => {
    // `disconnect` comes when `weir up` itself has been killed.
    for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(event, () => resolve(event));
  });
  tuneV8();
  const settings = loadSettings();
  if (service.needsKafka) requireKafka(settings);
  const logger = new Logger(service.name, settings.logLevel);
  const stopTracing = await startTracing(service.name);
  const app = await createApp(service, settings, logger);
  await service.configure?.(app, settings);
  const { port } = await listen(app, settings);
  logger.info('Listening', { host: settings.host, port, version });

  const lifecycle = app.get(Lifecycle);
  const running = lifecycle.prepared.then(() => {
    logger.info('Started');
    return stopAsked;
  });
  logger.info('Stopping', { reason: await Promise.race([stopAsked, running]) });
  const stopped = Promise.all([lifecycle.stop(), app.get(Loops).stop()])
    .then(() => app.close())
    .then(() => Promise.all([lifecycle.close(), stopTracing()]));
  await Promise.race([stopped, new Promise((resolve) => setTimeout(resolve, SHUTDOWN_DEADLINE_MS))]);
}

function createApp(service: ServiceDefinition, settings: Settings, logger: Logger): Promise<NestExpressApplication> {
  const root = ServiceModule.around(service.module, {
    context: new ServiceContext(service.name, settings, service.needsKafka),
    logger,
    metrics: new Metrics(service.name, version),
    database: new Database({
      url: settings.databaseUrl,
      applicationName: `weir ${service.name}`,
      maxConnections: service.maxConnections?.(settings),
      deadlineMs: service.databaseDeadlineMs,
    }),
  });
  return NestFactory.create<NestExpressApplication>(root, { logger: false, abortOnError: false, bodyParser: false });
}

async function listen(app: NestExpressApplication, { host, port }: Settings): Promise<AddressInfo> {
  app.disable('x-powered-by');
  await app.init();
  try {
    return dropIdleSocketsOnClose(await app.listen(port, host)).address() as AddressInfo;
  } catch (error) {
    throw new WeirError('settings_invalid', `Cannot listen on ${host}:${port}: ${(error as Error).message}`, {
      cure: 'Set WEIR_PORT to a free port, and WEIR_HOST to an address of this machine.',
    });
  }
}
