import { kubectl, waitForCrds } from '@slipway/dev-cluster';

/** Installs a CRD that takes any fields, for a system that cannot run here. */
export async function installStandInCrd(
  type: {
    group: string;
    version: string;
    kind: string;
    plural: string;
  },
  subresources?: object,
) {
  const { group, version, kind, plural } = type;
  const name = `${plural}.${group}`;
  const schema = {
    openAPIV3Schema: {
      type: 'object',
      'x-kubernetes-preserve-unknown-fields': true,
    },
  };
  const spec = {
    group,
    scope: 'Namespaced',
    names: { kind, plural },
    versions: [
      { name: version, served: true, storage: true, schema, subresources },
    ],
  };
  const input = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name },
    spec,
  };
  await kubectl(['apply', '--filename=-'], { input });
  await waitForCrds(`crd/${name}`);
}
