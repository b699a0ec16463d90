import {
  EntityProvider,
  entityRouteRef,
} from '@backstage/plugin-catalog-react';
import { renderInTestApp, TestApiProvider } from '@backstage/test-utils';
import '@testing-library/jest-dom';
import { screen } from '@testing-library/react';
import { slipwayApiRef } from './api';
import {
  EntitySlipwayCard,
  EntitySlipwayContent,
  slipwayPlugin,
} from './legacyPlugin';

const allowed = { allowed: true };
const entity = {
  apiVersion: 'backstage.io/v1alpha1',
  kind: 'Component',
  metadata: { name: 'shop' },
};
const shop = {
  ...{
    cluster: 'local',
    namespace: 'demo',
    kind: 'Pipeline',
    name: 'deploy-shop',
  },
  status: { phase: 'Pending' },
  access: { read: allowed, write: allowed, start: allowed, cancel: allowed },
};

function show(element: JSX.Element, listBuilds: () => Promise<unknown>) {
  const api = { listBuilds, listRuns: async () => ({ items: [] }) };
  return renderInTestApp(
    <TestApiProvider apis={[[slipwayApiRef, api as any]]}>
      <EntityProvider entity={entity}>{element}</EntityProvider>
    </TestApiProvider>,
    {
      mountedRoutes: {
        '/slipway': slipwayPlugin.routes.root,
        '/catalog/:namespace/:kind/:name': entityRouteRef,
      },
    },
  );
}

jest.setTimeout(60_000);
const PATIENT = { timeout: 50_000 };

it('shows the tab in a legacy app without Signals', async () => {
  await show(<EntitySlipwayContent />, async () => ({
    items: [shop],
    warnings: [],
  }));
  expect(
    await screen.findByRole('button', { name: 'Edit' }, PATIENT),
  ).toHaveAttribute('href', '/slipway/builds/local/demo/Pipeline/deploy-shop');
});

it('points to the health page when the cluster is away', async () => {
  await show(<EntitySlipwayCard />, () =>
    Promise.reject(
      Object.assign(new Error('The cluster is away'), { statusCode: 503 }),
    ),
  );
  expect(
    await screen.findByRole('link', { name: /health page/ }, PATIENT),
  ).toHaveAttribute('href', '/slipway/health');
});
