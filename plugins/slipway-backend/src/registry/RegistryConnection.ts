import type { ImageReference } from '@slipway/backstage-plugin-slipway-node';
import { Agent, request, type Dispatcher } from 'undici';
import { z } from 'zod';
import type { RegistryConfig } from '../config/readConfig';
import type { Credentials } from './dockerConfig';

export type RegistryResponse = Dispatcher.ResponseData;

export interface RegistryRequest {
  image: ImageReference;
  /** Below the repository, such as `manifests/latest`. */
  path: string;
  headers?: Record<string, string>;
  credentials?: Credentials;
  signal?: AbortSignal;
}

/** `Refused` needs someone to change the configuration or a Secret; `Unavailable` may pass. */
export class RegistryError extends Error {
  readonly name = 'RegistryError';

  constructor(
    readonly kind: 'Refused' | 'Unavailable',
    message: string,
  ) {
    super(message);
  }
}

const TIMEOUT_MS = 10_000;
const MAX_REDIRECTS = 3;
const MAX_DOCUMENT_BYTES = 4 << 20;
const tokenSchema = z.object({
  token: z.string().optional(),
  access_token: z.string().optional(),
});

/** Reads a small body, and fails on any status but 200. */
export async function readDocument(
  { statusCode, body }: RegistryResponse,
  what: string,
): Promise<Buffer> {
  if (statusCode !== 200) {
    await body.dump();
    const mayPass = statusCode >= 500 || statusCode === 429;
    throw new RegistryError(
      mayPass ? 'Unavailable' : 'Refused',
      `The registry answered ${statusCode} for ${what}`,
    );
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_BYTES) {
      throw new RegistryError(
        'Refused',
        `The registry sent too much for ${what}`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function parseDocument<T>(schema: z.ZodType<T>, document: Buffer): T {
  try {
    return schema.parse(JSON.parse(document.toString()));
  } catch {
    throw new RegistryError(
      'Refused',
      'The registry sent a malformed document',
    );
  }
}

function basic({ username, password }: Credentials): string {
  return `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** Requests to one listed registry. They reach no host that its settings do not name. */
export class RegistryConnection {
  private readonly agent: Agent;
  private readonly origin: URL;

  constructor(private readonly config: RegistryConfig) {
    const { host, insecure, caData } = config;
    const apiHost = host === 'docker.io' ? 'registry-1.docker.io' : host;
    this.origin = new URL(`${insecure ? 'http' : 'https'}://${apiHost}`);
    const ca =
      caData && !caData.startsWith('-----')
        ? Buffer.from(caData, 'base64')
        : caData;
    this.agent = new Agent({
      connect: { ca, timeout: TIMEOUT_MS },
      headersTimeout: TIMEOUT_MS,
    });
  }

  async get(options: RegistryRequest): Promise<RegistryResponse> {
    const { image, path, headers = {}, signal } = options;
    let url = new URL(`/v2/${image.repository}/${path}`, this.origin);
    let response = await this.send(url, headers, signal);
    let authorization: string | undefined;
    if (response.statusCode === 401) {
      await response.body.dump();
      const challenge = String(response.headers['www-authenticate']);
      authorization = await this.answer(challenge, options);
      response = await this.send(url, { ...headers, authorization }, signal);
    }
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
      const { statusCode, headers: answer, body } = response;
      if (statusCode < 300 || statusCode >= 400 || !answer.location) break;
      await body.dump();
      url = this.allowed(String(answer.location), url, 'redirectHosts');
      // Credentials never leave the registry's own origin.
      if (url.origin !== this.origin.origin) authorization = undefined;
      response = await this.send(url, { ...headers, authorization }, signal);
    }
    return response;
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private async answer(
    challenge: string,
    { image, credentials, signal }: RegistryRequest,
  ): Promise<string | undefined> {
    const authorization = credentials && basic(credentials);
    if (!/^Bearer /i.test(challenge)) return authorization;
    const field = (name: string): string =>
      new RegExp(`\\b${name}="([^"]*)"`).exec(challenge)?.[1] ?? '';
    const url = this.allowed(field('realm'), this.origin, 'authHosts');
    url.searchParams.set('service', field('service'));
    url.searchParams.set('scope', `repository:${image.repository}:pull`);
    const response = await this.send(url, { authorization }, signal);
    const document = await readDocument(response, 'a token');
    const granted = parseDocument(tokenSchema, document);
    return `Bearer ${granted.token ?? granted.access_token}`;
  }

  private allowed(
    address: string,
    base: URL,
    list: 'authHosts' | 'redirectHosts',
  ): URL {
    const url = URL.parse(address, base.href);
    const isListed =
      url?.host === this.origin.host ||
      this.config[list].includes(url?.host ?? '');
    if (
      url &&
      isListed &&
      ['https:', this.origin.protocol].includes(url.protocol)
    ) {
      return url;
    }
    throw new RegistryError(
      'Refused',
      `${this.config.host} sends Slipway on to ${url?.origin}, which its ${list} do not allow`,
    );
  }

  private async send(
    url: URL,
    headers: Record<string, string | undefined>,
    signal?: AbortSignal,
  ): Promise<RegistryResponse> {
    try {
      return await request(url, { dispatcher: this.agent, headers, signal });
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      throw new RegistryError(
        'Unavailable',
        `Cannot reach ${url.host}: ${message || code}`,
      );
    }
  }
}
