import { Alert } from '@material-ui/lab';
import {
  describeIssues,
  type FieldIssue,
} from '@slipway/backstage-plugin-slipway-common';
import { formatTarget } from '../../format';
import { useT } from '../../hooks/useT';
import { Fact, Facts } from '../common/Facts';
import { Code, Note, Section } from '../common/layout';
import { Notices } from '../common/Notices';
import type { Checked } from './Editor';

/** What the dry run found: what is wrong, or else what would run. */
export function Preview({
  checked,
  error,
  issues,
}: {
  checked?: Checked;
  error?: Error;
  issues: FieldIssue[];
}): JSX.Element {
  const { t } = useT();
  const { warnings, previews = [] } = checked ?? {};
  return (
    <Section title={t('editor.preview')}>
      {issues.length > 0 ? (
        <Alert severity="error" style={{ overflowWrap: 'anywhere' }}>
          {issues.map(issue => (
            <div key={issue.path + issue.message}>
              {describeIssues([issue]).replace('documents[0].', '')}
            </div>
          ))}
        </Alert>
      ) : (
        <Notices error={error} warnings={warnings} />
      )}
      {!checked && !error && issues.length === 0 && (
        <Note>{t('editor.unchecked')}</Note>
      )}
      {issues.length === 0 &&
        previews.map(({ build, target, phases, pushes }) => (
          <Facts key={JSON.stringify([build, target])}>
            <Fact label={t('run.target')}>{formatTarget(target)}</Fact>
            {phases.map(({ name, steps }) => (
              <Fact key={name} label={t('run.phase', { name })}>
                {steps.map(step => step.name).join(' → ')}
              </Fact>
            ))}
            <Fact label={t('editor.pushes')}>
              {pushes.length > 0 && <Code>{pushes.join(', ')}</Code>}
            </Fact>
          </Facts>
        ))}
      {issues.length === 0 && previews.length > 0 && (
        <Note>{t(`editor.${previews[0].runPolicy}`)}</Note>
      )}
    </Section>
  );
}
