import {
  describeIssues,
  issuesOf,
  parameterVariable,
  type BuildSpec,
  type RunOutputs,
  type RunPolicy,
  type RunTarget,
} from '@slipway/backstage-plugin-slipway-common';
import {
  BuildError,
  type BuildKind,
  type PlanContext,
  type RunPlan,
  type SupportKind,
  type Supports,
  type Target,
  type TargetsContext,
} from '@slipway/backstage-plugin-slipway-node';
import type { BuildNamespace } from '../cluster/BuildNamespace';
import { hashOf } from '../names';
import type { BuildKey } from '../cluster/resources';
import type { FindSupport } from '../supports/SupportCaches';
import { checkPlan, checkSpec } from './checkPlan';
import { WaitError } from './WaitError';

/** What tells one run of a build from another. */
export interface RunFacts {
  name: string;
  /** Not set in a schedule's pod, which every one of its runs uses. */
  number?: number;
  target: RunTarget;
  parameters: Record<string, string>;
  outputs?: RunOutputs;
}

const NOT_INPUTS = [
  'runPolicy',
  'pollInterval',
  'volume',
  'timeout',
  'parameters',
  'resources',
  'nodeSelector',
  'tolerations',
  'imagePullSecrets',
];

export const NO_TARGETS = {
  reason: 'NoTargets',
  message: 'There is nothing to build: the build selects no target.',
  hint: 'Check that its selector matches a schedulable node.',
};

export function describeTarget(target: RunTarget): string {
  return Object.entries(target)
    .map(([name, value]) => `${name} ${value}`)
    .join(', ');
}

export function matchesTarget(
  target: RunTarget,
  wanted: RunTarget = {},
): boolean {
  return Object.entries(wanted).every(
    ([name, value]) => target[name] === value,
  );
}

export function variablesOf(
  run: Pick<RunFacts, 'number' | 'parameters' | 'outputs'>,
): Record<string, string> {
  const parameters = Object.entries(run.parameters).map(([name, value]) => [
    parameterVariable(name),
    value,
  ]);
  const commit = run.outputs?.commits?.[0]?.commit;
  return {
    ...Object.fromEntries(parameters),
    ...(run.number && { RUN_NUMBER: String(run.number) }),
    ...(commit && { GIT_COMMIT: commit }),
  };
}

/** Stands for everything that shapes a run's result. */
export function fingerprintOf(
  inputHash: string,
  parameters: Record<string, string>,
): string {
  return hashOf([inputHash, parameters]);
}

/** A valid spec with its kind. Every method throws a `BuildError` for what its owner must change. */
export class ParsedBuild {
  static parse(
    namespace: BuildNamespace,
    { kind, name }: BuildKey,
    spec: unknown,
    findSupport: FindSupport = namespace.supports.find,
  ): ParsedBuild {
    const known = namespace.kinds.get(kind);
    if (!known) {
      throw new BuildError({
        reason: 'UnknownKind',
        message: `${kind} is not a kind of build.`,
        hint: `Use one of ${[...namespace.kinds.keys()].join(', ')}.`,
      });
    }
    const result = known.specSchema.safeParse(spec ?? {});
    if (!result.success) {
      throw new BuildError({
        reason: 'InvalidSpec',
        message: describeIssues(issuesOf(result.error, ['spec'])),
        hint: `Correct the ${kind}.`,
      });
    }
    return new ParsedBuild(namespace, known, name, result.data, findSupport);
  }

  private constructor(
    private readonly namespace: BuildNamespace,
    readonly kind: BuildKind,
    readonly name: string,
    readonly spec: BuildSpec,
    private readonly findSupport: FindSupport,
  ) {}

  get runPolicy(): RunPolicy {
    return this.spec.runPolicy ?? this.kind.defaultRunPolicy(this.spec);
  }

