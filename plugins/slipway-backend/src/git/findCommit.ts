import { request } from 'undici';
import type { Credentials } from '../registry/dockerConfig';

const TIMEOUT_MS = 20_000;
const MAX_BYTES = 8 << 20;

async function readRefs(
  repo: string,
  credentials?: Credentials,
): Promise<string> {
  const url = `${repo.replace(/\/$/, '')}/info/refs?service=git-upload-pack`;
  const pair =
    credentials &&
    Buffer.from(`${credentials.username}:${credentials.password}`);
  // Redirects are not followed, so the credentials stay with this host.
  const { statusCode, body } = await request(url, {
    headers: {
      'user-agent': 'git/slipway',
      authorization: pair && `Basic ${pair.toString('base64')}`,
    },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (statusCode !== 200) {
    await body.dump();
    throw new Error(`the git server answered ${statusCode}`);
  }
  let text = '';
  for await (const chunk of body) {
    text += chunk.toString('latin1');
    if (text.length > MAX_BYTES)
      throw new Error('the repository has too many refs');
  }
  return text;
}

/** The commit that `git fetch` would get for a revision, from one of the listed hosts. */
export async function findCommit(
  { repo, revision }: { repo: string; revision: string },
  { hosts, credentials }: { hosts: string[]; credentials?: Credentials },
): Promise<string> {
  if (/^[0-9a-f]{40}$/.test(revision)) return revision;
  const { host } = new URL(repo);
  if (!hosts.includes(host))
    throw new Error(`${host} is not among Backstage's integrations`);
  const lines = (await readRefs(repo, credentials)).matchAll(
    /([0-9a-f]{40}) ([^\0\n]+)/g,
  );
  const commits = new Map([...lines].map(([, commit, ref]) => [ref, commit]));
  // An annotated tag is listed twice, and its commit under the name with ^{}.
  const found = [revision, `refs/tags/${revision}`, `refs/heads/${revision}`]
    .map(ref => commits.get(`${ref}^{}`) ?? commits.get(ref))
    .find(Boolean);
  if (!found) throw new Error(`it has no branch or tag ${revision}`);
  return found;
}
