import { ResponseError } from '@backstage/errors';
import type { RunState } from '../schemas/buildRun';
import type {
  AppliedManifests,
  Build,
  BuilderList,
  BuildList,
  BuildRef,
  Health,
  KindInfo,
  LogPage,
  Page,
  Placement,
  Run,
  RunInsight,
  RunToken,
  StartRunsRequest,
} from './types';

export interface SlipwayClientOptions {
  discoveryApi: { getBaseUrl(pluginId: string): Promise<string> };
  /** It must add the caller's token. */
  fetchApi: { fetch: typeof fetch };
}

export interface ListQuery {
  entityRef?: string;
  limit?: number;
  cursor?: string;
}

export interface RunsQuery extends ListQuery {
  state?: RunState[];
  buildKind?: string;
  buildName?: string;
  /** Only those that the caller started, or of entities that they own. */
  mine?: boolean;
}

export interface LogQuery {
  runId: string;
  phase: string;
  step: string;
  cursor?: string;
  /** How many seconds to wait for more lines. */
  wait?: number;
  signal?: AbortSignal;
}

interface Call extends Pick<
  RequestInit,
  'method' | 'headers' | 'body' | 'signal'
> {
  query?: object;
}

function keyHeader(key?: string): Record<string, string> {
  return key ? { 'Idempotency-Key': key } : {};
}

function buildPath({ cluster, namespace, kind, name }: BuildRef): string[] {
  return ['builds', cluster, namespace, kind, name];
}

/** Slipway's HTTP API. A refusal is thrown as a `ResponseError`, whose `cause` has the reason. */
export class SlipwayClient {
  constructor(private readonly options: SlipwayClientOptions) {}

  listBuilds(query: ListQuery = {}): Promise<BuildList> {
    return this.json(['builds'], { query });
  }

  getBuild(ref: BuildRef): Promise<Build> {
    return this.json(buildPath(ref));
  }

  /** Takes YAML or JSON, one document or several. */
  createBuilds(
    manifests: string,
    query: { entityRef?: string; dryRun?: boolean } = {},
  ): Promise<AppliedManifests> {
    return this.json(['builds'], { method: 'POST', query, body: manifests });
  }

  /** Takes a build from `getBuild`, with its spec changed. */
  replaceBuild(build: Build): Promise<Build> {
    return this.json(buildPath(build), {
      method: 'PUT',
      body: JSON.stringify(build),
    });
  }

  /** Takes the build's manifest, with any objects that it names. */
  editBuild(
    ref: BuildRef,
    manifests: string,
    query: { dryRun?: boolean } = {},
  ): Promise<Build & Omit<AppliedManifests, 'items'>> {
    return this.json(buildPath(ref), { method: 'PUT', query, body: manifests });
  }

  listKinds(): Promise<Page<KindInfo>> {
    return this.json(['kinds']);
  }

  getPlacement(query: {
    entityRef?: string;
    cluster?: string;
    namespace?: string;
  }): Promise<Placement> {
    return this.json(['placement'], { query });
  }

  /** The manifest of an editable ConfigMap, Inventory, BuildTemplate or Registry. */
  getObject({
    cluster,
    namespace,
    kind,
    name,
  }: BuildRef): Promise<Record<string, unknown>> {
    return this.json(['objects', cluster, namespace, kind, name]);
  }

  async deleteBuild(ref: BuildRef): Promise<void> {
    await this.send(buildPath(ref), { method: 'DELETE' });
  }

  startRuns(
    ref: BuildRef,
    {
      idempotencyKey,
      ...request
    }: StartRunsRequest & { idempotencyKey?: string } = {},
  ): Promise<Page<Run>> {
    return this.json([...buildPath(ref), 'runs'], {
      method: 'POST',
      headers: keyHeader(idempotencyKey),
      body: JSON.stringify(request),
    });
  }

  listRuns(query: RunsQuery = {}): Promise<Page<Run>> {
    return this.json(['runs'], { query });
  }

  getRun(id: string): Promise<Run> {
    return this.json(['runs', id]);
  }

  cancelRun(id: string): Promise<Run> {
    return this.json(['runs', id, 'cancel'], { method: 'POST' });
  }

  rerun(
    id: string,
    {
      idempotencyKey,
      ...request
    }: { fromFailedPhase?: boolean; idempotencyKey?: string } = {},
  ): Promise<Run> {
    return this.json(['runs', id, 'rerun'], {
      method: 'POST',
      headers: keyHeader(idempotencyKey),
      body: JSON.stringify(request),
    });
  }

  getInsight(id: string): Promise<RunInsight> {
    return this.json(['runs', id, 'insight']);
  }

  createRunToken(id: string): Promise<RunToken> {
    return this.json(['runs', id, 'token'], { method: 'POST' });
  }

  readLog({
    runId,
    phase,
    step,
    signal,
    ...query
  }: LogQuery): Promise<LogPage> {
    return this.json(['runs', runId, 'logs', phase, step], { query, signal });
  }

  listBuilders(): Promise<BuilderList> {
    return this.json(['builders']);
  }

  getHealth(): Promise<Health> {
    return this.json(['health']);
  }

  /** The address of one of a run's files, or of its whole log. In a browser it also sets the cookie that the link needs. */
  async downloadUrl(runId: string, file?: string): Promise<string> {
    const { discoveryApi, fetchApi } = this.options;
    const base = await discoveryApi.getBaseUrl('slipway');
    const response = await fetchApi.fetch(`${base}/.backstage/auth/v1/cookie`, {
      credentials: 'include',
    });
    if (!response.ok) throw await ResponseError.fromResponse(response);
    return this.urlOf(['runs', runId, ...(file ? ['files', file] : ['log'])]);
  }

  private async urlOf(path: string[], query: object = {}): Promise<string> {
    const base = await this.options.discoveryApi.getBaseUrl('slipway');
    const url = new URL(`${base}/v1/${path.map(encodeURIComponent).join('/')}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url.href;
  }

  private async send(
    path: string[],
    { query, ...init }: Call = {},
  ): Promise<Response> {
    const response = await this.options.fetchApi.fetch(
      await this.urlOf(path, query),
      init,
    );
    if (!response.ok) throw await ResponseError.fromResponse(response);
    return response;
  }

  private async json<T>(path: string[], call?: Call): Promise<T> {
    return (await this.send(path, call)).json();
  }
}
