import { useApi } from '@backstage/core-plugin-api';
import { Box, Card, TextField } from '@material-ui/core';
import type {
  RunsQuery,
  RunState,
} from '@slipway/backstage-plugin-slipway-common';
import { useCallback, useMemo } from 'react';
import { useSearchParams } from 'react-router-dom';
import useAsync from 'react-use/esm/useAsync';
import { slipwayApiRef } from '../../api';
import { formatDuration } from '../../format';
import { useLive } from '../../hooks/useLive';
import { useT } from '../../hooks/useT';
import { RunsCard } from '../builds/RunsCard';
import { Fact, Facts } from '../common/Facts';
import { FIELD, Row, Section, Stack } from '../common/layout';
import { Notices } from '../common/Notices';
import { DurationChart, durationOf } from './DurationChart';

const SAMPLE_SIZE = 100;
const PAUSE_MS = 3000;
const STATES = [
  'Queued',
  'Running',
  'Succeeded',
  'Failed',
  'Cancelled',
] as const;

function Figures({ query }: { query: RunsQuery }): JSX.Element | null {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const { value } = useLive(
    useCallback(
      () =>
        api.listRuns({
          ...query,
          state: ['Succeeded', 'Failed'],
          limit: SAMPLE_SIZE,
        }),
      [api, query],
    ),
    PAUSE_MS,
  );
  if (!value?.items.length) return null;

  const { items } = value;
  const timed = items.filter(({ startedAt }) => startedAt);
  const durations = timed.map(durationOf).sort((a, b) => a - b);
  const successes = items.filter(({ state }) => state === 'Succeeded').length;
  return (
    <Section title={t('overview.figures')}>
      <Facts>
        <Fact label={t('overview.successRate')}>
          {t('overview.rate', {
            percent: String(Math.round((100 * successes) / items.length)),
            successes: String(successes),
            total: String(items.length),
          })}
        </Fact>
        <Fact label={t('overview.median')}>
          {timed.length > 0 &&
            formatDuration(durations[Math.floor(durations.length / 2)])}
        </Fact>
      </Facts>
      {timed.length > 0 && <DurationChart runs={timed} />}
    </Section>
  );
}

/** Runs across entities. The address keeps the filters. */
export function OverviewPage(): JSX.Element {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const [search, setSearch] = useSearchParams();
  const [scope, kind, name, state] = ['scope', 'kind', 'name', 'state'].map(
    key => search.get(key) ?? '',
  );
  const { value: kinds } = useAsync(() => api.listKinds(), [api]);
  const { value: builds } = useLive(
    useCallback(() => api.listBuilds({ limit: 500 }), [api]),
    PAUSE_MS,
  );
  const query = useMemo(
    () => ({
      mine: scope !== 'all',
      buildKind: kind || undefined,
      buildName: name || undefined,
    }),
    [scope, kind, name],
  );
  const active = useMemo(
    (): RunsQuery => ({ ...query, state: ['Queued', 'Running'] }),
    [query],
  );
  const history = useMemo(
    (): RunsQuery => ({
      ...query,
      state: state ? [state as RunState] : ['Succeeded', 'Failed', 'Cancelled'],
    }),
    [query, state],
  );

  const filter = (
    key: string,
    label: string,
    options: string[][],
    all: string = t('overview.any'),
  ): JSX.Element => (
    <Box flex="1 1 150px" maxWidth={260}>
      <TextField
        {...FIELD}
        select
        id={`slipway-filter-${key}`}
        label={label}
        value={search.get(key) ?? ''}
        onChange={event =>
          setSearch(
            { ...Object.fromEntries(search), [key]: event.target.value },
            { replace: true },
          )
        }
      >
        <option value="">{all}</option>
        {options.map(([value, text = value]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </TextField>
    </Box>
  );
  const names = new Set(
    builds?.items
      .filter(one => !kind || one.kind === kind)
      .map(one => one.name),
  );
  if (name) names.add(name);
  return (
    <Stack>
      <Notices warnings={builds?.warnings} />
      <Card>
        <Box p={2}>
          <Row>
            {filter(
              'scope',
              t('overview.scope'),
              [['all', t('overview.all')]],
              t('overview.mine'),
            )}
            {filter(
              'kind',
              t('overview.kind'),
              kinds?.items.filter(one => one.isBuild).map(one => [one.kind]) ??
                [],
            )}
            {filter(
              'name',
              t('overview.build'),
              [...names].sort().map(one => [one]),
            )}
            {filter(
              'state',
              t('runs.state'),
              STATES.map(one => [one, t(`state.${one}`)]),
            )}
          </Row>
        </Box>
      </Card>
      <Figures key={JSON.stringify(query)} query={query} />
      {!state && (
        <RunsCard
          key={JSON.stringify(active)}
          title={t('overview.queue')}
          query={active}
          showsEntity
          empty={t('overview.idle')}
        />
      )}
      <RunsCard
        key={`all ${JSON.stringify(history)}`}
        title={state ? t('overview.title') : t('overview.finished')}
        query={history}
        showsEntity
        empty={t('overview.none')}
      />
    </Stack>
  );
}
