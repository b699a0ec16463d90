import { ConflictError } from '@backstage/errors';
import {
  isFinished,
  resolveParameters,
  type BuildRef,
  type Page,
  type Run,
  type StartRunsRequest,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type Target,
} from '@slipway/backstage-plugin-slipway-node';
import { randomUUID } from 'node:crypto';
import { hashOf } from '../names';
import { ParsedBuild } from '../planning/ParsedBuild';
import { referencesOf, resolveReferences } from '../planning/references';
import { isWaitError } from '../planning/WaitError';
import { launchRun, runNameFor, type Launch } from '../runs/launchRun';
import { entityOf } from '../runs/observedRun';
import { resumable } from '../runs/resumeRun';
import type { RunStore } from '../store/RunStore';
import { requireBuild } from './BuildService';
import type { Caller } from './Caller';
import type { Clusters } from './Clusters';
import { invalid } from './errors';
import { RateLimit } from './RateLimit';
import type { RunService } from './RunService';
import { runView } from './views';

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

export class RunStarter {
  constructor(
    private readonly clusters: Clusters,
    private readonly runs: RunService,
    private readonly history: RunStore,
    private readonly rate: RateLimit,
  ) {}

  async start(
    caller: Caller,
    ref: BuildRef,
    request: StartRunsRequest & { idempotencyKey?: string },
    { resumes, ...why }: Pick<Launch, 'trigger' | 'resumes'> = {
      trigger: { reason: 'Manual' },
    },
  ): Promise<Page<Run>> {
    const namespace = this.clusters.get(ref);
    const object = await requireBuild(namespace, ref);
    const access = await caller.require(
      'start',
      namespace.rules,
      entityOf(object),
    );
    this.rate.take(caller.name);
    const build = ParsedBuild.parse(namespace, ref, object.spec);
    const { values: parameters, issues } = resolveParameters(
      build.spec.parameters,
      request.parameters,
    );
    if (issues.length > 0) throw invalid(issues);

    const targets = runnableTargets(build, request);
    const identity = [caller.name, request.idempotencyKey ?? randomUUID()];
    for (const chosen of targets) {
      const { target } = chosen;
      try {
        const plan = build.plan({ ...build.sampleRun(target), parameters });
        const digests = await resolveReferences(
          referencesOf(plan, build.spec),
          (kind, name) => namespace.findData(kind, name),
        );
        const repeated = namespace.runs.get(
          namespace.key(runNameFor(object, target, identity)),
        );
        if (resumes && !repeated)
          await resumable(namespace, object, {
            name: resumes,
            target,
            parameters,
            inputHash: build.inputHash(chosen, digests),
          });
      } catch (error) {
        // The run itself waits for what is missing, and says so.
        if (!isWaitError(error)) throw error;
      }
    }

    const trigger = { ...why.trigger, by: caller.name };
    const items: Run[] = [];
    for (const { target } of targets) {
      const launch = {
        build: object,
        target,
        parameters,
        trigger,
        identity,
        resumes,
      };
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

  /** Runs the build as it is now, with an earlier run's target and parameters. */
  async rerun(
    caller: Caller,
    id: string,
    {
      fromFailedPhase,
      idempotencyKey,
    }: { fromFailedPhase?: boolean; idempotencyKey?: string },
  ): Promise<Run> {
    const { record } = await this.runs.authorise(caller, 'read', id);
    if (!isFinished(record.state))
      throw new ConflictError(
        'The run has not finished. Cancel it first, or start another.',
      );
    const { cluster, namespace, build, target, parameters, name, number } =
      record;
    const message = `Repeats ${number ? `#${number}` : name}${fromFailedPhase ? ' from its failed phase' : ''}.`;
    const { items } = await this.start(
      caller,
      { cluster, namespace, ...build },
      {
        target,
        parameters,
        idempotencyKey: idempotencyKey && `${id}/${idempotencyKey}`,
      },
      {
        trigger: { reason: 'Rerun', message },
        resumes: fromFailedPhase ? name : undefined,
      },
    );
    return items[0];
  }
}
