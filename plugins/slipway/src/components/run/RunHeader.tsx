import { parseEntityRef } from '@backstage/catalog-model';
import { Link } from '@backstage/core-components';
import { useApi, useRouteRef } from '@backstage/core-plugin-api';
import { entityRouteRef } from '@backstage/plugin-catalog-react';
import { Box, Button, Typography } from '@material-ui/core';
import StopIcon from '@material-ui/icons/Stop';
import { isFinished, type Run } from '@slipway/backstage-plugin-slipway-common';
import type { ReactNode } from 'react';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import { slipwayApiRef } from '../../api';
import { formatTarget, formatTrigger, titleOf } from '../../format';
import { Code } from '../common/layout';
import { Notices } from '../common/Notices';
import { StateLabel } from '../common/StateIcon';
import { Ago, Elapsed } from '../common/times';
import { DownloadButton } from './DownloadButton';

function Fact({
  label,
  children,
}: {
  label: string;
  children: ReactNode;
}): JSX.Element | null {
  if (!children) return null;
  return (
    <div>
      <Typography component="dt" variant="caption" color="textSecondary">
        {label}
      </Typography>
      <Typography component="dd" variant="body2">
        {children}
      </Typography>
    </div>
  );
}

function EntityBuildsLink({ entityRef }: { entityRef: string }): JSX.Element {
  const entity = parseEntityRef(entityRef);
  const entityLink = useRouteRef(entityRouteRef);
  return <Link to={`${entityLink(entity)}/builds`}>{entity.name}</Link>;
}

export function RunHeader({
  run,
  onChange,
}: {
  run: Run;
  onChange: () => void;
}): JSX.Element {
  const api = useApi(slipwayApiRef);
  const { id, access, entityRef } = run;
  const [{ loading, error }, cancel] = useAsyncFn(
    () => api.cancelRun(id).finally(onChange),
    [api, id, onChange],
  );

  return (
    <>
      <Box display="flex" alignItems="center" flexWrap="wrap" gridGap={16}>
        <Typography variant="h4" component="h2" style={{ margin: 0 }}>
          {titleOf(run)}
        </Typography>
        <Box
          flexGrow={1}
          role="status"
          aria-label="State of the run"
          display="flex"
        >
          <StateLabel
            state={run.state}
            text={run.cancelling ? 'Cancelling' : run.state}
          />
        </Box>
        {access.read.allowed && run.startedAt && (
          <DownloadButton runId={id} label="Download log" />
        )}
        {!isFinished(run.state) && (
          <Button
            variant="outlined"
            color="secondary"
            startIcon={<StopIcon />}
            disabled={!access.cancel.allowed || loading || run.cancelling}
            onClick={cancel}
          >
            Cancel run
          </Button>
        )}
      </Box>
      <Box
        component="dl"
        display="flex"
        flexWrap="wrap"
        gridColumnGap={32}
        gridRowGap={8}
        m={0}
      >
        <Fact label="Entity">
          {entityRef && <EntityBuildsLink entityRef={entityRef} />}
        </Fact>
        <Fact label="Build">{`${run.build.kind} in ${run.cluster}/${run.namespace}`}</Fact>
        <Fact label="Target">{formatTarget(run.target)}</Fact>
        <Fact label="Started by">{formatTrigger(run.trigger)}</Fact>
        <Fact label="Why">{run.trigger?.message}</Fact>
        {run.outputs?.commits?.map(({ repo, commit }) => (
          <Fact key={repo} label="Commit">
            <Code>{commit.slice(0, 12)}</Code>
          </Fact>
        ))}
        <Fact label="Created">
          <Ago at={run.createdAt} />
        </Fact>
        <Fact label="Duration">{run.startedAt && <Elapsed {...run} />}</Fact>
        {Object.entries(run.parameters ?? {}).map(([name, value]) => (
          <Fact key={name} label={name}>
            <Code>{value || '(empty)'}</Code>
          </Fact>
        ))}
      </Box>
      <Notices error={error} />
    </>
  );
}
