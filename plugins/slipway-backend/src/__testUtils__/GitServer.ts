import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { testCluster } from '@slipway/dev-cluster';

/** One repository over git's own HTTP protocol, behind a password, where pods can reach it. */
export class GitServer {
  static readonly credentials = {
    username: 'reader',
    password: 'git-password',
  };
  host = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'slipway-'));

  private readonly server = createServer((request, response) => {
    const { username, password } = GitServer.credentials;
    if (
      request.headers.authorization !==
      `Basic ${btoa(`${username}:${password}`)}`
    ) {
      response
        .writeHead(401, { 'www-authenticate': 'Basic realm="git"' })
        .end();
      return;
    }
    const isListing = request.method === 'GET';
    const git = spawn('git', [
      'upload-pack',
      '--stateless-rpc',
      ...(isListing ? ['--advertise-refs'] : []),
      this.folder,
    ]);
    response.setHeader(
      'content-type',
      `application/x-git-upload-pack-${isListing ? 'advertisement' : 'result'}`,
    );
    if (isListing) response.write('001e# service=git-upload-pack\n0000');
    else request.pipe(git.stdin);
    git.stdout.pipe(response);
  });

  async start() {
    const { hostAddress } = testCluster();
    this.git('init', '--initial-branch=main');
    await once(this.server.listen(0, hostAddress), 'listening');
    this.host = `${hostAddress}:${(this.server.address() as AddressInfo).port}`;
    return this.host;
  }

  get url() {
    return `http://${this.host}/repo.git`;
  }

  /** Returns the commit's id. */
  commit(files: Record<string, string>) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      writeFileSync(join(this.folder, path), content);
    }
    this.git('add', '.');
    this.git(
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      'commit',
      '--message=change',
    );
    return this.git('rev-parse', 'HEAD').trim();
  }

  stop() {
    this.server.close();
    this.server.closeAllConnections();
    rmSync(this.folder, { recursive: true });
  }

  private git(...args: string[]) {
    return execFileSync('git', args, { cwd: this.folder, encoding: 'utf8' });
  }
}
