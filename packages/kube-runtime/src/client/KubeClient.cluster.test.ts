import {
  createNamespace,
  kubectl,
  testCluster,
  waitFor,
} from '@slipway/dev-cluster';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FaultProxy, faults } from '../__testUtils__/FaultProxy';
import {
  isAlreadyExists,
  isConflict,
  isNotFound,
  isUnknownType,
} from '../errors';
import { resourceTypes } from '../resourceTypes';
import { createKubeClient } from './createKubeClient';

jest.setTimeout(120_000);
const { configMap, pod } = resourceTypes;
const client = createKubeClient({ kubeconfig: testCluster().kubeconfig });
const failureOf = promise =>
  promise.then(
    () => 'no failure',
    error => error,
  );
let namespace;

beforeAll(async () => {
  namespace = await createNamespace('client');
});
afterAll(async () => {
  await client.close();
  await kubectl(['delete', 'namespace', namespace, '--wait=false']);
});

describe('KubeClient', () => {
  it('writes, and tells the kinds of refusal apart', async () => {
    const key = { namespace, name: 'life' };
    await client.create(configMap, { metadata: key }, { dryRun: true });
    expect(await client.get(configMap, key)).toBeUndefined();

    const created = await client.create(configMap, {
      metadata: key,
      data: { a: '1', b: '2' },
    });
    const twice = await failureOf(client.create(configMap, { metadata: key }));
    expect([isAlreadyExists(twice), isConflict(twice)]).toEqual([true, false]);
    expect(
      (await client.patch(configMap, key, { data: { a: null } })).data,
    ).toEqual({ b: '2' });
    expect(isConflict(await failureOf(client.update(configMap, created)))).toBe(
      true,
    );
    await expect(
      client.patch(configMap, key, { data: { 'a b': '' } }),
    ).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining('ConfigMap "life" is invalid'),
      causes: [
        {
          field: 'data[a b]',
          message: expect.stringContaining('Invalid value'),
        },
      ],
    });

    expect(await client.delete(configMap, key, { uid: 'another' })).toBe(false);
    expect(
      await client.delete(configMap, key, { uid: created.metadata.uid }),
    ).toBe(true);
    expect(await client.delete(configMap, key)).toBe(false);
  });

  it.each([
    { group: 'absent.example.com', version: 'v1', plural: 'widgets' },
    { group: 'batch', version: 'v1', plural: 'widgets' },
  ])(
    'does not take a missing type in $group for a missing object',
    async names => {
      const type = { ...configMap, ...names };
      expect(
        isUnknownType(
          await failureOf(client.get(type, { namespace, name: 'a' })),
        ),
      ).toBe(true);
      expect(await client.discover(type)).not.toContain('widgets');
    },
  );

  it.each(['', '..', 'a/b'])(
    'refuses the name %j, which would address something else',
    async name => {
      await expect(
        client.delete(configMap, { namespace, name }),
      ).rejects.toThrow('is not a valid name');
    },
  );

  it('takes up a rotated token', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
    const kubeconfig = join(folder, 'config');
    const config = JSON.parse(readFileSync(testCluster().kubeconfig, 'utf8'));
    const writeUser = user =>
      writeFileSync(
        kubeconfig,
        JSON.stringify({ ...config, users: [{ ...config.users[0], user }] }),
      );
    writeUser({ token: 'expired' });
    const rotating = createKubeClient({ kubeconfig });
    try {
      await expect(rotating.list(pod, { namespace })).rejects.toMatchObject({
        status: 401,
      });
      writeFileSync(join(folder, 'token'), `${config.users[0].user.token}\n`);
      writeUser({ tokenFile: 'token' });
      await expect(rotating.list(pod, { namespace })).resolves.toHaveProperty(
        'items',
      );
    } finally {
      await rotating.close();
      rmSync(folder, { recursive: true });
    }
  });

  it('asks an exec plugin once, and again when its token is refused', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
    const config = JSON.parse(readFileSync(testCluster().kubeconfig, 'utf8'));
    const script = `echo >>"$CALLS"; [ "$(wc -l <"$CALLS")" -gt 1 ] && token=$0 || token=revoked
      printf '{"kind":"ExecCredential","status":{"token":"%s"}}' "$token"`;
    const exec = {
      apiVersion: 'client.authentication.k8s.io/v1beta1',
      command: 'sh',
      args: ['-c', script, config.users[0].user.token],
      env: [{ name: 'CALLS', value: join(folder, 'calls') }],
    };
    writeFileSync(
      join(folder, 'config'),
      JSON.stringify({
        ...config,
        users: [{ ...config.users[0], user: { exec } }],
      }),
    );
    const asking = createKubeClient({ kubeconfig: join(folder, 'config') });
    try {
      for (let request = 0; request < 3; request++)
        await asking.list(pod, { namespace });
      expect(readFileSync(join(folder, 'calls'), 'utf8')).toBe('\n\n');
    } finally {
      await asking.close();
      rmSync(folder, { recursive: true });
    }
  });

  it('trusts the server only with its CA, given as PEM or in base64', async () => {
    const { clusters, users } = JSON.parse(
      readFileSync(testCluster().kubeconfig, 'utf8'),
    );
    const { server: url, 'certificate-authority-data': base64 } =
      clusters[0].cluster;
    const discover = async caData => {
      const direct = createKubeClient({
        url,
        caData,
        token: users[0].user.token,
      });
      return direct.discover(pod).finally(() => direct.close());
    };
    expect(await discover(base64)).toContain('pods/log');
    expect(await discover(atob(base64))).toContain('pods/log');
    await expect(discover(undefined)).rejects.toThrow(/certificate/);
  });

  it('serves requests beside 300 unread watches, and ends them all on close', async () => {
    const busy = createKubeClient({ kubeconfig: testCluster().kubeconfig });
    const { resourceVersion } = await busy.list(configMap, { namespace });
    const watches = [];
    while (watches.length < 300)
      watches.push(await busy.watch(configMap, { namespace, resourceVersion }));
    await busy.create(configMap, {
      metadata: { namespace, name: 'beside-watches' },
    });
    const events = watches[299][Symbol.asyncIterator]();
    expect((await events.next()).value).toMatchObject({ type: 'ADDED' });
    await busy.close();
    await expect(events.next()).rejects.toThrow();
    await expect(busy.list(configMap, { namespace })).rejects.toThrow(
      'client is closed',
    );
  });

  it('follows a log with timestamps, and can be aborted whether it is read or not', async () => {
    const command = ['sh', '-c', 'echo hello; sleep 300'];
    await waitFor('the pod to be accepted', () =>
      client.create(pod, {
        metadata: { namespace, name: 'talker' },
        spec: {
          terminationGracePeriodSeconds: 0,
          containers: [
            { name: 'main', image: testCluster().images.busybox, command },
          ],
        },
      }),
    );
    const stop = new AbortController();
    const options = {
      namespace,
      pod: 'talker',
      container: 'main',
      follow: true,
      signal: stop.signal,
    };
    await waitFor(
      'the pod to run',
      async () =>
        (await client.get(pod, { namespace, name: 'talker' })).status.phase ===
        'Running',
    );
    await client.streamLog(options);
    const chunks = (await client.streamLog(options))[Symbol.asyncIterator]();
    let text = '';
    while (!text.endsWith('\n'))
      text += Buffer.from((await chunks.next()).value);
    expect(text).toMatch(/^\d{4}-\S+Z hello\n$/);

    const pending = chunks.next();
    stop.abort();
    await expect(pending).rejects.toThrow();
    await expect(client.streamLog(options)).rejects.toThrow('aborted');
    expect(
      isNotFound(
        await failureOf(
          client.streamLog({ ...options, pod: 'none', signal: undefined }),
        ),
      ),
    ).toBe(true);
  });
});

