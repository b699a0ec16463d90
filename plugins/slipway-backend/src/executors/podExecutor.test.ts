import { observePod } from './podExecutor';

const exited = (exitCode: number) => ({
  terminated: { exitCode, containerID: 'containerd://1' },
});

function podWith(states: Record<string, object>, phase = 'Running') {
  return {
    metadata: {
      name: 'build',
      annotations: { 'slipway.dev/trusted-steps': 'push' },
    },
    spec: { containers: Object.keys(states).map(name => ({ name })) },
    status: {
      phase,
      containerStatuses: Object.entries(states).map(([name, state]) => ({
        name,
        state,
      })),
    },
  } as any;
}

describe('a pod that the kubelet has yet to take down', () => {
  it("has succeeded once Slipway's own last step has", () => {
    expect(observePod(podWith({ push: exited(0) })).state).toBe('Succeeded');
  });

  it.each([
    ['that step runs', { push: { running: {} } }],
    ['that step has failed', { push: exited(1) }],
    [
      "a user's step has ended, perhaps because it was stopped",
      { script: exited(0) },
    ],
    ['an injected container runs', { push: exited(0), proxy: { running: {} } }],
  ])('is still running while %s', (_, states) => {
    expect(observePod(podWith(states)).state).toBe('Running');
  });
});

it('takes a pod that Kubernetes has failed as failed', () => {
  expect(observePod(podWith({ push: exited(0) }, 'Failed')).state).toBe(
    'Failed',
  );
});
