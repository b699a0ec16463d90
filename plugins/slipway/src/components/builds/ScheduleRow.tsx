import { useApi } from '@backstage/core-plugin-api';
import { FormControlLabel, Switch } from '@material-ui/core';
import type {
  Build,
  BuildStatus,
  JobSpec,
} from '@slipway/backstage-plugin-slipway-common';
import { CronExpressionParser } from 'cron-parser';
import cronstrue from 'cronstrue';
import { DateTime } from 'luxon';
import useAsyncFn from 'react-use/esm/useAsyncFn';
import useInterval from 'react-use/esm/useInterval';
import useUpdate from 'react-use/esm/useUpdate';
import { slipwayApiRef } from '../../api';
import { changeBuild } from '../../changeBuild';
import { useT } from '../../hooks/useT';
import { Fact, Facts } from '../common/Facts';
import { Note, Row } from '../common/layout';
import { Notices } from '../common/Notices';
import { Ago } from '../common/times';

type Schedule = NonNullable<BuildStatus['schedule']>;

function describe({ cron, timeZone }: Schedule): {
  words: string;
  next?: string;
} {
  const expression = cron.replace('@midnight', '@daily');
  try {
    return {
      words: cronstrue.toString(expression, {
        use24HourTimeFormat: true,
        verbose: true,
      }),
      next: CronExpressionParser.parse(expression, { tz: timeZone })
        .next()
        .toDate()
        .toISOString(),
    };
  } catch {
    // The cluster's own parser decides what is valid.
    return { words: cron };
  }
}

export function ScheduleRow({
  build,
  schedule,
}: {
  build: Build;
  schedule: Schedule;
}): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  useInterval(useUpdate(), 30_000);
  const [{ loading, error }, setSuspended] = useAsyncFn(
    (suspend: boolean) =>
      changeBuild(api, build, current =>
        api.replaceBuild({
          ...current,
          spec: {
            ...current.spec,
            jobSpec: { ...(current.spec?.jobSpec as JobSpec), suspend },
          },
        }),
      ),
    [api, build],
  );
  const { words, next } = describe(schedule);
  const isSuspended = Boolean(
    (build.spec?.jobSpec as JobSpec | undefined)?.suspend,
  );
  const nextRun = next && (
    <>
      {DateTime.fromISO(next).toLocaleString({
        ...DateTime.DATETIME_MED,
        timeZoneName: 'short',
      })}{' '}
      (
      <Ago at={next} />)
    </>
  );
  return (
    <>
      <Row gap={32}>
        <Facts>
          <Fact label={t('schedule.title')}>
            {words} ({schedule.timeZone})
          </Fact>
          <Fact label={t('schedule.next')}>
            {schedule.suspended ? t('schedule.none') : nextRun}
          </Fact>
        </Facts>
        <FormControlLabel
          label={t('schedule.suspend')}
          disabled={!build.access.write.allowed}
          control={
            <Switch
              color="primary"
              checked={isSuspended}
              onChange={(_, checked) => loading || setSuspended(checked)}
            />
          }
        />
        {build.managedBy && (
          <Note>{t('schedule.managed', { tool: build.managedBy })}</Note>
        )}
      </Row>
      <Notices error={error} />
    </>
  );
}
