import { TableCell, TableRow } from '@material-ui/core';
import type { TargetStatus } from '@slipway/backstage-plugin-slipway-common';
import { formatTarget } from '../../format';
import { useT } from '../../hooks/useT';
import { Code, DataTable } from '../common/layout';
import { RunLink } from '../common/links';
import { StateLabel } from '../common/StateIcon';

export function TargetsTable({
  targets,
}: {
  targets: TargetStatus[];
}): JSX.Element {
  const { t } = useT();
  return (
    <DataTable
      label={t('builds.targets')}
      columns={[
        t('run.target'),
        t('runs.state'),
        t('builds.result'),
        t('builds.lastRun'),
      ]}
    >
      {targets.map(({ target, state, outOfDate, image, message, lastRun }) => (
        <TableRow key={formatTarget(target)}>
          <TableCell>{formatTarget(target)}</TableCell>
          <TableCell>
            <StateLabel
              state={state}
              text={
                outOfDate
                  ? t('builds.outOfDate', { state: t(`state.${state}`) })
                  : undefined
              }
            />
          </TableCell>
          <TableCell style={{ minWidth: 200 }}>
            {state === 'Succeeded' && image ? <Code>{image}</Code> : message}
          </TableCell>
          <TableCell>
            {lastRun && (
              <RunLink id={lastRun.id}>
                {lastRun.number ? `#${lastRun.number}` : lastRun.name}
              </RunLink>
            )}
          </TableCell>
        </TableRow>
      ))}
    </DataTable>
  );
}
