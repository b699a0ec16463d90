import { addKernelNode, kubectl, waitFor } from '@slipway/dev-cluster';
import {
  dockerfile,
  modulesIn,
  signingKey,
} from '../../__testUtils__/kernelModules';
import { secret } from '../../__testUtils__/manifests';
import { TestPortal } from '../../__testUtils__/TestPortal';
import {
  GuardedRegistry,
  listTopLayer,
  pushImage,
} from '../../__testUtils__/testRegistry';

const guarded = new GuardedRegistry('Bearer');
const portal = TestPortal.forSuite(async () => ({
  registries: [await guarded.start()],
}));

afterAll(async () => {
  guarded.stop();
  await kubectl(['delete', 'nodes', `--selector=test=${portal.namespace}`]);
});

const { imageOf, kernelModule } = modulesIn(portal);

function addNode(name: string, kernelVersion: string) {
  return addKernelNode({
    name: `${portal.namespace}-${name}`,
    kernelVersion,
    labels: { test: portal.namespace },
  });
}

const statesOf = (status: any) =>
  Object.fromEntries(
    status.kernels.map(({ version, state, nodes }: any) => [
      version,
      [state, nodes],
    ]),
  );

it('builds for each kernel that nodes run, and keeps their failures apart', async () => {
  await addNode('a', '6.1.0-1');
  await addNode('b', '6.1.0-1');
  await addNode('c', '6.2.0-broken');
  await addNode('d', '5.4.0-1');
  await portal.apply(
    dockerfile(
      'fleet',
      'RUN [ "$KERNEL_FULL_VERSION" != 6.2.0-broken ] && echo "built $KERNEL_FULL_VERSION"',
    ),
    kernelModule('fleet', {
      kernels: undefined,
      selector: { test: portal.namespace },
    }),
  );
  const [good, broken] = [
    await portal.finished(await portal.runOf('fleet', 1)),
    await portal.finished(await portal.runOf('fleet', 2)),
  ];
  expect(good).toMatchObject({
    state: 'Succeeded',
    target: { kernel: '6.1.0-1', architecture: 'amd64' },
  });
  expect(broken.failure).toMatchObject({
    reason: 'StepFailed',
    step: 'compile',
  });
  await waitFor(
    "the good run's pod to go",
    async () => (await portal.childrenOf(good.id)).length === 0,
  );
  expect(await portal.childrenOf(broken.id)).toContain('Pod/build');

  await addNode('e', '6.3.0-1+64k');
  const added = await portal.finished(await portal.runOf('fleet', 3));
  expect(added.trigger).toEqual({ reason: 'NewTarget' });
  expect(added.outputs?.images[0].reference).toMatch(/\/fleet:6\.3\.0-1_64k$/);
  expect(await portal.logOf(added.id, 'build/compile')).toContain(
    'built 6.3.0-1+64k',
  );
  expect(
    statesOf(await portal.statusWhen('kernelmodule/fleet', 'NoMapping')),
  ).toEqual({
    '5.4.0-1': ['Unmapped', 1],
    '6.1.0-1': ['Ready', 2],
    '6.2.0-broken': ['Error', 1],
    '6.3.0-1+64k': ['Ready', 1],
  });

  await kubectl(['delete', 'node', `${portal.namespace}-c`]);
  await kubectl(['cordon', `${portal.namespace}-d`]);
  await portal.kubectl(
    'wait',
    '--for=condition=Ready',
    '--timeout=60s',
    'kernelmodule/fleet',
  );
  await waitFor(
    "the vanished kernel's pod to go",
    async () => (await portal.childrenOf(broken.id)).length === 0,
  );
  expect(await portal.runsOf('fleet')).toHaveLength(3);
});

it('skips an image that the registry has for these inputs, and for no others', async () => {
  const manifest = kernelModule('kept', {
    containerImage: imageOf('kept', guarded.host),
    imageRepoSecret: { name: 'push' },
  });
  await portal.apply(
    secret('push', guarded.dockerConfig),
    dockerfile('kept', 'RUN echo one >/version'),
    manifest,
  );
  const first = await portal.finished(await portal.runOf('kept'));
  expect(first.failure).toBeUndefined();

  await portal.kubectl('delete', 'kernelmodule/kept');
  guarded.isDown = true;
  await portal.apply(manifest);
  await portal.statusWhen('kernelmodule/kept', 'WaitingForRegistry');
  guarded.isDown = false;
  const { kernels } = await portal.statusWhen(
    'kernelmodule/kept',
    'ImageExists',
  );
  expect(kernels).toMatchObject([
    { state: 'Ready', digest: first.outputs?.images[0].digest },
  ]);
  expect(await portal.runsOf('kept')).toHaveLength(1);

  await portal.apply(dockerfile('kept', 'RUN echo two >/version'));
  const second = await portal.finished(await portal.runOf('kept', 2));
  expect(second).toMatchObject({
    state: 'Succeeded',
    trigger: { reason: 'InputsChanged' },
  });
  expect(second.outputs?.images[0].digest).not.toBe(
    first.outputs?.images[0].digest,
  );
});

