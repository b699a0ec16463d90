import {
  coreServices,
  createServiceFactory,
  createServiceRef,
  type BackstageCredentials,
} from '@backstage/backend-plugin-api';
import {
  RUN_TOKEN_HEADER,
  SlipwayClient,
} from '@slipway/backstage-plugin-slipway-common';

export interface SlipwayService {
  /** Calls Slipway in that caller's name, or with the rights of a run's token alone. */
  client(options: {
    /** Asked before each request, since credentials expire. */
    credentials: () => BackstageCredentials | Promise<BackstageCredentials>;
    runToken?: string;
  }): SlipwayClient;
}

/** Slipway's API, for other backend plugins and their modules. */
export const slipwayServiceRef = createServiceRef<SlipwayService>({
  id: 'slipway.client',
  defaultFactory: async service =>
    createServiceFactory({
      service,
      deps: { auth: coreServices.auth, discovery: coreServices.discovery },
      factory: ({ auth, discovery }): SlipwayService => ({
        client({ credentials, runToken }) {
          const send: typeof fetch = async (url, init) => {
            const { token } = await auth.getPluginRequestToken({
              onBehalfOf: await credentials(),
              targetPluginId: 'slipway',
            });
            const headers = new Headers(init?.headers);
            headers.set('authorization', `Bearer ${token}`);
            if (runToken) headers.set(RUN_TOKEN_HEADER, runToken);
            return fetch(url, { ...init, headers });
          };
          return new SlipwayClient({
            discoveryApi: discovery,
            fetchApi: { fetch: send },
          });
        },
      }),
    }),
});
