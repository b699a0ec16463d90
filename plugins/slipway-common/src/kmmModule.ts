import type { Build } from './api/types';
import type { KernelModuleSpec, KernelModuleStatus } from './schemas';

/**
 * The Kernel Module Management `Module` that loads a KernelModule's finished images.
 * Undefined without `moduleName`, or until an image is there.
 */
export function toKmmModule(
  build: Pick<Build, 'name' | 'namespace' | 'spec' | 'status'>,
): object | undefined {
  const spec = build.spec as KernelModuleSpec | undefined;
  const { kernels = [] } = build.status as Partial<KernelModuleStatus>;
  const loadable = kernels.filter(
    ({ state }) => state === 'Ready' || state === 'Prebuilt',
  );
  if (!spec?.moduleName || loadable.length === 0) return undefined;

  // KMM maps by kernel alone, so each architecture needs a Module of its own.
  const architectures = [...new Set(loadable.map(one => one.architecture))];
  const items = architectures.map(architecture => ({
    apiVersion: 'kmm.sigs.x-k8s.io/v1beta1',
    kind: 'Module',
    metadata: {
      name:
        architectures.length > 1 ? `${build.name}-${architecture}` : build.name,
      namespace: build.namespace,
    },
    spec: {
      selector: { ...spec.selector, 'kubernetes.io/arch': architecture },
      tolerations: spec.tolerations,
      imageRepoSecret: spec.imageRepoSecret,
      moduleLoader: {
        container: {
          modprobe: { moduleName: spec.moduleName, dirName: spec.dirName },
          registryTLS: spec.registryTLS,
          kernelMappings: loadable
            .filter(one => one.architecture === architecture)
            .map(({ version, image }) => ({
              literal: version,
              containerImage: image,
            })),
        },
      },
    },
  }));
  return items.length === 1
    ? items[0]
    : { apiVersion: 'v1', kind: 'List', items };
}
