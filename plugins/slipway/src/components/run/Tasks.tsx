import { TableCell, TableRow } from '@material-ui/core';
import type { RunOutputs } from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';
import { Fact, Facts } from '../common/Facts';
import { Code, DataTable, Section } from '../common/layout';

/** How a playbook's tasks ended. */
export function Tasks({
  playbook: { total, succeeded, failed, ignored, failures },
}: {
  playbook: NonNullable<RunOutputs['playbook']>;
}): JSX.Element {
  const { t } = useT();
  return (
    <Section title={t('run.tasks')}>
      <Facts>
        <Fact label={t('run.total')}>{String(total)}</Fact>
        <Fact label={t('state.Succeeded')}>{String(succeeded)}</Fact>
        <Fact label={t('state.Failed')}>{String(failed)}</Fact>
        <Fact label={t('run.ignored')}>{String(ignored)}</Fact>
      </Facts>
      {failures.length > 0 && (
        <DataTable
          label={t('run.failedTasks')}
          columns={[t('run.task'), t('run.host'), t('run.error')]}
        >
          {failures.map(({ task, host, message }, index) => (
            <TableRow key={index}>
              <TableCell>{task}</TableCell>
              <TableCell>{host}</TableCell>
              <TableCell>
                <Code>{message}</Code>
              </TableCell>
            </TableRow>
          ))}
        </DataTable>
      )}
    </Section>
  );
}
