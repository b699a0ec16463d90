import { useApi, useRouteRef } from '@backstage/core-plugin-api';
import { Alert } from '@material-ui/lab';
import {
  API_VERSION,
  type Build,
  type KindInfo,
  type Placement,
} from '@slipway/backstage-plugin-slipway-common';
import { useParams } from 'react-router-dom';
import useAsync from 'react-use/esm/useAsync';
import { slipwayApiRef } from '../../api';
import { changeBuild } from '../../changeBuild';
import { useT } from '../../hooks/useT';
import { rootRouteRef } from '../../routes';
import { ManagedNotice } from '../builds/DeleteDialog';
import { Heading, Stack } from '../common/layout';
import { useBuildsLink } from '../common/links';
import { Pending } from '../common/Notices';
import { Editor, type Checked } from './Editor';
import { withManifest, withValue } from './manifests';
import { PlacementNote } from './PlacementNote';

/** The API server sorts keys, and a list reads better with each item's name on top. */
function nameFirst(_: string, value: { name?: unknown } | null): unknown {
  return value?.name === undefined ? value : { name: value.name, ...value };
}

function manifestOf({
  kind,
  name,
  labels = {},
  annotations = {},
  spec,
}: Build): object {
  const unlessEmpty = (map: object): object | undefined =>
    Object.keys(map).length > 0 ? map : undefined;
  return {
    apiVersion: API_VERSION,
    kind,
    metadata: {
      name,
      labels: unlessEmpty(labels),
      annotations: unlessEmpty(annotations),
    },
    spec: JSON.parse(JSON.stringify(spec ?? {}), nameFirst),
  };
}

function StoredEditor({
  build,
  kinds,
  placement,
}: {
  build: Build;
  kinds: KindInfo[];
  placement: Placement;
}): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const buildsLink = useBuildsLink();
  const root = useRouteRef(rootRouteRef)();
  const initial = withManifest('', manifestOf(build));

  // Every status write gives a new version, so only a change to what is edited here is a conflict.
  function send(text: string, dryRun: boolean): Promise<Checked> {
    return changeBuild(api, build, async current => {
      if (withManifest('', manifestOf(current)) !== initial) {
        throw new Error(t('editor.conflict'));
      }
      return api.editBuild(
        build,
        dryRun
          ? text
          : withValue(
              text,
              [0, 'metadata', 'resourceVersion'],
              current.resourceVersion,
            ),
        { dryRun },
      );
    });
  }
  return (
    <Editor
      isStored
      initial={initial}
      kinds={kinds}
      placement={placement}
      send={send}
      back={build.entityRef ? buildsLink(build.entityRef) : root}
    />
  );
}

export function EditPage(): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const { cluster = '', namespace = '', kind = '', name = '' } = useParams();
  const { value, error, loading } = useAsync(async () => {
    const [build, { items: kinds }] = await Promise.all([
      api.getBuild({ cluster, namespace, kind, name }),
      api.listKinds(),
    ]);
    return {
      build,
      kinds,
      placement: await api.getPlacement({
        cluster,
        namespace,
        entityRef: build.entityRef,
      }),
    };
  }, [api, cluster, namespace, kind, name]);
  if (!value || loading) return <Pending error={error} />;

  const { write } = value.build.access;
  return (
    <Stack>
      <Heading level="h2">{t('editor.editTitle', { name })}</Heading>
      <PlacementNote placement={value.placement} />
      <ManagedNotice build={value.build} />
      {write.allowed ? (
        <StoredEditor {...value} />
      ) : (
        <Alert severity="warning">{write.reason}</Alert>
      )}
    </Stack>
  );
}
