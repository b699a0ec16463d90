import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createKubeClient } from './createKubeClient';

const folder = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(text, context?) {
  const kubeconfig = join(folder, 'config');
  writeFileSync(kubeconfig, text);
  return () => createKubeClient({ kubeconfig, context });
}

describe('createKubeClient', () => {
  it('names what is wrong with a source, rather than falling back to another', () => {
    jest.replaceProperty(process, 'env', {});
    expect(() => createKubeClient({ inCluster: true })).toThrow(
      'Not running inside a Kubernetes cluster',
    );
    jest.restoreAllMocks();
    expect(() => createKubeClient({ url: 'cluster.example.com:6443' })).toThrow(
      'must start with https://',
    );
    expect(() =>
      createKubeClient({ kubeconfig: join(folder, 'none') }),
    ).toThrow(/kubeconfig .*none: ENOENT/);
    expect(load('')).toThrow('it is empty');
    expect(load('kind: Config')).toThrow('it has no current context');
    expect(load('kind: Config', 'prod')).toThrow('it has no context "prod"');
  });

  it('does not quote a broken kubeconfig', () => {
    const broken = load('users:\n  token: hunter2\n bad: [');
    expect(broken).toThrow('Cannot use the kubeconfig');
    expect(broken).not.toThrow('hunter2');
  });
});
