import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import { Box, Button, Card, CardContent, Typography } from '@material-ui/core';
import PlayArrowIcon from '@material-ui/icons/PlayArrow';
import Alert from '@material-ui/lab/Alert';
import type {
  Build,
  BuildStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import { runRouteRef } from '../../routes';
import { Stack } from '../common/layout';
import { StateLabel, type State } from '../common/StateIcon';
import { Ago } from '../common/times';
import { Coverage } from '../kernels/Coverage';
import { RunDialog } from './RunDialog';
import { TargetsTable } from './TargetsTable';

function stateOf({ conditions, phase = 'Pending' }: BuildStatus): State {
  const ready = conditions?.find(({ type }) => type === 'Ready')?.status;
  if (ready === 'True') return 'Succeeded';
  if (ready === 'False') return 'Failed';
  return phase === 'Pending' ? 'Pending' : 'Running';
}

export function BuildCard({ build }: { build: Build }): JSX.Element {
  const { name, kind, cluster, namespace, status, access } = build;
  const runLink = useRouteRef(runRouteRef);
  const [isAsking, setAsking] = useState(false);
  const { lastRun } = status;
  const ready = status.conditions?.find(({ type }) => type === 'Ready');
  const targets = (status.targets ?? []).filter(
    ({ target }) => Object.keys(target).length > 0,
  );
  const phase = ready?.reason === 'Cancelled' ? 'Cancelled' : undefined;

  return (
    <Card component="section" aria-label={`${kind} ${name}`}>
      <CardContent>
        <Stack>
          <Box display="flex" alignItems="center" flexWrap="wrap" gridGap={16}>
            <Box flexGrow={1}>
              <Typography variant="h6" component="h2" style={{ margin: 0 }}>
                {name}
              </Typography>
              <Typography variant="body2" color="textSecondary">
                {kind} in {cluster}/{namespace}
              </Typography>
            </Box>
            <StateLabel
              state={phase ?? stateOf(status)}
              text={phase ?? status.phase}
            />
            <Button
              variant="contained"
              color="primary"
              startIcon={<PlayArrowIcon />}
              disabled={!access.start.allowed}
              onClick={() => setAsking(true)}
            >
              Run
            </Button>
          </Box>
          <Typography variant="body2">
            {ready?.message}{' '}
            {lastRun && (
              <>
                <Link to={runLink({ id: lastRun.id })}>Last run</Link>:{' '}
                <Ago at={lastRun.createdAt} />.
              </>
            )}
          </Typography>
          {!access.start.allowed && (
            <Alert severity="warning">{access.start.reason}</Alert>
          )}
          {build.kind === 'KernelModule' ? (
            <Coverage build={build} />
          ) : (
            targets.length > 0 && <TargetsTable targets={targets} />
          )}
        </Stack>
      </CardContent>
      {isAsking && (
        <RunDialog
          build={build}
          targets={targets}
          onClose={() => setAsking(false)}
        />
      )}
    </Card>
  );
}
