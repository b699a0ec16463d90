import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { kubectl, waitFor, waitForCrds } from '@slipway/dev-cluster';
import { parse } from 'yaml';
import { TestPortal } from '../__testUtils__/TestPortal';

const EXAMPLES = resolve(__dirname, '../../../../examples/builders');
const { KPACK_MANIFESTS } = process.env;
// kpack's own CRD where it is at hand, and the demo's stand-in otherwise.
const CRD = KPACK_MANIFESTS
  ? `${KPACK_MANIFESTS}/crds/kpack-clusterbuilder.yaml`
  : `${EXAMPLES}/clusterbuilder.crd.yaml`;
const { status, ...sample } = parse(
  readFileSync(`${EXAMPLES}/sample-builder.yaml`, 'utf8'),
);

const portal = TestPortal.forSuite();

function setStatus(fields: object) {
  const patch = `--patch=${JSON.stringify({ status: fields })}`;
  return kubectl([
    'patch',
    'clusterbuilder/sample-builder',
    '--subresource=status',
    '--type=merge',
    patch,
  ]);
}

function buildersWhen(holds: (list: any) => unknown) {
  return waitFor(`the builders to satisfy ${holds}`, async () => {
    const list = await portal.api.listBuilders();
    return holds(list) ? list : undefined;
  });
}

it('says that kpack is missing, then follows a ClusterBuilder once it arrives', async () => {
  await kubectl([
    'delete',
    'crd/clusterbuilders.kpack.io',
    '--ignore-not-found',
  ]);
  await buildersWhen(
    ({ items, warnings }) =>
      items.length === 0 &&
      warnings.join() === 'kpack is not installed in cluster test.',
  );

  // kpack's conversion webhook is not here to answer.
  const crd = parse(readFileSync(CRD, 'utf8'));
  await kubectl(['create', '--filename=-'], {
    input: { ...crd, spec: { ...crd.spec, conversion: undefined } },
  });
  await waitForCrds('crd/clusterbuilders.kpack.io');
  await kubectl(['create', '--filename=-'], { input: sample });
  await buildersWhen(
    ({ items }) => items[0]?.reason === 'ClusterBuilderNotReady',
  );

  await setStatus({ ...status, stack: { id: 'earlier' } });
  await buildersWhen(({ items }) => items[0]?.stacks[0]?.name === 'earlier');
  await setStatus(status);
  expect(
    await buildersWhen(
      ({ items }) => items[0]?.stacks[0]?.name === status.stack.id,
    ),
  ).toMatchObject({
    items: [
      {
        name: 'sample-builder',
        ready: true,
        sample: true,
        buildpacks: { length: 4 },
      },
    ],
    warnings: [],
  });
  await kubectl([
    'wait',
    `--namespace=${portal.systemNamespace}`,
    '--for=condition=Ready',
    'builderinfos.slipway.dev/sample-builder',
  ]);
});
