import {
  ApiBlueprint,
  createFrontendPlugin,
  PageBlueprint,
} from '@backstage/frontend-plugin-api';
import {
  EntityCardBlueprint,
  EntityContentBlueprint,
} from '@backstage/plugin-catalog-react/alpha';
import BuildIcon from '@material-ui/icons/Build';
import { slipwayApiFactory } from './api';
import { isSlipwayAvailable } from './isSlipwayAvailable';
import {
  createBuildRouteRef,
  editRouteRef,
  rootRouteRef,
  runRouteRef,
} from './routes';

const api = ApiBlueprint.make({
  params: defineParams => defineParams(slipwayApiFactory),
});

const page = PageBlueprint.make({
  params: {
    path: '/slipway',
    title: 'Slipway',
    icon: <BuildIcon fontSize="inherit" />,
    routeRef: rootRouteRef,
    loader: () =>
      import('./components/Router').then(({ Router }) => <Router />),
  },
});

const buildsTab = EntityContentBlueprint.make({
  name: 'builds',
  params: {
    path: '/builds',
    title: 'Builds',
    filter: isSlipwayAvailable,
    loader: () =>
      import('./components/builds/BuildsTab').then(({ BuildsTab }) => (
        <BuildsTab />
      )),
  },
});

const card = EntityCardBlueprint.make({
  name: 'builds',
  params: {
    filter: isSlipwayAvailable,
    loader: () =>
      import('./components/overview/EntityCard').then(({ EntityCard }) => (
        <EntityCard />
      )),
  },
});

/** For Backstage's new frontend system. */
export const frontendPlugin = createFrontendPlugin({
  pluginId: 'slipway',
  routes: {
    root: rootRouteRef,
    run: runRouteRef,
    edit: editRouteRef,
    create: createBuildRouteRef,
  },
  extensions: [api, page, buildsTab, card],
});
