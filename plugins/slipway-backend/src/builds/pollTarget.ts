import type { TargetStatus } from '@slipway/backstage-plugin-slipway-common';
import {
  parseImageReference,
  type ImageLookup,
  type RunPlan,
} from '@slipway/backstage-plugin-slipway-node';
import { findCommit } from '../git/findCommit';
import { readDockerConfig } from '../planning/readDockerConfig';
import { credentialsFor } from '../registry/dockerConfig';
import type { TargetContext } from './TargetContext';
import type { Sources } from './targetStatus';

/** What has happened outside the cluster since a target's last run. */
export interface Poll {
  /** Not set if that is unknown. */
  imageExists?: boolean;
  /** The sources as they are now. */
  current: Sources;
  /** A sentence for each source that has moved. */
  moves: string[];
  problem?: string;
}

async function digestOf(
  { namespace, registries }: TargetContext,
  reference: string,
  secrets: Array<string | undefined>,
): Promise<string | undefined> {
  const configs = await Promise.all(
    secrets.map(name => readDockerConfig(namespace, name)),
  );
  const image = parseImageReference(reference);
  const dockerConfig = configs
    .reverse()
    .find(config => credentialsFor(config, image));
  return (await registries.findImage(reference, { dockerConfig }))?.digest;
}

async function commitOf(
  { namespace }: TargetContext,
  source: { repo: string; revision: string },
  secret?: string,
): Promise<string> {
  const data = secret
    ? (await namespace.readData('Secret', secret))?.data
    : undefined;
  const decode = (value = ''): string =>
    Buffer.from(value, 'base64').toString().trim();
  const credentials = data && {
    username: decode(data.username),
    password: decode(data.password),
  };
  return findCommit(source, {
    hosts: namespace.settings.gitHosts,
    credentials,
  });
}

/** Never rejects: what cannot be looked up counts as unchanged, and is named as the problem. */
export async function pollTarget(
  context: TargetContext,
  known: TargetStatus,
  { plan, lookup }: { plan?: RunPlan; lookup?: ImageLookup },
): Promise<Poll> {
  const { polls, object, build } = context;
  const poll: Poll = {
    current: structuredClone({
      sources: known.sources,
      commits: known.commits,
    }),
    moves: [],
  };
  const ask = <T>(
    subject: string,
    find: () => Promise<T>,
  ): Promise<T | undefined> =>
    polls
      .ask(object, [subject, known.lastRun?.id, known.digest], find)
      .catch(error => {
        poll.problem = `Cannot check ${subject}: ${error.message}.`;
        return undefined;
      });

  const { image } = known;
  if (lookup && image) {
    poll.imageExists = await ask(image, async () =>
      Boolean(await digestOf(context, image, [lookup.secret])),
    );
  }
  if (!build.spec.pollInterval) return poll;

  const secrets = [
    ...(build.spec.imagePullSecrets ?? []).map(({ name }) => name),
    plan?.sourceSecrets?.registry,
  ];
  for (const source of poll.current.sources ?? []) {
    const { reference } = source;
    const digest = await ask(reference, () =>
      digestOf(context, reference, secrets),
    );
    if (!digest || digest === source.digest) continue;
    poll.moves.push(`${reference} has moved to ${digest.slice(0, 19)}.`);
    source.digest = digest;
  }
  for (const source of poll.current.commits ?? []) {
    const subject = `${source.revision} of ${source.repo}`;
    const commit = await ask(subject, () =>
      commitOf(context, source, plan?.sourceSecrets?.git),
    );
    if (!commit || commit === source.commit) continue;
    poll.moves.push(`${subject} has moved to ${commit.slice(0, 12)}.`);
    source.commit = commit;
  }
  return poll;
}
