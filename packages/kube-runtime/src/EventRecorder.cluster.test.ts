import { createNamespace, kubectl, testCluster } from '@slipway/dev-cluster';
import { EventRecorder } from './EventRecorder';
import { mockLogger } from './__testUtils__/mockLogger';
import { createKubeClient } from './client/createKubeClient';
import { resourceTypes } from './resourceTypes';

jest.setTimeout(120_000);
const client = createKubeClient({ kubeconfig: testCluster().kubeconfig });
const logger = mockLogger();
const recorder = new EventRecorder({ client, component: 'tester', logger });
let namespace;

const createObject = name =>
  client.create(resourceTypes.configMap, { metadata: { namespace, name } });

async function eventsOf({ metadata }) {
  await recorder.flush();
  const fieldSelector = `involvedObject.uid=${metadata.uid}`;
  return (await client.list(resourceTypes.event, { namespace, fieldSelector }))
    .items;
}

beforeAll(async () => {
  namespace = await createNamespace('events');
});
afterEach(() => jest.restoreAllMocks());
afterAll(async () => {
  await client.close();
  await kubectl(['delete', 'namespace', namespace, '--wait=false']);
});

describe('EventRecorder', () => {
  it('counts repeats in one Event: a burst of 25, then one in five minutes', async () => {
    const object = await createObject('noisy');
    const flood = () =>
      Array.from({ length: 40 }, () =>
        recorder.warn(object, 'Stuck', 'No node'),
      );
    flood();
    expect(await eventsOf(object)).toMatchObject([
      {
        type: 'Warning',
        reason: 'Stuck',
        message: 'No node',
        count: 25,
        source: { component: 'tester' },
      },
    ]);

    const later = jest
      .spyOn(performance, 'now')
      .mockReturnValue(performance.now() + 300_000);
    flood();
    later.mockRestore();
    expect(await eventsOf(object)).toMatchObject([{ count: 26 }]);
  });

  it('copes with the longest name, a long message and an expired Event', async () => {
    const object = await createObject(`${'a'.repeat(199)}.${'b'.repeat(53)}`);
    recorder.warn(object, 'Long', 'x'.repeat(5000));
    const [first] = await eventsOf(object);
    expect(first.message).toHaveLength(1024);
    await client.delete(resourceTypes.event, first.metadata);
    recorder.warn(object, 'Long', 'x'.repeat(5000));
    expect(await eventsOf(object)).toMatchObject([{ count: 1 }]);
  });

  it('only logs a refusal, and only once', async () => {
    const object = {
      kind: 'Pod',
      metadata: { namespace: `${namespace}-absent`, name: 'a' },
    };
    recorder.warn(object, 'Lost', 'one');
    recorder.warn(object, 'Lost', 'two');
    await recorder.flush();
    expect(logger.warn.mock.calls).toEqual([
      [expect.stringContaining('not found')],
    ]);
  });
});
