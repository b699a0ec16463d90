import { createHash } from 'node:crypto';
import {
  parseImageReference,
  type ImageReference,
} from '@slipway/backstage-plugin-slipway-node';
import { z } from 'zod';
import type { RegistryConfig } from '../config/readConfig';
import { credentialsFor } from './dockerConfig';
import {
  parseDocument,
  readDocument,
  RegistryConnection,
  RegistryError,
  type RegistryRequest,
  type RegistryResponse,
} from './RegistryConnection';

export interface FoundImage {
  digest: string;
  /** Empty for an index of several platforms. */
  labels: Record<string, string>;
}

interface Access {
  dockerConfig?: string;
  signal?: AbortSignal;
}

const LOOKUP_TIMEOUT_MS = 20_000;
const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
].join(', ');

const manifestSchema = z.object({
  config: z.object({ digest: z.string().regex(/^\w+:\w+$/) }).optional(),
});
const imageConfigSchema = z.object({
  config: z
    .object({ Labels: z.record(z.string(), z.string()).nullish() })
    .nullish(),
});

/** Reads from the registries in `slipway.registries`, and from no others. */
export class Registries {
  private readonly connections: Map<string, RegistryConnection>;

  constructor(configs: RegistryConfig[]) {
    this.connections = new Map(
      configs.map(config => [config.host, new RegistryConnection(config)]),
    );
  }

  /** Undefined if the registry says that it has no such image. */
  async findImage(
    reference: string,
    { dockerConfig }: Access = {},
  ): Promise<FoundImage | undefined> {
    const image = parseImageReference(reference);
    const signal = AbortSignal.timeout(LOOKUP_TIMEOUT_MS);
    const access = { dockerConfig, signal };
    const response = await this.get(image, access, {
      path: `manifests/${image.digest ?? image.tag ?? 'latest'}`,
      headers: { accept: MANIFEST_TYPES },
    });
    if (response.statusCode === 404) {
      await response.body.dump();
      return undefined;
    }
    const manifest = await readDocument(response, reference);
    const digest = `sha256:${createHash('sha256').update(manifest).digest('hex')}`;
    const { config } = parseDocument(manifestSchema, manifest);
    if (!config) return { digest, labels: {} };

    const blob = await this.get(image, access, {
      path: `blobs/${config.digest}`,
    });
    const document = await readDocument(blob, `the config of ${reference}`);
    const labels = parseDocument(imageConfigSchema, document).config?.Labels;
    return { digest, labels: labels ?? {} };
  }

  /** The registry's answer, whatever its status. The caller must consume the body. */
  getBlob(
    reference: string,
    digest: string,
    { range, ...access }: Access & { range?: string },
  ): Promise<RegistryResponse> {
    return this.get(parseImageReference(reference), access, {
      path: `blobs/${digest}`,
      headers: range ? { range } : {},
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.connections.values()].map(one => one.close()));
  }

  private async get(
    image: ImageReference,
    { dockerConfig = '', signal }: Access,
    request: Pick<RegistryRequest, 'path' | 'headers'>,
  ): Promise<RegistryResponse> {
    const connection = this.connections.get(image.host);
    if (!connection) {
      throw new RegistryError(
        'Refused',
        `${image.host} is not in slipway.registries`,
      );
    }
    const credentials = credentialsFor(dockerConfig, image);
    return connection.get({ ...request, image, credentials, signal });
  }
}
