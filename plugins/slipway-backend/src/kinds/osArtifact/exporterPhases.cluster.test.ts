import { testCluster } from '@slipway/dev-cluster';
import { build, secret } from '../../__testUtils__/manifests';
import { TestPortal } from '../../__testUtils__/TestPortal';
import { pushImage } from '../../__testUtils__/testRegistry';

const portal = TestPortal.forSuite(() => ({
  rules: { artifactRepository: undefined },
}));
const { busybox } = testCluster().images;
let base: object;

beforeAll(async () => {
  const files = {
    'boot/vmlinuz-6.1': 'kernel',
    'boot/initrd.img-6.1': 'initrd',
    'usr/share/initramfs-tools/scripts/live': '',
  };
  base = {
    imageName: await pushImage(`${portal.namespace}/system`, files),
    netboot: true,
  };
});

function exporter(script: string, { job = {}, pod = {}, container = {} } = {}) {
  const containers = [
    {
      name: 'copy',
      image: busybox,
      command: ['sh', '-ec', script],
      ...container,
    },
  ];
  return { ...job, template: { spec: { containers, ...pod } } };
}

it('runs each Job to its own end, with the media read-only', async () => {
  const volumeMounts = [
    { name: 'artifacts', mountPath: '/media' },
    { name: 'key', mountPath: '/key' },
  ];
  const exporters = [
    exporter(
      'cat /media/os-kernel /key/token; echo; ! touch /media/new 2>/dev/null',
      {
        job: { completions: 2 },
        pod: { volumes: [{ name: 'key', secret: { secretName: 'bucket' } }] },
        container: { volumeMounts },
      },
    ),
    exporter('ls /artifacts; exit 4'),
  ];
  await portal.apply(
    secret('bucket', { token: 'bucket-key' }),
    build('OSArtifact', 'os', { ...base, exporters }),
  );
  const run = await portal.finished(await portal.runOf('os'));

  expect(run.phases.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'build Succeeded',
    'exporter-1 Succeeded',
    'exporter-2 Failed',
  ]);
  expect(await portal.logOf(run.id, 'exporter-1/copy')).toEqual([
    'kernel***',
    expect.stringContaining('runs again'),
    'kernel***',
  ]);
  expect(await portal.logOf(run.id, 'exporter-2/copy')).toEqual([
    'os-initrd',
    'os-kernel',
    'os.ipxe',
    'os.squashfs',
  ]);
  expect(run.failure?.message).toBe('The step copy exited with code 4.');
});

it('is Ready with nowhere to export to', async () => {
  await portal.apply(build('OSArtifact', 'kept', base));
  expect(await portal.statusWhen('osartifact/kept', 'Succeeded')).toMatchObject(
    { phase: 'Ready' },
  );
});

it.each([
  ['privileged', { container: { securityContext: { privileged: true } } }],
  ['account', { pod: { serviceAccountName: 'default' } }],
  [
    'secret',
    {
      pod: { volumes: [{ name: 'v', secret: { secretName: 'private' } }] },
      container: { volumeMounts: [{ name: 'v', mountPath: '/v' }] },
    },
  ],
])("holds an exporter to the namespace's rules: %s", async (name, fields) => {
  await portal.apply(
    secret('private', { a: 'b' }, null),
    build('OSArtifact', name, {
      ...base,
      exporters: [exporter('true', fields)],
    }),
  );
  await portal.statusWhen(`osartifact/${name}`, 'PolicyDenied');
  expect(await portal.runsOf(name)).toEqual([]);
});
