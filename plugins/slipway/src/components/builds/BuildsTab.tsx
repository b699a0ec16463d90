import { stringifyEntityRef } from '@backstage/catalog-model';
import { EmptyState, Progress } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import { useEntity } from '@backstage/plugin-catalog-react';
import { ENTITY_ANNOTATION } from '@slipway/backstage-plugin-slipway-common';
import { useCallback } from 'react';
import { slipwayApiRef } from '../../api';
import { useLive } from '../../hooks/useLive';
import { Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { BuildCard } from './BuildCard';
import { RunsCard } from './RunsCard';

const MAX_BUILDS = 500;

function EntityBuilds({ entityRef }: { entityRef: string }): JSX.Element {
  const api = useApi(slipwayApiRef);
  const { value, error } = useLive(
    useCallback(
      () => api.listBuilds({ entityRef, limit: MAX_BUILDS }),
      [api, entityRef],
    ),
  );
  if (!value) return error ? <Notices error={error} /> : <Progress />;
  const cut = value.nextCursor
    ? [`Only the first ${MAX_BUILDS} builds are shown.`]
    : [];
  return (
    <Stack>
      <Notices error={error} isStale warnings={[...value.warnings, ...cut]} />
      {value.items.length === 0 && (
        <EmptyState
          missing="content"
          title="No builds yet"
          description={`Apply an OSArtifact, KernelModule or Pipeline with the annotation ${ENTITY_ANNOTATION}: ${entityRef}, and it shows here.`}
        />
      )}
      {value.items.map(build => (
        <BuildCard
          key={[build.cluster, build.namespace, build.kind, build.name].join(
            '/',
          )}
          build={build}
        />
      ))}
      <RunsCard entityRef={entityRef} />
    </Stack>
  );
}

export function BuildsTab(): JSX.Element {
  const entityRef = stringifyEntityRef(useEntity().entity);
  return <EntityBuilds key={entityRef} entityRef={entityRef} />;
}
