import {
  Box,
  Card,
  List,
  ListItem,
  makeStyles,
  Typography,
} from '@material-ui/core';
import type {
  Run,
  RunPhase,
  StepStatus,
} from '@slipway/backstage-plugin-slipway-common';
import { useSearchParams } from 'react-router-dom';
import { useT } from '../../hooks/useT';
import { StateIcon } from '../common/StateIcon';
import { Elapsed } from '../common/times';
import { StepLog } from '../log/StepLog';
import { stepToShow } from './stepToShow';

const useStyles = makeStyles(theme => ({
  card: {
    display: 'grid',
    gridTemplateColumns: '260px minmax(0, 1fr)',
    [theme.breakpoints.down('sm')]: { gridTemplateColumns: 'minmax(0, 1fr)' },
  },
  row: { gap: theme.spacing(1) },
  step: { gap: theme.spacing(1), paddingLeft: theme.spacing(5) },
  name: { flexGrow: 1, overflowWrap: 'anywhere' },
}));

function Progress({
  work,
  isPhase,
}: {
  work: RunPhase | StepStatus;
  isPhase?: boolean;
}): JSX.Element {
  const classes = useStyles();
  return (
    <>
      <StateIcon state={work.state} />
      <Typography
        variant="body2"
        className={classes.name}
        style={{ fontWeight: isPhase ? 700 : undefined }}
      >
        {work.name}
      </Typography>
      <Typography variant="caption" color="textSecondary" noWrap>
        <Elapsed {...work} />
      </Typography>
    </>
  );
}

/** The phases and their steps, beside the log of one. The address keeps the choice. */
export function PhasesCard({ run }: { run: Run }): JSX.Element {
  const classes = useStyles();
  const { t } = useT();
  const [search, setSearch] = useSearchParams();
  const shown = stepToShow(run.phases, search.get('step'));

  return (
    <Card className={classes.card}>
      <Box component="nav" aria-label={t('run.steps')} py={1}>
        {run.phases.map(phase => (
          <List
            key={phase.name}
            component="div"
            role="group"
            aria-label={t('run.phase', { name: phase.name })}
            disablePadding
          >
            <ListItem component="div" className={classes.row}>
              <Progress work={phase} isPhase />
            </ListItem>
            {phase.steps.map(step => {
              const id = `${phase.name}/${step.name}`;
              return (
                <ListItem
                  key={id}
                  button
                  className={classes.step}
                  selected={id === shown.id}
                  aria-current={id === shown.id}
                  onClick={() => setSearch({ step: id }, { replace: true })}
                >
                  <Progress work={step} />
                </ListItem>
              );
            })}
          </List>
        ))}
      </Box>
      {run.access.read.allowed && (
        <StepLog
          key={shown.id}
          runId={run.id}
          phase={shown.phase}
          step={shown.step}
        />
      )}
    </Card>
  );
}
