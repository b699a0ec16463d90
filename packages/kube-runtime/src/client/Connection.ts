import type { DispatcherOptions } from '@kubernetes/client-node';
import type { RequestOptions } from 'node:https';
import { Agent, type Dispatcher, ProxyAgent } from 'undici';
import type { LoadConfig } from './kubeConfigLoader';

const CREDENTIALS_MAX_AGE_MS = 10_000;

// HTTP/1.1 with no cap on connections gives each watch and log its own socket,
// so a stream that is idle or read slowly cannot hold up another request.
const POOL_OPTIONS = { allowH2: false, keepAliveTimeout: 30_000 };

export interface Route {
  server: URL;
  headers: Record<string, string>;
  dispatcher: Dispatcher;
}

/** Keeps one dispatcher, and replaces it only when the TLS settings rotate. */
export class Connection {
  private route?: { value: Promise<Route>; expiresAt: number };
  private current?: { settings: string; dispatcher: Dispatcher };
  private readonly open = new Set<Dispatcher>();
  private closed = false;
  private wereRefused = false;

  constructor(private readonly loadConfig: LoadConfig) {}

  async getRoute(): Promise<Route> {
    if (!this.route || performance.now() > this.route.expiresAt) {
      const expiresAt = performance.now() + CREDENTIALS_MAX_AGE_MS;
      this.route = { value: this.readRoute(), expiresAt };
    }
    try {
      return await this.route.value;
    } catch (error) {
      this.route = undefined;
      throw error;
    }
  }

  forgetCredentials(): void {
    this.wereRefused = true;
    this.route = undefined;
  }

  async close(): Promise<void> {
    this.closed = true;
    this.forgetCredentials();
    await Promise.allSettled([...this.open].map(each => each.destroy()));
  }

  private async readRoute(): Promise<Route> {
    const config = this.loadConfig({ afresh: this.wereRefused });
    this.wereRefused = false;
    const cluster = config.getCurrentCluster()!;
    const options: RequestOptions = {};
    await config.applyToHTTPSOptions(options);
    if (this.closed) throw new Error('The Kubernetes client is closed');

    const headers: Record<string, string> = {};
    for (const [name, value] of Object.entries(options.headers ?? {})) {
      headers[name] = String(value).trim();
    }
    if (options.auth) {
      headers.Authorization = `Basic ${Buffer.from(options.auth).toString('base64')}`;
    }
    const { ca, cert, key, rejectUnauthorized, servername } = options;
    const tls = { ca, cert, key, rejectUnauthorized, servername };
    const dispatcher = this.dispatcherFor(
      config.createDispatcherOptions(cluster, tls),
    );
    return { server: new URL(cluster.server), headers, dispatcher };
  }

  private dispatcherFor(options: DispatcherOptions): Dispatcher {
    const settings = JSON.stringify(options);
    if (this.current?.settings !== settings) {
      const dispatcher = createDispatcher(options);
      if (this.current) void this.retire(this.current.dispatcher);
      this.current = { settings, dispatcher };
      this.open.add(dispatcher);
    }
    return this.current.dispatcher;
  }

  /** Lets the streams on an old dispatcher run to their end. */
  private async retire(dispatcher: Dispatcher): Promise<void> {
    await Promise.allSettled([dispatcher.close()]);
    this.open.delete(dispatcher);
  }
}

function createDispatcher(options: DispatcherOptions): Dispatcher {
  switch (options.type) {
    case 'none':
      return new Agent(POOL_OPTIONS);
    case 'agent':
      return new Agent({
        ...POOL_OPTIONS,
        connect: { ...options.connect, allowH2: false },
      });
    default:
      return new ProxyAgent({
        ...POOL_OPTIONS,
        uri: options.uri,
        requestTls: { ...options.requestTls, allowH2: false },
      });
  }
}
