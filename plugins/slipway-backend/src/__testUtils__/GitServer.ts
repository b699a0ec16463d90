import { commitFiles, serveGit, testCluster } from '@slipway/dev-cluster';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** One repository over git's own HTTP protocol, behind a password. */
export class GitServer {
  static readonly credentials = {
    username: 'reader',
    password: 'git-password',
  };
  host = '';
  private readonly root = mkdtempSync(join(tmpdir(), 'slipway-'));
  private server?: Server;

  /** By default, where pods can reach it. */
  async start(host = testCluster().hostAddress) {
    this.server = await serveGit({
      root: this.root,
      host,
      port: 0,
      credentials: GitServer.credentials,
    });
    this.host = `${host}:${(this.server.address() as AddressInfo).port}`;
    return this.host;
  }

  get url() {
    return `http://${this.host}/repo.git`;
  }

  /** Returns the commit's id. */
  commit(files: Record<string, string>) {
    return commitFiles(join(this.root, 'repo'), files);
  }

  git(...args: string[]) {
    return execFileSync('git', args, {
      cwd: join(this.root, 'repo'),
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  stop() {
    this.server?.close();
    this.server?.closeAllConnections();
    rmSync(this.root, { recursive: true });
  }
}