describe('KubeClient behind a faulty network', () => {
  let proxy: FaultProxy;
  let source;
  let proxied;
  beforeEach(async () => {
    proxy = new FaultProxy();
    source = await proxy.start();
    proxied = createKubeClient(source);
  });
  afterEach(async () => {
    await proxied.close();
    proxy.stop();
  });

  it('lists in pages over kept connections, and starts over if a page has expired', async () => {
    for (let index = 0; index < 501; index++) {
      await proxied.create(configMap, {
        metadata: {
          namespace,
          name: `page-${index}`,
          labels: { paged: 'yes' },
        },
      });
    }
    expect(proxy.connections).toBeLessThan(10);
    const list = () =>
      proxied.list(configMap, { namespace, labelSelector: 'paged' });
    const { items } = await list();
    expect(items).toHaveLength(501);
    expect(items[500]).toMatchObject({ apiVersion: 'v1', kind: 'ConfigMap' });
    expect(proxy.count(/continue=/)).toBe(1);

    proxy.inject(/continue=/, faults.status(410));
    expect((await list()).items).toEqual(items);
  });

  it('waits out a 429, but not for ever', async () => {
    const throttle = faults.status(429, { 'retry-after': '0' });
    proxy.inject(/^POST/, throttle, 2);
    await proxied.create(configMap, {
      metadata: { namespace, name: 'throttled' },
    });
    expect(proxy.count(/^POST/)).toBe(3);
    proxy.inject(/^GET/, throttle, Infinity);
    await expect(proxied.list(pod, { namespace })).rejects.toMatchObject({
      status: 429,
    });
  });

  it('repeats a read on a dropped connection, but never a write that may have landed', async () => {
    proxy.inject(/^GET/, faults.drop);
    await expect(proxied.list(pod, { namespace })).resolves.toHaveProperty(
      'items',
    );
    const create = () =>
      proxied.create(configMap, { metadata: { namespace, name: 'dropped' } });
    proxy.inject(/^POST/, faults.drop);
    await expect(create()).rejects.toThrow(/POST .*configmaps failed/);
    proxy.inject(/^POST/, faults.status(500));
    await expect(create()).rejects.toMatchObject({
      status: 500,
      message: 'fault 500',
    });
    expect(proxy.count(/^POST/)).toBe(2);
  });

  it.each(['neverAnswer', 'fallSilent'])(
    'times out on a server that does %s',
    async fault => {
      const impatient = createKubeClient(source, { requestTimeoutMs: 200 });
      proxy.inject(/^GET/, faults[fault]);
      await expect(impatient.list(pod, { namespace })).rejects.toThrow(
        'no answer within 0.2 s',
      );
      await impatient.close();
    },
  );
});
