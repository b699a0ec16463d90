import { createBackendModule } from '@backstage/backend-plugin-api';
import { buildKindsExtensionPoint } from '@slipway/backstage-plugin-slipway-node';
import { debianPackageKind } from './debianPackageKind';

export const debianPackageModule = createBackendModule({
  pluginId: 'slipway',
  moduleId: 'debian-package',
  register(env) {
    env.registerInit({
      deps: { kinds: buildKindsExtensionPoint },
      async init({ kinds }) {
        kinds.addKind(debianPackageKind);
      },
    });
  },
});
