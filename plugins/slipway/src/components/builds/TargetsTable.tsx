import { Link } from '@backstage/core-components';
import { useRouteRef } from '@backstage/core-plugin-api';
import {
  Table,
  TableBody,
  TableCell,
  TableContainer,
  TableHead,
  TableRow,
} from '@material-ui/core';
import type { TargetStatus } from '@slipway/backstage-plugin-slipway-common';
import { formatTarget } from '../../format';
import { runRouteRef } from '../../routes';
import { Code } from '../common/layout';
import { StateLabel } from '../common/StateIcon';

export function TargetsTable({
  targets,
}: {
  targets: TargetStatus[];
}): JSX.Element {
  const runLink = useRouteRef(runRouteRef);
  return (
    <TableContainer>
      <Table size="small" aria-label="Targets">
        <TableHead>
          <TableRow>
            <TableCell>Target</TableCell>
            <TableCell>State</TableCell>
            <TableCell>Result</TableCell>
            <TableCell>Last run</TableCell>
          </TableRow>
        </TableHead>
        <TableBody>
          {targets.map(
            ({ target, state, outOfDate, image, message, lastRun }) => (
              <TableRow key={formatTarget(target)}>
                <TableCell>{formatTarget(target)}</TableCell>
                <TableCell>
                  <StateLabel
                    state={state}
                    text={outOfDate ? `${state}, out of date` : state}
                  />
                </TableCell>
                <TableCell>
                  {state === 'Succeeded' && image ? (
                    <Code>{image}</Code>
                  ) : (
                    message
                  )}
                </TableCell>
                <TableCell>
                  {lastRun && (
                    <Link to={runLink({ id: lastRun.id })}>
                      {lastRun.number ? `#${lastRun.number}` : lastRun.name}
                    </Link>
                  )}
                </TableCell>
              </TableRow>
            ),
          )}
        </TableBody>
      </Table>
    </TableContainer>
  );
}
