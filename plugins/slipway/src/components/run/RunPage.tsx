import { useApi } from '@backstage/core-plugin-api';
import { Box } from '@material-ui/core';
import { Alert, AlertTitle } from '@material-ui/lab';
import { isFinished, type Run } from '@slipway/backstage-plugin-slipway-common';
import { useCallback } from 'react';
import { useParams } from 'react-router-dom';
import useAsync from 'react-use/esm/useAsync';
import { slipwayApiRef } from '../../api';
import { useLive } from '../../hooks/useLive';
import { useT } from '../../hooks/useT';
import { Code, Stack } from '../common/layout';
import { Notices, Pending } from '../common/Notices';
import { plainText } from '../log/AnsiText';
import { Changes } from './Changes';
import { Outputs } from './Outputs';
import { PhaseDiagram } from './PhaseDiagram';
import { PhasesCard } from './PhasesCard';
import { RunHeader } from './RunHeader';
import { Tasks } from './Tasks';

const QUOTED_LINES = 5;

function FailureAlert({
  failure,
}: {
  failure: NonNullable<Run['failure']>;
}): JSX.Element {
  const { t } = useT();
  const { reason, message, hint, phase, step, lastLines = [] } = failure;
  const place = [phase, step].filter(Boolean).join(' / ');
  // Any other failure has its own words for the cause.
  const quoted =
    reason === 'StepFailed'
      ? lastLines.map(plainText).filter(Boolean).slice(-QUOTED_LINES)
      : [];
  return (
    <Alert severity="error" style={{ overflowWrap: 'anywhere' }}>
      <AlertTitle>
        {place ? t('run.failedIn', { reason, place }) : reason}
      </AlertTitle>
      <div>{message}</div>
      <div>{hint}</div>
      {quoted.length > 0 && (
        <Box mt={1} whiteSpace="pre-wrap">
          <Code>{quoted.join('\n')}</Code>
        </Box>
      )}
    </Alert>
  );
}

function LiveRun({ id }: { id: string }): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const {
    value: run,
    error,
    refresh,
  } = useLive(useCallback(() => api.getRun(id), [api, id]));
  const mayCompare = run?.access.read.allowed && run.startedAt;
  const phasesDone = run?.phases.filter(({ state }) =>
    isFinished(state),
  ).length;
  const { value: insight } = useAsync(
    async () => (mayCompare ? api.getInsight(id) : undefined),
    [api, id, mayCompare, phasesDone],
  );
  if (!run) return <Pending error={error} />;

  const { access, waiting, failure, queuePosition, outputs } = run;
  return (
    <Stack>
      <RunHeader run={run} typicalMs={insight?.typicalMs} onChange={refresh} />
      <Notices
        error={error ?? (run.stale ? new Error(run.stale) : undefined)}
        isStale
      />
      {run.supersededBy && (
        <Alert severity="info">
          {t('run.superseded', { name: run.supersededBy })}
        </Alert>
      )}
      {!access.read.allowed && (
        <Alert severity="warning">{access.read.reason}</Alert>
      )}
      {waiting && (
        <Alert severity="info" style={{ overflowWrap: 'anywhere' }}>
          <div>
            {waiting.message}{' '}
            {queuePosition &&
              t('run.queuePosition', { place: String(queuePosition) })}
          </div>
          <div>{waiting.hint}</div>
        </Alert>
      )}
      {failure && <FailureAlert failure={failure} />}
      {run.phases.length > 0 && <PhaseDiagram run={run} />}
      {isFinished(run.state) && <Outputs run={run} />}
      {outputs?.playbook && <Tasks playbook={outputs.playbook} />}
      {run.phases.length > 0 && <PhasesCard run={run} />}
      {insight && <Changes insight={insight} />}
    </Stack>
  );
}

export function RunPage(): JSX.Element {
  const { id = '' } = useParams();
  return <LiveRun key={id} id={id} />;
}
