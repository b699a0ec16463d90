import { Link } from '@backstage/core-components';
import { useApi, useRouteRef } from '@backstage/core-plugin-api';
import {
  Box,
  Button,
  Card,
  CardContent,
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
  Typography,
} from '@material-ui/core';
import type { Run } from '@slipway/backstage-plugin-slipway-common';
import { useCallback, useState } from 'react';
import { slipwayApiRef } from '../../api';
import { formatTarget, formatTrigger, titleOf } from '../../format';
import { useLive } from '../../hooks/useLive';
import { runRouteRef } from '../../routes';
import { Notices } from '../common/Notices';
import { StateLabel } from '../common/StateIcon';
import { Ago, Elapsed } from '../common/times';

const PAGE_SIZE = 20;
const COLUMNS = [
  'Run',
  'State',
  'Details',
  'Started by',
  'Created',
  'Duration',
];

function RunRow({ run }: { run: Run }): JSX.Element {
  const runLink = useRouteRef(runRouteRef);
  const parameters = Object.entries(run.parameters ?? {}).map(
    ([name, value]) => `${name}=${value}`,
  );
  const note =
    run.failure?.message ?? run.waiting?.message ?? run.trigger?.message;
  return (
    <TableRow hover>
      <TableCell style={{ whiteSpace: 'nowrap' }}>
        <Link to={runLink({ id: run.id })}>{titleOf(run)}</Link>
      </TableCell>
      <TableCell>
        <StateLabel
          state={run.state}
          text={run.cancelling ? 'Cancelling' : run.state}
        />
      </TableCell>
      <TableCell style={{ minWidth: 200, overflowWrap: 'anywhere' }}>
        {[formatTarget(run.target), ...parameters].filter(Boolean).join(', ')}
        {note && (
          <Typography variant="caption" component="div" color="textSecondary">
            {note}
          </Typography>
        )}
      </TableCell>
      <TableCell>{formatTrigger(run.trigger)}</TableCell>
      <TableCell>
        <Ago at={run.createdAt} />
      </TableCell>
      <TableCell>
        <Elapsed {...run} />
      </TableCell>
    </TableRow>
  );
}

export function RunsCard({
  entityRef,
}: {
  entityRef: string;
}): JSX.Element | null {
  const api = useApi(slipwayApiRef);
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const { value, error } = useLive(
    useCallback(
      () => api.listRuns({ entityRef, cursor, limit: PAGE_SIZE }),
      [api, entityRef, cursor],
    ),
  );
  if (!value) return <Notices error={error} />;
  if (value.items.length === 0 && !cursor) return null;
  const { nextCursor } = value;

  return (
    <Card>
      <CardContent>
        <Typography variant="h6" component="h2">
          Runs
        </Typography>
        <TableContainer>
          <Table size="small" aria-label="Runs">
            <TableHead>
              <TableRow>
                {COLUMNS.map(column => (
                  <TableCell key={column}>{column}</TableCell>
                ))}
              </TableRow>
            </TableHead>
            <TableBody>
              {value.items.map(run => (
                <RunRow key={run.id} run={run} />
              ))}
            </TableBody>
          </Table>
        </TableContainer>
        {(cursor || nextCursor) && (
          <Box display="flex" justifyContent="flex-end" mt={1}>
            <Button
              disabled={!cursor}
              onClick={() => setCursors(cursors.slice(0, -1))}
            >
              Newer
            </Button>
            <Button
              disabled={!nextCursor || nextCursor === cursor}
              onClick={() => setCursors([...cursors, nextCursor!])}
            >
              Older
            </Button>
          </Box>
        )}
      </CardContent>
    </Card>
  );
}