  targetsContext(): TargetsContext<BuildSpec> {
    const { name, spec, namespace, kind } = this;
    const nodes = kind.needsNodes ? namespace.nodeFacts() : [];
    return { name, namespace: namespace.name, spec, nodes };
  }

  targets(requested?: RunTarget): Target[] {
    if (this.kind.targets)
      return this.kind.targets({ ...this.targetsContext(), requested });
    const inputs = Object.entries(this.spec).filter(
      ([field]) => !NOT_INPUTS.includes(field),
    );
    return [{ target: {}, inputs: Object.fromEntries(inputs) }];
  }

  /** The targets with the wanted values: at least one. */
  targetsMatching(wanted?: RunTarget): Target[] {
    const all = this.targets(wanted);
    const matching = all.filter(({ target }) => matchesTarget(target, wanted));
    if (matching.length > 0) return matching;
    const choices = this.targets()
      .map(({ target }) => describeTarget(target))
      .join('; ');
    throw new BuildError(
      all.length === 0
        ? NO_TARGETS
        : {
            reason: 'UnknownTarget',
            message: `${this.name} has no target with ${describeTarget(wanted ?? {})}.`,
            hint: choices
              ? `Choose from: ${choices}.`
              : 'Leave the target out.',
          },
    );
  }

  /** A run as it would be with default parameters, to learn what a plan needs. */
  sampleRun(target: RunTarget, number: number = 1): RunFacts {
    const parameters = (this.spec.parameters ?? []).map(parameter => [
      parameter.name,
      parameter.default ?? parameter.enum?.[0] ?? '0',
    ]);
    const { name } = this;
    return { name, number, target, parameters: Object.fromEntries(parameters) };
  }

  /** A `WaitError` names every one that is missing. */
  supportsOf(target: RunTarget): Supports {
    const named = Object.entries(
      this.kind.supports?.({ spec: this.spec, target }) ?? {},
    ).filter(([, name]) => name) as Array<[SupportKind, string]>;
    const found = Object.fromEntries(
      named.map(([kind, name]) => [kind, this.findSupport(kind, name)]),
    );
    const missing = named.filter(([kind]) => !found[kind]);
    if (missing.length === 0) return found;
    const names = missing.map(([kind, name]) => `the ${kind} ${name}`);
    throw new WaitError(
      `WaitingFor${missing[0][0]}`,
      `Waiting for ${names.join(' and ')} to be created.`,
    );
  }

  planContext(run: RunFacts): PlanContext<BuildSpec> {
    const { name: namespace, rules, settings } = this.namespace;
    return {
      name: this.name,
      namespace,
      spec: this.spec,
      target: run.target,
      runName: run.name,
      variables: variablesOf(run),
      supports: this.supportsOf(run.target),
      outputs: run.outputs,
      settings: {
        registries: settings.registries.map(({ host, insecure, caData }) => ({
          host,
          insecure,
          caData,
        })),
        artifactRepository: rules.artifactRepository,
        artifactSecret: rules.artifactSecret,
        allow: rules.allow,
        auroraBootImage: settings.auroraBootImage,
        imageBuilder: this.namespace.openshift ? 'openshift' : 'buildah',
      },
    };
  }

  /** What the run does, checked against the namespace's rules. */
  plan(run: RunFacts): RunPlan {
    checkSpec(this.spec, this.namespace);
    const plan = this.kind.plan(this.planContext(run));
    checkPlan(plan, this.namespace);
    return plan;
  }

  inputHash(
    { target, inputs }: Target,
    digests: unknown,
    { Registry, ...others }: Supports = this.supportsOf(target),
  ): string {
    const defaults = (this.spec.parameters ?? []).map(parameter => [
      parameter.name,
      parameter.default,
    ]);
    // A Registry's Secret is a credential, not an input.
    const supports = { ...others, registry: Registry?.address };
    return hashOf([
      this.name,
      inputs,
      Object.fromEntries(defaults),
      digests,
      supports,
    ]);
  }
}
