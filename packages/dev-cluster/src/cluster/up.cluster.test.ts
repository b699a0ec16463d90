import {
  addKernelNode,
  createNamespace,
  kubectl,
  serviceAccountKubeconfig,
  testCluster,
  waitFor,
} from '../index.ts';

jest.setTimeout(180_000);

describe('the local cluster', () => {
  let namespace: string;

  const create = (input: object) =>
    kubectl(['create', '-n', namespace, '-f', '-'], { input });
  const get = async (what: string) =>
    JSON.parse(await kubectl(['get', '-n', namespace, what, '-o', 'json']));

  function createPod(name: string, script: string, spec = {}, container = {}) {
    const image = testCluster().images.busybox;
    const command = ['sh', '-ec', script];
    return create({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name },
      spec: {
        restartPolicy: 'Never',
        containers: [{ name: 'main', image, command, ...container }],
        ...spec,
      },
    });
  }

  async function outputOf(pod: string) {
    await waitFor(`${pod} to end`, async () =>
      /Succeeded|Failed/.test((await get(`pod/${pod}`)).status.phase),
    );
    return kubectl(['logs', '-n', namespace, pod]);
  }

  async function runOnNewVolume(name: string, script: string) {
    await create({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name },
      spec: {
        accessModes: ['ReadWriteOnce'],
        resources: { requests: { storage: '20Gi' } },
      },
    });
    await createPod(
      name,
      script,
      {
        securityContext: { runAsUser: 1000, runAsGroup: 1000 },
        volumes: [{ name: 'data', persistentVolumeClaim: { claimName: name } }],
      },
      { volumeMounts: [{ name: 'data', mountPath: '/data' }] },
    );
    return outputOf(name);
  }

  beforeAll(async () => {
    namespace = await createNamespace('dev-cluster');
  });

  afterAll(() => kubectl(['delete', 'namespace', namespace, '--wait=false']));

  it('takes a released volume back, and gives the next claim an empty one', async () => {
    expect(await runOnNewVolume('first', 'touch /data/a; ls -A /data')).toBe(
      'a\n',
    );
    const { volumeName } = (await get('pvc/first')).spec;

    await kubectl(['delete', '-n', namespace, 'pod/first', 'pvc/first']);
    await waitFor(
      'the volume to be removed',
      async () =>
        !(await kubectl(['get', 'pv', volumeName, '--ignore-not-found'])),
    );

    expect(await runOnNewVolume('second', 'ls -A /data; echo end')).toBe(
      'end\n',
    );
  });

  it('lets pods reach the registry and the API server, and gives them no default route', async () => {
    await createPod(
      'network',
      `wget -qO- http://${testCluster().registry}/v2/busybox/tags/list
       nc "$KUBERNETES_SERVICE_HOST" "$KUBERNETES_SERVICE_PORT" </dev/null && echo connected
       ip route`,
    );

    const output = await outputOf('network');

    expect(output).toContain('"name":"busybox"');
    expect(output).toContain('connected');
    expect(output).toContain('dev eth0');
    expect(output).not.toContain('default');
  });

  it('keeps a kernel node untainted and places no pod on it', async () => {
    const labels = { 'slipway.dev/test': namespace };
    await addKernelNode({ name: namespace, kernelVersion: '6.1.0-1', labels });
    try {
      await createPod('unplaced', 'true', { nodeSelector: labels });
      const refusal = await waitFor(
        'the scheduler to refuse',
        async () => (await get('pod/unplaced')).status.conditions[0].message,
      );
      const node = await get(`node/${namespace}`);

      expect(refusal).toContain('Too many pods');
      expect(node.spec.taints).toBeUndefined();
      expect(node.status.nodeInfo.kernelVersion).toBe('6.1.0-1');
    } finally {
      await kubectl(['delete', 'node', namespace]);
    }
  });

  it('enforces Pod Security and the rights of a service account', async () => {
    const kubeconfig = await serviceAccountKubeconfig(namespace, 'default');

    await expect(createPod('host', 'true', { hostPID: true })).rejects.toThrow(
      'violates PodSecurity "baseline',
    );
    await expect(
      kubectl(['--kubeconfig', kubeconfig, 'get', 'secrets']),
    ).rejects.toThrow(`"system:serviceaccount:${namespace}:default" cannot`);
  });
});
