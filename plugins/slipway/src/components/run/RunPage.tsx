import { Progress } from '@backstage/core-components';
import { useApi } from '@backstage/core-plugin-api';
import Alert from '@material-ui/lab/Alert';
import AlertTitle from '@material-ui/lab/AlertTitle';
import {
  isFinished,
  type Failure,
} from '@slipway/backstage-plugin-slipway-common';
import { useCallback } from 'react';
import { useParams } from 'react-router-dom';
import { slipwayApiRef } from '../../api';
import { useLive } from '../../hooks/useLive';
import { Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { Outputs } from './Outputs';
import { PhasesCard } from './PhasesCard';
import { RunHeader } from './RunHeader';

function FailureAlert({ failure }: { failure: Failure }): JSX.Element {
  const { reason, message, hint, phase, step } = failure;
  const place = [phase, step].filter(Boolean).join(' / ');
  return (
    <Alert severity="error" style={{ overflowWrap: 'anywhere' }}>
      <AlertTitle>{place ? `${reason} in ${place}` : reason}</AlertTitle>
      <div>{message}</div>
      <div>{hint}</div>
    </Alert>
  );
}

function LiveRun({ id }: { id: string }): JSX.Element {
  const api = useApi(slipwayApiRef);
  const {
    value: run,
    error,
    refresh,
  } = useLive(useCallback(() => api.getRun(id), [api, id]));
  if (!run) return error ? <Notices error={error} /> : <Progress />;
  const { read } = run.access;
  return (
    <Stack>
      <RunHeader run={run} onChange={refresh} />
      <Notices error={error} isStale />
      {!read.allowed && <Alert severity="warning">{read.reason}</Alert>}
      {run.waiting && <Alert severity="info">{run.waiting.message}</Alert>}
      {run.failure && <FailureAlert failure={run.failure} />}
      {isFinished(run.state) && <Outputs run={run} />}
      {run.phases.length > 0 && <PhasesCard run={run} />}
    </Stack>
  );
}

export function RunPage(): JSX.Element {
  const { id = '' } = useParams();
  return <LiveRun key={id} id={id} />;
}
