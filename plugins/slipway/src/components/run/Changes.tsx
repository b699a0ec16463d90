import { TableCell, TableRow } from '@material-ui/core';
import type { RunInsight } from '@slipway/backstage-plugin-slipway-common';
import { useT } from '../../hooks/useT';
import { Code, DataTable, Note, Section } from '../common/layout';
import { RunLink } from '../common/links';

export function Changes({
  insight: { lastSuccess, changes },
}: {
  insight: RunInsight;
}): JSX.Element | null {
  const { t } = useT();
  if (!lastSuccess) return null;
  const show = (value?: string): JSX.Element =>
    value === undefined ? <Note>{t('run.notSet')}</Note> : <Code>{value}</Code>;
  return (
    <Section
      title={t('run.changes')}
      actions={
        <RunLink id={lastSuccess.id}>
          {t('run.open', { number: String(lastSuccess.number) })}
        </RunLink>
      }
    >
      {changes.length === 0 ? (
        <Note>{t('run.noChanges')}</Note>
      ) : (
        <DataTable
          label={t('run.changeList')}
          columns={[t('run.what'), t('run.before'), t('run.after')]}
        >
          {changes.map(({ path, before, after }) => (
            <TableRow key={path}>
              <TableCell>{path}</TableCell>
              <TableCell>{show(before)}</TableCell>
              <TableCell>{show(after)}</TableCell>
            </TableRow>
          ))}
        </DataTable>
      )}
    </Section>
  );
}
