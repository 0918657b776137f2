import { setTimeout as sleep } from 'timers/promises';
import { Controller, Param, Post, Req, Res } from '@nestjs/common';
import { CatalogWatcher } from '@weir/catalog';
import { Database } from '@weir/database';
import { Drops, dropsOf, eventsInFlight, forgetOldRequests, Intake, takeRequest } from '@weir/intake';
import { Clusters, Loops, ServiceContext } from '@weir/service-kit';
import type { Request, Response } from 'express';
import { Allow } from '../access/allow';
import { Bodies } from './body';
import { readParameters } from './parameters';

const LISTED_DROPS = 100;
const FORGET_EVERY_MS = 60_000;
/** Each prompt costs the batching manager a look at the ledger, so requests that do not wait share one. */
const PROMPT_WITHIN_MS = 50;
const FIRST_LOOK_MS = 20;
const SLOWEST_LOOK_MS = 500;

@Controller('api/tables/:name/events')
export class EventsController {
  private readonly bodies = new Bodies();
  private readonly intake: Intake;
  private promptTimer?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    catalog: CatalogWatcher,
    private readonly clusters: Clusters,
    context: ServiceContext,
    loops: Loops,
  ) {
    this.intake = new Intake(database, catalog, context.settings.kafka && ((flush) => this.prompt(flush)));
    loops.every('forget idempotency keys', FORGET_EVERY_MS, () => forgetOldRequests(database));
  }

  @Post()
  @Allow('sender')
  async send(@Param('name') name: string, @Req() request: Request, @Res() response: Response): Promise<void> {
    const { waitMs, ...parameters } = readParameters(request);
    const table = await this.intake.table(name);
    const receipt = await this.bodies.use(request, (body) =>
      takeRequest(this.intake, { ...parameters, table, body, flush: waitMs > 0 }),
    );
    // The events are taken by now. An error would have the sender repeat them.
    const drops = waitMs > 0 ? await this.awaitLanding(receipt.id, waitMs, response).catch(() => undefined) : undefined;
    response.status(drops ? 200 : 202).json({ table: table.name, ...receipt, landed: drops !== undefined, ...drops });
  }

  private prompt(now: boolean): void {
    if (!now) {
      this.promptTimer ??= setTimeout(() => this.prompt(true), PROMPT_WITHIN_MS).unref();
      return;
    }
    clearTimeout(this.promptTimer);
    this.promptTimer = undefined;
    this.clusters.prompts.send('blobs', {});
  }

  private async awaitLanding(load: string, waitMs: number, { socket }: Response): Promise<Drops | undefined> {
    const startedAtMs = Date.now();
    while ((await eventsInFlight(this.database, load)) > 0) {
      const waitedMs = Date.now() - startedAtMs;
      if (waitedMs >= waitMs || socket?.destroyed) return undefined;
      await sleep(Math.min(FIRST_LOOK_MS + waitedMs / 4, SLOWEST_LOOK_MS, waitMs - waitedMs));
    }
    return dropsOf(this.database, load, LISTED_DROPS);
  }
}
