import {
  addKernelNode,
  kubectl,
  testCluster,
  waitFor,
} from '@slipway/dev-cluster';
import { dockerfile, modulesIn } from '../../__testUtils__/kernelModules';
import { configMap, secret } from '../../__testUtils__/manifests';
import { installStandInCrd } from '../../__testUtils__/standInCrd';
import { TestPortal } from '../../__testUtils__/TestPortal';
import { pushImage, retag } from '../../__testUtils__/testRegistry';
import { imageStreamType, openshiftBuildType } from './resources';

// OpenShift cannot run here: these tests write what its build controller would.
const portal = TestPortal.forSuite(async () => {
  await installStandInCrd(openshiftBuildType);
  await installStandInCrd(imageStreamType);
  const stream = {
    apiVersion: 'image.openshift.io/v1',
    kind: 'ImageStream',
    metadata: { name: 'driver-toolkit', namespace: 'openshift' },
    spec: {
      tags: [
        {
          name: '416.94.202401011200-0',
          from: { name: 'registry.example.com/toolkit:416' },
        },
      ],
    },
  };
  const items = [
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'openshift' } },
    stream,
  ];
  await kubectl(['apply', '--filename=-'], {
    input: { apiVersion: 'v1', kind: 'List', items },
  });
  return {
    cluster: { imageBuilder: 'openshift' },
    rules: { serviceAccounts: ['default'] },
  };
});
const { kernelModule } = modulesIn(portal);
const ACCOUNT = { serviceAccountName: 'default' };
const BUILDS = 'builds.build.openshift.io';

afterAll(() =>
  kubectl(['delete', 'node', portal.namespace, '--ignore-not-found']),
);

async function started(name: string) {
  const { id } = await portal.runOf(name);
  const read = async () =>
    (await portal.get(BUILDS, `--selector=slipway.dev/run-id=${id}`)).items[0];
  const build = await waitFor('the Build', read);
  const report = (status: object) =>
    portal.kubectl(
      'patch',
      BUILDS,
      build.metadata.name,
      '--type=merge',
      `--patch=${JSON.stringify({ status })}`,
    );
  return { id, build, read, report };
}

it("builds with the node's Driver Toolkit, keeps the pod's log, and publishes", async () => {
  await addKernelNode({ name: portal.namespace, kernelVersion: '6.0.0-1.el9' });
  const nodeInfo = {
    osImage: 'Red Hat Enterprise Linux CoreOS 416.94.202401011200-0 (Plow)',
  };
  await kubectl([
    'patch',
    'node',
    portal.namespace,
    '--subresource=status',
    `--patch=${JSON.stringify({ status: { nodeInfo } })}`,
  ]);
  const text = 'ARG DTK_AUTO\nFROM $DTK_AUTO';
  const spec = {
    ...ACCOUNT,
    kernels: [{ version: '6.0.0-1.el9' }],
    imageRepoSecret: { name: 'push' },
    build: {
      dockerfileConfigMap: { name: 'dtk' },
      secrets: [{ name: 'licence' }],
    },
  };
  await portal.apply(
    secret('push', { '.dockerconfigjson': '{"auths":{}}' }),
    secret('licence', { a: 'text' }),
    configMap('dtk', { dockerfile: text }),
    kernelModule('dtk', spec),
  );
  const { id, build, read, report } = await started('dtk');
  expect(build.spec).toMatchObject({
    serviceAccount: 'default',
    nodeSelector: { 'kubernetes.io/arch': 'amd64' },
    source: { type: 'Dockerfile', dockerfile: text },
    strategy: {
      type: 'Docker',
      dockerStrategy: {
        buildArgs: expect.arrayContaining([
          { name: 'DTK_AUTO', value: 'registry.example.com/toolkit:416' },
          { name: 'KERNEL_FULL_VERSION', value: '6.0.0-1.el9' },
        ]),
        volumes: [
          {
            source: { type: 'Secret' },
            mounts: [{ destinationPath: '/run/secrets/licence' }],
          },
        ],
      },
    },
    output: {
      to: {
        kind: 'DockerImage',
        name: expect.stringContaining('_unverified_'),
      },
      pushSecret: { name: 'push' },
    },
  });

  const { name, uid } = build.metadata;
  await portal.apply({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: {
      name: `${name}-build`,
      labels: { 'openshift.io/build.name': name },
      ownerReferences: [
        { apiVersion: build.apiVersion, kind: 'Build', name, uid },
      ],
    },
    spec: {
      restartPolicy: 'Never',
      containers: [
        {
          name: 'docker-build',
          image: testCluster().images.busybox,
          command: ['echo', 'building'],
        },
      ],
    },
  });
  await report({ phase: 'Running' });
  expect(await portal.logOf(id, 'build/docker-build')).toEqual(['building']);

  const [label] = build.spec.output.imageLabels;
  await pushImage(
    `${portal.namespace}/dtk`,
    { file: '' },
    { labels: { [label.name]: label.value } },
  );
  await retag(
    `${portal.namespace}/dtk`,
    build.spec.output.to.name.split(':').at(-1),
  );
  await report({ phase: 'Complete' });
  expect(await portal.finished({ id })).toMatchObject({
    state: 'Succeeded',
    outputs: {
      images: [{ reference: expect.stringMatching(/dtk:6.0.0-1.el9$/) }],
    },
  });
  await waitFor('the Build to go', async () => !(await read()));
});

it.each(['Failed', 'Error', 'Cancelled'])(
  'takes the phase %s as final',
  async phase => {
    const name = phase.toLowerCase();
    await portal.apply(dockerfile(name), kernelModule(name, ACCOUNT));
    const { id, report } = await started(name);
    await report({ phase, message: 'Its own words.' });
    expect((await portal.finished({ id })).failure?.message).toBe(
      `OpenShift's Build ended as ${phase}. Its own words.`,
    );
  },
);

it('cancels the Build when the run times out', async () => {
  await portal.apply(
    dockerfile('slow'),
    kernelModule('slow', { ...ACCOUNT, timeout: '2s' }),
  );
  const { id, read } = await started('slow');
  expect((await portal.finished({ id })).failure?.reason).toBe('TimedOut');
  await waitFor(
    'the Build to be cancelled',
    async () => (await read()).status?.cancelled,
  );
});

it.each([
  ['PolicyDenied', {}],
  ['NoDriverToolkit', ACCOUNT],
])('fails with %s before there is a Build', async (reason, spec) => {
  const name = reason.toLowerCase();
  await portal.apply(
    dockerfile(name, 'ARG DTK_AUTO'),
    kernelModule(name, spec),
  );
  expect(
    (await portal.finished(await portal.runOf(name))).failure?.reason,
  ).toBe(reason);
});

it('lacks no right', async () => {
  expect((await portal.api.getHealth()).clusters[0].missingRights).toEqual([]);
});
