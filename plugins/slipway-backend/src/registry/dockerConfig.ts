import { z } from 'zod';

export interface Credentials {
  username: string;
  password: string;
}

const dockerConfigSchema = z.object({
  auths: z.record(
    z.string(),
    z.object({
      auth: z.string().optional(),
      username: z.string().optional(),
      password: z.string().optional(),
    }),
  ),
});

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The credentials in a Docker config, by host or by `host/path`. Empty for any other text. */
export function credentialsIn(text: string): Map<string, Credentials> {
  const auths = dockerConfigSchema.safeParse(parseJson(text)).data?.auths ?? {};
  return new Map(
    Object.entries(auths).map(([address, entry]) => {
      const [user, ...rest] = Buffer.from(entry.auth ?? '', 'base64')
        .toString()
        .split(':');
      const scope = address
        .replace(/^https?:\/\/([^/]+).*/, '$1')
        .replace(/^index\.docker\.io/, 'docker.io')
        .replace(/\/$/, '');
      const username = user || (entry.username ?? '');
      const password = rest.join(':') || (entry.password ?? '');
      return [scope, { username, password }];
    }),
  );
}

/** The most specific entry for a repository, as container tools choose it. */
export function credentialsFor(
  dockerConfig: string,
  { host, repository }: { host: string; repository: string },
): Credentials | undefined {
  const all = credentialsIn(dockerConfig);
  const segments = [host, ...repository.split('/')];
  while (segments.length > 0 && !all.has(segments.join('/'))) segments.pop();
  return all.get(segments.join('/'));
}
