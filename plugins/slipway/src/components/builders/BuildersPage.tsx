import { Progress } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import { Typography } from '@material-ui/core';
import { useCallback } from 'react';
import { slipwayApiRef } from '../../api';
import { useLive } from '../../hooks/useLive';
import { Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { BuilderCard } from './BuilderCard';

export function BuildersPage(): JSX.Element {
  const api = useApi(slipwayApiRef);
  const { value, error } = useLive(
    useCallback(() => api.listBuilders(), [api]),
  );
  if (!value) return error ? <Notices error={error} /> : <Progress />;
  return (
    <Stack>
      <div>
        <Typography variant="h4" component="h2">
          Builders
        </Typography>
        <Typography variant="body2" color="textSecondary">
          The stacks and buildpacks of each kpack ClusterBuilder.
        </Typography>
      </div>
      <Notices error={error} isStale warnings={value.warnings} />
      {value.items.length + value.warnings.length === 0 && (
        <Typography>No cluster has a ClusterBuilder yet.</Typography>
      )}
      {value.items.map(builder => (
        <BuilderCard
          key={`${builder.cluster}/${builder.name}`}
          builder={builder}
        />
      ))}
    </Stack>
  );
}
