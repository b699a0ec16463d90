import { useApi } from '@backstage/core-plugin-api';
import {
  Box,
  Button,
  TableCell,
  TableRow,
  Typography,
} from '@material-ui/core';
import type { Run, RunsQuery } from '@slipway/backstage-plugin-slipway-common';
import { useCallback, useState } from 'react';
import { slipwayApiRef } from '../../api';
import { formatTarget, formatTrigger, titleOf } from '../../format';
import { useLive } from '../../hooks/useLive';
import { useT } from '../../hooks/useT';
import { DataTable, Note, Section } from '../common/layout';
import { EntityBuildsLink, RunLink } from '../common/links';
import { Pending } from '../common/Notices';
import { RunStateLabel } from '../common/StateIcon';
import { Ago, Elapsed } from '../common/times';

const PAGE_SIZE = 20;
const ACROSS_ENTITIES_PAUSE_MS = 1000;

function RunRow({
  run,
  showsEntity,
}: {
  run: Run;
  showsEntity?: boolean;
}): JSX.Element {
  const { t } = useT();
  const parameters = Object.entries(run.parameters ?? {}).map(
    ([name, value]) => `${name}=${value}`,
  );
  const place =
    run.queuePosition &&
    t('run.queuePosition', { place: String(run.queuePosition) });
  const note =
    place ||
    (run.failure?.message ?? run.waiting?.message ?? run.trigger?.message);
  return (
    <TableRow hover style={{ whiteSpace: 'nowrap' }}>
      <TableCell>
        <RunLink id={run.id}>{titleOf(run)}</RunLink>
      </TableCell>
      <TableCell>
        <RunStateLabel run={run} />
      </TableCell>
      {showsEntity && (
        <TableCell>
          {run.entityRef && <EntityBuildsLink entityRef={run.entityRef} />}
        </TableCell>
      )}
      <TableCell
        style={{
          minWidth: 200,
          overflowWrap: 'anywhere',
          whiteSpace: 'normal',
        }}
      >
        {[formatTarget(run.target), ...parameters].filter(Boolean).join(', ')}
        {note && (
          <Typography variant="caption" component="div" color="textSecondary">
            {note}
          </Typography>
        )}
      </TableCell>
      <TableCell>{formatTrigger(t, run.trigger)}</TableCell>
      <TableCell>
        <Ago at={run.createdAt} />
      </TableCell>
      <TableCell>
        <Elapsed {...run} />
      </TableCell>
    </TableRow>
  );
}

interface RunsCardProps {
  title: string;
  /** Memoise it. */
  query: RunsQuery;
  showsEntity?: boolean;
  /** Without it, the card is hidden while there are no runs. */
  empty?: string;
}

export function RunsCard({
  title,
  query,
  showsEntity,
  empty,
}: RunsCardProps): JSX.Element | null {
  const { t } = useT();
  const api = useApi(slipwayApiRef);
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const { value, error } = useLive(
    useCallback(
      () => api.listRuns({ ...query, cursor, limit: PAGE_SIZE }),
      [api, query, cursor],
    ),
    showsEntity ? ACROSS_ENTITIES_PAUSE_MS : 0,
  );
  if (!value) return <Pending error={error} />;

  const { items, nextCursor } = value;
  if (items.length === 0 && !cursor && !nextCursor)
    return empty ? (
      <Section title={title}>
        <Note>{empty}</Note>
      </Section>
    ) : null;
  const columns = [
    t('runs.run'),
    t('runs.state'),
    ...(showsEntity ? [t('run.entity')] : []),
    t('runs.details'),
    t('run.startedBy'),
    t('run.created'),
    t('run.duration'),
  ];
  return (
    <Section title={title}>
      <DataTable label={title} columns={columns}>
        {items.map(run => (
          <RunRow key={run.id} run={run} showsEntity={showsEntity} />
        ))}
      </DataTable>
      {(cursor || nextCursor) && (
        <Box display="flex" justifyContent="flex-end">
          <Button
            disabled={!cursor}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            {t('runs.newer')}
          </Button>
          <Button
            disabled={!nextCursor || nextCursor === cursor}
            onClick={() => setCursors([...cursors, nextCursor!])}
          >
            {t('runs.older')}
          </Button>
        </Box>
      )}
    </Section>
  );
}
