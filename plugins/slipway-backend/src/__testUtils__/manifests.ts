import { testCluster } from '@slipway/dev-cluster';
import { ENTITY } from './TestPortal';

export function build(kind: string, name: string, spec: object) {
  return {
    apiVersion: 'slipway.dev/v1alpha1',
    kind,
    metadata: { name, annotations: { 'slipway.dev/entity': ENTITY } },
    spec,
  };
}

/** A step is named by its key, runs in busybox, and is a script or its other fields. */
export function pipeline(
  name: string,
  steps: Record<string, string | object>,
  spec: object = {},
) {
  return build('Pipeline', name, {
    steps: Object.entries(steps).map(([step, fields]) => ({
      name: step,
      image: testCluster().images.busybox,
      ...(typeof fields === 'string' ? { script: fields } : fields),
    })),
    ...spec,
  });
}

export function buildRun(name: string, buildName: string, spec: object = {}) {
  return {
    apiVersion: 'slipway.dev/v1alpha1',
    kind: 'BuildRun',
    metadata: { name },
    spec: { buildRef: { kind: 'Pipeline', name: buildName }, ...spec },
  };
}

export function secret(
  name: string,
  stringData: Record<string, string>,
  use: string | null = 'build',
) {
  const labels = use ? { 'slipway.dev/secret': use } : {};
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, labels },
    stringData,
  };
}

export function configMap(name: string, data: Record<string, string>) {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data };
}

export function fromSecret(name: string, key: string) {
  return { name: 'VALUE', valueFrom: { secretKeyRef: { name, key } } };
}
