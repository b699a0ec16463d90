import { concernsBuilds, summariseNode } from './nodeFacts';

function node({
  beat = 1,
  kernelVersion = '6.1.0-1',
  labels = {},
  spec = {},
} = {}) {
  const at = new Date(beat * 10_000).toISOString();
  return summariseNode({
    metadata: {
      name: 'a',
      resourceVersion: `${beat}`,
      labels,
      annotations: { seen: at },
    },
    spec,
    status: {
      nodeInfo: { kernelVersion, architecture: 'amd64' },
      conditions: [{ type: 'Ready', status: 'True', lastHeartbeatTime: at }],
      images: [{ names: [`pulled:${beat}`] }],
    },
  } as any);
}

it.each([
  ['a heartbeat', false, node({ beat: 2 })],
  ['a new kernel', true, node({ kernelVersion: '6.1.0-2' })],
  ['a new label', true, node({ labels: { gpu: 'true' } })],
  [
    'a taint',
    true,
    node({ spec: { taints: [{ key: 'a', effect: 'NoSchedule' }] } }),
  ],
  ['a cordon', true, node({ spec: { unschedulable: true } })],
  ["the node's removal", true, undefined],
])('%s concerns builds: %s', (_, expected, after) => {
  expect(concernsBuilds({ before: node(), after, initial: false })).toBe(
    expected,
  );
});
