import type { ErrorCode } from '@weir/errors';

/** Why one event is dropped. Not an `Error`, whose stack trace would make a topic of garbage slow. */
export interface Fault {
  code: ErrorCode;
  message: string;
  column?: string;
  /** The registry's schema that the event names and could not be read with. */
  schemaId?: number;
}
