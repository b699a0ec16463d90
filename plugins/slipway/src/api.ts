import {
  createApiFactory,
  createApiRef,
  discoveryApiRef,
  fetchApiRef,
} from '@backstage/core-plugin-api';
import { SlipwayClient } from '@slipway/backstage-plugin-slipway-common';

export type SlipwayApi = Pick<SlipwayClient, keyof SlipwayClient>;

export const slipwayApiRef = createApiRef<SlipwayApi>({
  id: 'plugin.slipway.api',
});

export const slipwayApiFactory = createApiFactory({
  api: slipwayApiRef,
  deps: { discoveryApi: discoveryApiRef, fetchApi: fetchApiRef },
  factory: deps => new SlipwayClient(deps),
});
