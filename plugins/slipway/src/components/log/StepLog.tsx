import { makeStyles } from '@material-ui/core';
import type { StepStatus } from '@slipway/backstage-plugin-slipway-common';
import { mayPass, messageOf } from '../../format';
import { useStepLog, type StepLog as Log } from '../../hooks/useStepLog';
import { LogLines } from './LogLines';

const useStyles = makeStyles({
  root: {
    display: 'flex',
    flexDirection: 'column',
    background: '#161b22',
    color: '#e6edf3',
  },
  bar: {
    display: 'flex',
    justifyContent: 'space-between',
    gap: 16,
    padding: '10px 16px',
    borderBottom: '1px solid #30363d',
  },
});

function noteOn(
  { error, dropped, complete }: Log,
  { exitCode, state }: StepStatus,
): string {
  if (error) return mayPass(error) ? 'Reconnecting…' : messageOf(error);
  if (dropped > 0) return 'Download the log to see its start';
  if (exitCode !== undefined) return `Exit code ${exitCode}`;
  return complete || state !== 'Running' ? state : 'Live';
}

function whyEmpty({ complete }: Log, { state, startedAt }: StepStatus): string {
  if (state === 'Pending') return 'This step has not started yet.';
  if (!complete) return 'Waiting for output…';
  return startedAt ? 'This step printed nothing.' : 'This step did not run.';
}

export function StepLog(props: {
  runId: string;
  phase: string;
  step: StepStatus;
}): JSX.Element {
  const { runId, phase, step } = props;
  const classes = useStyles();
  const log = useStepLog(runId, phase, step.name);
  const title = `${phase} / ${step.name}`;
  return (
    <div className={classes.root}>
      <div className={classes.bar}>
        <strong>{title}</strong>
        <div>{noteOn(log, step)}</div>
      </div>
      <LogLines
        label={`Log of ${title}`}
        lines={log.lines}
        firstNumber={log.dropped + 1}
      >
        {whyEmpty(log, step)}
      </LogLines>
    </div>
  );
}
