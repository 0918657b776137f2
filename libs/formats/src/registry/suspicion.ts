import type { Fault } from '@weir/fields';
import type { Format } from '../format';
import { MAX_UNREAD_EVENTS } from './decoders';

/**
 * Gathers the events of one transaction that their schemas could not read. Only its end shows whether they are strays
 * among good events or the registry is at fault, and then the transaction must not commit.
 */
export class RegistrySuspicion {
  private readonly unread = new Map<Format, Map<number, number>>();

  /** Throws as soon as the rest could change nothing. */
  note(format: Format, { schemaId }: Fault): void {
    if (schemaId === undefined) return;
    const counts = this.unread.get(format) ?? new Map<number, number>();
    const events = (counts.get(schemaId) ?? 0) + 1;
    this.unread.set(format, counts.set(schemaId, events));
    if (events === MAX_UNREAD_EVENTS) format.allowDrops?.(schemaId, events);
  }

  settle(): void {
    for (const [format, counts] of this.unread) {
      for (const [schemaId, events] of counts) format.allowDrops?.(schemaId, events);
    }
  }
}
