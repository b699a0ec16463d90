import {
  coreServices,
  createBackendPlugin,
} from '@backstage/backend-plugin-api';
import { actionsRegistryServiceRef } from '@backstage/backend-plugin-api/alpha';
import { catalogServiceRef } from '@backstage/plugin-catalog-node';
import { eventsServiceRef } from '@backstage/plugin-events-node';
import { notificationService } from '@backstage/plugin-notifications-node';
import { signalsServiceRef } from '@backstage/plugin-signals-node';
import { slipwayPermissions } from '@slipway/backstage-plugin-slipway-common';
import {
  buildKindsExtensionPoint,
  type BuildKind,
} from '@slipway/backstage-plugin-slipway-node';
import { registerActions } from './actions/registerActions';
import { Announcer } from './announcements/Announcer';
import { ChangeSignal } from './api/ChangeSignal';
import { COOKIE_PATHS, createRouter } from './api/createRouter';
import { Cluster } from './cluster/Cluster';
import { importDocuments } from './compat/importDocuments';
import { serveInPlace } from './compat/serveInPlace';
import { readConfig } from './config/readConfig';
import { builtInKinds } from './kinds';
import { createMetrics } from './metrics';
import { Registries } from './registry/Registries';
import { Clusters, NO_CLUSTER } from './service/Clusters';
import { createSlipwayService } from './service/SlipwayService';
import { openStores } from './store/openStores';

/** Serves Slipway's API, and reconciles builds in the configured clusters. */
export const slipwayPlugin = createBackendPlugin({
  pluginId: 'slipway',
  register(env) {
    const kinds: BuildKind[] = [];
    const addKind = (added: BuildKind): void => {
      if (kinds.some(({ kind }) => kind === added.kind)) {
        throw new Error(`The build kind ${added.kind} is registered twice`);
      }
      kinds.push(added);
    };
    builtInKinds.forEach(addKind);
    env.registerExtensionPoint(buildKindsExtensionPoint, { addKind });

    env.registerInit({
      deps: {
        actions: actionsRegistryServiceRef,
        auditor: coreServices.auditor,
        auth: coreServices.auth,
        catalog: catalogServiceRef,
        database: coreServices.database,
        events: eventsServiceRef,
        httpAuth: coreServices.httpAuth,
        httpRouter: coreServices.httpRouter,
        lifecycle: coreServices.lifecycle,
        logger: coreServices.logger,
        notifications: notificationService,
        permissions: coreServices.permissions,
        permissionsRegistry: coreServices.permissionsRegistry,
        rootConfig: coreServices.rootConfig,
        signals: signalsServiceRef,
        userInfo: coreServices.userInfo,
      },
      async init(deps) {
        const { httpAuth, httpRouter, lifecycle, logger } = deps;
        const settings = readConfig(deps.rootConfig);
        const stores = await openStores(deps.database);
        const registries = new Registries(settings.registries);
        const changes = new ChangeSignal(deps.signals, logger);
        const announcer = new Announcer({
          ...deps,
          history: stores.runs,
          pagePath: settings.pagePath,
        });
        const shared = {
          metrics: createMetrics(),
          settings,
          kinds,
          stores,
          registries,
          logger,
        };
        const clusters = new Clusters(
          settings.clusters.map(
            config =>
              new Cluster({
                ...shared,
                config,
                companion: serveInPlace(config.serve),
                onChange: () => changes.notify(),
                onRunChange(run, rules) {
                  changes.notify();
                  announcer.announce(run, rules);
                },
              }),
          ),
        );
        if (clusters.all.length === 0) logger.warn(NO_CLUSTER);

        const service = createSlipwayService({
          ...deps,
          ...shared,
          clusters,
          convert: importDocuments,
        });
        registerActions(deps.actions, service);
        deps.permissionsRegistry.addPermissions(slipwayPermissions);
        const stop = new AbortController();
        httpRouter.use(
          createRouter({ service, httpAuth, logger, stopping: stop.signal }),
        );
        for (const path of COOKIE_PATHS) {
          httpRouter.addAuthPolicy({ path, allow: 'user-cookie' });
        }

        const running = Promise.all(
          clusters.all.map(one => one.run(stop.signal)),
        );
        lifecycle.addShutdownHook(async () => {
          stop.abort();
          await running;
          changes.stop();
          await registries.close();
        });
      },
    });
  },
});
