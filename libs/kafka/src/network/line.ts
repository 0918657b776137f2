import { WeirError } from '@weir/errors';
import type { SASLOptions } from 'kafkajs';
import net from 'net';
import tls from 'tls';
import type { Request, ResponseTo } from '../protocol/request';
import { FrameReader } from './frames';
import { Conversation } from './kafkajs';

export interface Address {
  host: string;
  port: number;
}

export interface Credentials {
  clientId: string;
  tls?: tls.ConnectionOptions;
  sasl?: SASLOptions;
}

export interface SendOptions {
  /** How long the request allows the broker to hold it. */
  waitMs?: number;
  signal?: AbortSignal;
}

/** A broker that sends nothing for this long, beyond what a request lets it wait, counts as gone. */
const SILENCE_MS = 5_000;
/** Below the four minutes after which cloud load balancers forget a quiet connection. */
const KEEP_ALIVE_MS = 30_000;

/** One socket to one broker, for one request at a time. Any failure ends it for good. */
export class Line {
  /** Why it ended. */
  fault: WeirError | undefined;
  /** It ended because the broker fell silent, which unlike a refusal is slow to find out. */
  timedOut = false;

  private readonly conversation: Conversation;
  private socket: net.Socket | undefined;
  private silence: NodeJS.Timeout | undefined;
  private reads = 0;
  private answers = 0;
  private rejectPending: ((fault: WeirError) => void) | undefined;

  constructor(private readonly address: Address, private readonly credentials: Credentials) {
    this.conversation = new Conversation(credentials.clientId, credentials.sasl, (ready) => this.openSocket(ready));
  }

  async open(): Promise<void> {
    await this.watch(() => this.conversation.greet());
    // The token's endpoint may take its time too.
    await this.watch(() => this.conversation.authenticate(), SILENCE_MS);
  }

  async send<Sent extends Request>(request: Sent, { waitMs = 0, signal }: SendOptions): Promise<ResponseTo<Sent>> {
    const abort = (): void => this.close();
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    try {
      return await this.watch(() => this.conversation.ask(request), waitMs + this.conversation.throttledMs);
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  close(): void {
    this.end(new Error('the request was called off'));
  }

  private async watch<Result>(work: () => Promise<Result>, waitMs = 0): Promise<Result> {
    if (this.fault) throw this.fault;
    this.silence = setTimeout(() => this.endIfSilent(SILENCE_MS + waitMs), SILENCE_MS + waitMs);
    try {
      return await new Promise<Result>((resolve, reject) => {
        this.rejectPending = reject;
        work().then(resolve, (error) => this.end(error));
      });
    } finally {
      clearTimeout(this.silence);
      // Left in place, it would keep the promise, and so the last response, alive.
      this.rejectPending = undefined;
    }
  }

  /** Timers run before sockets are read. If this process was the one that stood still, the answer is already there. */
  private endIfSilent(limitMs: number): void {
    const { reads } = this;
    setImmediate(() => {
      if (this.reads !== reads) return;
      this.timedOut = true;
      this.end(new Error(`no answer within ${limitMs / 1000} s`));
    });
  }

  private openSocket(ready: () => void): net.Socket {
    const frames = new FrameReader((frame) => {
      this.answers++;
      this.conversation.receive(frame);
    });
    const heard = (): void => {
      this.reads++;
      this.silence?.refresh();
    };
    const callback = (bytes: number): boolean => {
      heard();
      try {
        frames.received(bytes);
      } catch (error) {
        this.end(error as Error);
      }
      return true;
    };
    const { host } = this.address;
    const options = { ...this.address, onread: { buffer: () => frames.space(), callback } };
    const servername = net.isIP(host) ? undefined : host;
    this.socket = this.credentials.tls
      ? tls.connect({ ...options, servername, ...this.credentials.tls }, ready)
      : net.connect(options, ready);
    // Only a pending request's timer keeps the process alive.
    return this.socket
      .unref()
      .setNoDelay(true)
      .setKeepAlive(true, KEEP_ALIVE_MS)
      .on('connect', heard)
      .on('error', (error) => this.end(error))
      .on('end', () => this.end(Object.assign(new Error('it closed the connection'), { code: 'ECONNRESET' })));
  }

  private end(cause: Error): void {
    if (this.fault) return;
    this.fault = this.explain(cause);
    this.rejectPending?.(this.fault);
    // The error makes KafkaJS drop its own timers and requests.
    this.socket?.destroy(this.fault);
  }

  private explain(cause: Error & { code?: unknown; type?: string; reason?: string }): WeirError {
    if (cause instanceof WeirError) return cause;
    const broker = `Kafka at ${this.address.host}:${this.address.port}`;
    if (/SASL/.test(`${cause.name} ${cause.type} ${cause.message}`)) {
      return new WeirError('kafka_login_failed', `${broker} refused the login: ${cause.message}`, { cause });
    }
    if (/SSL|TLS|CERT|SIGNATURE/.test(String(cause.code))) {
      // Some brokers' refusal of a certificate arrives under the wrong key, and so cannot be read.
      const hint = /BAD_RECORD_MAC/.test(String(cause.code)) ? this.suspectedMismatch() : '';
      const message = `TLS with ${broker} failed: ${cause.reason ?? cause.message}${hint}`;
      return new WeirError('kafka_tls_failed', message, { cause });
    }
    const hint = cause.code === 'ECONNRESET' || cause.code === 'EPIPE' ? this.suspectedMismatch() : '';
    return new WeirError('kafka_unreachable', `${broker} cannot be reached: ${cause.message}${hint}`, { cause });
  }

  /** A broker hangs up on the wrong kind of security without a word. How far the talk got tells which kind. */
  private suspectedMismatch(): string {
    const { tls, sasl } = this.credentials;
    if (this.answers === 1 && !sasl) return '; does the listener demand SASL?';
    if (this.answers > 0) return '';
    return tls ? '; does the listener use TLS, and accept the client certificate?' : '; does the listener use TLS?';
  }
}
