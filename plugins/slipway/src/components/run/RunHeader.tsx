import { Box } from '@material-ui/core';
import type { Run } from '@slipway/backstage-plugin-slipway-common';
import { useState } from 'react';
import useInterval from 'react-use/esm/useInterval';
import useUpdate from 'react-use/esm/useUpdate';
import {
  formatDuration,
  formatTarget,
  formatTrigger,
  titleOf,
} from '../../format';
import { useT } from '../../hooks/useT';
import { Fact, Facts } from '../common/Facts';
import { Code, Heading, Row } from '../common/layout';
import { EntityBuildsLink } from '../common/links';
import { Notices } from '../common/Notices';
import { RunStateLabel } from '../common/StateIcon';
import { Ago, Elapsed } from '../common/times';
import { RunActions } from './RunActions';

function TimeLeft({
  startedAt,
  typicalMs,
}: {
  startedAt: string;
  typicalMs: number;
}): JSX.Element {
  const { t } = useT();
  useInterval(useUpdate(), 1000);
  const left = Date.parse(startedAt) + typicalMs - Date.now();
  return (
    <>
      {left > 0
        ? t('run.about', { time: formatDuration(left) })
        : t('run.overdue', { time: formatDuration(typicalMs) })}
    </>
  );
}

export function RunHeader({
  run,
  typicalMs,
  onChange,
}: {
  run: Run;
  typicalMs?: number;
  onChange: () => void;
}): JSX.Element {
  const { t } = useT();
  const [error, setError] = useState<Error>();
  const { entityRef, startedAt, build } = run;
  return (
    <>
      <Row>
        <Heading level="h2">{titleOf(run)}</Heading>
        <Box
          flexGrow={1}
          role="status"
          aria-label={t('run.state')}
          display="flex"
        >
          <RunStateLabel run={run} />
        </Box>
        <RunActions run={run} onChange={onChange} onError={setError} />
      </Row>
      <Facts>
        <Fact label={t('run.entity')}>
          {entityRef && <EntityBuildsLink entityRef={entityRef} />}
        </Fact>
        <Fact label={t('overview.build')}>
          {t('builds.place', {
            kind: build.kind,
            place: `${run.cluster}/${run.namespace}`,
          })}
        </Fact>
        <Fact label={t('run.target')}>{formatTarget(run.target)}</Fact>
        <Fact label={t('run.startedBy')}>{formatTrigger(t, run.trigger)}</Fact>
        <Fact label={t('run.why')}>{run.trigger?.message}</Fact>
        {run.outputs?.commits?.map(({ repo, commit, branch, revision }) => (
          <Fact key={repo} label={t('run.commit')}>
            <Code>{commit.slice(0, 12)}</Code>{' '}
            {!commit.startsWith(revision) && `(${branch ?? revision})`}
          </Fact>
        ))}
        <Fact label={t('run.created')}>
          <Ago at={run.createdAt} />
        </Fact>
        <Fact label={t('run.duration')}>
          {startedAt && <Elapsed {...run} />}
        </Fact>
        <Fact label={t('run.timeLeft')}>
          {run.state === 'Running' && typicalMs !== undefined && (
            <TimeLeft startedAt={startedAt!} typicalMs={typicalMs} />
          )}
        </Fact>
        {Object.entries(run.parameters ?? {}).map(([name, value]) => (
          <Fact key={name} label={name}>
            <Code>{value || t('run.empty')}</Code>
          </Fact>
        ))}
      </Facts>
      <Notices error={error} />
    </>
  );
}
