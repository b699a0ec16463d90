import { createRouteRef, createSubRouteRef } from '@backstage/core-plugin-api';

export const rootRouteRef = createRouteRef({ id: 'slipway' });

export const runRouteRef = createSubRouteRef({
  id: 'slipway/run',
  parent: rootRouteRef,
  path: '/runs/:id',
});
