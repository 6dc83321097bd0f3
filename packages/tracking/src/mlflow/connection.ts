import { setMaxListeners } from 'node:events';
import { STATUS_CODES } from 'node:http';
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { z } from 'zod';
import type { Settings } from './settings.ts';

/** What went wrong decides what is worth doing next. */
type Trouble =
  /** The same request may work later. */
  | 'transient'
  /** The server works, but did not take this request. */
  | 'rejected'
  /** Nothing will work until the user changes a setting. */
  | 'settings';

/** Its message is safe to show. It has no cause, which could hold the request's headers. */
export class MlflowError extends Error {
  override readonly name = 'MlflowError';

  constructor(
    readonly trouble: Trouble,
    message: string,
    readonly details: { code?: string; retryAfterSeconds?: number } = {},
  ) {
    super(message);
  }
}

export type Query = Record<string, string | number | undefined>;

interface Call {
  method: 'GET' | 'POST' | 'PUT';
  path: string;
  query?: Query;
  body?: string | Uint8Array;
}

const transientStatuses = [408, 429, 500, 502, 503, 504];
const complaintSchema = z.object({ error_code: z.string(), message: z.string() });

/** Single attempts at HTTP requests to one server. Redirects are never followed. */
export class Connection {
  private readonly unanswered = new Set<{ sentMs: number }>();
  private readonly dispatcher;

  constructor(
    private readonly settings: Settings,
    private readonly signal: AbortSignal,
  ) {
    const timeout = Math.ceil(settings.timeoutSeconds * 1000);
    // Only a socket's own signal stops it while it connects, and each socket adds a listener.
    setMaxListeners(0, signal);
    const connect = { ...settings.tls, timeout, signal };
    this.dispatcher = new EnvHttpProxyAgent({
      connect,
      requestTls: connect,
      proxyTunnel: false,
      headersTimeout: timeout,
      bodyTimeout: timeout,
    });
  }

  /** All of the address that may be shown: a secret could be in any other part. */
  get origin(): string {
    return this.settings.address.origin;
  }

  /** How long the oldest unanswered request has been waited for. */
  get waitedMs(): number {
    const [oldest] = this.unanswered;
    return oldest ? Date.now() - oldest.sentMs : 0;
  }

  async send<Answer>(call: Call, schema: z.ZodType<Answer>): Promise<Answer> {
    const { response, text } = await this.exchange(call);
    if (response.statusCode >= 300) throw this.refusal(response, text);
    const answer = schema.safeParse(parseJson(text || '{}'));
    if (!answer.success) throw this.notMlflow('something else');
    return answer.data;
  }

  async close(): Promise<void> {
    await this.dispatcher.destroy();
  }

  error(trouble: Trouble, predicate: string, details?: MlflowError['details']): MlflowError {
    return new MlflowError(trouble, `MLflow at ${this.origin} ${predicate}`, details);
  }

  private async exchange({ method, path, query = {}, body }: Call) {
    const { address, headers } = this.settings;
    const url = new URL(`${this.origin}${address.pathname.replace(/\/+$/, '')}${path}`);
    url.search = address.search;
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const type = typeof body === 'string' ? 'application/json' : 'application/octet-stream';
    const sending = { sentMs: Date.now() };
    this.unanswered.add(sending);
    try {
      const response = await request(url, {
        method,
        body,
        headers: { ...headers, 'content-type': body === undefined ? undefined : type },
        dispatcher: this.dispatcher,
        signal: this.signal,
      });
      return { response, text: await response.body.text() };
    } catch (error) {
      this.signal.throwIfAborted();
      throw this.silence(z.object({ code: z.string() }).safeParse(error).data?.code);
    } finally {
      this.unanswered.delete(sending);
    }
  }

  private silence(code = 'no answer'): MlflowError {
    if (/TIMEOUT/.test(code)) {
      const limit = `${this.settings.timeoutSeconds} s (MLFLOW_HTTP_REQUEST_TIMEOUT)`;
      return this.error('transient', `did not answer within ${limit}.`);
    }
    if (/CERT|SSL|TLS|UNABLE_TO/.test(code)) {
      return this.error(
        'settings',
        `could not be reached securely (${code}). Check that it speaks https, and ` +
          'MLFLOW_TRACKING_SERVER_CERT_PATH and MLFLOW_TRACKING_CLIENT_CERT_PATH.',
      );
    }
    // A server that misses the client's certificate may only hang up.
    const isHangUp = this.origin.startsWith('https') && /SOCKET|RESET/.test(code);
    const hint = isHangUp ? ' It may need MLFLOW_TRACKING_CLIENT_CERT_PATH.' : '';
    return this.error('transient', `cannot be reached (${code}).${hint}`);
  }

  private refusal({ statusCode, headers }: Dispatcher.ResponseData, text: string): MlflowError {
    const status = `${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim();
    if (statusCode === 403 && text.includes('Invalid Host header')) {
      return this.error('settings', 'does not go by that name. Add it to its --allowed-hosts.');
    }
    if (statusCode === 401 || statusCode === 403) {
      return this.error(
        'settings',
        `refused the login (${status}). Check MLFLOW_TRACKING_TOKEN, or ` +
          'MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD.',
      );
    }
    if (statusCode < 400) {
      return this.error(
        'settings',
        `answered with a redirect (${status}), which siglab does not follow. ` +
          'Set MLFLOW_TRACKING_URI to the final address, and check the login.',
      );
    }
    const complaint = complaintSchema.safeParse(parseJson(text)).data;
    if (!complaint && statusCode === 404) return this.notMlflow(status);
    const reason = complaint ? `: ${this.withoutSecrets(complaint.message)}` : '';
    return this.error(
      transientStatuses.includes(statusCode) ? 'transient' : 'rejected',
      `answered ${status}${reason}.`,
      { code: complaint?.error_code, retryAfterSeconds: secondsUntil(headers['retry-after']) },
    );
  }

  private notMlflow(answer: string): MlflowError {
    return new MlflowError(
      'settings',
      `${this.origin} answered ${answer} in place of MLflow's API. Check MLFLOW_TRACKING_URI.`,
    );
  }

  /** A server, or a proxy before it, may quote the request back. */
  private withoutSecrets(message: string): string {
    const secrets = this.settings.secrets.flatMap((secret) => secret || []);
    return secrets
      .sort((a, b) => b.length - a.length)
      .reduce((text, secret) => text.replaceAll(secret, '***'), message)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .slice(0, 300)
      .replace(/[. ]+$/, '');
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Retry-After holds either seconds or a date. */
function secondsUntil(header?: string | string[]): number | undefined {
  const seconds = Number(header) || (Date.parse(String(header)) - Date.now()) / 1000;
  return seconds > 0 ? seconds : undefined;
}
