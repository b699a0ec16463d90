import { ApiProxy } from '../__testUtils__/ApiProxy';
import { pipeline } from '../__testUtils__/manifests';
import { ENTITY, OTHER_ENTITY, TestPortal } from '../__testUtils__/TestPortal';

const proxy = new ApiProxy();
const portal = TestPortal.forSuite(() => ({ proxy }));

const MANUAL = { runPolicy: 'Manual' };
const CHANGED = {
  statusCode: 409,
  cause: { message: expect.stringMatching('has changed since it was read') },
};

let name: string;
let builds = 0;
let statusWrites = 0;

const create = () =>
  portal.api.createBuilds(
    JSON.stringify(pipeline(name, { only: 'true' }, MANUAL)),
    { entityRef: ENTITY },
  );

const patch = (change: object, ...flags: string[]) =>
  portal.kubectl(
    'patch',
    `pipeline/${name}`,
    '--type=merge',
    `--patch=${JSON.stringify(change)}`,
    ...flags,
  );
const writeStatus = () =>
  patch(
    { status: { observedGeneration: 100 + ++statusWrites } },
    '--subresource=status',
  );
const editSpec = () => patch({ spec: { timeout: '9m' } });
const editLabels = () => patch({ metadata: { labels: { team: 'b' } } });
const move = () =>
  patch({
    metadata: { annotations: { 'slipway.dev/entity': OTHER_ENTITY } },
  });
const remake = async () => {
  await portal.kubectl('delete', `pipeline/${name}`);
  await create();
};

/** Sets the timeout, while `rival` gets in just ahead of some of the backend's writes. */
async function replace(
  rival: () => Promise<unknown>,
  { hasVersion = false, ahead = 'write', times = 1 } = {},
) {
  const read = await portal.api.getBuild(portal.ref(name));
  let left = times;
  proxy.beforeRequest = async (method, url) => {
    const [path, query = ''] = url.split('?');
    const stage = query.includes('dryRun') ? 'dry run' : 'write';
    const isOurs = method === 'PUT' && path.endsWith(`/pipelines/${name}`);
    if (isOurs && stage === ahead && left-- > 0) await rival();
  };
  const replaced = await portal.api.replaceBuild({
    ...read,
    resourceVersion: hasVersion ? read.resourceVersion : undefined,
    spec: { ...read.spec, timeout: '5m' },
  });
  expect(left).toBeLessThanOrEqual(0);
  return replaced;
}

const storedTimeout = async () =>
  (await portal.get(`pipeline/${name}`)).spec.timeout;

beforeEach(async () => {
  proxy.beforeRequest = undefined;
  name = `raced-${++builds}`;
  await create();
  await portal.statusWhen(`pipeline/${name}`, 'NotRun');
});

describe.each([
  ['with', true],
  ['without', false],
])('PUT %s a version', (_, hasVersion) => {
  it.each(['dry run', 'write'])(
    'is not lost to status writes ahead of its %s',
    async ahead => {
      await replace(writeStatus, { hasVersion, ahead, times: 2 });
      expect(await storedTimeout()).toBe('5m');
    },
  );

  it.each([
    ['moved to another entity', move],
    ['deleted and made again', remake],
  ])('leaves a build that was meanwhile %s', async (__, rival) => {
    await expect(replace(rival, { hasVersion })).rejects.toMatchObject(CHANGED);
    expect(await storedTimeout()).not.toBe('5m');
  });
});

describe.each([
  ['spec', editSpec],
  ['labels', editLabels],
])("someone else's edit of the %s during a PUT", (_, rival) => {
  it('is kept if the PUT has a version', async () => {
    await expect(replace(rival, { hasVersion: true })).rejects.toMatchObject(
      CHANGED,
    );
    expect(await storedTimeout()).not.toBe('5m');
  });

  it('is overwritten if it has none', async () => {
    await replace(rival);
    expect(await storedTimeout()).toBe('5m');
  });
});

it('gives up on a build that changes ahead of every write', async () => {
  await expect(replace(writeStatus, { times: Infinity })).rejects.toMatchObject(
    CHANGED,
  );
});
