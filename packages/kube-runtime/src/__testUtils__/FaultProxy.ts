import { KubeConfig } from '@kubernetes/client-node';
import { testCluster } from '@slipway/dev-cluster';
import { once } from 'node:events';
import {
  createServer,
  type IncomingMessage,
  type ServerResponse,
} from 'node:http';
import { request as forwardRequest } from 'node:https';
import type { AddressInfo } from 'node:net';

type Fault = (response: ServerResponse) => void;

export const faults = {
  status:
    (code: number, headers = {}): Fault =>
    response =>
      response
        .writeHead(code, headers)
        .end(
          JSON.stringify({ kind: 'Status', code, message: `fault ${code}` }),
        ),
  errorEvent:
    (code: number): Fault =>
    response =>
      response.end(
        `${JSON.stringify({ type: 'ERROR', object: { code, message: `fault ${code}` } })}\n`,
      ),
  drop: (response => response.destroy()) as Fault,
  neverAnswer: (() => {}) as Fault,
  fallSilent: (response => response.write('{"type":"ADDED","obj')) as Fault,
};

/** Stands between a client and the test cluster's API server, and injects faults. */
export class FaultProxy {
  readonly requests: string[] = [];
  connections = 0;
  private readonly cluster;
  private readonly token;
  private rules: { pattern: RegExp; fault: Fault; times: number }[] = [];
  private readonly server = createServer((request, response) =>
    this.handle(request, response),
  ).on('connection', () => this.connections++);

  constructor() {
    const config = new KubeConfig();
    config.loadFromFile(testCluster().kubeconfig);
    this.cluster = config.getCurrentCluster()!;
    this.token = config.getCurrentUser()!.token;
  }

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const { port } = this.server.address() as AddressInfo;
    return { url: `http://127.0.0.1:${port}`, token: this.token };
  }

  /** The pattern is matched against the method and URL, as in `GET /api/v1/pods?limit=500`. */
  inject(pattern: RegExp, fault: Fault, times = 1) {
    this.rules.push({ pattern, fault, times });
  }

  heal() {
    this.rules = [];
  }

  count(pattern: RegExp) {
    return this.requests.filter(request => pattern.test(request)).length;
  }

  dropConnections() {
    this.server.closeAllConnections();
  }

  stop() {
    this.server.close();
    this.dropConnections();
  }

  private handle(request: IncomingMessage, response: ServerResponse) {
    const line = `${request.method} ${request.url}`;
    this.requests.push(line);
    const rule = this.rules.find(
      ({ pattern, times }) => times > 0 && pattern.test(line),
    );
    if (rule) {
      rule.times--;
      rule.fault(response);
      return;
    }
    const { host: _, ...headers } = request.headers;
    const upstream = forwardRequest(`${this.cluster.server}${request.url}`, {
      method: request.method,
      headers,
      ca: Buffer.from(this.cluster.caData!, 'base64'),
    });
    upstream.on('error', () => response.destroy());
    upstream.on('response', answer => {
      response.writeHead(answer.statusCode!, answer.headers).flushHeaders();
      answer.on('error', () => response.destroy()).pipe(response);
    });
    response.on('close', () => response.writableFinished || upstream.destroy());
    request.pipe(upstream);
  }
}
