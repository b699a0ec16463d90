import {
  createNamespace,
  kubectl,
  testCluster,
  waitFor,
} from '@slipway/dev-cluster';

jest.setTimeout(300_000);

// Bare pods, since a run always has its volumes and never shares its cache on purpose.
async function logOfBuild(prelude: string, folders: string[]) {
  const { registry, images } = testCluster();
  const namespace = await createNamespace('storage');
  const env = {
    DOCKERFILE_TEXT: `FROM ${images.busybox}\nRUN echo built-$((6*7))`,
    CONTEXT: '/mnt',
    SLIPWAY_REGISTRIES: JSON.stringify([{ host: registry, insecure: true }]),
  };
  const container = {
    name: 'build',
    image: images.toolbox,
    workingDir: '/tmp',
    command: ['sh', '-c', `${prelude} slipway-build-image`],
    env: Object.entries(env).map(([name, value]) => ({ name, value })),
    volumeMounts: folders.map((mountPath, index) => ({
      name: `v${index}`,
      mountPath,
    })),
  };
  const spec = {
    restartPolicy: 'Never',
    containers: [container],
    volumes: folders.map((_, index) => ({ name: `v${index}`, emptyDir: {} })),
  };
  await kubectl(['create', '--filename=-'], {
    input: {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'build', namespace },
      spec,
    },
  });
  const phase = await waitFor(
    'the pod to end',
    async () =>
      /Succeeded|Failed/.exec(
        await kubectl([
          'get',
          'pod/build',
          `--namespace=${namespace}`,
          '--output=jsonpath={.status.phase}',
        ]),
      )?.[0],
    { timeoutMs: 280_000, intervalMs: 1000 },
  );
  const log = await kubectl(['logs', 'build', `--namespace=${namespace}`]);
  await kubectl(['delete', 'namespace', namespace, '--wait=false']);
  return `${log}${phase}`;
}

it('falls back to vfs on storage that cannot hold an overlay', async () => {
  expect(await logOfBuild('', [])).toMatch(
    /Storing layers with vfs.*built-42.*Succeeded$/s,
  );
});

it('builds cold, on an overlay, while another has the cache', async () => {
  expect(
    await logOfBuild('flock --close /slipway/cache', [
      '/slipway/cache',
      '/var/lib/containers',
    ]),
  ).toMatch(
    /Another run has the cache.*Storing layers with overlay.*built-42.*Succeeded$/s,
  );
});