it('gives a Dockerfile its own Secrets, and neither push credentials nor the signing key', async () => {
  const sign = {
    keySecret: { name: 'key' },
    certSecret: { name: 'key' },
    filesToSign: ['/opt/*.ko'],
  };
  const spec = {
    containerImage: imageOf('signed', guarded.host),
    imageRepoSecret: { name: 'push' },
    build: {
      dockerfileConfigMap: { name: 'signed' },
      secrets: [{ name: 'licence' }],
    },
  };
  await portal.apply(
    signingKey('key'),
    secret('push', guarded.dockerConfig),
    secret('licence', { text: 'licence-4711' }),
    dockerfile(
      'signed',
      'RUN echo "got $(cat /run/secrets/licence/text)" && mkdir -p /opt && cp /bin/busybox /opt/a.ko && cp /bin/busybox /opt/b.ko',
    ),
    kernelModule('signed', spec),
  );
  await portal.finished(await portal.runOf('signed'));
  await portal.apply(kernelModule('signed', { ...spec, sign }));
  const { id } = await portal.runOf('signed', 2);

  const pod = await waitFor(
    'the build pod',
    async () =>
      (
        await portal.get(
          'pods',
          `--selector=slipway.dev/run-id=${id},slipway.dev/phase=build`,
        )
      ).items[0],
  );
  const secretsOf = ({ volumeMounts }: any) =>
    volumeMounts.flatMap(
      ({ name }: any) =>
        pod.spec.volumes.find((volume: any) => volume.name === name).secret
          ?.secretName ?? [],
    );
  expect(secretsOf(pod.spec.initContainers[0])).toEqual([
    expect.stringContaining('-input-'),
  ]);
  expect(secretsOf(pod.spec.containers[0])).toEqual(['push']);

  const run = await portal.finished({ id });
  expect(run.failure).toBeUndefined();
  expect(await portal.logOf(id, 'build/compile')).toContain('got ***');
  expect(run.outputs?.images).toHaveLength(1);
  expect(await listTopLayer(`${portal.namespace}/signed`, '6.1.0-1')).toEqual(
    expect.arrayContaining(['opt/a.ko', 'opt/b.ko']),
  );
  await portal.statusWhen('kernelmodule/signed', 'Succeeded');
  expect(await portal.runsOf('signed')).toHaveLength(2);
});

it.each([
  ['NothingToSign', { 'opt/other': 'text' }],
  ['NotAModule', { 'opt/a.ko': 'text' }],
  ['UnsafeImage', { 'opt/a.ko': '-> /slipway/signing/key/key' }],
])('refuses to sign with %s', async (reason, files) => {
  const name = reason.toLowerCase();
  const unsignedImage = await pushImage(`${portal.namespace}/${name}`, files);
  const sign = {
    keySecret: { name },
    certSecret: { name },
    filesToSign: ['/opt/*.ko'],
    unsignedImage,
  };
  await portal.apply(
    signingKey(name),
    kernelModule(name, { build: undefined, sign }),
  );

  expect(
    (await portal.finished(await portal.runOf(name))).failure,
  ).toMatchObject({ reason, phase: 'sign' });
});

it('does not push an image that lacks the module', async () => {
  await portal.apply(
    dockerfile('empty', 'RUN true'),
    kernelModule('empty', { moduleName: 'hello' }),
  );
  const run = await portal.finished(await portal.runOf('empty'));
  expect(run.failure).toMatchObject({
    reason: 'ModuleMissing',
    message: 'The image has no hello.ko in /opt/lib/modules/6.1.0-1.',
  });
});

it('keeps a signing key from a Dockerfile', async () => {
  const spec = {
    build: {
      dockerfileConfigMap: { name: 'thief' },
      secrets: [{ name: 'guarded-key' }],
    },
  };
  await portal.apply(
    signingKey('guarded-key'),
    dockerfile('thief'),
    kernelModule('thief', spec),
  );
  await portal.statusWhen('kernelmodule/thief', 'PolicyDenied');
  expect(await portal.runsOf('thief')).toEqual([]);
});

it('only looks for an image that nothing builds', async () => {
  const containerImage = await pushImage(`${portal.namespace}/prebuilt`, {
    file: '',
  });
  await portal.apply(
    kernelModule('prebuilt', { build: undefined, containerImage }),
  );
  expect(
    (await portal.statusWhen('kernelmodule/prebuilt', 'Prebuilt')).kernels,
  ).toMatchObject([{ state: 'Prebuilt', signed: false }]);

  await portal.apply(
    kernelModule('prebuilt', {
      build: undefined,
      containerImage: `${containerImage}0`,
    }),
  );
  expect(
    (await portal.statusWhen('kernelmodule/prebuilt', 'ImageMissing')).kernels,
  ).toMatchObject([{ state: 'Missing' }]);
  expect(await portal.runsOf('prebuilt')).toEqual([]);
});
