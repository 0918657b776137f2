import { finished } from 'stream/promises';
import type { Connection, PoolClient, QueryResult } from 'pg';
import { from as copyFrom, to as copyTo } from 'pg-copy-streams';
import { databaseFault } from './faults';

/** Runs statements, inside a transaction or not. */
export interface Queryable {
  query<Row = Record<string, unknown>>(sql: string, values?: unknown[]): Promise<Row[]>;
}

/** One checked-out connection. Every failure leaves it as a `WeirError`. */
export class Session implements Queryable {
  constructor(readonly client: PoolClient) {}

  async query<Row = Record<string, unknown>>(sql: string, values?: unknown[]): Promise<Row[]> {
    return (await this.execute(sql, values)).rows;
  }

  /** Like `query`, with the command tag and row count. Of several statements, the last one's result is returned. */
  async execute(sql: string, values?: unknown[]): Promise<QueryResult> {
    const result = await this.send(sql, values).catch(rethrow);
    return Array.isArray(result) ? result[result.length - 1] : result;
  }

  /**
   * Runs `COPY ... FROM STDIN` and returns PostgreSQL's row count. The data goes as one buffer, because the stream
   * throws an uncaught error for a write that is queued when the server refuses a row.
   */
  async copyIn(sql: string, data: Buffer): Promise<number> {
    const stream = this.client.query(copyFrom(sql));
    await finished(stream.end(data)).catch(rethrow);
    return (stream as typeof stream & { rowCount: number }).rowCount;
  }

  /** Runs `COPY ... TO STDOUT` and returns all that it sent. */
  async copyOut(sql: string): Promise<Buffer> {
    const chunks: Buffer[] = [];
    await finished(this.client.query(copyTo(sql)).on('data', (chunk: Buffer) => chunks.push(chunk))).catch(rethrow);
    return Buffer.concat(chunks);
  }

  /** `pg` writes a statement with values as six messages, each a system call and a packet unless they are held back. */
  private send(sql: string, values?: unknown[]): Promise<QueryResult> {
    const { stream } = (this.client as PoolClient & { connection: Connection }).connection;
    stream.cork();
    try {
      return this.client.query(sql, values);
    } finally {
      stream.uncork();
    }
  }
}

function rethrow(error: unknown): never {
  throw databaseFault(error);
}
