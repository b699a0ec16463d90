import { randomUUID } from 'node:crypto';
import { ConflictError, NotFoundError } from '@backstage/errors';
import {
  isFinished,
  resolveParameters,
  type Access,
  type BuildRef,
  type Page,
  type Run,
  type RunRecord,
  type StartRunsRequest,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { hashOf } from '../cluster/names';
import { buildRunType } from '../cluster/resources';
import { ParsedBuild } from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import { isWaitError } from '../planning/WaitError';
import { launchRun } from '../runs/launchRun';
import { entityOf } from '../runs/observedRun';
import type { RunFilter, RunStore } from '../store/RunStore';
import { parseEntityInput, requireBuild } from './BuildService';
import type { Action, Caller } from './Caller';
import type { Clusters } from './Clusters';
import { invalid } from './errors';
import { runView } from './views';

export interface RunQuery extends Omit<RunFilter, 'namespaces'> {
  limit: number;
  cursor?: string;
}

/** Leaves out the targets that cannot be built, unless that is all of them. */
function runnableTargets(
  build: ParsedBuild,
  request: StartRunsRequest,
): Target[] {
  const matching = build.targetsMatching(request.target);
  const sound = matching.filter(({ problem }) => !problem);
  if (sound.length === 0) throw new BuildError(matching[0].problem!);
  const buildable = sound.filter(
    ({ target }) =>
      !build.kind.existingImage?.(build.planContext(build.sampleRun(target)))
        ?.prebuilt,
  );
  return buildable.length > 0 ? buildable : sound;
}

export class RunService {
  constructor(
    private readonly clusters: Clusters,
    private readonly history: RunStore,
  ) {}

  async start(
    caller: Caller,
    ref: BuildRef,
    request: StartRunsRequest & { idempotencyKey?: string },
  ): Promise<Page<Run>> {
    const namespace = this.clusters.get(ref);
    const object = await requireBuild(namespace, ref);
    const access = await caller.require(
      'start',
      namespace.rules,
      entityOf(object),
    );
    const build = ParsedBuild.parse(namespace, ref, object.spec);
    const { values: parameters, issues } = resolveParameters(
      build.spec.parameters,
      request.parameters,
    );
    if (issues.length > 0) throw invalid(issues);

    const targets = runnableTargets(build, request);
    for (const { target } of targets) {
      try {
        const plan = build.plan({ ...build.sampleRun(target), parameters });
        await resolveReferences(referencesOf(plan, build.spec), (kind, name) =>
          namespace.findData(kind, name),
        );
      } catch (error) {
        // The run itself waits for what is missing, and says so.
        if (!isWaitError(error)) throw error;
      }
    }

    const identity = [caller.name, request.idempotencyKey ?? randomUUID()];
    const trigger = { reason: 'Manual', by: caller.name } as const;
    const items: Run[] = [];
    for (const { target } of targets) {
      const launch = { build: object, target, parameters, trigger, identity };
      const { run, record } = await launchRun(namespace, this.history, launch);
      if (hashOf(run.spec.parameters ?? {}) !== hashOf(parameters)) {
        throw new ConflictError(
          'This Idempotency-Key was already used with other parameters.',
        );
      }
      items.push(runView(record, access));
    }
    return { items };
  }

  /** A page can be short, since runs that the caller may not see are left out of it. */
  async list(
    caller: Caller,
    { limit, cursor, ...filter }: RunQuery,
  ): Promise<Page<Run>> {
    const entityRef = parseEntityInput(filter.entityRef);
    const namespaces = entityRef
      ? undefined
      : this.clusters.namespaces
          .filter(({ rules }) => caller.isMember(rules))
          .map(({ cluster, name }) => ({ cluster, namespace: name }));
    const page = await this.history.list(
      { ...filter, entityRef, namespaces },
      { limit, cursor },
    );
    const views = await Promise.all(
      page.items.map(record => this.viewFor(caller, record)),
    );
    return { ...page, items: views.filter(view => view !== undefined) };
  }

  async get(caller: Caller, id: string): Promise<Run> {
    const record = await this.history.get(id);
    const view = record && (await this.viewFor(caller, record));
    if (!view) throw new NotFoundError(`There is no run ${id}.`);
    return view;
  }

  async cancel(caller: Caller, id: string): Promise<Run> {
    const { record, namespace, access } = await this.authorise(
      caller,
      'cancel',
      id,
    );
    if (record.state === 'Cancelled') return runView(record, access);
    if (isFinished(record.state)) {
      throw new ConflictError(
        `The run has already ${record.state.toLocaleLowerCase('en-US')}.`,
      );
    }
    // The UID keeps this from reaching a later run of the same name.
    const patch = { metadata: { uid: id }, spec: { cancel: true } };
    await namespace.client.patch(
      buildRunType,
      namespace.key(record.name),
      patch,
    );
    return runView({ ...record, cancelling: true }, access);
  }

  /** The run, if the caller may do that to it. */
  async authorise(
    caller: Caller,
    action: Action,
    id: string,
  ): Promise<{ record: RunRecord; namespace: BuildNamespace; access: Access }> {
    const record = await this.history.get(id);
    if (!record) throw new NotFoundError(`There is no run ${id}.`);
    const namespace = this.clusters.get(record);
    const access = await caller.require(
      action,
      namespace.rules,
      record.entityRef,
    );
    return { record, namespace, access };
  }

  private async viewFor(
    caller: Caller,
    record: RunRecord,
  ): Promise<Run | undefined> {
    const rules = this.clusters.find(record)?.rules ?? {
      name: record.namespace,
      owners: [],
      viewers: [],
    };
    const access = await caller.access(rules, record.entityRef);
    const maySee = await caller.maySee(access, record.entityRef);
    return maySee ? runView(record, access) : undefined;
  }
}
