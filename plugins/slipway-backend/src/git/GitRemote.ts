import { createHash } from 'node:crypto';
import { request } from 'undici';
import type { Credentials } from '../registry/dockerConfig';
import { idOfPath, readPack } from './readPack';

const TIMEOUT_MS = 20_000;
const MAX_REFS_BYTES = 8 << 20;
const MAX_PACK_BYTES = 32 << 20;

function packetLine(text: string): string {
  return `${(text.length + 5).toString(16).padStart(4, '0')}${text}\n`;
}

/** A repository on one of the listed hosts, read over git's HTTP protocol. */
export class GitRemote {
  constructor(
    private readonly repo: string,
    private readonly access: { hosts: string[]; credentials?: Credentials },
  ) {}

  /** The commit that `git fetch` would get for a revision. Undefined for a commit's id, which cannot move. */
  async findCommit(revision: string): Promise<string | undefined> {
    const lines = (await this.readRefs()).matchAll(
      /([0-9a-f]{40}) ([^\0\n]+)/g,
    );
    const commits = new Map([...lines].map(([, commit, ref]) => [ref, commit]));
    // An annotated tag is listed twice, and its commit under the name with ^{}.
    const found = [revision, `refs/tags/${revision}`, `refs/heads/${revision}`]
      .map(ref => commits.get(`${ref}^{}`) ?? commits.get(ref))
      .find(Boolean);
    if (found || /^[0-9a-f]{7,40}$/.test(revision)) return found;
    throw new Error(`it has no branch or tag ${revision}`);
  }

  /** A hash of what is at those paths in a commit: the same that `slipway-clone` reports. */
  async hashPaths(commit: string, paths: string[]): Promise<string> {
    const canFilter = /\0[^\n]* filter\b/.test(await this.readRefs());
    const wants = canFilter
      ? [`want ${commit} no-progress filter`, 'deepen 1', 'filter blob:none']
      : [`want ${commit} no-progress`, 'deepen 1'];
    const body = `${wants.map(packetLine).join('')}0000${packetLine('done')}`;
    const answer = await this.send('git-upload-pack', MAX_PACK_BYTES, body);
    const objects = await readPack(answer.subarray(answer.indexOf('PACK')));
    const ids = paths.map(
      path => `${idOfPath(objects, commit, path) ?? '-'}\n`,
    );
    return createHash('sha256').update(ids.join('')).digest('hex').slice(0, 16);
  }

  private async readRefs(): Promise<string> {
    return (
      await this.send('info/refs?service=git-upload-pack', MAX_REFS_BYTES)
    ).toString('latin1');
  }

  private async send(
    path: string,
    maxBytes: number,
    body?: string,
  ): Promise<Buffer> {
    const { hosts, credentials } = this.access;
    if (!/^https?:/.test(this.repo))
      throw new Error('only an HTTP or HTTPS address can be polled');
    const { host } = new URL(this.repo);
    if (!hosts.includes(host))
      throw new Error(`${host} is not among Backstage's integrations`);

    const pair =
      credentials &&
      Buffer.from(`${credentials.username}:${credentials.password}`);
    // Redirects are not followed, so the credentials stay with this host.
    const answer = await request(`${this.repo.replace(/\/$/, '')}/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        'user-agent': 'git/slipway',
        'content-type': body && 'application/x-git-upload-pack-request',
        authorization: pair && `Basic ${pair.toString('base64')}`,
      },
      body,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    if (answer.statusCode !== 200) {
      await answer.body.dump();
      throw new Error(`the git server answered ${answer.statusCode}`);
    }
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of answer.body) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes)
        throw new Error(`its answer is above ${maxBytes >> 20} MB`);
    }
    return Buffer.concat(chunks);
  }
}
