import { execFileSync } from 'node:child_process';
import { toKmmModule } from '@slipway/backstage-plugin-slipway-common';
import { kubectl, testCluster, waitForCrds } from '@slipway/dev-cluster';
import { modulesIn, signingKey } from '../../__testUtils__/kernelModules';
import { configMap } from '../../__testUtils__/manifests';
import { installStandInCrd } from '../../__testUtils__/standInCrd';
import { TestPortal } from '../../__testUtils__/TestPortal';
import { layersOf, tagsOf } from '../../__testUtils__/testRegistry';

const portal = TestPortal.forSuite();
const { kernelModule } = modulesIn(portal);
const { kernels, images } = testCluster();

const source = (body: string) =>
  `#include <linux/module.h>\n#include <linux/crc8.h>\nstatic u8 table[256] __maybe_unused;\nstatic int __init start(void) { ${body} }\nmodule_init(start);\nMODULE_LICENSE("GPL");\n`;

// One compilation serves every test: each signs and tries another module of it.
const COMPILED = {
  'good.c': source(
    'crc8_populate_msb(table, 7); pr_info("good: crc %d\\n", table[1]); return 0;',
  ),
  'bad.c': source('pr_err("bad: no such board\\n"); return -ENODEV;'),
  Kbuild: 'obj-m := good.o bad.o\n',
  dockerfile: [
    `FROM ${images.kernelBuild}:${kernels[0]} AS builder`,
    'COPY good.c bad.c Kbuild /src/',
    `RUN make -C /lib/modules/${kernels[0]}/build M=/src modules`,
    `FROM ${images.busybox}`,
    ...kernels.map(
      kernel => `COPY --from=builder /src/*.ko /opt/lib/modules/${kernel}/`,
    ),
    `RUN gzip /opt/lib/modules/${kernels[0]}/good.ko`,
  ].join('\n'),
};
let unsignedImage: string;

beforeAll(async () => {
  await portal.apply(
    signingKey('key'),
    configMap('compiled', COMPILED),
    kernelModule('compiled'),
  );
  const run = await portal.finished(await portal.runOf('compiled'));
  unsignedImage = run.outputs!.images[0].reference;
}, 600_000);

async function signAndVerify(
  name: string,
  moduleName: string,
  kernel: string,
  file = `${moduleName}.ko*`,
) {
  const filesToSign = [`/opt/lib/modules/\${KERNEL_FULL_VERSION}/${file}`];
  await portal.apply(
    kernelModule(name, {
      moduleName,
      kernels: [{ version: kernel }],
      build: undefined,
      sign: {
        keySecret: { name: 'key' },
        certSecret: { name: 'key' },
        filesToSign,
        unsignedImage,
      },
      verify: { kernelImage: `${images.kernel}:\${KERNEL_FULL_VERSION}` },
    }),
  );
  return portal.finished(await portal.runOf(name));
}

it('signs a compressed module in one more layer, and loads it with its dependency', async () => {
  const run = await signAndVerify('good', 'good', kernels[0]);
  expect(run.failure).toBeUndefined();
  expect(await portal.logOf(run.id, 'verify/load')).toContain(
    'kernel says: good: crc 7',
  );
  expect(
    (await portal.statusWhen('kernelmodule/good', 'Succeeded')).kernels,
  ).toMatchObject([{ signed: true, verified: true }]);

  const [before, after] = [
    await layersOf(`${portal.namespace}/compiled`, '6.1.0-1'),
    await layersOf(`${portal.namespace}/good`, kernels[0]),
  ];
  expect(after.map((layer, index) => before[index]?.equals(layer))).toEqual([
    ...before.map(() => true),
    undefined,
  ]);
  const module = execFileSync(
    'sh',
    ['-c', 'tar -xO --wildcards "*good.ko.gz" | gunzip'],
    { input: after.at(-1) },
  );
  expect(module.subarray(-28).toString()).toBe('~Module signature appended~\n');
});

it('offers a Module that KMM accepts', async () => {
  // KMM's own CRD where it is at hand, and a stand-in otherwise.
  const { KMM_CRD } = process.env;
  if (KMM_CRD) {
    await kubectl(['apply', '--server-side', `--filename=${KMM_CRD}`]);
    await waitForCrds(`--filename=${KMM_CRD}`);
  } else {
    await installStandInCrd({
      group: 'kmm.sigs.x-k8s.io',
      version: 'v1beta1',
      kind: 'Module',
      plural: 'modules',
    });
  }
  const input = toKmmModule(
    await portal.api.getBuild(portal.ref('good', 'KernelModule')),
  );
  const accepted = await kubectl(
    [
      'create',
      '--dry-run=server',
      '--validate=strict',
      '--output=json',
      '--filename=-',
    ],
    { input },
  );
  expect(JSON.parse(accepted).spec.moduleLoader.container).toMatchObject({
    modprobe: { moduleName: 'good' },
    kernelMappings: [
      {
        literal: kernels[0],
        containerImage: expect.stringContaining(`/good:${kernels[0]}`),
      },
    ],
  });
});

it.each([
  [
    'whose init fails',
    'bad',
    0,
    undefined,
    'ModuleLoadFailed',
    'bad: no such board',
  ],
  [
    'for another kernel',
    'bad',
    1,
    undefined,
    'ModuleLoadFailed',
    'disagrees about version of symbol module_layout',
  ],
  [
    'that was left unsigned',
    'bad',
    0,
    'good.ko.gz',
    'NotSigned',
    'bad.ko is not signed',
  ],
])(
  'does not publish a module %s',
  async (title, moduleName, kernel, file, reason, message) => {
    const name = title.replaceAll(' ', '-');
    const run = await signAndVerify(name, moduleName, kernels[kernel], file);
    expect(run.failure).toMatchObject({
      reason,
      phase: 'verify',
      message: expect.stringContaining(message),
    });
    expect(await tagsOf(`${portal.namespace}/${name}`)).toEqual([
      expect.stringContaining('_unverified_'),
    ]);
  },
);
