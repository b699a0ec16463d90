import type { Companion } from '../cluster/Companion';
import { kubeKeyTypes, SERVE_RIGHTS } from './resources';
import type { ServeConfig } from '../config/serveConfig';
import { servedKairos, servedKmm, servedKubeKey } from './servedKinds';
import { ServedReconciler } from './ServedReconciler';
import { serveKorifi } from './serveKorifi';

/** Does the work of the operators that the configuration names, for objects of their own CRDs. */
export function serveInPlace(config: ServeConfig): Companion {
  const { kairos, kmm, kubekey, korifi } = config;
  const kinds = [
    ...(kairos ? [servedKairos] : []),
    ...(kmm ? [servedKmm] : []),
    ...(kubekey ? kubeKeyTypes.map(type => servedKubeKey(type, kubekey)) : []),
  ];
  const rights = (['kairos', 'kmm', 'kubekey'] as const).flatMap(system =>
    config[system] ? SERVE_RIGHTS[system] : [],
  );
  return {
    rightsFor: namespaces => [
      ...(rights.length > 0
        ? namespaces.map(namespace => ({ namespace, rights }))
        : []),
      ...(korifi
        ? [{ namespace: korifi.namespace, rights: SERVE_RIGHTS.korifi }]
        : []),
    ],
    async lead(context, signal) {
      await Promise.all([
        korifi && serveKorifi(context, korifi, signal),
        ...context.namespaces.flatMap(namespace =>
          kinds.map(kind =>
            new ServedReconciler(namespace, kind, context.events).run(signal),
          ),
        ),
      ]);
    },
  };
}
